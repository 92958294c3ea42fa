// What keeps the senses bounded in a crowd, and what must still get through.
#include "sense/state.h"
#include "sense/watch.h"
#include "world/world.h"

#include <stdio.h>

static wits_actor spawn(const char *profile, float x, float z)
{
    wits_actor_def def = wits_default_actor_def();
    snprintf(def.profile, sizeof def.profile, "%s", profile);
    def.at = (wits_vec3){x, 0, z};
    wits_actor actor;
    assert_ok(wits_actor_create(world, &def, &actor, &test_error));
    return actor;
}

#define SENTRY(senses)                                                                                       \
    "profiles: {foe: {team: blue, agent: false}, friend: {team: red}}\n"                                     \
    "actors: [{name: sentry, team: red, facing: [1, 0, 0], " senses "}]\n"

static bool sentry_sees(wits_actor target)
{
    return wits_actor_sees(world, who("sentry"), target);
}

static bool sentry_perceives(wits_actor target)
{
    wits_percept percepts[32];
    uint32_t count;
    assert_ok(
        wits_actor_percepts(world, who("sentry"), WITS_ALL_SENSES, NULL, percepts, 32, &count, &test_error));
    bool found = false;
    for (uint32_t i = 0; i < count && i < 32; i++)
        found |= percepts[i].target == target;
    return found;
}

TEST(sight_tracks_the_nearest_enemies_and_whoever_hurts_it)
{
    stage(SENTRY("sight: {allies: true}"));
    wits_actor foes[30], friend = spawn("friend", 1, 0);
    for (int i = 30; i-- > 0;)
        foes[i] = spawn("foe", 3 + 0.5f * (float)i, 0);
    watch(0.5);
    assert_int_equal(tally(WITS_EVENT_SPOTTED), 8);
    for (int i = 0; i < 30; i++)
        assert_int_equal(sentry_sees(foes[i]), i < 8);
    assert_false(sentry_sees(friend));
    wits_explanation why = {.size = sizeof why};
    assert_ok(wits_actor_explain_sight(world, who("sentry"), foes[29], &why, &test_error));
    assert_int_equal(why.verdict, WITS_UNSENSED_DISTRACTED);

    assert_ok(wits_actor_damage(world, who("sentry"), 1, foes[29], &test_error));
    watch(0.2);
    assert_true(sentry_sees(foes[29]) && !sentry_sees(foes[7]));
    assert_string_equal(wits_world_word(world, sole(WITS_EVENT_LOST).why), "distracted");
    assert_int_equal(percept_count("sentry", WITS_SENSE_SIGHT), 8);

    wits_sight_def sight = wits_default_sight_def();
    for (sight.attention = 0; sight.attention <= 2; sight.attention += 2) {
        assert_ok(wits_actor_set_sight(world, who("sentry"), &sight, &test_error));
        watch(0.2);
        assert_int_equal(percept_count("sentry", WITS_SENSE_SIGHT), sight.attention ? 2 : 30);
    }
}

TEST(one_in_plain_view_is_found_and_kept_among_many_nearer_who_are_hidden)
{
    stage(SENTRY("sight: true") "objects: [{floor: [-1, -9, 30, 9]}, {wall: [2, 0.3, 2, 9]}]");
    for (int i = 0; i < 100; i++)
        spawn("foe", 4 + 0.05f * (float)i, 3);
    wits_actor far_off = spawn("foe", 19, -1);
    watch(3);
    assert_int_equal(sole(WITS_EVENT_SPOTTED).target, far_off);
    watch(3);
    assert_int_equal(logged_count, 0);
    assert_true(sentry_sees(far_off));
}

TEST(polling_lists_the_near_enemy_and_the_hurt_ally_in_any_crowd)
{
    stage(SENTRY("poll: true"));
    wits_actor hurt = spawn("friend", 9, 0), foe = spawn("foe", 0, 8);
    for (int i = 0; i < 60; i++)
        spawn("friend", 1 + 0.05f * (float)i, 0);
    assert_ok(wits_actor_damage(world, hurt, 10, 0, &test_error));
    watch(0.1);
    assert_int_equal(percept_count("sentry", WITS_SENSE_POLL), 16);
    assert_true(sentry_perceives(hurt) && sentry_perceives(foe));
}

