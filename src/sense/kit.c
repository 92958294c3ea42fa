#include "sense/kit.h"

#include "base/sort.h"

const wt_kit_member wt_kit_members[WT_KIT_PARTS] = {
    {"sight", &wt_sight_table, offsetof(wt_kit_settings, sight)},
    {"hearing", &wt_hearing_table, offsetof(wt_kit_settings, hearing)},
    {"touch", &wt_touch_table, offsetof(wt_kit_settings, touch)},
    {"poll", &wt_poll_table, offsetof(wt_kit_settings, poll)},
    {"items", &wt_item_sense_table, offsetof(wt_kit_settings, items)},
    {"footsteps", &wt_footsteps_table, offsetof(wt_kit_settings, footsteps)},
    {"memory", &wt_memory_table, offsetof(wt_kit_settings, memory)},
    {"emotion", &wt_emotion_table, offsetof(wt_kit_settings, emotion)},
};

void wt_kit_settings_init(wt_kit_settings *settings)
{
    *settings = (wt_kit_settings){.importance = 1};
    for (wt_kit_part part = 0; part < WT_KIT_PARTS; part++)
        wits_def_init(wt_kit_members[part].table, wt_kit_def(settings, part),
                      wt_kit_members[part].table->size);
}

static void clear_past_terminator(char *name)
{
    size_t length = strlen(name);
    memset(name + length, 0, WITS_NAME_SIZE - length);
}

wits_status wt_kit_set_part(wt_kit_settings *settings, wt_kit_part part, const void *def, wits_error *error)
{
    WT_TRY(wt_def_take(wt_kit_members[part].table, wt_kit_def(settings, part), def, error));
    clear_past_terminator(settings->sight.tags);
    clear_past_terminator(settings->poll.tags);
    settings->has = def ? settings->has | 1u << part : settings->has & ~(1u << part);
    if (part == WT_KIT_ITEMS && !def) {
        settings->interest_count = 0;
        memset(settings->interests, 0, sizeof settings->interests);
    }
    return WITS_OK;
}

wits_status wt_kit_set_interest(wt_kit_settings *settings, uint32_t tag, const wits_interest_def *def,
                                wits_error *error)
{
    uint32_t place = 0;
    while (place < settings->interest_count && settings->interests[place].tag != tag)
        place++;
    if (!def) {
        if (place < settings->interest_count) {
            settings->interests[place] = settings->interests[--settings->interest_count];
            settings->interests[settings->interest_count] = (wt_interest){0};
        }
        return WITS_OK;
    }
    if (place == WITS_MAX_INTERESTS)
        return wt_fail(error, WITS_OVER_LIMIT, "an actor may have interests in %d tags", WITS_MAX_INTERESTS);
    WT_TRY(wt_def_take(&wt_interest_table, &settings->interests[place].def, def, error));
    settings->interests[place].tag = tag;
    settings->interest_count = wt_max_uint(settings->interest_count, place + 1);
    settings->has |= 1u << WT_KIT_ITEMS;
    return WITS_OK;
}

static wits_status derive_kit(wt_kit *kit, wt_actors *actors, wits_error *error)
{
    kit->hash = wt_hash_bytes(0, &kit->set, sizeof kit->set) | 1;
    kit->half_field = kit->set.sight.fov * kit->set.sight.peripheral / 2;
    kit->cos_half_field = kit->half_field < 180 ? (float)wt_cos((double)kit->half_field * WT_RADIANS) : -2;
    WT_TRY(wt_actors_tags(actors, kit->set.sight.tags, &kit->sight_tags, error));
    return wt_actors_tags(actors, kit->set.poll.tags, &kit->poll_tags, error);
}

static bool resize_kits(wt_env *env, wt_kits *kits, uint32_t count)
{
    return wt_array_reserve(env, &kits->hashes, count) && wt_array_resize(env, &kits->list, count);
}

