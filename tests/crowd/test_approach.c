// The last metres of a trip, and trips far from the origin.
#include "crowd/walking.h"

#include <stdio.h>

typedef struct approach {
    float swerve;       // the furthest that it leaves the x axis
    float nearest;      // to the other, from centre to centre
    float last;         // the same at the end
    float hardest_stop; // m/s2
} approach;

/// `a` sets out along the x axis. The game moves `b` along it at `speed` until they are 3 m apart.
static approach watch_approach(const char *a, const char *b, float speed, float hertz)
{
    char yaml[400];
    snprintf(yaml, sizeof yaml,
             FIELD "actors: [{name: a, at: [-12, 0, 0], facing: [1, 0, 0], %s}, {name: b, %s}]", a, b);
    wits_world *world = scene_of(yaml);
    wits_actor walker = actor_called(world, "a"), other = actor_called(world, "b");
    approach seen = {.nearest = FLT_MAX, .last = FLT_MAX};
    float before = 0;
    while (wits_world_time(world) < 8) {
        wits_pose pose = {.at = place_of(world, other), .velocity = {seen.nearest > 3 ? speed : 0, 0, 0}};
        pose.at.x += pose.velocity.x / hertz;
        if (speed != 0)
            assert_ok(wits_actor_set_pose(world, other, &pose, &test_error));
        assert_ok(wits_world_step(world, 1 / hertz, &test_error));
        wits_agent_state now = state_of(world, walker);
        seen.swerve = wt_max(seen.swerve, fabsf(now.at.z));
        seen.last = wt_flat_distance(now.at, place_of(world, other));
        seen.nearest = wt_min(seen.nearest, seen.last);
        seen.hardest_stop = wt_max(seen.hardest_stop, (before - now.velocity.x) * hertz);
        before = now.velocity.x;
    }
    assert_near(before, 0, 0);
    wits_world_destroy(world);
    return seen;
}

TEST(a_chaser_comes_straight_up_to_its_target)
{
    static const char *const chasers[] = {"follow: b",
                                          "follow: b, preset: chase",
                                          "behavior: guard, team: red",
                                          "goal: [0, 0, 0]",
                                          "goal: [0, 0, 0], preset: chase, stopping_distance: 0",
                                          "steer: {kind: arrive, target: b}, stopping_distance: 1.5"};
    static const float rates[] = {10, 30, 240};
    for (uint32_t i = 0; i < WT_COUNT(chasers); i++)
        for (uint32_t j = 0; j < CASES(3, 1); j++) {
            approach seen = watch_approach(chasers[i], "player: true, team: blue", 0, rates[j]);
            assert_at_most(seen.swerve, 0.02);
            assert_between(seen.last, 1, 2.5);
            assert_at_most(seen.hardest_stop, 14); // by brakes of 12 m/s2 at most, and not by running into it
        }
}

TEST(so_it_does_when_the_target_comes_or_goes)
{
    static const char *const chasers[] = {"follow: b", "follow: b, preset: chase",
                                          "behavior: guard, team: red"};
    for (uint32_t i = 0; i < 2 * WT_COUNT(chasers); i++) {
        approach seen = watch_approach(chasers[i / 2], "player: true, team: blue", i % 2 ? 1.0f : -3.0f, 30);
        assert_at_most(seen.swerve, 0.05);
        assert_between(seen.last, 0.9, 2.5);
    }
}

TEST(a_body_beyond_the_stop_is_not_dodged_and_one_before_it_is)
{
    static const char *const bodies[] = {"player: true", "priority: 50",
                                         "step_aside: false, at: [0.5, 0, 0.3]"};
    for (uint32_t i = 0; i < WT_COUNT(bodies); i++) {
        assert_at_most(watch_approach("goal: [-1, 0, 0]", bodies[i], 0, 30).swerve, 0.02);
        assert_at_most(watch_approach("goal: [2, 0, 0], stopping_distance: 3.5", bodies[i], 0, 30).swerve,
                       0.02);
        approach seen = watch_approach("goal: [4, 0, 0]", bodies[i], 0, 30);
        assert_at_least(seen.swerve, 0.2);
        assert_at_least(seen.nearest, 0.95);
    }
}

TEST(nor_is_an_obstacle_beyond_it)
{
    wits_world *world =
        scene_of(FIELD "obstacles: [{at: [0, 1, 0], size: [2, 2, 2], carve: false}]\n"
                       "actors: [{name: a, at: [-12, 0, 0], goal: [0, 0, 0], stopping_distance: 2}]");
    assert_int_equal(crowd_judge(world, 30, 5, 1, NULL).arrived, 1);
    assert_near(place_of(world, actor_called(world, "a")).z, 0, 0.02);
    wits_world_destroy(world);
}

