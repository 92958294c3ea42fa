#include "actor/actors.h"

static const wits_field actor_fields[] = {
    WT_NAME(wits_actor_def, name, "", "What scripts, traces and labels call it."),
    WT_NAME(wits_actor_def, profile, "", "The profile or ready character that gives it its settings."),
    WT_NAME(wits_actor_def, team, "", "Different teams start as enemies."),
    WT_NAME(wits_actor_def, tags, "", "Words for senses and triggers to filter by."),
    WT_POINT(wits_actor_def, at, "Where its feet are."),
    WT_UNSET(VEC3, wits_actor_def, facing, -WT_MAX_COORDINATE, WT_MAX_COORDINATE, "", "Where it looks.", 0, 0,
             1),
    WT_UNSET(FLOAT, wits_actor_def, radius, 0, 100, "m", "Of its body.", 0.5),
    WT_UNSET(FLOAT, wits_actor_def, height, 0.01, 1000, "m", "Of its body.", 2),
    WT_UNSET(FLOAT, wits_actor_def, health, 0.001, 1e9, "", "What it starts with, and heals up to.", 100),
    WT_UNSET(UINT, wits_actor_def, layer, 0, 31, "",
             "A sense detects it if this bit of the sense's mask is set.", 0),
    WT_UNSET(BOOL, wits_actor_def, invisible, 0, 1, "", "No one sees it.", 0),
    WT_UNSET(BOOL, wits_actor_def, immortal, 0, 1, "", "It feels damage, but loses no health.", 0),
    WT_UNSET(BOOL, wits_actor_def, player, 0, 1, "", "Tiers of detail go by the distance from the players.",
             0),
    WT_UINT64(wits_actor_def, user_data, 0, "The game's own, which its events carry."),
};
WT_TABLE(actor, "A body on a team.");

bool wt_actors_reserve(wt_actors *actors, uint32_t capacity)
{
    if (capacity <= actors->capacity)
        return true;
    wt_env *env = actors->env;
    bool room = WT_RESIZE(env, actors->positions, capacity) && WT_RESIZE(env, actors->velocities, capacity) &&
                WT_RESIZE(env, actors->facings, capacity) && WT_RESIZE(env, actors->bodies, capacity) &&
                WT_RESIZE(env, actors->randoms, capacity) && WT_RESIZE(env, actors->user_data, capacity) &&
                WT_RESIZE(env, actors->names, capacity) && wt_array_reserve(env, &actors->slots, capacity) &&
                wt_array_reserve(env, &actors->pool.generations, capacity) &&
                wt_array_reserve(env, &actors->pool.free_slots, capacity) &&
                wt_grid_reserve(env, &actors->grid, capacity);
    if (room)
        actors->capacity = capacity;
    return room;
}

static wits_status make_body(wt_actors *actors, const wits_actor_def *def, wt_body *body, wits_error *error)
{
    uint32_t team;
    uint64_t tags;
    WT_ASSERT(def->radius >= 0 && def->health > 0); // none is unset
    WT_TRY(wt_actors_team(actors, def->team, &team, error));
    WT_TRY(wt_actors_tags(actors, def->tags, &tags, error));
    *body = (wt_body){.tags = tags,
                      .radius = def->radius,
                      .height = def->height,
                      .health = def->health,
                      .full_health = def->health,
                      .team = (uint8_t)team,
                      .layer = (uint8_t)def->layer,
                      .flags = (def->invisible ? WT_ACTOR_INVISIBLE : 0) |
                               (def->immortal ? WT_ACTOR_IMMORTAL : 0) | (def->player ? WT_ACTOR_PLAYER : 0)};
    return WITS_OK;
}

static void label_actor(wt_actors *actors, uint32_t slot, const wits_actor_def *def)
{
    wt_copy_text(actors->names[slot].text, WITS_NAME_SIZE, def->name);
    actors->user_data[slot] = def->user_data;
}

wits_status wt_actors_add(wt_actors *actors, const wits_actor_def *def, uint64_t seed, uint32_t *slot,
                          wits_error *error)
{
    wt_body body;
    WT_TRY(make_body(actors, def, &body, error));
    *slot = wt_pool_take(actors->env, &actors->pool);
    if (*slot == WT_NONE)
        return wt_out_of_memory(error);
    actors->bodies[*slot] = body;
    actors->positions[*slot] = def->at;
    actors->facings[*slot] = wt_v2(0, 1);
    wt_actors_face(actors, *slot, def->facing);
    wits_random_seed(&actors->randoms[*slot], seed, ++actors->created);
    label_actor(actors, *slot, def);
    return WITS_OK;
}

