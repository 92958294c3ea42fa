// Game events, listeners and triggers.
#include "sense/watch.h"

static char calls[64];
static wits_listener victim;

static void note_call(void *context, wits_world *from, wits_listener listener, const wits_signal *signal)
{
    (void)context, (void)signal;
    wits_listener_def def = wits_default_listener_def();
    assert_ok(wits_listener_get(from, listener, &def, &test_error));
    calls[strlen(calls)] = (char)def.user_data;
}

static wits_listener listen_as(char mark, const char *callback, const char *signal, int32_t priority,
                               wits_actor owner)
{
    wits_listener listener;
    wits_listener_def def = wits_default_listener_def();
    memcpy(def.callback, callback, strlen(callback) + 1);
    memcpy(def.signal, signal, strlen(signal) + 1);
    def.priority = priority;
    def.owner = owner;
    def.user_data = (uint64_t)mark;
    assert_ok(wits_listener_create(world, &def, &listener, &test_error));
    return listener;
}

static void stage_listeners(const char *yaml)
{
    stage(yaml);
    memset(calls, 0, sizeof calls);
    assert_ok(wits_world_bind_listener(world, "note", note_call, NULL, &test_error));
}

static wits_signal_stats balanced_stats(void)
{
    wits_signal_stats stats = {.size = sizeof stats};
    assert_ok(wits_world_get_signal_stats(world, &stats, &test_error));
    assert_int_equal(stats.sent,
                     stats.waiting + stats.delivered + stats.merged + stats.overflowed + stats.cleared);
    return stats;
}

TEST(listeners_are_called_highest_priority_first_at_once_or_in_the_step)
{
    stage_listeners("actors: []");
    listen_as('c', "note", "alarm", -1, 0);
    listen_as('a', "note", "", 5, 0);
    listen_as('b', "note", "alarm", 5, 0);
    listen_as('x', "note", "feast", 9, 0);
    assert_true(wits_listener_count(world, NULL) == 4 && wits_listener_count(world, "alarm") == 3);
    assert_ok(wits_signal_send(world, "alarm", NULL, &test_error));
    assert_string_equal(calls, "abc");
    assert_ok(wits_signal_queue(world, "feast", NULL, &test_error));
    assert_string_equal(calls, "abc");
    watch(1);
    assert_string_equal(calls, "abcxa");
}

TEST(a_listener_has_a_range_may_remember_and_goes_with_its_owner)
{
    stage(
        "actors: [{name: a, at: [10, 0, 0]}, {name: b}]\nlisteners: [{owner: a, range: 5, remember: true}]");
    command("{signal: alarm, actor: b}");
    command("{signal: alarm, actor: b, at: [6, 0, 0], intensity: 3}");
    watch(10);
    wits_event event = sole(WITS_EVENT_SIGNAL);
    assert_true(event.actor == who("a") && event.target == who("b") && event.amount == 3);
    wits_memory memory;
    assert_true(wits_actor_recall(world, who("a"), 0, "alarm", &memory));
    assert_near(memory.confidence, 0.9, 1e-3);
    command("{actor: a, remove: true}");
    assert_int_equal(wits_listener_count(world, NULL), 0);
}

TEST(wits_sends_signals_of_its_own)
{
    stage("bake: false\nobstacles: [{name: door, at: [5, 1, 0]}]\nitems: [{name: kit}]\nlisteners: [{}]\n"
          "actors: [{name: a}]");
    const char *commands[] = {"{obstacle: door, enabled: false}", "{actor: a, noise: gunshot}",
                              "{actor: a, noise: footsteps}", "{actor: a, collect: kit}"};
    const char *names[] = {"door_opened", "weapon_fired", "moved", "item_collected"};
    for (int i = 0; i < 4; i++) {
        command(commands[i]);
        watch(1);
        assert_string_equal(wits_world_word(world, sole(WITS_EVENT_SIGNAL).name), names[i]);
    }
}

