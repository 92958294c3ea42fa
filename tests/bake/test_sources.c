// Grids, height fields, finished navmeshes and areas.
#include "bake/baked.h"
#include "support/files.h"

#include <wits/host/import.h>

#include <stdio.h>

enum {
    COLUMNS = 23,
    ROWS = 17
};

static wits_level *level_with_areas(void)
{
    wits_level *level;
    assert_ok(wits_level_create(NULL, &level, &test_error));
    assert_ok(wits_level_set_area(level, "road", 0.5f, NULL, &test_error));
    assert_ok(wits_level_set_area(level, "mud", 3, NULL, &test_error));
    return level;
}

static float room_in_grid(const uint8_t *cells, wt_vec2 p)
{
    float room = wt_min(wt_min(p.x, COLUMNS - p.x), wt_min(p.z, ROWS - p.z));
    for (int z = 0; z < ROWS; z++)
        for (int x = 0; x < COLUMNS; x++)
            if (cells[z * COLUMNS + x] == WITS_NOT_WALKABLE)
                room = wt_min(room, wt_distance2(p, wt_v2(wt_clamp(p.x, (float)x, (float)x + 1),
                                                          wt_clamp(p.z, (float)z, (float)z + 1))));
    return room;
}

// With `sampled`, a volume far overhead makes every tile take the way of triangles.
static void check_random_grid(int seed, bool sampled)
{
    wits_random random;
    wits_random_seed(&random, (uint64_t)seed, 0);
    uint8_t cells[COLUMNS * ROWS];
    int open = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        cells[i] = wits_random_chance(&random, 0.15f) ? WITS_NOT_WALKABLE : (uint8_t)(i / 5 % 3 + 1);
        open += cells[i] != WITS_NOT_WALKABLE;
    }
    wits_level *level = level_with_areas();
    wits_object_def object = wits_default_object_def();
    object.at = wt_v3(seed % 2 ? -8 : -8.3f, 2, 0);
    assert_ok(wits_level_add_grid(level, &object, cells, COLUMNS, ROWS, 1, 3, NULL, &test_error));
    wits_volume_def volume = wits_default_volume_def();
    volume.at.y = 50;
    volume.sides = wt_v3(100, 1, 100);
    if (sampled)
        assert_ok(wits_level_add_volume(level, &volume, NULL, &test_error));
    wits_bake_def def = agent_of_radius(0.24f * (float)(seed % 5));
    def.tile = 8;
    def.min_island_area = 0;
    wits_navmesh *navmesh = bake_valid(level, &def);
    if (def.radius == 0)
        assert_near(baked_info(navmesh).area, open, sampled ? 8 : 1e-6);
    for (int i = 0; i < 400; i++) {
        int cell = wits_random_int(&random, 0, COLUMNS * ROWS - 1), row = cell / COLUMNS;
        float inset = sampled ? 0.25f : 0.011f;
        wt_vec2 p = {.x = (float)(cell % COLUMNS) + wits_random_float(&random, inset, 1 - inset)};
        p.z = (float)row + wits_random_float(&random, inset, 1 - inset);
        float room = room_in_grid(cells, p);
        uint32_t area = ground_area(navmesh, wt_add3(object.at, wt_lift(p, 0)));
        if (room > def.radius * 1.083f + (sampled ? 0.25f : 0.002f))
            assert_int_equal(area, cells[cell]);
        if (room == 0 || room < def.radius - (sampled ? 0.05f : 0.012f))
            assert_int_equal(area, WITS_NOT_WALKABLE);
    }
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

TEST(a_grid_is_outlined_exactly)
{
    for (int seed = 0; seed < CASES(30, 10); seed++)
        check_random_grid(seed, false);
}

TEST(a_grid_among_other_things_is_sampled)
{
    for (int seed = 0; seed < CASES(10, 2); seed++)
        check_random_grid(seed, true);
}

