// The exact saved form of combat. Fighters are stored as they lie, and checked after.
#include "combat/combat.h"

_Static_assert(offsetof(wt_fighter, ally) == offsetof(wt_fighter, unused) + sizeof(float), "it has padding");

#define LATEST_TIME 1e18 // s

static void forget_fighters(wt_combat *combat)
{
    for (uint32_t slot = 0; slot < combat->characters.capacity; slot++) {
        combat->fighters[slot] = (wt_fighter){0};
        combat->discoveries[slot] = (wt_discovery){0};
    }
    combat->engaged.count = combat->engaged_in_order = combat->projectiles.count = 0;
}

void wt_combat_clear(wt_combat *combat)
{
    forget_fighters(combat);
    wt_characters_clear(&combat->characters);
}

// Most actors never fight, so only the records that are not zero are stored, each after its slot.
static void archive_used_records(wt_archive *archive, void *records, size_t size, uint32_t count)
{
    static const wt_fighter fresh = {0};
    WT_ASSERT(size <= sizeof fresh);
    for (uint32_t slot = 0; wt_archive_ok(archive); slot++) {
        while (!wt_loading(archive) && slot < count &&
               memcmp((char *)records + slot * size, &fresh, size) == 0)
            slot++;
        wt_archive_index(archive, &slot, count + 1);
        if (slot == count || !wt_archive_ok(archive))
            return;
        wt_archive_bytes(archive, (char *)records + slot * size, size);
    }
}

static bool fighter_is_valid(const wt_fighter *fighter)
{
    double moments[(offsetof(wt_fighter, lock) - offsetof(wt_fighter, engaged_time)) / sizeof(double)],
        sum = 0;
    memcpy(moments, &fighter->engaged_time, sizeof moments);
    for (uint32_t i = 0; i < WT_COUNT(moments); i++)
        sum += fabs(moments[i]);
    for (uint32_t i = 0; i < WT_HARMS; i++)
        sum += fabs(fighter->harms[i].time) + fabsf(fighter->harms[i].amount);
    return sum < LATEST_TIME &&
           wt_floats_in_range(&fighter->lock, offsetof(wt_fighter, ally) - offsetof(wt_fighter, lock),
                              WT_LARGEST_SAVED_FLOAT);
}

static bool projectile_is_valid(const wits_projectile *projectile)
{
    return wt_floats_in_range(&projectile->at, 2 * sizeof(wits_vec3), WT_LARGEST_SAVED_FLOAT) &&
           wt_floats_in_range(&projectile->damage, 2 * sizeof(float), 1e9f);
}

static void adopt_loaded_fighters(wt_archive *archive, wt_combat *combat)
{
    const wt_minds *minds = &combat->characters.minds;
    for (uint32_t slot = 0; slot < minds->span && wt_archive_ok(archive); slot++) {
        wt_fighter *fighter = &combat->fighters[slot];
        if (!wt_mind_program(minds, slot))
            *fighter = (wt_fighter){0};
        wt_archive_check(archive, fighter_is_valid(fighter), "a fighter");
        if (fighter->flags & WT_FIGHTER_ENGAGED)
            wt_archive_allocated(archive, wt_list_engaged(combat, slot));
    }
    for (uint32_t i = 0; i < combat->projectiles.count; i++)
        wt_archive_check(archive, projectile_is_valid(&combat->projectiles.items[i]), "a projectile");
}

void wt_combat_archive(wt_archive *archive, wt_combat *combat)
{
    const wt_characters *characters = &combat->characters;
    if (wt_loading(archive))
        forget_fighters(combat);
    wt_characters_archive(archive, &combat->characters);
    archive_used_records(archive, combat->fighters, sizeof(wt_fighter), characters->minds.span);
    archive_used_records(archive, combat->discoveries, sizeof(wt_discovery),
                         wt_actors_span(characters->context.actors));
    wt_archive_ints(archive, characters->context.env, &combat->projectiles);
    if (wt_loading(archive))
        adopt_loaded_fighters(archive, combat);
}
