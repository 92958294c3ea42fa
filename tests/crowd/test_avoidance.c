// Agents among others, and among obstacles.
#include "crowd/walking.h"

#include <stdio.h>

static void assert_all_arrive(wits_world *world, uint32_t count, float seconds)
{
    crowd_verdict verdict = crowd_judge(world, 30, seconds, 0, NULL);
    assert_int_equal(verdict.arrived, count);
    assert_at_most(verdict.overlap, 0.1);
    assert_at_most(verdict.off_mesh, 0.01);
    assert_at_most(verdict.speed, 1.001);
}

TEST(two_swap_places)
{
    for (uint64_t seed = 0; seed < CASES(6, 2); seed++) {
        wits_world *world = world_from_yaml(
            NULL, seed,
            FIELD "actors: [{at: [-5, 0, 0], goal: [5, 0, 0]}, {at: [5, 0, 0], goal: [-5, 0, 0]}]");
        assert_all_arrive(world, 2, 6);
        wits_world_destroy(world);
    }
}

TEST(any_number_cross_a_small_circle_at_any_quality)
{
    static const char *const qualities[] = {"low", "medium", "good", "high"};
    for (uint32_t count = 2; count <= 30; count += CASES(1, 7)) {
        char yaml[300];
        snprintf(yaml, sizeof yaml,
                 "objects: [{floor: [-14, -14, 14, 14]}]\n"
                 "actors: [{count: %u, circle: 10, go_across: [0, 0, 0], avoidance: %s}]",
                 count, qualities[count % 4]);
        wits_world *world = scene_of(yaml);
        assert_all_arrive(world, count, 30);
        wits_world_destroy(world);
    }
}

TEST(bodies_of_all_sizes_and_speeds_keep_apart)
{
    wits_world *world = scene_of(
        FIELD
        "actors:\n- {count: 20, circle: 10, go_across: [0, 0, 0], radius: 0.25, speed: 6, acceleration: 20}\n"
        "- {count: 20, circle: 14, go_across: [0, 0, 0]}\n"
        "- {count: 5, circle: 19, go_across: [0, 0, 0], radius: 1.5, speed: 2, priority: 10}");
    assert_all_arrive(world, 45, 45);
    wits_world_destroy(world);
}

/// How far each of two that meet nearly head on is moved off its line.
static void measure_swerves(const char *yaml, float swerves[2])
{
    wits_world *world = scene_of(yaml);
    swerves[0] = swerves[1] = 0;
    for (int step = 0; step < 9 * 30; step++) {
        step_once(world);
        swerves[0] = wt_max(swerves[0], fabsf(place_of(world, actor_called(world, "a")).z));
        swerves[1] = wt_max(swerves[1], fabsf(place_of(world, actor_called(world, "b")).z));
    }
    assert_int_equal(state_of(world, actor_called(world, "a")).activity, WITS_AGENT_ARRIVED);
    assert_int_equal(state_of(world, actor_called(world, "b")).activity, WITS_AGENT_ARRIVED);
    wits_world_destroy(world);
}

#define MEETING(a, b) "actors: [{name: a, at: [-10, " a "}, {name: b, at: [10, " b "}]"

TEST(a_lower_priority_number_gives_way_less)
{
    float swerves[2];
    measure_swerves(FIELD MEETING("0, 0], goal: [10, 0, 0], priority: 10", "0, 0], goal: [-10, 0, 0]"),
                    swerves);
    assert_at_most(swerves[0], swerves[1] / 3);
    measure_swerves(FIELD MEETING("0, 0], goal: [10, 0, 0], priority: 90", "0, 0], goal: [-10, 0, 0]"),
                    swerves);
    assert_at_most(swerves[1], swerves[0] / 3);
}

TEST(other_storeys_and_no_avoidance_are_ignored)
{
    float swerves[2];
    measure_swerves(
        "objects: [{floor: [-15, -5, 15, 5]}, {floor: [-15, -5, 15, 5], at: [0, 2.5, 0]}]\n" MEETING(
            "0, 0], goal: [10, 0, 0]", "2.5, 0], goal: [-10, 2.5, 0]"),
        swerves);
    assert_at_most(swerves[0] + swerves[1], 0.001);
    measure_swerves(FIELD MEETING("0, 0], goal: [10, 0, 0], avoidance: none",
                                  "0, 0], goal: [-10, 0, 0], avoidance: none"),
                    swerves);
    assert_at_most(swerves[0] + swerves[1], 0.001);
}

