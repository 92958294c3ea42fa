// Each cause is built into a level of two rooms, with the way between them at x = 10, z = 15.
#include "path/fixture.h"

#include <stdio.h>

static const wits_vec3 west = {3, 0, 3}, east = {17, 0, 3};

/// A wall from x = 10 - half to 10 + half, with a doorway of that width.
static test_mesh two_rooms(float half, float doorway)
{
    test_mesh mesh = {0};
    mesh_floor(&mesh, 0, 0, 20, 20, 0);
    mesh_box(&mesh, 10 - half, 0, 10 + half, 15 - doorway / 2, 0, 4);
    mesh_box(&mesh, 10 - half, 15 + doorway / 2, 10 + half, 20, 0, 4);
    return mesh;
}

static wits_diagnosis expect_cause(fixture *test, wits_vec3 from, wits_vec3 to, wits_path_cause cause,
                                   const char *words)
{
    wits_diagnosis found = {.size = sizeof found};
    assert_ok(wits_path_explain(test->navmesh, test->level, &test->filter, from, to, &found, &test_error));
    if (found.cause != cause || !strstr(found.text, words))
        fail_msg("expected \"%s\", and got \"%s\" at (%g, %g, %g)", words, found.text, found.at.x, found.at.y,
                 found.at.z);
    return found;
}

/// Bakes the mesh, and expects the cause both ways, within `reach` of the doorway.
static void expect_in_level(test_mesh mesh, float east_y, wits_path_cause cause, const char *words,
                            float reach)
{
    fixture *test = fixture_open(&mesh);
    fixture_bake(test, 0.5f, 0);
    wits_vec3 goal = wt_raise(east, east_y);
    assert_at_most(wt_flat_distance(expect_cause(test, west, goal, cause, words).at, ground_at(10, 15)),
                   reach);
    assert_at_most(wt_flat_distance(expect_cause(test, goal, west, cause, words).at, ground_at(10, 15)),
                   reach);
    fixture_close(test);
}

TEST(the_level_tells_what_bars_the_way)
{
    expect_in_level(two_rooms(0.2f, 2), 0, WITS_CAUSE_NONE, "complete", 100);
    expect_in_level(two_rooms(0.2f, 0.8f), 0, WITS_CAUSE_NARROW_GAP, "0.80 m wide", 0.5f);
    expect_in_level(two_rooms(2, 0.7f), 0, WITS_CAUSE_NARROW_GAP, "0.70 m wide", 2.5f);
    expect_in_level(two_rooms(0.2f, 0), 0, WITS_CAUSE_WALL, "wall", 15);

    test_mesh lintel = two_rooms(0.2f, 2);
    mesh_box(&lintel, 9.8f, 14, 10.2f, 16, 1.5f, 4);
    expect_in_level(lintel, 0, WITS_CAUSE_LOW_CEILING, "1.50 m up", 1);

    test_mesh sill = two_rooms(0.2f, 2);
    mesh_box(&sill, 9.8f, 14, 10.2f, 16, 0, 0.7f);
    expect_in_level(sill, 0, WITS_CAUSE_HIGH_STEP, "0.70 m", 1);

    test_mesh terrace = two_rooms(0.2f, 2);
    mesh_box(&terrace, 10, 0, 20, 20, 0, 0.8f);
    expect_in_level(terrace, 0.8f, WITS_CAUSE_HIGH_STEP, "0.80 m", 1);

    test_mesh bank = {0};
    mesh_floor(&bank, 0, 0, 9, 20, 0);
    mesh_ramp(&bank, 9, 13, 11, 17, 0, 3);
    mesh_floor(&bank, 11, 0, 20, 20, 3);
    expect_in_level(bank, 3, WITS_CAUSE_STEEP_SLOPE, "56 degrees", 2.5f);

    for (int bridged = 0; bridged < 2; bridged++) {
        test_mesh chasm = {0};
        mesh_floor(&chasm, 0, 0, 8, 20, 0);
        mesh_floor(&chasm, 12, 0, 20, 20, 0);
        if (bridged)
            mesh_floor(&chasm, 8, 14.7f, 12, 15.3f, 0);
        expect_in_level(chasm, 0, bridged ? WITS_CAUSE_NARROW_GAP : WITS_CAUSE_NO_FLOOR, "",
                        bridged ? 2.5f : 16);
    }
}

