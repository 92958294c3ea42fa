// Touch, polling and items.
#include "sense/watch.h"

TEST(a_touch_has_its_force_over_the_threshold_as_confidence)
{
    stage("actors:\n- {name: a, team: red, touch: true}\n- {name: b, team: blue, at: [9, 0, 0], tags: dog}");
    wits_percept percept;
    command("{actor: a, contact: collision, force: 4, by: b, at: [0.5, 0, 0]}");
    percept = percept_of("a", WITS_SENSE_TOUCH);
    assert_near(percept.confidence, 0.4, 1e-6);
    assert_int_equal(percept.kind, WITS_TOUCH_COLLISION);
    assert_at(percept.via, -1, 0, 0);
    watch(1.9);
    assert_true(sole(WITS_EVENT_TOUCHED).target == who("b"));
    assert_false(wits_actor_last_touch(world, who("a"), "cat", NULL));
    assert_true(wits_actor_last_touch(world, who("a"), "dog", &percept));
    assert_at(percept.at, 0.5, 0, 0);
    watch(0.2);
    assert_false(wits_actor_last_touch(world, who("a"), "dog", NULL));
    watch(2.8);
    assert_int_equal(percept_count("a", WITS_SENSE_TOUCH), 1);
    watch(0.2);
    assert_int_equal(percept_count("a", WITS_SENSE_TOUCH), 0);

    command("{actor: a, contact: environment, force: 11}");
    percept = percept_of("a", WITS_SENSE_TOUCH);
    assert_true(percept.kind == WITS_TOUCH_DAMAGE && percept.confidence == 1);
    assert_near(wits_actor_health(world, who("a")), 100, 0);
    watch(6);
    command("{actor: a, contact: trigger, force: 50}");
    assert_near(percept_of("a", WITS_SENSE_TOUCH).confidence, 0.1, 1e-6);
}

TEST(bodies_that_meet_report_it_once)
{
    stage("actors:\n- {name: a, team: red, touch: true}\n- {name: b, team: blue, at: [1.2, 0, 0]}\n"
          "- {name: upstairs, team: blue, at: [0, 2.5, 0]}");
    watch(1);
    assert_int_equal(logged_count, 0);
    wits_pose pose = {.at = {1, 0, 0}, .velocity = {-3, 0, 0}};
    for (int i = 0; i < 2; i++) {
        assert_ok(wits_actor_set_pose(world, who("b"), &pose, &test_error));
        watch(2);
        assert_near(sole(WITS_EVENT_TOUCHED).amount, 3, 1e-6);
        assert_at(sole(WITS_EVENT_TOUCHED).at, 0.5, 1, 0);
        assert_true(memory_of("a", "b").confidence > 0.25f);
        command("{actor: b, warp: [3, 0, 0]}");
        watch(0.2);
    }
}

TEST(damage_is_felt_reveals_the_attacker_and_stirs)
{
    stage("actors:\n- {name: a, team: red, sight: true, facing: [1, 0, 0], emotion: {hurt_fear: 2}}\n"
          "- {name: b, team: blue, at: [-40, 0, 0]}");
    command("{actor: a, damage: 5, by: b}");
    wits_percept percept = percept_of("a", WITS_SENSE_TOUCH);
    assert_true(percept.kind == WITS_TOUCH_DAMAGE && percept.confidence == 0.5f &&
                percept.target == who("b"));
    assert_at(memory_of("a", "b").at, -40, 0, 0);
    wits_mood mood;
    assert_ok(wits_actor_get_mood(world, who("a"), &mood, &test_error));
    assert_near(mood.fear, 0.1, 1e-6);
    command("{actor: a, forget: b}");
    command("{actor: a, set: {memory: {damage_reveals: false}}}");
    command("{actor: a, damage: 5, by: b}");
    assert_true(memory_of("a", "b").confidence < 0);
}

TEST(polling_lists_those_within_ten_metres_twice_a_second)
{
    stage("bake: false\nobjects: [{wall: [-3, -9, -3, 9]}]\nactors:\n- {name: a, team: red, poll: true}\n"
          "- {name: b, team: blue, at: [-9.9, 0, 0]}\n- {name: c, team: red, at: [0, 0, 10.1]}");
    watch(1);
    double first = percept_of("a", WITS_SENSE_POLL).time;
    watch(0.5);
    assert_near(percept_of("a", WITS_SENSE_POLL).time - first, 0.5, 1e-4);
    command("{actor: c, warp: [0, 0, 4]}");
    command("{actor: c, damage: 30}");
    watch(0.5);
    assert_int_equal(percept_count("a", WITS_SENSE_POLL), 2);
    command("{actor: a, set: {poll: {blocked_by: 1}}}");
    watch(0.5);
    assert_near(percept_of("a", WITS_SENSE_POLL).amount, 0.7, 1e-6);
    command("{actor: c, warp: [0, 0, 40]}");
    watch(0.5);
    assert_int_equal(percept_count("a", WITS_SENSE_POLL), 0);
}

static wits_item item_called(const char *name)
{
    wits_item item;
    assert_ok(wits_item_find(world, name, &item, &test_error));
    return item;
}

