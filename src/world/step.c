// The step: a short list of named phases.
#include "world/world.h"

// In the scheduler's units, on a real level, with all that goes with each.
enum {
    WORK_OF_A_RAY = 80,
    WORK_OF_A_THOUGHT = 250,
};

static wits_status take_changes(wits_world *world, float dt, wits_error *error)
{
    wits_status status = wt_decks_follow_level(&world->decks, world->crowd, 0, error);
    WT_EACH_PART (part) {
        wits_status begun = part->begin_step ? part->begin_step(world, status ? NULL : error) : WITS_OK;
        status = status ? status : begun;
    }
    world->events.now += dt;
    wits_status baked = wt_decks_follow_level(&world->decks, world->crowd, 0,
                                              status ? NULL : error); // the script may have added one
    status = status ? status : baked;
    wt_level_step(world->level, dt);
    wits_status followed = wt_nav_follow_level(world->meshes, world->mesh_count, world->level, &world->jobs,
                                               dt, status ? NULL : error);
    status = status ? status : followed;
    wits_status docked = wt_world_move_platforms(world, dt, status ? NULL : error);
    status = status ? status : docked;
    wits_status built = wt_world_build_landmarks(world, status ? NULL : error);
    return status ? status : built;
}

static wits_status index_actors(wits_world *world, float dt, wits_error *error)
{
    (void)dt, (void)error;
    wt_actors_index(&world->actors);
    return WITS_OK;
}

static wits_status publish_events(wits_world *world, float dt, wits_error *error)
{
    (void)dt;
    wt_events_publish(&world->events);
    bool failed = world->events.failed;
    world->events.failed = false;
    return failed ? wt_fail(error, WITS_OUT_OF_MEMORY, "out of memory: events were lost") : WITS_OK;
}

static const struct {
    const char *name;
    wits_status (*run)(wits_world *world, float dt, wits_error *error);
} step_phases[WITS_PHASE_COUNT] = {
    [WITS_PHASE_CHANGES] = {"changes", take_changes},   [WITS_PHASE_INDEX] = {"index", index_actors},
    [WITS_PHASE_SENSE] = {"sense", wt_world_sense},     [WITS_PHASE_DECIDE] = {"decide", wt_world_decide},
    [WITS_PHASE_PLAN] = {"plan", wt_world_plan},        [WITS_PHASE_MOVE] = {"move", wt_world_move},
    [WITS_PHASE_PUBLISH] = {"publish", publish_events},
};

const char *wits_phase_name(wits_phase phase)
{
    return (uint32_t)phase < WITS_PHASE_COUNT ? step_phases[phase].name : NULL;
}

static wits_status run_step_phase(wits_world *world, wits_phase phase, float dt, wits_error *error)
{
    double start = wt_clock(&world->env);
    uint64_t created = world->actors.created;
    wits_status status = step_phases[phase].run(world, dt, error);
    bool left = wt_world_let_leave(world);
    if (left || world->actors.created != created) // by callbacks or the script
        wt_actors_index(&world->actors);
    world->stats.phase_seconds[phase] = (float)(wt_clock(&world->env) - start);
    return status;
}

static uint32_t count_bustle(const wits_world_stats *stats)
{
    uint64_t work = (uint64_t)stats->rays * WORK_OF_A_RAY + (uint64_t)stats->decisions * WORK_OF_A_THOUGHT;
    return work < UINT32_MAX ? (uint32_t)work : UINT32_MAX;
}

wits_status wits_world_step(wits_world *world, float dt, wits_error *error)
{
    WT_REQUIRE_POINTER(error, world);
    WT_REQUIRE(error, wt_zero_to(dt, FLT_MAX), "dt is %g; it must be a number of seconds, from 0 up", dt);
    world->stats = (wits_world_stats){0};
    world->events.published.count = 0;
    if (dt < WITS_MIN_STEP)
        return WITS_OK;

    wt_jobs_begin_step(&world->jobs, world->actors.pool.alive);
    wits_status status = WITS_OK;
    for (wits_phase phase = 0; phase < WITS_PHASE_COUNT; phase++) {
        wits_status outcome = run_step_phase(world, phase, wt_min(dt, WITS_MAX_STEP), status ? NULL : error);
        status = status ? status : outcome;
    }
    wt_level_improve_trees(world->level, wt_jobs_spare_work(&world->jobs));
    world->jobs.bustle = count_bustle(&world->stats);
    world->steps++;
    world->last_step = wt_min(dt, WITS_MAX_STEP);
    return status;
}

wits_status wits_world_set_budget(wits_world *world, const wits_budget_def *def, wits_error *error)
{
    WT_REQUIRE_POINTER(error, world);
    return wt_def_take(&wt_budget_table, &world->jobs.def, def, error);
}

wits_status wits_world_get_budget(const wits_world *world, wits_budget_def *def, wits_error *error)
{
    WT_REQUIRE_POINTER(error, world);
    return wt_sized_give(def, &world->jobs.def, sizeof *def, error);
}
