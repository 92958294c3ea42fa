#include "behavior/trials.h"

#include "base/math.h"
#include "support/check.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/worlds.h"

#include <wits/wits.h>

#include <stdio.h>
#include <stdlib.h>

#define TRIAL_STEP (1 / 30.0f)

// The hall is the middle of nine squares. Each room beside it has a screen, and shares a corner room.
static const char hall[] = "objects: [{floor: [0, 0, 42, 42]},"
                           " {wall: [0, 14, 19.5, 14]}, {wall: [22.5, 14, 30, 14]}, {wall: [33, 14, 42, 14]},"
                           " {wall: [0, 28, 9, 28]}, {wall: [12, 28, 19.5, 28]}, {wall: [22.5, 28, 42, 28]},"
                           " {wall: [14, 0, 14, 9]}, {wall: [14, 12, 14, 19.5]}, {wall: [14, 22.5, 14, 42]},"
                           " {wall: [28, 0, 28, 19.5]}, {wall: [28, 22.5, 28, 30]}, {wall: [28, 33, 28, 42]},"
                           " {wall: [18, 10, 24, 10]}, {wall: [18, 32, 24, 32]}, {wall: [10, 18, 10, 24]}, "
                           "{wall: [32, 18, 32, 24]}]\n"
                           "behaviors:\n"
                           "  seeker:\n"
                           "    settings: {speed: 3.5, angular_speed: 360, acceleration: 12, sight: {range: "
                           "15, fov: 120, peripheral: 1}}\n"
                           "    tuning: {radius: 0}\n"
                           "    sequence:\n"
                           "      - until: news\n"
                           "      - heed\n"
                           "      - selector:\n"
                           "          - {if: radius == 0, do: search}\n"
                           "          - repeat: forever\n"
                           "            do: [{find_spot: {around: target, radius: radius, score: 0..1}}, "
                           "{succeed: {go: {within: 1}}},\n"
                           "                 {succeed: {timeout: 1, do: {look_around: 80}}}]\n";

static wits_actor add_actor(wits_world *world, const char *profile, const char *team, wits_vec3 at)
{
    wits_actor_def def = wits_default_actor_def();
    wits_actor actor = 0;
    snprintf(def.profile, sizeof def.profile, "%s", profile);
    snprintf(def.team, sizeof def.team, "%s", team);
    def.at = at;
    assert_ok(wits_actor_create(world, &def, &actor, &test_error));
    return actor;
}

// Out of the hall, out of sight of its middle, and within 20 m of walking.
static wits_vec3 draw_hiding_place(wits_world *world, wits_random *random)
{
    wits_vec3 middle = {21, 0, 21};
    wits_pathfinder *finder;
    assert_ok(wits_pathfinder_create(NULL, &finder, &test_error));
    for (;;) {
        wits_vec3 at = {wits_random_float(random, 1, 41), 0, 0};
        at.z = wits_random_float(random, 1, 41);
        wits_path path = {.size = sizeof path};
        wits_path_def way = wits_default_path_def();
        way.from = middle;
        way.to = at;
        assert_ok(wits_path_find(finder, wits_world_navmesh(world, 0), NULL, &way, &path, &test_error));
        if (wt_max(fabsf(at.x - 21), fabsf(at.z - 21)) > 8 && path.status == WITS_PATH_COMPLETE &&
            path.length < 20 && path.length > wt_distance3(middle, at) + 0.5f) {
            wits_pathfinder_destroy(finder);
            return at;
        }
    }
}

