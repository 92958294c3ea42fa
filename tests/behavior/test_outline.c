// What a debugger asks of a world: the nodes that run, and an end to the script.
#include "support/check.h"
#include "support/worlds.h"

#include <wits/character.h>

#include <stdio.h>
#include <string.h>

static void list_running(const wits_data *data, wits_node node, char *text, size_t size)
{
    size_t used = strlen(text);
    if (wits_data_number(data, wits_data_find(data, node, "running")) != 0)
        snprintf(text + used, size - used, "%s/", wits_data_text(data, wits_data_find(data, node, "label")));
    for (wits_node child = wits_data_first(data, wits_data_find(data, node, "children")); child;
         child = wits_data_next(data, child))
        list_running(data, child, text, size);
}

static void assert_running(wits_world *world, const char *wanted)
{
    wits_data *data;
    char text[256] = "";
    assert_ok(wits_data_create(NULL, &data, &test_error));
    assert_ok(wits_character_write_outline(world, actor_called(world, "a"), data, WITS_ROOT, &test_error));
    list_running(data, WITS_ROOT, text, sizeof text);
    wits_data_destroy(data);
    assert_string_equal(text, wanted);
}

TEST(the_outline_marks_what_runs)
{
    wits_world *world = world_from_yaml(NULL, 1,
                                        "objects: [{floor: [0, 0, 9, 9]}]\n"
                                        "behaviors: {b: {machine: {states: {\n"
                                        "  'R&\"D': {do: [{wait: 1}, {parallel: [{wait: 2}, {wait: 3}]}], "
                                        "transitions: [{if: time > 5, to: rest}]},\n"
                                        "  rest: {do: {wait: 9}}}}}}\n"
                                        "actors: [{name: a, behavior: b, at: [1, 0, 1]}]");
    assert_running(world, "");
    run_for(world, 0.5);
    assert_running(world, "machine/R&\"D/sequence/wait 1/");
    run_for(world, 1.5);
    assert_running(world, "machine/R&\"D/sequence/parallel/wait 2/wait 3/");
    run_for(world, 1.6);
    assert_running(world, "machine/R&\"D/sequence/parallel/wait 3/");
    run_for(world, 1);
    assert_running(world, "machine/R&\"D/");
    run_for(world, 1.4);
    assert_running(world, "machine/rest/wait 9/");
    wits_world_destroy(world);
}

TEST(a_dropped_script_runs_no_more)
{
    wits_world *world = world_from_yaml(NULL, 1,
                                        "actors: [{name: a, health: 100}]\n"
                                        "script: [{time: 0.5, every: 1, actor: a, damage: 1}]");
    run_for(world, 2);
    assert_ok(wits_world_drop_script(world, &test_error));
    run_for(world, 5);
    assert_near(wits_actor_health(world, actor_called(world, "a")), 98, 0);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(the_outline_marks_what_runs), RUN(a_dropped_script_runs_no_more))
