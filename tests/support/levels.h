// Generated levels for tests and benchmarks. Running out of memory aborts.
#pragma once

#include <wits/level.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Triangles. Start it zeroed.
typedef struct test_mesh {
    wits_vec3 *vertices;
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    uint32_t vertex_capacity, triangle_capacity;
} test_mesh;

void mesh_free(test_mesh *mesh);

/// Adds the mesh to a level as one object, and frees it. `def` may be null.
wits_object mesh_into_level(test_mesh *mesh, wits_level *level, const wits_object_def *def);
/// A new level that holds the mesh, which is freed. `services` may be null.
wits_level *mesh_to_level(test_mesh *mesh, const wits_services *services);

/// It faces along (b - a) x (c - a).
void mesh_quad(test_mesh *mesh, wits_vec3 a, wits_vec3 b, wits_vec3 c, wits_vec3 d);
/// A sheet that faces up.
void mesh_floor(test_mesh *mesh, float x0, float z0, float x1, float z1, float y);
/// A sheet that rises from `y0` at `x0` to `y1` at `x1`.
void mesh_ramp(test_mesh *mesh, float x0, float z0, float x1, float z1, float y0, float y1);
/// A closed box.
void mesh_box(test_mesh *mesh, float x0, float z0, float x1, float z1, float y0, float y1);
/// A closed box along the line from (x0, z0) to (x1, z1), or an upright sheet if `thickness` is 0.
void mesh_wall(test_mesh *mesh, float x0, float z0, float x1, float z1, float thickness, float y0, float y1);
/// Closed steps that climb towards +x from the ground at (x0, y).
void mesh_stairs(test_mesh *mesh, float x0, float z0, float z1, float y, uint32_t steps, float rise,
                 float tread);
/// Ground of height `height(x, z)`, in `squares` by `squares` squares.
void mesh_terrain(test_mesh *mesh, float x0, float z0, float x1, float z1, uint32_t squares,
                  float (*height)(float x, float z));
/// Turns the vertices from `first` on about the y axis, from +x towards +z, and then moves them.
void mesh_place(test_mesh *mesh, uint32_t first, float degrees, wits_vec3 by);

/// 2 sin(x / 4), and that over a square from the origin.
float hill_height(float x, float z);
void mesh_hill(test_mesh *mesh, float side);

/// Rolling ground from the origin, with 2,000 buildings to the square kilometre. The benchmarks' town has a
/// side of 1,000 m, and 500,000 triangles.
float town_height(float x, float z);
void mesh_town(test_mesh *mesh, float side);
/// A flat 150 m square from the origin, with 150 boxes 1.5 m high.
void mesh_boxes(test_mesh *mesh);
/// Gives the boxes their roads, 4 m wide, both ways at 25, 75 and 125, as volumes of the area "road".
void level_add_roads(wits_level *level, float cost);

/// A flat square from the origin, with boxes and walls 3 m high, turned any way.
void mesh_random_flat(test_mesh *mesh, uint64_t seed, float side);
/// A square of uneven ground with boxes, thin walls, stairs, ramps, decks on several storeys and rubble.
void mesh_random(test_mesh *mesh, uint64_t seed, float side);

#ifdef __cplusplus
}
#endif
