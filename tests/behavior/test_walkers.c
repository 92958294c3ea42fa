// The patrol, the wanderer and the healer.
#include "behavior/story.h"

#include <stdio.h>

static const wits_vec3 corners[] = {{5, 0, 5}, {15, 0, 5}, {15, 0, 15}, {5, 0, 15}};

static story *patrol_with(uint64_t seed, const char *keys)
{
    char yaml[600];
    snprintf(yaml, sizeof yaml,
             "{objects: [{floor: [0, 0, 20, 20]}], routes: {square: [[5, 0, 5], [15, 0, 5], [15, 0, 15], [5, "
             "0, 15]]},"
             " actors: [{name: hero, behavior: patrol, at: [4, 0, 3], route: square, %s}]}",
             keys);
    return story_of(seed, yaml);
}

// The corners that it has arrived at, as digits.
static const char *visits(const story *s, const char *actor)
{
    static char text[100];
    int count = story_count(s, actor, WITS_EVENT_ARRIVED);
    memset(text, 0, sizeof text);
    for (int i = 0; i < count; i++) {
        text[i] = '?';
        for (int corner = 0; corner < 4; corner++) {
            if (wt_flat_distance(story_get(s, actor, WITS_EVENT_ARRIVED, i).at, corners[corner]) <= 1.02f)
                text[i] = (char)('0' + corner);
        }
    }
    return text;
}

TEST(a_patrol_goes_round_to_and_fro_or_at_random)
{
    story *s = patrol_with(1, "route_order: loop");
    story_run(s, 70);
    assert_memory_equal(visits(s, "hero"), "012301230", 9);
    assert_near(s->top_speed, 2, 0.01);
    s = patrol_with(1, "route_order: ping_pong, speed: 3");
    story_run(s, 60);
    assert_memory_equal(visits(s, "hero"), "012321012", 9);
    assert_near(s->top_speed, 3, 0.01);
    s = patrol_with(1, "route_order: random, speed: 8");
    story_run(s, 200);
    const char *order = visits(s, "hero");
    assert_true(strlen(order) >= 40 && !strstr(order, "012301230123"));
    for (int round = 0; round < 10; round++) {
        int seen = 0;
        for (int i = 4 * round; i < 4 * round + 4; i++) {
            seen |= 1 << (order[i] - '0');
            assert_int_not_equal(order[i], order[i + 1]);
        }
        assert_int_equal(seen, 15);
    }
}

TEST(a_patrol_waits_up_to_3_s_and_sometimes_looks_around)
{
    story *s = patrol_with(2, "speed: 10, acceleration: 1000, angular_speed: 2000");
    double waits = 0, longest = 0;
    int looks = 0, stops = CASES(200, 60);
    for (int stop = 0; stop < stops; stop++) {
        for (s->count = 0; story_count(s, "hero", WITS_EVENT_ARRIVED) == 0;)
            story_run(s, STORY_STEP);
        wits_pose pose = story_pose(s, "hero");
        uint32_t point = story_view(s).route_point;
        double start = wits_world_time(s->world), turned = 0;
        for (; story_view(s).route_point == point; story_run(s, STORY_STEP))
            turned = fmax(turned, story_angle_to(s, pose.at.x + 1000 * pose.facing.x,
                                                 pose.at.z + 1000 * pose.facing.z));
        waits += wits_world_time(s->world) - start;
        longest = fmax(longest, wits_world_time(s->world) - start);
        looks += turned > 20;
        assert_at_most(turned, 61);
    }
    assert_between(longest, 2.8, 3.15);
    assert_near(waits / stops, 1.55, 0.3);
    assert_near((double)looks / stops, 0.29, 0.12);
}

TEST(a_patrol_pauses_resumes_stops_and_resets)
{
    story *s = patrol_with(1, "tuning: {wait_max: 0}");
    story_run(s, 4);
    story_do(s, "{actor: hero, patrol: pause}");
    story_run(s, 1);
    story_run(s, 5);
    assert_near(s->top_speed, 0, 0.001);
    story_do(s, "{actor: hero, warp: [8, 0, 14]}");
    story_do(s, "{actor: hero, patrol: resume}");
    story_run(s, 12);
    assert_string_equal(visits(s, "hero"), "0301");
    story_do(s, "{actor: hero, patrol: stop}");
    story_run(s, 10);
    assert_string_equal(visits(s, "hero"), "0301");
    story_do(s, "{actor: hero, patrol: resume}");
    story_run(s, 12);
    story_do(s, "{actor: hero, patrol: reset}");
    story_run(s, 7);
    assert_string_equal(visits(s, "hero"), "0301010");
    story_do(s, "{actor: hero, damage: 100}");
    story_await(s, "dead", 0.1);
}

