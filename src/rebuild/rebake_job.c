// Bringing the waiting tiles up to date in slices, for a world's step.
//
// One tile at a time is baked and then has its edges probed, or is overlaid. Work may start a little
// before the tile is due. Finished tiles go in together with their neighbours, so that the seams between them
// match.
#include "rebuild/rebake_job.h"

#include "base/sort.h"
#include "rebuild/history.h"
#include "rebuild/navmesh.h"
#include "rebuild/origin.h"
#include "rebuild/overlay.h"
#include "rebuild/rebake.h"
#include "rebuild/refresh.h"
#include "rebuild/save.h"
#include "rebuild/slots.h"
#include "rebuild/waiting.h"

static const float head_start = 0.4f;  // seconds before a tile is due at which work on it may start
static const float least_rest = 0.09f; // seconds for which its geometry must have been left alone by then

enum {
    HASHING_WORK = 3, // units for each corner of a tile that goes in
};

// Finished tiles

static uint32_t find_finished(const wt_rebake_job *job, wt_tile_key key)
{
    for (uint32_t i = 0; i < job->finished_count; i++)
        if (wt_same_key(job->finished[i].tile.key, key))
            return i;
    return WT_NONE;
}

static void swap_drafts(wt_nav_baked *a, wt_nav_baked *b)
{
    if (a != b)
        wt_swap_bytes((char *)a, (char *)b, sizeof *a);
}

static bool job_is_on(const wt_rebake_job *job, wt_tile_key key)
{
    return job->phase != WT_REBAKE_IDLE && wt_same_key(job->draft.tile.key, key);
}

bool wt_rebake_has(const wits_navmesh *mesh, wt_tile_key key)
{
    return job_is_on(&mesh->store->job, key) || find_finished(&mesh->store->job, key) != WT_NONE;
}

void wt_rebake_discard(wits_navmesh *mesh, wt_tile_key key)
{
    wt_rebake_job *job = &mesh->store->job;
    uint32_t finished = find_finished(job, key);
    if (job_is_on(job, key))
        job->phase = WT_REBAKE_IDLE;
    if (finished != WT_NONE)
        swap_drafts(&job->finished[finished], &job->finished[--job->finished_count]);
}

void wt_nav_forget_work(wits_navmesh *mesh)
{
    mesh->store->job.phase = WT_REBAKE_IDLE;
    mesh->store->job.finished_count = 0;
}

void wt_rebake_free(wits_navmesh *mesh)
{
    wt_rebake_job *job = &mesh->store->job;
    wt_tile_bake_destroy(job->bake);
    wt_nav_baked_free(mesh->env, &job->draft);
    for (uint32_t i = 0; i < WT_MOST_FINISHED_TILES; i++)
        wt_nav_baked_free(mesh->env, &job->finished[i]);
    *job = (wt_rebake_job){0};
}

static bool tile_is_due(const wits_navmesh *mesh, wt_tile_key key)
{
    const wt_nav_wait *wait = wt_nav_find_wait(mesh, key);
    return wait && wait->left == 0;
}

// The first unfinished tile that touches a finished one, and is due just when that one is; or null.
static wt_nav_wait *missing_neighbor(const wits_navmesh *mesh, bool due)
{
    const wt_rebake_job *job = &mesh->store->job;
    for (uint32_t i = 0; i < 9 * job->finished_count; i++) {
        wt_tile_key own = job->finished[i / 9].tile.key;
        wt_tile_key key = {own.x + (int32_t)(i % 3) - 1, own.z + (int32_t)(i % 9 / 3) - 1};
        wt_nav_wait *wait = wt_nav_find_wait(mesh, key);
        if (wait && (wait->left == 0) == due && tile_is_due(mesh, own) == due &&
            find_finished(job, key) == WT_NONE)
            return wait;
    }
    return NULL;
}

wits_status wt_rebake_install(wits_navmesh *mesh, uint64_t *work, wits_error *error)
{
    wt_nav_store *store = mesh->store;
    wt_rebake_job *job = &store->job;
    uint32_t due = 0, most = wt_min_uint(store->rebake.tiles_per_update, WT_GROUP_TILES);
    for (uint32_t i = 0; i < job->finished_count; i++)
        if (tile_is_due(mesh, job->finished[i].tile.key))
            swap_drafts(&job->finished[due++], &job->finished[i]);
    if (due == 0 || (due < most && missing_neighbor(mesh, true)))
        return WITS_OK;
    if (!wt_history_reserve(mesh))
        return wt_out_of_memory(error);
    due = wt_min_uint(due, most);
    uint64_t before = store->work;
    wt_tile_key keys[WT_GROUP_TILES];
    for (uint32_t i = 0; i < due; i++) {
        keys[i] = job->finished[i].tile.key;
        *work += HASHING_WORK * (uint64_t)job->finished[i].tile.corners.count;
    }
    uint64_t stamp = wt_nav_static_stamp(mesh);
    uint32_t slots = mesh->tiles.count;
    wits_status status = wt_nav_replace(mesh, job->finished, due, error);
    if (mesh->tiles.count == slots && wt_nav_static_stamp(mesh) != stamp) {
        wt_history_add(mesh, job->finished, due, stamp);
        for (uint32_t i = 0; i < due; i++)
            wt_nav_baked_clear(&job->finished[i], keys[i]);
    }
    for (uint32_t i = 0; i < due; i++) {
        wt_rebake_discard(mesh, keys[i]);
        if (status == WITS_OK)
            wt_nav_end_wait(mesh, keys[i]);
    }
    *work += store->work - before;
    return status;
}

