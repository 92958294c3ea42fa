// One agent: its settings, its orders, and its path as the world changes.
#include "crowd/walking.h"

#define TWO_DOORS                                                                                            \
    "objects: [{floor: [-15, -15, 15, 15]}, {wall: [0, -15, 0, -1]}, {wall: [0, 1, 0, 9]},"                  \
    " {wall: [0, 11, 0, 15]}]\n"

TEST(it_takes_the_time_that_its_speed_and_acceleration_give)
{
    for (int hertz = 10; hertz < 300; hertz *= 3) {
        wits_world *world =
            scene_of(FIELD "actors: [{at: [-10, 0, 0], goal: [10, 0, 0], speed: 4, acceleration: 2}]");
        crowd_verdict verdict = crowd_judge(world, (float)hertz, 20, 1, NULL);
        assert_int_equal(verdict.arrivals, 1);
        assert_near(verdict.last_arrival, 19.5 / 4 + 4.0 / 2, 0.3);
        assert_near(verdict.speed, 1, 0.001);
        assert_at_most(verdict.acceleration, 1.02);
        assert_between(verdict.astray, 0.4, 0.5);
        assert_at_most(verdict.unrest, 0);
        wits_world_destroy(world);
    }
}

TEST(it_stops_at_its_stopping_distance_or_runs_through)
{
    wits_world *world =
        scene_of(FIELD "actors:\n"
                       "- {name: exact, at: [0, 0, 0], goal: [10, 0, 0], stopping_distance: 0}\n"
                       "- {name: boss, at: [0, 0, 8], goal: [10, 0, 8], preset: boss}\n"
                       "- {name: runner, at: [0, 0, 16], goal: [10, 0, 16], auto_braking: false}");
    await_event(world, actor_called(world, "runner"), WITS_EVENT_ARRIVED, 5);
    assert_near(state_of(world, actor_called(world, "runner")).velocity.x, 3.5, 0.01);
    run_for(world, 3);
    assert_at_most(distance_to(world, actor_called(world, "exact"), 10, 0), 0.03);
    assert_int_equal(state_of(world, actor_called(world, "exact")).activity, WITS_AGENT_ARRIVED);
    assert_between(distance_to(world, actor_called(world, "boss"), 10, 8), 3.9, 4);
    wits_world_destroy(world);
}

TEST(turning_does_not_depend_on_the_frame_rate)
{
    for (int hertz = 10; hertz < 300; hertz *= 3) {
        wits_world *world =
            scene_of(FIELD "actors: [{name: a, facing: [1, 0, 0], goal: [-20, 0, 1], angular_speed: 90}]");
        for (int step = 0; step < hertz; step++)
            assert_ok(wits_world_step(world, 1.0f / (float)hertz, &test_error));
        wits_actor actor = actor_called(world, "a");
        assert_near(state_of(world, actor).facing.x, 0, 0.001);
        assert_near(state_of(world, actor).facing.z, 1, 0.001);
        assert_ok(wits_agent_face(world, actor, wt_v3(0, 0, -5), &test_error));
        run_for(world, 2.1);
        assert_near(state_of(world, actor).facing.z, -1, 1e-6);
        assert_near(state_of(world, actor).velocity.x, -3.5, 0.05);
        wits_world_destroy(world);
    }
}

