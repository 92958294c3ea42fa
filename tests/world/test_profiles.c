#include "support/check.h"
#include "support/worlds.h"

#include <stdlib.h>
#include <string.h>

static const char *const cast =
    "objects: [{floor: [0, 0, 20, 20]}]\n"
    "profiles:\n"
    "  base: {health: 80, speed: 2, sight: {range: 11, fov: 70}}\n"
    "  big: {extends: base, height: 3, sight: {range: 12}}\n"
    "actors:\n"
    "  - {name: a, profile: big, team: red, at: [2, 0, 2], sight: {fov: 60}, goal: [18, 0, 2]}\n"
    "  - {name: b, profile: big, at: [2, 0, 9], sight: false}\n"
    "  - {name: c, at: [2, 0, 15], health: 5}\n";

// A setting in force, or -1 if the actor has no such thing. `inner` may be null.
static double setting(const wits_world *world, const char *name, const char *key, const char *inner)
{
    wits_data *data;
    assert_ok(wits_data_create(NULL, &data, &test_error));
    assert_ok(wits_actor_write(world, actor_called(world, name), data, WITS_ROOT, &test_error));
    wits_node node = wits_data_find(data, WITS_ROOT, key);
    node = inner ? wits_data_find(data, node, inner) : node;
    double value = node ? wits_data_number(data, node) : -1;
    wits_data_destroy(data);
    return value;
}

// By way of the bytes that `wits pack` writes.
static wits_status reload(wits_world *world, const char *yaml)
{
    wits_data *data;
    uint8_t bytes[4000];
    uint64_t size;
    assert_ok(wits_yaml_parse(yaml, &data, &test_error));
    assert_ok(wits_data_save(data, bytes, sizeof bytes, &size, &test_error));
    wits_data_destroy(data);
    return wits_world_load_profiles(world, bytes, size, &test_error);
}

TEST(settings_merge_from_the_bottom_up)
{
    wits_world *world = world_from_yaml(NULL, 1, cast);
    assert_near(setting(world, "a", "health", NULL), 80, 0);
    assert_near(setting(world, "a", "height", NULL), 3, 0);
    assert_near(setting(world, "a", "sight", "range"), 12, 0);
    assert_near(setting(world, "a", "sight", "fov"), 60, 0);
    assert_near(setting(world, "b", "sight", "fov"), -1, 0);
    assert_near(setting(world, "c", "height", NULL), 2, 0);
    wits_world_destroy(world);
}

TEST(a_definition_wins_over_its_profile)
{
    wits_world *world = world_from_yaml(NULL, 1, cast);
    wits_actor_def def = wits_default_actor_def();
    strcpy(def.name, "d");
    strcpy(def.profile, "big");
    def.health = 7;
    def.user_data = UINT64_MAX;
    def.at = (wits_vec3){9, 0, 9};
    assert_ok(wits_actor_create(world, &def, NULL, &test_error));
    assert_ok(wits_actor_get(world, actor_called(world, "d"), &def, &test_error));
    assert_true(def.health == 7 && def.height == 3 && def.user_data == UINT64_MAX && def.at.x == 9);
    strcpy(def.profile, "bog");
    assert_fails(wits_actor_create(world, &def, NULL, &test_error), WITS_NOT_FOUND, "\"big\"");
    wits_world_destroy(world);
}

TEST(a_reload_reaches_running_actors_and_spares_their_own_keys)
{
    wits_world *saved = world_from_yaml(NULL, 1, cast);
    assert_ok(try_command(saved, "{actor: a, set: {radius: 0.3}}"));
    run_for(saved, 1);
    wits_world *world = world_copy(NULL, saved);
    assert_ok(reload(world, "profiles: {big: {speed: 8, radius: 0.4, sight: {range: 30, fov: 100}}}"));
    assert_near(setting(world, "a", "sight", "range"), 30, 0);
    assert_near(setting(world, "a", "sight", "fov"), 60, 0);
    assert_near(setting(world, "a", "radius", NULL), 0.3, 1e-6);
    assert_near(setting(world, "b", "radius", NULL), 0.4, 1e-6);
    assert_near(setting(world, "b", "health", NULL), 100, 0);
    assert_near(setting(world, "c", "health", NULL), 5, 0);
    run_for(world, 3.5); // at its old speed it would be halfway
    assert_near(place_of(world, actor_called(world, "a")).x, 18, 0.6);
    wits_world_destroy(world);
    wits_world_destroy(saved);
}

