// Paths over links, round holes, and to goals that cannot be reached.
#include "path/fixture.h"
#include "support/path_oracles.h"

#include <stdlib.h>

static wits_link add_link(fixture *test, wits_link_def def)
{
    wits_link link;
    assert_ok(wits_navmesh_add_link(test->navmesh, &def, &link, &test_error));
    return link;
}

TEST(a_wide_link_is_crossed_where_it_is_shortest)
{
    for (int costly = 0; costly < 2; costly++) {
        test_mesh mesh = {0};
        mesh_floor(&mesh, 0, 0, 30, 10, 0);
        mesh_floor(&mesh, 0, 13, 30, 23, 0);
        fixture *test = fixture_open(&mesh);
        if (costly)
            paint_area(test, "road", 0.9f, 28, 20, 31, 24);
        fixture_bake(test, 0, 0);
        wits_link_def def = link_between(ground_at(15, 10), ground_at(15, 13));
        def.width = 28;
        wits_link link = add_link(test, def);
        assert_near(find_path(test, ground_at(5, 5), ground_at(5, 18), false)->length, 13, 0.001);
        assert_near(test->path.cost, 16, 0.01);
        assert_int_equal(test->path.corner_count, 4);
        assert_true(test->corners[1].starts_link && test->corners[1].link == link);
        assert_near(test->corners[1].at.x, 5, 0.01);
        assert_near(find_path(test, ground_at(21, 18), ground_at(3, 5), false)->length, hypot(18, 10) + 3,
                    0.01);
        fixture_close(test);
    }
}

TEST(a_far_link_comes_and_goes_with_its_tile)
{
    test_mesh mesh = {0};
    mesh_floor(&mesh, 2, 2, 12, 12, 0);
    mesh_floor(&mesh, 500, 2, 510, 12, 0);
    fixture *test = fixture_open(&mesh);
    fixture_bake(test, 0.5f, 0);
    wits_link_def def = link_between(ground_at(10, 5), ground_at(502, 5));
    def.two_way = 0;
    add_link(test, def);
    wits_vec3 near = ground_at(5, 5), far = ground_at(505, 5);
    assert_near(find_path(test, near, far, false)->length, 500, 0.01);
    assert_int_equal(find_path(test, far, near, false)->status, WITS_PATH_PARTIAL);

    wits_tile tile = wits_navmesh_tile_at(test->navmesh, far);
    assert_ok(wits_navmesh_unload_tile(test->navmesh, tile, &test_error));
    assert_int_equal(find_path(test, near, far, false)->cause, WITS_CAUSE_GOAL_OFF_MESH);
    assert_ok(wits_navmesh_bake_tile(test->navmesh, test->level, tile, &test_error));
    assert_int_equal(find_path(test, near, far, false)->status, WITS_PATH_COMPLETE);

    test->filter.areas = ~(1u << WITS_AREA_JUMP);
    assert_int_equal(find_path(test, near, far, false)->cause, WITS_CAUSE_MASKED_AREA);
    fixture_close(test);
}

/// Floyd and Warshall's search over the ends of the links, with walks from the visibility graph.
TEST(random_links_and_teleporters_give_the_cheapest_path)
{
    enum {
        ENDS = 12,
        POINTS = 20
    };
    for (uint64_t seed = 1; seed <= CASES(4, 1); seed++) {
        test_mesh mesh = {0};
        mesh_random_flat(&mesh, seed, 30);
        fixture *test = fixture_open(&mesh);
        fixture_bake(test, 0.5f, 0);
        visibility_graph *graph = visibility_build(test->navmesh, WITS_ALL_AREAS, 1);
        wits_random random;
        wits_random_seed(&random, seed, 2);
        wits_vec3 points[POINTS];
        double best[POINTS][POINTS];
        for (int i = 0; i < POINTS; i++) {
            points[i] = random_ground(test, &random, 1);
            for (int j = 0; j <= i; j++)
                best[i][j] = best[j][i] = i == j ? 0 : visibility_distance(graph, points[i], points[j]);
        }
        for (int i = 0; i < ENDS; i += 2) {
            wits_link_def def = link_between(points[i], points[i + 1]);
            def.cost = (float)i / 8;
            def.two_way = 0;
            add_link(test, def);
            best[i][i + 1] = fmin(best[i][i + 1], def.cost * wt_distance3(def.from, def.to));
        }
        for (int via = 0; via < ENDS; via++)
            for (int i = 0; i < POINTS * POINTS; i++)
                best[i / POINTS][i % POINTS] =
                    fmin(best[i / POINTS][i % POINTS], best[i / POINTS][via] + best[via][i % POINTS]);
        for (int i = ENDS; i < POINTS; i++) {
            for (int j = ENDS; j < POINTS; j++) {
                const wits_path *path = find_path(test, points[i], points[j], true);
                assert_int_equal(path->status == WITS_PATH_COMPLETE, isfinite(best[i][j]) != 0);
                if (isfinite(best[i][j]))
                    assert_near(path->cost, best[i][j], 0.01);
            }
        }
        visibility_free(graph);
        fixture_close(test);
    }
}

