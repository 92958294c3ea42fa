// A world: one level, its navmeshes, and the actors that move, sense and decide in it.
//
// Call a world from one thread at a time. It pays nothing for the parts that it does not use.
#pragma once

#include <wits/event.h>
#include <wits/navmesh.h>

/// A level, its navmeshes and its actors.
typedef struct wits_world wits_world;

/// The longest step, in seconds. A longer `dt` is shortened to this, as after a pause in a debugger.
#define WITS_MAX_STEP 1.0f
/// A shorter `dt` counts as zero.
#define WITS_MIN_STEP 1e-6f

/// Worlds with the same seed and the same calls have the same bits, on any platform.
WITS_API wits_status wits_world_create(const wits_services *services, uint64_t seed, wits_world **world,
                                       wits_error *error);
/// Not from inside one of its callbacks.
WITS_API void wits_world_destroy(wits_world *world);

/// Makes room for that many actors in all, so that adding them later moves nothing.
WITS_API wits_status wits_world_reserve(wits_world *world, uint32_t actors, wits_error *error);

// The ground. The world owns these; change them freely between steps, but never destroy them.

/// It is empty at first.
WITS_API wits_level *wits_world_level(wits_world *world);
/// Agent types are numbered in the order in which they were added. Null past the last.
WITS_API wits_navmesh *wits_world_navmesh(wits_world *world, uint32_t agent_type);

/// Bakes the level for a type of agent. A null definition stands for the defaults. From then on the navmesh
/// follows the level by itself. If the world has a type of that name (or, with no name, of that radius and
/// height) its ground is replaced, and it keeps its number, its address and its placed links. Not from a
/// callback.
WITS_API wits_status wits_world_bake(wits_world *world, const wits_bake_def *def, wits_error *error);
/// The same for several types in one pass. Their definitions are `stride` bytes apart. Not from a callback.
WITS_API wits_status wits_world_bake_many(wits_world *world, const wits_bake_def *defs, uint32_t count,
                                          uint32_t stride, wits_error *error);
/// The same from the bytes of a .nav file, which brings its own links. Not from a callback.
WITS_API wits_status wits_world_load_navmesh(wits_world *world, const void *buffer, uint64_t size,
                                             wits_error *error);

/// Frees a type's ground and links, as for a change of level. Its agents stand still, and its navmesh stays
/// empty until a bake or a load of any type that the world does not have takes its place. Not from a
/// callback.
WITS_API wits_status wits_world_remove_navmesh(wits_world *world, uint32_t agent_type, wits_error *error);

// The step

/// Moves the world on by `dt` seconds. Zero is a pause, in which nothing happens. A step that runs out of
/// memory, or meets a script command that fails, still ends in a valid state, and reports its first failure.
/// Not from a callback.
WITS_API wits_status wits_world_step(wits_world *world, float dt, wits_error *error);

/// How much of a step may go to whatever can take long: path searches, position queries, floods for sound and
/// searching, rebakes, ray trees and tables. Such a job goes on over later steps. Work is counted and never
/// timed, so results are the same on every machine; 100,000 units take about 1 ms on a desktop processor.
/// In a busy step, looking and thinking take up to half of it.
typedef struct wits_budget_def {
    uint32_t size;
    uint32_t work;           ///< Units in each step.
    uint32_t work_per_actor; ///< Units more for each actor.
} wits_budget_def;

static inline wits_budget_def wits_default_budget_def(void)
{
    wits_budget_def def;
    wits_def_init(wits_table_named("budget"), &def, sizeof def);
    return def;
}

/// Raise it behind a loading screen, or lower it on a slow machine. In lockstep, all must use the same.
WITS_API wits_status wits_world_set_budget(wits_world *world, const wits_budget_def *def, wits_error *error);
/// Set `def->size` first.
WITS_API wits_status wits_world_get_budget(const wits_world *world, wits_budget_def *def, wits_error *error);

/// Seconds stepped so far.
WITS_API double wits_world_time(const wits_world *world);
/// The seconds of its last step, or 0 before the first. A save keeps it, so that it can go on at the same
/// rate.
WITS_API float wits_world_last_step(const wits_world *world);

/// What happened in the last step and in the calls before it, in order. Valid until the next step or restore.
WITS_API const wits_event *wits_world_events(const wits_world *world, uint32_t *count);
/// The text of a word in an event, or "". Valid until the world is next changed.
WITS_API const char *wits_world_word(const wits_world *world, wits_word word);

/// The parts of a step, in order.
typedef int32_t wits_phase;
enum {
    WITS_PHASE_CHANGES = 0, ///< The script, obstacles, carving and rebaking.
    WITS_PHASE_INDEX = 1,
    WITS_PHASE_SENSE = 2,
    WITS_PHASE_DECIDE = 3,
    WITS_PHASE_PLAN = 4,
    WITS_PHASE_MOVE = 5,
    WITS_PHASE_PUBLISH = 6,
    WITS_PHASE_COUNT = 7,
};

/// Such as "sense". Null past the last.
WITS_API const char *wits_phase_name(wits_phase phase);

/// What the last step did.
typedef struct wits_world_stats {
    uint32_t size;
    uint32_t actors;
    uint64_t steps;         ///< So far.
    uint64_t memory;        ///< Bytes held.
    float phase_seconds[8]; ///< By wits_phase; zeros unless the services have a clock.
    uint32_t agents_moving;
    uint32_t paths_planned, paths_pending;
    uint32_t rays;
    uint32_t decisions;
    uint32_t events;
    uint32_t work;    ///< Units that jobs took, as in wits_budget_def.
    uint32_t backlog; ///< Jobs that go on in a later step.
} wits_world_stats;

/// Set `stats->size` first.
WITS_API wits_status wits_world_get_stats(const wits_world *world, wits_world_stats *stats,
                                          wits_error *error);

/// Adds the layers that the drawing takes. If `selected` is not zero, the layers that belong to an actor,
/// such as its path and its sight, are drawn for that one alone.
WITS_API void wits_world_draw(wits_world *world, wits_actor selected, wits_drawing *drawing);

// Saving

/// The whole world, with its level, navmeshes, profiles and script. A null buffer asks for the size. Not from
/// a callback.
WITS_API wits_status wits_world_save(const wits_world *world, void *buffer, uint64_t capacity, uint64_t *size,
                                     wits_error *error);
/// In the version of wits that saved it, the world goes on exactly as the saved one would have. In any other,
/// everyone has the same place, state, orders, settings and memories, and plans afresh. Bind callbacks again
/// before its first step.
WITS_API wits_status wits_world_load(const wits_services *services, const void *buffer, uint64_t size,
                                     wits_world **world, wits_error *error);

/// Only what steps change: for rollback, many times a second. Not from a callback.
WITS_API wits_status wits_world_snapshot(const wits_world *world, void *buffer, uint64_t capacity,
                                         uint64_t *size, wits_error *error);
/// Goes back, or forward, to a snapshot. It is refused with WITS_WRONG_STATE if the level's objects, the
/// loaded tiles, the profiles, the script or the version of wits differ from what they were. After any
/// failure the world is as it was. Not from a callback.
WITS_API wits_status wits_world_restore(wits_world *world, const void *buffer, uint64_t size,
                                        wits_error *error);

/// Of all that can change a later step. Compare it between machines to catch a game that has gone astray.
WITS_API uint64_t wits_world_hash(const wits_world *world);
