// A point finds the ground on its own side of every wall and floor.
#include "nav/nav_kit.h"
#include "support/files.h"

#include <wits/host/import.h>
#include <wits/path.h>

/// A world whose level is drawn in a frame that is turned and moved at random.
typedef struct lot {
    wits_world *world;
    wits_navmesh *mesh;
    float degrees;
    wits_vec3 offset;
} lot;

static lot begin_lot(uint64_t seed)
{
    wits_random random = random_from(seed);
    lot made = {.degrees = seed ? wits_random_float(&random, 0, 360) : 0};
    made.offset = seed ? random_point_in(&random, 40, 0, 0) : wt_v3(0, 0, 0);
    assert_ok(wits_world_create(NULL, seed, &made.world, &test_error));
    return made;
}

static wits_vec3 turned(wits_vec3 point, float degrees)
{
    float c = (float)wt_cos(degrees * WT_RADIANS), s = (float)wt_sin(degrees * WT_RADIANS);
    return wt_v3(c * point.x - s * point.z, point.y, s * point.x + c * point.z);
}

static wits_vec3 on_lot(const lot *place, float x, float y, float z)
{
    return wt_add3(turned(wt_v3(x, y, z), place->degrees), place->offset);
}

static wits_vec3 off_lot(const lot *place, wits_vec3 point)
{
    return turned(wt_sub3(point, place->offset), -place->degrees);
}

static void lot_add_box(lot *place, float x0, float z0, float x1, float z1, float y0, float y1)
{
    test_mesh triangles = {0};
    mesh_box(&triangles, x0, z0, x1, z1, y0, y1);
    mesh_place(&triangles, 0, place->degrees, place->offset);
    mesh_into_level(&triangles, wits_world_level(place->world), NULL);
}

static void lot_bake(lot *place)
{
    assert_ok(wits_world_bake(place->world, NULL, &test_error));
    place->mesh = wits_world_navmesh(place->world, 0);
}

static void lot_rebake(lot *place)
{
    assert_ok(wits_navmesh_rebake(place->mesh, wits_world_level(place->world), &test_error));
}

static void lot_add_crate(lot *place, wits_vec3 center, wits_vec3 sides)
{
    site both = {wits_world_level(place->world), place->mesh};
    site_add_crate(&both, on_lot(place, center.x, center.y, center.z), sides, -place->degrees);
    lot_rebake(place);
}

static wits_vec3 ground_for(const lot *place, float x, float y, float z)
{
    wt_place found;
    assert_true(wt_nav_find_ground(place->mesh, on_lot(place, x, y, z), 2, WITS_ALL_AREAS, false, &found));
    return off_lot(place, found.at);
}

static uint32_t exit_pauses;

// A candidate at a time, and in one go: both must find the same.
static bool find_exit(const wits_navmesh *mesh, wits_vec3 feet, wt_place *found)
{
    wt_ground_search slice = {.paused = true}, whole = {.limit = UINT64_MAX};
    wt_place in_slices;
    bool has_exit = false;
    for (; slice.paused; exit_pauses += slice.paused) {
        slice = (wt_ground_search){.tried = slice.tried};
        has_exit = wt_nav_find_exit(mesh, feet, 30, &slice, &in_slices);
    }
    assert_int_equal(wt_nav_find_exit(mesh, feet, 30, &whole, found), has_exit);
    assert_int_equal(slice.tried, whole.tried);
    assert_true(!has_exit || wt_distance3(found->at, in_slices.at) == 0);
    return has_exit;
}

static wits_vec3 exit_from(const lot *place, float x, float y, float z)
{
    wt_place found;
    assert_true(find_exit(place->mesh, on_lot(place, x, y, z), &found));
    return off_lot(place, found.at);
}

// Two rooms, with a wall from x = 0 to 0.2.
static lot two_rooms(uint64_t seed)
{
    lot place = begin_lot(seed);
    lot_add_box(&place, -10, -8, 10, 8, -1, 0);
    lot_add_box(&place, 0, -8, 0.2f, 8, 0, 3);
    return place;
}

TEST(a_goal_on_a_desk_by_a_wall_is_in_the_desks_room)
{
    for (uint64_t seed = 0; seed < CASES(12, 3); seed++) {
        lot place = two_rooms(seed);
        float depth = seed % 2 ? 0.9f : 0.7f;
        lot_add_box(&place, -depth, -2, 0, 2, 0, 0.8f);
        lot_bake(&place);
        for (uint32_t i = 0; i < 3; i++) { // on it, in it, and over it
            wits_vec3 ground = ground_for(&place, -0.1f, i == 0 ? 0.8f : i == 1 ? 0 : 1.2f, 0);
            assert_near(ground.x, -depth - 0.5f, 0.12);
            assert_near(ground.y, 0, 0.05);
        }
        wits_navmesh *alone = nav_copy(place.mesh);
        assert_true(nav_reaches(alone, on_lot(&place, -8, 0, 0), on_lot(&place, -0.1f, 0.8f, 0)));
        assert_true(nav_reaches(alone, on_lot(&place, 8, 0, 0), on_lot(&place, 0.25f, 0.8f, 0)));
        wits_navmesh_destroy(alone);
        wits_bool reachable;
        assert_ok(wits_navmesh_reachable(place.mesh, NULL, on_lot(&place, -8, 0, 0),
                                         on_lot(&place, -0.1f, 0.8f, 0), &reachable, &test_error));
        assert_true(reachable);
        wits_world_destroy(place.world);
    }
}

