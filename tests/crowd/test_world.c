// The crowd as a whole: planning, threads, memory, saving and bad input.
#include "crowd/walking.h"
#include "support/services.h"
#include "world/world.h"

#include <stdlib.h>

/// A little of everything.
static const char fair[] = "objects: [{floor: [-20, -12, 12, 12]}, {floor: [15, -12, 26, 12]}, {wall: [0, "
                           "-12, 0, -1]}, {wall: [0, 1, 0, 8]},"
                           " {wall: [0, 10, 0, 12]}]\n"
                           "links: [{from: [11, 0, 0], to: [16, 0, 0], two_way: true, capacity: 1}]\n"
                           "obstacles: [{name: door, at: [0, 1, 9], size: [0.4, 2, 2], carve: true},"
                           " {at: [-18, 1, -10], size: [2, 2, 1], carve: false, velocity: [1, 0, 1]}]\n"
                           "crowd: {planning_budget: 20000}\n"
                           "actors:\n"
                           "- {count: 12, at: [-8, 0, 0], goal: [21, 0, 0], area_costs: {jump: 3}}\n"
                           "- {count: 12, at: [6, 0, 0], go_by: [-20, 0, 0]}\n"
                           "- {count: 6, at: [-14, 0, 7], steer: {kind: wander}, flock: true}\n"
                           "- {name: chief, at: [6, 0, 8], goal: [-6, 0, 10]}\n"
                           "- {name: dog, at: [8, 0, 9], follow: chief}\n"
                           "- {name: page, at: [9, 0, 7], escort: {leader: chief, ahead: -2}}\n"
                           "script: [{time: 2, every: 4, obstacle: door, enabled: false}, {time: 4, every: "
                           "4, obstacle: door, enabled: true},"
                           " {time: 3, actor: dog, push: [5, 0, -5]}]\n";

static wits_world *town_with_walkers(const wits_services *services, float side, uint32_t count,
                                     wits_actor *actors)
{
    wits_world *world;
    test_mesh town = {0};
    assert_ok(wits_world_create(services, 1, &world, &test_error));
    mesh_town(&town, side);
    mesh_into_level(&town, wits_world_level(world), NULL);
    assert_ok(wits_world_bake(world, NULL, &test_error));
    wits_random random;
    wits_random_seed(&random, 1, 1);
    for (uint32_t i = 0; i < count; i++) {
        wits_spot start, goal;
        assert_ok(
            wits_navmesh_random_point(wits_world_navmesh(world, 0), NULL, &random, &start, &test_error));
        assert_ok(wits_navmesh_random_point(wits_world_navmesh(world, 0), NULL, &random, &goal, &test_error));
        actors[i] = add_walker(world, start.at, goal.at);
    }
    return world;
}

TEST(threads_and_lanes_change_no_bit)
{
    wits_services threaded = threaded_services(3);
    wits_actor actors[400];
    wits_world *one = town_with_walkers(NULL, 60, 400, actors), *many = world_copy(&threaded, one);
    many->env.wide = false;
    run_for(one, CASES(8, 2));
    run_for(many, CASES(8, 2));
    assert_int_equal(wits_world_hash(one), wits_world_hash(many));
    wits_world_destroy(one);
    wits_world_destroy(many);
}

static wits_world_stats stats_of(const wits_world *world)
{
    wits_world_stats stats = {.size = sizeof stats};
    assert_ok(wits_world_get_stats(world, &stats, &test_error));
    return stats;
}

TEST(planning_is_budgeted_and_fair_and_nobody_waits_to_move)
{
    wits_actor actors[200];
    wits_agent_state states[200];
    wits_world *world = town_with_walkers(NULL, 90, 200, actors);
    wits_crowd_def def = wits_default_crowd_def();
    def.planning_budget = 30000;
    assert_ok(wits_world_set_crowd(world, &def, &test_error));
    step_once(world);
    assert_between(stats_of(world).paths_planned, 1, 1000 / 15.0); // no path costs less than 15 units
    assert_int_equal(stats_of(world).paths_planned + stats_of(world).paths_pending, 200);
    assert_at_least(stats_of(world).agents_moving, 180);

    // Those in the lowest slots ask again at every step, and must not starve the rest.
    uint32_t pending = 1;
    for (int step = 0; pending > 0; step++) {
        assert_at_most(step, 90);
        for (uint32_t i = 0; i < 50; i++)
            assert_ok(
                wits_agent_go(world, actors[i], place_of(world, actors[50 + (i + step) % 100]), &test_error));
        step_once(world);
        assert_ok(wits_agent_get_states(world, actors, 200, states, sizeof *states, &test_error));
        pending = 0;
        for (uint32_t i = 50; i < 200; i++)
            pending += states[i].path == WITS_PATH_PENDING;
    }
    wits_world_destroy(world);
}

