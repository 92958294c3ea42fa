// Agents whose ground is taken: they are eased out on their own side and storey, and the game is told.
#include "crowd/walking.h"
#include "support/environment.h"
#include "support/files.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <wits/host/import.h>

typedef struct easing {
    wits_vec3 end;
    float fastest;        // m/s
    uint32_t taken, lost; // events
} easing;

static void count_displacements(const wits_world *world, easing *seen)
{
    uint32_t count;
    const wits_event *events = wits_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const char *why = events[i].type == WITS_EVENT_DISPLACED ? wits_world_word(world, events[i].why) : "";
        seen->taken += strcmp(why, "ground_taken") == 0;
        seen->lost += strcmp(why, "no_ground") == 0;
    }
}

/// Follows the actor `a` after a command.
static easing watch_after(wits_world *world, const char *command, float hertz, float seconds)
{
    wits_actor actor = actor_called(world, "a");
    easing seen = {.end = place_of(world, actor)};
    step_at(world, hertz);
    assert_ok(try_command(world, command));
    for (int step = 0; (float)step < seconds * hertz; step++) {
        step_at(world, hertz);
        count_displacements(world, &seen);
        seen.fastest = wt_max(seen.fastest, wt_distance3(seen.end, place_of(world, actor)) * hertz);
        seen.end = place_of(world, actor);
    }
    return seen;
}

TEST(a_crate_puts_nobody_through_a_wall)
{
    wits_random random;
    wits_random_seed(&random, 3, 0);
    for (uint32_t i = 0; i < CASES(12, 2); i++) {
        char command[200];
        float side = wits_random_float(&random, 1.5f, 4);
        snprintf(command, sizeof command, "{%s: {at: [%g, 1.5, %g], size: [%g, 3, %g]%s}}",
                 i % 2 ? "add_object" : "add_obstacle", -side / 2 - 0.2,
                 wits_random_float(&random, -0.5f, 0.5f), side, side, i % 2 ? "" : ", carve: true");
        wits_world *world = scene_of("objects: [{floor: [-8, -8, 8, 8]}, {wall: [0, -8, 0, 8]}]\nactors: "
                                     "[{name: a, at: [-0.8, 0, 0]}]");
        easing seen = watch_after(world, command, 30, 3);
        assert_at_most(seen.end.x, -0.5);
        assert_at_least(wt_max(fabsf(seen.end.z), -seen.end.x - side / 2), side / 2 - 0.1);
        assert_near(seen.end.y, 0, 0.1);
        assert_int_equal(seen.taken, 1);
        wits_world_destroy(world);
    }
}

TEST(a_crate_puts_nobody_through_a_floor)
{
    wits_world *world =
        scene_of("objects: [{floor: [-9, -9, 9, 9]}, {at: [0, 2.2, 0], size: [18, 0.2, 18]}]\n"
                 "actors: [{name: a, at: [0, 2.3, 0]}]");
    easing seen =
        watch_after(world, "{add_obstacle: {at: [0, 3.3, 0], size: [5, 2, 5], carve: true}}", 30, 3);
    assert_near(seen.end.y, 2.3, 0.1);
    assert_at_least(wt_length2(wt_flat(seen.end)), 2.9);
    wits_world_destroy(world);
}

TEST(a_builder_is_eased_out_of_a_new_house_and_walks_on)
{
    static const char *const houses[] = {"{add_object: {at: [0, 2, 0], size: [7, 4, 7]}}",
                                         "{add_object: {at: [0, 1, 0], size: [7, 2, 7]}}",
                                         "{add_obstacle: {at: [0, 2, 0], size: [12, 4, 12], carve: true}}"};
    EACH_RATE (hertz)
        for (uint32_t i = 0; i < WT_COUNT(houses); i++) {
            wits_world *world = scene_of(
                "objects: [{floor: [-14, -14, 14, 14]}]\nactors: [{name: a, at: [0.3, 0, 0], speed: 3}]");
            easing seen = watch_after(world, houses[i], hertz, 4);
            assert_at_least(wt_length3(seen.end), 3.9);
            assert_near(seen.end.y, 0, 0.1);
            assert_at_most(seen.fastest, 3.01);
            assert_int_equal(seen.taken, 1);
            assert_ok(try_command(world, "{actor: a, go: [-12, 0, 0]}"));
            await_event(world, 0, WITS_EVENT_ARRIVED, 15);
            wits_world_destroy(world);
        }
}