TEST(a_point_under_a_ceiling_stays_on_its_storey)
{
    for (uint64_t seed = 0; seed < CASES(6, 2); seed++) {
        lot place = begin_lot(seed);
        lot_add_box(&place, -10, -8, 10, 8, -1, 0);
        lot_add_box(&place, 0, -8, 0.2f, 8, 0, 2.2f);
        lot_add_box(&place, -10, -8, 10, 8, 2.2f, 2.4f);
        lot_bake(&place);
        assert_near(ground_for(&place, -4, 1.8f, 0).y, 0, 0.05);
        assert_near(ground_for(&place, -0.05f, 1.8f, 0).y, 0, 0.05);
        assert_true(ground_for(&place, -0.05f, 1.8f, 0).x < 0);
        place.mesh->level = NULL; // as with a .nav file alone
        assert_near(ground_for(&place, -0.05f, 1.8f, 0).y, 0, 0.05);
        wits_world_destroy(place.world);
    }
}

TEST(a_point_sunk_in_a_dais_or_a_hill_comes_up)
{
    lot place = begin_lot(0);
    lot_add_box(&place, -10, -8, 10, 8, -1, 0);
    lot_add_box(&place, -3, -3, 3, 3, 0, 1);
    test_mesh hill = {0};
    mesh_terrain(&hill, 20, 0, 50, 30, 30, hill_height);
    mesh_into_level(&hill, wits_world_level(place.world), NULL);
    lot_bake(&place);
    assert_at_most(wt_distance3(ground_for(&place, 0, 0, 0), wt_v3(0, 1, 0)), 0.05);
    for (int i = 0; i < 18; i++) {
        float x = 22 + 1.5f * (float)i;
        assert_at_most(
            wt_flat_distance(ground_for(&place, x, hill_height(x, 15) - 1.2f, 15), wt_v3(x, 0, 15)), 0.01);
    }
    wits_world_destroy(place.world);
}

TEST(one_under_a_crate_by_a_wall_gets_out_on_its_own_side)
{
    for (uint64_t seed = 0; seed < CASES(12, 4); seed++) {
        lot place = two_rooms(seed);
        lot_bake(&place);
        if (seed % 2) {
            lot_add_box(&place, -3, -3, 0, 3, 0, 2);
            lot_rebake(&place);
        } else {
            lot_add_crate(&place, wt_v3(-1.6f, 1, 0), wt_v3(3, 2, 6));
            place.mesh->level = seed % 4 ? NULL : place.mesh->level;
        }
        wits_vec3 way_out = exit_from(&place, -0.6f, 0, 0);
        assert_true(way_out.x < 0);
        assert_near(way_out.y, 0, 0.05);
        assert_true(seed % 2 || ground_for(&place, -0.6f, 0, 0).x < 0);
        wits_world_destroy(place.world);
    }
}

TEST(one_under_a_crate_upstairs_stays_upstairs)
{
    for (uint64_t seed = 0; seed < CASES(6, 2); seed++) {
        lot place = begin_lot(seed);
        lot_add_box(&place, -10, -10, 10, 10, -1, 0);
        lot_add_box(&place, -10, -10, 1, 10, 2.2f, 2.4f);
        lot_bake(&place);
        lot_add_crate(&place, wt_v3(-1, 3.4f, 0), wt_v3(7, 2, 7));
        place.mesh->level = seed % 2 ? NULL : place.mesh->level;
        assert_near(exit_from(&place, 0, 2.4f, 0).y, 2.4, 0.05);
        wits_world_destroy(place.world);
    }
}

TEST(one_under_a_crate_or_a_box_passes_no_rail_and_no_high_kerb)
{
    for (uint64_t seed = 0; seed < CASES(8, 4); seed++) {
        lot place = begin_lot(seed);
        lot_add_box(&place, -10, -8, 10, 8, -1, 0);
        if (seed % 4 < 2)
            lot_add_box(&place, 0, -8, 0.05f, 8, 0.9f, 1.1f);
        else
            lot_add_box(&place, 0, -8, 10, 8, 0, 0.44f);
        lot_bake(&place);
        if (seed % 2)
            lot_add_box(&place, -3, -3, -0.1f, 3, 0, 2);
        else
            lot_add_crate(&place, wt_v3(-1.6f, 1, 0), wt_v3(3, 2, 6));
        lot_rebake(&place);
        assert_true(exit_from(&place, -0.6f, 0, 0).x < 0);
        wits_world_destroy(place.world);
    }
}

