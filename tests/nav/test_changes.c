// After any sequence of changes a navmesh is sound, equals one built afresh, and comes back from a save.
#include "nav/nav_kit.h"

enum {
    SIDE = 32,
    THINGS = 8,
};

typedef struct history {
    site place;
    wits_bake_def def;
    wits_random random;
    wits_obstacle crates[THINGS];
    wits_object huts[THINGS];
    wits_link links[THINGS];
    bool unloaded[4][4];
} history;

static history begin_history(uint64_t seed)
{
    history past = {.def = agent_of(seed % 4 == 3 ? 0 : 0.5f, 8), .random = random_from(seed)};
    past.def.min_island_area = seed % 2 ? 2 : 40;
    past.def.drop_height = past.def.jump_distance = seed % 3 ? 0 : 2;
    test_mesh triangles = {0};
    mesh_random(&triangles, seed, SIDE);
    past.place = site_bake(&triangles, past.def);
    return past;
}

static void change_link(history *past, uint32_t i, wits_vec3 at)
{
    wits_vec3 to = random_point_in(&past->random, SIDE, 0, 1);
    if (past->links[i])
        assert_ok(wits_navmesh_move_link(past->place.mesh, past->links[i], at, to, &test_error));
    else
        past->links[i] = site_add_link(&past->place, at, to, (float)(i % 3) * 3, i % 2);
}

static void change_tile(history *past, wits_vec3 at)
{
    wits_tile tile = wits_navmesh_tile_at(past->place.mesh, at);
    bool *unloaded = &past->unloaded[tile.x][tile.z];
    *unloaded = !*unloaded;
    assert_ok(*unloaded ? wits_navmesh_unload_tile(past->place.mesh, tile, &test_error)
                        : wits_navmesh_bake_tile(past->place.mesh, past->place.level, tile, &test_error));
}

// Unless `deep`, it leaves the baked tiles alone.
static void change_something(history *past, bool deep)
{
    wits_level *level = past->place.level;
    uint32_t i = (uint32_t)wits_random_int(&past->random, 0, THINGS - 1);
    wits_vec3 at = random_point_in(&past->random, SIDE - 0.1f, 0, 1.5f);
    wits_vec3 sides = wt_add3(random_point_in(&past->random, 6, 1, 4), wt_v3(0.2f, 0, 0.2f));
    int32_t kind = wits_random_int(&past->random, 0, deep ? 5 : 2);
    if (kind <= 1) {
        if (past->crates[i])
            assert_ok(wits_level_remove_obstacle(level, past->crates[i], &test_error));
        past->crates[i] = past->crates[i] && kind ? 0 : site_add_crate(&past->place, at, sides, at.x * 50);
    } else if (kind == 2) {
        change_link(past, i, at);
    } else if (kind == 3) {
        change_tile(past, at);
    } else if (past->huts[i]) {
        assert_ok(wits_level_remove_object(level, past->huts[i], &test_error));
        past->huts[i] = 0;
    } else {
        assert_ok(wits_level_add_box(level, NULL, at, sides, &past->huts[i], &test_error));
    }
    assert_ok(wits_level_step(level, 0.2f, &test_error));
    assert_ok(wits_navmesh_update(past->place.mesh, level, 0.2f, &test_error));
}

static void assert_equals_afresh(const history *past)
{
    wits_navmesh *fresh;
    assert_ok(wits_navmesh_bake(NULL, past->place.level, &past->def, &fresh, &test_error));
    for (int32_t i = 0; i < 16; i++)
        if (past->unloaded[i / 4][i % 4])
            assert_ok(wits_navmesh_unload_tile(fresh, (wits_tile){i / 4, i % 4}, &test_error));
    wits_link links[THINGS];
    uint32_t count;
    wits_navmesh_links(past->place.mesh, links, THINGS, &count);
    for (uint32_t i = 0; i < count; i++) {
        wits_link_def def = wits_default_link_def();
        assert_ok(wits_navmesh_get_link(past->place.mesh, links[i], &def, &test_error));
        assert_ok(wits_navmesh_add_link(fresh, &def, NULL, &test_error));
    }
    assert_same_ground(past->place.mesh, fresh);
    wits_navmesh_destroy(fresh);
}

