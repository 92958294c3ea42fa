// Idle agents in passages of one lane.
#include "crowd/walking.h"

#include <stdio.h>

// A hall, with lanes 1.4 m wide that leave it along +x.
#define HALL "objects:\n- {floor: [-12, -8, 0, 8]}\n"
#define DEAD_END HALL "- {floor: [0, -0.7, 14, 0.7]}\n"
#define CROOKED_END                                                                                          \
    HALL "- {floor: [0, -0.7, 6.7, 0.7]}\n- {floor: [5.3, 0, 6.7, 6.7]}\n- {floor: [6, 5.3, 14, 6.7]}\n"
#define PASSAGE HALL "- {floor: [0, -0.7, 40, 0.7]}\n- {floor: [40, -8, 52, 8]}\n"
#define NO_HALL "objects:\n- {floor: [-30, -0.7, 14, 0.7]}\n"

/// The first actor walks, and must get to its very goal in time. The others must then be back in place.
static void assert_way_is_made(const char *level, const char *actors, float seconds)
{
    static const float rates[] = {30, 10, 60, 240};
    for (uint32_t seed = 0; seed < CASES(8, 1); seed++) {
        char yaml[800];
        snprintf(yaml, sizeof yaml, "%sactors: [%s]", level, actors);
        wits_world *world = world_from_yaml(NULL, seed, yaml);
        wits_actor all[8];
        wits_vec3 posts[8];
        uint32_t count;
        wits_world_actors(world, all, 8, &count);
        for (uint32_t i = 0; i < count; i++)
            posts[i] = place_of(world, all[i]);
        crowd_verdict verdict = crowd_judge(world, rates[seed % 4], seconds, 0, NULL);
        assert_int_equal(verdict.arrivals, 1);
        assert_int_equal(verdict.stuck, 0);
        assert_at_most(verdict.astray, 0.51);
        assert_at_most(verdict.overlap, 0.1);
        assert_at_most(verdict.off_mesh, 0.01);
        verdict = crowd_judge(world, rates[seed % 4], 40, 0, NULL);
        assert_int_equal(verdict.arrivals, 0);
        assert_at_most(verdict.overlap, 0.1);
        assert_at_most(verdict.unrest, 0);
        assert_at_most(state_of(world, all[0]).remaining, 0.7);
        for (uint32_t i = 1; i < count; i++) {
            assert_at_most(wt_flat_distance(place_of(world, all[i]), posts[i]), 0.25);
            assert_int_equal(state_of(world, all[i]).activity, WITS_AGENT_IDLE);
        }
        wits_world_destroy(world);
    }
}

TEST(it_comes_out_of_a_dead_end_and_goes_back)
{
    assert_way_is_made(DEAD_END, "{at: [-6, 0, 3], goal: [13, 0, 0]}, {at: [7, 0, 0]}", 16);
    assert_way_is_made(CROOKED_END, "{at: [-6, 0, 3], goal: [13, 0, 6]}, {at: [9, 0, 6]}", 26);
}

TEST(a_queue_gets_in_while_others_pass_the_mouth)
{
    for (uint32_t seed = 0; seed < CASES(6, 1); seed++) {
        wits_world *world = world_from_yaml(
            NULL, seed,
            DEAD_END
            "- {floor: [-6, -30, 0, 30]}\nactors:\n- {name: b, at: [4, 0, 0]}\n"
            "- {at: [-4, 0, 0], goal: [13.4, 0, 0]}\n- {at: [-6, 0, 0], goal: [11.5, 0, 0]}\n"
            "- {at: [-8, 0, 0], goal: [9.5, 0, 0]}\n- {count: 6, at: [-3, 0, -12], go_by: [0, 0, 36]}");
        crowd_verdict verdict = crowd_judge(world, 30, 30, 0, NULL);
        assert_int_equal(verdict.arrived, 9);
        assert_at_most(verdict.overlap, 0.1);
        assert_at_most(crowd_judge(world, 30, 40, 0, NULL).unrest, 0);
        assert_at_most(distance_to(world, actor_called(world, "b"), 4, 0), 0.25);
        wits_world_destroy(world);
    }
}

TEST(priority_speed_and_size_do_not_matter)
{
    assert_way_is_made(DEAD_END, "{at: [-6, 0, 0], goal: [13, 0, 0], priority: 5}, {at: [7, 0, 0]}", 16);
    assert_way_is_made(DEAD_END, "{at: [-2, 0, 0], goal: [13, 0, 0], speed: 1}, {at: [7, 0, 0]}", 40);
    assert_way_is_made(DEAD_END, "{at: [-6, 0, 0], goal: [13, 0, 0], speed: 7}, {at: [7, 0, 0], speed: 1}",
                       22);
    assert_way_is_made(DEAD_END, "{at: [-6, 0, 0], goal: [13, 0, 0]}, {at: [7, 0, 0], radius: 0.3}", 16);
}