TEST(a_fast_agent_does_not_shuttle_at_corners)
{
    static const float rates[] = {10, 30, 240};
    for (uint32_t i = 0; i < WT_COUNT(rates); i++) {
        wits_world *world =
            scene_of("objects: [{cell: 2, grid: ['.....#.....', '####.#.###.', '####.#.###.', '####...###.', "
                     "'##########.',"
                     " '#####......']}]\n"
                     "actors: [{name: a, at: [1, 0, 1], goal: [11, 0, 11], speed: 30, acceleration: 10000}]");
        wits_actor actor = actor_called(world, "a");
        wits_pathfinder *finder;
        wits_path path = {.size = sizeof path};
        wits_path_def def = {.size = sizeof def, .from = {1, 0, 1}, .to = {11, 0, 11}, .exact = 1};
        assert_ok(wits_pathfinder_create(NULL, &finder, &test_error));
        assert_ok(wits_path_find(finder, wits_world_navmesh(world, 0), NULL, &def, &path, &test_error));
        wits_pathfinder_destroy(finder);
        float left = path.length * 1.01f;
        uint32_t arrivals = 0;
        while (wits_world_time(world) < path.length / 30 + 0.5) {
            assert_ok(wits_world_step(world, 1 / rates[i], &test_error));
            assert_at_most(state_of(world, actor).remaining, left + 1e-4);
            left = state_of(world, actor).remaining;
            arrivals += event_of(world, actor, WITS_EVENT_ARRIVED) != NULL;
        }
        assert_int_equal(arrivals, 1);
        wits_world_destroy(world);
    }
}

TEST(distance_left_is_never_zero_or_stale_while_a_path_is_pending)
{
    wits_world *world = scene_of(TWO_DOORS "actors: [{name: a, at: [-5, 0, -8], goal: [-4, 0, -8]}]");
    wits_actor actor = actor_called(world, "a");
    run_for(world, 2);
    assert_ok(wits_agent_go(world, actor, wt_v3(5, 0, -8), &test_error));
    wits_agent_state now = state_of(world, actor);
    assert_int_equal(now.path, WITS_PATH_PENDING);
    assert_int_equal(now.activity, WITS_AGENT_WALKING);
    assert_near(now.remaining, 5 - now.at.x, 0.001);

    step_once(world);
    now = state_of(world, actor);
    wits_corner corners[16];
    uint32_t count;
    assert_ok(wits_agent_corners(world, actor, corners, 16, &count, &test_error));
    float length = 0;
    for (uint32_t i = 1; i < count; i++)
        length += wt_flat_distance(corners[i - 1].at, corners[i].at);
    assert_int_equal(now.path, WITS_PATH_COMPLETE);
    assert_between(length, 17, 19.5);
    assert_near(now.remaining, length, 0.001);
    assert_near(now.next_corner.z, corners[1].at.z, 0);
    assert_near(wt_length3(now.desired_velocity), 3.5, 0.001);
    wits_world_destroy(world);
}

TEST(it_stops_resumes_clears_and_warps)
{
    wits_world *world =
        scene_of(FIELD "actors: [{name: a, at: [-20, 0, 0], goal: [20, 0, 0], base_offset: 1}]");
    wits_actor actor = actor_called(world, "a");
    run_for(world, 2);
    assert_ok(try_command(world, "{actor: a, stop: true}"));
    run_for(world, 1);
    wits_agent_state stopped = state_of(world, actor);
    run_for(world, 6);
    assert_true(stopped.stopped && !state_of(world, actor).stuck);
    assert_near(place_of(world, actor).x, stopped.at.x, 0);
    assert_near(place_of(world, actor).y, 1, 0.05);
    assert_ok(wits_agent_resume(world, actor, &test_error));
    assert_ok(wits_actor_warp(world, actor, wt_v3(20, 1.5f, 10), &test_error));
    assert_near(place_of(world, actor).y, 1, 0.05);
    assert_near(await_event(world, actor, WITS_EVENT_ARRIVED, 4).at.z, 0.5, 0.1);

    assert_ok(wits_agent_go(world, actor, wt_v3(0, 0, 0), &test_error));
    run_for(world, 2);
    assert_ok(wits_agent_clear(world, actor, &test_error));
    float x = place_of(world, actor).x;
    run_for(world, 3);
    assert_near(place_of(world, actor).x, x - 3.5 * 3.5 / 16, 0.1);
    assert_int_equal(state_of(world, actor).activity, WITS_AGENT_IDLE);
    assert_int_equal(state_of(world, actor).path, WITS_PATH_INVALID);
    wits_world_destroy(world);
}

TEST(the_same_destination_at_every_step_arrives_once)
{
    wits_world *world = scene_of(TWO_DOORS "actors: [{name: a, at: [-5, 0, -8]}]\n"
                                           "script: [{time: 0, every: 0.01, actor: a, go: [5, 0, -8]}]");
    assert_int_equal(crowd_judge(world, 30, 12, 0, NULL).arrivals, 1);
    wits_world_destroy(world);
}

