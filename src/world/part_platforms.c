// How moving platforms plug into the world.
#include "combat/combat.h"
#include "sense/state.h"
#include "world/world.h"

#define LIFT_WORK 80000 // that bakes a platform of about 15 by 15 m

wits_status wt_world_follow_platforms(wits_world *world, wits_error *error)
{
    return wt_decks_follow_level(&world->decks, world->crowd, world->steps == 0 ? UINT64_MAX : LIFT_WORK,
                                 error);
}

/// What a rider knows of places on its own platform moves with that.
static void carry_knowledge(wits_world *world, uint32_t slot, uint32_t berth)
{
    if (!world->senses)
        return;
    WT_EACH_PERCEPT (percept, world->senses, slot) {
        wt_carry_point(&world->decks, berth, &percept->at, NULL);
        if (percept->sense == WITS_SENSE_HEARING)
            wt_carry_point(&world->decks, berth, &percept->via, NULL);
    }
    WT_EACH_MEMORY (memory, world->senses, slot)
        wt_carry_point(&world->decks, berth, &memory->at, NULL);
}

static void carry_character(wits_world *world, uint32_t slot, uint32_t berth)
{
    if (!world->characters || !world->characters->used || !world->characters->list[slot].settings)
        return;
    wt_character *character = &world->characters->list[slot];
    wits_vec3 *places[] = {&character->target_at,
                           &character->home,
                           &character->spot,
                           &character->vantage,
                           &character->vantage_on,
                           &character->order.to,
                           &world->characters->claims[slot].at,
                           &wt_combat_of(world->characters)->fighters[slot].look_out};
    for (uint32_t i = 0; i < WT_COUNT(places); i++)
        wt_carry_point(&world->decks, berth, places[i], NULL);
    wt_carry_point(&world->decks, berth, &character->post, &character->post_facing);
}

wits_status wt_world_move_platforms(wits_world *world, float dt, wits_error *error)
{
    if (world->decks.list.count == 0)
        return WITS_OK;
    wt_decks_carry(&world->decks, dt);
    for (uint32_t slot = 0; slot < wt_actors_span(&world->actors); slot++) {
        uint32_t berth = wt_rider_berth(&world->decks, slot);
        if (berth == WT_NONE)
            continue;
        carry_knowledge(world, slot, berth);
        carry_character(world, slot, berth);
    }
    WT_TRY(wt_decks_bake(&world->decks, world->crowd, &world->jobs, error));
    return wt_decks_dock(&world->decks, error);
}

wits_status wits_actor_platform(const wits_world *world, wits_actor actor, wits_object *platform,
                                wits_vec3 *velocity, wits_error *error)
{
    uint32_t slot;
    WT_TRY(wt_world_slot(world, actor, &slot, error));
    uint32_t berth = wt_rider_berth(&world->decks, slot);
    if (platform)
        *platform = berth == WT_NONE || wt_deck_is_stale(&world->decks, berth)
                        ? 0
                        : world->decks.list.items[berth].object;
    if (velocity)
        *velocity = wt_floor_velocity(&world->decks, slot);
    return WITS_OK;
}

static void destroy_platforms_part(wits_world *world)
{
    wt_decks_free(&world->decks);
}

static void clear_platforms_part(wits_world *world)
{
    wt_decks_clear(&world->decks);
}

static bool reserve_platforms_part(wits_world *world, uint32_t capacity)
{
    return wt_decks_reserve(&world->decks, capacity);
}

static void remove_from_platforms(wits_world *world, uint32_t slot)
{
    if (world->decks.list.count > 0)
        world->decks.riders[slot] = (wt_rider){0};
}

static void place_on_platforms(wits_world *world, uint32_t slot, wits_vec3 from, bool warped)
{
    (void)from, (void)warped;
    if (!world->crowd) // which seats whoever it is told of
        wt_rider_seat(&world->decks, slot);
}

static void archive_platforms_part(wt_archive *archive, wits_world *world)
{
    wt_decks_archive(archive, &world->decks);
}

static void keep_platforms_part(wt_keep *keep, wits_world *world)
{
    wt_decks_lasting(keep, &world->decks);
}

static void draw_platforms_part(wits_world *world, uint32_t selected, wits_drawing *drawing)
{
    (void)selected;
    wt_decks_draw(&world->decks, drawing);
}

const wt_part wt_platforms_part = {.tag = "PLAT",
                                   .destroy = destroy_platforms_part,
                                   .clear = clear_platforms_part,
                                   .reserve = reserve_platforms_part,
                                   .remove = remove_from_platforms,
                                   .placed = place_on_platforms,
                                   .archive = archive_platforms_part,
                                   .lasting = keep_platforms_part,
                                   .draw = draw_platforms_part};