/// Two stand in the nearer of two doors. Returns where the walker went through the wall.
static float pass_standing_agents(const char *settings, wits_world **world)
{
    char yaml[600];
    snprintf(yaml, sizeof yaml,
             "objects: [{floor: [-15, -15, 15, 15]}, {wall: [0, -15, 0, -1.2]}, {wall: [0, 1.2, 0, 9]}, "
             "{wall: [0, 11, 0, 15]}]\n"
             "actors: [{name: a, at: [-10, 0, 0], goal: [10, 0, 0]}, {name: b, at: [0, 0, -0.55], %s}, "
             "{name: c, at: [0, 0, 0.55], %s}]",
             settings, settings);
    *world = scene_of(yaml);
    wits_actor actor = actor_called(*world, "a");
    while (place_of(*world, actor).x < 0) {
        assert_at_most(crowd_judge(*world, 30, 0.1f, 0, NULL).overlap, 0.1);
        assert_at_most(wits_world_time(*world), 15);
    }
    float through = place_of(*world, actor).z;
    await_event(*world, actor, WITS_EVENT_ARRIVED, 8);
    run_for(*world, 5);
    return through;
}

TEST(it_takes_another_door_round_those_who_will_not_move)
{
    static const char *const settings[] = {"step_aside: false", "priority: 0", "speed: 0", "agent: false"};
    for (uint32_t i = 0; i < WT_COUNT(settings); i++) {
        wits_world *world;
        assert_near(pass_standing_agents(settings[i], &world), 10, 1);
        assert_at_most(distance_to(world, actor_called(world, "b"), 0, -0.55f), 0.001);
        wits_world_destroy(world);
    }
}

TEST(idle_agents_step_aside_and_go_back)
{
    wits_world *world;
    assert_near(pass_standing_agents("team: idle", &world), 0, 1.2);
    assert_at_most(distance_to(world, actor_called(world, "b"), 0, -0.55f), 0.25);
    assert_at_most(distance_to(world, actor_called(world, "c"), 0, 0.55f), 0.25);
    assert_int_equal(state_of(world, actor_called(world, "b")).activity, WITS_AGENT_IDLE);
    wits_world_destroy(world);
}

TEST(one_that_stands_by_a_wall_is_not_pushed_along_it)
{
    for (uint32_t i = 0; i < CASES(96, 6); i++) {
        char yaml[300];
        float side = i % 2 ? 1 : -1, idle = side * (4.5f - 0.06f * (float)(i / 2 % 4)),
              line = side * (4.5f - 0.15f * (float)(i / 8 % 6));
        snprintf(
            yaml, sizeof yaml,
            "objects: [{floor: [-15, -5, 15, 5]}]\n"
            "actors: [{name: a, at: [-12, 0, %g], go_by: [24, 0, 0], speed: %g}, {name: b, at: [0, 0, %g]}]",
            line, i < 48 ? 3.5 : 1.5, idle);
        wits_world *world = scene_of(yaml);
        while (!event_of(world, 0, WITS_EVENT_ARRIVED)) {
            step_once(world);
            assert_at_most(distance_to(world, actor_called(world, "b"), 0, idle), 2.5);
            assert_at_most(wits_world_time(world), i < 48 ? 8.5 : 18);
        }
        wits_world_destroy(world);
    }
}

TEST(a_stuck_agent_says_so_once_and_goes_on_when_it_can)
{
    wits_world *world =
        scene_of("objects: [{floor: [-15, -0.9, 15, 0.9]}]\n"
                 "actors: [{name: a, at: [-5, 0, 0], goal: [10, 0, 0]}, {name: b, step_aside: false}]");
    crowd_verdict verdict = crowd_judge(world, 30, 20, 0, NULL);
    assert_int_equal(verdict.stuck, 1);
    assert_int_equal(verdict.arrived, 0);
    assert_true(state_of(world, actor_called(world, "a")).stuck);
    assert_ok(try_command(world, "{actor: b, remove: true}"));
    await_event(world, 0, WITS_EVENT_ARRIVED, 5);
    assert_false(state_of(world, actor_called(world, "a")).stuck);
    wits_world_destroy(world);
}

