// Scene keys, the script, and what `wits check` finds.
#include "support/check.h"
#include "support/worlds.h"

#include <wits/wits.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static float ground_at(wits_world *world, float x, float y, float z)
{
    wits_spot spot;
    wits_status status =
        wits_navmesh_nearest(wits_world_navmesh(world, 0), NULL, (wits_vec3){x, y, z}, &spot, NULL);
    return status == WITS_OK && spot.at.x == x && spot.at.z == z ? spot.at.y : -100;
}

static bool joined(wits_world *world, wits_vec3 from, wits_vec3 to)
{
    wits_bool reachable;
    assert_ok(wits_navmesh_reachable(wits_world_navmesh(world, 0), NULL, from, to, &reachable, &test_error));
    return reachable;
}

TEST(each_shape_stands_where_it_is_told)
{
    wits_world *world = world_from_yaml(NULL, 1,
                                        "objects:\n"
                                        "  - {floor: [30, 20, 0, 0]}\n"
                                        "  - {floor: [0, 0, 6, 6], at: [0, 3, 0]}\n"
                                        "  - {stairs: {from: [12, 0, 2], to: [6, 3, 2]}}\n"
                                        "  - {ramp: {from: [3, 3, 6], to: [3, 0, 14]}}\n"
                                        "  - {at: [15, 1, 12], size: [8, 2, 1], turn: 45}\n"
                                        "  - {wall: [25, 0, 25, 20]}\n"
                                        "  - {at: [40, 0, 0], cell: 2, grid: ['....', '.#..', '....']}\n"
                                        "  - {at: [60, 0, 0], cell: 4, heights: [[0, 0, 1], [0, 0, 1]]}\n"
                                        "  - {at: [0, 10, 40], terrain: {size: [20, 20], height: 2}}\n");
    assert_near(ground_at(world, 9, 1.5f, 2), 1.5, 0.25);
    assert_near(ground_at(world, 3, 1.5f, 10), 1.5, 0.1);
    assert_true(joined(world, (wits_vec3){20, 0, 2}, (wits_vec3){3, 3, 3}));
    assert_false(joined(world, (wits_vec3){20, 0, 2}, (wits_vec3){28, 0, 2}));
    assert_true(ground_at(world, 17, 0, 14) < -1 && ground_at(world, 17, 0, 10) > -1);
    assert_true(ground_at(world, 43, 0, 3) < -1 && ground_at(world, 46, 0, 3) > -1);
    assert_near(ground_at(world, 66, 0.5f, 2), 0.5, 0.1);
    assert_between(ground_at(world, 10, 11, 50), 10, 12);
    wits_world_destroy(world);
}