bool wt_kits_init(wt_kits *kits, wt_actors *actors)
{
    if (!resize_kits(actors->env, kits, 1))
        return false;
    wt_kit_settings_init(&kits->list.items[0].set);
    bool derived = derive_kit(&kits->list.items[0], actors, NULL) == WITS_OK;
    kits->hashes.items[0] = kits->list.items[0].hash;
    return derived;
}

static bool same_settings(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(wt_kit_settings)) == 0;
}

wits_status wt_kits_find(wt_kits *kits, wt_actors *actors, const wt_kit_settings *settings, uint32_t *index,
                         wits_error *error)
{
    wt_kit wanted = {.set = *settings};
    WT_TRY(derive_kit(&wanted, actors, error));
    uint32_t free_place = kits->list.count;
    for (uint32_t i = kits->list.count; i-- > 0;) {
        if (kits->hashes.items[i] == 0) {
            free_place = i;
        } else if (kits->hashes.items[i] == wanted.hash &&
                   same_settings(&kits->list.items[i].set, settings)) {
            *index = i;
            return WITS_OK;
        }
    }
    if (free_place == kits->list.count && !resize_kits(actors->env, kits, free_place + 1))
        return wt_out_of_memory(error);
    kits->list.items[free_place] = wanted;
    kits->hashes.items[free_place] = 0;
    *index = free_place;
    return WITS_OK;
}

void wt_kits_use(wt_kits *kits, uint32_t index, int32_t change)
{
    if (index == 0)
        return;
    wt_kit *kit = &kits->list.items[index];
    kit->users += (uint32_t)change;
    kits->hashes.items[index] = kit->users > 0 ? kit->hash : 0;
    for (uint32_t parts = kit->set.has; parts; parts &= parts - 1)
        kits->users[wt_lowest_bit(parts)] += (uint32_t)change;
}

static void archive_interests(wt_archive *archive, wt_kit_settings *settings)
{
    wt_archive_index(archive, &settings->interest_count, WITS_MAX_INTERESTS + 1);
    for (uint32_t i = 0; i < settings->interest_count; i++)
        wt_archive_int(archive, &settings->interests[i].tag);
    wt_archive_defs(archive, &wt_interest_table, &settings->interests[0].def, settings->interest_count,
                    sizeof(wt_interest));
}

void wt_kits_archive(wt_archive *archive, wt_kits *kits, wt_actors *actors)
{
    uint32_t count = wt_archive_count(archive, kits->list.count - 1, 200);
    if (wt_loading(archive)) {
        memset(kits->users, 0, sizeof kits->users);
        kits->list.count = 1;
        if (!wt_archive_allocated(archive, resize_kits(actors->env, kits, count + 1)))
            return;
        memset(kits->list.items + 1, 0, count * sizeof(wt_kit));
        memset(kits->hashes.items + 1, 0, count * sizeof *kits->hashes.items);
    }
    if (count == 0)
        return;
    wt_kit *first = kits->list.items + 1;
    for (wt_kit_part part = 0; part < WT_KIT_PARTS; part++)
        wt_archive_defs(archive, wt_kit_members[part].table, wt_kit_def(&first->set, part), count,
                        sizeof *first);
    for (wt_kit *kit = first; kit < first + count; kit++) {
        wt_archive_index(archive, &kit->set.has, 1u << WT_KIT_PARTS);
        wt_archive_float(archive, &kit->set.importance);
        archive_interests(archive, &kit->set);
        if (!wt_loading(archive))
            continue;
        wt_archive_check(archive, kit->set.importance >= 0, "an actor's importance");
        wits_status status = derive_kit(kit, actors, NULL);
        wt_archive_allocated(archive, status != WITS_OUT_OF_MEMORY);
        wt_archive_check(archive, status == WITS_OK, "the tags of a sense");
    }
}

void wt_kits_free(wt_env *env, wt_kits *kits)
{
    wt_array_free(env, &kits->list);
    wt_array_free(env, &kits->hashes);
}
