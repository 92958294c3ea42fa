// Making, saving and loading navmeshes: what the folders above use of this one.
#pragma once

#include "base/jobs.h"
#include "mesh/mesh.h"

/// As wits_navmesh_bake_many, _create and _update, but without landmark tables (path/navmesh.h). Baked
/// navmeshes share `env`, which must outlive them and counts their memory; if it is null each has its own,
/// from `services`.
wits_status wt_nav_bake(wt_env *env, const wits_services *services, wits_level *level,
                        const wits_bake_def *defs, uint32_t count, uint32_t stride, wits_navmesh **navmeshes,
                        wits_error *error);
wits_status wt_nav_create(const wits_services *services, const wits_bake_def *def, wits_navmesh **navmesh,
                          wits_error *error);
wits_status wt_nav_update(wits_navmesh *navmesh, wits_level *level, float dt, wits_error *error);
/// A blank for wt_nav_archive_static to fill, or null when memory ran out.
wits_navmesh *wt_nav_blank(wt_env *env);

/// A bake for one type in pieces, of a level that does not change meanwhile. The navmesh is the caller's to
/// destroy, after a failure too. Equal budgets give equal navmeshes, down to the numbers of their polygons.
wits_status wt_nav_begin_bake(wt_env *env, const wits_level *level, const wits_bake_def *def,
                              wits_navmesh **navmesh, wits_error *error);
/// It adds to `work`: about `budget`, or what one tile takes to put in.
wits_status wt_nav_bake_piece(wits_navmesh *mesh, const wits_level *level, uint64_t budget, uint64_t *work,
                              wits_error *error);
bool wt_nav_bake_is_done(const wits_navmesh *mesh);

/// The ground of a .nav file. It is loaded into a blank, which after a failure can only be destroyed.
void wt_nav_archive_file(wt_archive *archive, wits_navmesh *mesh);

/// Takes the names and costs of the level's areas, as an update does. Call it before naming a new one in a
/// link.
void wt_nav_take_areas(wits_navmesh *mesh, const wits_level *level);

/// A world's update of all its navmeshes, within the rebakes' share of the step's budget. It does what it
/// can, and gives its first failure.
wits_status wt_nav_follow_level(wits_navmesh *const *meshes, uint32_t count, wits_level *level, wt_jobs *jobs,
                                float dt, wits_error *error);

/// The definition and the baked tiles. Load it into a blank, and then load the dynamic part.
void wt_nav_archive_static(wt_archive *archive, wits_navmesh *mesh);
/// Areas, holes, links, waiting rebakes and numbering. It may be loaded over a navmesh in use that has the
/// same static stamp, and then costs only as much as the tiles that differ. After a failure, what is left is
/// valid.
void wt_nav_archive_dynamic(wt_archive *archive, wits_navmesh *mesh);
/// The rebakes that are under way, for the exact layer. Load it after the dynamic part, which forgets them.
void wt_nav_archive_work(wt_archive *archive, wits_navmesh *mesh);
/// The tiles go on waiting, and their rebakes start again.
void wt_nav_forget_work(wits_navmesh *mesh);
/// A hash of what the static part holds, in constant time.
uint64_t wt_nav_static_stamp(const wits_navmesh *mesh);
/// Whether that is its stamp, or was before or after one of a world's latest rebakes.
bool wt_nav_can_return_to(const wits_navmesh *mesh, uint64_t stamp);
/// Puts back the baked tiles of such a stamp. Load a dynamic part next, whether or not it fails.
wits_status wt_nav_return_to(wits_navmesh *mesh, uint64_t stamp, wits_error *error);
/// For a navmesh that could not return: has the tiles of its latest rebakes baked again.
void wt_nav_distrust_history(wits_navmesh *mesh);
/// A hash of the placed links, be they on or off, in constant time.
uint64_t wt_nav_links_stamp(const wits_navmesh *mesh);

// A change of level. The two navmeshes have one world's `env`.

/// Lays the old one's placed links on a fresh one, which must then inherit them or be destroyed.
wits_status wt_nav_prepare_heir(wits_navmesh *heir, wits_navmesh *old, wits_error *error);
/// Gives `mesh` the contents of `heir`, which it destroys. One that `inherits` keeps the placed links and the
/// rebake's settings.
void wt_nav_replace_all(wits_navmesh *mesh, wits_navmesh *heir, bool inherits);
/// The same with a blank, and without the links. It then no longer follows the level.
void wt_nav_vacate(wits_navmesh *mesh, wits_navmesh *blank);
bool wt_nav_is_vacant(const wits_navmesh *mesh);

// For the files that make navmeshes.

/// Sets the definition and the lattice from the store's plan.
void wt_nav_adopt_plan(wits_navmesh *mesh);
/// A blank with its own env.
wits_status wt_nav_create_blank(const wits_services *services, wits_navmesh **mesh, wits_error *error);
