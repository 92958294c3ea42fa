// Agents sleep while nothing concerns them, move less often in far tiers, and part when they are piled up.
#include "crowd/state.h"
#include "crowd/walking.h"
#include "world/world.h"

#include <stdio.h>

static uint32_t count_awake(const wits_world *world)
{
    uint32_t awake = 0;
    for (uint32_t slot = 0; slot < wt_actors_span(&world->actors); slot++)
        awake += !(world->crowd->rest[slot] & WT_REST_ASLEEP);
    return awake;
}

TEST(a_walker_wakes_only_those_in_its_way)
{
    wits_world *world =
        scene_of(FIELD "actors: [{count: 225, spacing: 2, at: [0, 0, 0]}, {name: a, at: [-20, 0, 0.2]}]");
    run_for(world, 0.2);
    assert_int_equal(count_awake(world), 0);
    assert_ok(try_command(world, "{actor: a, go: [20, 0, 0.2]}"));
    uint32_t most = 0;
    for (int step = 0; step < 15 * 30; step++) {
        assert_at_most(crowd_judge(world, 30, 1.0f / 30, 0, NULL).overlap, 0.05);
        most = wt_max_uint(most, count_awake(world));
    }
    assert_int_equal(state_of(world, actor_called(world, "a")).activity, WITS_AGENT_ARRIVED);
    assert_between(most, 2, 40);
    run_for(world, 20);
    assert_int_equal(count_awake(world), 0);
    wits_world_destroy(world);
}

TEST(a_sleeper_answers_whatever_would_move_it)
{
    static const char *const causes[] = {
        "{actor: a, push: [4, 0, 0]}",
        "{actor: a, go: [3, 0, 0]}",
        "{actor: hero, warp: [0.3, 0, 0]}",
        "{actor: hero, set: {radius: 5}}",
        "{actor: b, warp: [0.2, 0, 0]}",
        "{actor: ghost, go: [0, 0, -9]}",
        "{add_obstacle: {at: [0.4, 1, 0], size: [1, 2, 1]}}",
        "{add_obstacle: {at: [0.4, 1, 0], size: [1, 2, 1], carve: true}}",
        "{add_obstacle: {at: [-9, 1, 0], size: [1, 2, 1], velocity: [3, 0, 0]}}",
    };
    for (uint32_t i = 0; i < WT_COUNT(causes); i++) {
        wits_world *world =
            scene_of(FIELD "actors:\n- {name: a, at: [0, 0, 0]}\n- {name: b, at: [0, 0, -20]}\n"
                           "- {name: hero, player: true, at: [5, 0, 0]}\n"
                           "- {name: ghost, avoidance: none, at: [0, 0, 9]}");
        run_for(world, 1);
        assert_int_equal(count_awake(world), 0);
        assert_ok(try_command(world, causes[i]));
        float furthest = 0;
        for (int step = 0; step < 4 * 30; step++) {
            step_once(world);
            furthest = wt_max(furthest, distance_to(world, actor_called(world, "a"), 0, 0));
        }
        if (furthest < 0.25f)
            fail_msg("it moved %g m for %s", furthest, causes[i]);
        wits_world_destroy(world);
    }
}

TEST(a_sleeper_makes_room_for_a_body_in_a_slot_that_was_vacant)
{
    wits_world *world = scene_of(FIELD "actors: [{name: a, at: [0, 0, 0]}, {name: gone, at: [9, 0, 9]}]");
    assert_ok(try_command(world, "{actor: gone, remove: true}"));
    run_for(world, 1);
    wits_actor_def def = wits_default_actor_def();
    wits_actor statue;
    def.at = wt_v3(0.3f, 0, 0);
    assert_ok(wits_actor_create(world, &def, &statue, &test_error));
    run_for(world, 2);
    assert_at_least(distance_to(world, actor_called(world, "a"), 0.3f, 0), 0.94);
    wits_world_destroy(world);
}