static wits_percept best_item(const char *tag)
{
    wits_percept percept = {0};
    wits_actor_best_item(world, who("a"), tag, &percept);
    return percept;
}

static const char store[] =
    "bake: false\nobjects: [{floor: [-50, -50, 50, 50]}, {wall: [-3, -9, -3, 9]}]\n"
    "actors:\n- {name: b}\n- name: a\n  items:\n    importance: 0.2\n"
    "    tags: {health: {range: 20, importance: 0.8}, ammo: {importance: 0.5}, flag: {always_known: true, "
    "importance: 0.1}}\n"
    "items:\n- {name: kit, tag: health, at: [15, 0, 0], user_data: 7}\n- {name: hidden, tag: health, at: "
    "[-5, 0, 0]}\n"
    "- {name: clip, tag: ammo, at: [0, 0, 4]}\n- {name: far, tag: ammo, at: [0, 0, 11]}\n"
    "- {name: flag, tag: flag, at: [-45, 0, 0]}\n- {name: mug, tag: junk, at: [1, 0, 0]}";

TEST(items_are_found_by_their_tags_range_and_importance)
{
    stage(store);
    watch(STEP);
    assert_int_equal(percept_count("a", WITS_SENSE_ITEMS), 4);
    assert_true(best_item(NULL).target == item_called("kit"));
    assert_near(best_item("health").confidence, 0.25 * 0.8, 1e-6);
    assert_near(best_item("ammo").confidence, 0.6 * 0.5, 1e-6);
    assert_near(best_item("junk").confidence, 0.9 * 0.2, 1e-6);
    assert_true(best_item("flag").target == item_called("flag"));
    assert_true(best_item("unheard of").target == 0);
    uint32_t count;
    assert_ok(wits_actor_percepts(world, who("a"), WITS_ALL_SENSES, "amm, ammo ,flag", NULL, 0, &count,
                                  &test_error));
    assert_int_equal(count, 2);
}

TEST(an_item_is_remembered_for_thirty_seconds_and_scores_by_its_freshness)
{
    stage(store);
    watch(STEP);
    command("{actor: a, warp: [0, 0, 18]}"); // in range of `far` alone
    command("{item: kit, at: [45, 0, 45]}");
    watch(11);
    assert_at(best_item(NULL).at, 15, 0, 0); // 0.8 (1 - 11/30) is just over 0.5
    watch(1);
    assert_true(best_item(NULL).target == item_called("far"));
    watch(17.9);
    assert_true(best_item("health").target != 0);
    watch(0.2);
    assert_true(best_item("health").target == 0);
}

TEST(collecting_removes_an_item_and_others_learn_it_by_looking)
{
    stage(store);
    watch(STEP);
    wits_item clip = item_called("clip");
    command("{actor: a, collect: kit}");
    assert_true(best_item("health").target == 0);
    watch(STEP);
    assert_string_equal(wits_world_word(world, sole(WITS_EVENT_COLLECTED).name), "kit");
    assert_int_equal(sole(WITS_EVENT_COLLECTED).data, 7);
    assert_fails(wits_actor_collect(world, who("b"), sole(WITS_EVENT_COLLECTED).target, &test_error),
                 WITS_STALE_HANDLE, "removed");

    command("{actor: a, warp: [-5, 0, 4]}");
    command("{actor: b, collect: clip}");
    watch(1);
    assert_true(best_item("ammo").target == clip);
    command("{actor: a, warp: [0, 0, 0]}");
    watch(0.5);
    assert_true(best_item("ammo").target == 0);
}

TEST(an_actor_has_at_most_sixteen_interests)
{
    stage("actors: [{name: a}]");
    wits_interest_def def = wits_default_interest_def();
    for (char tag[2] = "a"; tag[0] < 'a' + WITS_MAX_INTERESTS; tag[0]++)
        assert_ok(wits_actor_set_interest(world, who("a"), tag, &def, &test_error));
    assert_fails(wits_actor_set_interest(world, who("a"), "z", &def, &test_error), WITS_OVER_LIMIT, "16");
    assert_ok(wits_actor_set_interest(world, who("a"), "c", NULL, &test_error));
    assert_ok(wits_actor_set_interest(world, who("a"), "z", &def, &test_error));
    command("{add_item: {tag: z, at: [4, 0, 0]}}");
    watch(STEP);
    assert_near(best_item("z").confidence, 0.6, 1e-6);
}

TEST_MAIN(RUN(a_touch_has_its_force_over_the_threshold_as_confidence), RUN(bodies_that_meet_report_it_once),
          RUN(damage_is_felt_reveals_the_attacker_and_stirs),
          RUN(polling_lists_those_within_ten_metres_twice_a_second),
          RUN(items_are_found_by_their_tags_range_and_importance),
          RUN(an_item_is_remembered_for_thirty_seconds_and_scores_by_its_freshness),
          RUN(collecting_removes_an_item_and_others_learn_it_by_looking),
          RUN(an_actor_has_at_most_sixteen_interests))
