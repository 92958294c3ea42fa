#include "support/check.h"
#include "support/levels.h"
#include "support/services.h"

#include "level/level.h"

#include <wits/random.h>

static const wits_quat upright = {0, 0, 0, 1};

static wits_ray ray_of(wits_vec3 from, wits_vec3 to)
{
    return (wits_ray){from, to, WITS_HIT_ALL};
}

static wits_vec3 point_in(wits_random *random, float low, float high, float top)
{
    float x = wits_random_float(random, low, high);
    float z = wits_random_float(random, low, high);
    return wt_v3(x, wits_random_float(random, -1, top), z);
}

static uint32_t walls_on(wits_level *level, wits_vec3 from, wits_vec3 to)
{
    uint32_t count = 0;
    assert_ok(wits_level_walls(level, ray_of(from, to), NULL, 0, &count, &test_error));
    return count;
}

static double triple(wits_vec3 origin, wits_vec3 a, wits_vec3 b, wits_vec3 c)
{
    double ax = (double)a.x - origin.x, ay = (double)a.y - origin.y, az = (double)a.z - origin.z;
    double bx = (double)b.x - origin.x, by = (double)b.y - origin.y, bz = (double)b.z - origin.z;
    double cx = (double)c.x - origin.x, cy = (double)c.y - origin.y, cz = (double)c.z - origin.z;
    return ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
}

// Every triangle by signed volumes. The share of the nearest hit, or 2.
static double brute_force(const wits_level *level, wits_ray ray)
{
    double nearest = 2;
    for (uint32_t slot = 0; slot < level->objects.count; slot++) {
        const wt_level_object *object = &level->objects.items[slot];
        for (size_t i = 0; i < 3 * (size_t)object->triangle_count; i += 3) {
            wits_vec3 a = object->vertices[object->indices[i]], b = object->vertices[object->indices[i + 1]];
            wits_vec3 c = object->vertices[object->indices[i + 2]];
            double before = triple(ray.from, a, b, c), after = triple(ray.to, a, b, c);
            if ((before < 0) == (after < 0))
                continue;
            bool side = triple(ray.from, ray.to, a, b) < 0;
            if (side == (triple(ray.from, ray.to, b, c) < 0) && side == (triple(ray.from, ray.to, c, a) < 0))
                nearest = fmin(nearest, before / (before - after));
        }
    }
    return nearest;
}

static void check_rays(wits_level *level, wits_random *random, int count)
{
    for (int i = 0; i < count; i++) {
        wits_vec3 from = point_in(random, -5, 35, 8);
        wits_ray ray = ray_of(from, point_in(random, -5, 35, 8));
        wits_hit hit, narrow;
        wits_bool blocked;
        assert_ok(wits_level_cast_ray(level, ray, &hit, &test_error));
        assert_ok(wits_level_is_blocked(level, ray, &blocked, &test_error));
        double share = brute_force(level, ray);
        assert_int_equal(hit.hit, share <= 1);
        assert_int_equal(blocked, hit.hit);
        bool wide = level->env->wide;
        level->env->wide = false;
        wt_level_cast(level, ray, &narrow);
        level->env->wide = wide;
        assert_memory_equal(&hit, &narrow, sizeof hit);
        if (!hit.hit)
            continue;
        assert_near(hit.distance, share * wt_distance3(ray.from, ray.to), 2e-3);
        assert_near(wt_length3(hit.normal), 1, 1e-5);
        assert_at_most(wt_dot3(hit.normal, wt_sub3(ray.to, ray.from)), 0);
    }
}

TEST(rays_agree_with_brute_force_as_objects_change)
{
    wits_random random;
    wits_random_seed(&random, 1, 0);
    for (uint64_t seed = 0; seed < CASES(6, 2); seed++) {
        test_mesh mesh = {0};
        mesh_random(&mesh, seed, 30);
        wits_level *level = mesh_to_level(&mesh, NULL);
        wits_object crates[40];
        for (int i = 0; i < 40; i++)
            assert_ok(
                wits_level_add_box(level, NULL, wt_v3(0, 0, 0), wt_v3(1, 2, 3), &crates[i], &test_error));
        for (int round = 0; round < 4; round++) {
            for (int i = round; i < 40; i++) {
                wits_quat turn = {0.3f, wits_random_float(&random, -1, 1), 0.1f, 0.5f};
                assert_ok(
                    wits_level_move_object(level, crates[i], point_in(&random, 0, 30, 6), turn, &test_error));
            }
            check_rays(level, &random, 100);
            assert_ok(wits_level_remove_object(level, crates[round], &test_error));
        }
        wits_level_destroy(level);
    }
}