// The nearest ground is all round the outside of the yard's walls, and is tried first.
TEST(a_long_search_for_an_exit_goes_on_over_steps_and_saves)
{
    wits_world *world = scene_of(
        "objects: [{floor: [-30, -12, 30, 12]}, {wall: [-20, -3, 20, -3]}, {wall: [-20, 3, 20, 3]}]\n"
        "actors: [{name: a, at: [1, 0, 0], speed: 9}]");
    assert_ok(try_command(world, "{add_obstacle: {at: [0, 2, 0], size: [30, 4, 6], carve: true}}"));
    wits_budget_def budget = wits_default_budget_def();
    budget.work /= 50;
    assert_ok(wits_world_set_budget(world, &budget, &test_error));
    uint32_t pauses = 0;
    for (int step = 0; step < 90; step++) {
        step_once(world);
        if (wt_job_stage_of(&world->jobs, WT_JOB_EXIT, 0) != WT_JOB_LONG)
            continue;
        wits_world *copy = world_copy(NULL, world);
        step_once(copy);
        step_once(world);
        assert_int_equal(wits_world_hash(copy), wits_world_hash(world));
        wits_world_destroy(copy);
        pauses++;
    }
    assert_at_least(pauses, 1);
    assert_at_most(distance_to(world, actor_called(world, "a"), 15.5f, 0), 0.3);
    wits_world_destroy(world);
}

TEST(everyone_on_a_bridge_that_goes_is_told_once)
{
    wits_world *world =
        scene_of("objects: [{floor: [-30, -9, -15, 9]}, {floor: [15, -9, 30, 9]}, {name: bridge, floor: "
                 "[-15, -9, 15, 9]},"
                 " {floor: [-15, -9, 15, 9], at: [0, -20, 0]}]\n"
                 "actors: [{name: a, at: [0, 0, 8]}, {count: 99, spacing: 1.4, at: [0, 0, -1]}]");
    easing seen = watch_after(world, "{object: bridge, remove: true}", 30, 3);
    assert_int_equal(seen.lost, 100);
    assert_near(seen.end.y, 0, 0.1);
    assert_int_equal(state_of(world, actor_called(world, "a")).activity, WITS_AGENT_OFF_MESH);
    assert_ok(try_command(world, "{actor: a, go: [20, 0, 0]}"));
    assert_ok(try_command(world, "{add_object: {floor: [-15, -9, 15, 9]}}"));
    await_event(world, 0, WITS_EVENT_ARRIVED, 12);
    wits_world_destroy(world);
}

TEST(a_goal_inside_a_masked_area_is_out_of_reach)
{
    wits_world *world = scene_of(
        "areas: {water: 1}\nobjects: [{floor: [-9, -9, 0, 9]}, {floor: [0, -9, 9, 9], area: water}]\n"
        "actors: [{name: a, at: [-5, 0, 0], goal: [1.5, 0, 0], avoid_areas: [water]}]");
    assert_string_equal(wits_world_word(world, await_event(world, 0, WITS_EVENT_UNREACHABLE, 1).why),
                        "masked_area");
    run_for(world, 3);
    assert_int_equal(state_of(world, actor_called(world, "a")).activity, WITS_AGENT_UNREACHABLE);
    wits_world_destroy(world);
}

TEST(a_base_offset_moves_only_the_reported_position)
{
    wits_world *world = scene_of(
        "objects: [{floor: [0, 0, 20, 20]}, {wall: [0, 10, 20, 10], height: 2.3}]\nactors:\n"
        "- {name: guard, behavior: guard, team: red, at: [9, 0, 6], facing: [0, 0, 1], base_offset: 1}\n"
        "- {name: thief, team: blue, at: [9, 0, 14], base_offset: 1}\n"
        "- {name: bat, team: red, at: [2, 6, 2], base_offset: 6, goal: [18, 6, 2]}");
    wits_actor bat = actor_called(world, "bat");
    for (int step = 0; step < 6 * 30; step++) {
        step_once(world);
        assert_null(event_of(world, 0, WITS_EVENT_SPOTTED));
        assert_near(place_of(world, bat).y, 6, 0.1);
    }
    assert_int_equal(state_of(world, bat).activity, WITS_AGENT_ARRIVED);
    assert_ok(wits_actor_warp(world, bat, wt_v3(4, 6, 4), &test_error));
    assert_at_most(wt_distance3(state_of(world, bat).at, wt_v3(4, 6, 4)), 0.1);
    assert_ok(wits_actor_set_pose(world, bat, &(wits_pose){.at = {5, 6, 4}}, &test_error));
    run_for(world, 1);
    assert_at_most(wt_distance3(place_of(world, bat), wt_v3(5, 6, 4)), 0.1);
    wits_world_destroy(world);
}

// Real levels

#define DROPS 12

static void import_level(wits_level *level, const char *name, float scale)
{
    wits_import_def def = wits_default_import_def();
    def.scale = scale;
    assert_ok(wits_level_import(level, data_path(name), &def, &test_error));
}

