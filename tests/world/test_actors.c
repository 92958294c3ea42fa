// Bodies, health, teams and the step, in worlds with no ground.
#include "support/check.h"
#include "support/services.h"
#include "support/worlds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const duel = "actors: [{name: a, team: red, health: 50, user_data: 7}, "
                                "{name: b, team: blue, at: [3, 0, 0], tags: [thief, loud]}]";

TEST(an_actor_gives_back_its_definition)
{
    wits_world *world = world_from_yaml(NULL, 1, duel);
    wits_actor_def def = wits_default_actor_def();
    assert_ok(wits_actor_get(world, actor_called(world, "b"), &def, &test_error));
    assert_string_equal(def.tags, "thief,loud");
    assert_string_equal(def.team, "blue");
    def.height = 1;
    def.health = 200;
    assert_ok(wits_actor_damage(world, actor_called(world, "b"), 25, 0, &test_error));
    assert_ok(wits_actor_set(world, actor_called(world, "b"), &def, &test_error));
    assert_near(wits_actor_health(world, actor_called(world, "b")), 150, 0);
    wits_world_destroy(world);
}

TEST(spawning_is_short_for_creating)
{
    wits_world *world = world_from_yaml(NULL, 1, "profiles: {ogre: {team: red, health: 300}}");
    const wits_vec3 at = {1, 2, 3};
    wits_actor actor;
    wits_actor_def def = wits_default_actor_def();
    assert_ok(wits_actor_spawn(world, "ogre", NULL, at, &actor, &test_error));
    assert_ok(wits_actor_get(world, actor, &def, &test_error));
    assert_true(def.health == 300 && def.at.z == 3 && strcmp(def.team, "red") == 0);
    assert_ok(wits_actor_spawn(world, NULL, "blue", at, &actor, &test_error));
    assert_ok(wits_actor_get(world, actor, &def, &test_error));
    assert_true(def.health == 100 && strcmp(def.team, "blue") == 0);

    char name[WITS_NAME_SIZE + 1] = {0};
    memset(name, 'n', WITS_NAME_SIZE);
    assert_fails(wits_actor_spawn(world, name, NULL, at, NULL, &test_error), WITS_INVALID_ARGUMENT,
                 "profile");
    assert_fails(wits_actor_spawn(world, NULL, name, at, NULL, &test_error), WITS_INVALID_ARGUMENT, "team");
    wits_world_destroy(world);
}

TEST(damage_is_reported_once_and_death_is_final)
{
    wits_world *world = world_from_yaml(NULL, 1, duel);
    wits_actor a = actor_called(world, "a"), b = actor_called(world, "b");
    for (int i = 0; i < 3; i++)
        assert_ok(wits_actor_damage(world, a, 30, b, &test_error));
    assert_ok(wits_actor_heal(world, a, 10, 0, &test_error));
    assert_ok(wits_world_step(world, 0.1f, &test_error));
    uint32_t count;
    const wits_event *events = wits_world_events(world, &count);
    assert_int_equal(count, 3);
    assert_true(events[1].type == WITS_EVENT_DAMAGED && events[1].amount == 30 && events[1].user_data == 7);
    assert_true(events[2].type == WITS_EVENT_DIED && events[2].actor == a && events[2].target == b);
    assert_ok(wits_world_step(world, 0, &test_error));
    wits_world_events(world, &count);
    assert_int_equal(count, 0);
    assert_ok(wits_actor_revive(world, a, &test_error));
    assert_near(wits_actor_health(world, a), 50, 0);
    wits_world_destroy(world);
}