static bool search_once(wits_world *world, uint64_t seed, float random_radius)
{
    wits_random random;
    wits_random_seed(&random, seed, 0);
    wits_actor actors[4] = {add_actor(world, "", "blue", draw_hiding_place(world, &random))};
    wits_memory news = {.target = actors[0], .at = {21, 0, 21}, .confidence = 1, .sense = WITS_SENSE_TOLD};
    for (int i = 1; i < 4; i++) {
        actors[i] = add_actor(world, "seeker", "red", wt_v3(17.0f + 2.0f * (float)i, 0, 19));
        assert_ok(wits_character_set_value(world, actors[i], "radius", random_radius, &test_error));
        assert_ok(wits_actor_remember(world, actors[i], &news, NULL, &test_error));
    }
    bool found = false;
    for (int step = 0; step < 15 * 30 && !found; step++) {
        assert_ok(wits_world_step(world, TRIAL_STEP, &test_error));
        for (int i = 1; i < 4; i++)
            found |= wits_actor_sees(world, actors[i], actors[0]);
    }
    return found;
}

uint32_t trial_search(uint32_t trials, float random_radius)
{
    uint32_t found = 0;
    for (uint32_t seed = 0; seed < trials; seed++) {
        wits_world *world = world_from_yaml(NULL, seed, hall);
        found += search_once(world, seed, random_radius);
        wits_world_destroy(world);
    }
    return found;
}

// The soak

static const char *const soak_kinds[] = {"guard",  "soldier", "patrol",   "shooter", "melee",
                                         "archer", "healer",  "wanderer", "turret"};

wits_world *soak_world(const wits_services *services, uint64_t seed, uint32_t characters)
{
    wits_world *world;
    wits_random random;
    test_mesh mesh = {0};
    wits_random_seed(&random, seed, 1);
    assert_ok(wits_world_create(services, seed, &world, &test_error));
    mesh_random_flat(&mesh, seed, 12 * sqrtf((float)characters));
    mesh_into_level(&mesh, wits_world_level(world), NULL);
    assert_ok(wits_world_bake(world, NULL, &test_error));
    wits_navmesh *ground = wits_world_navmesh(world, 0);
    for (uint32_t i = 0; i < characters; i++) {
        wits_vec3 route[3];
        wits_spot spot;
        do
            assert_ok(wits_navmesh_random_point(ground, NULL, &random, &spot, &test_error));
        while (spot.at.y > 1);
        for (int point = 0; point < 3; point++) {
            route[point] = spot.at;
            assert_ok(wits_navmesh_random_near(ground, NULL, route[0], 20, &random, &spot, &test_error));
        }
        wits_actor actor =
            add_actor(world, soak_kinds[i / 2 % WT_COUNT(soak_kinds)], i % 2 ? "red" : "blue", route[0]);
        if (i % 5 != 0)
            assert_ok(wits_character_set_route(world, actor, route, 3, &test_error));
    }
    return world;
}

typedef struct soak_watch {
    wits_actor actor;
    wits_vec3 post, anchor;
    double still_since, changed[4]; // the latest change of state first
    wits_word states[4];
    wits_actor targets[4];
    bool stuck;
} soak_watch;

static void note_change(wits_world *world, soak_watch *watch, const wits_event *event, soak_outcome *outcome)
{
    memmove(watch->states + 1, watch->states, 3 * sizeof *watch->states);
    memmove(watch->changed + 1, watch->changed, 3 * sizeof *watch->changed);
    memmove(watch->targets + 1, watch->targets, 3 * sizeof *watch->targets);
    watch->targets[0] = event->target;
    watch->states[0] = event->name;
    watch->changed[0] = event->time;
    outcome->changes++;
    if (watch->states[0] != watch->states[2] || watch->states[1] != watch->states[3] ||
        watch->targets[0] != watch->targets[2] || watch->targets[1] != watch->targets[3] ||
        watch->changed[0] - watch->changed[3] > 2)
        return;
    outcome->flickers++;
    snprintf(outcome->culprit, sizeof outcome->culprit, "%s %u flickers at %.1f s: %s -> %s, as %s",
             soak_kinds[(uint32_t)watch->actor / 2 % WT_COUNT(soak_kinds)], (uint32_t)watch->actor,
             event->time, wits_world_word(world, event->from), wits_world_word(world, event->name),
             wits_world_word(world, event->why));
}

