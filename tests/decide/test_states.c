#include "decide/rig.h"

#include <string.h>

TEST(a_machine_exits_enters_and_says_why)
{
    rig r;
    rig_start(&r, NULL,
              "{machine: {any: [{if: flag(1), to: dead}], states: {"
              " idle: {enter: a, do: {b: -1}, exit: c, transitions: [{if: time >= 1, to: work, why: bored}]},"
              " work: {do: {d: [1, 1]}, transitions: [{if: succeeded, to: dead}, {to: idle}]},"
              " dead: {enter: e}}}}");
    assert_string_equal(rig_run(&r, 4), "+a =a +b >idle");
    assert_string_equal(rig_run(&r, 1), "-b +c =c +d >work");
    assert_string_equal(r.why, "bored");
    assert_string_equal(rig_run(&r, 1), "=d +a =a +b >idle");
    r.flags[1] = 1;
    assert_string_equal(rig_run(&r, 5), "-b +c =c +e =e >dead");
    assert_string_equal(r.why, "flag(1)");
    wits_decider_destroy(r.decider);
}

TEST(nested_states_are_left_from_the_inside_out)
{
    rig r;
    rig_start(&r, NULL,
              "{machine: {states: {"
              " calm: {transitions: [{if: flag, to: fight, why: attacked}]},"
              " fight: {exit: a, transitions: [{if: not flag, to: calm}, {if: failed, to: beaten}],"
              "  do: {machine: {start: jab, states: {"
              "   hook: {transitions: [{if: flag(2), finish: failure}]},"
              "   jab: {do: {b: -1}, exit: c, transitions: [{if: flag(1), to: hook}]}}}}},"
              " beaten: {}}}}");
    rig_run(&r, 1);
    r.flags[0] = 1;
    assert_string_equal(rig_run(&r, 2), "+b >fight.jab");
    assert_string_equal(r.why, "attacked");
    r.flags[0] = 0;
    assert_string_equal(rig_run(&r, 2), "-b +c =c +a =a >calm");
    r.flags[0] = r.flags[1] = r.flags[2] = 1;
    assert_string_equal(rig_run(&r, 4), "+b >fight.jab -b +c =c >fight.hook +a =a >beaten");
    r.flags[1] = r.flags[2] = 0;
    assert_ok(wits_mind_enter(r.decider, r.mind, "fight.hook", &test_error));
    assert_string_equal(rig_run(&r, 2), ">fight.hook");
    assert_fails(wits_mind_enter(r.decider, r.mind, "clam", &test_error), WITS_NOT_FOUND, "\"calm\"");
    wits_decider_destroy(r.decider);
}

TEST(a_stack_goes_back_the_way_it_came)
{
    rig r;
    rig_start(&r, NULL,
              "{machine: {any: [{if: flag == 1, push: talk}, {if: flag == 2, push: duck}, {if: flag == 3, "
              "pop: true}],"
              " states: {walk: {transitions: [{to: rest, if: true}]}, rest: {}, talk: {}, duck: {}}}}");
    assert_string_equal(rig_run(&r, 2), ">walk >rest");
    for (int i = 0; i < 100; i++) { // however often, each stands on the stack once
        r.flags[0] = (float)(1 + i % 2);
        assert_string_equal(rig_run(&r, 2), i % 2 ? ">duck" : ">talk");
    }
    r.flags[0] = 3;
    assert_string_equal(rig_run(&r, 5), ">talk >duck >rest >walk");
    wits_decider_destroy(r.decider);
}

TEST(utility_approaches_backs_off_or_does_neither)
{
    rig r;
    rig_start(&r, NULL,
              "{tuning: {aggression: 0.5, caution: 0.5, R: 10}, inertia: 0.1, utility: {"
              " approach: {score: (flag <= R) * (aggression * (1 - flag / R) - caution * flag / R)},"
              " back_off: {score: (flag <= R) * (caution * flag / R - aggression * (1 - flag / R))},"
              " neither: {score: flag > R}}}");
    const float distances[] = {2, 5.2f, 4.8f, 5.4f, 5.6f, 4.6f, 4.4f, 11};
    const char *logs[] = {">approach", "", "", "", ">back_off", "", ">approach", ">neither"};
    for (int i = 0; i < 8; i++) {
        r.flags[0] = distances[i];
        assert_string_equal(rig_run(&r, 1), logs[i]);
    }
    assert_ok(wits_mind_set_value(r.decider, r.mind, "R", 100, &test_error));
    assert_string_equal(rig_run(&r, 1), ">approach");
    assert_fails(wits_mind_set_value(r.decider, r.mind, "R", -1, &test_error), WITS_INVALID_ARGUMENT,
                 "R is -1");
    wits_decider_destroy(r.decider);
}