TEST(a_bad_call_changes_nothing)
{
    wits_world *world = world_from_yaml(NULL, 1, duel);
    wits_actor both[] = {actor_called(world, "a"), actor_called(world, "b")}, gone;
    assert_ok(wits_actor_create(world, NULL, &gone, &test_error));
    assert_ok(wits_actor_destroy(world, gone, &test_error));
    assert_ok(wits_actor_create(world, NULL, NULL, &test_error));
    uint64_t hash = wits_world_hash(world);
    const wits_pose poses[] = {{.at = {1, 2, 3}}, {.at = {NAN, 0, 0}}};
    assert_fails(wits_actor_set_poses(world, both, 2, poses, &test_error), WITS_INVALID_ARGUMENT, "at");
    assert_fails(wits_actor_warp(world, gone, poses[0].at, &test_error), WITS_STALE_HANDLE, "removed");
    assert_fails(wits_actor_damage(world, both[0], NAN, 0, &test_error), WITS_INVALID_ARGUMENT, "amount");
    assert_fails(wits_world_step(world, -1, &test_error), WITS_INVALID_ARGUMENT, "dt");
    assert_fails(wits_world_step(world, NAN, &test_error), WITS_INVALID_ARGUMENT, "dt");
    assert_ok(wits_world_step(world, 0, &test_error));
    assert_true(wits_world_hash(world) == hash);
    assert_ok(wits_world_step(world, 1e9f, &test_error));
    assert_near(wits_world_time(world), WITS_MAX_STEP, 0);
    wits_world_destroy(world);
}

static wits_stance stance_between(const wits_world *world, const char *first, const char *second)
{
    wits_stance stance;
    assert_ok(wits_actor_stance(world, actor_called(world, first), actor_called(world, second), &stance,
                                &test_error));
    return stance;
}

TEST(teams_are_enemies_until_told_otherwise)
{
    wits_world *world = world_from_yaml(
        NULL, 1,
        "stances: [{teams: [red, town], stance: neutral}]\n"
        "actors: [{name: r, team: red, count: 2}, {name: b, team: blue}, {name: t, team: town}]");
    assert_int_equal(stance_between(world, "r1", "r2"), WITS_ALLIED);
    assert_int_equal(stance_between(world, "b", "r2"), WITS_HOSTILE);
    assert_int_equal(stance_between(world, "t", "r1"), WITS_NEUTRAL);
    wits_actor_def def = wits_default_actor_def();
    for (int team = 3; team <= WITS_MAX_TEAMS; team++) {
        snprintf(def.team, sizeof def.team, "team %d", team);
        assert_int_equal(wits_actor_create(world, &def, NULL, NULL),
                         team < WITS_MAX_TEAMS ? WITS_OK : WITS_OVER_LIMIT);
    }
    wits_world_destroy(world);
}

TEST(a_rollback_undoes_comings_and_goings)
{
    wits_world *world = world_from_yaml(NULL, 1, duel);
    wits_actor a = actor_called(world, "a"), later, again;
    uint64_t size, hash = wits_world_hash(world);
    void *snapshot = snapshot_of(world, &size);
    assert_ok(wits_actor_create(world, NULL, &later, &test_error));
    assert_ok(wits_actor_destroy(world, a, &test_error));
    run_for(world, 1);
    assert_ok(wits_world_restore(world, snapshot, size, &test_error));
    assert_true(wits_world_hash(world) == hash && wits_actor_exists(world, a) &&
                !wits_actor_exists(world, later));
    assert_ok(wits_actor_create(world, NULL, &again, &test_error));
    assert_true(again == later);
    assert_ok(wits_level_add_box(wits_world_level(world), NULL, (wits_vec3){0, 0, 0}, (wits_vec3){1, 1, 1},
                                 NULL, &test_error));
    assert_fails(wits_world_restore(world, snapshot, size, &test_error), WITS_WRONG_STATE, "other objects");
    free(snapshot);
    wits_world_destroy(world);
}

TEST_MAIN(RUN(an_actor_gives_back_its_definition), RUN(spawning_is_short_for_creating),
          RUN(damage_is_reported_once_and_death_is_final), RUN(a_bad_call_changes_nothing),
          RUN(teams_are_enemies_until_told_otherwise), RUN(a_rollback_undoes_comings_and_goings))
