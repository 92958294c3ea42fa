// The life of combat: it hosts the minds of characters, and is stepped and drawn.
#include "combat/combat.h"

static const wt_leaf *const combat_leaves[] = {wt_perceiving_leaves, wt_moving_leaves,      wt_looking_leaves,
                                               wt_route_leaves,      wt_spot_leaves,        wt_search_leaves,
                                               wt_signal_leaves,     wt_surrounding_leaves, wt_target_leaves,
                                               wt_defence_leaves,    wt_attack_leaves,      wt_melee_leaves,
                                               wt_shooting_leaves,   wt_footwork_leaves,    wt_cover_leaves,
                                               wt_healing_leaves,    wt_item_leaves,        NULL};

const wt_vocabulary wt_combat_vocabulary = {combat_leaves, wt_add_ready_behaviors};

static void prefetch_fighter(const void *context, uint32_t slot, uint32_t sooner)
{
    wt_prefetch_bytes(&((const wt_combat *)context)->fighters[slot], sizeof(wt_fighter));
    wt_characters_prefetch(context, slot, sooner);
}

static void begin_fighter(wt_tick *tick)
{
    wt_fighter *fighter = wt_fighter_of(tick);
    tick->slowdown = wt_actor_slowdown(wt_actors_of(tick), tick->slot);
    wt_set_fighter_flag(fighter, WT_FIGHTER_HIT, fighter->flags & WT_FIGHTER_STRUCK);
    wt_set_fighter_flag(fighter, WT_FIGHTER_STRUCK, false);
    tick->restless = fighter->flags & WT_FIGHTER_HIT;
    wt_update_target(tick);
    wt_bide_time(tick);
    if (fighter->flags & WT_FIGHTER_EVER_HIT)
        wt_update_defence(tick);
    if (fighter->ally || wt_senses_aware(wt_senses_of(tick), tick->slot))
        wt_choose_ally(tick);
    wt_character_begin(tick);
}

static bool hear_fighter(void *context, const wt_note *note)
{
    wt_combat *combat = context;
    switch (note->kind) {
    case WT_NOTE_STRIKE:
        return wt_land_strike(combat, note);
    case WT_NOTE_SHOT:
        return wt_loose_shot(combat, note);
    case WT_NOTE_COLLECT:
        return wt_take_item(combat, note);
    case WT_NOTE_ENGAGE:
        return wt_record_engagement(combat, note);
    case WT_NOTE_DISCOVERY:
        wt_record_discovery(combat, note);
        return true;
    case WT_NOTE_HEAL:
        wt_give_healing(combat, note);
        return true;
    default:
        return wt_characters_hear(&combat->characters, note);
    }
}

static void forget_fighter(wt_characters *characters, uint32_t slot)
{
    wt_combat_of(characters)->fighters[slot] = (wt_fighter){0};
}

static const wt_character_client combat_client = {
    .host = {.vocabulary = &wt_combat_vocabulary,
             .expect = prefetch_fighter,
             .begin = begin_fighter,
             .end = wt_character_end,
             .undisturbed = wt_character_undisturbed,
             .identify = wt_character_identify,
             .opponent = wt_character_opponent,
             .hear = hear_fighter},
    .forget = forget_fighter,
};

wits_status wt_combat_create(wt_character_context context, wt_combat **combat, wits_error *error)
{
    wt_combat *made = WT_NEW(context.env, wt_combat, 1);
    if (!made)
        return wt_out_of_memory(error);
    wits_status status = wt_characters_init(&made->characters, context, &combat_client, error);
    if (status == WITS_OK && !wt_combat_reserve(made, context.actors->capacity))
        status = wt_out_of_memory(error);
    if (status == WITS_OK)
        *combat = made;
    else
        wt_combat_destroy(made);
    return status;
}

void wt_combat_destroy(wt_combat *combat)
{
    if (!combat)
        return;
    wt_env *env = combat->characters.context.env;
    wt_characters_free(&combat->characters);
    wt_array_free(env, &combat->projectiles);
    wt_array_free(env, &combat->engaged);
    wt_free(env, combat->fighters);
    wt_free(env, combat->discoveries);
    wt_free(env, combat);
}

