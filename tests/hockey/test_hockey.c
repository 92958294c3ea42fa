#include "support/check.h"
#include "support/files.h"
#include "support/services.h"

#include <wits/hockey.h>
#include <wits/random.h>

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const float dt = 1.0f / 60;
static const wits_vec3 still;

static wits_rink *rink_with(const wits_rink_def *def, wits_rink_state state)
{
    wits_rink *rink;
    assert_ok(wits_rink_create(NULL, def, WITS_LEFT, &rink, &test_error));
    assert_ok(wits_rink_set_state(rink, &state, &test_error));
    return rink;
}

static wits_rink_state state_of(const wits_rink *rink)
{
    wits_rink_state state;
    assert_ok(wits_rink_get_state(rink, &state, &test_error));
    return state;
}

static wits_opponent *opponent_for(wits_side side, wits_hockey_level level, wits_bool learn, wits_bool adapt)
{
    wits_opponent_def def = wits_default_opponent_def();
    def.side = side, def.level = level, def.learn = learn, def.adapt = adapt;
    wits_opponent *opponent;
    assert_ok(wits_opponent_create(NULL, NULL, &def, &opponent, &test_error));
    return opponent;
}

// A null player stands still.
static wits_rink_events play_step(wits_rink *rink, wits_opponent *left, wits_opponent *right)
{
    wits_rink_state state;
    wits_vec3 velocities[2] = {{0}};
    wits_rink_events events = 0;
    wits_rink_get_state(rink, &state, NULL);
    wits_opponent_play(left, &state, dt, &velocities[0], NULL);
    wits_opponent_play(right, &state, dt, &velocities[1], NULL);
    wits_rink_step(rink, velocities[0], velocities[1], dt, &events, NULL);
    return events;
}

TEST(the_puck_moves_by_real_contact_alone)
{
    wits_rink_def def = wits_default_rink_def();
    def.drag = 0;
    wits_rink *rink =
        rink_with(&def, (wits_rink_state){.puck = {-3, 0, 0}, .left = {-5.01f, 0, 0}, .right = {8, 0, 3}});
    assert_ok(wits_rink_step(rink, (wits_vec3){10, 0, 0}, still, 0.1f, NULL, &test_error));
    assert_near(state_of(rink).puck.x, -3, 0); // a centimetre short
    assert_ok(wits_rink_step(rink, (wits_vec3){10, 0, 0}, still, 0.1f, NULL, &test_error));
    assert_near(state_of(rink).puck_velocity.x, 10 * (1 + def.mallet_bounce), 1e-4);
    assert_near(state_of(rink).puck.x, -3 + 18 * 0.099, 1e-3);
    wits_rink_destroy(rink);

    // 3.6 m to the wall in 0.3 s, and then back at nine tenths of the speed.
    rink = rink_with(&def,
                     (wits_rink_state){.puck_velocity = {2, 0, 12}, .left = {-8, 0, 0}, .right = {8, 0, 0}});
    assert_ok(wits_rink_step(rink, still, still, 0.5f, NULL, &test_error));
    assert_near(state_of(rink).puck.z, 3.6 - 10.8 * 0.2, 1e-4);
    wits_rink_destroy(rink);
}

static double gap(wits_vec3 a, wits_vec3 b)
{
    return hypot(a.x - b.x, a.z - b.z);
}

static void check_bodies(const wits_rink_state *state)
{
    double x = fabs(state->puck.x), z = fabs(state->puck.z);
    bool inside = z < 3.601 && (x < 8.601 || (z < 1.5 && x < 9 && hypot(9 - x, 1.5 - z) > 0.399)) &&
                  (x < 8 || z < 3 || hypot(x - 8, z - 3) < 0.601);
    if (!inside || !(gap(state->puck, state->left) > 0.99 && gap(state->puck, state->right) > 0.99) ||
        state->left.x > -0.599f || state->right.x < 0.599f)
        fail_msg("the puck is at (%g, %g)", state->puck.x, state->puck.z);
}