TEST(cells_that_touch_at_a_corner_are_not_joined)
{
    const uint8_t cells[] = {0, WITS_NOT_WALKABLE, WITS_NOT_WALKABLE, 0};
    wits_level *level = level_with_areas();
    assert_ok(wits_level_add_grid(level, NULL, cells, 2, 2, 2, 3, NULL, &test_error));
    wits_bake_def def = agent_of_radius(0);
    wits_navmesh *navmesh = bake_valid(level, &def);
    assert_int_equal(baked_info(navmesh).islands, 2);
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

TEST(a_height_field_is_ground)
{
    float heights[41 * 21];
    for (int i = 0; i < 41 * 21; i++)
        heights[i] = hill_height((float)(i % 41), 0);
    wits_level *level = level_with_areas();
    assert_ok(wits_level_add_height_field(level, NULL, heights, 41, 21, 1, NULL, &test_error));
    wits_navmesh *navmesh = bake_valid(level, NULL);
    assert_near(baked_info(navmesh).area, 39 * 19, 0.1);
    for (int x = 1; x < 40; x++)
        assert_near(ground_height(navmesh, wt_v3((float)x, heights[x], 7.3f)), heights[x], 0.06);
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

TEST(a_finished_navmesh_is_taken_as_it_is)
{
    for (int degrees = 0; degrees < 90; degrees += 7) {
        // A narrow, steep ramp that meets two floors in the middle of their edges; one lies over the other.
        test_mesh mesh = {0};
        mesh_floor(&mesh, -40, -5, 0, 5, 0);
        mesh_ramp(&mesh, 0, 0, 1, 0.2f, 0, 3);
        mesh_floor(&mesh, 1, -5, 4, 7, 3);
        mesh_floor(&mesh, -9, 2, 1, 4, 3);
        mesh_place(&mesh, 0, (float)degrees, wt_v3(0.3f, 0, 0.1f));
        wits_bake_def def = wits_default_bake_def();
        def.walkable = 1;
        wits_navmesh *navmesh = bake_triangles(&mesh, &def);
        assert_near(baked_info(navmesh).area, 400 + 0.2 + 36 + 20, 0.05);
        assert_int_equal(baked_info(navmesh).islands, 1);
        wits_navmesh_destroy(navmesh);
    }
}

TEST(a_shipped_navmesh_is_one_island)
{
    const char *path = data_path("levels/dive.navmesh.glb");
    wits_level *level = level_with_areas();
    assert_ok(wits_level_import(level, path, NULL, &test_error));
    wits_bake_def def = wits_default_bake_def();
    def.walkable = 1;
    wits_navmesh *navmesh = bake_valid(level, &def);
    assert_int_equal(baked_info(navmesh).islands, 1);
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

static void add_strip(wits_level *level, const char *area, float z, float y)
{
    test_mesh mesh = {0};
    mesh_floor(&mesh, -30, z, 30, z + 3, y);
    mesh_place(&mesh, 0, 30, wt_v3(0, 0, 0));
    wits_object_def def = wits_default_object_def();
    snprintf(def.area, sizeof def.area, "%s", area ? area : "");
    def.walkable = area != NULL;
    mesh_into_level(&mesh, level, &def);
}

TEST(surfaces_give_their_areas)
{
    wits_level *level = level_with_areas();
    test_mesh mesh = {0};
    mesh_floor(&mesh, -40, -40, 40, 40, 0);
    mesh_into_level(&mesh, level, NULL);
    add_strip(level, "road", 0, 0);
    add_strip(level, "mud", 5, 0.02f);
    add_strip(level, NULL, 10, 0);
    wits_navmesh *navmesh = bake_valid(level, NULL);
    const float across[] = {-0.07f, 0.07f, 2.93f, 3.07f, 5.07f, 7.93f, 9.4f, 9.55f, 13.45f, 13.6f};
    const uint32_t areas[] = {0, 2, 2, 0, 3, 3, 0, WITS_NOT_WALKABLE, WITS_NOT_WALKABLE, 0};
    for (int along = -29; along < 30; along++) {
        for (uint32_t i = 0; i < WT_COUNT(across); i++) {
            wits_vec3 at = wt_lift(wt_turn2(wt_v2((float)along, across[i]), wt_heading2(30 * WT_RADIANS)), 0);
            if (areas[i] != WITS_NOT_WALKABLE)
                at.y = ground_height(navmesh, at);
            assert_int_equal(ground_area(navmesh, at), areas[i]);
        }
    }
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

static void add_volume(wits_level *level, const char *area, wits_vec3 at, float side, int32_t priority)
{
    wits_volume_def def = wits_default_volume_def();
    snprintf(def.area, sizeof def.area, "%s", area ? area : "");
    def.walkable = area != NULL;
    def.at = at;
    def.sides = wt_v3(side, 2, side);
    def.priority = priority;
    assert_ok(wits_level_add_volume(level, &def, NULL, &test_error));
}

TEST(volumes_mark_their_own_storey_by_priority)
{
    wits_level *level = level_with_areas();
    test_mesh mesh = {0};
    mesh_floor(&mesh, 0, 0, 20, 20, 0);
    mesh_floor(&mesh, 0, 0, 20, 20, 3);
    mesh_into_level(&mesh, level, NULL);
    add_volume(level, "mud", wt_v3(6.05f, 1, 6.05f), 2, 1);
    add_volume(level, "road", wt_v3(6, 0, 6), 6, -1);
    add_volume(level, NULL, wt_v3(14.03f, 0, 14.1f), 4, 0);
    wits_navmesh *navmesh = bake_valid(level, NULL);
    assert_int_equal(ground_area(navmesh, wt_v3(7.03f, 0, 7.03f)), 3);
    assert_int_equal(ground_area(navmesh, wt_v3(7.07f, 0, 7.03f)), 2);
    assert_int_equal(ground_area(navmesh, wt_v3(6, 3, 6)), 0);
    assert_near(baked_info(navmesh).area, 2 * 19 * 19 - 16, 0.02);
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

TEST_MAIN(RUN(a_grid_is_outlined_exactly), RUN(a_grid_among_other_things_is_sampled),
          RUN(cells_that_touch_at_a_corner_are_not_joined), RUN(a_height_field_is_ground),
          RUN(a_finished_navmesh_is_taken_as_it_is), RUN(a_shipped_navmesh_is_one_island),
          RUN(surfaces_give_their_areas), RUN(volumes_mark_their_own_storey_by_priority))