TEST(a_weighted_choice_keeps_its_odds_and_its_beat)
{
    rig r;
    rig_start(&r, NULL,
              "{every: 2, choose: {attack: {weight: 30, do: a}, defend: {weight: 20, do: b},"
              " move: {weight: 40, do: c}, idle: {weight: 10, do: d}, never: {weight: 0, do: e}}}");
    for (int i = 0; i < 4000; i++) {
        assert_non_null(strchr(rig_run(&r, 1), '+'));
        assert_string_equal(rig_run(&r, 7), "");
    }
    const int wanted[] = {1200, 800, 1600, 400};
    for (int i = 0; i < 4; i++)
        assert_near(r.actions[i].starts, wanted[i], 90);
    assert_int_equal(r.actions[4].starts, 0);
    wits_decider_destroy(r.decider);
}

static int tries_in_rounds(rig *r, const char *opponent, int best, int rounds)
{
    int before = r->actions[best].starts;
    for (int i = 0; i < 3; i++)
        r->flags[i] = i == best ? 0.8f : 0.3f;
    assert_ok(wits_mind_set_opponent(r->decider, r->mind, opponent, &test_error));
    rig_run(r, rounds);
    return r->actions[best].starts - before;
}

TEST(it_learns_which_tactic_beats_which_opponent)
{
    rig r;
    rig_start(&r, NULL,
              "{learn: {rush: {do: [a, chance(flag(0))]}, flank: {do: [b, chance(flag(1))]},"
              " snipe: {do: [c, chance(flag(2))]}}}");
    tries_in_rounds(&r, "ogre", 2, 100);
    tries_in_rounds(&r, "elf", 0, 100);
    assert_at_least(tries_in_rounds(&r, "ogre", 2, 100), 85);
    assert_at_least(tries_in_rounds(&r, "elf", 0, 100), 85);
    tries_in_rounds(&r, "elf", 1, 150); // the elf changes its ways
    assert_at_least(tries_in_rounds(&r, "elf", 1, 100), 80);

    wits_lesson lesson;
    assert_ok(wits_mind_destroy(r.decider, r.mind, &test_error));
    assert_ok(wits_mind_lesson(r.decider, rig_add_mind(r.decider, "test", 0), "snipe", "ogre", &lesson,
                               &test_error));
    assert_at_least(lesson.tries, 150);
    assert_near(lesson.reward, 0.8, 0.2);
    assert_ok(wits_mind_lesson(r.decider, rig_add_mind(r.decider, "test", 1), "snipe", "ogre", &lesson,
                               &test_error));
    assert_int_equal(lesson.tries, 0);
    wits_decider_destroy(r.decider);
}

TEST(a_team_shares_its_blackboard_from_the_next_step)
{
    rig r;
    rig_start(&r, NULL,
              "{blackboard: {seen: -1}, team_blackboard: {calls: 10}, sequence: [{add: {calls: 1}}, {set: "
              "{seen: calls}}]}");
    wits_mind first = r.mind, friend = rig_add_mind(r.decider, "test", 0),
              foe = rig_add_mind(r.decider, "test", 1);
    rig_run(&r, 3);
    const wits_mind minds[] = {first, friend, foe};
    for (int i = 0; i < 3; i++) {
        r.mind = minds[i];
        assert_near(rig_value(&r, "calls"), i < 2 ? 16 : 13, 0);
        assert_near(rig_value(&r, "seen"), i < 2 ? 14 : 12, 0);
    }
    wits_decider_destroy(r.decider);
}

static float count_call(void *context, const wits_call *call)
{
    (void)call;
    return (float)++*(int *)context;
}

TEST(a_slow_mind_thinks_seldom_but_ends_its_wait_on_time)
{
    wits_decider *decider;
    int calls = 0;
    assert_ok(wits_decider_create(NULL, 1, &decider, &test_error));
    assert_ok(wits_decider_bind_condition(decider, "counted", count_call, &calls, &test_error));
    assert_ok(rig_read(
        decider, "behaviors: {slow: {machine: {states: {"
                 "one: {do: {wait: 10.05}, transitions: [{if: counted and done, to: two}]}, two: {}}}}}"));
    wits_mind_def def = {.size = sizeof def, .behavior = "slow", .interval = 1};
    wits_mind mind;
    assert_ok(wits_mind_create(decider, &def, &mind, &test_error));
    int steps = 0;
    for (; strcmp(wits_mind_state(decider, mind), "two") != 0; steps++)
        assert_ok(wits_decider_step(decider, 0.01f, &test_error));
    assert_int_equal(steps, 1006);
    assert_between(calls, 11, 14);
    wits_decider_destroy(decider);
}

TEST_MAIN(RUN(a_machine_exits_enters_and_says_why), RUN(nested_states_are_left_from_the_inside_out),
          RUN(a_stack_goes_back_the_way_it_came), RUN(utility_approaches_backs_off_or_does_neither),
          RUN(a_weighted_choice_keeps_its_odds_and_its_beat),
          RUN(it_learns_which_tactic_beats_which_opponent),
          RUN(a_team_shares_its_blackboard_from_the_next_step),
          RUN(a_slow_mind_thinks_seldom_but_ends_its_wait_on_time))
