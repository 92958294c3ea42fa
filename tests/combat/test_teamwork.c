// Fighting together: places round a target, turns to strike, claims on cover, and flanks.
#include "combat/combat.h"
#include "combat/kinds.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

#define THIEF "{name: hero, team: blue, immortal: true, facing: [-1, 0, 0]}"

// All but the hero.
static uint32_t list_troop(const story *s, wits_actor *troop)
{
    uint32_t count;
    wits_actor all[20];
    wits_world_actors(s->world, all, WT_COUNT(all), &count);
    assert_true(all[0] == s->hero);
    memcpy(troop, all + 1, --count * sizeof *all);
    return count;
}

static float widest_gap(const story *s)
{
    wits_actor troop[20];
    uint32_t count = list_troop(s, troop);
    wits_vec3 center = place_of(s->world, s->hero);
    float widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        float next = 360;
        for (uint32_t j = 0; j < count; j++) {
            float angle = wt_angle2(wt_flat(wt_sub3(place_of(s->world, troop[i]), center)),
                                    wt_flat(wt_sub3(place_of(s->world, troop[j]), center))) /
                          WT_RADIANS;
            next = j == i ? next : wt_min(next, angle < 0 ? angle + 360 : angle);
        }
        widest = wt_max(widest, next);
    }
    return widest;
}

static void assert_turns_are_shared(const story *s, int least_blows)
{
    wits_actor troop[20];
    uint32_t count = list_troop(s, troop);
    for (int i = 2; i < story_count(s, "hero", WITS_EVENT_DAMAGED); i++)
        assert_at_least(story_get(s, "hero", WITS_EVENT_DAMAGED, i).event.time -
                            story_get(s, "hero", WITS_EVENT_DAMAGED, i - 2).event.time,
                        0.501);
    for (uint32_t i = 0; i < count; i++)
        assert_at_least(story_hits(s, "hero", wits_actor_name(s->world, troop[i])), least_blows);
}

TEST(eight_surround_their_target_and_take_turns)
{
    EACH_KIND (kind, STRIKERS) {
        for (int seed = 0; seed < CASES(3, 1); seed++) {
            story *s = story_from(
                (uint64_t)seed,
                "{objects: [{floor: [-25, -25, 25, 25]}], actors: [" THIEF
                ", {name: m, count: 8, behavior: %s, team: red, at: [-11, 0, %d], facing: [1, 0, 0]}]}",
                kind, 3 * seed - 2);
            story_run(s, 6);
            for (int i = 0; i < 28; i++) {
                story_run(s, 0.5);
                assert_at_most(widest_gap(s), 120);
            }
            assert_turns_are_shared(s, 3);
        }
    }
}

TEST(those_for_whom_there_is_no_room_get_their_turn_too)
{
    story *s = story_of(
        1, "{objects: [{floor: [-25, -25, 25, 25]}], actors: [" THIEF
           ", {name: m, count: 13, behavior: melee, team: red, at: [-11, 0, 0], facing: [1, 0, 0]}]}");
    story_run(s, 35);
    assert_turns_are_shared(s, 1);
    s = story_of(1,
                 "{objects: [{floor: [-25, -25, 0.6, 0.6]}], actors: [" THIEF
                 ", {name: m, count: 6, behavior: melee, team: red, at: [-9, 0, -7], facing: [1, 0, 1]}]}");
    story_run(s, 35);
    assert_turns_are_shared(s, 1);
}

TEST(those_who_wait_for_a_place_are_soon_after_a_target_that_gets_away)
{
    story *s = story_of(
        1, "{objects: [{floor: [-25, -25, 25, 25]}], actors: [" THIEF
           ", {name: m, count: 19, behavior: melee, team: red, at: [-9, 0, 0], facing: [1, 0, 0]}]}");
    story_run(s, 8);
    wits_actor troop[20];
    wits_vec3 away = {10, 0, 0}, before[20];
    uint32_t count = list_troop(s, troop), biding = 0;
    for (uint32_t i = 0; i < count; i++) {
        before[i] = place_of(s->world, troop[i]);
        biding +=
            (wt_combat_of(s->world->characters)->fighters[(uint32_t)troop[i]].flags & WT_FIGHTER_BIDES) != 0;
    }
    assert_at_least(biding, 3);
    assert_ok(try_command(s->world, "{actor: hero, warp: [10, 0, 0]}"));
    story_run(s, 5);
    for (uint32_t i = 0; i < count; i++)
        assert_at_most(wt_distance3(place_of(s->world, troop[i]), away), wt_distance3(before[i], away) - 2);
}

#define PILLARS                                                                                              \
    "objects: [{floor: [-25, -20, 10, 20]}, {at: [-14, 1.5, 0], size: [1, 3, 1.6]}, {at: [-13, 1.5, 5.5], "  \
    "size: [1, 3, 1.6]},"                                                                                    \
    " {at: [-14, 1.5, -6], size: [1, 3, 1.6]}, {at: [-9, 1.5, -8], size: [1.4, 3, 1.4]}]"

