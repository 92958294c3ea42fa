// The cast's debug views: routes, ranges, states and projectiles.
#include "behavior/acting.h"

static void draw_route_number(wits_drawing *drawing, wits_vec3 at, uint32_t number)
{
    char digits[12] = "", *first = digits + sizeof digits - 1;
    for (; number > 0; number /= 10)
        *--first = (char)('0' + number % 10);
    wits_draw_label(drawing, at, first);
}

static void draw_patrol_route(const wt_cast *cast, uint32_t route, bool closed, wits_drawing *drawing)
{
    uint32_t count = wt_route_length(cast, route);
    wits_draw_pen(drawing, WITS_LAYER_ROUTES, WITS_PURPLE);
    wits_draw_key(drawing, "route");
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 point = wt_route_point(cast, route, i);
        wits_draw_circle(drawing, point, 0.3f);
        draw_route_number(drawing, point, i + 1);
        if (i + 1 < count || (closed && count > 2))
            wits_draw_line(drawing, point, wt_route_point(cast, route, (i + 1) % count));
    }
}

// A behaviour shows a range by giving its tuning one of these names.
static void draw_tuned_range(const wt_cast *cast, uint32_t slot, const char *name, wits_vec3 center,
                             wits_color color, wits_drawing *drawing)
{
    float radius;
    if (wt_names_find(&wt_mind_program(&cast->minds, slot)->variable_names, name) == WT_NONE ||
        wt_mind_get(&cast->minds, slot, name, &radius, NULL) != WITS_OK)
        return;
    wits_draw_pen(drawing, WITS_LAYER_RANGES, wits_color_fade(color, 0.6f));
    wits_draw_key(drawing, name);
    wits_draw_circle(drawing, center, wt_min(radius, 10000));
}

static void draw_character_ranges(const wt_cast *cast, uint32_t slot, wits_drawing *drawing)
{
    wits_vec3 home = cast->characters[slot].home, at = cast->stage.actors->positions[slot];
    wits_draw_pen(drawing, WITS_LAYER_RANGES, WITS_TEAL);
    wits_draw_key(drawing, "home");
    wits_draw_cross(drawing, home, 0.5f);
    draw_tuned_range(cast, slot, "leash", home, WITS_TEAL, drawing);
    draw_tuned_range(cast, slot, "attack_range", at, WITS_VERMILION, drawing);
    draw_tuned_range(cast, slot, "chase_range", at, WITS_ORANGE, drawing);
    draw_tuned_range(cast, slot, "max_distance", at, WITS_ORANGE, drawing);
    float lose = wt_senses_lose_range(*cast->stage.senses, slot);
    if (lose > 0) {
        wits_draw_pen(drawing, WITS_LAYER_RANGES, wits_color_fade(WITS_GREY, 0.6f));
        wits_draw_key(drawing, "lose_range");
        wits_draw_circle(drawing, at, lose);
    }
}

static void draw_character_state(const wt_cast *cast, uint32_t slot, wits_drawing *drawing)
{
    const wt_character *character = &cast->characters[slot];
    const wt_actors *actors = cast->stage.actors;
    uint32_t target = wt_actors_find(actors, character->target);
    const char *parts[] = {wt_mind_state(&cast->minds, slot),
                           target != WT_NONE && actors->names[target].text[0] ? ": " : "",
                           target != WT_NONE ? actors->names[target].text : ""};
    char label[WITS_NAME_SIZE] = "";
    for (uint32_t i = 0; i < WT_COUNT(parts); i++)
        wt_copy_text(label + strlen(label), sizeof label - strlen(label), parts[i]);
    wits_draw_pen(drawing, WITS_LAYER_STATES, WITS_INK);
    if (*parts[0])
        wits_draw_label(drawing, wt_raise(actors->positions[slot], actors->bodies[slot].height), label);
    if (!(character->flags & WT_CHARACTER_KNOWS) || wt_actor_dead(actors, slot))
        return;
    wits_draw_pen(drawing, WITS_LAYER_STATES, WITS_VERMILION);
    wits_draw_key(drawing, "target, as last known");
    wits_draw_arrow(drawing, actors->positions[slot], character->target_at);
}

void wt_cast_draw(const wt_cast *cast, uint32_t selected, wits_drawing *drawing)
{
    uint32_t drawn_route = 0;
    for (uint32_t slot = 0; slot < cast->minds.span; slot++) {
        if (!wt_mind_program(&cast->minds, slot) || (selected != WT_NONE && slot != selected))
            continue;
        uint32_t route = cast->characters[slot].route;
        if (route && route != drawn_route && wits_drawing_shows(drawing, WITS_LAYER_ROUTES))
            draw_patrol_route(cast, drawn_route = route,
                              wt_character_traits(cast, slot)->character.route_order == WITS_ROUTE_LOOP,
                              drawing);
        if (wits_drawing_shows(drawing, WITS_LAYER_RANGES) && !wt_actor_dead(cast->stage.actors, slot))
            draw_character_ranges(cast, slot, drawing);
        if (wits_drawing_shows(drawing, WITS_LAYER_STATES))
            draw_character_state(cast, slot, drawing);
    }
    wits_draw_pen(drawing, WITS_LAYER_ACTORS, WITS_VERMILION);
    for (uint32_t i = 0; i < cast->projectiles.count; i++) {
        const wits_projectile *projectile = &cast->projectiles.items[i];
        wits_draw_line(drawing, wt_along3(projectile->at, wt_unit3(projectile->velocity), -0.8f),
                       projectile->at);
    }
}
