// A race, a game of hockey, a tree search and each kind of learning.
#include "runner.h"

#include <stdlib.h>

// Saves by a call such as wits_race_save, and gives the bytes to resume from.
#define EXCHANGE(name, save, object, bytes, size)                                                            \
    (check(save(object, NULL, 0, &(size), &error)), (bytes) = malloc((size_t)(size)),                        \
     check(save(object, bytes, size, &(size), &error)), (bytes) = exchange_save(name, bytes, &(size)))

static void run_race(void)
{
    static const float corners[][2] = {{0, 0},   {90, -10}, {150, 20}, {140, 80},
                                       {80, 60}, {40, 110}, {-30, 90}, {-40, 30}};
    wits_waypoint points[8];
    for (int i = 0; i < 8; i++)
        points[i] = (wits_waypoint){.at = {corners[i][0], 0, corners[i][1]}};
    wits_track *track;
    wits_race *race;
    check(wits_track_create(&services, points, 8, NULL, &track, &error));
    check(wits_race_create(&services, track, NULL, &race, &error));
    for (int car = 0; car < 6; car++) {
        wits_driver_def driver = wits_default_driver_def();
        driver.skill = 0.3f + 0.125f * (float)car;
        driver.player = car == 2;
        check(wits_race_add_car(race, NULL, &driver, NULL, &error));
    }
    for (int step = 0; step < 2000; step++) {
        check(wits_race_step(race, 1.0f / 60, &error));
        if (step != 900)
            continue;
        void *bytes;
        uint64_t size;
        EXCHANGE("race", wits_race_save, race, bytes, size);
        wits_race_destroy(race);
        check(wits_race_load(&services, bytes, size, &race, &error));
        free(bytes);
    }
    report("race", "ended", wits_race_hash(race));
    wits_race_destroy(race);
    wits_track_destroy(track);
}

static void run_hockey(void)
{
    wits_rink *rink;
    wits_opponent *players[2];
    check(wits_rink_create(&services, NULL, WITS_LEFT, &rink, &error));
    for (wits_side side = WITS_LEFT; side <= WITS_RIGHT; side++) {
        wits_opponent_def def = wits_default_opponent_def();
        def.side = def.adapt = side;
        def.level = side == WITS_LEFT ? WITS_HOCKEY_HARD : WITS_HOCKEY_EASY;
        def.learn = 1;
        check(wits_opponent_create(&services, NULL, &def, &players[side], &error));
    }
    for (int step = 0; step < 10000; step++) {
        wits_rink_state state;
        wits_vec3 left, right;
        check(wits_rink_get_state(rink, &state, &error));
        check(wits_opponent_play(players[WITS_LEFT], &state, 1.0f / 60, &left, &error));
        check(wits_opponent_play(players[WITS_RIGHT], &state, 1.0f / 60, &right, &error));
        check(wits_rink_step(rink, left, right, 1.0f / 60, NULL, &error));
    }
    report("hockey", "ended",
           wits_rink_hash(rink) ^ wits_opponent_hash(players[0]) ^ wits_opponent_hash(players[1]));
    wits_opponent_destroy(players[0]);
    wits_opponent_destroy(players[1]);
    wits_rink_destroy(rink);
}

// Two players add 1, 2 or 3 to a sum in turn. The state is that sum, doubled, and whose turn it is.
static uint32_t sum_moves(void *context, const void *state, int32_t *moves)
{
    (void)context;
    moves[0] = 1, moves[1] = 2, moves[2] = 3;
    return *(const int32_t *)state < 100 ? 3 : 0;
}

static void sum_play(void *context, void *state, int32_t move)
{
    (void)context;
    *(int32_t *)state = (*(int32_t *)state + 2 * move) ^ 1;
}

static uint32_t sum_player(void *context, const void *state)
{
    (void)context;
    return *(const uint32_t *)state & 1;
}

static void sum_scores(void *context, const void *state, float *scores)
{
    scores[0] = (float)sum_player(context, state);
    scores[1] = 1 - scores[0];
}

static void run_search(void)
{
    const wits_game rules = {sizeof rules, sizeof(int32_t), 2,          3,          NULL,
                             sum_moves,    sum_play,        sum_player, sum_scores, NULL};
    wits_mcts *search;
    wits_mcts_move moves[3];
    check(wits_mcts_create(&services, &rules, NULL, &(int32_t){0}, &search, &error));
    check(wits_mcts_search(search, 5000, &error));
    wits_mcts_moves(search, moves, 3, NULL);
    report("search", "ended", hash_of_bytes(moves, sizeof moves));
    wits_mcts_destroy(search);
}

static void run_learning(void)
{
    double table[300];
    uint32_t labels[100], action;
    wits_random random;
    wits_policy *policy;
    wits_policy_def bandit = wits_default_policy_def();
    wits_random_seed(&random, 1, 0);
    check(wits_policy_def_bandit(&bandit, 3, 3, &error));
    check(wits_policy_create(&services, &bandit, &policy, &error));
    for (uint32_t i = 0; i < 300; i++) {
        labels[i / 3] = i / 3 % 3;
        table[i] = wits_random_normal(&random, labels[i / 3] == i % 3 ? 2 : 0, 1);
        check(wits_policy_choose(policy, i % 3, &action, &error));
        check(wits_policy_learn(policy, i % 3, action, (float)table[i], action, &error));
    }
    wits_clusters *clusters;
    wits_classifier *classifier;
    check(wits_clusters_fit(&services, NULL, table, 100, 3, &clusters, &error));
    check(wits_classifier_fit(&services, NULL, table, labels, 100, 3, &classifier, &error));
    void *bytes;
    uint64_t size;
    free(EXCHANGE("clusters", wits_clusters_save, clusters, bytes, size));
    free(EXCHANGE("classifier", wits_classifier_save, classifier, bytes, size));
    free(EXCHANGE("policy", wits_policy_save, policy, bytes, size));
    wits_clusters_destroy(clusters);
    wits_classifier_destroy(classifier);
    wits_policy_destroy(policy);
}

void run_games(void)
{
    run_race();
    run_hockey();
    run_search();
    run_learning();
}