TEST(a_flood_is_capped_merged_or_counted)
{
    stage("signals: {per_step: 10, capacity: 100}\nlisteners: [{}]");
    for (int i = 0; i < 150; i++)
        assert_int_equal(wits_signal_queue(world, "rain", NULL, NULL), i < 100 ? WITS_OK : WITS_OVER_LIMIT);
    watch(2 * STEP);
    assert_int_equal(tally(WITS_EVENT_SIGNAL), 20);
    assert_true(balanced_stats().waiting == 80 && balanced_stats().overflowed == 50);
    wits_world_clear_signals(world);
    watch(1);
    assert_true(logged_count == 0 && balanced_stats().cleared == 80);

    stage("signals: {merge: true}\nlisteners: [{}]");
    for (int i = 0; i < 1000; i++) {
        wits_signal signal = {.at = {(float)(i % 2) * 5, 0, (float)i / 2000}, .intensity = (float)i};
        assert_ok(wits_signal_queue(world, "rain", &signal, &test_error));
    }
    assert_ok(wits_signal_queue(world, "hail", NULL, &test_error));
    watch(1);
    assert_true(logged_count == 3 && logged[1].amount == 999 && balanced_stats().merged == 998);
}

static void wreak_havoc(void *context, wits_world *from, wits_listener listener, const wits_signal *signal)
{
    (void)context, (void)signal;
    wits_trigger trigger;
    assert_ok(wits_listener_destroy(from, listener, &test_error));
    assert_ok(wits_listener_destroy(from, victim, &test_error));
    assert_ok(wits_trigger_find(from, "porch", &trigger, &test_error));
    assert_ok(wits_trigger_destroy(from, trigger, &test_error));
    assert_ok(wits_actor_destroy(from, who("a"), &test_error));
    wits_world_clear_signals(from);
    for (int i = 0; i < 200; i++) {
        listen_as('n', "note", "never", 99, 0);
        assert_ok(wits_actor_create(from, NULL, NULL, &test_error));
    }
    listen_as('l', "note", "", -9, 0);
    assert_ok(wits_signal_send(from, "echo", NULL, &test_error));
    assert_int_equal(wits_world_step(from, STEP, NULL), WITS_WRONG_STATE);
}

TEST(a_callback_may_remove_and_add_anything)
{
    for (int queued = 0; queued < 2; queued++) {
        stage_listeners("actors: [{name: a, sight: true}]\ntriggers: [{name: porch}]");
        assert_ok(wits_world_bind_listener(world, "havoc", wreak_havoc, NULL, &test_error));
        wits_actor owner = who("a");
        listen_as('h', "havoc", "", 9, 0);
        victim = listen_as('v', "note", "", 5, 0);
        listen_as('o', "note", "", 4, owner);
        listen_as('s', "note", "", 3, 0);
        watch(STEP);
        assert_ok((queued ? wits_signal_queue : wits_signal_send)(world, "alarm", NULL, &test_error));
        if (queued)
            assert_ok(wits_signal_queue(world, "cleared", NULL, &test_error));
        watch(1);
        assert_string_equal(calls, "ssl");
        assert_false(wits_actor_exists(world, owner));
        assert_int_equal(tally(WITS_EVENT_TRIGGER_LEFT), 1);
        assert_int_equal(balanced_stats().cleared, queued);
    }
}

TEST(callbacks_outlast_a_rollback_and_are_bound_again_after_a_load)
{
    stage_listeners("actors: []");
    listen_as('a', "note", "", 0, 0);
    assert_ok(wits_signal_queue(world, "alarm", NULL, &test_error));
    uint64_t size;
    void *snapshot = snapshot_of(world, &size);
    wits_world *copy = world_copy(NULL, world);
    watch(1);
    assert_ok(wits_world_restore(world, snapshot, size, &test_error));
    watch(1);
    assert_ok(wits_world_bind_listener(copy, "note", note_call, NULL, &test_error));
    run_for(copy, 1);
    assert_string_equal(calls, "aaa");
    assert_true(wits_world_hash(copy) == wits_world_hash(world));
    wits_world_destroy(copy);
    free(snapshot);
}