TEST(a_warmed_up_step_allocates_nothing)
{
    memory_count count = {0};
    wits_services services = counted_services(&count);
    static crowd_scene scene;
    crowd_scene_make(&scene, CROWD_DOOR, 1);
    wits_world *world = crowd_scene_world(&scene, &services, 1);
    wits_actor actors[CROWD_MOST];
    wits_world_actors(world, actors, CROWD_MOST, &scene.count);
    int64_t before = 0;
    for (int round = 0; round < 5; round++) {
        before = round == 3 ? count.allocations : before;
        assert_ok(wits_agent_go_many(world, actors, scene.count, round % 2 ? scene.starts : scene.goals,
                                     &test_error));
        run_for(world, CASES(15, 5));
    }
    assert_int_equal(count.allocations, before);
    wits_world_destroy(world);
    assert_int_equal(count.bytes, 0);
}

TEST(a_save_or_a_snapshot_resumes_exactly)
{
    wits_world *world = scene_of(fair);
    for (int round = 0; round < CASES(25, 5); round++) {
        uint64_t size;
        void *snapshot = snapshot_of(world, &size);
        wits_world *copy = world_copy(NULL, world);
        run_for(world, 1.1);
        run_for(copy, 1.1);
        uint64_t hash = wits_world_hash(world);
        assert_int_equal(wits_world_hash(copy), hash);
        run_for(world, 0.7);
        assert_ok(wits_world_restore(world, snapshot, size, &test_error));
        run_for(world, 1.1);
        assert_int_equal(wits_world_hash(world), hash);
        wits_world_destroy(copy);
        free(snapshot);
    }
    wits_world_destroy(world);
}

static wits_world *damaged_world;

static wits_status restore_and_run(const void *bytes, uint64_t size)
{
    wits_status status = wits_world_restore(damaged_world, bytes, size, NULL);
    for (int step = 0; step < 3 && status == WITS_OK; step++)
        wits_world_step(damaged_world, 0.1f, NULL);
    return status;
}

TEST(a_damaged_snapshot_crashes_nothing)
{
    damaged_world = scene_of(fair);
    run_for(damaged_world, 12);
    uint64_t size;
    void *snapshot = snapshot_of(damaged_world, &size);
    damage_container(restore_and_run, snapshot, size, CASES(3000, 1000));
    free(snapshot);
    wits_world_destroy(damaged_world);
}

static wits_status load_and_run(const wits_services *services, void *context)
{
    uint64_t size;
    void *bytes = saved_world(context, &size);
    wits_world *world = NULL;
    wits_status status = wits_world_load(services, bytes, size, &world, NULL);
    for (int step = 0; step < 10 && world; step++) {
        wits_status stepped = wits_world_step(world, 0.1f, NULL);
        status = status ? status : stepped;
    }
    wits_world_destroy(world);
    free(bytes);
    return status;
}

TEST(any_allocation_may_fail)
{
    wits_world *world = scene_of(fair);
    fail_each_allocation(load_and_run, world, CASES(1, 3));
    wits_world_destroy(world);
}