wits_status wt_actors_set(wt_actors *actors, uint32_t slot, const wits_actor_def *def, wits_error *error)
{
    wt_body body, old = actors->bodies[slot];
    WT_TRY(make_body(actors, def, &body, error));
    body.health = def->health == old.full_health ? old.health : old.health / old.full_health * def->health;
    body.flags |= old.flags & WT_ACTOR_LEAVING;
    body.tier = old.tier;
    actors->bodies[slot] = body;
    label_actor(actors, slot, def);
    return WITS_OK;
}

void wt_actors_face(wt_actors *actors, uint32_t slot, wits_vec3 direction)
{
    // One that has unit length keeps its bits, so that a pose can be read and written back.
    wt_vec2 flat = wt_flat(direction);
    float length = wt_length2(flat);
    if (length > 1e-6f)
        actors->facings[slot] = fabsf(length - 1) < 1e-6f ? flat : wt_scale2(flat, 1 / length);
}

void wt_actors_get(const wt_actors *actors, uint32_t slot, wits_actor_def *def)
{
    const wt_body *body = &actors->bodies[slot];
    *def = (wits_actor_def){.size = sizeof *def,
                            .at = actors->positions[slot],
                            .facing = wt_lift(actors->facings[slot], 0),
                            .radius = body->radius,
                            .height = body->height,
                            .health = body->full_health,
                            .layer = body->layer,
                            .invisible = (body->flags & WT_ACTOR_INVISIBLE) != 0,
                            .immortal = (body->flags & WT_ACTOR_IMMORTAL) != 0,
                            .player = (body->flags & WT_ACTOR_PLAYER) != 0,
                            .user_data = actors->user_data[slot]};
    wt_copy_text(def->name, sizeof def->name, actors->names[slot].text);
    wt_copy_text(def->team, sizeof def->team, wt_names_text(&actors->team_names, body->team));
    wt_actors_list_tags(actors, body->tags, def->tags);
}

// An empty slot is all zeros, so that what once stood there leaves no mark on a hash.
static void clear_actor_slot(wt_actors *actors, uint32_t slot)
{
    actors->positions[slot] = actors->velocities[slot] = wt_v3(0, 0, 0);
    actors->facings[slot] = wt_v2(0, 0);
    actors->bodies[slot] = (wt_body){0};
    actors->randoms[slot] = (wits_random){0};
    actors->user_data[slot] = 0;
    actors->names[slot] = (wt_name){0};
}

void wt_actors_remove(wt_actors *actors, uint32_t slot)
{
    clear_actor_slot(actors, slot);
    wt_pool_release(&actors->pool, slot);
}

void wt_actors_clear(wt_actors *actors)
{
    for (uint32_t slot = 0; slot < actors->capacity; slot++)
        clear_actor_slot(actors, slot);
    actors->pool.generations.count = actors->pool.free_slots.count = actors->pool.alive = 0;
    wt_actors_index(actors);
}

// Whether the grid has just the actors that exist, each where it stands.
static bool grid_is_fresh(const wt_actors *actors)
{
    const wt_grid *grid = &actors->grid;
    if (grid->count != actors->pool.alive || grid->count != actors->slots.count)
        return false;
    for (uint32_t i = 0; i < grid->count; i++) {
        if (!wt_actor_exists(actors, grid->ids[i]))
            return false;
        wits_vec3 at = actors->positions[grid->ids[i]];
        if (at.x != grid->x[i] || at.y != grid->y[i] || at.z != grid->z[i])
            return false;
    }
    return true;
}

void wt_actors_index(wt_actors *actors)
{
    if (grid_is_fresh(actors))
        return;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < wt_actors_span(actors); slot++) {
        actors->slots.items[count] = slot;
        count += wt_actor_exists(actors, slot);
    }
    actors->slots.count = count;
    if (actors->capacity > 0)
        wt_grid_build(actors->env, &actors->grid, actors->positions, actors->slots.items, count,
                      WT_ACTOR_CELL);
}

wits_status wt_actors_named(const wt_actors *actors, const char *name, uint32_t *slot, wits_error *error)
{
    for (*slot = 0; *slot < wt_actors_span(actors); ++*slot) {
        if (*name && strcmp(actors->names[*slot].text, name) == 0)
            return WITS_OK;
    }
    *slot = WT_NONE;
    wt_suggestion suggestion = {.word = name};
    for (uint32_t other = 0; other < wt_actors_span(actors); other++) {
        if (actors->names[other].text[0])
            wt_suggest(&suggestion, actors->names[other].text);
    }
    return wt_fail_unknown(error, "actor", &suggestion);
}