TEST(it_takes_another_way_when_a_door_shuts_and_goes_on_when_one_opens)
{
    wits_world *world =
        scene_of(TWO_DOORS "obstacles:\n"
                           "- {name: near, at: [0, 1, 0], size: [0.4, 2, 2], carve: true, enabled: false}\n"
                           "- {name: far, at: [0, 1, 10], size: [0.4, 2, 2], carve: true, enabled: false}\n"
                           "actors: [{name: a, at: [-12, 0, 0], goal: [12, 0, 0]}]");
    wits_actor actor = actor_called(world, "a");
    run_for(world, 0.5);
    assert_ok(try_command(world, "{obstacle: near, enabled: true}"));
    run_for(world, 1.2);
    assert_at_least(state_of(world, actor).next_corner.z, 9);
    assert_ok(try_command(world, "{obstacle: far, enabled: true}"));
    wits_event event = await_event(world, actor, WITS_EVENT_UNREACHABLE, 1.2f);
    assert_string_equal(wits_world_word(world, event.why), "cut_off");
    assert_int_equal(crowd_judge(world, 30, 6, 0, NULL).arrivals, 0);
    assert_int_equal(state_of(world, actor).activity, WITS_AGENT_UNREACHABLE);
    assert_int_equal(state_of(world, actor).path, WITS_PATH_PARTIAL);
    assert_at_most(distance_to(world, actor, 0, 0), 1.5);
    assert_ok(try_command(world, "{obstacle: near, enabled: false}"));
    await_event(world, actor, WITS_EVENT_ARRIVED, 6);
    wits_world_destroy(world);
}

TEST(without_repathing_a_broken_path_is_the_end)
{
    wits_world *world = scene_of(
        TWO_DOORS "actors: [{name: a, at: [-12, 0, 0], goal: [12, 0, 0], auto_repath: false}]\n"
                  "script: [{time: 0.5, add_obstacle: {at: [0, 1, 0], size: [1, 2, 2], carve: true}}]");
    wits_event event = await_event(world, 0, WITS_EVENT_UNREACHABLE, 3);
    assert_string_equal(wits_world_word(world, event.why), "path_broken");
    run_for(world, 3);
    assert_at_most(place_of(world, event.actor).x, -1);
    wits_world_destroy(world);
}

TEST(a_goal_straight_below_is_reached_by_the_stairs)
{
    wits_world *world = scene_of("objects: [{floor: [0, 0, 30, 10]}, {floor: [0, 0, 10, 10], at: [0, 3, 0]},"
                                 " {ramp: {from: [20, 0, 2], to: [10, 3, 2], width: 3}}]\n"
                                 "actors: [{name: a, at: [3, 3, 7], goal: [3, 0, 7]}]");
    wits_event event = await_event(world, 0, WITS_EVENT_ARRIVED, 16);
    assert_near(event.at.y, 0, 0.1);
    assert_at_least(event.time, 7);
    wits_world_destroy(world);
}

TEST(it_keeps_to_its_own_areas_and_costs)
{
    wits_world *world =
        scene_of(FIELD "areas: {water: 1}\nvolumes: [{area: water, at: [0, 0, 0], size: [6, 2, 40]}]\n"
                       "actors:\n- {name: wader, at: [-10, 0, 0], goal: [10, 0, 0]}\n"
                       "- {name: cat, at: [-10, 0, 4], goal: [10, 0, 4], avoid_areas: [water]}\n"
                       "- {name: dandy, at: [-10, 0, -4], goal: [10, 0, -4], area_costs: {water: 50}}");
    for (int step = 0; step < 15 * 30; step++) {
        step_once(world);
        wits_vec3 cat = place_of(world, actor_called(world, "cat")),
                  dandy = place_of(world, actor_called(world, "dandy"));
        assert_true(fabsf(cat.x) > 2.8f || cat.z > 19.8f);
        assert_true(fabsf(dandy.x) > 2.5f || dandy.z < -19.5f);
        assert_near(place_of(world, actor_called(world, "wader")).z, 0, 0.5);
    }
    assert_at_most(distance_to(world, actor_called(world, "cat"), 10, 4), 0.5);
    assert_at_most(distance_to(world, actor_called(world, "dandy"), 10, -4), 0.5);
    assert_ok(wits_agent_go(world, actor_called(world, "cat"), wt_v3(0, 0, 0), &test_error));
    assert_string_equal(wits_world_word(world, await_event(world, 0, WITS_EVENT_UNREACHABLE, 1).why),
                        "masked_area");
    wits_world_destroy(world);
}

