#include "support/levels.h"

#include "geometry/shape.h"

#include <wits/random.h>

#include <stdio.h>
#include <stdlib.h>

static void must(wits_status status, const wits_error *error)
{
    if (status == WITS_OK)
        return;
    fprintf(stderr, "a generated level was refused: %s\n", error->message);
    abort();
}

static void *with_room(void *items, uint32_t count, uint32_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 64;
    void *grown = realloc(items, *capacity * item_size);
    if (!grown)
        abort();
    return grown;
}

static void add_vertex(test_mesh *mesh, wits_vec3 point)
{
    mesh->vertices = with_room(mesh->vertices, mesh->vertex_count, &mesh->vertex_capacity, sizeof point);
    mesh->vertices[mesh->vertex_count++] = point;
}

static void add_triangle(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t corners[3] = {a, b, c};
    mesh->indices = with_room(mesh->indices, mesh->triangle_count, &mesh->triangle_capacity, sizeof corners);
    memcpy(mesh->indices + 3 * (size_t)mesh->triangle_count++, corners, sizeof corners);
}

void mesh_free(test_mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->indices);
    *mesh = (test_mesh){0};
}

wits_object mesh_into_level(test_mesh *mesh, wits_level *level, const wits_object_def *def)
{
    wits_object object = 0;
    wits_error error;
    must(wits_level_add_mesh(level, def, mesh->vertices, mesh->vertex_count, mesh->indices,
                             mesh->triangle_count, NULL, &object, &error),
         &error);
    mesh_free(mesh);
    return object;
}

wits_level *mesh_to_level(test_mesh *mesh, const wits_services *services)
{
    wits_level *level = NULL;
    wits_error error;
    must(wits_level_create(services, &level, &error), &error);
    if (mesh->triangle_count)
        mesh_into_level(mesh, level, NULL);
    return level;
}

void mesh_quad(test_mesh *mesh, wits_vec3 a, wits_vec3 b, wits_vec3 c, wits_vec3 d)
{
    uint32_t first = mesh->vertex_count;
    add_vertex(mesh, a);
    add_vertex(mesh, b);
    add_vertex(mesh, c);
    add_vertex(mesh, d);
    add_triangle(mesh, first, first + 1, first + 2);
    add_triangle(mesh, first, first + 2, first + 3);
}

void mesh_floor(test_mesh *mesh, float x0, float z0, float x1, float z1, float y)
{
    mesh_ramp(mesh, x0, z0, x1, z1, y, y);
}

void mesh_ramp(test_mesh *mesh, float x0, float z0, float x1, float z1, float y0, float y1)
{
    bool reversed = (x1 < x0) != (z1 < z0);
    float near = reversed ? z1 : z0, far = reversed ? z0 : z1;
    mesh_quad(mesh, wt_v3(x0, y0, near), wt_v3(x0, y0, far), wt_v3(x1, y1, far), wt_v3(x1, y1, near));
}

void mesh_box(test_mesh *mesh, float x0, float z0, float x1, float z1, float y0, float y1)
{
    uint32_t first = mesh->vertex_count;
    wits_vec3 low = wt_min3(wt_v3(x0, y0, z0), wt_v3(x1, y1, z1));
    wits_vec3 high = wt_max3(wt_v3(x0, y0, z0), wt_v3(x1, y1, z1));
    for (uint32_t i = 0; i < 8; i++)
        add_vertex(mesh, wt_v3(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z));
    for (const uint32_t *corner = wt_box_triangles; corner < wt_box_triangles + 36; corner += 3)
        add_triangle(mesh, first + corner[0], first + corner[1], first + corner[2]);
}

static void turn_and_move(test_mesh *mesh, uint32_t first, wt_vec2 turn, wits_vec3 by)
{
    for (uint32_t v = first; v < mesh->vertex_count; v++) {
        wits_vec3 point = mesh->vertices[v];
        mesh->vertices[v] = wt_add3(wt_lift(wt_turn2(wt_flat(point), turn), point.y), by);
    }
}

