// k-means, the classifier and the policies, against brute force and known answers.
#include "support/check.h"
#include "support/services.h"

#include <wits/learn.h>
#include <wits/random.h>
#include <wits/reinforce.h>

#include <math.h>

static wits_random stream;

// Over every way to deal eight points on a plane into three clusters.
static double least_inertia(const double *points)
{
    double least = 1e300;
    for (int deal = 0; deal < 6561; deal++) {
        double sums[3][2] = {{0}}, sizes[3] = {0}, inertia = 0;
        for (int i = 0, rest = deal; i < 8; i++, rest /= 3) {
            sizes[rest % 3]++;
            for (int axis = 0; axis < 2; axis++) {
                sums[rest % 3][axis] += points[2 * i + axis];
                inertia += pow(points[2 * i + axis], 2);
            }
        }
        for (int c = 0; c < 3; c++)
            inertia -= sizes[c] ? (pow(sums[c][0], 2) + pow(sums[c][1], 2)) / sizes[c] : 0;
        least = fmin(least, inertia);
    }
    return least;
}

static wits_status fit_clusters(const wits_services *services, const double *table, uint32_t rows, uint32_t k,
                                wits_clusters **clusters)
{
    wits_clusters_def def = wits_default_clusters_def();
    def.k = k;
    return wits_clusters_fit(services, &def, table, rows, 2, clusters, &test_error);
}

TEST(clusters_are_the_best_that_there_are)
{
    wits_random_seed(&stream, 1, 0);
    for (int round = 0; round < 40; round++) {
        double points[16];
        for (int i = 0; i < 16; i++)
            points[i] = wits_random_float(&stream, -5, 5);
        wits_clusters *clusters;
        assert_ok(fit_clusters(NULL, points, 8, 3, &clusters));
        assert_near(wits_clusters_inertia(clusters), least_inertia(points), 1e-9);
        assert_true(wits_clusters_size(clusters, 0) >= wits_clusters_size(clusters, 1));
        wits_clusters_destroy(clusters);
    }
}

TEST(a_new_row_moves_its_centre)
{
    wits_clusters *clusters;
    uint32_t home;
    assert_ok(fit_clusters(NULL, (double[]){0, 7, 2, 7, 50, 7}, 3, 2, &clusters));
    assert_ok(wits_clusters_learn(clusters, (double[]){4, 7}, 2, &home, &test_error));
    assert_int_equal(wits_clusters_size(clusters, home), 3);
    assert_near(wits_clusters_center(clusters, home, 0), 2, 1e-12);
    assert_near(wits_clusters_inertia(clusters), 8, 1e-12);
    wits_clusters_destroy(clusters);
}

TEST(a_table_that_teaches_nothing_is_refused)
{
    const double same[] = {1, 2, 1, 2, 1, 2};
    wits_clusters *clusters;
    wits_classifier *classifier;
    assert_fails(fit_clusters(NULL, same, 0, 1, &clusters), WITS_INVALID_ARGUMENT, "empty");
    assert_fails(fit_clusters(NULL, same, 3, 4, &clusters), WITS_INVALID_ARGUMENT, "only 3 rows");
    assert_fails(fit_clusters(NULL, same, 3, 2, &clusters), WITS_INVALID_ARGUMENT, "different rows");
    assert_fails(fit_clusters(NULL, (double[]){1, NAN}, 1, 1, &clusters), WITS_INVALID_ARGUMENT, "column 2");
    assert_fails(wits_classifier_fit(NULL, NULL, same, (uint32_t[]){4, 4, 4}, 3, 2, &classifier, &test_error),
                 WITS_INVALID_ARGUMENT, "same class");
}

enum {
    ROWS = 4000
};
static double table[3 * ROWS];
static uint32_t labels[ROWS];

// Class 1 has odds exp(slope * x + 0.5). The other columns are noise, and a constant.
static void draw_logistic_rows(double slope)
{
    wits_random_seed(&stream, 2, 0);
    for (int row = 0; row < ROWS; row++) {
        double x = wits_random_normal(&stream, 0, 1);
        table[3 * row] = 1000 + 50 * x;
        table[3 * row + 1] = wits_random_normal(&stream, 0, 1e-3f);
        table[3 * row + 2] = 0.1;
        labels[row] = (uint32_t)wits_random_chance(&stream, (float)(1 / (1 + exp(-slope * x - 0.5))));
    }
}

static double chance_of_class_1(const wits_classifier *classifier, double x)
{
    double probabilities[2];
    uint32_t label;
    assert_ok(wits_classifier_predict(classifier, (double[]){1000 + 50 * x, 0, 0.1}, 3, &label, probabilities,
                                      2, &test_error));
    assert_int_equal(label, probabilities[1] > 0.5);
    return probabilities[1];
}

