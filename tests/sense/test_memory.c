// Memory, fusion, and what teams share and learn.
#include "sense/watch.h"

#include <stdio.h>

static const char pair[] = "actors:\n- {name: a, team: red, facing: [1, 0, 0], hearing: true}\n- {name: b, "
                           "team: blue, at: [10, 0, 0]}";

static void tell(wits_memory_kind kind, wits_sense sense, const char *name, float confidence, float x)
{
    wits_memory memory = {.target = kind == WITS_MEMORY_ACTOR ? who("b") : 0,
                          .user_data = 42,
                          .at = {x, 0, 0},
                          .confidence = confidence,
                          .kind = kind,
                          .sense = sense};
    assert_ok(wits_actor_remember(world, who("a"), &memory, name, &test_error));
}

static float confidence_in(const char *name)
{
    wits_memory memory = {.confidence = -1};
    wits_actor_recall(world, who("a"), 0, name, &memory);
    return memory.confidence;
}

static uint32_t memory_count_of(wits_memory_kind kind, float least)
{
    uint32_t count;
    assert_ok(wits_actor_memories(world, who("a"), kind, least, NULL, 0, &count, &test_error));
    return count;
}

TEST(confidence_falls_by_what_a_record_came_from)
{
    const wits_sense senses[] = {WITS_SENSE_SIGHT, WITS_SENSE_HEARING, WITS_SENSE_TOUCH};
    const double rates[] = {0.05, 0.2, 0.1};
    for (int i = 0; i < 3; i++) {
        stage(pair);
        tell(WITS_MEMORY_ACTOR, senses[i], NULL, 1, 0);
        watch(0.9 / rates[i] - 0.1);
        assert_near(memory_of("a", "b").confidence, 0.1 + 0.1 * rates[i], 1e-5);
        watch(0.2);
        assert_true(memory_of("a", "b").confidence < 0);
    }
    tell(WITS_MEMORY_EVENT, WITS_SENSE_SIGHT, "alarm", 1, 0);
    tell(WITS_MEMORY_PLACE, WITS_SENSE_SIGHT, "well", 1, 0);
    watch(2);
    assert_near(confidence_in("well"), 0.8, 1e-5);
    watch(57.9);
    assert_near(confidence_in("alarm"), 0.401, 1e-5);
    watch(0.2);
    assert_true(confidence_in("alarm") < 0);
}

TEST(news_replaces_a_record_if_it_has_over_four_fifths_of_its_confidence)
{
    stage(pair);
    tell(WITS_MEMORY_ACTOR, WITS_SENSE_SIGHT, NULL, 0.5f, 1);
    tell(WITS_MEMORY_ACTOR, WITS_SENSE_HEARING, NULL, 0.39f, 2);
    assert_at(memory_of("a", "b").at, 1, 0, 0);
    tell(WITS_MEMORY_ACTOR, WITS_SENSE_HEARING, NULL, 0.41f, 3);
    assert_at(memory_of("a", "b").at, 3, 0, 0);
    assert_near(memory_of("a", "b").confidence, 0.41, 1e-6);

    // A faint glimpse moves the record, and spotting makes it sure. Both keep the game's data.
    tell(WITS_MEMORY_ACTOR, WITS_SENSE_SIGHT, NULL, 0.9f, 3);
    command("{actor: a, set: {sight: {notice: 100, range: 11}}}");
    watch(STEP);
    assert_at(memory_of("a", "b").at, 10, 0, 0);
    assert_near(memory_of("a", "b").confidence, 0.9 - 0.05 * STEP, 1e-5);
    command("{actor: b, facing: [0, 0, -1]}");
    command("{actor: a, set: {sight: {notice: 0}}}");
    watch(STEP);
    wits_memory memory = memory_of("a", "b");
    assert_true(memory.confidence == 1 && memory.user_data == 42);
    assert_at(memory.facing, 0, 0, -1);
}

TEST(a_memory_holds_a_hundred_records_and_half_as_many_places)
{
    stage(pair);
    char name[32];
    for (int i = 0; i < 60; i++) {
        (void)snprintf(name, sizeof name, "place %d", i);
        tell(WITS_MEMORY_PLACE, WITS_SENSE_TOLD, name, 0.2f + 0.01f * (float)(i * 7 % 60), 0);
    }
    assert_int_equal(memory_count_of(WITS_MEMORY_PLACE, 0), 50);
    assert_int_equal(memory_count_of(WITS_MEMORY_PLACE, 0.295f), 50);
    for (int i = 0; i < 60; i++) {
        (void)snprintf(name, sizeof name, "event %d", i);
        tell(WITS_MEMORY_EVENT, WITS_SENSE_TOLD, name, 1, 0);
    }
    assert_int_equal(memory_count_of(WITS_MEMORY_ANY, 0.395f), 100);
    assert_int_equal(memory_count_of(WITS_MEMORY_PLACE, 0), 40);
    command("{actor: a, set: {memory: {capacity: 10}}}");
    watch(STEP);
    assert_int_equal(memory_count_of(WITS_MEMORY_ANY, 0), 10);
    assert_int_equal(memory_count_of(WITS_MEMORY_EVENT, 0), 10);
}