TEST(it_keeps_its_goal_when_the_game_owns_its_position)
{
    wits_world *world = scene_of(
        TWO_DOORS "actors: [{name: a, at: [-10, 0, -8], goal: [10, 0, -8], update_position: false}]");
    wits_actor actor = actor_called(world, "a");
    wits_pose pose = {.at = {-10, 0, -8}};
    for (int step = 0; !event_of(world, actor, WITS_EVENT_ARRIVED); step++) {
        assert_at_most(step, 14 * 30);
        step_once(world);
        wits_agent_state now = state_of(world, actor);
        assert_near(wt_flat_distance(now.at, pose.at), 0, 0);
        pose.at = wt_along3(pose.at, now.velocity, 0.8f / 30);
        if (step == 90)
            pose.at.z += 3;
        assert_ok(wits_actor_set_pose(world, actor, &pose, &test_error));
    }
    assert_at_most(distance_to(world, actor, 10, -8), 0.55);
    wits_world_destroy(world);
}

TEST(a_push_throws_it_but_not_through_walls)
{
    wits_world *world =
        scene_of(TWO_DOORS "actors: [{name: open, at: [-12, 0, 5]}, {name: walled, at: [-1.5, 0, -8]}]");
    assert_ok(try_command(world, "{actor: open, push: [10, 0, 0]}"));
    assert_ok(try_command(world, "{actor: walled, push: [200, 0, 0]}"));
    run_for(world, 4);
    assert_near(place_of(world, actor_called(world, "open")).x, -10, 0.4);
    assert_between(place_of(world, actor_called(world, "walled")).x, -1, -0.5);
    wits_world_destroy(world);
}

static wits_world *world_of_boxes(uint64_t seed)
{
    wits_world *world;
    test_mesh mesh = {0};
    assert_ok(wits_world_create(NULL, seed, &world, &test_error));
    seed % 2 ? mesh_random(&mesh, seed, 50) : mesh_random_flat(&mesh, seed, 50);
    mesh_into_level(&mesh, wits_world_level(world), NULL);
    assert_ok(wits_world_bake(world, NULL, &test_error));
    return world;
}

static wits_vec3 reachable_point(const wits_navmesh *mesh, wits_random *random, wits_vec3 from)
{
    wits_spot spot;
    wits_bool reachable = 0;
    for (int tries = 0; tries < 200 && !reachable; tries++) {
        assert_ok(wits_navmesh_random_point(mesh, NULL, random, &spot, &test_error));
        assert_ok(wits_navmesh_reachable(mesh, NULL, from, spot.at, &reachable, &test_error));
    }
    return reachable ? spot.at : from;
}

TEST(on_random_levels_it_walks_about_the_shortest_way)
{
    for (uint64_t seed = 0; seed < CASES(10, 2); seed++) {
        wits_world *world = world_of_boxes(seed);
        const wits_navmesh *mesh = wits_world_navmesh(world, 0);
        wits_random random;
        wits_spot start;
        wits_random_seed(&random, seed, 0);
        assert_ok(wits_navmesh_random_point(mesh, NULL, &random, &start, &test_error));
        wits_actor actor = add_walker(world, start.at, start.at);
        for (int trip = 0; trip < 15; trip++) {
            assert_ok(wits_agent_go(world, actor, reachable_point(mesh, &random, place_of(world, actor)),
                                    &test_error));
            step_once(world);
            if (state_of(world, actor).activity == WITS_AGENT_ARRIVED)
                continue;
            crowd_verdict verdict =
                crowd_judge(world, 30, state_of(world, actor).remaining / 3.5f * 1.15f + 2, 0, NULL);
            assert_int_equal(verdict.arrivals, 1);
            assert_at_most(verdict.off_mesh, 0.01);
            assert_at_most(verdict.speed, 1.001);
            assert_at_most(verdict.acceleration, 1.02);
        }
        wits_world_destroy(world);
    }
}