TEST(no_ray_slips_through_an_edge_or_a_corner)
{
    wits_random random;
    wits_random_seed(&random, 2, 0);
    const float offsets[] = {0, 1000, 20000};
    for (uint32_t o = 0; o < WT_COUNT(offsets); o++) {
        test_mesh mesh = {0};
        mesh_terrain(&mesh, 0, 0, 40, 40, 32, town_height);
        mesh_place(&mesh, 0, o == 1 ? 31 : 0, wt_v3(offsets[o], 0, offsets[o]));
        wits_level *level = mesh_to_level(&mesh, NULL);
        const wits_vec3 *points = level->objects.items[0].vertices;
        for (int i = 0; i < CASES(60000, 6000); i++) {
            int v = 33 * wits_random_int(&random, 2, 29);
            v += wits_random_int(&random, 2, 29);
            const int neighbours[] = {0, 1, 33, 34};
            wits_vec3 aim =
                wt_mix3(points[v], points[v + neighbours[i % 4]], wits_random_float(&random, 0, 1));
            wits_vec3 way = i % 3 ? wt_raise(point_in(&random, -1, 1, 1), 3) : wt_v3(0, 2, 0);
            wits_vec3 from = wt_along3(aim, way, i % 5 ? 1 : 512), to = wt_sub3(aim, way);
            assert_int_equal(walls_on(level, from, to), 1);
            assert_true(wt_level_blocked(level, ray_of(from, to)));
        }
        wits_level_destroy(level);
    }
}

TEST(a_wall_is_a_solid_once_or_a_lone_sheet)
{
    test_mesh mesh = {0};
    mesh_floor(&mesh, -10, -10, 100, 10, 0);
    mesh_box(&mesh, 1, -1, 2, 1, 0, 2);
    mesh_box(&mesh, 1.5f, -1, 3, 1, 0, 2.5f);
    mesh_wall(&mesh, 4, -1, 4, 1, 0, 0, 2);
    mesh_wall(&mesh, 4, 1, 4, -1, 0, 0, 2);
    for (int i = 10; i < 60; i++)
        mesh_box(&mesh, (float)i, -1, (float)i + 0.5f, 1, 0, 2);
    wits_level *level = mesh_to_level(&mesh, NULL);
    wits_vec3 start = {0, 1, 0}; // on the diagonals of the faces
    assert_int_equal(walls_on(level, start, wt_v3(0.9f, 1, 0)), 0);
    assert_int_equal(walls_on(level, start, wt_v3(1.2f, 1, 0)), 1);
    assert_int_equal(walls_on(level, start, wt_v3(3.5f, 1, 0)), 2);
    assert_int_equal(walls_on(level, start, wt_v3(5, 1, 0)), 3);
    assert_int_equal(walls_on(level, start, wt_v3(70, 1, 0)), 53);
    assert_int_equal(walls_on(level, wt_v3(1.2f, 1, 0), start), 1);
    assert_int_equal(walls_on(level, wt_v3(-5, 0, 0), start), 0);
    assert_near(wt_level_penetration(level, ray_of(start, wt_v3(5, 1, 0)), WITS_SOUND_VOICE, 0.1f), 0.125, 0);
    assert_near(wt_level_penetration(level, ray_of(start, wt_v3(5, 1, 0)), WITS_SOUND_VOICE, 0.2f), 0, 0);

    wits_hit walls[2];
    uint32_t count;
    assert_ok(wits_level_walls(level, ray_of(start, wt_v3(5, 1, 0)), walls, 2, &count, &test_error));
    assert_near(walls[0].at.x, 1, 1e-5);
    assert_near(walls[1].at.x, 1.5, 1e-5);
    wits_level_destroy(level);
}

TEST(a_grids_walls_block_rays_and_count_once_however_thick)
{
    const uint8_t w = WITS_NOT_WALKABLE, cells[] = {0, w, w, 0, w, 0, 0, w, w, 0, 0, 0};
    wits_level *level = mesh_to_level(&(test_mesh){0}, NULL);
    assert_ok(wits_level_add_grid(level, NULL, cells, 6, 2, 2, 3, NULL, &test_error));
    assert_int_equal(walls_on(level, wt_v3(1, 1, 1), wt_v3(11, 1, 1)), 2);
    assert_int_equal(walls_on(level, wt_v3(11, 1, 3), wt_v3(1, 1, 3)), 1);
    assert_int_equal(walls_on(level, wt_v3(3, 1, -1), wt_v3(3, 1, 5)), 1);
    assert_int_equal(walls_on(level, wt_v3(1, 3.1f, 1), wt_v3(11, 3.1f, 1)), 0);
    wits_hit walls[1];
    assert_int_equal(wt_level_walls(level, ray_of(wt_v3(1, 1, 1), wt_v3(7, 1, 1)), walls, 1), 1);
    assert_near(walls[0].at.x, 2, 1e-5);
    wits_level_destroy(level);
}