// Choosing a tile

static bool may_start_early(const wits_navmesh *mesh, const wt_nav_wait *wait)
{
    return wait->left <= wt_min(head_start, mesh->store->rebake.delay - least_rest);
}

// Small changes and old ones take turns, so that a crate does not wait for a whole new terrain, nor the
// terrain for an endless supply of crates.
static bool wait_goes_before(const wt_nav_wait *a, const wt_nav_wait *b, bool by_age)
{
    if (a->left != b->left)
        return a->left < b->left;
    return by_age || a->tiles == b->tiles ? a->age > b->age : a->tiles < b->tiles;
}

static wt_nav_wait *most_pressing_wait(const wits_navmesh *mesh, uint64_t *work)
{
    const wt_nav_store *store = mesh->store;
    wt_nav_wait *best = NULL;
    for (uint32_t i = 0; i < store->waiting.count; i++) {
        wt_nav_wait *wait = &store->waiting.items[i];
        if ((!best || wait_goes_before(wait, best, store->job.by_age)) && !wt_rebake_has(mesh, wait->key))
            best = wait;
    }
    *work += 1 + store->waiting.count / 3;
    return best;
}

static wt_nav_wait *choose_tile(wits_navmesh *mesh, uint64_t *work)
{
    wt_rebake_job *job = &mesh->store->job;
    if (job->finished_count == WT_MOST_FINISHED_TILES)
        return NULL;
    wt_nav_wait *wait = job->finished_count % WT_GROUP_TILES ? missing_neighbor(mesh, true) : NULL;
    if (wait)
        return wait;
    wait = most_pressing_wait(mesh, work);
    if (!wait || (wait->left > 0 && (!may_start_early(mesh, wait) || job->finished_count >= WT_GROUP_TILES)))
        return NULL;
    job->by_age = !job->by_age;
    return wait;
}

// Working on it. Each of these is false when memory ran out.

static bool begin_tile(wits_navmesh *mesh, const wits_level *level, wt_nav_wait *wait, uint64_t *work)
{
    wt_nav_store *store = mesh->store;
    wt_rebake_job *job = &store->job;
    wt_nav_baked *draft = &job->draft;
    wt_tile_key key = wait->key;
    wait->again = FLT_MAX;
    wt_tile_need need = wt_nav_check_tile(mesh, level, key, &draft->origin, work);
    if (need == WT_TILE_NEEDS_NOTHING) {
        wt_nav_stop_waiting(mesh, key);
        return true;
    }
    wt_nav_baked_clear(draft, key);
    if (need == WT_TILE_NEEDS_OVERLAY) {
        job->phase = WT_REBAKE_OVERLAYING;
        return wt_overlay_begin(mesh, key, draft, &job->cursor);
    }
    job->bake = job->bake ? job->bake : wt_tile_bake_create(mesh->env);
    if (!job->bake)
        return false;
    wt_tile_bake_begin(job->bake, &store->plan, store->type, key);
    job->phase = WT_REBAKE_BAKING;
    return true;
}

static void finish_tile(wits_navmesh *mesh)
{
    wt_rebake_job *job = &mesh->store->job;
    wt_tile_key key = job->draft.tile.key;
    WT_ASSERT(job->finished_count < WT_MOST_FINISHED_TILES);
    job->phase = WT_REBAKE_IDLE;
    if (job->draft.tile.polygons.count == 0 && wt_nav_find_tile(mesh, key.x, key.z) == WT_NONE)
        wt_nav_end_wait(mesh, key); // it needs no slot
    else
        swap_drafts(&job->finished[job->finished_count++], &job->draft);
}

static bool advance_baking(wits_navmesh *mesh, const wits_level *level, uint64_t budget, uint64_t *work)
{
    wt_rebake_job *job = &mesh->store->job;
    uint64_t used = 0;
    wt_bake_state state = wt_tile_bake_advance(job->bake, level, budget, &used);
    *work += used;
    if (state != WT_BAKE_DONE)
        return state == WT_BAKE_RUNNING;
    job->phase = WT_REBAKE_PROBING;
    job->polygon = job->corner = 0;
    return wt_tile_copy(mesh->env, &job->draft.tile, wt_tile_bake_result(job->bake));
}