static void check_progress(wits_world *world, soak_watch *watch, soak_outcome *outcome)
{
    wits_agent_state agent = {.size = sizeof agent};
    double now = wits_world_time(world);
    wits_vec3 at = place_of(world, watch->actor);
    wits_agent_get_state(world, watch->actor, &agent, NULL);
    bool bound = agent.activity == WITS_AGENT_WALKING || agent.activity == WITS_AGENT_WAITING;
    if (!bound || wt_distance3(at, watch->anchor) > 1) {
        watch->anchor = at;
        watch->still_since = now;
    }
    const char *state = wits_character_state(world, watch->actor);
    bool passing = strstr("search return investigate collect", state) && now - watch->changed[0] > 300;
    if (watch->stuck || !(passing || now - watch->still_since > 60))
        return;
    watch->stuck = true;
    outcome->stuck++;
    snprintf(outcome->culprit, sizeof outcome->culprit, "%s %u is stuck in %s at %.1f s, at (%.1f, %.1f)",
             soak_kinds[(uint32_t)watch->actor / 2 % WT_COUNT(soak_kinds)], (uint32_t)watch->actor, state,
             now, at.x, at.z);
}

static void read_soak_events(wits_world *world, soak_watch *watches, bool *entered, soak_outcome *outcome)
{
    uint32_t count;
    for (const wits_event *event = wits_world_events(world, &count); count-- > 0; event++) {
        outcome->attacks += event->type == WITS_EVENT_ATTACKED;
        outcome->deaths += event->type == WITS_EVENT_DIED;
        if (event->type != WITS_EVENT_STATE)
            continue;
        note_change(world, &watches[(uint32_t)event->actor], event, outcome);
        outcome->states += !entered[event->name % 1024];
        entered[event->name % 1024] = true;
    }
}

soak_outcome trial_soak(uint64_t seed, uint32_t characters, double seconds)
{
    soak_outcome outcome = {0};
    wits_world *world = soak_world(NULL, seed, characters);
    soak_watch *watches = calloc(characters, sizeof *watches);
    wits_actor *actors = calloc(characters, sizeof *actors);
    bool entered[1024] = {false};
    uint32_t count, steps = (uint32_t)(seconds * 30);
    wits_world_actors(world, actors, characters, &count);
    for (uint32_t i = 0; i < characters; i++)
        watches[i] = (soak_watch){.actor = actors[i], .post = place_of(world, actors[i])};
    for (uint32_t step = 0; step < steps; step++) {
        wits_world_stats stats = {.size = sizeof stats};
        assert_ok(wits_world_step(world, TRIAL_STEP, &test_error));
        read_soak_events(world, watches, entered, &outcome);
        for (uint32_t i = step % 30; i < characters; i += 30) {
            check_progress(world, &watches[i], &outcome);
            if ((step / 30 + i) % 30 == 0 && wits_actor_health(world, actors[i]) <= 0) {
                assert_ok(wits_actor_warp(world, actors[i], watches[i].post, &test_error));
                assert_ok(wits_actor_revive(world, actors[i], &test_error));
            }
        }
        assert_ok(wits_world_get_stats(world, &stats, &test_error));
        outcome.memory[3 * (uint64_t)step / steps] = stats.memory;
    }
    free(watches);
    free(actors);
    wits_world_destroy(world);
    return outcome;
}

void trial_learning(uint64_t seed, uint32_t rounds, uint32_t *wins)
{
    wits_world *world;
    assert_ok(
        wits_scene_open(NULL, source_path("scenes/characters/learning.yaml"), seed, &world, &test_error));
    for (uint32_t step = 0; step < rounds * 20 * 30; step++) {
        uint32_t count;
        assert_ok(wits_world_step(world, TRIAL_STEP, &test_error));
        for (const wits_event *event = wits_world_events(world, &count); count-- > 0; event++)
            wins[step / (20 * 30)] +=
                event->type == WITS_EVENT_DIED && strcmp(wits_actor_name(world, event->actor), "rival") == 0;
    }
    wits_world_destroy(world);
}
