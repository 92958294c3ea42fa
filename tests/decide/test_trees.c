#include "decide/rig.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include <wits/random.h>

static void assert_runs(const char *behavior, int steps, const char *log)
{
    rig r;
    rig_start(&r, NULL, behavior);
    assert_string_equal(rig_run(&r, steps), log);
    wits_decider_destroy(r.decider);
}

TEST(composites_run_their_children_in_order)
{
    assert_runs("{sequence: [a, {b: 1}, {c: -1}]}", 3, "+a =a +b =b +c");
    assert_runs("{sequence: [{a: [0, 1]}, b]}", 2, "+a =a +a =a");
    assert_runs("{selector: [{a: [1, 1]}, {b: -1}, c]}", 3, "+a =a +b");
    assert_runs("{sequence: [{parallel: [{a: 1}, {b: 2}]}, {c: -1}]}", 4, "+a +b =a =b +c");
    assert_runs("{sequence: [{parallel: [{a: 3}, {b: 1}], need: any}, {c: -1}]}", 4, "+a +b =b -a +c");
    assert_runs("{selector: [{parallel: [{a: 3}, {b: [1, 1]}]}, {c: -1}]}", 4, "+a +b =b -a +c");
    assert_runs("{selector: [{parallel: [{a: [0, 1]}, b], need: first}, {c: -1}]}", 2, "+a =a +c");
    assert_runs("{sequence: [{parallel: [{a: [0, 1]}, b, {c: 1}], need: 2}, {d: -1}]}", 2,
                "+a =a +b =b +c =c +d");
}

TEST(decorators_change_what_their_child_gives)
{
    assert_runs("{selector: [{invert: a}, {b: -1}]}", 2, "+a =a +b");
    assert_runs("{sequence: [{succeed: {a: [0, 1]}}, {b: -1}]}", 2, "+a =a +b");
    assert_runs("{sequence: [{repeat: 3, do: a}, {b: -1}]}", 5, "+a =a +a =a +a =a +b");
    assert_runs("{selector: [{retry: 2, do: {a: [1, 1]}}, {b: -1}]}", 5, "+a =a +a =a +b");
    assert_runs("{selector: [{timeout: 0.5, do: {a: -1}}, {b: -1}]}", 2, "+a");
    assert_runs("{selector: [{timeout: 0.5, do: {a: -1}}, {b: -1}]}", 3, "+a -a +b");
    assert_runs("{selector: [{cooldown: 0.75, do: a}, b]}", 4, "+a =a +b =b +b =b +a =a");
    assert_runs("{sequence: [{until: time >= 0.75, do: {a: -1}}, {b: -1}]}", 3, "+a -a +b");
}

TEST(an_interrupted_branch_is_halted_once_and_says_why)
{
    rig r;
    rig_start(&r, NULL, "{reactive_sequence: [flag, {selector: [{repeat: forever, do: [a, {b: -1}]}]}]}");
    r.flags[0] = 1;
    assert_string_equal(rig_run(&r, 3), "+a =a +b");
    r.flags[0] = 0;
    assert_string_equal(rig_run(&r, 3), "-b");
    assert_string_equal(r.why, "not flag");
    r.flags[0] = 1;
    assert_string_equal(rig_run(&r, 3), "+a =a +b");
    assert_ok(wits_mind_destroy(r.decider, r.mind, &test_error));
    assert_int_equal(r.actions[1].halts, 2);
    wits_decider_destroy(r.decider);
}

TEST(a_higher_branch_takes_over_and_gives_back)
{
    rig r;
    rig_start(&r, NULL,
              "{reactive_selector: [{name: fight, while: flag, do: {a: -1}}, {name: rest, b: -1}]}");
    assert_string_equal(rig_run(&r, 3), "+b >rest");
    r.flags[0] = 1;
    assert_string_equal(rig_run(&r, 3), "+a -b >fight");
    assert_string_equal(wits_mind_state(r.decider, r.mind), "fight");
    r.flags[0] = 0;
    assert_string_equal(rig_run(&r, 3), "-a +b >rest");
    assert_string_equal(r.why, "not flag");
    wits_decider_destroy(r.decider);
}