TEST(a_group_settles_soon_at_a_goal_in_a_corner_or_a_dead_end)
{
    static const char *const goals[] = {"count: 25, goal: [14.5, 0, 9.5]", "count: 15, goal: [24, 0, 0]"};
    for (uint32_t seed = 0; seed < CASES(8, 2); seed++) {
        char yaml[300];
        snprintf(yaml, sizeof yaml,
                 "objects: [{floor: [-15, -10, 15, 10]}, {floor: [15, -0.7, 25, 0.7]}]\nactors: [{%s}]",
                 goals[seed % 2]);
        wits_world *world = world_from_yaml(NULL, seed, yaml);
        crowd_verdict verdict = crowd_judge(world, 30, seed % 2 ? 18 : 12, 0, NULL);
        assert_int_equal(verdict.arrived, seed % 2 ? 15 : 25);
        assert_int_equal(verdict.stuck, 0);
        assert_at_most(verdict.astray, seed % 2 ? 14 : 9);
        wits_world_destroy(world);
    }
}

/// Seconds for a trip round a wall, with the level moved out along both axes.
static float time_far_out(float far, float hertz, float speed, float stopping_distance)
{
    char yaml[400];
    snprintf(
        yaml, sizeof yaml,
        "objects: [{floor: [0, 0, 16, 12], at: [%.0f, 0, %.0f]}, {wall: [8, 0, 8, 7], at: [%.0f, 0, %.0f]}]\n"
        "actors: [{name: a, at: [%.0f, 0, %.0f], go_by: [12, 0, 1], speed: %g, stopping_distance: %g}]",
        far, -far, far, -far, far + 2, 2 - far, speed, stopping_distance);
    wits_world *world = scene_of(yaml);
    crowd_verdict verdict = crowd_judge(world, hertz, 25 / speed + 2, 1, NULL);
    assert_int_equal(verdict.arrivals, 1);
    assert_int_equal(verdict.stuck, 0);
    assert_at_most(verdict.astray, stopping_distance + 0.05 + 3e-7 * far);
    assert_at_most(verdict.off_mesh, 0.01 + 3e-7 * far);
    assert_at_most(verdict.unrest, 0);
    wits_world_destroy(world);
    return verdict.last_arrival;
}

TEST(steps_shorter_than_the_spacing_of_floats_add_up)
{
    static const float distances[] = {100000, 20000, 250000}, rates[] = {240, 30}, speeds[] = {3.5f, 0.5f};
    for (uint32_t i = 0; i < CASES(24, 1); i++) {
        float hertz = rates[i % 2], speed = speeds[i / 2 % 2], stop = i / 4 % 2 ? 0 : 0.5f;
        float near = time_far_out(0, hertz, speed, stop);
        assert_near(time_far_out(distances[i / 8], hertz, speed, stop), near, 0.05 * near);
    }
}

TEST(a_crowd_a_hundred_kilometres_out_arrives)
{
    static const crowd_kind kinds[] = {CROWD_LANE_3, CROWD_BRIDGE, CROWD_GATHERING};
    static crowd_scene scene;
    for (uint32_t seed = 0; seed < CASES(6, 1); seed++) {
        wits_vec3 far = {100000, 0, -100000};
        crowd_scene_make(&scene, kinds[seed % 3], seed);
        mesh_place(&scene.mesh, 0, 0, far);
        for (uint32_t i = 0; i < scene.count; i++) {
            scene.starts[i] = wt_add3(scene.starts[i], far);
            scene.goals[i] = wt_add3(scene.goals[i], far);
        }
        wits_world *world = crowd_scene_world(&scene, NULL, seed);
        crowd_verdict verdict = crowd_judge(world, 240, scene.deadline, 0, NULL);
        assert_int_equal(verdict.arrived, scene.count);
        assert_at_most(verdict.overlap, 0.1);
        assert_at_most(verdict.off_mesh, 0.04);
        wits_world_destroy(world);
    }
}

TEST_MAIN(RUN(a_group_settles_soon_at_a_goal_in_a_corner_or_a_dead_end),
          RUN(a_chaser_comes_straight_up_to_its_target), RUN(so_it_does_when_the_target_comes_or_goes),
          RUN(a_body_beyond_the_stop_is_not_dodged_and_one_before_it_is), RUN(nor_is_an_obstacle_beyond_it),
          RUN(steps_shorter_than_the_spacing_of_floats_add_up), RUN(a_crowd_a_hundred_kilometres_out_arrives))