// Mallets that ram the puck at top speed, in steps of any length, pin it against walls and each other.
TEST(nothing_passes_through_anything)
{
    wits_rink *rink = rink_with(NULL, (wits_rink_state){.left = {-5, 0, 1}, .right = {5, 0, 0}});
    wits_random random;
    wits_random_seed(&random, 1, 0);
    for (int step = 0; step < CASES(1000000, 100000); step++) {
        wits_rink_state now = state_of(rink);
        check_bodies(&now);
        wits_vec3 wild = {wits_random_float(&random, -9, 9), 0, 0};
        wild.z = wits_random_float(&random, -9, 9);
        wits_vec3 left = {50 * (now.puck.x - now.left.x) + wild.x, 0,
                          50 * (now.puck.z - now.left.z) + wild.z};
        wits_vec3 right = {50 * (now.puck.x - now.right.x) - wild.z, 0, 50 * (now.puck.z - now.right.z)};
        wits_rink_step(rink, left, right, step % 50 ? wits_random_float(&random, 0.001f, 0.05f) : 1, NULL,
                       NULL);
    }
    wits_rink_destroy(rink);
}

TEST(no_puck_stays_stuck_in_a_million_steps)
{
    wits_rink *rink = rink_with(NULL, (wits_rink_state){.left = {-5, 0, 1}, .right = {5, 0, 0}});
    wits_opponent *left = opponent_for(WITS_LEFT, WITS_HOCKEY_HARD, 0, 0),
                  *right = opponent_for(WITS_RIGHT, WITS_HOCKEY_EASY, 0, 0);
    int served = 0;
    for (int step = 0; step < CASES(1000000, 50000); step++) {
        served += (play_step(rink, left, right) & WITS_RINK_HELD_TOO_LONG) != 0;
        wits_rink_state now = state_of(rink);
        check_bodies(&now);
    }
    assert_at_most(served, 3); // the players free it themselves, and the referee is a last resort
    wits_opponent_destroy(left);
    wits_opponent_destroy(right);
    wits_rink_destroy(rink);
}

TEST(a_puck_at_rest_is_dug_out_of_any_corner)
{
    static const wits_vec3 places[] = {{-9, 0, 4}, {-9, 0, -4},     {-9, 0, 2},
                                       {-4, 0, 4}, {-0.01f, 0, -4}, {-8.3f, 0, 0.9f}};
    for (int i = 0; i < 18; i++) {
        wits_rink *rink =
            rink_with(NULL, (wits_rink_state){.puck = places[i % 6], .left = {-5, 0, 0}, .right = {8, 0, 3}});
        wits_opponent *left = opponent_for(WITS_LEFT, i / 6, 0, 0);
        while (state_of(rink).puck.x <= 0)
            assert_false(play_step(rink, left, NULL) & (WITS_RINK_HELD_TOO_LONG | WITS_RINK_RIGHT_SCORED));
        wits_opponent_destroy(left);
        wits_rink_destroy(rink);
    }
}

static double share_won(const char *left, const char *right, const char *wins)
{
    const char *games = CASES("200", "20");
    run_result result = run_wits("hockey", "--left", left, "--right", right, "--games", games, "--json");
    return json_number_in(result.out, wins) / strtod(games, NULL);
}

TEST(each_level_beats_the_one_below_from_either_side)
{
    if (CASES(0, 1)) { // too few games to judge by, but enough to run the code
        assert_at_least(share_won("hard", "easy", "left_wins"), 0.8);
        return;
    }
    assert_at_least(share_won("hard", "normal", "left_wins"), 0.8);
    assert_at_least(share_won("normal", "hard", "right_wins"), 0.8);
    assert_at_least(share_won("normal", "easy", "left_wins"), 0.8);
    assert_at_least(share_won("easy", "normal", "right_wins"), 0.8);
    assert_between(share_won("adaptive", "easy", "left_wins"), 0.35, 0.65);
    assert_between(share_won("normal", "adaptive", "right_wins"), 0.35, 0.65);
}

