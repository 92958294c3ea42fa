// The host's services as a part uses them: counted memory, parallel loops and progress.
#pragma once

#include "base/error.h"

/// Each public object holds one, and hands it to its parts by pointer.
typedef struct wt_env {
    wits_services services;
    int64_t bytes;    // held now
    uint32_t workers; // at least 1; keep one scratch for each
    bool wide;        // AVX2 kernels may run
} wt_env;

/// `services` may be null.
wits_status wt_env_init(wt_env *env, const wits_services *services, wits_error *error);

/// Makes a zeroed public object of `bytes`, whose first member is its wt_env.
wits_status wt_object_create(const wits_services *services, size_t bytes, void *object_out,
                             wits_error *error);
/// Frees what wt_object_create made, given the env inside it.
void wt_object_destroy(wt_env *env);

/// Zeroed room for `count` items, aligned as by malloc, or null. Safe on any thread.
void *wt_alloc(wt_env *env, size_t count, size_t item_size);
/// The same, not zeroed.
void *wt_alloc_raw(wt_env *env, size_t count, size_t item_size);
/// `memory` may be null.
void wt_free(wt_env *env, void *memory);
/// Gives the block at `*pointer` (which may be null) room for `count` items, keeping what fits and zeroing
/// the rest. On failure the block is as it was.
bool wt_resize(wt_env *env, void *pointer, size_t count, size_t item_size);

#define WT_NEW(env, type, count) ((type *)wt_alloc(env, count, sizeof(type)))
#define WT_RESIZE(env, pointer, count) wt_resize(env, &(pointer), count, sizeof *(pointer))

/// Works on items `begin` up to `end`. No two calls with the same `worker` run at once, and worker 0's
/// share may run on any thread.
typedef void wt_range_task(void *job, uint32_t begin, uint32_t end, uint32_t worker);

/// Runs `task` over `count` items in runs of `grain`, each starting at a multiple of it, under our
/// floating-point mode. Which worker gets which run varies, so results must not depend on it.
void wt_parallel_for(wt_env *env, uint32_t count, uint32_t grain, wt_range_task *task, void *job);

/// Tells the host how far a job has come. Call it between parallel loops. False means cancel.
bool wt_report_progress(const wt_env *env, float done);

/// The host's clock, or 0. Nothing but reports may depend on it.
double wt_clock(const wt_env *env);