TEST(a_crush_never_hides_a_blow)
{
    stage(SENTRY("touch: true"));
    wits_actor foe = spawn("foe", 5, 0);
    assert_ok(wits_actor_damage(world, who("sentry"), 1, foe, &test_error));
    for (int i = 0; i < 40; i++)
        spawn("friend", 0.01f * (float)i, 0.2f);
    watch(1);
    assert_int_equal(tally(WITS_EVENT_TOUCHED), 8);
    assert_int_equal(percept_count("sentry", WITS_SENSE_TOUCH), 8 + 1);
    assert_true(sentry_perceives(foe));
}

TEST(an_enemys_shot_is_heard_over_the_din_of_allies)
{
    stage(SENTRY("hearing: true"));
    wits_actor friends[20], foe = spawn("foe", 0, 12);
    for (int i = 0; i < 20; i++)
        friends[i] = spawn("friend", 5 + 0.1f * (float)i, 0);
    uint32_t heard = 0, enemy_shots = 0;
    for (int step = 0; step < 60; step++) {
        for (int i = 0; i < 20; i++)
            assert_ok(wits_actor_make_noise(world, friends[i], WITS_SOUND_GUNSHOT, 1, &test_error));
        if (step % 20 == 10)
            assert_ok(wits_actor_make_noise(world, foe, WITS_SOUND_GUNSHOT, 1, &test_error));
        watch(STEP);
        heard += logged_count;
        for (uint32_t i = 0; i < logged_count; i++)
            enemy_shots += logged[i].target == foe;
    }
    assert_int_equal(enemy_shots, 3);
    assert_between(heard, 16, 40);
}

TEST(many_reports_of_one_intruder_do_not_drown_the_one_of_another)
{
    stage(SENTRY("hearing: true"));
    wits_actor teller = spawn("friend", 2, 0), foes[2] = {spawn("foe", 50, 0), spawn("foe", 0, 50)};
    for (int step = 0; step <= 60; step++) {
        wits_memory news = {.target = foes[step == 60], .confidence = 1};
        assert_ok(wits_actor_remember(world, teller, &news, NULL, &test_error));
        assert_ok(wits_actor_tell_allies(world, teller, news.target, 10, &test_error));
        watch(STEP);
    }
    assert_int_equal(sole(WITS_EVENT_ALERTED).target, foes[1]);
}

static wits_world_stats stats_now(void)
{
    wits_world_stats stats = {.size = sizeof stats};
    assert_ok(wits_world_get_stats(world, &stats, &test_error));
    return stats;
}

// Everyone can see, hear and be told of nearly everyone else.
TEST(a_battle_costs_each_soldier_bounded_rays_and_memory)
{
    enum {
        SOLDIERS = 400
    };
    stage("teams: {red: {share: true}, blue: {share: true}}\n"
          "profiles: {red: {team: red, sight: {fov: 360}, hearing: true, touch: true}, blue: {extends: red, "
          "team: blue}}");
    wits_actor soldiers[SOLDIERS];
    for (int i = 0; i < SOLDIERS; i++)
        soldiers[i] = spawn(i % 2 ? "red" : "blue", (float)(i % 20), floorf((float)i / 20));
    wits_services threads = threaded_services(3);
    for (int step = 0; step < 45; step++) {
        for (int i = step % 15; i < SOLDIERS; i += 15) {
            assert_ok(wits_actor_make_noise(world, soldiers[i], WITS_SOUND_GUNSHOT, 1, &test_error));
            assert_ok(wits_actor_damage(world, soldiers[(7 * i + 3) % SOLDIERS], i % 9 ? 1 : 100, soldiers[i],
                                        &test_error));
        }
        wits_world *copy = step % 6 == 1 ? world_copy(&threads, world) : NULL;
        assert_ok(wits_world_step(world, STEP, &test_error));
        if (copy) {
            run_for(copy, STEP);
            assert_int_equal(wits_world_hash(copy), wits_world_hash(world));
        }
        wits_world_destroy(copy);
        assert_at_most(stats_now().rays, SOLDIERS * 25);
        assert_at_most(stats_now().work, 1.5 * (100000 + 50 * SOLDIERS));
    }
    size_t records = (size_t)world->senses->slab.pages.count << WT_RECORD_PAGE_BITS;
    assert_at_most((double)(records * sizeof(wt_record)) / SOLDIERS, 8000);
    for (int i = 0; i < SOLDIERS; i++) {
        uint32_t count;
        assert_ok(
            wits_actor_memories(world, soldiers[i], WITS_MEMORY_ACTOR, 0, NULL, 0, &count, &test_error));
        assert_at_most(count, 24 + WITS_MAX_BODIES);
    }
}