TEST(records_are_strengthened_weakened_listed_dumped_and_cleared)
{
    stage(pair);
    tell(WITS_MEMORY_PLACE, WITS_SENSE_TOLD, "well", 0.5f, 4);
    tell(WITS_MEMORY_EVENT, WITS_SENSE_TOLD, "alarm", 0.25f, 0);
    tell(WITS_MEMORY_ACTOR, WITS_SENSE_SIGHT, NULL, 1, 9);
    watch(1);
    assert_int_equal(memory_count_of(WITS_MEMORY_ANY, WITS_MEMORY_SURE), 2);
    assert_ok(wits_actor_strengthen(world, who("a"), 0, "well", 0.9f, &test_error));
    assert_ok(wits_actor_strengthen(world, who("a"), 0, "nowhere", -1, &test_error));
    assert_ok(wits_actor_strengthen(world, who("a"), 0, "alarm", -0.2f, &test_error));
    watch(1);
    char text[200];
    uint64_t size;
    assert_ok(wits_actor_dump_memory(world, who("a"), text, sizeof text, &size, &test_error));
    assert_string_equal(text, "place well at (4.0, 0.0, 0.0), told 2.0 s ago, confidence 0.90\n"
                              "actor b at (9.0, 0.0, 0.0), seen 2.0 s ago, confidence 0.90\n");
    assert_int_equal(size, strlen(text) + 1);
    assert_fails(wits_actor_dump_memory(world, who("a"), text, size - 1, &size, &test_error),
                 WITS_BUFFER_TOO_SMALL, "bytes");
    assert_ok(wits_actor_forget(world, who("a"), WITS_MEMORY_PLACE, 0, NULL, &test_error));
    assert_int_equal(memory_count_of(WITS_MEMORY_ANY, 0), 1);
}

TEST(senses_that_agree_give_a_surer_belief)
{
    stage(pair);
    command("{actor: b, noise: gunshot}");
    watch(STEP);
    assert_near(memory_of("a", "b").confidence, exp(-1), 1e-6);

    // The game's own sense of smell, first far from the sound and then near it.
    wits_percept scent = {
        .target = who("b"), .at = {14, 0, 0}, .confidence = 0.5f, .sense = WITS_SENSE_CUSTOM};
    assert_ok(wits_actor_perceive(world, who("a"), &scent, &test_error));
    assert_near(memory_of("a", "b").confidence, 0.5, 1e-6);
    scent.at.x = 12;
    assert_ok(wits_actor_perceive(world, who("a"), &scent, &test_error));
    assert_near(memory_of("a", "b").confidence, 1 - 0.5 * (1 - exp(-1)), 1e-6);
    assert_true(memory_of("a", "b").flags & WITS_MEMORY_FUSED);

    command("{actor: a, set: {sight: {notice: 100}}}");
    watch(STEP);
    assert_near(memory_of("a", "b").confidence, 1 - 0.25 * (1 - exp(-1)), 1e-6);
    watch(5);
    assert_int_equal(percept_count("a", WITS_SENSE_CUSTOM), 0);
    scent.sense = WITS_SENSE_SIGHT;
    assert_fails(wits_actor_perceive(world, who("a"), &scent, &test_error), WITS_INVALID_ARGUMENT, "sense");
}

#define SQUAD                                                                                                \
    "profiles: {eyes: {team: red, sight: true, facing: [-1, 0, 0]}}\nactors:\n"                              \
    "- {name: a, profile: eyes, facing: [1, 0, 0]}\n- {name: b, team: blue, at: [10, 0, 0]}\n"               \
    "- {name: near, profile: eyes, at: [-20, 0, 0]}\n- {name: far, profile: eyes, at: [-40, 0, 0]}\n"        \
    "- {name: foe, team: green, hearing: true, at: [-1, 0, -9]}\n"