TEST(one_under_a_box_on_a_hill_gets_out)
{
    lot place = begin_lot(0);
    wits_level *level = wits_world_level(place.world);
    test_mesh hill = {0};
    mesh_hill(&hill, 30);
    mesh_into_level(&hill, level, NULL);
    lot_bake(&place);
    for (uint32_t i = 0; i < CASES(8, 2); i++) {
        float x = 10 + 1.3f * (float)i, y = hill_height(x, 15), tall = 0.7f + 0.1f * (float)i;
        wits_object box;
        assert_ok(wits_level_add_box(level, NULL, wt_v3(x, y + tall / 2, 15), wt_v3(3, tall, 4), &box,
                                     &test_error));
        lot_rebake(&place);
        wits_vec3 way_out = exit_from(&place, x, y, 15);
        assert_at_most(wt_flat_distance(way_out, wt_v3(x, 0, 15)), 2.7);
        assert_ok(wits_level_remove_object(level, box, &test_error));
    }
    wits_world_destroy(place.world);
}

TEST(one_in_a_filled_closet_has_no_way_out)
{
    lot place = two_rooms(1);
    lot_add_box(&place, -3.2f, -8, -3, 8, 0, 3);
    lot_bake(&place);
    lot_add_box(&place, -3, -8, 0, 8, 0, 2);
    lot_rebake(&place);
    wt_place found;
    exit_pauses = 0;
    assert_false(find_exit(place.mesh, on_lot(&place, -1, 0, 0), &found));
    assert_true(exit_pauses > 0);
    wits_world_destroy(place.world);
}

TEST(one_whose_floor_is_taken_finds_the_floor_below)
{
    lot place = begin_lot(0);
    lot_add_box(&place, -10, -10, 10, 10, -1, 0);
    lot_bake(&place);
    assert_at_most(wt_distance3(exit_from(&place, 2, 4, 3), wt_v3(2, 0, 3)), 0.05);
    wt_place found;
    assert_false(find_exit(place.mesh, wt_v3(14, 4, 3), &found));
    wits_world_destroy(place.world);
}

// The oracle is the navmesh as it was before the drop: the way out must have been a straight walk on it.
TEST(things_dropped_in_a_real_level_put_nobody_across_a_wall)
{
    lot place = begin_lot(0);
    wits_level *level = wits_world_level(place.world);
    assert_ok(wits_level_import(level, data_path("levels/alphacorp.obj"), NULL, &test_error));
    lot_bake(&place);
    wits_navmesh *before = nav_copy(place.mesh);
    wits_pathfinder *finder;
    assert_ok(wits_pathfinder_create(NULL, &finder, &test_error));
    wits_random random = random_from(7);
    uint32_t drops = CASES(300, 60), exits = 0;
    for (uint32_t i = 0; i < drops; i++) {
        wits_spot spot;
        assert_ok(wits_navmesh_random_point(before, NULL, &random, &spot, &test_error));
        wits_vec3 sides = wt_add3(random_point_in(&random, 3, 1, 2), wt_v3(0.5f, 0, 0.5f));
        site both = {level, place.mesh};
        wits_obstacle crate = 0;
        wits_object box = 0;
        if (i % 30)
            crate = site_add_crate(&both, wt_raise(spot.at, sides.y / 2), sides, (float)i * 37);
        else
            assert_ok(
                wits_level_add_box(level, NULL, wt_raise(spot.at, sides.y / 2), sides, &box, &test_error));
        lot_rebake(&place);
        wt_place found;
        if (find_exit(place.mesh, spot.at, &found)) {
            exits++;
            wits_path_def query = wits_default_path_def();
            query.from = spot.at;
            query.to = found.at;
            wits_path path = {.size = sizeof path};
            assert_ok(wits_path_find(finder, before, NULL, &query, &path, &test_error));
            assert_int_equal(path.status, WITS_PATH_COMPLETE);
            assert_at_most(path.length, 1.5 * wt_distance3(spot.at, found.at) + 1);
        }
        assert_ok(box ? wits_level_remove_object(level, box, &test_error)
                      : wits_level_remove_obstacle(level, crate, &test_error));
    }
    assert_true(exits > drops * 95 / 100);
    wits_pathfinder_destroy(finder);
    wits_navmesh_destroy(before);
    wits_world_destroy(place.world);
}

TEST_MAIN(RUN(a_goal_on_a_desk_by_a_wall_is_in_the_desks_room),
          RUN(a_point_under_a_ceiling_stays_on_its_storey), RUN(a_point_sunk_in_a_dais_or_a_hill_comes_up),
          RUN(one_under_a_crate_by_a_wall_gets_out_on_its_own_side),
          RUN(one_under_a_crate_upstairs_stays_upstairs),
          RUN(one_under_a_crate_or_a_box_passes_no_rail_and_no_high_kerb),
          RUN(one_under_a_box_on_a_hill_gets_out), RUN(one_in_a_filled_closet_has_no_way_out),
          RUN(one_whose_floor_is_taken_finds_the_floor_below),
          RUN(things_dropped_in_a_real_level_put_nobody_across_a_wall))
