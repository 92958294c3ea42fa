#include "sense/watch.h"

#include <stdio.h>

/// A listener at the origin, and an enemy.
static void stage_pair(const char *at, const char *rest)
{
    char yaml[1024];
    (void)snprintf(yaml, sizeof yaml,
                   "actors:\n- {name: a, team: red, hearing: true}\n- {name: b, team: blue, at: %s}\n%s", at,
                   rest);
    stage(yaml);
}

/// The volume at which `a` hears a sound of `b`'s, or 0; its explanation must agree.
static double volume_of(wits_sound_kind kind, float loudness)
{
    watch(0.2);
    wits_noise noise = {who("b"), place_of(world, who("b")), kind, loudness, 0};
    wits_explanation explanation = {.size = sizeof explanation};
    assert_ok(wits_actor_explain_hearing(world, who("a"), noise, &explanation, &test_error));
    assert_ok(wits_world_make_noise(world, noise, &test_error));
    watch(STEP);
    assert_int_equal(tally(WITS_EVENT_HEARD), explanation.verdict == WITS_SENSED);
    if (explanation.verdict != WITS_SENSED)
        return 0;
    assert_near(explanation.confidence, sole(WITS_EVENT_HEARD).amount, 1e-5);
    return explanation.confidence;
}

static void assert_unheard(wits_sound_kind kind, float loudness, wits_verdict verdict, const char *words)
{
    wits_noise noise = {who("b"), place_of(world, who("b")), kind, loudness, 0};
    wits_explanation explanation = {.size = sizeof explanation};
    assert_true(volume_of(kind, loudness) == 0);
    assert_ok(wits_actor_explain_hearing(world, who("a"), noise, &explanation, &test_error));
    assert_int_equal(explanation.verdict, verdict);
    assert_non_null(strstr(explanation.text, words));
}

TEST(volume_is_loudness_times_sensitivity_times_the_fall_with_distance)
{
    const double sensitivities[] = {1, 0.3, 1.5, 0.5, 1, 1};
    stage_pair("[3, 0, 4]", "");
    for (wits_sound_kind kind = 0; kind < 6; kind++)
        assert_near(volume_of(kind, 0.8f), 0.8 * sensitivities[kind] * exp(-0.5), 1e-6);
    assert_at(sole(WITS_EVENT_HEARD).via, 3, 0, 4);

    stage_pair("[23, 0, 0]", ""); // ln 10 is 2.3026
    assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), 0.100259, 1e-6);
    command("{actor: b, warp: [23.1, 0, 0]}");
    assert_unheard(WITS_SOUND_GUNSHOT, 1, WITS_UNSENSED_TOO_QUIET, "too quiet");
    command("{actor: b, warp: [29.9, 0, 0]}");
    assert_true(volume_of(WITS_SOUND_EXPLOSION, 100) > 1);
    command("{actor: b, warp: [30.1, 0, 0]}");
    assert_unheard(WITS_SOUND_EXPLOSION, 100, WITS_UNSENSED_OUT_OF_RANGE, "out of range");
    command("{actor: a, fear: 1}");
    assert_true(volume_of(WITS_SOUND_EXPLOSION, 100) > 1);
    command("{actor: a, set: {hearing: {enemies: false}}}");
    assert_unheard(WITS_SOUND_EXPLOSION, 100, WITS_UNSENSED_MASKED, "enemy");
}

TEST(each_wall_on_the_straight_line_muffles_once)
{
    const double open = exp(-0.6);
    stage_pair("[6, 0, 0]", "bake: false\nobjects: [{wall: [2, -9, 2, 9], thickness: 1}]");
    assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), open / 2, 1e-6);
    stage_pair("[6, 0, 0]",
               "bake: false\nobjects: [{wall: [2, -9, 2, 9]}, {wall: [4, -9, 4, 9], material: oak}]\n"
               "materials: {oak: {sound: 0.8, voice: 0.1}}");
    assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), open * 0.4, 1e-6);
    assert_near(volume_of(WITS_SOUND_VOICE, 10), 5 * open * 0.05, 1e-6);
    assert_unheard(WITS_SOUND_VOICE, 1, WITS_UNSENSED_BLOCKED, "blocked by");
}

static void stage_doorway(const char *door)
{
    char yaml[1024];
    (void)snprintf(yaml, sizeof yaml,
                   "materials: {vault: {sound: 0}}\nobjects:\n- {floor: [-10, -20, 10, 20]}\n"
                   "- {wall: [0, -20, 0, 5], thickness: 0.1, material: vault}\n"
                   "- {wall: [0, 7, 0, 20], thickness: 0.1, material: vault}\n"
                   "obstacles: [{name: door, at: [0, 1, 6], size: [0.2, 2, 2], enabled: false, %s}]\n"
                   "actors:\n- {name: a, team: red, at: [1, 0, 0], hearing: true}\n- {name: b, team: blue, "
                   "at: [-1, 0, 0]}",
                   door);
    stage(yaml);
}