static void drop_box_on(wits_world *world, wits_vec3 at, wits_random *random, bool carves)
{
    char command[200];
    float x = wits_random_float(random, -0.5f, 0.5f), z = wits_random_float(random, -0.5f, 0.5f);
    float side = wits_random_float(random, 1, 4);
    snprintf(command, sizeof command, "{%s: {at: [%g, %g, %g], size: [%g, 2.2, %g]%s}}",
             carves ? "add_obstacle" : "add_object", at.x + x, at.y + 0.9, at.z + z, side, 5 - side,
             carves ? ", carve: true" : "");
    assert_ok(try_command(world, command));
}

/// The judge is a copy of the level that has none of the boxes: no agent's waist may pass through it.
static void drop_boxes_in(const char *name, const char *points, float scale, uint64_t seed)
{
    wits_world *world;
    wits_level *bare;
    wits_random random;
    wits_actor actors[DROPS];
    wits_vec3 places[DROPS];
    FILE *file = fopen(data_path(points), "r");
    assert_ok(wits_world_create(NULL, seed, &world, &test_error));
    assert_ok(wits_level_create(NULL, &bare, &test_error));
    import_level(wits_world_level(world), name, scale);
    import_level(bare, name, scale);
    assert_ok(wits_world_bake(world, NULL, &test_error));
    wits_random_seed(&random, seed, 0);
    for (uint32_t i = 0; i < DROPS; i++) {
        wits_vec3 at = {0};
        for (int skipped = (int)wits_random_float(&random, 0, 4); skipped >= 0; skipped--)
            assert_int_equal(fscanf(file, "%f,%f,%f", &at.x, &at.y, &at.z), 3);
        actors[i] = add_walker(world, at, at);
        places[i] = place_of(world, actors[i]);
        drop_box_on(world, places[i], &random, i % 3 > 0);
    }
    fclose(file);
    bool told[DROPS] = {0};
    uint32_t told_count = 0;
    for (int step = 0; step < 8 * 30; step++) {
        step_once(world);
        for (uint32_t i = 0; i < DROPS; i++) {
            wits_vec3 now = place_of(world, actors[i]);
            wits_bool blocked;
            assert_ok(wits_level_is_blocked(
                bare, (wits_ray){wt_raise(places[i], 1), wt_raise(now, 1), WITS_HIT_ALL}, &blocked,
                &test_error));
            if (blocked || wt_distance3(places[i], now) > 0.5f)
                fail_msg("in %s, seed %d: from (%g, %g, %g) to (%g, %g, %g)", name, (int)seed, places[i].x,
                         places[i].y, places[i].z, now.x, now.y, now.z);
            places[i] = now;
            told_count += !told[i] && event_of(world, actors[i], WITS_EVENT_DISPLACED);
            told[i] |= event_of(world, actors[i], WITS_EVENT_DISPLACED) != NULL;
        }
    }
    assert_int_equal(told_count, DROPS);
    wits_level_destroy(bare);
    wits_world_destroy(world);
}

TEST(boxes_dropped_in_real_levels_put_nobody_through_a_wall_or_a_floor)
{
    uint64_t seeds = number_from_environment("SEEDS", 1);
    for (uint64_t seed = 0; seed < seeds; seed++) {
        drop_boxes_in("levels/nav_test.obj", "levels/nav_test.points.csv", 1, seed);
        drop_boxes_in("levels/complex.obj", "levels/complex.points.csv", 0.125f, seed);
        drop_boxes_in("levels/dutility.obj", "levels/dutility.points.csv", 0.125f, seed);
    }
}

TEST(one_whose_tile_is_unloaded_is_off_the_mesh_before_the_next_step)
{
    wits_world *world = world_from_yaml(NULL, 1, "objects: [{floor: [0, 0, 20, 20]}]");
    wits_actor actor = add_walker(world, wt_v3(5, 0, 5), wt_v3(15, 0, 15));
    step_at(world, 30);
    assert_int_equal(state_of(world, actor).activity, WITS_AGENT_WALKING);
    assert_ok(wits_navmesh_unload_tile(wits_world_navmesh(world, 0), (wits_tile){0, 0}, &test_error));
    assert_int_equal(state_of(world, actor).activity, WITS_AGENT_OFF_MESH);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(one_whose_tile_is_unloaded_is_off_the_mesh_before_the_next_step),
          RUN(a_crate_puts_nobody_through_a_wall), RUN(a_crate_puts_nobody_through_a_floor),
          RUN(a_long_search_for_an_exit_goes_on_over_steps_and_saves),
          RUN(a_builder_is_eased_out_of_a_new_house_and_walks_on),
          RUN(everyone_on_a_bridge_that_goes_is_told_once), RUN(a_goal_inside_a_masked_area_is_out_of_reach),
          RUN(a_base_offset_moves_only_the_reported_position),
          RUN(boxes_dropped_in_real_levels_put_nobody_through_a_wall_or_a_floor))