// A vault's wall stands between the two, and a forest of posts makes the flood round it long.
static void stage_long_flood(uint32_t budget)
{
    static char yaml[40000];
    int length =
        sprintf(yaml, "materials: {vault: {sound: 0}}\n"
                      "profiles: {listener: {agent: false, hearing: {falloff: 0.01, range: 60}}}\n"
                      "actors: [{name: sentry, at: [3, 0, 1], hearing: {falloff: 0.01, range: 60}},\n"
                      "         {name: near, at: [-3, 0, 3], hearing: true}]\n"
                      "objects: [{floor: [-24, -24, 24, 24]}, {wall: [0, -8, 0, 8], material: vault}");
    for (int i = 0; i < 144; i++)
        length += sprintf(yaml + length, ", {size: [0.5, 4, 0.5], at: [%d, 1, %d]}", i % 12 * 4 - 22,
                          i / 12 * 4 - 21);
    sprintf(yaml + length, "]");
    stage(yaml);
    wits_budget_def def = wits_default_budget_def();
    def.work = budget;
    def.work_per_actor = 0;
    assert_ok(wits_world_set_budget(world, &def, &test_error));
    watch(3);
    command("{noise: gunshot, at: [-3, 0, 1]}");
}

TEST(a_long_flood_is_heard_later_and_alike_even_across_a_save)
{
    stage_long_flood(10000000);
    watch(STEP);
    assert_int_equal(tally(WITS_EVENT_HEARD), 2);
    wits_percept at_once = percept_of("sentry", WITS_SENSE_HEARING);

    stage_long_flood(25000);
    watch(2 * STEP);
    assert_int_equal(sole(WITS_EVENT_HEARD).actor, who("near"));
    assert_int_not_equal(world->senses->sounds.flooding, WT_NONE);
    uint64_t size;
    void *snapshot = snapshot_of(world, &size);
    wits_world *copy = world_copy(NULL, world);
    for (int round = 0; round < 2; round++) {
        watch(0.6);
        assert_int_equal(sole(WITS_EVENT_HEARD).actor, who("sentry"));
        assert_true(percept_of("sentry", WITS_SENSE_HEARING).amount == at_once.amount);
        if (round == 0)
            run_for(copy, 0.6);
        assert_int_equal(wits_world_hash(copy), wits_world_hash(world));
        assert_ok(wits_world_restore(world, snapshot, size, &test_error));
    }
    wits_world_destroy(copy);
    free(snapshot);
}

// Half of them stand behind the vault's wall. Returns what each has heard, which is once.
static void hear_in_a_crowd(uint32_t budget, float volumes[200], uint32_t *most_in_a_step)
{
    wits_actor listeners[200];
    stage_long_flood(budget);
    for (int i = 0; i < 200; i++) {
        int row = i / 20;
        listeners[i] = spawn("listener", (i % 2 ? 1.0f : -1.0f) * (float)(1 + row), (float)(i % 20) / 2 - 5);
        volumes[i] = 0;
    }
    *most_in_a_step = 0;
    for (int step = 0; step < 20; step++) {
        wits_world *copy = world_copy(NULL, world);
        run_for(copy, STEP);
        run_for(world, STEP);
        assert_int_equal(wits_world_hash(copy), wits_world_hash(world));
        wits_world_destroy(copy);
        uint32_t count;
        const wits_event *events = wits_world_events(world, &count);
        *most_in_a_step = wt_max_uint(*most_in_a_step, count);
        for (uint32_t i = 0; i < 200 * count; i++) {
            if (events[i / 200].type == WITS_EVENT_HEARD && events[i / 200].actor == listeners[i % 200]) {
                assert_true(volumes[i % 200] == 0);
                volumes[i % 200] = events[i / 200].amount;
            }
        }
    }
}

