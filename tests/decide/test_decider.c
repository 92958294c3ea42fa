// Reading, reloading, saving, threads and failure.
#include "decide/rig.h"
#include "support/services.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char everything[] =
    "{actions: [door], behaviors: {"
    " nap: {tuning: {long: 2}, cooldown: 1, do: {wait: 0..long}},"
    " all: {blackboard: {n: 0, p: [1, 2, 3]}, team_blackboard: {sum: 0}, machine: {"
    "  any: [{if: chance(0.05), push: odd}], states: {"
    "   tree: {do: {parallel: [{use: nap}, {random_sequence: [{add: {n: 1, sum: n}}, {timeout: 1, do: "
    "door}]}]},"
    "    transitions: [{to: pick}]},"
    "   pick: {do: {learn: {x: {do: chance(0.3)}, y: {do: {choose: {z: {weight: 1, do: {wait: 0.3}}}}}}},"
    "    transitions: [{to: tree}]},"
    "   odd: {do: {utility: {u: {score: 0..1}, v: {score: sum}}}, transitions: [{if: time > 1, pop: "
    "true}]}}}}}}";

static wits_status build(const wits_services *services, uint32_t minds, wits_decider **decider)
{
    wits_data *data = NULL;
    wits_status status = wits_decider_create(services, 5, decider, NULL);
    status = status ? status : wits_data_create(services, &data, NULL);
    status = status ? status : wits_data_add_flow(data, WITS_ROOT, NULL, everything, NULL);
    status = status ? status : wits_decider_read(*decider, data, NULL);
    for (uint32_t i = 0; i < minds && status == WITS_OK; i++) {
        wits_mind_def def = {
            .size = sizeof def, .behavior = "all", .interval = 0.1f * (float)(i % 3), .team = i % 4};
        wits_mind mind;
        status = wits_mind_create(*decider, &def, &mind, NULL);
        status = status ? status : wits_mind_set_value(*decider, mind, "long", (float)(i % 5), NULL);
    }
    wits_data_destroy(data);
    return status;
}

static wits_status run_steps(wits_decider *decider, int steps)
{
    wits_status status = WITS_OK;
    for (int i = 0; i < steps && status == WITS_OK; i++)
        status = wits_decider_step(decider, 1 / 30.0f, NULL);
    return status;
}

static void *saved(const wits_decider *decider, uint64_t *size)
{
    assert_ok(wits_decider_save(decider, NULL, 0, size, &test_error));
    void *bytes = malloc(*size);
    assert_ok(wits_decider_save(decider, bytes, *size, size, &test_error));
    return bytes;
}

static wits_decider *copy_of(const wits_decider *decider)
{
    uint64_t size;
    void *bytes = saved(decider, &size);
    wits_decider *copy;
    assert_ok(wits_decider_load(NULL, bytes, size, &copy, &test_error));
    free(bytes);
    return copy;
}

TEST(threads_and_saves_change_nothing)
{
    wits_services threads = threaded_services(3);
    wits_decider *plain, *threaded;
    assert_ok(build(NULL, 1000, &plain));
    assert_ok(build(&threads, 1000, &threaded));
    assert_ok(run_steps(plain, 37));
    uint64_t early = wits_decider_hash(plain);
    wits_decider *copy = copy_of(plain);
    assert_ok(run_steps(plain, 100));
    assert_ok(run_steps(copy, 100));
    assert_ok(run_steps(threaded, 137));
    assert_true(wits_decider_hash(plain) != early);
    assert_true(wits_decider_hash(plain) == wits_decider_hash(copy));
    assert_true(wits_decider_hash(plain) == wits_decider_hash(threaded));
    wits_decider_destroy(plain);
    wits_decider_destroy(copy);
    wits_decider_destroy(threaded);
}

TEST(a_saved_wait_ends_when_it_would_have)
{
    rig r, resumed;
    rig_start(&r, NULL, "{machine: {states: {one: {do: {wait: 3}, transitions: [{to: two}]}, two: {}}}}");
    rig_run(&r, 1 + 5);
    resumed = (rig){.decider = copy_of(r.decider)};
    assert_string_equal(rig_run(&resumed, 6), "");
    assert_string_equal(rig_run(&resumed, 1), ">two");
    wits_decider_destroy(r.decider);
    wits_decider_destroy(resumed.decider);
}