TEST(composites_are_whole_on_their_hundredth_run)
{
    rig r;
    rig_start(
        &r, NULL,
        "{sequence: [{repeat: 100, do: [{parallel: [{a: 1}, {b: 2}]}, {selector: [{c: [1, 1]}, d, e]}]},"
        " {f: -1}]}");
    rig_run(&r, 500);
    const int starts[] = {100, 100, 100, 100, 0, 1};
    for (int i = 0; i < 6; i++) {
        assert_int_equal(r.actions[i].starts, starts[i]);
        assert_int_equal(r.actions[i].halts, 0);
    }
    wits_decider_destroy(r.decider);
}

TEST(random_composites_take_every_order_alike)
{
    rig r;
    rig_start(&r, NULL, "{random_sequence: [a, b, c]}");
    int orders[3][3] = {{0}};
    for (int round = 0; round < 1200; round++) {
        const char *log = rig_run(&r, 1);
        orders[log[1] - 'a'][log[7] - 'a']++;
    }
    for (int first = 0; first < 3; first++) {
        for (int second = 0; second < 3; second++)
            assert_near(orders[first][second], first == second ? 0 : 200, 45);
    }
    assert_int_equal(r.actions[2].starts, 1200);
    wits_decider_destroy(r.decider);
    rig_start(&r, NULL, "{random_selector: [a, b, {c: [0, 1]}]}");
    rig_run(&r, 1000);
    assert_int_equal(r.actions[0].starts + r.actions[1].starts, 1000);
    assert_near(r.actions[2].starts, 333, 50);
    wits_decider_destroy(r.decider);
}

// Each letter is used once, so that its starts and ends can be paired.
static void write_random_node(char **text, wits_random *random, int first, int count)
{
    static const char *const wraps[][2] = {{"{invert: ", "}"},
                                           {"{repeat: 2, do: ", "}"},
                                           {"{retry: 3, do: ", "}"},
                                           {"{timeout: 1, do: ", "}"},
                                           {"{cooldown: 1, do: ", "}"},
                                           {"{while: flag(1), do: ", "}"},
                                           {"{until: flag(2), do: ", "}"},
                                           {"{name: n, if: flag(3), do: ", "}"},
                                           {"", ""}};
    static const char *const pairs[][3] = {
        {"{sequence: [", ", ", "]}"},
        {"{selector: [", ", ", "]}"},
        {"{reactive_sequence: [", ", ", "]}"},
        {"{reactive_selector: [", ", ", "]}"},
        {"{random_sequence: [", ", ", "]}"},
        {"{parallel: [", ", ", "]}"},
        {"{need: any, parallel: [", ", ", "]}"},
        {"{utility: {x: {score: flag, do: ", "}, y: {score: flag(1), do: ", "}}}"},
        {"{every: 0.5, choose: {x: {weight: 1, do: ", "}, y: {weight: flag, do: ", "}}}"},
        {"{learn: {x: {do: ", "}, y: {do: ", "}}}"},
        {"{machine: {states: {x: {transitions: [{if: flag, push: y}], do: ",
         "}, y: {transitions: [{pop: true}, {if: flag(2), finish: failure}], do: ", "}}}}"}};
    const char *const *wrap = wraps[wits_random_int(random, 0, 8)];
    *text += sprintf(*text, "%s", wrap[0]);
    if (count == 1) {
        int updates = wits_random_int(random, -1, 3);
        *text += sprintf(*text, "{%c: [%d, %d]}", 'a' + first, updates, wits_random_int(random, 0, 1));
    } else {
        const char *const *pair = pairs[wits_random_int(random, 0, 10)];
        int left = wits_random_int(random, 1, count - 1);
        *text += sprintf(*text, "%s", pair[0]);
        write_random_node(text, random, first, left);
        *text += sprintf(*text, "%s", pair[1]);
        write_random_node(text, random, first + left, count - left);
        *text += sprintf(*text, "%s", pair[2]);
    }
    *text += sprintf(*text, "%s", wrap[1]);
}

TEST(in_any_tree_every_start_has_one_end_or_halt)
{
    for (uint64_t seed = 0; seed < CASES(1500, 200); seed++) {
        char behavior[2048], *end = behavior;
        wits_random random;
        wits_random_seed(&random, seed, 0);
        write_random_node(&end, &random, 0, 6);
        rig r;
        rig_start(&r, NULL, behavior);
        for (int step = 0; step <= 40; step++) {
            r.flags[wits_random_int(&random, 0, 3)] = step % 3 != 0;
            if (step < 40)
                rig_run(&r, 1);
            else
                assert_ok(wits_mind_destroy(r.decider, r.mind, &test_error));
            for (int i = 0; i < 6; i++)
                assert_between(r.actions[i].starts - r.actions[i].ends - r.actions[i].halts, 0, step < 40);
        }
        wits_decider_destroy(r.decider);
    }
}