#define FAR_DOOR                                                                                             \
    "senses: {tiers: true}\nobjects: [{floor: [-20, -9, 20, 9]}, {wall: [0, -9, 0, -1]}, {wall: [0, 1, 0, "  \
    "9]}]\n"                                                                                                 \
    "actors:\n- {name: hero, player: true, at: [0, 0, 500]}\n- {count: 30, spacing: 3, at: [0, 0, 300]}\n"   \
    "- {name: a, count: 9, at: [-12, 0, 0], go_by: [24, 0, 0]}\n- {count: 9, at: [12, 0, 0], go_by: [-24, "  \
    "0, 0]}"

TEST(far_from_every_player_they_take_fewer_turns_and_still_arrive)
{
    EACH_RATE (hertz) {
        wits_world *world = scene_of(FAR_DOOR);
        wits_actor first = actor_called(world, "a1");
        run_at(world, hertz, 1);
        int moves = 0;
        for (int step = 0; step < 70; step++) {
            wits_vec3 before = place_of(world, first);
            step_at(world, hertz);
            moves += wt_distance3(before, place_of(world, first)) > 0;
        }
        assert_int_equal(moves, 7);
        wits_world *copy = world_copy(NULL, world);
        run_at(world, hertz, 3);
        run_at(copy, hertz, 3);
        assert_true(wits_world_hash(world) == wits_world_hash(copy));
        wits_world_destroy(copy);

        wits_actor actors[49];
        wits_vec3 places[18];
        uint32_t count, arrived = 0;
        wits_world_actors(world, actors, WT_COUNT(actors), &count);
        for (int step = 0; arrived < 18; step++) {
            assert_at_most((float)step / hertz, 45);
            step_at(world, hertz);
            for (uint32_t i = 0; i < 18; i++) {
                places[i] = place_of(world, actors[31 + i]);
                arrived += event_of(world, actors[31 + i], WITS_EVENT_ARRIVED) != NULL;
            }
            assert_at_most(crowd_overlap(places, 18), 0.05);
        }
        wits_world_destroy(world);
    }
}

static void assert_parts(const char *ground, uint32_t count, float spacing, float hertz, float seconds)
{
    static wits_actor actors[1000];
    static wits_vec3 places[1000];
    char yaml[300];
    snprintf(yaml, sizeof yaml, "%sactors: [{count: %u, spacing: %g, at: [0, 0, 0]}]", ground, count,
             spacing);
    wits_world *world = scene_of(yaml);
    run_at(world, hertz, seconds);
    wits_world_actors(world, actors, count, &count);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = place_of(world, actors[i]);
        assert_at_most(wt_length3(state_of(world, actors[i]).velocity), 0);
    }
    if (crowd_overlap(places, count) > 0.05)
        fail_msg("%g m of overlap at %g Hz in %s", crowd_overlap(places, count), hertz, yaml);
    wits_world_destroy(world);
}

TEST(piles_part_at_once)
{
    EACH_RATE (hertz) {
        assert_parts(FIELD, 60, 0.3f, hertz, 4);
        assert_parts(FIELD, 60, 0.8f, hertz, 8);
        assert_parts(FIELD, 3, 0, hertz, 3);
        assert_parts("objects: [{floor: [-1, -1, 30, 30]}]\n", 40, 0, hertz, 8);
        assert_parts("objects: [{floor: [-40, -1.2, 40, 1.2]}]\n", 40, 0, hertz, 15);
    }
    assert_parts(FIELD, 1000, 0, 30, 8);
}

TEST(a_pile_with_orders_parts_and_arrives)
{
    wits_world *world =
        scene_of(FIELD "actors: [{count: 40, spacing: 0, at: [-20, 0, 0], goal: [20, 0, 0]}]");
    run_for(world, 3);
    crowd_verdict verdict = crowd_judge(world, 30, 20, 0, NULL);
    assert_int_equal(verdict.arrived, 40);
    assert_at_most(verdict.overlap, 0.05);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(a_walker_wakes_only_those_in_its_way), RUN(a_sleeper_answers_whatever_would_move_it),
          RUN(a_sleeper_makes_room_for_a_body_in_a_slot_that_was_vacant),
          RUN(far_from_every_player_they_take_fewer_turns_and_still_arrive), RUN(piles_part_at_once),
          RUN(a_pile_with_orders_parts_and_arrives))