static bool within_reach(wits_vec3 v)
{
    float limit = 2 * WT_MAX_COORDINATE;
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

static bool actor_is_sound(const wt_actors *actors, uint32_t slot)
{
    const wt_body *body = &actors->bodies[slot];
    return within_reach(actors->positions[slot]) && within_reach(actors->velocities[slot]) &&
           fabsf(wt_dot2(actors->facings[slot], actors->facings[slot]) - 1) < 0.1f && body->radius >= 0 &&
           body->radius <= 100 && body->height > 0 && body->height <= 1000 && body->full_health > 0 &&
           body->full_health <= 1e9f && body->health >= 0 && body->health <= 1e9f &&
           body->team < actors->team_names.list.count && body->layer < 32 && body->tier < WT_TIERS &&
           !(body->flags & WT_ACTOR_LEAVING) && (actors->randoms[slot].increment & 1);
}

void wt_actors_archive(wt_archive *archive, wt_actors *actors)
{
    uint32_t old_span = wt_actors_span(actors);
    wt_archive_int(archive, &actors->created);
    wt_actors_archive_teams(archive, actors);
    wt_pool_archive(archive, actors->env, &actors->pool);
    size_t span = wt_actors_span(actors);
    if (!wt_archive_check(archive, span <= actors->capacity, "the count of actors"))
        return;
    wt_archive_bytes(archive, actors->positions, span * sizeof *actors->positions);
    wt_archive_bytes(archive, actors->velocities, span * sizeof *actors->velocities);
    wt_archive_bytes(archive, actors->facings, span * sizeof *actors->facings);
    wt_archive_bytes(archive, actors->bodies, span * sizeof *actors->bodies);
    wt_archive_bytes(archive, actors->randoms, span * sizeof *actors->randoms);
    wt_archive_bytes(archive, actors->user_data, span * sizeof *actors->user_data);
    for (uint32_t slot = 0; slot < span; slot++)
        wt_archive_text(archive, actors->names[slot].text, WITS_NAME_SIZE);
    if (!wt_loading(archive))
        return;
    for (uint32_t slot = 0; slot < wt_max_uint(old_span, (uint32_t)span); slot++) {
        if (wt_actor_exists(actors, slot))
            wt_archive_check(archive, actor_is_sound(actors, slot), "an actor");
        else
            clear_actor_slot(actors, slot);
    }
    if (wt_archive_ok(archive))
        wt_actors_index(actors);
}

static void draw_actor_body(const wt_actors *actors, uint32_t slot, bool selected, wits_drawing *drawing)
{
    const wt_body *body = &actors->bodies[slot];
    const char *team = wt_names_text(&actors->team_names, body->team);
    wits_vec3 at = wt_raise(actors->positions[slot], 0.05f);
    float radius = wt_max(body->radius, 0.15f);
    wits_draw_pen(drawing, WITS_LAYER_ACTORS, wt_team_color(actors, body->team));
    if (*team)
        wits_draw_key(drawing, team);
    if (wt_actor_dead(actors, slot)) {
        wits_draw_cross(drawing, at, radius);
        return;
    }
    wits_draw_disc(drawing, at, radius);
    wits_draw_pen(drawing, WITS_LAYER_ACTORS, WITS_INK);
    wits_draw_line(drawing, at, wt_along3(at, wt_lift(actors->facings[slot], 0), 1.5f * radius));
    if (selected)
        wits_draw_circle(drawing, at, 1.4f * radius);
}

void wt_actors_draw(const wt_actors *actors, uint32_t selected, wits_drawing *drawing)
{
    if (!wits_drawing_shows(drawing, WITS_LAYER_ACTORS))
        return;
    bool few = actors->pool.alive <= 24; // in a crowd, names would hide the bodies
    for (uint32_t slot = 0; slot < wt_actors_span(actors); slot++) {
        if (!wt_actor_exists(actors, slot))
            continue;
        draw_actor_body(actors, slot, slot == selected, drawing);
        if (actors->names[slot].text[0] && (few || slot == selected))
            wits_draw_label(drawing, wt_raise(actors->positions[slot], 0.1f), actors->names[slot].text);
    }
}

void wt_actors_free(wt_actors *actors)
{
    wt_env *env = actors->env;
    void *arrays[] = {actors->positions, actors->velocities, actors->facings, actors->bodies,
                      actors->randoms,   actors->user_data,  actors->names};
    for (uint32_t i = 0; i < WT_COUNT(arrays); i++)
        wt_free(env, arrays[i]);
    wt_pool_free(env, &actors->pool);
    wt_names_free(env, &actors->team_names);
    wt_names_free(env, &actors->tag_names);
    wt_array_free(env, &actors->slots);
    wt_grid_free(env, &actors->grid);
}
