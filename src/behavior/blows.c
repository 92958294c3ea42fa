// What comes of blows and projectiles. This is physics and no longer knowledge, so it reads true positions.
#include "behavior/acting.h"

// A blow lands this much beyond its reach, since the target may have moved since it was last seen.
#define STRIKE_SLACK 0.5f

static wits_vec3 chest_of(const wt_actors *actors, uint32_t slot)
{
    return wt_raise(actors->positions[slot], WT_CHEST * actors->bodies[slot].height);
}

static bool announce_attack(wt_cast *cast, const wt_note *note, wits_vec3 at, wits_vec3 via)
{
    return wt_emit_note(
        cast, note, (wits_event){.type = WITS_EVENT_ATTACKED, .target = note->target, .at = at, .via = via});
}

bool wt_land_strike(wt_cast *cast, const wt_note *note)
{
    const wt_actors *actors = cast->stage.actors;
    uint32_t other = wt_actors_find(actors, note->target);
    bool announced = announce_attack(cast, note, actors->positions[note->slot], wt_v3(0, 0, 0));
    if (other == WT_NONE || !wt_character_traits(cast, note->slot)->character.deals_damage)
        return announced;
    wits_vec3 apart = wt_sub3(actors->positions[other], actors->positions[note->slot]);
    wits_ray swing = {chest_of(actors, note->slot), chest_of(actors, other), WITS_HIT_ALL};
    wits_ray high = {wt_raise(swing.from, 0.3f * actors->bodies[note->slot].height),
                     wt_raise(swing.to, 0.3f * actors->bodies[other].height), WITS_HIT_ALL};
    if (wt_length3(apart) > note->via.x + STRIKE_SLACK ||
        (wt_wall_blocks(cast, WITS_SENSE_TOUCH, swing) && wt_wall_blocks(cast, WITS_SENSE_TOUCH, high)))
        return announced;
    if (note->via.y > 0)
        wt_agent_push(*cast->stage.crowd, other, wt_scale2(wt_unit2(wt_flat(apart)), note->via.y));
    cast->stage.damage(cast->stage.world, other, note->amount, note->slot);
    return announced;
}

bool wt_cast_fire(wt_cast *cast, wits_projectile projectile)
{
    return wt_array_push(cast->stage.env, &cast->projectiles, projectile);
}

bool wt_loose_shot(wt_cast *cast, const wt_note *note)
{
    wits_projectile projectile = {wt_actor_handle(cast->stage.actors, note->slot), note->at, note->via,
                                  note->amount, (float)note->index};
    return announce_attack(cast, note, note->at, note->via) &&
           (!wt_character_traits(cast, note->slot)->character.deals_damage || wt_cast_fire(cast, projectile));
}

// Narrows the shares of the move, from `*enter` to `*leave`, to those in an upright cylinder.
static void clip_to_body(wits_vec3 from, wits_vec3 move, const wt_body *body, float *enter, float *leave)
{
    float a = wt_dot2(wt_flat(move), wt_flat(move)), b = wt_dot2(wt_flat(from), wt_flat(move));
    float c = wt_dot2(wt_flat(from), wt_flat(from)) - wt_square(body->radius), spread = b * b - a * c;
    if (a > 1e-12f ? spread < 0 : c > 0) {
        *leave = -1;
    } else if (a > 1e-12f) {
        *enter = wt_max(*enter, (-b - sqrtf(spread)) / a);
        *leave = wt_min(*leave, (-b + sqrtf(spread)) / a);
    }
    if (fabsf(move.y) > 1e-6f) {
        float low = -from.y / move.y, high = (body->height - from.y) / move.y;
        *enter = wt_max(*enter, wt_min(low, high));
        *leave = wt_min(*leave, wt_max(low, high));
    } else if (from.y < 0 || from.y > body->height) {
        *leave = -1;
    }
}