TEST(walls_that_are_thin_or_mere_sheets_tell_it_too)
{
    for (int i = 0; i < 3; i++) {
        float half = 0.01f * (float)i;
        expect_in_level(two_rooms(half, 0.8f), 0, WITS_CAUSE_NARROW_GAP, "0.80 m wide", 0.5f);
        test_mesh lintel = two_rooms(half, 2), sill = two_rooms(half, 2);
        mesh_box(&lintel, 10 - half, 14, 10 + half, 16, 1.5f, 4);
        expect_in_level(lintel, 0, WITS_CAUSE_LOW_CEILING, "1.50 m up", 1);
        mesh_box(&sill, 10 - half, 14, 10 + half, 16, 0, 0.7f);
        expect_in_level(sill, 0, WITS_CAUSE_HIGH_STEP, "0.70 m", 1);
    }
}

TEST(doors_masks_and_links_are_named)
{
    test_mesh mesh = two_rooms(0.2f, 2);
    fixture *test = fixture_open(&mesh);
    uint32_t water = paint_area(test, "water", 1, 13, -1, 14, 21);
    wits_obstacle door = add_carver(test, "gate", WITS_SHAPE_BOX, wt_v3(10, 1, 15), wt_v3(0.2f, 2, 2));
    fixture_bake(test, 0.5f, 0);
    assert_true(expect_cause(test, west, east, WITS_CAUSE_OBSTACLE, "\"gate\"").obstacle == door);
    wits_diagnosis bare = {.size = sizeof bare};
    assert_ok(wits_path_explain(test->navmesh, NULL, NULL, west, east, &bare, &test_error));
    assert_int_equal(bare.cause, WITS_CAUSE_OBSTACLE);

    wits_link_def def = link_between(ground_at(11, 5), ground_at(9, 5));
    snprintf(def.name, sizeof def.name, "hatch");
    def.two_way = 0;
    wits_link link;
    assert_ok(wits_navmesh_add_link(test->navmesh, &def, &link, &test_error));
    assert_true(expect_cause(test, west, east, WITS_CAUSE_ONE_WAY_LINK, "\"hatch\"").link == link);

    test->filter.areas = ~(1u << water);
    wits_diagnosis masked = expect_cause(test, east, west, WITS_CAUSE_MASKED_AREA, "\"water\"");
    assert_int_equal(masked.area, water);
    assert_near(masked.at.x, 14, 0.2);
    test->filter.areas = ~(1u << WITS_AREA_JUMP);
    assert_true(expect_cause(test, east, west, WITS_CAUSE_MASKED_AREA, "\"jump\"").link == link);

    test->filter.areas = WITS_ALL_AREAS;
    assert_ok(wits_navmesh_enable_link(test->navmesh, link, 0, &test_error));
    expect_cause(test, east, west, WITS_CAUSE_LINK_OFF, "switched off");

    expect_cause(test, ground_at(-9.5f, 5), east, WITS_CAUSE_START_OFF_MESH, "m from the navmesh");
    expect_cause(test, west, wt_raise(east, 9), WITS_CAUSE_GOAL_OFF_MESH, "the goal is");
    assert_fails(wits_path_explain(test->navmesh, NULL, NULL, west, wt_v3(0, NAN, 0), &bare, &test_error),
                 WITS_INVALID_ARGUMENT, "to");
    fixture_close(test);
}

TEST(every_partial_path_on_random_storeys_has_a_cause)
{
    test_mesh mesh = {0};
    mesh_random(&mesh, 3, 30);
    fixture *test = fixture_open(&mesh);
    test->storeys = true;
    fixture_bake(test, 0.5f, 0);
    wits_random random;
    wits_random_seed(&random, 3, 0);
    for (int i = 0; i < CASES(40, 8); i++) {
        wits_vec3 from = random_ground(test, &random, 100), to = random_ground(test, &random, 100);
        wits_diagnosis found = {.size = sizeof found};
        assert_ok(wits_path_explain(test->navmesh, i % 2 ? test->level : NULL, NULL, from, to, &found,
                                    &test_error));
        assert_int_equal(found.cause == WITS_CAUSE_NONE,
                         find_path(test, from, to, false)->status == WITS_PATH_COMPLETE);
        assert_true(wt_finite3(found.at) && found.text[0]);
    }
    fixture_close(test);
}

TEST_MAIN(RUN(the_level_tells_what_bars_the_way), RUN(walls_that_are_thin_or_mere_sheets_tell_it_too),
          RUN(doors_masks_and_links_are_named), RUN(every_partial_path_on_random_storeys_has_a_cause))
