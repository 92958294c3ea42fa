// Baking a whole level in pieces, for a step's budget. Every tile waits as if the level had just been added
// to an empty navmesh, and the job of rebakes does the rest.
#include "rebuild/navmesh.h"
#include "rebuild/rebake_job.h"
#include "rebuild/waiting.h"

wits_status wt_nav_begin_bake(wt_env *env, const wits_level *level, const wits_bake_def *def,
                              wits_navmesh **navmesh, wits_error *error)
{
    wits_navmesh *mesh = *navmesh = wt_nav_blank(env);
    if (!mesh)
        return wt_out_of_memory(error);
    WT_TRY(wt_bake_plan_init(&mesh->store->plan, def, 1, sizeof *def, error));
    wt_nav_adopt_plan(mesh);
    wt_nav_take_areas(mesh, level);
    mesh->store->rebake.delay = 0;
    mesh->store->rebake.tiles_per_update = 1;
    return wt_nav_notice_changes(mesh, level, 0, error);
}

bool wt_nav_bake_is_done(const wits_navmesh *mesh)
{
    return mesh->store->waiting.count == 0;
}

wits_status wt_nav_bake_piece(wits_navmesh *mesh, const wits_level *level, uint64_t budget, uint64_t *work,
                              wits_error *error)
{
    if (mesh->store->job.finished_count == 0)
        WT_TRY(wt_rebake_advance(mesh, level, budget, work, error));
    else
        WT_TRY(wt_rebake_install(mesh, work, error));
    if (wt_nav_bake_is_done(mesh)) // a bake's scratch is larger than most such navmeshes
        wt_rebake_free(mesh);
    return WITS_OK;
}