TEST(the_classifier_finds_the_law_behind_its_rows_and_follows_a_change)
{
    wits_classifier *classifier;
    draw_logistic_rows(2);
    assert_ok(wits_classifier_fit(NULL, NULL, table, labels, ROWS, 3, &classifier, &test_error));
    assert_near(wits_classifier_weight(classifier, 1, 0) - wits_classifier_weight(classifier, 0, 0), 2, 0.15);
    assert_at_least(wits_classifier_importance(classifier, 0), 0.93);
    assert_near(wits_classifier_importance(classifier, 2), 0, 0);
    for (int x = -2; x <= 2; x++)
        assert_near(chance_of_class_1(classifier, x), 1 / (1 + exp(-2 * x - 0.5)), 0.03);
    draw_logistic_rows(-2);
    for (int row = 0; row < ROWS; row++)
        assert_ok(wits_classifier_learn(classifier, table + 3 * row, 3, labels[row], &test_error));
    assert_at_most(chance_of_class_1(classifier, 2), 0.1);
    assert_near(chance_of_class_1(classifier, -1e90), 1, 0);
    wits_classifier_destroy(classifier);
}

// With more columns than rows a model can learn any labels by heart, so only leaked rows could beat chance.
TEST(validation_never_sees_the_rows_that_it_predicts)
{
    wits_random_seed(&stream, 3, 0);
    for (int i = 0; i < 100 * 120; i++)
        table[i] = wits_random_normal(&stream, 0, 1);
    for (uint32_t row = 0; row < 100; row++)
        labels[row] = row % 2;
    double accuracy;
    assert_ok(wits_classifier_validate(NULL, NULL, table, labels, 100, 120, 5, &accuracy, NULL, &test_error));
    assert_between(accuracy, 0.3, 0.67);
}

// A 4 by 4 grid with a prize at 15 and a pit at 6. A move slips to the next direction one time in five.
static uint32_t grid_move(uint32_t cell, uint32_t direction)
{
    uint32_t x = cell % 4, z = cell / 4;
    return direction == 0   ? cell + (x < 3)
           : direction == 1 ? cell + 4 * (z < 3)
           : direction == 2 ? cell - (x > 0)
                            : cell - 4 * (z > 0);
}

static float grid_reward(uint32_t cell)
{
    return cell == 15 ? 1.0f : cell == 6 ? -1.0f : -0.02f;
}

static double grid_action_value(const double *values, uint32_t cell, uint32_t action)
{
    uint32_t meant = grid_move(cell, action), slipped = grid_move(cell, (action + 1) % 4);
    return 0.8 * (grid_reward(meant) + 0.9 * values[meant]) +
           0.2 * (grid_reward(slipped) + 0.9 * values[slipped]);
}

TEST(q_learning_finds_what_value_iteration_does)
{
    double values[16] = {0};
    for (uint32_t sweep = 0; sweep < 16 * 200; sweep++) {
        uint32_t cell = sweep % 16;
        double best = -9;
        for (uint32_t action = 0; action < 4; action++)
            best = fmax(best, grid_action_value(values, cell, action));
        values[cell] = cell == 15 || cell == 6 ? 0 : best;
    }
    wits_policy_def def = wits_default_policy_def();
    def.states = 16, def.actions = 4, def.rate = 0.002f, def.exploration = 0.5f;
    wits_policy *policy;
    assert_ok(wits_policy_create(NULL, &def, &policy, &test_error));
    wits_random_seed(&stream, 4, 0);
    for (uint32_t step = 0, action; step < 600000; step++) {
        uint32_t cell = step % 15;
        assert_ok(wits_policy_choose(policy, cell, &action, &test_error));
        uint32_t next = grid_move(cell, (action + (uint32_t)wits_random_chance(&stream, 0.2f)) % 4);
        assert_ok(wits_policy_learn(policy, cell, action, grid_reward(next),
                                    next == 15 || next == 6 ? WITS_NO_STATE : next, &test_error));
    }
    for (uint32_t cell = 0, action; cell < 15; cell += cell == 5 ? 2 : 1) {
        assert_ok(wits_policy_best(policy, cell, &action, &test_error));
        assert_near(grid_action_value(values, cell, action), values[cell], 1e-9);
        assert_near(wits_policy_value(policy, cell, action), values[cell], 0.05);
    }
    wits_policy_destroy(policy);
}