static wits_status load_and_use(const void *bytes, uint64_t size)
{
    wits_decider *decider;
    wits_status status = wits_decider_load(NULL, bytes, size, &decider, NULL);
    if (status == WITS_OK) {
        run_steps(decider, 20);
        wits_decider_destroy(decider);
    }
    return status;
}

static wits_status whole_life(const wits_services *services, void *context)
{
    wits_decider *decider = NULL, *copy = NULL;
    uint64_t size = 0;
    wits_status status = build(services, 6, &decider);
    status = status ? status : run_steps(decider, 60);
    status = status ? status : wits_decider_save(decider, context, 1 << 16, &size, NULL);
    status = status ? status : wits_decider_load(services, context, size, &copy, NULL);
    wits_decider_destroy(decider);
    wits_decider_destroy(copy);
    return status;
}

TEST(damage_and_lack_of_memory_are_survived)
{
    static char buffer[1 << 16];
    wits_decider *decider;
    uint64_t size;
    assert_ok(build(NULL, 60, &decider));
    assert_ok(run_steps(decider, 50));
    void *bytes = saved(decider, &size);
    damage_container(load_and_use, bytes, size, CASES(2000, 600));
    free(bytes);
    wits_decider_destroy(decider);
    fail_each_allocation(whole_life, buffer, 1);
}

TEST(a_fault_is_refused_with_its_line_and_the_old_stays)
{
    static const char *const faults[][2] = {
        {"sequense: [a]", "did you mean \"sequence\""},
        {"sequence: [dor]", "did you mean \"door\""},
        {"sequence: []", "is empty"},
        {"if: flga and 1", "did you mean \"flag\""},
        {"if: 1 +", "ends where"},
        {"if: flag && flag", "an operator"},
        {"if: min(1)", "takes 2 numbers"},
        {"if: done", "only in a state"},
        {"wait: -1", "wait is -1"},
        {"{tuning: {t: 1e7}, wait: t}", "t is 1e+07"},
        {"{wait: 1, sequence: [a]}", "cannot stand beside"},
        {"timeout: 1", "\"do\" is missing"},
        {"set: {x: 1}", "unknown blackboard key"},
        {"use: test", "use itself"},
        {"{tuning: {time: 1}, a: 1}", "cannot name a value"},
        {"machine: {states: {idle: {transitions: [{to: idel}]}}}", "did you mean \"idle\""},
        {"machine: {states: {idle: {transitions: [{if: flag}]}}}", "needs one of"},
        {"machine: {any: [{to: idle, from: [x]}], states: {idle: {}}}", "unknown state \"x\""},
        {"choose: {x: {do: a}}", "\"weight\" is missing"},
    };
    rig r;
    rig_start(&r, NULL, "{a: -1}");
    rig_run(&r, 1);
    uint64_t hash = wits_decider_hash(r.decider);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char yaml[300];
        snprintf(yaml, sizeof yaml, "actions: [door]\nbehaviors:\n  test: %s%s%s\n",
                 faults[i][0][0] == '{' ? "" : "{", faults[i][0], faults[i][0][0] == '{' ? "" : "}");
        assert_int_not_equal(rig_read(r.decider, yaml), WITS_OK);
        if (!strstr(test_error.message, faults[i][1]) || test_error.line != 3)
            fail_msg("%s: line %u: %s", faults[i][0], test_error.line, test_error.message);
    }
    assert_fails(rig_read(r.decider, "behaviors: {other: {b: 1}}"), WITS_BAD_DATA, "still in use");
    assert_true(wits_decider_hash(r.decider) == hash);
    assert_string_equal(rig_run(&r, 2), "");
    wits_decider_destroy(r.decider);
}