// One edge at a time.
static bool advance_probing(wits_navmesh *mesh, const wits_level *level, uint64_t *work)
{
    wt_rebake_job *job = &mesh->store->job;
    const wt_tile *tile = &job->draft.tile;
    if (job->polygon >= tile->polygons.count || !wt_nav_edges_need_probing(mesh, level)) {
        finish_tile(mesh);
        return true;
    }
    if (job->corner < tile->polygons.items[job->polygon].count)
        return wt_nav_probe_edge(mesh, level, &job->draft, job->polygon, job->corner++, work);
    job->polygon++;
    job->corner = 0;
    return true;
}

static bool advance_tile(wits_navmesh *mesh, const wits_level *level, uint64_t budget, uint64_t *work)
{
    wt_rebake_job *job = &mesh->store->job;
    if (job->phase == WT_REBAKE_BAKING)
        return advance_baking(mesh, level, budget, work);
    if (job->phase == WT_REBAKE_PROBING)
        return advance_probing(mesh, level, work);
    if (!wt_overlay_done(job->cursor))
        return wt_overlay_advance(mesh, level, &job->draft, &job->cursor, work);
    finish_tile(mesh);
    return true;
}

static wits_status work_on_tiles(wits_navmesh *mesh, const wits_level *level, uint64_t budget, uint64_t *work,
                                 wits_error *error)
{
    wt_rebake_job *job = &mesh->store->job;
    uint64_t end = *work + budget;
    if (job->phase != WT_REBAKE_IDLE && !tile_is_due(mesh, job->draft.tile.key)) {
        const wt_nav_wait *other = most_pressing_wait(mesh, work);
        if (other && other->left == 0) // an early start must not hold up a tile that is due
            job->phase = WT_REBAKE_IDLE;
    }
    while (*work < end) {
        wt_nav_wait *wait = job->phase == WT_REBAKE_IDLE ? choose_tile(mesh, work) : NULL;
        if (job->phase == WT_REBAKE_IDLE && !wait)
            break;
        if (wait ? !begin_tile(mesh, level, wait, work) : !advance_tile(mesh, level, end - *work, work)) {
            job->phase = WT_REBAKE_IDLE;
            return wt_out_of_memory(error);
        }
    }
    return WITS_OK;
}

// A bake counts its work as it runs when it has the cache to itself. A slice takes half as long again.
wits_status wt_rebake_advance(wits_navmesh *mesh, const wits_level *level, uint64_t budget, uint64_t *work,
                              wits_error *error)
{
    uint64_t spent = 0;
    wits_status status = work_on_tiles(mesh, level, budget - budget / 3, &spent, error);
    *work += spent + spent / 2;
    return status;
}

// Saving

static void archive_draft(wt_archive *archive, wits_navmesh *mesh, wt_nav_baked *draft)
{
    wt_nav_baked_archive(archive, mesh, draft);
    wt_nav_archive_origin(archive, &draft->origin);
    wt_nav_archive_shipped(archive, mesh, draft);
    wt_nav_archive_walls(archive, mesh, draft);
    wt_archive_check(archive, !draft->unloaded && wt_nav_find_wait(mesh, draft->tile.key),
                     "a tile that is being rebaked");
}

static void archive_baking(wt_archive *archive, wits_navmesh *mesh)
{
    wt_rebake_job *job = &mesh->store->job;
    job->bake = job->bake ? job->bake : wt_tile_bake_create(mesh->env);
    if (!wt_archive_allocated(archive, job->bake != NULL))
        return;
    wt_tile_bake_archive(archive, job->bake, &mesh->store->plan);
    wt_archive_check(archive,
                     wt_same_key(wt_tile_bake_key(job->bake), job->draft.tile.key) &&
                         wt_tile_bake_state(job->bake) != WT_BAKE_IDLE,
                     "a bake under way");
}

void wt_nav_archive_work(wt_archive *archive, wits_navmesh *mesh)
{
    wt_rebake_job *job = &mesh->store->job;
    wt_archive_bool(archive, &job->by_age);
    wt_archive_index(archive, &job->phase, WT_REBAKE_PHASES);
    wt_archive_index(archive, &job->finished_count, WT_MOST_FINISHED_TILES + (job->phase == WT_REBAKE_IDLE));
    for (uint32_t i = 0; i < job->finished_count; i++) {
        archive_draft(archive, mesh, &job->finished[i]);
        wt_archive_check(archive, find_finished(job, job->finished[i].tile.key) == i,
                         "a tile is there twice");
    }
    if (job->phase != WT_REBAKE_IDLE) {
        archive_draft(archive, mesh, &job->draft);
        wt_archive_check(archive, find_finished(job, job->draft.tile.key) == WT_NONE,
                         "a tile is there twice");
    }
    if (job->phase == WT_REBAKE_BAKING) {
        archive_baking(archive, mesh);
    } else if (job->phase == WT_REBAKE_PROBING) {
        wt_archive_int(archive, &job->polygon);
        wt_archive_int(archive, &job->corner);
    } else if (job->phase == WT_REBAKE_OVERLAYING) {
        wt_archive_bytes(archive, &job->cursor, sizeof job->cursor);
    }
    if (wt_loading(archive) && !wt_archive_ok(archive))
        wt_nav_forget_work(mesh);
}
