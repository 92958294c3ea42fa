#include "nav/nav_kit.h"

#include "level/level.h"

static float distance_to_obstacles(const wits_level *level, wits_vec3 point)
{
    float least = FLT_MAX;
    for (uint32_t slot = 0; slot < wt_pool_span(&level->obstacle_pool); slot++) {
        const wt_shape *shape = &level->obstacles.items[slot].shape;
        point.y = shape->center.y;
        least = wt_min(least, wt_distance3(point, wt_shape_nearest(shape, point)));
    }
    return least;
}

// Walls with ground just behind them, where there was no wall before.
static uint32_t count_cracks(const wits_navmesh *mesh, const wits_navmesh *whole)
{
    uint32_t cracks = 0;
    for (uint32_t e = 0; e < mesh->edges.count; e++) {
        if (mesh->edges.items[e].poly == WT_NONE || mesh->edges.items[e].twin != WT_NONE)
            continue;
        wits_vec3 a = wt_edge_point(mesh, e), b = wt_edge_point(mesh, wt_next_edge(mesh, e));
        wits_vec3 behind = wt_along3(wt_mix3(a, b, 0.5f), wt_lift(wt_nav_wall_normal(mesh, e), 0), -0.005f);
        wits_vec3 before = wt_mix3(behind, wt_mix3(a, b, 0.5f), 2);
        wits_spot spot;
        assert_ok(wits_navmesh_walk(whole, NULL, before, behind, &spot, &test_error));
        cracks += wt_flat_distance(a, b) > 0.05f && nav_covers(mesh, behind) && !spot.blocked &&
                  spot.distance > 0.009f;
    }
    return cracks;
}

// Baked triangles, a grid, or a finished navmesh.
static site site_to_carve(uint64_t seed)
{
    wits_bake_def def = agent_of(0.5f, seed % 2 ? 8 : 0);
    test_mesh triangles = {0};
    def.walkable = seed % 5 == 2;
    if (def.walkable)
        for (uint32_t i = 0; i < 40; i++) // a fan of thin triangles
            mesh_quad(&triangles, wt_v3(0.1f * i, 0, 0), wt_v3(0.75f * i, 0, 30),
                      wt_v3(0.75f * (i + 1), 0, 30), wt_v3(0.1f * (i + 1), 0, 0));
    else if (seed % 5 != 3)
        mesh_random_flat(&triangles, seed, 30);
    if (seed % 5 != 3)
        return site_bake(&triangles, def);
    uint8_t cells[30 * 30];
    wits_random random = random_from(seed + 1);
    for (uint32_t i = 0; i < sizeof cells; i++)
        cells[i] = wits_random_chance(&random, 0.06f) ? WITS_NOT_WALKABLE : 0;
    site place;
    assert_ok(wits_level_create(NULL, &place.level, &test_error));
    assert_ok(wits_level_add_grid(place.level, NULL, cells, 30, 30, 1, 3, NULL, &test_error));
    assert_ok(wits_navmesh_bake(NULL, place.level, &def, &place.mesh, &test_error));
    return place;
}

TEST(holes_take_the_ground_within_the_radius_and_no_more)
{
    for (uint64_t seed = 0; seed < CASES(24, 4); seed++) {
        site place = site_to_carve(seed);
        wits_navmesh *whole = nav_copy(place.mesh);
        wits_random random = random_from(seed);
        for (uint32_t i = 0; i < 30; i++) {
            wits_vec3 at = random_point_in(&random, 30, 0.5f, 0.5f),
                      sides = random_point_in(&random, 3, 1, 1);
            if (seed % 3 == 0) // on whole metres, so that edges fall on each other and on seams
                site_add_crate(&place, wt_v3((float)(int)at.x, 0.5f, (float)(int)at.z), wt_v3(1, 1, 3),
                               90.0f * (i % 2));
            else
                site_add_crate(&place, at, wt_add3(sides, wt_v3(0.1f, 0, 0.1f)), 37.0f * i);
        }
        site_update(&place);
        assert_int_equal(count_cracks(place.mesh, whole), 0);
        for (uint32_t i = 0; i < 2000; i++) {
            wits_vec3 point = random_point_in(&random, 30, 0, 0);
            float distance = distance_to_obstacles(place.level, point);
            wits_spot edge;
            if (wits_navmesh_nearest_edge(whole, NULL, point, &edge, NULL) == WITS_OK &&
                wt_flat_distance(edge.at, point) < 0.003f)
                continue; // rounding may move a wall this far
            if (distance < 0.497f || distance > 0.545f)
                assert_int_equal(nav_covers(place.mesh, point), distance > 0.5f && nav_covers(whole, point));
        }
        wits_navmesh_destroy(whole);
        site_free(&place);
    }
}