TEST(bad_arguments_are_refused_and_change_nothing)
{
    wits_world *world = scene_of(
        FIELD
        "actors: [{name: a, goal: [9, 0, 0]}, {name: gone}, {name: rock, at: [0, 0, 9], agent: false}]");
    wits_actor a = actor_called(world, "a"), gone = actor_called(world, "gone");
    assert_ok(wits_actor_destroy(world, gone, &test_error));
    uint64_t hash = wits_world_hash(world);
    wits_vec3 bad = {NAN, 0, 0}, points[2] = {{1, 0, 1}, {2, 0, 2}};
    wits_agent_def def = wits_default_agent_def();
    wits_agent_state found = {.size = sizeof found};
    def.speed = -1;
    assert_fails(wits_agent_set(world, a, &def, &test_error), WITS_INVALID_ARGUMENT, "speed");
    assert_fails(wits_agent_def_preset(&def, "chace", &test_error), WITS_NOT_FOUND, "chase");
    assert_fails(wits_agent_go(world, gone, points[0], &test_error), WITS_STALE_HANDLE, "actor");
    assert_fails(wits_agent_go(world, a, bad, &test_error), WITS_INVALID_ARGUMENT, "destination");
    assert_fails(wits_agent_go(NULL, a, points[0], &test_error), WITS_INVALID_ARGUMENT, "world");
    assert_fails(wits_agent_go_many(world, (wits_actor[]){a, gone}, 2, points, &test_error),
                 WITS_STALE_HANDLE, "item 1");
    assert_fails(wits_agent_push(world, a, bad, &test_error), WITS_INVALID_ARGUMENT, "velocity");
    assert_fails(wits_agent_drive(world, a, bad, &test_error), WITS_INVALID_ARGUMENT, "velocity");
    assert_fails(wits_agent_follow(world, a, a, &test_error), WITS_INVALID_ARGUMENT, "itself");
    assert_fails(wits_agent_escort(world, a, actor_called(world, "rock"), NAN, 0, &test_error),
                 WITS_INVALID_ARGUMENT, "ahead");
    assert_fails(wits_agent_form_up(world, a, &gone, 1, WITS_FORMATION_LINE, 2, &test_error),
                 WITS_STALE_HANDLE, "follower 0");
    assert_fails(wits_agent_get_state(world, actor_called(world, "rock"), &found, &test_error),
                 WITS_WRONG_STATE, "no agent");
    assert_int_equal(wits_world_hash(world), hash);
    wits_world_destroy(world);
    assert_fails(try_scene(FIELD "actors: [{avoid_areas: [lava]}]"), WITS_NOT_FOUND, "lava");
    assert_fails(try_scene(FIELD "actors: [{follow: nobody}]"), WITS_NOT_FOUND, "nobody");
}

TEST(steps_of_any_length_keep_bodies_apart)
{
    static const float steps[] = {1e30f, 0, 1e-30f, 1e-5f, 0.25f, 0.004f, 1};
    static crowd_scene scene;
    crowd_scene_make(&scene, CROWD_BRIDGE, 1);
    wits_world *world = crowd_scene_world(&scene, NULL, 1);
    wits_actor actors[CROWD_MOST];
    wits_vec3 places[CROWD_MOST];
    wits_world_actors(world, actors, CROWD_MOST, &scene.count);
    for (uint32_t step = 0; wits_world_time(world) < 70; step++) {
        assert_ok(wits_world_step(world, steps[step % WT_COUNT(steps)], &test_error));
        for (uint32_t i = 0; i < scene.count; i++)
            places[i] = place_of(world, actors[i]);
        assert_at_most(crowd_overlap(places, scene.count), 0.1);
    }
    for (uint32_t i = 0; i < scene.count; i++)
        assert_at_most(wt_distance3(places[i], scene.goals[i]), 1);
    wits_world_destroy(world);
}

TEST(agents_on_one_spot_or_off_the_mesh_disturb_nobody)
{
    static const char yaml[] =
        FIELD "actors: [{count: 12, at: [-18, 0, -18], circle: 5, go_across: [-18, 0, -18]}]";
    wits_world *calm = scene_of(yaml), *world = scene_of(yaml);
    wits_actor others[12], heap[60];
    wits_vec3 places[60];
    uint32_t count;
    wits_world_actors(world, others, 12, &count);
    for (uint32_t i = 0; i < 60; i++) {
        heap[i] = add_walker(world, wt_v3(15, 0, 15), wt_v3(15, 0, 15));
        if (i % 2)
            assert_ok(wits_agent_clear(world, heap[i], &test_error));
    }
    wits_actor lost = add_walker(world, wt_v3(5000, 0, 0), wt_v3(0, 0, 0));
    run_for(calm, 1.0 / 30);
    assert_string_equal(wits_world_word(world, await_event(world, lost, WITS_EVENT_UNREACHABLE, 0.03f).why),
                        "start_off_mesh");
    run_for(calm, 12);
    run_for(world, 12);
    for (uint32_t i = 0; i < count; i++)
        assert_near(wt_distance3(place_of(world, others[i]), place_of(calm, others[i])), 0, 0);
    for (uint32_t i = 0; i < 60; i++)
        places[i] = place_of(world, heap[i]);
    assert_at_most(crowd_overlap(places, 60), 0.1);
    assert_int_equal(state_of(world, lost).activity, WITS_AGENT_OFF_MESH);
    assert_near(place_of(world, lost).x, 5000, 0);
    assert_ok(wits_actor_warp(world, lost, wt_v3(3, 0, 0), &test_error));
    await_event(world, lost, WITS_EVENT_ARRIVED, 3);
    wits_world_destroy(calm);
    wits_world_destroy(world);
}