TEST(pursuit_never_pauses)
{
    for (uint64_t seed = 0; seed < CASES(8, 2); seed += 2) {
        wits_world *world = world_of_boxes(seed);
        const wits_navmesh *mesh = wits_world_navmesh(world, 0);
        wits_random random;
        wits_spot start;
        wits_random_seed(&random, seed, 1);
        assert_ok(wits_navmesh_nearest(mesh,
                                       &(wits_filter){.size = sizeof(wits_filter), .areas = ~0u, .snap = 50},
                                       wt_v3(2, 0, 2), &start, &test_error));
        wits_actor hunter = add_walker(world, start.at, start.at);
        wits_actor quarry = add_walker(world, reachable_point(mesh, &random, start.at), start.at);
        wits_agent_def slow = wits_default_agent_def();
        slow.speed = 2.5f;
        assert_ok(wits_agent_set(world, quarry, &slow, &test_error));
        for (int step = 0; wt_distance3(place_of(world, hunter), place_of(world, quarry)) > 2; step++) {
            assert_at_most(step, 40 * 30);
            if (step % 150 == 0)
                assert_ok(
                    wits_agent_go(world, quarry, reachable_point(mesh, &random, start.at), &test_error));
            assert_ok(wits_agent_go(world, hunter, place_of(world, quarry), &test_error));
            step_once(world);
            assert_at_least(wt_length3(state_of(world, hunter).desired_velocity), 2);
        }
        wits_world_destroy(world);
    }
}

TEST(it_follows_an_actor_until_that_is_gone)
{
    wits_world *world = scene_of(TWO_DOORS "actors: [{name: dog, at: [-12, 0, -12], follow: owner},"
                                           " {name: owner, at: [-5, 0, -8], goal: [10, 0, -10], speed: 2}]");
    wits_actor dog = actor_called(world, "dog"), owner = actor_called(world, "owner");
    assert_at_most(crowd_judge(world, 30, 18, 100, NULL).overlap, 0.1);
    assert_between(wt_distance3(place_of(world, dog), place_of(world, owner)), 1, 2);
    assert_at_most(distance_to(world, owner, 10, -10), 0.7);
    assert_int_equal(state_of(world, dog).activity, WITS_AGENT_ARRIVED);
    assert_ok(wits_actor_destroy(world, owner, &test_error));
    step_once(world);
    assert_int_equal(state_of(world, dog).activity, WITS_AGENT_IDLE);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(it_takes_the_time_that_its_speed_and_acceleration_give),
          RUN(it_stops_at_its_stopping_distance_or_runs_through),
          RUN(turning_does_not_depend_on_the_frame_rate), RUN(a_fast_agent_does_not_shuttle_at_corners),
          RUN(distance_left_is_never_zero_or_stale_while_a_path_is_pending),
          RUN(it_stops_resumes_clears_and_warps), RUN(the_same_destination_at_every_step_arrives_once),
          RUN(it_takes_another_way_when_a_door_shuts_and_goes_on_when_one_opens),
          RUN(without_repathing_a_broken_path_is_the_end),
          RUN(a_goal_straight_below_is_reached_by_the_stairs), RUN(it_keeps_to_its_own_areas_and_costs),
          RUN(it_keeps_its_goal_when_the_game_owns_its_position), RUN(a_push_throws_it_but_not_through_walls),
          RUN(on_random_levels_it_walks_about_the_shortest_way), RUN(pursuit_never_pauses),
          RUN(it_follows_an_actor_until_that_is_gone))