TEST(a_fault_has_its_line_and_its_likely_mend)
{
    static const char *const faults[][2] = {
        {"actros: []", "\"actors\""},
        {"actors: [{name: a, helth: 3}]", "\"health\""},
        {"actors: [{at: [1, 2]}]", "three numbers"},
        {"actors: [{name: a}, {name: a}]", "another actor"},
        {"actors: [{count: 2.5}]", "whole"},
        {"actors: {name: a}", "a list"},
        {"bake: {raduis: 1}", "\"radius\""},
        {"areas: {road: 0}", "road"},
        {"links: [{from: [0, 0, 0]}]", "\"to\" is missing"},
        {"obstacles: [{size: [1, .nan, 1]}]", "a number"},
        {"script: [{time: 1, actor: nobody, warp: [0, 0, 0]}]", "nobody"},
        {"script: [{time: 1, wrap: [0, 0, 0]}]", "\"warp\""},
        {"script: [{time: 1, warp: [0, 0, 0]}]", "\"actor\" is missing"},
        {"script: [{time: 1, obstacle: door, enabled: false}]", "door"},
        {"script: [{time: 1, add_object: {at: [0, 0, 0]}}]", "needs one of"},
        {"script: [{time: 1, warp: [0, 0, 0], go: [1, 0, 1]}]", "an entry of its own"},
        {"script: [{time: 1}]", "nothing to do"},
        {"level: missing.obj", "missing.obj"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char yaml[200];
        snprintf(yaml, sizeof yaml, "objects: [{floor: [0, 0, 5, 5]}]\n%s\n", faults[i][0]);
        assert_int_not_equal(try_scene(yaml), WITS_OK);
        assert_fails(test_error.status, test_error.status, faults[i][1]);
        assert_int_equal(test_error.line, 2);
    }
    assert_ok(try_scene("actors:\nscript:\nareas:\n"));
}

TEST(commands_run_at_their_times_at_any_rate)
{
    for (int hz = 10; hz <= 240; hz *= 3) {
        wits_world *world = world_from_yaml(NULL, 1,
                                            "actors: [{name: a}]\n"
                                            "script:\n"
                                            "  - {time: 3, actor: a, warp: [9, 0, 5]}\n"
                                            "  - {time: 1, every: 0.5, until: 2.5, actor: a, damage: 1}\n"
                                            "  - {time: 4, actor: a, remove: true}\n");
        wits_actor a = actor_called(world, "a");
        for (int step = 0; step <= 4 * hz; step++) {
            assert_near(place_of(world, a).x, step > 3 * hz ? 9 : 0, 0);
            int blows = step > hz ? 1 + 2 * (step - 1 - hz) / hz : 0;
            assert_near(wits_actor_health(world, a), 100 - (blows < 4 ? blows : 4), 0);
            assert_ok(wits_world_step(world, 1.0f / (float)hz, &test_error));
        }
        assert_false(wits_actor_exists(world, a));
        wits_world_destroy(world);
    }
}

TEST(the_script_changes_the_ground)
{
    wits_world *world =
        world_from_yaml(NULL, 1,
                        "objects: [{floor: [0, 0, 20, 6]}]\n"
                        "obstacles: [{name: door, at: [10, 1, 3], size: [0.2, 2, 8], carve: true}]\n"
                        "links: [{name: hatch, from: [8, 0, 3], to: [12, 0, 3], enabled: false}]\n"
                        "script:\n"
                        "  - {time: 1, link: hatch, enabled: true}\n"
                        "  - {time: 2, link: hatch, remove: true}\n"
                        "  - {time: 3, obstacle: door, enabled: false}\n"
                        "  - {time: 4, add_object: {name: wall, wall: [5, -1, 5, 7]}}\n"
                        "  - {time: 5, object: wall, remove: true}\n");
    for (int second = 0; second < 6; second++) {
        run_for(world, 1);
        assert_int_equal(joined(world, (wits_vec3){2, 0, 3}, (wits_vec3){18, 0, 3}), second % 2);
    }
    wits_world_destroy(world);
}

TEST(check_finds_what_is_off_the_mesh_or_cut_off)
{
    const char *yaml = "objects: [{floor: [0, 0, 10, 10]}, {floor: [20, 0, 30, 10]}]\n"
                       "actors:\n"
                       "  - {name: fine, at: [0, 0, 2], goal: [8, 0, 8]}\n"
                       "  - {name: adrift, at: [15, 0, 5]}\n"
                       "  - {name: hopeful, at: [2, 0, 5], goal: [25, 0, 5]}\n"
                       "  - {name: castaway, at: [25, 0, 5]}\n"
                       "links: [{name: plank, from: [9, 0, 5], to: [15, 0, 5]}]\n";
    static const char *const wanted[] = {"\"adrift\" at (15, 0, 5) is off", "goal of \"hopeful\"",
                                         "\"castaway\" is cut off", "\"plank\" joins nothing"};
    wits_world *world = world_from_yaml(NULL, 1, yaml);
    wits_data *scene;
    wits_error problems[8];
    uint32_t count;
    assert_ok(wits_yaml_parse(yaml, &scene, &test_error));
    assert_ok(wits_world_check_scene(world, scene, problems, 8, &count, &test_error));
    assert_int_equal(count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        assert_non_null(strstr(problems[i].message, wanted[i]));
        assert_int_equal(problems[i].line, 4 + i);
    }
    wits_data_destroy(scene);
    wits_world_destroy(world);
}

TEST(a_point_at_head_height_belongs_to_the_floor_below)
{
    wits_world *world =
        world_from_yaml(NULL, 1,
                        "{objects: [{floor: [0, 0, 9, 9]}, {floor: [0, 0, 9, 9], at: [0, 3, 0]}],"
                        " actors: [{name: low, at: [2, 1.9, 2], goal: [7, 1.9, 2]}, {name: high, at: [2, "
                        "2.5, 7], goal: [7, 3, 7]}]}");
    run_for(world, 3);
    assert_near(place_of(world, actor_called(world, "low")).y, 0, 0.01);
    assert_at_least(place_of(world, actor_called(world, "low")).x, 6.4);
    assert_near(place_of(world, actor_called(world, "high")).y, 3, 0.01);
    wits_world_destroy(world);
}

TEST(those_who_fill_a_door_to_its_edges_step_aside)
{
    wits_world *world = world_from_yaml(NULL, 1,
                                        "{objects: [{floor: [0, 0, 20, 10]}, {at: [10, 1.5, 2], size: [0.4, "
                                        "3, 4]}, {at: [10, 1.5, 8], size: [0.4, 3, 4]}],"
                                        " actors: [{name: walker, at: [3, 0, 5], goal: [17, 0, 5]}, {at: "
                                        "[10, 0, 4.5]}, {at: [10, 0, 5.5]}]}");
    run_for(world, 8);
    assert_at_least(place_of(world, actor_called(world, "walker")).x, 16.4);
    wits_world_destroy(world);
}

TEST(what_a_scene_made_can_be_listed)
{
    wits_world *world = world_from_yaml(NULL, 1,
                                        "objects: [{floor: [0, 0, 20, 20]}]\nareas: {mud: 3}\n"
                                        "volumes: [{area: mud}, {name: pond, area: mud, at: [5, 0, 6]}]\n"
                                        "zones: [{name: lamp}]\ntriggers: [{name: plate}, {name: wire}]");
    wits_level *level = wits_world_level(world);
    uint64_t listed[2] = {0}, found;
    uint32_t count;
    wits_volume_def pond = {.size = sizeof pond};
    wits_level_volumes(level, listed, 2, &count);
    assert_ok(wits_level_find_volume(level, "pond", &found, &test_error));
    assert_ok(wits_level_get_volume(level, found, &pond, &test_error));
    assert_true(count == 2 && listed[1] == found && pond.at.z == 6);
    assert_fails(wits_level_find_volume(level, "pnod", &found, &test_error), WITS_NOT_FOUND, "\"pond\"?");
    assert_fails(wits_level_find_volume(level, "", &found, &test_error), WITS_NOT_FOUND, "unknown volume");

    wits_world_zones(world, listed, 2, &count);
    assert_ok(wits_zone_find(world, "lamp", &found, &test_error));
    assert_true(count == 1 && listed[0] == found);

    wits_world_triggers(world, listed, 1, &count);
    assert_int_equal(count, 2);
    assert_ok(wits_trigger_destroy(world, listed[0], &test_error));
    wits_world_triggers(world, listed, 2, &count);
    assert_ok(wits_trigger_find(world, "wire", &found, &test_error));
    assert_true(count == 1 && listed[0] == found);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(what_a_scene_made_can_be_listed), RUN(those_who_fill_a_door_to_its_edges_step_aside),
          RUN(a_point_at_head_height_belongs_to_the_floor_below), RUN(each_shape_stands_where_it_is_told),
          RUN(a_fault_has_its_line_and_its_likely_mend), RUN(commands_run_at_their_times_at_any_rate),
          RUN(the_script_changes_the_ground), RUN(check_finds_what_is_off_the_mesh_or_cut_off))
