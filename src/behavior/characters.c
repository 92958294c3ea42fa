// Starting and removing characters, and their step.
#include "behavior/queries.h"

#define LONG_AGO (-1e9)

static const wits_field character_fields[] = {
    WT_NAME(wits_character_def, behavior, "", "What it runs: a ready character, or one under `behaviors`."),
    WT_FLOAT(wits_character_def, decide_interval, 0.1, 0, 3600, "s",
             "The time between its decisions. News and the end of a wait come at once."),
    WT_CHOICE(wits_character_def, route_order, WITS_ROUTE_LOOP, "loop|ping_pong|random",
              "How it goes round its route."),
    WT_FLOAT(wits_character_def, alert_range, 15, 0, 10000, "m",
             "Allies this near are told when it spots an enemy."),
    WT_BOOL(wits_character_def, deals_damage, 1,
            "Off, its attacks are only events, for the game to resolve."),
    WT_BOOL(wits_character_def, friendly_fire, 0, "Off, its projectiles fly past its allies."),
    WT_FLOAT(wits_character_def, signal_range, 30, 0, 1e7, "m",
             "It gets the signals that its behaviour tests, if their place or sender is this near."),
    WT_UINT(wits_character_def, attack_turns, 2, 0, 1000, "",
            "How many may be striking at its target at once. 0: any number."),
    WT_NAME(wits_character_def, healing_tags, "health",
            "The tags of the items that heal it, with commas between them."),
};
WT_TABLE(character, "An actor that runs a behaviour.");

static const wits_field aim_fields[] = {
    WT_CHOICE(wits_aim_def, mode, WITS_AIM_EASED, "eased|constant",
              "Whether it turns by `rate` or at `turn_speed`."),
    WT_FLOAT(wits_aim_def, rate, 5, 0, 1000, "1/s", "What is left to turn shrinks by exp(-rate * seconds)."),
    WT_FLOAT(wits_aim_def, turn_speed, 120, 0, 100000, "degrees/s", "How fast a constant aim turns."),
    WT_CHOICE(wits_aim_def, plane, WITS_AIM_FREE, "free|xz|xy",
              "Locks it level, or for a game seen from the side."),
    WT_FLOAT(wits_aim_def, yaw_limit, 180, 0, 180, "degrees",
             "How far it turns to either side of its post's facing."),
    WT_FLOAT(wits_aim_def, pitch_min, -85, -89, 0, "degrees", "How far down it can aim."),
    WT_FLOAT(wits_aim_def, pitch_max, 85, 0, 89, "degrees", "How far up it can aim."),
    WT_FLOAT(wits_aim_def, lock_on, 0, 0, 3600, "s", "How long it follows a target before it fires."),
    WT_FLOAT(wits_aim_def, lead, 1, 0, 2, "", "The share of a moving target's lead that it allows for."),
    WT_FLOAT(wits_aim_def, error, 0, 0, 90, "degrees", "The standard deviation of its shots."),
    WT_BOOL(wits_aim_def, turns_body, 1, "Off, its facing is left alone, as a tank's hull is."),
};
WT_TABLE(aim, "How a character aims.");

// The host of the minds

void wt_characters_prefetch(const void *context, uint32_t slot, uint32_t sooner)
{
    const wt_characters *characters = context;
    wt_prefetch_bytes(&characters->list[slot], sizeof(wt_character));
    WT_PREFETCH(&characters->context.actors->bodies[slot]);
    WT_PREFETCH(&characters->context.actors->positions[slot]);
    WT_PREFETCH(&characters->context.actors->velocities[slot]);
    wt_agent_prefetch(*characters->context.crowd, slot);
    wt_agent_prefetch_corner(*characters->context.crowd, sooner);
    wt_senses_prefetch(*characters->context.senses, slot);
    wt_senses_prefetch_records(*characters->context.senses, sooner);
}

void wt_character_begin(wt_tick *tick)
{
    wt_character *me = wt_me(tick);
    if ((me->flags & WT_CHARACTER_CLAIMS) && wt_actor_dead(wt_actors_of(tick), tick->slot))
        wt_drop_claim(tick);
    if (me->order.kind != WITS_ORDER_NONE)
        wt_obey_order(tick);
}

