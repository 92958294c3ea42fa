// Tiers: each actor's level of detail, by its distance from the nearest player. Sensing, deciding and moving
// all read it.
#include "sense/scan.h"

#define TIER_INTERVAL 0.25 // seconds in which every actor's tier is found again
#define TIER_MIN_ACTORS 64 // whose tiers are found in any one step

/// The square of the distance to the nearest player, if one is within `radius`.
static float squared_to_players(const wt_grid *players, wits_vec3 at, float radius)
{
    float least = FLT_MAX;
    for (wt_grid_walk walk = wt_grid_near(players, wt_flat(at), radius); wt_grid_next(&walk);) {
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            wits_vec3 offset = wt_sub3(wt_v3(players->x[i], players->y[i], players->z[i]), at);
            least = wt_min(least, wt_dot3(offset, offset));
        }
    }
    return least;
}

static uint8_t find_tier(const wt_senses *senses, uint32_t slot)
{
    const wt_grid *players = &senses->census.players;
    float importance = wt_sensors_of(senses, slot)->settings.importance;
    float second = senses->def.middle_distance * importance, third = senses->def.far_distance * importance;
    float squared = squared_to_players(players, senses->actors->positions[slot], wt_max(second, third));
    return players->count == 0 || squared <= second * second ? 0 : squared <= third * third ? 1 : 2;
}

static void update_tier(wt_senses *senses, uint32_t slot)
{
    wt_body *body = &senses->actors->bodies[slot];
    uint8_t tier = find_tier(senses, slot);
    // A player has come nearer, so the senses must not sleep out the long interval of the old tier.
    for (wits_sense sense = 0; tier < body->tier && sense <= WITS_SENSE_ITEMS; sense++) {
        if (senses->due[sense] && senses->due[sense][slot] != WT_NEVER)
            senses->due[sense][slot] = senses->events->now;
    }
    body->tier = tier;
}

void wt_tiers_step(wt_senses *senses, float dt)
{
    wt_actors *actors = senses->actors;
    actors->tier_slowdowns[0] = senses->def.middle_slowdown;
    actors->tier_slowdowns[1] = senses->def.far_slowdown;
    uint32_t span = wt_actors_span(actors);
    if (span == 0 || (senses->census.players.count == 0 && !senses->census.any_tier))
        return;
    // A stretch of slots takes its turn, and the clock says which.
    double rounds = senses->events->now / TIER_INTERVAL;
    uint32_t slot = (uint32_t)((rounds - (double)(int64_t)rounds) * span);
    uint32_t count =
        wt_max_uint((uint32_t)(wt_min(dt / (float)TIER_INTERVAL, 1) * (float)span) + 2, TIER_MIN_ACTORS);
    for (uint32_t i = 0; i < wt_min_uint(count, span); i++, slot++) {
        slot = slot < span ? slot : 0;
        if (wt_actor_exists(actors, slot))
            update_tier(senses, slot);
    }
}