TEST(a_team_shares_within_its_range_after_its_delay_with_no_echo)
{
    stage(SQUAD "teams: {red: {share: true, delay: 2}}");
    watch(1);
    double seen = sole(WITS_EVENT_SPOTTED).time;
    command("{actor: b, warp: [12, 0, 0]}");
    watch(1.1);
    wits_event alerted = sole(WITS_EVENT_ALERTED);
    assert_true(alerted.actor == who("near"));
    assert_near(alerted.time - seen, 2, 1e-4);
    assert_at(memory_of("near", "b").at, 10, 0, 0);
    watch(10);
    assert_int_equal(tally(WITS_EVENT_ALERTED), 0);
    assert_at(memory_of("near", "b").at, 12, 0, 0);
    assert_true(memory_of("far", "b").confidence < 0 && memory_of("foe", "b").confidence < 0);
}

TEST(a_team_that_does_not_share_can_still_be_told)
{
    stage(SQUAD);
    watch(3);
    assert_true(memory_of("near", "b").confidence < 0);
    assert_fails(wits_actor_tell_allies(world, who("near"), who("b"), 50, &test_error), WITS_NOT_FOUND,
                 "nothing");
    assert_ok(wits_actor_tell_allies(world, who("a"), who("b"), 50, &test_error));
    watch(STEP);
    assert_int_equal(tally(WITS_EVENT_ALERTED), 2);
    assert_near(memory_of("far", "b").confidence, 0.9, 0.01);
}

TEST(a_team_learns_where_it_keeps_finding_enemies)
{
    stage(SQUAD "teams: {red: {half_life: 100}}");
    const char *places[] = {"[8, 0, 6]", "[9, 0, -5]", "[10, 0, -5]", "[11, 0, -5]"};
    for (int i = 0; i < 4; i++) {
        char warp[64];
        (void)snprintf(warp, sizeof warp, "{actor: b, warp: %s}", places[i]);
        command(warp);
        watch(0.2);
        command("{actor: b, warp: [90, 0, 0]}");
        watch(0.8);
    }
    watch(98);
    wits_habit habits[4];
    uint32_t count;
    assert_ok(wits_team_habits(world, "red", habits, 4, &count, &test_error));
    assert_int_equal(count, 2);
    assert_near(habits[0].at.x, 10, 0.02);
    assert_near(habits[0].weight, 1.5, 0.01);
    assert_at(habits[1].at, 8, 0, 6);
}

TEST(a_removed_actor_is_lost_and_forgotten_and_its_slot_inherits_nothing)
{
    stage(SQUAD "teams: {red: {share: true}}");
    command("{actor: a, set: {hearing: true, poll: true}}");
    command("{actor: b, noise: gunshot}");
    watch(0.2);
    command("{actor: b, noise: voice}");
    wits_actor gone = who("b"), heir;
    assert_ok(wits_actor_destroy(world, gone, &test_error));
    wits_actor_def def = wits_default_actor_def();
    def.at.x = 900;
    assert_ok(wits_actor_create(world, &def, &heir, &test_error));
    assert_int_equal((uint32_t)heir, (uint32_t)gone);
    for (int i = 0; i < 2; i++) {
        wits_percept percepts[8];
        uint32_t count;
        assert_false(wits_actor_threat(world, who("a"), NULL) ||
                     wits_actor_recall(world, who("a"), gone, NULL, NULL));
        assert_ok(
            wits_actor_percepts(world, who("a"), WITS_ALL_SENSES, NULL, percepts, 8, &count, &test_error));
        for (uint32_t p = 0; p < count; p++)
            assert_true(percepts[p].target == 0 || wits_actor_exists(world, percepts[p].target));
        if (i == 0)
            watch(2);
    }
    assert_string_equal(wits_world_word(world, sole(WITS_EVENT_LOST).why), "gone");
    assert_true(tally(WITS_EVENT_FORGOT) == 1 && tally(WITS_EVENT_ALERTED) == 0);
}

TEST_MAIN(RUN(confidence_falls_by_what_a_record_came_from),
          RUN(news_replaces_a_record_if_it_has_over_four_fifths_of_its_confidence),
          RUN(a_memory_holds_a_hundred_records_and_half_as_many_places),
          RUN(records_are_strengthened_weakened_listed_dumped_and_cleared),
          RUN(senses_that_agree_give_a_surer_belief),
          RUN(a_team_shares_within_its_range_after_its_delay_with_no_echo),
          RUN(a_team_that_does_not_share_can_still_be_told),
          RUN(a_team_learns_where_it_keeps_finding_enemies),
          RUN(a_removed_actor_is_lost_and_forgotten_and_its_slot_inherits_nothing))