// The rival always banks its shots off the same wall, from anywhere near its own centre spot.
static int goals_from_a_habit(wits_hockey_level level, wits_bool learn)
{
    wits_opponent *keeper = opponent_for(WITS_LEFT, level, learn, 0);
    wits_random random;
    wits_random_seed(&random, 2, 0);
    int goals = 0;
    for (uint32_t shot = 0; shot < 400; shot++) {
        wits_rink_state state = {
            .puck = {wits_random_float(&random, 2, 4), 0, 0}, .left = {-7.4f, 0, 0}, .right = {8, 0, -3}};
        state.puck.z = wits_random_float(&random, -1, 1);
        wits_rink *rink = rink_with(NULL, state);
        for (int step = 0; step < 20; step++)
            play_step(rink, keeper, NULL);
        double x = -9 - state.puck.x,
               z = 3.6 + (3.6 - wits_random_float(&random, 0.3f, 0.8f)) / 0.9 - state.puck.z;
        state.left = state_of(rink).left;
        state.puck_velocity = (wits_vec3){(float)(29 * x / hypot(x, z)), 0, (float)(29 * z / hypot(x, z))};
        assert_ok(wits_rink_set_state(rink, &state, &test_error));
        for (int step = 0; step < 45; step++)
            goals += (play_step(rink, keeper, NULL) & WITS_RINK_RIGHT_SCORED) != 0;
        wits_rink_destroy(rink);
    }
    wits_opponent_destroy(keeper);
    return goals;
}

TEST(learning_lets_in_fewer_of_a_rivals_favourite_shot)
{
    for (wits_hockey_level level = WITS_HOCKEY_EASY; level <= WITS_HOCKEY_NORMAL; level++)
        assert_at_most(goals_from_a_habit(level, 1), 0.8 * goals_from_a_habit(level, 0));
}

static wits_status load_and_play(const void *bytes, uint64_t size)
{
    wits_rink *rink = NULL;
    wits_opponent *opponent = NULL;
    wits_status status = wits_rink_load(NULL, bytes, size, &rink, NULL);
    if (status != WITS_OK) {
        status = wits_opponent_load(NULL, bytes, size, &opponent, NULL);
        assert_ok(wits_rink_create(NULL, NULL, WITS_LEFT, &rink, &test_error));
    }
    for (int step = 0; step < 20; step++)
        play_step(rink, opponent, NULL);
    wits_rink_destroy(rink);
    wits_opponent_destroy(opponent);
    return status;
}

TEST(a_saved_game_goes_on_exactly)
{
    wits_rink *rinks[2] = {
        rink_with(NULL, (wits_rink_state){.puck = {-2, 0, 1}, .left = {-5, 0, 1}, .right = {5, 0, 0}})};
    wits_opponent *lefts[2] = {opponent_for(WITS_LEFT, WITS_HOCKEY_HARD, 1, 1)};
    for (int step = 0; step < 1234; step++)
        play_step(rinks[0], lefts[0], NULL);
    uint8_t bytes[2000];
    uint64_t size;
    assert_ok(wits_rink_save(rinks[0], bytes, sizeof bytes, &size, &test_error));
    assert_ok(wits_rink_load(NULL, bytes, size, &rinks[1], &test_error));
    damage_container(load_and_play, bytes, size, 1000);
    assert_ok(wits_opponent_save(lefts[0], bytes, sizeof bytes, &size, &test_error));
    assert_ok(wits_opponent_load(NULL, bytes, size, &lefts[1], &test_error));
    damage_container(load_and_play, bytes, size, 1000);
    for (int step = 0; step < 6000; step++)
        play_step(rinks[step % 2], lefts[step % 2], NULL);
    assert_true(wits_rink_hash(rinks[0]) == wits_rink_hash(rinks[1]));
    assert_true(wits_opponent_hash(lefts[0]) == wits_opponent_hash(lefts[1]));
    assert_fails(wits_rink_step(rinks[0], (wits_vec3){NAN, 0, 0}, still, dt, NULL, &test_error),
                 WITS_INVALID_ARGUMENT, "left_velocity");
    for (int i = 0; i < 2; i++) {
        wits_rink_destroy(rinks[i]);
        wits_opponent_destroy(lefts[i]);
    }
}

TEST_MAIN(RUN(the_puck_moves_by_real_contact_alone), RUN(nothing_passes_through_anything),
          RUN(no_puck_stays_stuck_in_a_million_steps), RUN(a_puck_at_rest_is_dug_out_of_any_corner),
          RUN(each_level_beats_the_one_below_from_either_side),
          RUN(learning_lets_in_fewer_of_a_rivals_favourite_shot), RUN(a_saved_game_goes_on_exactly))