TEST(many_share_a_route_and_pass_over_a_point_out_of_reach)
{
    story *s = story_of(
        1, "{objects: [{floor: [0, 0, 20, 20]}, {floor: [30, 0, 35, 5]}],"
           " profiles: {walker: {behavior: patrol, route: [[5, 0, 5], [15, 0, 5], [32, 0, 2], [15, 0, 15]]}},"
           " actors: [{name: hero, profile: walker, at: [4, 0, 3]},"
           " {name: other, profile: walker, at: [15, 0, 18]}]}");
    story_run(s, 60);
    assert_memory_equal(visits(s, "hero"), "012012", 6);
    assert_memory_equal(visits(s, "other"), "201201", 6);
}

TEST(a_wanderer_roams_its_points_chases_within_15_m_and_gives_up)
{
    story *s = story_of(
        1, "{objects: [{floor: [-5, -5, 70, 25]}], actors: [{name: thief, team: blue, at: [65, 0, 5]},"
           " {name: hero, behavior: wanderer, at: [5, 0, 5],"
           " route: [[5, 0, 5], [15, 0, 5], [15, 0, 15], [5, 0, 15]]}]}");
    story_run(s, 120);
    assert_near(s->top_speed, 5, 0.01);
    int near[4] = {0}, arrivals = story_count(s, "hero", WITS_EVENT_ARRIVED), placed = 0;
    for (int i = 0; i < arrivals; i++) {
        float least = FLT_MAX;
        for (int corner = 0; corner < 4; corner++) {
            float distance =
                wt_flat_distance(story_get(s, "hero", WITS_EVENT_ARRIVED, i).at, corners[corner]);
            near[corner] += distance <= 2.55f;
            least = wt_min(least, distance);
        }
        assert_at_most(least, 5 + 2.55);
        placed += least <= 2.55f;
    }
    assert_true(near[0] && near[1] && near[2] && near[3] && placed < arrivals);

    story_do(s, "{actor: hero, patrol: pause}");
    story_do(s, "{actor: hero, warp: [49, 0, 5]}");
    story_run(s, 2);
    assert_string_equal(story_states(s), "wander");
    story_do(s, "{actor: hero, warp: [50.5, 0, 5]}");
    story_await(s, "chase", 0.7);
    story_do(s, "{actor: thief, warp: [67.5, 0, 5]}"); // 17 m: a little beyond
    story_run(s, 5);
    assert_at_most(story_apart(s, "hero", "thief"), 1.6);
    story_do(s, "{actor: thief, warp: [40, 0, 5]}");
    story_await(s, "wander", 0.7);
    assert_string_equal(story_states(s), "wander chase wander");
}

TEST(a_healer_goes_to_the_ally_with_least_health)
{
    story *s =
        story_of(1, "{objects: [{floor: [0, 0, 90, 20]}], actors: ["
                    "{name: hero, behavior: healer, team: red, at: [15, 0, 10]},"
                    "{name: scout, team: red, at: [80, 0, 10]}, {name: captain, team: red, at: [85, 0, 10]},"
                    "{name: foe, team: blue, at: [16, 0, 12]}]}");
    story_do(s, "{actor: foe, damage: 90}");
    story_run(s, 2);
    story_do(s, "{actor: scout, warp: [8, 0, 10]}");
    story_do(s, "{actor: captain, warp: [28, 0, 10]}");
    story_do(s, "{actor: scout, damage: 20}");
    story_do(s, "{actor: captain, damage: 35}");
    story_await(s, "heal", 5);
    assert_at_most(story_apart(s, "hero", "captain"), 3.1);
    story_run(s, 40);
    assert_near(wits_actor_health(s->world, actor_called(s->world, "scout")), 100, 0);
    assert_near(wits_actor_health(s->world, actor_called(s->world, "captain")), 100, 0);
    assert_near(story_get(s, "captain", WITS_EVENT_HEALED, 1).event.time -
                    story_get(s, "captain", WITS_EVENT_HEALED, 0).event.time,
                1, 0.04);
    assert_int_equal(story_count(s, "foe", WITS_EVENT_HEALED), 0);
    assert_memory_equal(story_states(s), "idle follow heal follow heal", 28);
    assert_string_equal(wits_character_state(s->world, s->hero), "follow");
    story_end();
}