TEST(several_come_out_together_and_go_back_in_order)
{
    assert_way_is_made(
        DEAD_END, "{at: [-6, 0, 3], goal: [13, 0, 0]}, {at: [3, 0, 0]}, {at: [6, 0, 0]}, {at: [9, 0, 0]}",
        20);
}

TEST(it_leaves_a_passage_by_the_end_that_lets_the_walker_by)
{
    assert_way_is_made(PASSAGE, "{at: [-6, 0, 0], goal: [46, 0, 0]}, {at: [25, 0, 0]}, {at: [30, 0, 0]}", 20);
    assert_way_is_made(PASSAGE, "{at: [-6, 0, 0], goal: [46, 0, 0]}, {at: [3, 0, 0]}", 22);
    assert_way_is_made(PASSAGE, "{at: [-6, 0, 0], goal: [30, 0, 0]}, {at: [10, 0, 0]}", 24);
    assert_way_is_made(PASSAGE, "{at: [-6, 0, 0], goal: [9, 0, 0]}, {at: [5, 0, 0]}", 12);
    assert_way_is_made(PASSAGE, "{at: [-6, 0, 0], goal: [35, 0, 0]}, {at: [30, 0, 0]}", 16);
}

TEST(a_niche_or_a_side_lane_is_room_enough)
{
    static const char *const actors = "{at: [-6, 0, 0], goal: [13, 0, 0]}, {at: [3, 0, 0]}";
    assert_way_is_made(NO_HALL "- {floor: [7, 0, 8.6, 2.2]}\n", actors, 10);
    assert_way_is_made(NO_HALL "- {floor: [-4, 0, -2.4, 2.2]}\n", actors, 16);
    assert_way_is_made(NO_HALL "- {floor: [-4, -9, -2.6, 0]}\n", actors, 16);
}

TEST(in_a_corridor_for_two_it_only_steps_aside)
{
    for (uint32_t i = 0; i < 5; i++) {
        char level[100];
        snprintf(level, sizeof level, HALL "- {floor: [0, -1, 30, %g]}\n", 0.9 + 0.2 * i);
        assert_way_is_made(level, "{at: [-6, 0, 0], goal: [29, 0, 0]}, {at: [7, 0, 0]}", 22);
    }
}

TEST(it_gives_up_the_very_end_to_one_who_is_sent_there)
{
    wits_world *world = scene_of(
        DEAD_END "actors: [{name: a, at: [-6, 0, 0], goal: [13.4, 0, 0]}, {name: b, at: [13.4, 0, 0]}]");
    assert_at_most(crowd_judge(world, 30, 25, 0, NULL).astray, 0.51);
    assert_at_most(crowd_judge(world, 30, 20, 0, NULL).unrest, 0);
    assert_at_most(distance_to(world, actor_called(world, "b"), 13.4f, 0), 1.8);
    wits_world_destroy(world);
}

TEST(it_stays_for_one_who_has_come_to_see_it_and_for_an_enemy)
{
    static const char *const walkers[] = {"follow: b", "goal: [11, 0, 0]", "goal: [13.4, 0, 0], team: red"};
    for (uint32_t i = 0; i < WT_COUNT(walkers); i++) {
        char yaml[400];
        snprintf(yaml, sizeof yaml,
                 DEAD_END "actors: [{at: [-6, 0, 0], %s}, {name: b, team: blue, at: [12, 0, 0]}]",
                 walkers[i]);
        wits_world *world = scene_of(yaml);
        while (wits_world_time(world) < 15) {
            step_once(world);
            assert_at_least(place_of(world, actor_called(world, "b")).x, 11.8);
        }
        wits_world_destroy(world);
    }
}

TEST(one_that_falls_while_it_makes_way_keeps_nobody_waiting)
{
    static const char *const mishaps[] = {"damage: 1000", "remove: true", "warp: [-9, 0, 6]"};
    for (uint32_t i = 0; i < WT_COUNT(mishaps); i++) {
        wits_world *world =
            scene_of(DEAD_END "actors: [{at: [-6, 0, 3], goal: [13, 0, 0]}, {name: b, at: [4, 0, 0]}, "
                              "{name: c, at: [11, 0, 0]}]");
        char command[100];
        snprintf(command, sizeof command, "{actor: c, %s}", mishaps[i]);
        run_for(world, 4.5);
        assert_at_most(place_of(world, actor_called(world, "c")).x, 10);
        assert_ok(try_command(world, command));
        run_for(world, 15);
        assert_at_most(distance_to(world, actor_called(world, "b"), 4, 0), 0.25);
        wits_world_destroy(world);
    }
}