// One that has taken up a place, and has nothing else to do, keeps its target before it.
static void face_target_when_idle(wt_tick *tick)
{
    const wt_character *me = wt_me(tick);
    const uint32_t needed = WT_CHARACTER_CLAIMS | WT_CHARACTER_KNOWS;
    if ((me->flags & needed) == needed && !me->mover)
        wt_face_target(tick, WT_IDLE_ID, wt_target_now(tick));
    else if (me->turner == WT_IDLE_ID)
        wt_release_facing(tick, WT_IDLE_ID);
}

// A character sleeps if it stands whole and knows of nothing, or lies dead.
void wt_character_end(wt_tick *tick)
{
    wt_characters *characters = wt_characters_of(tick);
    const wt_body *body = &wt_actors_of(tick)->bodies[tick->slot];
    face_target_when_idle(tick);
    tick->restless |=
        body->health > 0 && (body->health < body->full_health || (wt_me(tick)->flags & WT_CHARACTER_KNOWS));
    if (tick->restless)
        return;
    characters->beds[tick->slot] = wt_here(tick);
    tick->restless = !wt_character_undisturbed(characters, tick->slot);
}

// All else that may concern it wakes it: damage, an order, a change of its settings.
bool wt_character_undisturbed(const void *context, uint32_t slot)
{
    const wt_characters *characters = context;
    const wt_actors *actors = characters->context.actors;
    wits_vec3 moved = wt_sub3(actors->positions[slot], characters->beds[slot]);
    return wt_dot3(moved, moved) == 0 &&
           (!wt_senses_aware(*characters->context.senses, slot) || wt_actor_dead(actors, slot));
}

void wt_character_identify(const wt_tick *tick, wits_call *call)
{
    call->self = wt_actor_handle(wt_actors_of(tick), tick->slot);
    call->user_data = wt_actors_of(tick)->user_data[tick->slot];
    call->target = wt_me(tick)->target;
    call->spot = wt_me(tick)->spot;
}

uint64_t wt_character_opponent(const wt_tick *tick)
{
    const wt_actors *actors = wt_actors_of(tick);
    uint32_t other = wt_actors_find(actors, wt_me(tick)->target);
    if (other == WT_NONE)
        return wt_name_key("");
    const char *name = actors->names[other].text;
    return wt_name_key(*name ? name : wt_names_text(&actors->team_names, actors->bodies[other].team));
}

static bool word_for_note(wt_events *events, const char *text, wits_word *word)
{
    return !text || wt_word(events, text, word, NULL) == WITS_OK;
}

bool wt_emit_note(wt_characters *characters, const wt_note *note, wits_event event)
{
    wt_events *events = characters->context.events;
    event.amount = note->amount;
    bool worded = word_for_note(events, note->name, &event.name) &&
                  word_for_note(events, note->from, &event.from) &&
                  word_for_note(events, note->why, &event.why);
    if (event.type == WITS_EVENT_STATE)
        characters->minds.minds[note->slot].why = event.why;
    wt_emit(events, note->slot, event);
    return worded;
}

bool wt_characters_hear(wt_characters *characters, const wt_note *note)
{
    switch (note->kind) {
    case WT_NOTE_SEARCH_MARK:
        return wt_record_search_mark(characters, note);
    case WT_NOTE_ORDER_ENDED:
        return wt_announce_order_ended(characters, note);
    case WT_NOTE_SIGNAL:
        return characters->context.signal(
            characters->context.world, note->name,
            (wits_signal){.source = wt_actor_handle(characters->context.actors, note->slot),
                          .at = note->at,
                          .intensity = note->amount});
    case WT_NOTE_CLAIM:
        wt_record_claim(characters, note);
        return true;
    case WT_NOTE_QUERY:
        wt_add_query_job(characters, note->slot);
        return true;
    default:
        break;
    }
    WT_ASSERT(note->kind == WT_NOTE_EVENT || note->kind == WT_NOTE_LESSON);
    return wt_emit_note(characters, note,
                        (wits_event){.type = (wits_event_type)note->index,
                                     .target = characters->list[note->slot].target,
                                     .at = note->at,
                                     .via = note->via});
}

// All characters