TEST(obstacles_block_by_layer_while_enabled)
{
    wits_level *level = mesh_to_level(&(test_mesh){0}, NULL);
    wits_obstacle_def def = wits_default_obstacle_def();
    def.at = wt_v3(5, 0, 0);
    def.layer = 3;
    strcpy(def.material, "oak");
    wits_obstacle door;
    assert_ok(wits_level_add_obstacle(level, &def, &door, &test_error));
    wits_ray ray = ray_of(wt_v3(0, 0, 0), wt_v3(10, 0, 0));
    wits_hit hit;
    assert_ok(wits_level_cast_ray(level, ray, &hit, &test_error));
    assert_true(hit.obstacle == door && hit.object == 0 && hit.material == 1 && hit.normal.x == -1);
    assert_near(hit.distance, 4.5, 1e-5);
    assert_false(wt_level_blocked(level, (wits_ray){ray.from, ray.to, ~8u}));
    assert_ok(wits_level_move_obstacle(level, door, wt_v3(0.2f, 0, 0), upright, &test_error));
    assert_ok(wits_level_cast_ray(level, ray, &hit, &test_error));
    assert_true(hit.hit && hit.distance == 0);
    assert_ok(wits_level_enable_obstacle(level, door, 0, &test_error));
    assert_int_equal(walls_on(level, ray.from, ray.to), 0);
    ray.to.y = NAN;
    assert_fails(wits_level_cast_ray(level, ray, &hit, &test_error), WITS_INVALID_ARGUMENT,
                 "to is not finite");
    wits_level_destroy(level);
}

TEST(batches_on_threads_match_single_rays)
{
    enum {
        COUNT = 2000
    };
    static wits_ray rays[COUNT];
    static wits_hit hits[COUNT];
    static wits_bool blocked[COUNT];
    wits_services services = threaded_services(2);
    test_mesh mesh = {0};
    mesh_town(&mesh, 60);
    wits_level *level = mesh_to_level(&mesh, &services);
    wits_random random;
    wits_random_seed(&random, 3, 0);
    for (int i = 0; i < COUNT; i++) {
        wits_vec3 from = point_in(&random, 0, 60, 20);
        rays[i] = ray_of(from, i ? point_in(&random, 0, 60, 20) : from);
    }
    assert_ok(wits_level_cast_rays(level, rays, COUNT, hits, &test_error));
    assert_ok(wits_level_are_blocked(level, rays, COUNT, blocked, &test_error));
    for (int i = 0; i < COUNT; i++) {
        wits_hit hit;
        assert_int_equal(wt_level_cast(level, rays[i], &hit), blocked[i]);
        assert_memory_equal(&hit, &hits[i], sizeof hit);
    }
    wits_level_destroy(level);
}

TEST(heaps_of_equal_and_of_wildly_unequal_triangles_are_walked)
{
    test_mesh mesh = {0};
    for (int i = 0; i < 3000; i++)
        mesh_floor(&mesh, -1, -1, 1, 1, 0);
    for (int i = 0; i < 900; i++) {
        float reach = (float)(1e-30 * wt_exp(i * 0.094));
        mesh_floor(&mesh, reach, 0, 1.01f * reach, reach, 1);
    }
    wits_level *level = mesh_to_level(&mesh, NULL);
    assert_int_equal(walls_on(level, wt_v3(-0.5f, 2, 0.1f), wt_v3(-0.5f, -2, 0.1f)), 1);
    assert_int_equal(walls_on(level, wt_v3(-1, 1, 0), wt_v3(1e7f, 1, 0)), 0);
    wits_level_destroy(level);
}

TEST_MAIN(RUN(rays_agree_with_brute_force_as_objects_change), RUN(no_ray_slips_through_an_edge_or_a_corner),
          RUN(a_wall_is_a_solid_once_or_a_lone_sheet),
          RUN(a_grids_walls_block_rays_and_count_once_however_thick),
          RUN(obstacles_block_by_layer_while_enabled), RUN(batches_on_threads_match_single_rays),
          RUN(heaps_of_equal_and_of_wildly_unequal_triangles_are_walked))