TEST(generated_links_are_taken_on_random_storeys)
{
    uint32_t crossings = 0;
    for (uint64_t seed = 1; seed <= CASES(6, 2); seed++) {
        test_mesh mesh = {0};
        mesh_random(&mesh, seed, 40);
        fixture *test = fixture_open(&mesh);
        test->storeys = true;
        wits_bake_def def = wits_default_bake_def();
        def.drop_height = 3;
        def.jump_distance = 3;
        fixture_bake_with(test, &def);
        wits_random random;
        wits_random_seed(&random, seed, 3);
        for (int i = 0; i < CASES(60, 20); i++) {
            wits_vec3 from = random_ground(test, &random, 100), to = random_ground(test, &random, 100);
            wits_bool reachable;
            assert_ok(wits_navmesh_reachable(test->navmesh, NULL, from, to, &reachable, &test_error));
            float exact = find_path(test, from, to, true)->cost;
            assert_int_equal(find_path(test, from, to, false)->status == WITS_PATH_COMPLETE, reachable);
            assert_between(test->path.cost, exact * 0.98, exact * 1.04 + 0.01);
            for (uint32_t corner = 0; corner < test->path.corner_count; corner++)
                crossings += test->corners[corner].starts_link;
        }
        fixture_close(test);
    }
    assert_at_least(crossings, 1);
}

TEST(holes_keep_the_body_clear)
{
    test_mesh mesh = {0};
    mesh_floor(&mesh, -2, 0, 22, 20, 0);
    fixture *test = fixture_open(&mesh);
    wits_vec3 posts[] = {{10, 1, 8.7f}, {10, 1, 11.3f}};
    for (int i = 0; i < 2; i++)
        add_carver(test, "", WITS_SHAPE_CAPSULE, posts[i], wt_v3(2, 4, 2));
    fixture_bake(test, 0.5f, 0);
    assert_int_equal(find_path(test, ground_at(0, 10), ground_at(20, 10), false)->status, WITS_PATH_COMPLETE);
    for (uint32_t i = 0; i + 1 < test->path.corner_count; i++) {
        wt_vec2 from = wt_flat(test->corners[i].at), to = wt_flat(test->corners[i + 1].at);
        for (int post = 0; post < 2; post++) {
            wt_vec2 center = wt_flat(posts[post]);
            assert_at_least(wt_distance2(center, wt_mix2(from, to, wt_nearest_on_segment2(center, from, to))),
                            1.495);
        }
    }
    fixture_close(test);
}

TEST(an_island_is_known_at_once_and_approached_as_near_as_can_be)
{
    enum {
        SIDE = CASES(500, 150)
    };
    uint8_t *cells = calloc(SIDE, SIDE);
    for (int i = 0; cells && i < SIDE * SIDE; i++)
        cells[i] = i % 5 == 2 && i / SIDE % 5 == 2 ? WITS_NOT_WALKABLE : 0;
    test_mesh island = {0};
    mesh_floor(&island, -20, 40, -10, 50, 0);
    fixture *test = fixture_open(&island);
    assert_ok(wits_level_add_grid(test->level, NULL, cells, SIDE, SIDE, 1, 3, NULL, &test_error));
    free(cells);
    fixture_bake(test, 0, 0);
    wits_random random;
    wits_random_seed(&random, 1, 0);
    for (int i = 0; i < CASES(100, 10); i++) {
        wits_vec3 from =
            ground_at(5 * (float)wits_random_int(&random, 1, 29), 5 * (float)wits_random_int(&random, 1, 29));
        uint64_t work = find_path(test, from, ground_at(0, 45), false)->work;
        assert_int_equal(find_path(test, from, ground_at(-15, 45), false)->status, WITS_PATH_PARTIAL);
        assert_int_equal(test->path.cause, WITS_CAUSE_CUT_OFF);
        assert_at_most(wt_distance3(test->corners[test->path.corner_count - 1].at, ground_at(0, 45)), 0.01);
        assert_at_most(test->path.work, work * 1.1 + 10);
    }
    fixture_close(test);
}

TEST_MAIN(RUN(a_wide_link_is_crossed_where_it_is_shortest), RUN(a_far_link_comes_and_goes_with_its_tile),
          RUN(random_links_and_teleporters_give_the_cheapest_path),
          RUN(generated_links_are_taken_on_random_storeys), RUN(holes_keep_the_body_clear),
          RUN(an_island_is_known_at_once_and_approached_as_near_as_can_be))