TEST(sound_comes_through_an_open_door_and_not_a_shut_one)
{
    const char *doors[] = {"material: vault, carve: true", "material: vault, carve: false"};
    for (int i = 0; i < 2; i++) {
        stage_doorway(doors[i]);
        assert_between(-10 * log(volume_of(WITS_SOUND_GUNSHOT, 1)), 10.2, 12);
        wits_event heard = sole(WITS_EVENT_HEARD);
        assert_at(heard.at, -1, 0, 0);
        assert_near(heard.via.x, 0, 0.7);
        assert_near(heard.via.z, 5.3, 0.7);
        command("{obstacle: door, enabled: true}");
        assert_unheard(WITS_SOUND_GUNSHOT, 1, WITS_UNSENSED_BLOCKED, "blocked");
    }
}

TEST(a_shut_door_muffles_whether_or_not_it_carves)
{
    const char *doors[] = {"carve: true", "carve: false"};
    for (int i = 0; i < 2; i++) {
        stage_doorway(doors[i]);
        command("{actor: a, warp: [2, 0, 6]}");
        command("{actor: b, warp: [-2, 0, 6]}");
        assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), exp(-0.4), 1e-6);
        command("{obstacle: door, enabled: true}");
        assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), exp(-0.4) / 2, 1e-6);
    }
}

TEST(a_shut_door_muffles_wherever_it_stands_on_a_winding_way)
{
    // Walls from each side in turn, so that the way has many corners; the door is in its middle lane.
    stage("materials: {vault: {sound: 0}}\nobjects:\n- {floor: [0, 0, 10, 6]}\n"
          "- {wall: [2, 0, 2, 4], material: vault}\n- {wall: [4, 2, 4, 6], material: vault}\n"
          "- {wall: [6, 0, 6, 4], material: vault}\n- {wall: [8, 2, 8, 6], material: vault}\n"
          "obstacles: [{name: door, at: [5, 1, 3], size: [2, 2, 0.1], enabled: false}]\n"
          "actors:\n- {name: a, team: red, at: [9, 0, 5], hearing: true}\n- {name: b, team: blue, at: [1, 0, "
          "1]}");
    double open = volume_of(WITS_SOUND_GUNSHOT, 5);
    assert_true(open > 0.2);
    command("{obstacle: door, enabled: true}");
    assert_near(volume_of(WITS_SOUND_GUNSHOT, 5), open / 2, 1e-5);
}

TEST(the_louder_way_counts)
{
    stage_pair("[4, 0, 0]", "objects: [{floor: [-20, -20, 20, 20]}, {wall: [2, -15, 2, 15]}]");
    assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), exp(-0.4) / 2, 1e-6);
    assert_at(sole(WITS_EVENT_HEARD).via, 4, 0, 0);
    stage_pair("[4, 0, 0]", "objects: [{floor: [-20, -20, 20, 20]}, {wall: [2, -15, 2, 1]}]");
    assert_between(volume_of(WITS_SOUND_GUNSHOT, 1), exp(-0.6), exp(-0.447));
    assert_true(sole(WITS_EVENT_HEARD).via.z > 1);
    command("{actor: a, set: {hearing: {around: false}}}");
    assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), exp(-0.4) / 2, 1e-6);
}

TEST(sound_does_not_leak_from_a_sealed_cupboard_with_no_ground)
{
    stage_pair(
        "[4, 0, 0]",
        "materials: {vault: {sound: 0}}\nobjects:\n- {floor: [-9, -9, 9, 9]}\n"
        "- {wall: [3.5, -0.7, 3.5, 0.7], material: vault}\n- {wall: [4.5, -0.7, 4.5, 0.7], material: vault}\n"
        "- {wall: [3.5, -0.5, 4.5, -0.5], material: vault}\n- {wall: [3.5, 0.5, 4.5, 0.5], material: vault}");
    assert_unheard(WITS_SOUND_GUNSHOT, 1, WITS_UNSENSED_BLOCKED, "blocked");
}

TEST(background_noise_and_rain_drown_sound)
{
    stage_pair("[10, 0, 0]",
               "environment: {weather: rain, noise: 0.2}\n"
               "zones: [{name: mill, at: [0, 1, 0], size: [2, 2, 2], noise: 0.6, enabled: false}]");
    assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), exp(-1) * 0.7 * 0.8, 1e-6);
    command("{zone: mill, enabled: true}");
    assert_unheard(WITS_SOUND_GUNSHOT, 1, WITS_UNSENSED_DROWNED, "drowned");
}

TEST(footsteps_are_heard_twice_a_second_and_louder_with_speed)
{
    const float speeds[] = {0, 1, 2.5f, 3.75f, 5, 9}, loudness[] = {0, 0.4f, 0.6f, 0.8f, 1, 1};
    for (int i = 0; i < 6; i++) {
        stage_pair("[1.5, 0, 0]", "");
        command("{actor: b, set: {footsteps: true}}");
        wits_pose pose = {.at = {1.5f, 0, 0}, .velocity = {0, 0, speeds[i]}};
        assert_ok(wits_actor_set_pose(world, who("b"), &pose, &test_error));
        watch(5);
        assert_int_equal(tally(WITS_EVENT_HEARD), i == 0 ? 0 : 10);
        for (uint32_t e = 0; e < logged_count; e++) {
            assert_near(logged[e].amount, loudness[i] * 0.3 * exp(-0.15), 1e-6);
            assert_near(logged[e].time - logged[0].time, 0.5 * e, 1e-3);
        }
    }
}