#define BROKEN_LANE                                                                                          \
    HALL "- {floor: [0, -0.7, 7, 0.7]}\n- {floor: [9, -0.7, 16, 0.7]}\n- {floor: [16, -8, 28, 8]}\n"         \
         "links: [{from: [6, 0, 0], to: [10, 0, 0]}]\n"

TEST(a_link_in_a_lane_is_taken_without_a_wait)
{
    assert_way_is_made(BROKEN_LANE, "{at: [-4, 0, 0], goal: [20, 0, 3]}, {at: [4, 0, 0]}", 13);
    for (uint32_t seed = 0; seed < CASES(8, 1); seed++) {
        char yaml[500];
        uint32_t count = seed % 2 ? 3 : 1;
        snprintf(yaml, sizeof yaml,
                 BROKEN_LANE "actors: [{count: %u, at: [-4, 0, 0], go_by: [26, 0, 4]}, "
                             "{count: %u, at: [20, 0, 0], go_by: [-26, 0, 4]}]",
                 count, count);
        wits_world *world = world_from_yaml(NULL, seed, yaml);
        assert_int_equal(crowd_judge(world, 30, count == 1 ? 16 : 40, 0, NULL).arrived, 2 * count);
        wits_world_destroy(world);
    }
}

TEST(a_guard_leaves_its_post_for_a_friend)
{
    wits_world *world = scene_of(DEAD_END "actors: [{name: a, at: [-6, 0, 3], goal: [13, 0, 0], team: red}, "
                                          "{name: b, at: [7, 0, 0], behavior: guard, team: red}]");
    while (place_of(world, actor_called(world, "b")).x > 0) {
        step_once(world);
        assert_int_equal(state_of(world, actor_called(world, "b")).activity, WITS_AGENT_IDLE);
        assert_at_most(wits_world_time(world), 10);
    }
    await_event(world, actor_called(world, "a"), WITS_EVENT_ARRIVED, 8);
    run_for(world, 10);
    assert_at_most(distance_to(world, actor_called(world, "a"), 13, 0), 0.51);
    assert_at_most(distance_to(world, actor_called(world, "b"), 7, 0), 0.4);
    wits_world_destroy(world);
}

TEST(making_way_is_saved_and_ends_with_an_order)
{
    for (int seconds = 4; seconds < 12; seconds += CASES(1, 4)) {
        wits_world *world =
            scene_of(DEAD_END "actors: [{at: [-6, 0, 3], goal: [13, 0, 0]}, {name: b, at: [7, 0, 0]}]");
        run_for(world, seconds);
        wits_world *copy = world_copy(NULL, world), *ordered = world_copy(NULL, world);
        run_for(world, 10);
        run_for(copy, 10);
        assert_int_equal(wits_world_hash(world), wits_world_hash(copy));
        assert_ok(try_command(ordered, "{actor: b, go: [-9, 0, -5]}"));
        run_for(ordered, 30);
        assert_at_most(distance_to(ordered, actor_called(ordered, "b"), -9, -5), 0.51);
        wits_world_destroy(ordered);
        wits_world_destroy(copy);
        wits_world_destroy(world);
    }
}

TEST_MAIN(RUN(a_guard_leaves_its_post_for_a_friend),
          RUN(one_that_falls_while_it_makes_way_keeps_nobody_waiting),
          RUN(a_link_in_a_lane_is_taken_without_a_wait), RUN(a_queue_gets_in_while_others_pass_the_mouth),
          RUN(it_comes_out_of_a_dead_end_and_goes_back), RUN(priority_speed_and_size_do_not_matter),
          RUN(several_come_out_together_and_go_back_in_order),
          RUN(it_leaves_a_passage_by_the_end_that_lets_the_walker_by),
          RUN(a_niche_or_a_side_lane_is_room_enough), RUN(in_a_corridor_for_two_it_only_steps_aside),
          RUN(it_gives_up_the_very_end_to_one_who_is_sent_there),
          RUN(it_stays_for_one_who_has_come_to_see_it_and_for_an_enemy),
          RUN(making_way_is_saved_and_ends_with_an_order))
