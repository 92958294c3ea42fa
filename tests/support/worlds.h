// Worlds for tests. Each call fails the test if it does not work.
#pragma once

#include <wits/host/scene.h>

/// `services` may be null.
wits_world *world_from_yaml(const wits_services *services, uint64_t seed, const char *yaml);
/// The outcome of building a scene, which is then destroyed. The cause is in `test_error`.
wits_status try_scene(const char *yaml);
/// Runs a command such as "{actor: thief, warp: [1, 0, 2]}" at once.
wits_status try_command(wits_world *world, const char *yaml);

wits_actor actor_called(const wits_world *world, const char *name);
wits_vec3 place_of(const wits_world *world, wits_actor actor);
/// Steps at 30 Hz.
void run_for(wits_world *world, double seconds);

/// A save or a snapshot, for the caller to free.
void *saved_world(const wits_world *world, uint64_t *size);
void *snapshot_of(const wits_world *world, uint64_t *size);
/// A world loaded from a save of this one.
wits_world *world_copy(const wits_services *services, const wits_world *world);
