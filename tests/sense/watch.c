#include "sense/watch.h"

wits_world *world;
wits_event logged[4096];
uint32_t logged_count;

void stage(const char *yaml)
{
    wits_world_destroy(world);
    world = NULL;
    world = world_from_yaml(NULL, 1, yaml);
}

void watch(double seconds)
{
    logged_count = 0;
    for (long steps = lround(seconds * 30); steps > 0; steps--) {
        uint32_t count;
        assert_ok(wits_world_step(world, STEP, &test_error));
        const wits_event *events = wits_world_events(world, &count);
        assert_true(logged_count + count <= sizeof logged / sizeof *logged);
        for (uint32_t i = 0; i < count; i++)
            logged[logged_count++] = events[i];
    }
}

void command(const char *yaml)
{
    assert_ok(try_command(world, yaml));
}

wits_actor who(const char *name)
{
    return actor_called(world, name);
}

uint32_t tally(wits_event_type type)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < logged_count; i++)
        count += logged[i].type == type;
    return count;
}

wits_event sole(wits_event_type type)
{
    assert_int_equal(tally(type), 1);
    uint32_t i = 0;
    while (logged[i].type != type)
        i++;
    return logged[i];
}

uint32_t percept_count(const char *actor, wits_sense sense)
{
    uint32_t count;
    assert_ok(wits_actor_percepts(world, who(actor), 1u << sense, NULL, NULL, 0, &count, &test_error));
    return count;
}

wits_percept percept_of(const char *actor, wits_sense sense)
{
    wits_percept percept;
    uint32_t count;
    assert_ok(wits_actor_percepts(world, who(actor), 1u << sense, NULL, &percept, 1, &count, &test_error));
    assert_int_equal(count, 1);
    return percept;
}

wits_memory memory_of(const char *actor, const char *target)
{
    wits_memory memory = {.confidence = -1};
    wits_actor_recall(world, who(actor), who(target), NULL, &memory);
    return memory;
}