static bool sets_off(const char *warp)
{
    command(warp);
    watch(STEP);
    bool entered = tally(WITS_EVENT_TRIGGER_ENTERED) == 1;
    command("{actor: a, warp: [0, 0, 900]}");
    watch(1.1);
    assert_int_equal(tally(WITS_EVENT_TRIGGER_LEFT), entered);
    return entered;
}

TEST(triggers_are_boxes_spheres_or_nearness)
{
    stage(
        "actors: [{name: a, tags: hero, at: [0, 0, 900]}, {name: b, at: [100, 0, 0]}, {name: c}]\ntriggers:\n"
        "- {at: [0, 1.5, 0], size: [8, 0.2, 2], turn: 45, tags: hero}\n- {at: [50, 3, 0], radius: 2}\n- "
        "{owner: b}");
    assert_true(sets_off("{actor: a, warp: [2.5, 0, 2.5]}"));
    assert_false(sets_off("{actor: a, warp: [3.5, 0, 0]}"));
    assert_false(sets_off("{actor: a, warp: [0, 1.7, 0]}"));
    assert_true(sets_off("{actor: a, warp: [51.7, 0, 0]}")); // by its head
    assert_false(sets_off("{actor: a, warp: [51.8, 0, 0]}"));
    assert_false(sets_off("{actor: a, warp: [105.1, 0, 0]}"));
    command("{actor: b, warp: [100.2, 0, 0]}");
    assert_true(sets_off("{actor: a, warp: [105.1, 0, 0]}"));
    command("{actor: b, remove: true}");
    assert_false(sets_off("{actor: a, warp: [100, 0, 0]}"));
    assert_int_not_equal(try_scene("triggers: [{shape: near}]"), WITS_OK);
    assert_non_null(strstr(test_error.message, "needs an owner"));
}

TEST(a_trigger_reports_entry_stay_and_exit_with_a_cooldown)
{
    stage("actors: [{name: a}]\ntriggers: [{name: porch, signal: knock}]\nlisteners: [{signal: knock}]");
    watch(3.5);
    assert_string_equal(wits_world_word(world, sole(WITS_EVENT_TRIGGER_ENTERED).name), "porch");
    assert_true(tally(WITS_EVENT_TRIGGER_STAYED) == 3 && tally(WITS_EVENT_SIGNAL) == 1);
    wits_actor inside;
    uint32_t count;
    wits_trigger porch = sole(WITS_EVENT_TRIGGER_ENTERED).target;
    assert_ok(wits_trigger_actors(world, porch, &inside, 1, &count, &test_error));
    assert_true(count == 1 && inside == who("a"));

    // Dithering on the edge for five seconds.
    uint32_t entries = 0, exits = 0;
    for (int step = 0; step < 150; step++) {
        command(step % 2 ? "{actor: a, warp: [0, 0, 0]}" : "{actor: a, warp: [3, 0, 0]}");
        watch(STEP);
        entries += tally(WITS_EVENT_TRIGGER_ENTERED);
        exits += tally(WITS_EVENT_TRIGGER_LEFT);
    }
    assert_true(entries == 5 && exits == 6);
    watch(1);
    assert_ok(wits_trigger_toggle(world, porch, &test_error));
    watch(2);
    assert_true(logged_count == 1 && logged[0].type == WITS_EVENT_TRIGGER_LEFT);
    command("{trigger: porch, toggle: true}");
    watch(STEP);
    assert_int_equal(tally(WITS_EVENT_TRIGGER_ENTERED), 1);
    command("{actor: a, remove: true}");
    watch(2);
    assert_true(sole(WITS_EVENT_TRIGGER_LEFT).actor == inside);
}

TEST_MAIN(RUN(listeners_are_called_highest_priority_first_at_once_or_in_the_step),
          RUN(a_listener_has_a_range_may_remember_and_goes_with_its_owner),
          RUN(wits_sends_signals_of_its_own), RUN(a_flood_is_capped_merged_or_counted),
          RUN(a_callback_may_remove_and_add_anything),
          RUN(callbacks_outlast_a_rollback_and_are_bound_again_after_a_load),
          RUN(triggers_are_boxes_spheres_or_nearness),
          RUN(a_trigger_reports_entry_stay_and_exit_with_a_cooldown))