void mesh_place(test_mesh *mesh, uint32_t first, float degrees, wits_vec3 by)
{
    double angle = degrees * (3.14159265358979323846 / 180);
    turn_and_move(mesh, first, wt_v2((float)wt_cos(angle), (float)wt_sin(angle)), by);
}

void mesh_wall(test_mesh *mesh, float x0, float z0, float x1, float z1, float thickness, float y0, float y1)
{
    if (thickness == 0) {
        mesh_quad(mesh, wt_v3(x0, y0, z0), wt_v3(x1, y0, z1), wt_v3(x1, y1, z1), wt_v3(x0, y1, z0));
        return;
    }
    uint32_t first = mesh->vertex_count;
    wt_vec2 way = wt_v2(x1 - x0, z1 - z0);
    float length = wt_length2(way);
    mesh_box(mesh, 0, -thickness / 2, length, thickness / 2, y0, y1);
    turn_and_move(mesh, first, wt_v2(way.x / length, way.z / length), wt_v3(x0, 0, z0));
}

void mesh_stairs(test_mesh *mesh, float x0, float z0, float z1, float y, uint32_t steps, float rise,
                 float tread)
{
    for (uint32_t i = 0; i < steps; i++)
        mesh_box(mesh, x0 + (float)i * tread, z0, x0 + (float)(i + 1) * tread, z1, y,
                 y + (float)(i + 1) * rise);
}

void mesh_terrain(test_mesh *mesh, float x0, float z0, float x1, float z1, uint32_t squares,
                  float (*height)(float x, float z))
{
    uint32_t points = squares + 1;
    for (uint32_t row = 0; row < points; row++) {
        for (uint32_t column = 0; column < points; column++) {
            float x = wt_mix(x0, x1, (float)column / (float)squares);
            float z = wt_mix(z0, z1, (float)row / (float)squares);
            uint32_t v = mesh->vertex_count;
            add_vertex(mesh, wt_v3(x, height(x, z), z));
            if (row == squares || column == squares)
                continue;
            add_triangle(mesh, v, v + points, v + points + 1);
            add_triangle(mesh, v, v + points + 1, v + 1);
        }
    }
}

float hill_height(float x, float z)
{
    (void)z;
    return (float)(2 * wt_sin(x / 4));
}

void mesh_hill(test_mesh *mesh, float side)
{
    mesh_terrain(mesh, 0, 0, side, side, (uint32_t)(2 * side), hill_height);
}

static wits_random seeded(uint64_t seed)
{
    wits_random random;
    wits_random_seed(&random, seed, 0);
    return random;
}

// Turns what was built round the origin, from vertex `first` on, any way, and puts it anywhere on the square.
static void scatter(test_mesh *mesh, uint32_t first, wits_random *random, float side,
                    float (*height)(float x, float z))
{
    float x = wits_random_float(random, 0, side);
    float z = wits_random_float(random, 0, side);
    mesh_place(mesh, first, wits_random_float(random, 0, 360), wt_v3(x, height ? height(x, z) : 0, z));
}

// Returns its first vertex.
static uint32_t random_box(test_mesh *mesh, wits_random *random, float least, float most, float y0, float y1)
{
    uint32_t first = mesh->vertex_count;
    float x = wits_random_float(random, least, most) / 2;
    float z = wits_random_float(random, least, most) / 2;
    mesh_box(mesh, -x, -z, x, z, y0, y1);
    return first;
}

float town_height(float x, float z)
{
    return (float)(8 * wt_sin(0.013 * x) * wt_cos(0.011 * z) + 3 * wt_sin(0.041 * x + 1) * wt_sin(0.037 * z) +
                   0.6 * wt_sin(0.13 * x) * wt_cos(0.11 * z));
}

void mesh_town(test_mesh *mesh, float side)
{
    wits_random random = seeded(1);
    mesh_terrain(mesh, 0, 0, side, side, (uint32_t)wt_round_int(side * 0.488), town_height);
    for (int32_t i = 0; i < wt_round_int(side * side * 0.002); i++) {
        float top = wits_random_float(&random, 4, 12);
        scatter(mesh, random_box(mesh, &random, 4, 14, -4, top), &random, side, town_height);
    }
}

