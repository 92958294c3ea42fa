// Baking a deck's ground.
//
// The bake is a cache, and goes in pieces that are the same however the steps pay for them. Only what has
// been paid is saved: the ground is ready once that covers the whole bake. So a rollback never bakes again,
// and a load gets the very same polygons.
#include "crowd/state.h"

#include "path/landmarks.h"
#include "rebuild/navmesh.h"

#define DECK_HULL_DIRECTIONS 8
#define DECK_PIECE 6000 // of work

const wt_platform *wt_platform_in(const wt_decks *decks, uint32_t berth)
{
    const wits_level *level = *decks->level;
    return berth < level->platforms.count && level->platforms.items[berth].object
               ? &level->platforms.items[berth]
               : NULL;
}

static bool type_is_baked(const wt_decks *decks, uint32_t type)
{
    return decks->meshes[type] && !wt_nav_is_vacant(decks->meshes[type]);
}

uint64_t wt_stamp_with_types(const wt_decks *decks, uint64_t stamp)
{
    for (uint32_t type = 0; type < WITS_MAX_AGENT_TYPES && decks->meshes[type]; type++) {
        const wits_bake_def *def = &decks->meshes[type]->def;
        float sizes[] = {def->radius, def->height,      def->slope,         def->step,           def->cell,
                         def->tile,   def->drop_height, def->jump_distance, (float)def->walkable};
        stamp = type_is_baked(decks, type) ? wt_hash_bytes(stamp + type, sizes, sizeof sizes) : stamp;
    }
    return stamp | 1;
}

uint64_t wt_deck_stamp(const wt_decks *decks, uint32_t berth)
{
    const wt_platform *platform = wt_platform_in(decks, berth);
    return platform ? wt_stamp_with_types(decks, wt_platform_object(*decks->level, platform)->static_hash)
                    : 0;
}

bool wt_deck_is_stale(const wt_decks *decks, uint32_t berth)
{
    return berth != WT_NONE && decks->list.items[berth].stamp != wt_deck_stamp(decks, berth);
}

void wt_deck_free_ground(wt_deck *deck)
{
    for (uint32_t type = 0; type < WITS_MAX_AGENT_TYPES; type++) {
        wits_navmesh_destroy(deck->bake.meshes[type]);
        deck->meshes[type] = NULL;
    }
    wits_level_destroy(deck->level);
    deck->level = NULL;
    deck->bake = (wt_deck_bake){0};
}

/// Its furthest vertices in a few directions. They are turned off the axes, so that a box has no ties.
static void find_deck_hull(wt_deck *deck)
{
    const wt_level_object *object = &deck->level->objects.items[0];
    deck->hull_count = 0;
    for (uint32_t i = 0; i < DECK_HULL_DIRECTIONS; i++) {
        wt_vec2 direction = wt_heading2(((float)i + 0.5f) * 2 * WT_PI / DECK_HULL_DIRECTIONS);
        wits_vec3 best = object->vertices[object->indices[0]];
        for (size_t corner = 1; corner < 3 * (size_t)object->triangle_count; corner++) {
            wits_vec3 vertex = object->vertices[object->indices[corner]];
            best = wt_dot2(wt_flat(wt_sub3(vertex, best)), direction) > 0 ? vertex : best;
        }
        if (i == 0 || (wt_flat_distance(best, deck->hull[deck->hull_count - 1]) > 0 &&
                       wt_flat_distance(best, deck->hull[0]) > 0))
            deck->hull[deck->hull_count++] = best;
    }
}

bool wt_deck_begin_ground(wt_decks *decks, uint32_t berth)
{
    wt_deck *deck = &decks->list.items[berth];
    uint64_t stamp = wt_deck_stamp(decks, berth);
    if (deck->bake.stamp == stamp)
        return true;
    wits_level *level =
        stamp ? wt_platform_level(decks->env, *decks->level, wt_platform_in(decks, berth)) : NULL;
    if (stamp && !level)
        return false;
    wt_deck_free_ground(deck);
    deck->level = level;
    deck->bake.stamp = stamp;
    if (stamp)
        find_deck_hull(deck);
    return true;
}

// Pieces

static wits_status begin_type(const wt_decks *decks, wt_deck *deck)
{
    wits_bake_def def = decks->meshes[deck->bake.type]->def;
    def.min_island_area = 0; // or a small lift would have no ground
    return wt_nav_begin_bake(decks->env, deck->level, &def, &deck->bake.meshes[deck->bake.type], NULL);
}

/// Tiles come first, and then landmark tables. WITS_NO_GROUND once it is plain that there is none.
static wits_status advance_type(wt_deck *deck, wits_navmesh *mesh)
{
    if (!wt_nav_bake_is_done(mesh))
        return wt_nav_bake_piece(mesh, deck->level, DECK_PIECE, &deck->bake.type_work, NULL);
    if (mesh->polys.count == 0)
        return WITS_NO_GROUND;
    mesh->level = deck->level;
    return wt_landmarks_attach(mesh) && wt_landmarks_advance(mesh, DECK_PIECE, &deck->bake.type_work) &&
                   !mesh->landmarks->lost
               ? WITS_OK
               : WITS_OUT_OF_MEMORY;
}

/// A platform with no room for a type of agent is only in its way. When memory runs out, that type starts
/// again.
static bool bake_deck_piece(const wt_decks *decks, wt_deck *deck)
{
    wt_deck_bake *bake = &deck->bake;
    wits_navmesh **mesh = &bake->meshes[bake->type];
    wits_status status = !type_is_baked(decks, bake->type) ? WITS_NO_GROUND
                         : *mesh                           ? advance_type(deck, *mesh)
                                                           : begin_type(decks, deck);
    if (status == WITS_OK && (!(*mesh)->landmarks || wt_landmarks_due(*mesh)))
        return true;
    if (status != WITS_OK) {
        wits_navmesh_destroy(*mesh);
        *mesh = NULL;
    }
    if (status != WITS_OUT_OF_MEMORY) {
        bake->work += bake->type_work;
        bake->type++;
    }
    bake->type_work = 0;
    return status != WITS_OUT_OF_MEMORY;
}

bool wt_deck_catch_up(wt_decks *decks, wt_deck *deck)
{
    wt_deck_bake *bake = &deck->bake;
    while (deck->level && bake->type < WITS_MAX_AGENT_TYPES && bake->work + bake->type_work <= deck->paid)
        if (!bake_deck_piece(decks, deck))
            return false;
    bool ready = bake->type == WITS_MAX_AGENT_TYPES && bake->work <= deck->paid;
    for (uint32_t type = 0; type < WITS_MAX_AGENT_TYPES; type++)
        deck->meshes[type] = ready ? bake->meshes[type] : NULL;
    deck->paid = ready || !deck->level ? WT_DECK_READY : deck->paid;
    return true;
}