TEST(a_reload_keeps_the_state_and_the_blackboard)
{
    const char *changed =
        "behaviors: {test: {tuning: {new: 1, kept: 5, plain: 6}, blackboard: {extra: 4, n: 0},"
        " machine: {states: {zero: {}, two: {do: {b: -1}}}}}}";
    rig r;
    rig_start(&r, NULL,
              "{tuning: {kept: 1, plain: 2}, blackboard: {n: 0}, machine: {states: {"
              " one: {do: {set: {n: 7}}, transitions: [{to: two}]}, two: {do: {a: -1}}}}}");
    assert_string_equal(rig_run(&r, 2), ">one +a >two");
    assert_ok(wits_mind_set_value(r.decider, r.mind, "kept", 3, &test_error));
    assert_ok(rig_read(r.decider, changed));
    assert_int_equal(r.actions[0].halts, 1);
    assert_string_equal(rig_run(&r, 2), "+b");
    assert_true(rig_value(&r, "n") == 7 && rig_value(&r, "extra") == 4);
    assert_true(rig_value(&r, "kept") == 3 && rig_value(&r, "plain") == 6);
    assert_ok(rig_read(r.decider, changed));
    assert_int_equal(r.actions[1].halts, 0);

    wits_error problem;
    uint32_t count;
    wits_decider_check(r.decider, &problem, 1, &count);
    assert_true(count == 1 && problem.line == 1 && strstr(problem.message, "\"two\""));
    wits_decider_destroy(r.decider);
}

static wits_outcome breed(void *context, const wits_call *call)
{
    for (int i = 0; i < 50; i++)
        rig_add_mind(context, "large", 0);
    assert_ok(wits_mind_set_value(context, call->self, "k", 9, &test_error));
    assert_fails(wits_mind_destroy(context, call->self, &test_error), WITS_WRONG_STATE, "callback");
    assert_fails(wits_decider_step(context, 1, &test_error), WITS_WRONG_STATE, "callback");
    return WITS_OUTCOME_SUCCESS;
}

TEST(a_callback_may_move_every_array)
{
    rig r = {0};
    assert_ok(wits_decider_create(NULL, 1, &r.decider, &test_error));
    assert_ok(wits_decider_bind_action(r.decider, "breed", breed, r.decider, &test_error));
    assert_ok(
        rig_read(r.decider,
                 "behaviors: {small: {tuning: {k: 1}, blackboard: {n: 0}, sequence: [breed, {add: {n: k}}]},"
                 " large: {parallel: [{wait: 9}, {wait: 9}, {wait: 9}, {wait: 9}]}}"));
    r.mind = rig_add_mind(r.decider, "small", 0);
    rig_run(&r, 4);
    assert_near(rig_value(&r, "n"), 36, 0);
    wits_decider_destroy(r.decider);
}

TEST(a_graph_has_each_transition_and_keeps_names_as_text)
{
    rig r;
    char text[2048];
    uint64_t size;
    rig_start(
        &r, NULL,
        "{machine: {any: [{if: flag, to: 'say \"hi\\N\"'}], states: {'say \"hi\\N\"': {do: {wait: 0.25},"
        " transitions: [{push: b, why: a&b}]}, b: {do: {door: [1, 2]}}}}}");
    assert_fails(wits_decider_graph(r.decider, "test", text, 10, &size, &test_error), WITS_BUFFER_TOO_SMALL,
                 "bytes");
    assert_ok(wits_decider_graph(r.decider, "test", text, sizeof text, &size, &test_error));
    assert_int_equal(size, strlen(text) + 1);
    const char *wanted[] = {
        "say \\\"hi\\\\N\\\"\"", "push: a&amp;b", "wait 0.25", "door 1, 2", "any state", "\"flag\""};
    for (int i = 0; i < 6; i++)
        assert_non_null(strstr(text, wanted[i]));
    wits_decider_destroy(r.decider);
}

TEST(flow_text_is_refused_with_its_place)
{
    static const char *const faults[] = {"{a: 1,\n b}",    "{a: [1,\n 2}", "{a:\n 'x}",
                                         "{a: 1,\n a: 2}", "{a: 1}\n x",   "\n[1]"};
    for (int i = 0; i < 6; i++) {
        wits_data *data;
        assert_ok(wits_data_create(NULL, &data, &test_error));
        assert_fails(wits_data_add_flow(data, WITS_ROOT, NULL, faults[i], &test_error), WITS_BAD_DATA, "");
        assert_int_equal(test_error.line, 2);
        wits_data_destroy(data);
    }
}

TEST_MAIN(RUN(threads_and_saves_change_nothing), RUN(a_saved_wait_ends_when_it_would_have),
          RUN(damage_and_lack_of_memory_are_survived),
          RUN(a_fault_is_refused_with_its_line_and_the_old_stays),
          RUN(a_reload_keeps_the_state_and_the_blackboard), RUN(a_callback_may_move_every_array),
          RUN(a_graph_has_each_transition_and_keeps_names_as_text), RUN(flow_text_is_refused_with_its_place))
