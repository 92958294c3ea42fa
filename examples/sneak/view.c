#include "view.h"

#include <string.h>

static SDL_Color color_of(wits_color color)
{
    return (SDL_Color){(Uint8)(color >> 24), (Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color};
}

static void set_color(SDL_Renderer *renderer, wits_color color)
{
    SDL_Color parts = color_of(color);
    SDL_SetRenderDrawColor(renderer, parts.r, parts.g, parts.b, parts.a);
}

static void fill_cells(SDL_Renderer *renderer, char kind, wits_color color)
{
    const int side = CELL * SCALE;
    set_color(renderer, color);
    for (int z = 0; z < ROWS; z++) {
        for (int x = 0; x < COLUMNS; x++) {
            if (castle[z][x] == kind)
                SDL_RenderFillRect(renderer, &(SDL_Rect){x * side, z * side, side, side});
        }
    }
}

static SDL_Vertex vertex_of(wits_vec3 point, wits_color color)
{
    return (SDL_Vertex){.position = {point.x * SCALE, point.z * SCALE}, .color = color_of(color)};
}

// This is all that an engine needs to show any of the debug layers.
static void render(SDL_Renderer *renderer, const wits_drawing *drawing)
{
    uint32_t count;
    for (const wits_triangle *t = wits_drawing_triangles(drawing, &count); count-- > 0; t++) {
        SDL_Vertex corners[] = {vertex_of(t->a, t->color), vertex_of(t->b, t->color),
                                vertex_of(t->c, t->color)};
        SDL_RenderGeometry(renderer, NULL, corners, 3, NULL, 0);
    }
    for (const wits_line *line = wits_drawing_lines(drawing, &count); count-- > 0; line++) {
        set_color(renderer, line->color);
        SDL_RenderDrawLineF(renderer, line->from.x * SCALE, line->from.z * SCALE, line->to.x * SCALE,
                            line->to.z * SCALE);
    }
}

static void add_disc(wits_drawing *drawing, wits_vec3 at, float radius, wits_color color)
{
    wits_draw_pen(drawing, WITS_LAYER_ACTORS, color);
    wits_draw_disc(drawing, at, radius);
}

static wits_color mood_of(const char *state)
{
    if (strcmp(state, "chase") == 0 || strcmp(state, "attack") == 0)
        return WITS_VERMILION;
    return strcmp(state, "search") == 0 ? WITS_ORANGE : WITS_PURPLE;
}

void view_draw(SDL_Renderer *renderer, wits_drawing *drawing, const game *game, bool thoughts)
{
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    set_color(renderer, 0xe8e4daffu);
    SDL_RenderClear(renderer);
    fill_cells(renderer, ':', WITS_GREY);

    uint32_t inner = 1u << WITS_LAYER_PATHS | 1u << WITS_LAYER_MEMORIES | 1u << WITS_LAYER_HEARING;
    wits_drawing_clear(drawing, 1u << WITS_LAYER_SIGHT | (thoughts ? inner : 0));
    wits_world_draw(game->world, 0, drawing);
    render(renderer, drawing);
    fill_cells(renderer, '#', WITS_INK);

    wits_vec3 thief = position_of(game, game->thief);
    wits_drawing_clear(drawing, 1u << WITS_LAYER_ACTORS);
    add_disc(drawing, game->home, 1, wits_color_fade(WITS_TEAL, 0.4f));
    add_disc(drawing, thief, 0.5f, WITS_BLUE);
    add_disc(drawing, game->crown, 0.6f, WITS_GREY);
    add_disc(drawing, game->has_crown ? thief : game->crown, 0.35f, WITS_YELLOW);
    for (int i = 0; i < GUARDS; i++)
        add_disc(drawing, position_of(game, game->guards[i]), 0.5f,
                 mood_of(wits_character_state(game->world, game->guards[i])));
    render(renderer, drawing);
}
