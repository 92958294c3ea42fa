// A large platform that is added in play is baked over several steps.
#include "crowd/walking.h"
#include "formats/meaning.h"
#include "support/levels.h"
#include "support/services.h"

#include <stdlib.h>

#define QUAY "objects: [{floor: [-20, 0, -0.1, 20]}]\nactors: [{name: boarder, at: [-9, 0, 9]}]"

static void add_barge(wits_world *world, wits_vec3 velocity)
{
    test_mesh mesh = {0};
    mesh_box(&mesh, 0, 0, 60, 60, -1, 0);
    for (uint32_t cabin = 0; cabin < 16; cabin++) {
        uint32_t row = cabin / 4;
        float x = 8 + 12 * (float)(cabin % 4), z = 8 + 12 * (float)row;
        mesh_box(&mesh, x, z, x + 5, z + 5, 0, 3);
    }
    wits_object_def def = wits_default_object_def();
    def.platform = 1;
    def.velocity = velocity;
    mesh_into_level(&mesh, wits_world_level(world), &def);
}

/// One is spawned on the barge as soon as that has been added, and one is sent aboard.
static wits_world *quay_with_barge(const wits_services *services, wits_vec3 velocity, wits_actor *sailor)
{
    wits_world *world = world_from_yaml(services, 1, QUAY);
    wits_budget_def budget = wits_default_budget_def();
    budget.work /= 5;
    assert_ok(wits_world_set_budget(world, &budget, &test_error));
    step_once(world);
    add_barge(world, velocity);
    *sailor = add_walker(world, wt_v3(55, 0, 55), wt_v3(42, 0, 54));
    if (wt_length3(velocity) == 0)
        assert_ok(wits_agent_go(world, actor_called(world, "boarder"), wt_v3(5, 0, 9), &test_error));
    return world;
}

static uint32_t backlog_of(const wits_world *world)
{
    wits_world_stats stats = {.size = sizeof stats};
    assert_ok(wits_world_get_stats(world, &stats, &test_error));
    return stats.backlog;
}

static uint32_t count_arrivals(wits_world *world, float seconds)
{
    uint32_t arrivals = 0;
    for (int step = 0; (float)step < 30 * seconds; step++) {
        step_once(world);
        assert_null(event_of(world, 0, WITS_EVENT_UNREACHABLE));
        arrivals += event_of(world, 0, WITS_EVENT_ARRIVED) != NULL;
    }
    return arrivals;
}

TEST(orders_wait_for_its_ground_and_are_then_carried_out)
{
    wits_actor sailor;
    wits_world *world = quay_with_barge(NULL, wt_v3(0, 0, 0), &sailor);
    assert_int_equal(count_arrivals(world, 0.1f), 0);
    assert_at_least(backlog_of(world), 1);
    assert_int_equal(count_arrivals(world, 12), 2);
    assert_int_equal(backlog_of(world), 0);
    assert_at_most(distance_to(world, sailor, 42, 54), 0.6);
    assert_at_most(distance_to(world, actor_called(world, "boarder"), 5, 9), 0.6);
    wits_world_destroy(world);
}

TEST(it_carries_its_riders_and_their_goals_meanwhile)
{
    wits_actor sailor;
    wits_world *world = quay_with_barge(NULL, wt_v3(30, 0, 0), &sailor);
    assert_int_equal(count_arrivals(world, 0.1f), 0);
    assert_at_least(backlog_of(world), 1);
    assert_at_most(distance_to(world, sailor, 55 + 30 * (float)wits_world_time(world) - 1, 55), 0.01);
    assert_int_equal(count_arrivals(world, 8), 1);
    assert_at_most(distance_to(world, sailor, 42 + 30 * (float)wits_world_time(world) - 1, 54), 0.6);
    wits_world_destroy(world);
}

TEST(saves_and_rollbacks_resume_at_any_point_of_its_bake)
{
    wits_actor sailor;
    wits_services threads = threaded_services(2);
    wits_world *world = quay_with_barge(NULL, wt_v3(0, 0, 0), &sailor);
    uint32_t turns = 0;
    for (; turns == 0 || backlog_of(world) > 0; turns++) {
        uint64_t size;
        void *snapshot = snapshot_of(world, &size);
        wits_world *copy = world_copy(&threads, world), *rebuilt = world_rebuilt(NULL, world);
        run_for(world, 2);
        run_for(copy, 2);
        uint64_t hash = wits_world_hash(world);
        assert_int_equal(wits_world_hash(copy), hash);
        assert_ok(wits_world_restore(world, snapshot, size, &test_error));
        run_for(world, 2);
        assert_int_equal(wits_world_hash(world), hash);
        assert_int_equal(count_arrivals(rebuilt, 12), 2);
        assert_ok(wits_world_restore(world, snapshot, size, &test_error));
        step_once(world);
        wits_world_destroy(copy);
        wits_world_destroy(rebuilt);
        free(snapshot);
    }
    assert_between(turns, 10, 100);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(orders_wait_for_its_ground_and_are_then_carried_out),
          RUN(it_carries_its_riders_and_their_goals_meanwhile),
          RUN(saves_and_rollbacks_resume_at_any_point_of_its_bake))