TEST(any_history_equals_a_fresh_bake)
{
    const char *wanted = getenv("WITS_SEEDS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : CASES(12, 3);
    for (uint64_t seed = 0; seed < seeds; seed++) {
        history past = begin_history(seed);
        for (uint32_t step = 1; step <= 40; step++) {
            change_something(&past, true);
            assert_ok(wits_navmesh_validate(past.place.mesh, &test_error));
            if (step % 20 > 0)
                continue;
            wits_navmesh *copy = nav_copy(past.place.mesh);
            assert_same_numbers(past.place.mesh, copy);
            wits_navmesh_destroy(copy);
            site_update(&past.place);
            assert_equals_afresh(&past);
        }
        site_free(&past.place);
    }
}

TEST(a_loaded_navmesh_goes_on_with_the_same_numbers)
{
    history runs[2] = {begin_history(6), begin_history(6)};
    for (uint32_t step = 0; step < 40; step++) {
        change_something(&runs[0], true);
        change_something(&runs[1], true);
        if (step % 10 == 9) {
            wits_navmesh *copy = nav_copy(runs[1].place.mesh);
            wits_navmesh_destroy(runs[1].place.mesh);
            runs[1].place.mesh = copy;
        }
        assert_same_numbers(runs[0].place.mesh, runs[1].place.mesh);
    }
    site_free(&runs[0].place);
    site_free(&runs[1].place);
}

TEST(a_rollback_restores_the_numbers)
{
    static uint8_t bytes[1 << 16];
    history past = begin_history(3);
    for (uint32_t round = 0; round < CASES(20, 5); round++) {
        wits_navmesh *mesh = past.place.mesh;
        for (uint32_t step = 0; step < 5; step++)
            change_something(&past, false);
        history then = past;
        wits_navmesh *copy = nav_copy(mesh);
        uint64_t size, stamp = wt_nav_static_stamp(mesh);
        wt_archive archive = wt_save_begin("TEST", bytes, sizeof bytes, &test_error);
        wt_nav_archive_dynamic(&archive, mesh);
        assert_ok(wt_save_end(&archive, &size));
        for (uint32_t step = 0; step < 5; step++)
            change_something(&past, false);
        assert_true(wt_nav_static_stamp(mesh) == stamp && wt_nav_static_stamp(copy) == stamp);
        archive = wt_load_begin("TEST", bytes, size, &test_error);
        wt_nav_archive_dynamic(&archive, mesh);
        assert_ok(archive.status);
        assert_ok(wits_navmesh_validate(mesh, &test_error));
        assert_same_numbers(mesh, copy);
        memcpy(past.links, then.links, sizeof past.links);
        wits_navmesh_destroy(copy);
    }
    site_free(&past.place);
}

TEST(a_rebake_waits_for_quiet_and_keeps_its_budget)
{
    site place = site_of_floor(40, 40, agent_of(0.5f, 8));
    wits_rebake_def def = wits_default_rebake_def();
    def.tiles_per_update = 1;
    assert_ok(wits_navmesh_set_rebake(place.mesh, &def, &test_error));
    wits_object hut;
    assert_ok(wits_level_add_box(place.level, NULL, wt_v3(0, 2, 0), wt_v3(4, 4, 4), &hut, &test_error));
    assert_ok(wits_level_move_object(place.level, hut, wt_v3(16, 0, 16), turn_about_y(0), &test_error));
    uint64_t version = wits_navmesh_version(place.mesh);
    for (uint32_t step = 0; step < 10; step++) {
        assert_ok(wits_level_move_object(place.level, hut, wt_v3(16, 0, 16), turn_about_y(step + 1.0f),
                                         &test_error));
        assert_ok(wits_navmesh_update(place.mesh, place.level, 0.25f, &test_error));
    }
    assert_ok(wits_navmesh_update(place.mesh, place.level, 0.25f, &test_error));
    assert_int_equal(wits_navmesh_version(place.mesh), version);
    for (uint32_t left = 4; left > 0; left--) {
        assert_int_equal(nav_info(place.mesh).tiles_to_rebake, left);
        assert_ok(wits_navmesh_update(place.mesh, place.level, 0.25f, &test_error));
        assert_true(nav_reaches(place.mesh, wt_v3(2, 0, 2), wt_v3(38, 0, 38)));
    }
    assert_int_equal(nav_info(place.mesh).tiles_to_rebake, 0);
    assert_false(nav_covers(place.mesh, wt_v3(17, 0, 17)));
    site_free(&place);
}

TEST(a_small_island_is_judged_across_tiles)
{
    test_mesh triangles = {0};
    mesh_floor(&triangles, 2.9f, 2.9f, 5.1f, 5.1f, 0);     // 1.44 m2, in four tiles
    mesh_floor(&triangles, 10.6f, 10.6f, 13.4f, 13.4f, 0); // 3.24 m2, and under 1 m2 in each
    site place = site_bake(&triangles, agent_of(0.5f, 4));
    assert_false(nav_covers(place.mesh, wt_v3(4.1f, 0, 4.1f)));
    assert_true(nav_covers(place.mesh, wt_v3(12.1f, 0, 12.1f)));
    assert_ok(wits_level_add_box(place.level, NULL, wt_v3(7, -1, 4), wt_v3(4, 2, 2.2f), NULL, &test_error));
    site_update(&place);
    assert_true(nav_covers(place.mesh, wt_v3(3.8f, 0, 3.8f)));
    site_free(&place);
}

TEST(streaming_bakes_only_the_tiles_asked_for)
{
    site place = site_of_floor(40, 40, agent_of(0.5f, 8));
    wits_bake_def def = agent_of(0.5f, 8);
    wits_navmesh *streamed;
    assert_ok(wits_navmesh_create(NULL, &def, &streamed, &test_error));
    wits_rebake_def rebake = wits_default_rebake_def();
    rebake.new_tiles = 0;
    assert_ok(wits_navmesh_set_rebake(streamed, &rebake, &test_error));
    assert_ok(wits_navmesh_bake_tile(streamed, place.level, (wits_tile){2, 2}, &test_error));
    assert_ok(wits_navmesh_rebake(streamed, place.level, &test_error));
    assert_near(nav_info(streamed).area, 64, 1e-6);
    assert_fails(wits_navmesh_bake_tile(streamed, place.level, (wits_tile){INT32_MAX, 0}, &test_error),
                 WITS_OVER_LIMIT, "km");
    wits_navmesh_destroy(streamed);
    assert_ok(wits_navmesh_create(NULL, &def, &streamed, &test_error));
    assert_ok(wits_navmesh_rebake(streamed, place.level, &test_error));
    assert_same_ground(streamed, place.mesh);
    wits_navmesh_destroy(streamed);
    site_free(&place);
}

TEST(each_type_of_one_bake_rebakes_as_it_was_baked)
{
    history past = begin_history(1);
    wits_bake_def defs[2] = {agent_of(0.3f, 8), agent_of(1, 8)};
    defs[1].slope = 25;
    defs[1].height = 3;
    defs[1].step = 0.6f;
    wt_copy_text(defs[1].name, sizeof defs[1].name, "ogre");
    wits_navmesh *old[2], *fresh[2];
    assert_ok(wits_navmesh_bake_many(NULL, past.place.level, defs, 2, sizeof *defs, old, &test_error));
    assert_ok(
        wits_level_add_box(past.place.level, NULL, wt_v3(16, 1, 16), wt_v3(14, 3, 2), NULL, &test_error));
    wits_services threads = threaded_services(2);
    assert_ok(wits_navmesh_bake_many(&threads, past.place.level, defs, 2, sizeof *defs, fresh, &test_error));
    for (uint32_t type = 0; type < 2; type++) {
        assert_ok(wits_navmesh_rebake(old[type], past.place.level, &test_error));
        assert_same_ground(old[type], fresh[type]);
        wits_navmesh_destroy(old[type]);
        wits_navmesh_destroy(fresh[type]);
    }
    site_free(&past.place);
}

TEST(unloading_most_of_a_large_navmesh_closes_the_gaps)
{
    static uint8_t cells[320 * 320];
    for (uint32_t i = 0; i < sizeof cells; i++)
        cells[i] = i % 2 && i / 320 % 2 ? WITS_NOT_WALKABLE : 0;
    site place;
    wits_bake_def def = agent_of(0, 0);
    assert_ok(wits_level_create(NULL, &place.level, &test_error));
    assert_ok(wits_level_add_grid(place.level, NULL, cells, 320, 320, 1, 2, NULL, &test_error));
    assert_ok(wits_navmesh_bake(NULL, place.level, &def, &place.mesh, &test_error));
    uint32_t edges = place.mesh->edges.count;
    for (int32_t i = 0; i < 95; i++)
        assert_ok(wits_navmesh_unload_tile(place.mesh, (wits_tile){i % 10, i / 10}, &test_error));
    assert_at_most(place.mesh->edges.count, edges / 2.0);
    assert_ok(wits_navmesh_validate(place.mesh, &test_error));
    wits_navmesh *copy = nav_copy(place.mesh);
    assert_same_numbers(copy, place.mesh);
    wits_navmesh_destroy(copy);
    site_free(&place);
}

TEST_MAIN(RUN(any_history_equals_a_fresh_bake), RUN(a_loaded_navmesh_goes_on_with_the_same_numbers),
          RUN(a_rollback_restores_the_numbers), RUN(a_rebake_waits_for_quiet_and_keeps_its_budget),
          RUN(a_small_island_is_judged_across_tiles), RUN(streaming_bakes_only_the_tiles_asked_for),
          RUN(each_type_of_one_bake_rebakes_as_it_was_baked),
          RUN(unloading_most_of_a_large_navmesh_closes_the_gaps))
