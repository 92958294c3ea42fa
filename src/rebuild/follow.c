// A world's navmeshes following its level, under the step's budget.
//
// Each navmesh has two jobs, for its holes and for its rebakes. Both are endless work in short pieces, so
// that one type's long rebake never holds up another's door.
#include "rebuild/navmesh.h"
#include "rebuild/obstacles.h"
#include "rebuild/rebake.h"
#include "rebuild/rebake_job.h"
#include "rebuild/refresh.h"
#include "rebuild/waiting.h"

enum {
    FOLLOWING_SLICE = 20000,
    FIRST_REBAKE_OWNER = WITS_MAX_AGENT_TYPES, // the owners below it carve, and so go first
};

typedef struct following {
    wits_navmesh *const *meshes;
    uint32_t count;
    wits_level *level;
    uint32_t installed; // a bit for each type that has had its chance in this step
    wits_status status; // the first failure
    wits_error *error;  // null after it
} following;

static bool went_well(following *follow, wits_status status)
{
    if (status != WITS_OK && follow->status == WITS_OK) {
        follow->status = status;
        follow->error = NULL;
    }
    return status == WITS_OK;
}

// The game can ask for all that is due in one step.
static bool rebakes_in_slices(const wits_navmesh *mesh)
{
    return mesh->store->rebake.automatic && mesh->store->rebake.tiles_per_update > 0;
}

// Each of these two does one piece, and returns whether there may be more to do in this step.
static bool carve_piece(following *follow, wits_navmesh *mesh, uint64_t *spent)
{
    if (mesh->held)
        return false;
    uint64_t before = mesh->store->work;
    bool carved =
        went_well(follow, wt_nav_take_some_holes(mesh, follow->level) ? wt_nav_refresh(mesh, follow->error)
                                                                      : wt_out_of_memory(follow->error));
    *spent = mesh->store->work - before;
    return carved && wt_nav_holes_differ(mesh, follow->level);
}

static bool rebake_piece(following *follow, uint32_t type, uint64_t budget, uint64_t *spent)
{
    wits_navmesh *mesh = follow->meshes[type];
    if (!rebakes_in_slices(mesh))
        return false;
    if (!(follow->installed >> type & 1) && !mesh->held) {
        follow->installed |= 1u << type;
        return went_well(follow, wt_rebake_install(mesh, spent, follow->error));
    }
    return went_well(follow, wt_rebake_advance(mesh, follow->level, budget, spent, follow->error)) &&
           *spent >= budget;
}

static void take_following_turn(following *follow, wt_jobs *jobs)
{
    wt_turn turn = wt_turn_begin(jobs, WT_JOB_REBAKE, FOLLOWING_SLICE);
    for (wt_slice slice; wt_turn_next(&turn, &slice);) {
        uint32_t type = slice.owner % FIRST_REBAKE_OWNER;
        uint64_t spent = 0, budget = (uint64_t)(turn.left < 0 ? slice.work + turn.left : slice.work);
        bool more = type < follow->count &&
                    (slice.owner < FIRST_REBAKE_OWNER ? carve_piece(follow, follow->meshes[type], &spent)
                                                      : rebake_piece(follow, type, budget, &spent));
        wt_turn_report(&turn, slice, spent, true);
        if (more)
            wt_job_add(jobs, WT_JOB_REBAKE, slice.owner, 0);
    }
    wt_turn_end(&turn);
}

// The jobs follow from what the navmeshes wait for, so a load need not bring them.
static void add_following_jobs(following *follow, wt_jobs *jobs)
{
    for (uint32_t type = 0; type < follow->count; type++) {
        const wits_navmesh *mesh = follow->meshes[type];
        bool carves = wt_nav_holes_differ(mesh, follow->level) || mesh->store->stale.count > 0;
        bool rebakes = rebakes_in_slices(mesh) && mesh->store->waiting.count > 0;
        if ((carves && !wt_job_add(jobs, WT_JOB_REBAKE, type, 0)) ||
            (rebakes && !wt_job_add(jobs, WT_JOB_REBAKE, FIRST_REBAKE_OWNER + type, 0)))
            went_well(follow, wt_out_of_memory(follow->error));
    }
}

wits_status wt_nav_follow_level(wits_navmesh *const *meshes, uint32_t count, wits_level *level, wt_jobs *jobs,
                                float dt, wits_error *error)
{
    following follow = {.meshes = meshes, .count = count, .level = level, .error = error};
    for (uint32_t type = 0; type < count; type++) {
        wits_navmesh *mesh = meshes[type];
        wt_nav_take_areas(mesh, level);
        went_well(&follow, wt_nav_notice_changes(mesh, level, dt, follow.error));
        if (mesh->store->rebake.automatic && !rebakes_in_slices(mesh))
            went_well(&follow, wt_nav_rebake_due(mesh, level, 0, UINT32_MAX, follow.error));
    }
    add_following_jobs(&follow, jobs);
    take_following_turn(&follow, jobs);
    add_following_jobs(&follow, jobs); // what waits counts in the backlog
    return follow.status;
}