TEST(settings_come_from_presets_and_can_be_changed_on_the_way)
{
    wits_world *world = scene_of(FIELD "actors: [{name: a, preset: chase, speed: 7, goal: [25, 0, 0]}]");
    wits_actor actor = actor_called(world, "a");
    wits_agent_def def = {.size = sizeof def};
    assert_ok(wits_agent_get(world, actor, &def, &test_error));
    assert_near(def.speed, 7, 0);
    assert_near(def.acceleration, 12, 0);
    run_for(world, 1);
    assert_ok(try_command(world, "{actor: a, set: {preset: patrol}}"));
    run_for(world, 2);
    assert_near(state_of(world, actor).velocity.x, 2.5, 0.001);
    assert_ok(try_command(world, "{actor: a, damage: 1000}"));
    float x = place_of(world, actor).x;
    run_for(world, 1);
    assert_near(place_of(world, actor).x, x, 0);
    wits_world_destroy(world);
}

/// The steps until a company in one corner of a town all have paths to goals `spread` apart in the other.
static uint32_t steps_to_plan(const wits_world *town, float spread)
{
    wits_world *world = world_copy(NULL, town);
    wits_crowd_def def = wits_default_crowd_def();
    wits_filter anywhere = wits_default_filter();
    wits_spot start, goal;
    def.planning_budget = 3000;
    anywhere.snap = 20;
    assert_ok(wits_world_set_crowd(world, &def, &test_error));
    assert_ok(
        wits_navmesh_nearest(wits_world_navmesh(world, 0), &anywhere, wt_v3(1, 0, 1), &start, &test_error));
    assert_ok(wits_navmesh_nearest(wits_world_navmesh(world, 0), &anywhere, wt_v3(199, 0, 199), &goal,
                                   &test_error));
    for (uint32_t i = 0; i < 32; i++) {
        wits_actor actor = add_walker(world, wt_add3(start.at, wt_v3(0.1f * (float)i, 0, 0)),
                                      wt_raise(goal.at, spread * (float)i));
        assert_ok(wits_agent_stop(world, actor, &test_error));
    }
    uint32_t steps = 0;
    do {
        step_once(world);
    } while (++steps < 1000 && stats_of(world).paths_pending > 0);
    wits_world_destroy(world);
    return steps;
}

TEST(those_with_one_goal_share_a_search)
{
    wits_world *town = town_with_walkers(NULL, 200, 0, NULL);
    assert_at_most(steps_to_plan(town, 0), 0.7 * steps_to_plan(town, 0.001f));
    wits_world_destroy(town);
}

TEST(the_views_show_paths_and_who_waits)
{
    wits_world *world = scene_of(fair);
    wits_drawing *drawing;
    run_for(world, 4);
    assert_ok(wits_drawing_create(NULL, &drawing, &test_error));
    wits_drawing_clear(drawing, 1u << WITS_LAYER_PATHS | 1u << WITS_LAYER_AVOIDANCE);
    wits_world_draw(world, 0, drawing);
    uint32_t count, found = 0;
    const wits_key *keys = wits_drawing_keys(drawing, &count);
    for (uint32_t i = 0; i < count; i++)
        found += wt_choice_find("path|velocity|waiting its turn|right of way", keys[i].text) != WT_NONE;
    assert_int_equal(found, 4);
    wits_drawing_destroy(drawing);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(those_with_one_goal_share_a_search), RUN(the_views_show_paths_and_who_waits),
          RUN(threads_and_lanes_change_no_bit), RUN(planning_is_budgeted_and_fair_and_nobody_waits_to_move),
          RUN(a_warmed_up_step_allocates_nothing), RUN(a_save_or_a_snapshot_resumes_exactly),
          RUN(a_damaged_snapshot_crashes_nothing), RUN(any_allocation_may_fail),
          RUN(bad_arguments_are_refused_and_change_nothing), RUN(steps_of_any_length_keep_bodies_apart),
          RUN(agents_on_one_spot_or_off_the_mesh_disturb_nobody),
          RUN(settings_come_from_presets_and_can_be_changed_on_the_way))
