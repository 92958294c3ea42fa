// Everyone arrives, in time, without overlapping, leaving the navmesh or going too fast.
#include "support/check.h"
#include "support/crowds.h"

static crowd_verdict run_scene(crowd_kind kind, uint64_t seed, float hertz, float rest)
{
    static crowd_scene scene;
    crowd_scene_make(&scene, kind, seed);
    wits_world *world = crowd_scene_world(&scene, NULL, seed);
    crowd_verdict verdict = crowd_judge(world, hertz, scene.deadline + rest, rest, NULL);
    wits_world_destroy(world);
    assert_int_equal(verdict.arrived, scene.count);
    assert_int_equal(verdict.arrivals, scene.count);
    assert_at_most(verdict.last_arrival, scene.deadline);
    assert_at_most(verdict.overlap, 0.1);
    assert_at_most(verdict.off_mesh, 0.01);
    assert_at_most(verdict.speed, 1.001);
    assert_at_most(verdict.acceleration, 1.02);
    return verdict;
}

static void run_seeds(crowd_kind kind, uint32_t seeds)
{
    for (uint32_t seed = 0; seed < seeds; seed++)
        run_scene(kind, seed, seed % 2 ? 60 : 30, 0);
}

TEST(a_circle_of_100_crosses)
{
    run_seeds(CROWD_CIRCLE_100, CASES(2, 1));
}

TEST(a_circle_of_250_crosses)
{
    run_seeds(CROWD_CIRCLE_250, 1);
}

TEST(two_crowds_swap_through_a_door)
{
    run_seeds(CROWD_DOOR, CASES(2, 1));
}

TEST(four_groups_cross)
{
    run_seeds(CROWD_CROSSING, CASES(2, 1));
}

TEST(nobody_is_steered_off_a_bridge)
{
    run_seeds(CROWD_BRIDGE, CASES(6, 1));
}

TEST(mirror_images_take_turns_in_one_lane)
{
    run_seeds(CROWD_LANE_1, CASES(8, 1));
    run_seeds(CROWD_LANE_3, CASES(8, 1));
}

TEST(a_group_settles_at_a_shared_goal)
{
    for (uint32_t seed = 0; seed < CASES(4, 1); seed++) {
        crowd_verdict verdict = run_scene(CROWD_GATHERING, seed, seed % 2 ? 60 : 30, 6);
        assert_at_most(verdict.astray, 6);
        assert_at_most(verdict.unrest, 0);
    }
}

TEST_MAIN(RUN(a_circle_of_100_crosses), RUN(a_circle_of_250_crosses), RUN(two_crowds_swap_through_a_door),
          RUN(four_groups_cross), RUN(nobody_is_steered_off_a_bridge),
          RUN(mirror_images_take_turns_in_one_lane), RUN(a_group_settles_at_a_shared_goal))