TEST(a_goal_that_another_holds_is_reached_beside_it)
{
    wits_world *world =
        scene_of(FIELD "actors: [{name: a, at: [-5, 0, 0], goal: [0, 0, 0]}, {name: b, player: true}]");
    crowd_verdict verdict = crowd_judge(world, 30, 6, 2, NULL);
    assert_int_equal(verdict.arrivals, 1);
    assert_at_most(verdict.astray, 1.6);
    assert_at_most(verdict.unrest, 0);
    wits_world_destroy(world);
}

TEST(a_player_walks_through_and_the_others_do_all_the_dodging)
{
    wits_world *world =
        scene_of(FIELD "actors: [{name: player, player: true, at: [-12, 0, 0.1]}, {count: 20}]");
    wits_actor player = actor_called(world, "player");
    wits_pose pose = {.at = {-12, 0, 0.1f}, .velocity = {3, 0, 0}};
    for (int step = 0; step < 8 * 30; step++) {
        pose.at.x += 0.1f;
        assert_ok(wits_actor_set_pose(world, player, &pose, &test_error));
        assert_at_most(crowd_judge(world, 30, 1.0f / 30, 0, NULL).overlap, 0.1);
        assert_near(wt_distance3(place_of(world, player), pose.at), 0, 0);
    }
    wits_world_destroy(world);
}

TEST(it_walks_round_obstacles_that_cut_no_hole)
{
    static const char *const scenes[] = {
        FIELD "obstacles: [{at: [0, 1, 0], size: [3, 2, 8], carve: false}]\n",
        FIELD "obstacles: [{at: [0, 1, 0], size: [3, 2, 2], carve: false, velocity: [-2, 0, 0]}]\n",
        FIELD "obstacles: [{at: [0, 1, -9], size: [2, 2, 4], carve: false, velocity: [0, 0, 3]}]\n"};
    static const float halves[][2] = {{1.5f, 4}, {1.5f, 1}, {1, 2}},
                       motions[][4] = {{0}, {0, 0, -2, 0}, {0, -9, 0, 3}};
    for (uint32_t i = 0; i < WT_COUNT(scenes); i++) {
        wits_world *world = scene_of(scenes[i]);
        wits_actor actor = add_walker(world, wt_v3(-10, 0, 0), wt_v3(10, 0, 0));
        while (!event_of(world, actor, WITS_EVENT_ARRIVED)) {
            step_once(world);
            float time = (float)wits_world_time(world);
            wits_vec3 at = place_of(world, actor);
            wt_vec2 outside = {wt_max(fabsf(at.x - motions[i][0] - motions[i][2] * time) - halves[i][0], 0),
                               wt_max(fabsf(at.z - motions[i][1] - motions[i][3] * time) - halves[i][1], 0)};
            assert_at_least(wt_length2(outside), 0.45);
            assert_at_most(time, 10);
        }
        wits_world_destroy(world);
    }
}

TEST(it_plans_round_an_obstacle_that_fills_a_door)
{
    for (uint32_t seed = 0; seed < CASES(30, 4); seed++) {
        char yaml[400];
        snprintf(yaml, sizeof yaml,
                 "objects: [{floor: [-15, -15, 15, 15]}, {wall: [0, -15, 0, -1]}, {wall: [0, 1, 0, 9]}, "
                 "{wall: [0, 11, 0, 15]}]\n"
                 "obstacles: [{at: [0, 1, 0], size: [%g, 2, %g], carve: false}]\n"
                 "actors: [{at: [-10, 0, %g], goal: [10, 0, 0]}]",
                 0.2 + 0.8 * (seed % 3), 1.2 + 0.6 * (seed % 5), -0.2 * seed);
        wits_world *world = world_from_yaml(NULL, seed, yaml);
        assert_all_arrive(world, 1, 20);
        wits_world_destroy(world);
    }
}

