// What the baker's tests ask of a navmesh.
#pragma once

#include "base/math.h"
#include "support/check.h"
#include "support/levels.h"

#include <wits/navmesh.h>

wits_bake_def agent_of_radius(float radius);
/// Bakes and validates. `def` may be null.
wits_navmesh *bake_valid(wits_level *level, const wits_bake_def *def);
/// The same for a mesh, which is freed.
wits_navmesh *bake_triangles(test_mesh *mesh, const wits_bake_def *def);

wits_navmesh_info baked_info(const wits_navmesh *navmesh);
/// How far the nearest ground is, or FLT_MAX.
float ground_distance(const wits_navmesh *navmesh, wits_vec3 point);
/// The area of the ground there, or WITS_NOT_WALKABLE if none is within a centimetre.
uint32_t ground_area(const wits_navmesh *navmesh, wits_vec3 point);
float ground_height(const wits_navmesh *navmesh, wits_vec3 point);
bool ground_joins(const wits_navmesh *navmesh, wits_vec3 from, wits_vec3 to);
/// For the caller to free.
wits_ground_triangle *ground_triangles(const wits_navmesh *navmesh, uint32_t *count);
