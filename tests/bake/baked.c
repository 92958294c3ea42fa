#include "bake/baked.h"

#include <stdlib.h>

wits_bake_def agent_of_radius(float radius)
{
    wits_bake_def def = wits_default_bake_def();
    def.radius = radius;
    return def;
}

wits_navmesh *bake_valid(wits_level *level, const wits_bake_def *def)
{
    wits_navmesh *navmesh = NULL;
    assert_ok(wits_navmesh_bake(NULL, level, def, &navmesh, &test_error));
    assert_ok(wits_navmesh_validate(navmesh, &test_error));
    return navmesh;
}

wits_navmesh *bake_triangles(test_mesh *mesh, const wits_bake_def *def)
{
    wits_level *level = mesh_to_level(mesh, NULL);
    wits_navmesh *navmesh = bake_valid(level, def);
    wits_level_destroy(level);
    return navmesh;
}

wits_navmesh_info baked_info(const wits_navmesh *navmesh)
{
    wits_navmesh_info info = {.size = sizeof info};
    assert_ok(wits_navmesh_get_info(navmesh, &info, &test_error));
    return info;
}

float ground_distance(const wits_navmesh *navmesh, wits_vec3 point)
{
    wits_spot spot;
    return wits_navmesh_nearest(navmesh, NULL, point, &spot, NULL) == WITS_OK ? spot.distance : FLT_MAX;
}

uint32_t ground_area(const wits_navmesh *navmesh, wits_vec3 point)
{
    wits_spot spot;
    return wits_navmesh_nearest(navmesh, NULL, point, &spot, NULL) == WITS_OK && spot.distance < 0.01f
               ? spot.area
               : WITS_NOT_WALKABLE;
}

float ground_height(const wits_navmesh *navmesh, wits_vec3 point)
{
    float height = 0;
    assert_ok(wits_navmesh_height(navmesh, NULL, point, &height, &test_error));
    return height;
}

bool ground_joins(const wits_navmesh *navmesh, wits_vec3 from, wits_vec3 to)
{
    wits_bool joined = 0;
    assert_ok(wits_navmesh_reachable(navmesh, NULL, from, to, &joined, &test_error));
    return joined;
}

wits_ground_triangle *ground_triangles(const wits_navmesh *navmesh, uint32_t *count)
{
    wits_navmesh_triangles(navmesh, NULL, 0, count);
    wits_ground_triangle *triangles = calloc(*count + 1, sizeof *triangles);
    wits_navmesh_triangles(navmesh, triangles, *count, count);
    return triangles;
}