TEST(an_idle_agent_lets_a_cart_by)
{
    wits_world *world =
        scene_of(FIELD "obstacles: [{at: [-12, 1, 0], size: [3, 2, 2], carve: false, velocity: [4, 0, 0]}]\n"
                       "actors: [{name: a, at: [0, 0, 0.2]}]");
    run_for(world, 3);
    assert_at_least(place_of(world, actor_called(world, "a")).z, 1.45);
    run_for(world, 5);
    assert_at_most(distance_to(world, actor_called(world, "a"), 0, 0.2f), 0.25);
    wits_world_destroy(world);
}

TEST(a_crowd_keeps_out_of_the_carts)
{
    wits_world *world = scene_of(
        FIELD "obstacles:\n- {at: [-12, 1, -3], size: [4, 2, 2], carve: false, velocity: [2.5, 0, 0]}\n"
              "- {at: [16, 1, 3], size: [4, 2, 2], carve: false, velocity: [-2.5, 0, 0]}\n"
              "actors: [{count: 16, at: [0, 0, -13], go_by: [0, 0, 26]}, {count: 16, at: [2, 0, 13], go_by: "
              "[0, 0, -26]}]");
    wits_actor actors[32];
    uint32_t count, arrived = 0;
    wits_world_actors(world, actors, 32, &count);
    while (wits_world_time(world) < 20) {
        arrived += crowd_judge(world, 30, 1.0f / 30, 0, NULL).arrivals;
        float travelled = 2.5f * (float)wits_world_time(world);
        for (uint32_t i = 0; i < 2 * count; i++) {
            wits_vec3 cart = i % 2 ? wt_v3(travelled - 12, 0, -3) : wt_v3(16 - travelled, 0, 3);
            wits_vec3 offset = wt_sub3(place_of(world, actors[i / 2]), cart);
            assert_at_least(wt_length2(wt_v2(wt_max(fabsf(offset.x) - 2, 0), wt_max(fabsf(offset.z) - 1, 0))),
                            0.4);
        }
    }
    assert_int_equal(arrived, count);
    wits_world_destroy(world);
}

TEST(one_that_is_cornered_on_the_goal_is_near_enough)
{
    wits_world *world = scene_of("objects: [{floor: [-10, -0.7, 10, 0.7]}]\n"
                                 "actors: [{name: a, goal: [9.4, 0, 0]}, {name: b, at: [9.4, 0, 0]}]");
    assert_all_arrive(world, 1, 8);
    wits_world_destroy(world);
}

TEST(two_that_stand_in_each_others_way_home_give_up)
{
    wits_world *world = scene_of(
        "objects: [{floor: [-20, -0.7, 20, 0.7]}]\n"
        "actors: [{name: a, at: [-3, 0, 0], goal: [3, 0, 0]}, {name: b, at: [3, 0, 0], goal: [-3, 0, 0]}]");
    assert_int_equal(crowd_judge(world, 30, 60, 60, NULL).arrived, 2);
    assert_at_most(crowd_judge(world, 30, 1, 0, NULL).speed, 0);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(one_that_stands_by_a_wall_is_not_pushed_along_it), RUN(a_crowd_keeps_out_of_the_carts),
          RUN(one_that_is_cornered_on_the_goal_is_near_enough),
          RUN(two_that_stand_in_each_others_way_home_give_up), RUN(two_swap_places),
          RUN(any_number_cross_a_small_circle_at_any_quality), RUN(bodies_of_all_sizes_and_speeds_keep_apart),
          RUN(a_lower_priority_number_gives_way_less), RUN(other_storeys_and_no_avoidance_are_ignored),
          RUN(it_takes_another_door_round_those_who_will_not_move), RUN(idle_agents_step_aside_and_go_back),
          RUN(a_stuck_agent_says_so_once_and_goes_on_when_it_can),
          RUN(a_goal_that_another_holds_is_reached_beside_it),
          RUN(a_player_walks_through_and_the_others_do_all_the_dodging),
          RUN(it_walks_round_obstacles_that_cut_no_hole), RUN(it_plans_round_an_obstacle_that_fills_a_door),
          RUN(an_idle_agent_lets_a_cart_by))