TEST(a_sound_is_a_percept_for_ten_seconds_and_goes_after_thirty)
{
    wits_percept percept;
    stage_pair("[5, 0, 0]", "");
    command("{noise: voice, at: [0, 0, 3]}");
    watch(1);
    command("{noise: gunshot, actor: b}");
    watch(8.9);
    assert_int_equal(percept_count("a", WITS_SENSE_HEARING), 2);
    assert_true(wits_actor_last_sound(world, who("a"), -1, &percept) && percept.target == who("b"));
    assert_true(wits_actor_last_sound(world, who("a"), WITS_SOUND_VOICE, &percept) && percept.target == 0);
    watch(0.2);
    assert_int_equal(percept_count("a", WITS_SENSE_HEARING), 1);
    watch(19.8);
    assert_false(wits_actor_new_sound(world, who("a"), NULL));
    assert_true(wits_actor_last_sound(world, who("a"), WITS_SOUND_VOICE, NULL));
    watch(0.2);
    assert_false(wits_actor_last_sound(world, who("a"), WITS_SOUND_VOICE, NULL));
}

TEST(no_sound_is_investigated_twice_nor_a_friends_footsteps_once)
{
    stage_pair("[5, 0, 0]", "- {name: c, team: red, at: [2, 0, 0]}");
    command("{noise: footsteps, actor: c}");
    command("{noise: gunshot, actor: a}");
    watch(1);
    assert_true(sole(WITS_EVENT_HEARD).target == who("c"));
    assert_false(wits_actor_new_sound(world, who("a"), NULL));
    for (int i = 0; i < 2; i++) {
        command("{noise: gunshot, actor: b}");
        watch(1);
        assert_true(wits_actor_new_sound(world, who("a"), NULL));
        assert_ok(wits_actor_handle_sounds(world, who("a"), &test_error));
        watch(1);
        assert_false(wits_actor_new_sound(world, who("a"), NULL));
    }
}

TEST(a_flood_of_sounds_is_merged_and_bounded)
{
    stage_pair("[5, 0, 0]", "");
    for (int i = 0; i < 1000; i++)
        assert_ok(wits_actor_make_noise(world, who("b"), WITS_SOUND_GUNSHOT, 1, &test_error));
    watch(STEP);
    assert_int_equal(tally(WITS_EVENT_HEARD), 1);
    for (int i = 0; i < 20; i++)
        assert_ok(wits_world_make_noise(
            world, (wits_noise){.at = {1.5f * (float)i - 15, 0, 1}, .loudness = 1}, &test_error));
    watch(STEP);
    assert_int_equal(tally(WITS_EVENT_HEARD), 20);
    assert_int_equal(percept_count("a", WITS_SENSE_HEARING), 16);
    assert_fails(wits_actor_make_noise(world, who("b"), 6, 1, &test_error), WITS_INVALID_ARGUMENT, "kind");
    assert_fails(wits_actor_make_noise(world, who("b"), 0, NAN, &test_error), WITS_INVALID_ARGUMENT,
                 "loudness");
    assert_int_not_equal(try_command(world, "{noise: gunshot}"), WITS_OK);
}

static void cast_through_curtain(void *context, wits_sense sense, const wits_ray *rays, uint32_t count,
                                 float *through)
{
    (void)context, (void)rays;
    for (uint32_t i = 0; i < count; i++)
        through[i] = sense == WITS_SENSE_HEARING ? 0.75f : 0;
}

TEST(the_games_rays_muffle_too)
{
    stage_pair("[5, 0, 0]", "");
    assert_ok(wits_world_set_ray_caster(world, cast_through_curtain, NULL, &test_error));
    assert_near(volume_of(WITS_SOUND_GUNSHOT, 1), 0.75 * exp(-0.5), 1e-6);
}

TEST_MAIN(RUN(volume_is_loudness_times_sensitivity_times_the_fall_with_distance),
          RUN(each_wall_on_the_straight_line_muffles_once),
          RUN(sound_comes_through_an_open_door_and_not_a_shut_one),
          RUN(a_shut_door_muffles_whether_or_not_it_carves),
          RUN(a_shut_door_muffles_wherever_it_stands_on_a_winding_way), RUN(the_louder_way_counts),
          RUN(sound_does_not_leak_from_a_sealed_cupboard_with_no_ground),
          RUN(background_noise_and_rain_drown_sound),
          RUN(footsteps_are_heard_twice_a_second_and_louder_with_speed),
          RUN(a_sound_is_a_percept_for_ten_seconds_and_goes_after_thirty),
          RUN(no_sound_is_investigated_twice_nor_a_friends_footsteps_once),
          RUN(a_flood_of_sounds_is_merged_and_bounded), RUN(the_games_rays_muffle_too))