wits_status wt_characters_init(wt_characters *characters, wt_character_context context,
                               const wt_character_client *client, wits_error *error)
{
    characters->context = context;
    characters->client = client;
    characters->grant.slot = characters->long_query.slot = WT_NONE;
    characters->long_query.field.env = context.env;
    WT_TRY(wt_minds_init(&characters->minds, context.env, &client->host, characters, error));
    if (!(characters->workers = WT_NEW(context.env, wt_character_worker, context.env->workers)))
        return wt_out_of_memory(error);
    for (uint32_t i = 0; i < context.env->workers; i++)
        characters->workers[i].field.env = characters->workers[i].scratch.env = context.env;
    return WITS_OK;
}

void wt_characters_free(wt_characters *characters)
{
    wt_env *env = characters->context.env;
    for (uint32_t i = 0; characters->workers && i < env->workers; i++) {
        wt_distance_field_free(&characters->workers[i].field);
        wt_nav_scratch_free(&characters->workers[i].scratch);
    }
    wt_minds_free(&characters->minds);
    wt_intern_pool_free(env, &characters->settings);
    wt_intern_pool_free(env, &characters->routes);
    wt_names_free(env, &characters->route_names);
    wt_array_free(env, &characters->named_routes);
    wt_array_free(env, &characters->marks);
    wt_distance_field_free(&characters->long_query.field);
    wt_free(env, characters->workers);
    wt_free(env, characters->claims);
    wt_free(env, characters->beds);
    wt_free(env, characters->list);
}

bool wt_characters_reserve(wt_characters *characters, uint32_t capacity)
{
    if (capacity <= characters->capacity)
        return true;
    wt_env *env = characters->context.env;
    if (!WT_RESIZE(env, characters->list, capacity) || !WT_RESIZE(env, characters->claims, capacity) ||
        !WT_RESIZE(env, characters->beds, capacity) ||
        !wt_jobs_reserve(characters->context.jobs, WT_JOB_POSITION_QUERY, capacity) ||
        !wt_minds_reserve(&characters->minds, capacity))
        return false;
    characters->capacity = capacity;
    return true;
}

// One who has an enemy in sight starts only at a shot or a blast. It learns of other sounds at its next
// update.
static bool event_is_news(const wt_characters *characters, const wits_event *event, uint32_t slot)
{
    if (event->type == WITS_EVENT_HEARD)
        return wt_sound_startles(event->kind) || !(characters->list[slot].flags & WT_CHARACTER_SEES);
    return event->type == WITS_EVENT_SPOTTED || event->type == WITS_EVENT_LOST ||
           event->type == WITS_EVENT_ALERTED || event->type == WITS_EVENT_SIGNAL;
}

static void wake_for_news(wt_characters *characters)
{
    const wt_event_list *pending = &characters->context.events->pending;
    for (uint32_t i = 0; i < pending->count; i++) {
        uint32_t slot = wt_actors_find(characters->context.actors, pending->items[i].actor);
        if (slot < characters->minds.span && event_is_news(characters, &pending->items[i], slot))
            wt_mind_wake(&characters->minds, slot);
    }
}

wits_status wt_characters_step(wt_characters *characters, float dt, uint32_t *thoughts, wits_error *error)
{
    characters->minds.one_thread = *characters->context.caster != NULL;
    characters->dt = dt;
    wake_for_news(characters);
    wt_expire_marks(characters);
    wits_status status = wt_minds_step(&characters->minds, characters->context.events->now, thoughts, error);
    characters->dt = 0; // no time passes for those who think again
    *thoughts += wt_advance_queries(characters);
    characters->dt = dt;
    bool failed = !wt_senses_gather(*characters->context.senses);
    for (uint32_t i = 0; i < characters->context.env->workers; i++) {
        failed |= characters->workers[i].failed;
        characters->workers[i].failed = false;
    }
    return failed ? wt_out_of_memory(error) : status;
}

// One character

// Now, so that no step has to allocate for a state that is entered for the first time.
static wits_status make_names_words(wt_characters *characters, wt_program *program, wits_error *error)
{
    for (uint32_t i = 0; i < program->names.list.count && !program->announced; i++) {
        wits_word word;
        WT_TRY(wt_word(characters->context.events, wt_program_text(program, i), &word, error));
    }
    program->announced = true;
    return WITS_OK;
}