bool wt_combat_reserve(wt_combat *combat, uint32_t capacity)
{
    return capacity <= combat->characters.capacity ||
           (WT_RESIZE(combat->characters.context.env, combat->fighters, capacity) &&
            WT_RESIZE(combat->characters.context.env, combat->discoveries, capacity) &&
            wt_characters_reserve(&combat->characters, capacity));
}

wits_status wt_combat_step(wt_combat *combat, float dt, uint32_t *thoughts, wits_error *error)
{
    wits_status status = wt_characters_step(&combat->characters, dt, thoughts, error);
    wt_run_engagements(combat, dt);
    if (combat->projectiles.count > 0)
        wt_fly_projectiles(combat, dt);
    return status;
}

void wt_fighter_view(const wt_combat *combat, uint32_t slot, wits_character_view *view)
{
    const wt_characters *characters = &combat->characters;
    const wt_character *character = &characters->list[slot];
    const wt_fighter *fighter = &combat->fighters[slot];
    const wits_aim_def *def = &wt_settings_of(characters, slot)->aim;
    const wt_actors *actors = characters->context.actors;
    bool aims = (character->flags & WT_CHARACTER_AIMING) && (!def->turns_body || character->turner);
    wits_vec3 aim = aims ? character->aim : wt_lift(actors->facings[slot], 0);
    bool sees = character->flags & WT_CHARACTER_SEES;
    *view = (wits_character_view){
        .size = sizeof *view,
        .sees_target = sees,
        .target = character->target,
        .target_at = character->target_at,
        .home = character->home,
        .aim = aim,
        .rotation = wt_aim_rotation(def, aim),
        .speed = wt_length3(actors->velocities[slot]),
        .lock = def->lock_on > 0 ? wt_min(fighter->lock / def->lock_on, 1) : (float)sees,
        .route_point = character->point,
        .order = character->order.kind,
        .wind_up = fighter->attacker
                       ? wt_max((float)(fighter->windup_end - characters->context.events->now), 0)
                       : 0};
}

static void draw_turn_and_claim(const wt_combat *combat, uint32_t slot, wits_drawing *drawing)
{
    const wt_actors *actors = combat->characters.context.actors;
    const wt_spot_claim *claim = &combat->characters.claims[slot];
    const wt_fighter *fighter = &combat->fighters[slot];
    bool strikes = fighter->attacker || combat->characters.context.events->now < fighter->turn_end;
    if (strikes || fighter->flags & WT_FIGHTER_WANTS_TURN) {
        wits_draw_pen(drawing, WITS_LAYER_STATES,
                      wits_color_fade(strikes ? WITS_VERMILION : WITS_GREY, 0.5f));
        wits_draw_key(drawing, strikes ? "its turn to strike" : "awaiting a turn to strike");
        wits_draw_disc(drawing, actors->positions[slot], 2 * actors->bodies[slot].radius);
    }
    if (claim->held) {
        bool covered = fighter->flags & WT_FIGHTER_IN_COVER;
        wits_draw_pen(drawing, WITS_LAYER_STATES, wits_color_fade(WITS_TEAL, covered ? 0.7f : 0.3f));
        wits_draw_key(drawing, covered ? "cover" : "claimed place");
        wits_draw_disc(drawing, claim->at, 1.5f * actors->bodies[slot].radius);
    }
}

void wt_combat_draw(const wt_combat *combat, uint32_t selected, wits_drawing *drawing)
{
    const wt_characters *characters = &combat->characters;
    wt_characters_draw(characters, selected, drawing);
    for (uint32_t slot = 0; wits_drawing_shows(drawing, WITS_LAYER_STATES) && slot < characters->minds.span;
         slot++) {
        if (wt_mind_program(&characters->minds, slot) && !wt_actor_dead(characters->context.actors, slot) &&
            (selected == WT_NONE || slot == selected))
            draw_turn_and_claim(combat, slot, drawing);
    }
    wits_draw_pen(drawing, WITS_LAYER_ACTORS, WITS_VERMILION);
    for (uint32_t i = 0; i < combat->projectiles.count; i++) {
        const wits_projectile *projectile = &combat->projectiles.items[i];
        wits_draw_line(drawing, wt_along3(projectile->at, wt_unit3(projectile->velocity), -0.8f),
                       projectile->at);
    }
}