static uint32_t first_body_met(const wt_cast *cast, const wits_projectile *projectile, wits_vec3 move,
                               float widest, float *share)
{
    const wt_actors *actors = cast->stage.actors;
    uint32_t by = wt_actors_find(actors, projectile->by), met = WT_NONE;
    bool spares = by != WT_NONE && wt_mind_program(&cast->minds, by) &&
                  !wt_character_traits(cast, by)->character.friendly_fire;
    float nearest = 1;
    wt_grid_walk walk = wt_grid_near(&actors->grid, wt_flat(wt_along3(projectile->at, move, 0.5f)),
                                     wt_length3(move) / 2 + widest);
    while (wt_grid_next(&walk)) {
        for (uint32_t i = walk.begin; i < walk.end; i++) {
            uint32_t slot = actors->grid.ids[i];
            if (slot == by || wt_actor_dead(actors, slot) || (spares && wt_actors_allied(actors, by, slot)))
                continue;
            float enter = 0, leave = nearest;
            clip_to_body(wt_sub3(projectile->at, actors->positions[slot]), move, &actors->bodies[slot],
                         &enter, &leave);
            if (enter <= leave && (enter < nearest || slot < met)) {
                nearest = enter;
                met = slot;
            }
        }
    }
    *share = nearest;
    return met;
}

// A wall in the step's flight may stand behind the body that it meets. Returns whether it flies on.
static bool fly_projectile(wt_cast *cast, wits_projectile *projectile, wits_ray flight, bool stopped,
                           float widest)
{
    wits_vec3 move = wt_sub3(flight.to, flight.from);
    float share;
    uint32_t body = first_body_met(cast, projectile, move, widest, &share);
    projectile->at = flight.to;
    flight.to = wt_along3(flight.from, move, share);
    if (body != WT_NONE && !(stopped && share > 0 && wt_wall_blocks(cast, WITS_SENSE_TOUCH, flight)))
        cast->stage.damage(cast->stage.world, body, projectile->damage,
                           wt_actors_find(cast->stage.actors, projectile->by));
    return !stopped && body == WT_NONE;
}

// Takes up projectiles from `*next` on, and puts those that fly on back from `*kept` on.
static void fly_some_projectiles(wt_cast *cast, float dt, float widest, uint32_t *next, uint32_t *kept)
{
    wits_projectile flying[WT_RAYS_AT_ONCE];
    wits_ray flights[WT_RAYS_AT_ONCE];
    bool stopped[WT_RAYS_AT_ONCE];
    uint32_t count = 0;
    while (*next < cast->projectiles.count && count < WT_RAYS_AT_ONCE) {
        wits_projectile projectile = cast->projectiles.items[(*next)++];
        float length = wt_min(wt_length3(projectile.velocity) * dt, projectile.range);
        wits_vec3 end = wt_along3(projectile.at, wt_unit3(projectile.velocity), length);
        if (length <= 0 || wt_check_point(end, "", NULL) != WITS_OK)
            continue;
        projectile.range -= length;
        flights[count] = (wits_ray){projectile.at, end, WITS_HIT_ALL};
        flying[count++] = projectile;
    }
    if (count > 0)
        wt_walls_block(cast, WITS_SENSE_TOUCH, flights, count, stopped);
    for (uint32_t i = 0; i < count; i++) {
        if (fly_projectile(cast, &flying[i], flights[i], stopped[i], widest))
            cast->projectiles.items[(*kept)++] = flying[i];
    }
}

void wt_fly_projectiles(wt_cast *cast, float dt)
{
    const wt_actors *actors = cast->stage.actors;
    float widest = 0;
    for (uint32_t i = 0; i < actors->slots.count; i++)
        widest = wt_max(widest, actors->bodies[actors->slots.items[i]].radius);
    uint32_t next = 0, kept = 0;
    while (next < cast->projectiles.count)
        fly_some_projectiles(cast, dt, widest, &next, &kept);
    cast->projectiles.count = kept;
}