void mesh_boxes(test_mesh *mesh)
{
    wits_random random = seeded(2);
    mesh_floor(mesh, 0, 0, 150, 150, 0);
    for (uint32_t i = 0; i < 150; i++)
        scatter(mesh, random_box(mesh, &random, 2, 8, 0, 1.5f), &random, 150, NULL);
}

void level_add_roads(wits_level *level, float cost)
{
    wits_error error;
    must(wits_level_set_area(level, "road", cost, NULL, &error), &error);
    wits_volume_def road = wits_default_volume_def();
    strcpy(road.area, "road");
    for (uint32_t i = 0; i < 6; i++) {
        float across = (float)(25 + 50 * (i % 3));
        road.at = i < 3 ? wt_v3(across, 0, 75) : wt_v3(75, 0, across);
        road.sides = i < 3 ? wt_v3(4, 2, 150) : wt_v3(150, 2, 4);
        must(wits_level_add_volume(level, &road, NULL, &error), &error);
    }
}

// It has a thickness of at least `thinnest`, or is now and then a sheet if that is 0. Returns its first
// vertex.
static uint32_t random_wall(test_mesh *mesh, wits_random *random, float thinnest, float y0)
{
    uint32_t first = mesh->vertex_count;
    float reach = wits_random_float(random, 1.5f, 7);
    float thickness = wits_random_float(random, thinnest, 0.6f);
    mesh_wall(mesh, -reach, 0, reach, 0, thickness < 0.15f ? 0 : thickness, y0, 3);
    return first;
}

void mesh_random_flat(test_mesh *mesh, uint64_t seed, float side)
{
    wits_random random = seeded(seed);
    mesh_floor(mesh, 0, 0, side, side, 0);
    for (int32_t i = 0; i < 2 + wt_round_int(side * side / 100); i++) {
        uint32_t first =
            i % 3 ? random_box(mesh, &random, 0.5f, 6, 0, 3) : random_wall(mesh, &random, 0.2f, 0);
        scatter(mesh, first, &random, side, NULL);
    }
}

static float uneven_height(float x, float z)
{
    return (float)(0.8 * wt_sin(0.17 * x) * wt_cos(0.13 * z) + 0.25 * wt_sin(0.5 * x + 0.4 * z));
}

// Stairs up to a deck, and from there a ramp up to another over the stairs.
static void random_storeys(test_mesh *mesh, wits_random *random)
{
    float width = wits_random_float(random, 1.5f, 4);
    float rise = wits_random_float(random, 0.18f, 0.28f);
    float deck = 16 * rise - 1;
    mesh_stairs(mesh, -5.6f, 0, width, -1, 16, rise, 0.35f);
    mesh_box(mesh, 0, -width, 4, width, deck - 0.3f, deck);
    mesh_ramp(mesh, -6, -width, 0, 0, deck + 3, deck);
    mesh_floor(mesh, -10, -width, -6, width, deck + 3);
}

static void random_rubble(test_mesh *mesh, wits_random *random)
{
    for (uint32_t i = 0; i < 6; i++) {
        float top = wits_random_float(random, 0.05f, 0.9f);
        scatter(mesh, random_box(mesh, random, 0.2f, 1.2f, -1, top), random, 3, NULL);
    }
}

void mesh_random(test_mesh *mesh, uint64_t seed, float side)
{
    wits_random random = seeded(seed);
    mesh_terrain(mesh, 0, 0, side, side, (uint32_t)(side / 2) + 1, uneven_height);
    for (int32_t i = 0; i < 5 + wt_round_int(side * side / 120); i++) {
        uint32_t first = mesh->vertex_count;
        float size = wits_random_float(&random, 1, 4);
        switch (i % 5) {
        case 0:
            random_box(mesh, &random, 1, 7, -2, size);
            break;
        case 1:
            random_wall(mesh, &random, 0, -2);
            break;
        case 2:
            random_storeys(mesh, &random);
            break;
        case 3:
            mesh_ramp(mesh, -3, -size, 3, size, -0.5f, size);
            break;
        default:
            random_rubble(mesh, &random);
        }
        scatter(mesh, first, &random, side, uneven_height);
    }
}