TEST(a_bandit_learns_a_tactic_for_each_opponent_and_notices_a_change)
{
    wits_policy_def def = wits_default_policy_def();
    wits_policy *policy;
    assert_ok(wits_policy_def_bandit(&def, 2, 3, &test_error));
    assert_ok(wits_policy_create(NULL, &def, &policy, &test_error));
    wits_random_seed(&stream, 5, 0);
    for (uint32_t season = 0; season < 2; season++) {
        uint32_t right = 0, action;
        for (uint32_t round = 0; round < 1000; round++) {
            uint32_t opponent = round % 2, weakness = opponent + season;
            assert_ok(wits_policy_choose(policy, opponent, &action, &test_error));
            float won = (float)wits_random_chance(&stream, action == weakness ? 0.8f : 0.3f);
            assert_ok(wits_policy_learn(policy, opponent, action, won, WITS_NO_STATE, &test_error));
            right += round >= 500 && action == weakness;
        }
        assert_at_least(right, 450);
    }
    assert_fails(wits_policy_learn(policy, 0, 0, NAN, 0, &test_error), WITS_INVALID_ARGUMENT, "reward");
    assert_fails(wits_policy_learn(policy, 0, 0, 1, 2, &test_error), WITS_INVALID_ARGUMENT, "there are 2");
    wits_policy_destroy(policy);
}

static uint8_t saved[3][2000];
static uint64_t sizes[3];

static wits_status fit_and_save(const wits_services *services, void *context)
{
    (void)context;
    wits_clusters *clusters = NULL;
    wits_classifier *classifier = NULL;
    wits_policy *policy = NULL;
    double accuracy;
    wits_status status = fit_clusters(services, table, 30, 2, &clusters);
    status = status
                 ? status
                 : wits_classifier_validate(services, NULL, table, labels, 20, 3, 2, &accuracy, NULL, NULL);
    status = status ? status : wits_classifier_fit(services, NULL, table, labels, 20, 3, &classifier, NULL);
    status = status ? status : wits_policy_create(services, NULL, &policy, NULL);
    status = status ? status : wits_clusters_save(clusters, saved[0], 2000, &sizes[0], NULL);
    status = status ? status : wits_classifier_save(classifier, saved[1], 2000, &sizes[1], NULL);
    status = status ? status : wits_policy_save(policy, saved[2], 2000, &sizes[2], NULL);
    wits_clusters_destroy(clusters);
    wits_classifier_destroy(classifier);
    wits_policy_destroy(policy);
    return status;
}

static uint8_t saved_again[2000];

static wits_status load_any_model(const void *bytes, uint64_t size)
{
    wits_clusters *clusters = NULL;
    wits_classifier *classifier = NULL;
    wits_policy *policy = NULL;
    uint32_t answer;
    wits_status status = WITS_BAD_DATA;
    if (wits_clusters_load(NULL, bytes, size, &clusters, NULL) == WITS_OK) {
        status = wits_clusters_save(clusters, saved_again, 2000, &size, NULL);
        wits_clusters_learn(clusters, table, 2, &answer, NULL);
    } else if (wits_classifier_load(NULL, bytes, size, &classifier, NULL) == WITS_OK) {
        status = wits_classifier_save(classifier, saved_again, 2000, &size, NULL);
        wits_classifier_learn(classifier, table, 3, 0, NULL);
    } else if (wits_policy_load(NULL, bytes, size, &policy, NULL) == WITS_OK) {
        status = wits_policy_save(policy, saved_again, 2000, &size, NULL);
        wits_policy_choose(policy, 0, &answer, NULL);
    }
    wits_clusters_destroy(clusters);
    wits_classifier_destroy(classifier);
    wits_policy_destroy(policy);
    return status;
}

TEST(models_come_back_whole_and_survive_failures)
{
    draw_logistic_rows(2);
    fail_each_allocation(fit_and_save, NULL, 1);
    assert_ok(fit_and_save(NULL, NULL));
    for (int kind = 0; kind < 3; kind++) {
        assert_ok(load_any_model(saved[kind], sizes[kind]));
        assert_memory_equal(saved_again, saved[kind], sizes[kind]);
        damage_container(load_any_model, saved[kind], sizes[kind], 1000);
    }
}

TEST_MAIN(RUN(clusters_are_the_best_that_there_are), RUN(a_new_row_moves_its_centre),
          RUN(a_table_that_teaches_nothing_is_refused),
          RUN(the_classifier_finds_the_law_behind_its_rows_and_follows_a_change),
          RUN(validation_never_sees_the_rows_that_it_predicts),
          RUN(q_learning_finds_what_value_iteration_does),
          RUN(a_bandit_learns_a_tactic_for_each_opponent_and_notices_a_change),
          RUN(models_come_back_whole_and_survive_failures))