TEST(carving_changes_no_height)
{
    test_mesh triangles = {0};
    mesh_hill(&triangles, 40);
    site place = site_bake(&triangles, wits_default_bake_def());
    wits_navmesh *whole = nav_copy(place.mesh);
    site_add_crate(&place, wt_v3(20, hill_height(20, 20) + 1, 20), wt_v3(2, 2, 2), 20);
    site_update(&place);
    assert_false(nav_covers(place.mesh, wt_v3(20, hill_height(20, 20), 20)));
    wits_random random = random_from(1);
    for (uint32_t i = 0; i < 2000; i++) {
        wits_spot spot;
        float before;
        assert_ok(wits_navmesh_random_point(place.mesh, NULL, &random, &spot, &test_error));
        assert_ok(wits_navmesh_height(whole, NULL, spot.at, &before, &test_error));
        assert_near(spot.at.y, before, 1e-4);
        assert_near(spot.at.y, hill_height(spot.at.x, spot.at.z), 0.1);
    }
    wits_navmesh_destroy(whole);
    site_free(&place);
}

TEST(a_hole_takes_only_the_storey_that_it_obstructs)
{
    test_mesh triangles = {0};
    for (uint32_t storey = 0; storey < 3; storey++)
        mesh_floor(&triangles, 0, 0, 20, 10, 3.0f * storey);
    site place = site_bake(&triangles, wits_default_bake_def());
    wits_obstacle tall = site_add_crate(&place, wt_v3(5, 4.5f, 5), wt_v3(2, 3, 2), 0);
    site_add_crate(&place, wt_v3(10, 1.9f, 5), wt_v3(2, 0.4f, 2), 0); // a beam at head height
    site_add_crate(&place, wt_v3(15, 2.4f, 5), wt_v3(2, 0.4f, 2), 0); // and one above it
    site_update(&place);
    assert_true(nav_covers(place.mesh, wt_v3(5, 0, 5)) && nav_covers(place.mesh, wt_v3(5, 6, 5)));
    assert_false(nav_covers(place.mesh, wt_v3(5, 3, 5)));
    assert_false(nav_covers(place.mesh, wt_v3(10, 0, 5)));
    assert_true(nav_covers(place.mesh, wt_v3(15, 0, 5)) && nav_covers(place.mesh, wt_v3(15, 3, 5)));
    wits_obstacle owner;
    assert_true(wt_nav_hole_at(place.mesh, wt_v3(5, 3, 6.4f), &owner));
    assert_int_equal(owner, tall);
    assert_false(wt_nav_hole_at(place.mesh, wt_v3(5, 0, 5), &owner));
    site_free(&place);
}

TEST(posts_keep_the_body_clear)
{
    site place = site_of_floor(20, 20, wits_default_bake_def());
    wits_obstacle_def post = wits_default_obstacle_def();
    post.shape = WITS_SHAPE_CAPSULE;
    post.sides = wt_v3(2, 3, 2);
    post.carve = 1;
    for (uint32_t i = 0; i < 2; i++) {
        post.at = wt_v3(10, 1.5f, i ? 11.3f : 8.7f);
        assert_ok(wits_level_add_obstacle(place.level, &post, NULL, &test_error));
    }
    site_update(&place);
    wits_spot spot;
    assert_ok(wits_navmesh_walk(place.mesh, NULL, wt_v3(1, 0, 10), wt_v3(19, 0, 10), &spot, &test_error));
    assert_true(spot.blocked);
    assert_ok(wits_navmesh_nearest(place.mesh, NULL, wt_v3(10, 0, 8.7f), &spot, &test_error));
    assert_between(spot.distance, 1.498, 1.545);
    assert_true(nav_reaches(place.mesh, wt_v3(1, 0, 10), wt_v3(19, 0, 10)));
    site_free(&place);
}