static story *healer_between_two(int damage)
{
    char yaml[500];
    snprintf(
        yaml, sizeof yaml,
        "{objects: [{floor: [0, 0, 40, 20]}], actors: ["
        "{name: hero, behavior: healer, team: red, at: [15, 0, 10]},"
        "{name: scout, team: red, at: [8, 0, 10]}, {name: captain, team: red, at: [28, 0, 10]}], script: ["
        "{time: 0, actor: scout, damage: %d}, {time: 0, actor: captain, damage: %d}]}",
        damage + 1, damage);
    return story_of(1, yaml);
}

TEST(a_healer_finishes_with_one_of_two_who_are_equally_hurt)
{
    story *s = healer_between_two(49);
    story_run(s, 20);
    assert_near(wits_actor_health(s->world, actor_called(s->world, "captain")), 100, 0);
    assert_at_most(story_get(s, "scout", WITS_EVENT_HEALED, -1).event.time,
                   story_get(s, "captain", WITS_EVENT_HEALED, 0).event.time);
    assert_string_equal(story_states(s), "idle follow heal follow heal follow");
}

TEST(a_healer_leaves_its_patient_for_one_who_is_clearly_worse_off)
{
    story *s = healer_between_two(49);
    story_await(s, "heal", 3);
    story_run(s, 1.2);
    story_do(s, "{actor: captain, damage: 25}");
    story_run(s, 7);
    assert_int_equal(story_count(s, "scout", WITS_EVENT_HEALED), 1);
    assert_at_least(story_count(s, "captain", WITS_EVENT_HEALED), 1);

    // Nor does it leave one near death until the other is quite well.
    s = healer_between_two(89);
    story_run(s, 15);
    assert_between(story_count(s, "scout", WITS_EVENT_HEALED), 5, 6);
    assert_at_least(story_count(s, "captain", WITS_EVENT_HEALED), 1);
    story_end();
}

TEST(a_healer_passes_over_one_that_it_cannot_get_to)
{
    story *s =
        story_of(1, "{objects: [{floor: [0, 0, 20, 20]}, {floor: [28, 0, 40, 20]}], actors: ["
                    "{name: hero, behavior: healer, team: red, at: [8, 0, 10]},"
                    "{name: far, team: red, at: [32, 0, 10]}, {name: near, team: red, at: [4, 0, 10]}]}");
    story_do(s, "{actor: far, damage: 60}");
    story_run(s, 2);
    story_do(s, "{actor: near, damage: 10}");
    story_run(s, 8);
    assert_near(wits_actor_health(s->world, actor_called(s->world, "near")), 100, 0);
    story_end();
}

TEST(a_healer_stays_with_one_who_is_hit_as_fast_as_healed)
{
    story *s = story_of(1, "{objects: [{floor: [0, 0, 20, 20]}], actors: ["
                           "{name: hero, behavior: healer, team: red, at: [8, 0, 10]},"
                           "{name: scout, team: red, at: [6, 0, 10]}]}");
    for (int blow = 0; blow < 10; blow++) {
        story_do(s, "{actor: scout, damage: 10}");
        story_run(s, 2);
    }
    assert_string_equal(story_states(s), "idle follow heal");
    story_await(s, "follow", 4);
    assert_near(wits_actor_health(s->world, actor_called(s->world, "scout")), 100, 0);
    story_end();
}

TEST_MAIN(RUN(a_healer_stays_with_one_who_is_hit_as_fast_as_healed),
          RUN(a_patrol_goes_round_to_and_fro_or_at_random),
          RUN(a_patrol_waits_up_to_3_s_and_sometimes_looks_around),
          RUN(a_patrol_pauses_resumes_stops_and_resets),
          RUN(many_share_a_route_and_pass_over_a_point_out_of_reach),
          RUN(a_wanderer_roams_its_points_chases_within_15_m_and_gives_up),
          RUN(a_healer_goes_to_the_ally_with_least_health),
          RUN(a_healer_finishes_with_one_of_two_who_are_equally_hurt),
          RUN(a_healer_leaves_its_patient_for_one_who_is_clearly_worse_off),
          RUN(a_healer_passes_over_one_that_it_cannot_get_to))