static float worked_out(const char *formula)
{
    char behavior[300];
    snprintf(behavior, sizeof behavior,
             "{tuning: {k: 3}, blackboard: {x: 0, p: [1, 2, 3], q: [4, 6, 3]}, set: {x: '%s'}}", formula);
    rig r;
    rig_start(&r, NULL, behavior);
    r.flags[1] = NAN;
    rig_run(&r, 1);
    float value = rig_value(&r, "x");
    wits_decider_destroy(r.decider);
    return value;
}

TEST(formulas_agree_with_c)
{
    assert_near(worked_out("1 + 2 * k - 8 / 4 / 2"), 1 + 2 * 3 - 8.0 / 4 / 2, 0);
    assert_near(worked_out("-(1 - k) * -2.5e1"), -(1 - 3) * -2.5e1, 0);
    assert_near(worked_out("not k < 2 and 1 == 1 or false"), 1, 0);
    assert_near(worked_out("(k >= 3) + (k > 3) + (k != 3) + (k <= 3)"), 2, 0);
    assert_near(worked_out("k / 0 + flag(1)"), 0, 0);
    assert_near(worked_out("1e18 * 1e18 - 1e18 * 1e18"), 0, 0);
    assert_near(worked_out("distance(p, q) + p.y"), 7, 0);
    assert_near(worked_out("clamp(k, 0, 2) + abs(-1) + min(1, k) + max(1, k)"), 7, 0);
    assert_near(worked_out("power(k, 2.5)"), pow(3, 2.5), 1e-5);
    assert_near(worked_out("ramp(k, 10, 0)"), 0.7, 1e-6);
    assert_near(worked_out("smooth(1, 0, 4)"), 0.15625, 1e-6);
    assert_near(worked_out("logistic(k, 2, 1.5)"), 1 / (1 + exp(-1.5)), 1e-6);
    assert_near(worked_out("bell(k, 2, 2)"), exp(-0.125), 1e-6);
    assert_between(worked_out("k..k + 1"), 3, 4);
}

TEST(an_action_without_a_callback_runs_until_it_is_reported)
{
    rig r;
    uint32_t count;
    rig_start(&r, NULL, "{selector: [{while: not flag, do: [{door: [7, 8]}, {a: -1}]}, {b: -1}]}");
    rig_run(&r, 1);
    const wits_event *event = wits_decider_events(r.decider, &count);
    assert_true(count == 1 && event->type == WITS_EVENT_ACTION_STARTED && event->actor == r.mind);
    assert_true(event->amount == 7 && event->via.y == 8);
    assert_string_equal(wits_decider_word(r.decider, event->name), "door");
    assert_string_equal(rig_run(&r, 20), "");
    assert_ok(wits_mind_report(r.decider, r.mind, "door", WITS_OUTCOME_SUCCESS, &test_error));
    assert_string_equal(rig_run(&r, 1), "+a");
    assert_fails(wits_mind_report(r.decider, r.mind, "door", WITS_OUTCOME_SUCCESS, &test_error),
                 WITS_WRONG_STATE, "door");

    r.mind = rig_add_mind(r.decider, "test", 0);
    rig_run(&r, 1);
    r.flags[0] = 1;
    rig_run(&r, 1);
    event = wits_decider_events(r.decider, &count) + 1;
    assert_true(count == 2 && event->type == WITS_EVENT_ACTION_HALTED && event->actor == r.mind);
    assert_fails(wits_mind_report(r.decider, r.mind, "door", WITS_OUTCOME_FAILURE, &test_error),
                 WITS_WRONG_STATE, "door");
    wits_decider_destroy(r.decider);
}

TEST_MAIN(RUN(composites_run_their_children_in_order), RUN(decorators_change_what_their_child_gives),
          RUN(an_interrupted_branch_is_halted_once_and_says_why),
          RUN(a_higher_branch_takes_over_and_gives_back), RUN(composites_are_whole_on_their_hundredth_run),
          RUN(random_composites_take_every_order_alike), RUN(in_any_tree_every_start_has_one_end_or_halt),
          RUN(formulas_agree_with_c), RUN(an_action_without_a_callback_runs_until_it_is_reported))