static wt_character fresh_character(const wt_actors *actors, uint32_t slot)
{
    return (wt_character){.news_time = LONG_AGO,
                          .heeded_time = LONG_AGO,
                          .seen_time = LONG_AGO,
                          .signal_time = LONG_AGO,
                          .home = actors->positions[slot],
                          .post = actors->positions[slot],
                          .post_facing = actors->facings[slot],
                          .spot = actors->positions[slot]};
}

static wits_status start_character(wt_characters *characters, uint32_t slot, uint32_t program,
                                   wits_error *error)
{
    wt_minds *minds = &characters->minds;
    wt_actors *actors = characters->context.actors;
    bool had_one = wt_mind_program(minds, slot) != NULL;
    WT_TRY(had_one ? wt_require_outside(minds->env, WT_IN_BEHAVIOR, "replacing a behaviour", error)
                   : wt_minds_require_start(minds, error));
    if (!wt_minds_make_room(minds, &minds->library->programs.items[program]))
        return wt_out_of_memory(error);
    wt_mind_stop(minds, slot, "its behaviour was replaced");
    if (!had_one)
        characters->list[slot] = fresh_character(actors, slot);
    // A stream of its own, so that what its senses draw cannot change what it does.
    wits_random random;
    wits_random_seed(&random, actors->randoms[slot].state, actors->randoms[slot].increment);
    if (!(minds->env->inside & WT_IN_BEHAVIOR))
        wt_minds_set_clock(minds, characters->context.events->now);
    wt_mind_start(minds, slot, program, random);
    characters->used = true;
    return WITS_OK;
}

wits_status wt_character_assign(wt_characters *characters, uint32_t slot, uint32_t program,
                                const wt_character_settings *settings, const float *tuning, wits_error *error)
{
    wt_program *compiled = &characters->minds.library->programs.items[program];
    uint32_t interned;
    WT_TRY(make_names_words(characters, compiled, error));
    if (!wt_intern_hold_record(characters->context.env, &characters->settings, settings, sizeof *settings,
                               &interned))
        return wt_out_of_memory(error);
    wits_status status = wt_mind_program(&characters->minds, slot) == compiled
                             ? WITS_OK
                             : start_character(characters, slot, program, error);
    wt_intern_drop(&characters->settings, status == WITS_OK ? characters->list[slot].settings : interned);
    WT_TRY(status);
    characters->list[slot].settings = interned;
    characters->minds.minds[slot].interval = wt_milliseconds(settings->character.decide_interval);
    wt_mind_wake(&characters->minds, slot);
    characters->minds.minds[slot].team = characters->context.actors->bodies[slot].team;
    return wt_mind_tune(&characters->minds, slot, tuning) ? WITS_OK : wt_out_of_memory(error);
}

wits_status wt_character_adopt(wt_characters *characters, uint32_t slot,
                               const wt_character_settings *settings, wits_error *error)
{
    const wt_minds *minds = &characters->minds;
    WT_TRY(
        make_names_words(characters, &minds->library->programs.items[minds->minds[slot].program - 1], error));
    characters->list[slot] = fresh_character(characters->context.actors, slot);
    return wt_intern_hold_record(characters->context.env, &characters->settings, settings, sizeof *settings,
                                 &characters->list[slot].settings)
               ? WITS_OK
               : wt_out_of_memory(error);
}

void wt_character_remove(wt_characters *characters, uint32_t slot, const char *why)
{
    if (!wt_mind_program(&characters->minds, slot))
        return;
    wt_mind_stop(&characters->minds, slot, why);
    characters->workers[0].failed |= !wt_character_order(characters, slot, &(wits_order_def){0});
    wt_character_release(characters, slot, WT_IDLE_ID);
    wt_intern_drop(&characters->settings, characters->list[slot].settings);
    wt_intern_drop(&characters->routes, characters->list[slot].route);
    characters->list[slot] = (wt_character){0};
    characters->claims[slot] = (wt_spot_claim){0};
    wt_job_cancel(characters->context.jobs, WT_JOB_POSITION_QUERY, slot);
    if (characters->long_query.slot == slot)
        characters->long_query.slot = WT_NONE;
    characters->client->forget(characters, slot);
}