TEST(a_faulty_reload_leaves_the_old_profiles)
{
    static const struct {
        const char *yaml, *words;
        uint32_t line;
    } faults[] = {
        {"profiles:\n  big:\n    sight: {rang: 3}", "\"range\"", 3},
        {"profiles:\n  big: {}\n  other: {speed: -1}", "speed", 3},
        {"profiles:\n  big: {}\n  other:\n    extends: bigg", "\"big\"", 4},
        {"profiles:\n  big: {extends: other}\n  other: {extends: big}", "circle", 3},
        {"profiles:\n  big: {at: [0, 0, 0]}", "belongs to an actor", 2},
        {"profiles:\n  base: {}", "running actor \"a\"", 0},
    };
    wits_world *world = world_from_yaml(NULL, 1, cast);
    uint64_t hash = wits_world_hash(world);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_int_not_equal(reload(world, faults[i].yaml), WITS_OK);
        assert_fails(test_error.status, test_error.status, faults[i].words);
        assert_int_equal(test_error.line, faults[i].line);
        assert_true(wits_world_hash(world) == hash);
    }
    wits_world_destroy(world);
}

TEST(a_rollback_takes_back_an_actors_own_keys)
{
    wits_world *world = world_from_yaml(NULL, 1, cast);
    uint64_t size;
    void *snapshot = snapshot_of(world, &size);
    assert_ok(try_command(world, "{actor: a, set: {sight: {fov: 10}}}"));
    assert_near(setting(world, "a", "sight", "range"), 12, 0);
    assert_ok(wits_world_restore(world, snapshot, size, &test_error));
    assert_ok(reload(world, "profiles: {big: {sight: true}}"));
    assert_near(setting(world, "a", "sight", "fov"), 60, 0);
    free(snapshot);
    wits_world_destroy(world);
}

TEST(a_change_built_in_c_voids_what_it_contradicts)
{
    wits_world *world =
        world_from_yaml(NULL, 1,
                        "objects: [{floor: [0, 0, 20, 20]}]\n"
                        "profiles: {slow: {speed: 1, acceleration: 1}}\n"
                        "actors: [{name: a, player: true, at: [2, 0, 2]},\n"
                        "  {name: b, profile: slow, preset: chase, acceleration: 3, at: [9, 0, 9]}]");
    assert_near(setting(world, "a", "speed", NULL), -1, 0);
    assert_near(setting(world, "b", "speed", NULL), 6, 0);
    assert_near(setting(world, "b", "acceleration", NULL), 3, 0);
    wits_data *data;
    assert_ok(wits_data_create(NULL, &data, &test_error));
    wits_data_add_text(data, WITS_ROOT, "preset", "patrol");
    for (char name[] = "a"; *name <= 'b'; ++*name) {
        assert_ok(wits_actor_configure(world, actor_called(world, name), data, WITS_ROOT, &test_error));
        assert_near(setting(world, name, "acceleration", NULL), 4, 0);
    }
    wits_data_destroy(data);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(a_change_built_in_c_voids_what_it_contradicts), RUN(settings_merge_from_the_bottom_up),
          RUN(a_definition_wins_over_its_profile),
          RUN(a_reload_reaches_running_actors_and_spares_their_own_keys),
          RUN(a_faulty_reload_leaves_the_old_profiles), RUN(a_rollback_takes_back_an_actors_own_keys))