static story *four_among_pillars(uint64_t seed, const char *node)
{
    return story_from(seed,
                      "{" PILLARS ", behaviors: {x: {settings: {speed: 4, angular_speed: 360, sight: {range: "
                      "30}}, sequence: [{until: sees_enemy}, %s]}},"
                      " actors: [" THIEF
                      ", {name: s, count: 4, behavior: x, team: red, at: [-11, 0, 0], facing: [1, 0, 0]}]}",
                      node);
}

TEST(each_takes_a_pillar_of_its_own_and_faces_the_enemy)
{
    EACH_KIND (node, "{find_spot: {require: spot_hidden, score: -spot_walk}}, go, {wait: 99}", "take_cover") {
        for (uint64_t seed = 0; seed < CASES(4, 1); seed++) {
            story *s = four_among_pillars(seed, node);
            story_run(s, 7);
            wits_actor troop[20];
            uint32_t pillars = 0;
            for (uint32_t i = list_troop(s, troop); i-- > 0;) {
                wits_pose pose = story_pose(s, wits_actor_name(s->world, troop[i]));
                wits_hit hit;
                assert_ok(wits_level_cast_ray(wits_world_level(s->world),
                                              (wits_ray){{0, 1.5f, 0}, wt_raise(pose.at, 1.2f), WITS_HIT_ALL},
                                              &hit, &test_error));
                assert_true(hit.object);
                pillars |= 1u << (uint32_t)hit.object;
                assert_at_least(wt_dot3(pose.facing, wt_unit3(pose.at)) * -1, 0.95);
            }
            assert_int_equal(wt_count_bits(pillars), 4);
        }
    }
}

TEST(they_look_out_of_cover_to_shoot_and_hide_again)
{
    story *s = four_among_pillars(1, "{parallel: [{fight_from_cover: {radius: 14}}, {shoot: {every: 1}}]}");
    wits_actor troop[20];
    uint32_t count = list_troop(s, troop), hidden[4] = {0};
    story_run(s, 5);
    s->count = 0;
    for (int look = 0; look < 80; look++) {
        story_run(s, 0.2);
        for (uint32_t i = 0; i < count; i++) {
            wits_bool blocked;
            wits_ray ray = {{0, 1.5f, 0}, wt_raise(place_of(s->world, troop[i]), 1.2f), WITS_HIT_ALL};
            assert_ok(wits_level_is_blocked(wits_world_level(s->world), ray, &blocked, &test_error));
            hidden[i] += blocked != 0;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        assert_between(hidden[i], 20, 65);
        assert_at_least(story_hits(s, "hero", wits_actor_name(s->world, troop[i])), 3);
    }
}

TEST(a_soldier_under_fire_fights_from_cover_where_there_is_any)
{
    story *s = story_of(1, "{" PILLARS ", actors: [{name: thief, team: blue, immortal: true},"
                           "{name: hero, behavior: soldier, team: red, at: [-10, 0, 1], facing: [1, 0, 0]}],"
                           " script: [{time: 1, actor: hero, damage: 30, by: thief}]}");
    story_run(s, 16);
    assert_string_equal(story_states(s), "patrol combat");
    assert_at_least(story_count(s, "hero", WITS_EVENT_LOST), 2);
    assert_at_least(story_hits(s, "thief", "hero"), 6);
}

TEST(flankers_go_wide_and_to_both_sides)
{
    EACH_KIND (node, "flank",
               "{find_spot: {around: target, radius: 9, require: not spot_hidden and spot_distance > 6, "
               "score: spot_walk}}, go") {
        for (uint64_t seed = 0; seed < CASES(4, 1); seed++) {
            story *s = story_from(
                seed,
                "{objects: [{floor: [-25, -20, 20, 20]}], behaviors: {x: {settings: {speed: 5, sight: true},"
                " sequence: [{until: sees_enemy}, %s, watch]}}, actors: [" THIEF
                ", {name: f, count: 3, behavior: x, team: red, at: [-14, 0, 1], facing: [1, 0, 0]}]}",
                node);
            wits_actor troop[20];
            uint32_t count = list_troop(s, troop);
            float left = 0, right = 0;
            for (int look = 0; look < 50; look++) {
                story_run(s, 0.2);
                for (uint32_t i = 0; i < count; i++) {
                    wits_vec3 at = place_of(s->world, troop[i]);
                    assert_at_least(wt_length3(at), 5);
                    left = wt_max(left, at.z);
                    right = wt_min(right, at.z);
                }
            }
            assert_true(left > 5.5f && right < -5.5f);
            for (uint32_t i = 0; i < count; i++) {
                assert_at_least(place_of(s->world, troop[i]).x, -4);
                assert_at_least(
                    wt_distance3(place_of(s->world, troop[i]), place_of(s->world, troop[(i + 1) % count])),
                    1.5);
            }
        }
    }
    story_end();
}

TEST_MAIN(RUN(eight_surround_their_target_and_take_turns),
          RUN(those_for_whom_there_is_no_room_get_their_turn_too),
          RUN(those_who_wait_for_a_place_are_soon_after_a_target_that_gets_away),
          RUN(each_takes_a_pillar_of_its_own_and_faces_the_enemy),
          RUN(they_look_out_of_cover_to_shoot_and_hide_again),
          RUN(a_soldier_under_fire_fights_from_cover_where_there_is_any),
          RUN(flankers_go_wide_and_to_both_sides))