TEST(a_thousand_crates_and_a_long_wall_carve_at_once_and_leave_no_trace)
{
    site place = site_of_floor(100, 58, wits_default_bake_def());
    wits_navmesh *whole = nav_copy(place.mesh);
    wits_obstacle all[1001];
    for (uint32_t i = 0; i < 1000; i++) {
        uint32_t row = i / 40;
        all[i] = site_add_crate(&place, wt_v3(2 + 2.4f * (i % 40), 0.5f, 2 + 2.2f * row),
                                wt_v3(0.5f, 1, 0.5f), (float)i);
    }
    all[1000] = site_add_crate(&place, wt_v3(51, 1, 29), wt_v3(0.5f, 2, 60), 0);
    site_update(&place);
    assert_int_equal(nav_info(place.mesh).holes, 1001);
    for (uint32_t i = 0; i <= 1000; i++)
        assert_false(nav_covers(place.mesh, wt_raise(place.level->obstacles.items[i].def.at, -0.5f)));
    assert_false(nav_reaches(place.mesh, wt_v3(1, 0, 1), wt_v3(99, 0, 1)));
    for (uint32_t i = 0; i <= 1000; i++)
        assert_ok(wits_level_remove_obstacle(place.level, all[i], &test_error));
    site_update(&place);
    assert_same_ground(place.mesh, whole);
    wits_navmesh_destroy(whole);
    site_free(&place);
}

TEST(a_crate_that_comes_and_goes_allocates_nothing)
{
    memory_count memory = {0};
    wits_services services = counted_services(&memory);
    test_mesh triangles = {0};
    mesh_floor(&triangles, 0, 0, 40, 40, 0);
    site place = {mesh_to_level(&triangles, NULL), NULL};
    assert_ok(wits_navmesh_bake(&services, place.level, NULL, &place.mesh, &test_error));
    int64_t warm = 0;
    for (uint32_t i = 0; i < CASES(200000, 500); i++) {
        wits_obstacle crate =
            site_add_crate(&place, wt_v3(30 + (float)(i % 4), 0.5f, 20), wt_v3(1, 1, 1), 10);
        assert_ok(wits_navmesh_update(place.mesh, place.level, 0, &test_error));
        assert_ok(wits_level_remove_obstacle(place.level, crate, &test_error));
        assert_ok(wits_navmesh_update(place.mesh, place.level, 0, &test_error));
        warm = i == 20 ? memory.allocations : warm;
    }
    assert_int_equal(memory.allocations, warm);
    site_free(&place);
}

TEST(a_hole_far_away_or_vast_is_harmless)
{
    site place = site_of_floor(40, 40, wits_default_bake_def());
    uint64_t version = wits_navmesh_version(place.mesh);
    site_add_crate(&place, wt_v3(9e6f, 0, -9e6f), wt_v3(1, 1, 1), 0);
    site_add_crate(&place, wt_v3(20, 30, 20), wt_v3(1, 1, 1), 0);
    site_update(&place);
    assert_int_equal(wits_navmesh_version(place.mesh), version);
    site_add_crate(&place, wt_v3(20, 0, 20), wt_v3(90000, 1, 1), 45);
    site_update(&place);
    assert_int_equal(nav_info(place.mesh).islands, 2);
    site_add_crate(&place, wt_v3(20, 0, 20), wt_v3(90000, 1, 90000), 10);
    site_update(&place);
    assert_int_equal(nav_info(place.mesh).polygons, 0);
    site_free(&place);
}

TEST_MAIN(RUN(holes_take_the_ground_within_the_radius_and_no_more), RUN(carving_changes_no_height),
          RUN(a_hole_takes_only_the_storey_that_it_obstructs), RUN(posts_keep_the_body_clear),
          RUN(a_thousand_crates_and_a_long_wall_carve_at_once_and_leave_no_trace),
          RUN(a_crate_that_comes_and_goes_allocates_nothing), RUN(a_hole_far_away_or_vast_is_harmless))