TEST(a_crowd_hears_a_sound_over_several_steps_just_as_it_would_at_once)
{
    float at_once[200], spread[200];
    uint32_t most;
    hear_in_a_crowd(10000000, at_once, &most);
    assert_int_equal(most, 202);
    hear_in_a_crowd(40000, spread, &most);
    assert_at_most(most, 100);
    for (int i = 0; i < 200; i++)
        assert_true(spread[i] == at_once[i] && spread[i] > 0);
}

TEST(the_slab_of_records_keeps_ranges_apart_and_uses_its_room_again)
{
    wt_env env;
    assert_ok(wt_env_init(&env, NULL, &test_error));
    wt_record_slab slab;
    assert_true(wt_record_slab_init(&env, &slab));
    wt_record_range ranges[40] = {{0}};
    wits_random random;
    wits_random_seed(&random, 1, 0);
    for (int round = 0; round < 4000; round++) {
        uint32_t which = (uint32_t)wits_random_float(&random, 0, 39.9f);
        wt_record_range *range = &ranges[which];
        for (uint32_t i = 0; i < range->count; i++)
            assert_int_equal(wt_records_in(&slab, range)[i].percept.target, 1000 * which + i);
        uint32_t wanted = range->count + (uint32_t)wits_random_float(&random, 1, round % 50 ? 9 : 200);
        assert_true(wt_records_reserve(&env, &slab, range, wanted));
        for (; range->count < wanted; range->count++)
            wt_records_in(&slab, range)[range->count].percept.target = 1000 * which + range->count;
        if (round % 3 == 0)
            wt_records_release(&slab, range);
    }
    assert_at_most(env.bytes, 400000);
    wt_record_slab_free(&env, &slab);
    assert_int_equal(env.bytes, 0);
}

TEST(actors_within_a_radius_come_nearest_first)
{
    stage(SENTRY("sight: false"));
    wits_actor line[12], found[5];
    for (int i = 0; i < 12; i++)
        line[i * 5 % 12] = spawn("foe", 20 + (float)(i * 5 % 12), 0);
    assert_ok(wits_actor_destroy(world, line[1], &test_error));
    uint32_t count;
    assert_ok(wits_world_actors_within(world, (wits_vec3){19, 0, 0}, 8, found, 5, &count, &test_error));
    assert_int_equal(count, 7);
    for (int i = 0; i < 5; i++)
        assert_int_equal(found[i], line[i + (i > 0)]);
    assert_ok(wits_world_actors_within(world, (wits_vec3){0, 0, 0}, 0, NULL, 0, &count, &test_error));
    assert_int_equal(count, 1);
    assert_fails(wits_world_actors_within(world, (wits_vec3){0, 0, 0}, -1, NULL, 0, &count, &test_error),
                 WITS_INVALID_ARGUMENT, "radius");
}

TEST_MAIN(RUN(sight_tracks_the_nearest_enemies_and_whoever_hurts_it),
          RUN(one_in_plain_view_is_found_and_kept_among_many_nearer_who_are_hidden),
          RUN(polling_lists_the_near_enemy_and_the_hurt_ally_in_any_crowd), RUN(a_crush_never_hides_a_blow),
          RUN(an_enemys_shot_is_heard_over_the_din_of_allies),
          RUN(many_reports_of_one_intruder_do_not_drown_the_one_of_another),
          RUN(a_battle_costs_each_soldier_bounded_rays_and_memory),
          RUN(a_long_flood_is_heard_later_and_alike_even_across_a_save),
          RUN(a_crowd_hears_a_sound_over_several_steps_just_as_it_would_at_once),
          RUN(the_slab_of_records_keeps_ranges_apart_and_uses_its_room_again),
          RUN(actors_within_a_radius_come_nearest_first))
