// Working what was loaded from bytes that may be damaged. Any call may fail; none may crash, hang or leak.
#pragma once

#include <wits/wits.h>

/// Services with a memory limit far above what the samples need.
const wits_services *modest_services(void);

/// Steps, questions, draws and saves it.
void work_world(wits_world *world, int steps);
void work_navmesh(wits_navmesh *navmesh);
void work_level(wits_level *level);
void work_race(wits_race *race);
/// Builds the scene, leaving out its level file, and works the world. Gives the status of the building.
wits_status work_scene(const wits_data *scene, int steps, wits_error *error);

wits_status use_world(const void *bytes, uint64_t size);
wits_status use_snapshot(const void *bytes, uint64_t size);
wits_status use_data(const void *bytes, uint64_t size);
wits_status use_level(const void *bytes, uint64_t size);
wits_status use_navmesh(const void *bytes, uint64_t size);
wits_status use_tile(const void *bytes, uint64_t size);
wits_status use_decider(const void *bytes, uint64_t size);
wits_status use_race(const void *bytes, uint64_t size);
wits_status use_race_snapshot(const void *bytes, uint64_t size);
wits_status use_rink(const void *bytes, uint64_t size);
wits_status use_opponent(const void *bytes, uint64_t size);
wits_status use_policy(const void *bytes, uint64_t size);
wits_status use_clusters(const void *bytes, uint64_t size);
wits_status use_classifier(const void *bytes, uint64_t size);
