#include "bake/sheet.h"

// One thread's scratch.
typedef struct bake_worker {
    wt_arena tile_arena; // for what the types of agent share
    wt_arena type_arena;
    wt_raster raster;
    wt_floors floors;
    bool failed;
    char apart[128]; // keeps two threads off one cache line
} bake_worker;

typedef struct bake_run {
    wt_env *env;
    const wits_level *level;
    const wt_bake_plan *plan;
    const wt_tile_key *keys;
    wt_tile *tiles;
    uint32_t count;
    uint32_t first; // of the present batch
    wt_bins bins;
    bake_worker *workers;
} bake_run;

static bool bake_one_tile(const bake_run *run, bake_worker *worker, uint32_t index)
{
    const wt_bake_plan *plan = run->plan;
    const uint32_t *starts = run->bins.starts + index;
    wt_tile_job job = {run->level, plan, run->keys[index], run->bins.sources + starts[0],
                       starts[1] - starts[0]};
    if (job.source_count == 0)
        return true;
    wt_arena_reset(&worker->tile_arena);
    if (!wt_raster_begin(&worker->raster, &worker->tile_arena, &job))
        return false;
    bool lone_grid =
        job.source_count == 1 && job.sources[0].triangle == WT_NONE && worker->raster.volumes.count == 0;
    if (!lone_grid && !plan->ready_made && !wt_raster_fill(&worker->raster, &job))
        return false;
    for (uint32_t t = 0; t < plan->type_count; t++) {
        const wits_bake_def *type = &plan->types[t];
        wt_arena_reset(&worker->type_arena);
        wt_draft draft = {.arena = &worker->type_arena, .lattice = plan->lattice};
        float climb = type->step + (float)wt_bake_cell(plan) / 16;
        bool drafted;
        if (plan->ready_made) {
            drafted = wt_draft_ready_made(&draft, &job, climb);
        } else if (lone_grid) {
            drafted = wt_draft_grid(&draft, &job, type->radius);
        } else {
            drafted = wt_floors_find(&worker->floors, draft.arena, &worker->raster, type) &&
                      wt_floors_erode(&worker->floors) && wt_draft_sheets(&draft, &worker->floors);
            climb = FLT_MAX; // an edge is open only where the floors were linked
        }
        if (!drafted ||
            !wt_draft_finish(&draft, climb, run->env, &run->tiles[(size_t)t * run->count + index]))
            return false;
    }
    return true;
}

static void bake_tile_range(void *job, uint32_t begin, uint32_t end, uint32_t worker)
{
    const bake_run *run = job;
    bake_worker *own = &run->workers[worker];
    for (uint32_t i = begin; i < end && !own->failed; i++)
        own->failed = !bake_one_tile(run, own, run->first + i);
}

static wits_status bake_in_batches(bake_run *run, bool report, wits_error *error)
{
    wt_env *env = run->env;
    report = report && env->services.progress;
    uint32_t batch = report ? wt_min_uint(run->count / 64 + 1, 32) * env->workers : run->count;
    for (;; run->first = wt_min_uint(run->first + batch, run->count)) {
        if (report && !wt_report_progress(env, (float)run->first / (float)run->count))
            return wt_fail(error, WITS_CANCELLED, "the bake was cancelled");
        if (run->first == run->count)
            return WITS_OK;
        wt_parallel_for(env, wt_min_uint(batch, run->count - run->first), 1, bake_tile_range, run);
        for (uint32_t i = 0; i < env->workers; i++)
            if (run->workers[i].failed)
                return wt_fail(error, WITS_OUT_OF_MEMORY, "out of memory while baking %u tiles", run->count);
    }
}

wits_status wt_bake_tiles(wt_env *env, const wits_level *level, const wt_bake_plan *plan,
                          const wt_tile_key *keys, uint32_t count, bool report, wt_tile *tiles,
                          wits_error *error)
{
    if (count == 0)
        return WITS_OK;
    size_t total = (size_t)count * plan->type_count;
    for (size_t i = 0; i < total; i++)
        tiles[i] = (wt_tile){.key = keys[i % count]};
    bake_run run = {env, level, plan, keys, tiles, count, .workers = WT_NEW(env, bake_worker, env->workers)};
    if (!run.workers)
        return wt_out_of_memory(error);
    for (uint32_t i = 0; i < env->workers; i++)
        run.workers[i].tile_arena.env = run.workers[i].type_arena.env = env;

    wits_status status = wt_bins_fill(env, level, plan, keys, count, &run.bins)
                             ? bake_in_batches(&run, report, error)
                             : wt_out_of_memory(error);
    for (size_t i = 0; status != WITS_OK && i < total; i++)
        wt_tile_free(env, &tiles[i]);
    for (uint32_t i = 0; i < env->workers; i++) {
        wt_arena_free(&run.workers[i].tile_arena);
        wt_arena_free(&run.workers[i].type_arena);
        wt_array_free(env, &run.workers[i].raster.fragments);
        wt_array_free(env, &run.workers[i].floors.nodes);
    }
    wt_free(env, run.workers);
    wt_bins_free(env, &run.bins);
    return status;
}
