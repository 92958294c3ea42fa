// Saving the senses. Records go as they lie in memory, since their public layout is frozen; a load checks
// them.
#include "sense/state.h"

#define RECORD_BOUND 1e18f // no sum or product of two such numbers overflows

static bool numbers_are_sound(double time, const void *first, uint32_t count)
{
    float values[12];
    memcpy(values, first, count * sizeof *values);
    bool sound = fabs(time) <= RECORD_BOUND;
    for (uint32_t i = 0; i < count; i++)
        sound &= fabsf(values[i]) <= (i < 3 ? RECORD_BOUND : FLT_MAX);
    return sound;
}

static bool percept_is_sound(const wits_percept *percept)
{
    return numbers_are_sound(percept->time, (const char *)percept + offsetof(wits_percept, at), 12) &&
           percept->sense >= 0 && percept->sense < 32 && percept->flags < 2 * WITS_PERCEPT_HANDLED &&
           (percept->sense != WITS_SENSE_HEARING || (uint32_t)percept->kind < WT_SOUND_KINDS);
}

static bool memory_is_sound(const wits_memory *memory)
{
    return numbers_are_sound(memory->time, (const char *)memory + offsetof(wits_memory, at), 10) &&
           memory->kind >= 0 && memory->kind <= WITS_MEMORY_EVENT && memory->sense >= 0 && memory->sense < 32;
}

static void archive_shelf(wt_archive *archive, wt_senses *senses, wt_shelf *shelf)
{
    uint32_t count = wt_archive_count(archive, shelf->count, sizeof(wt_record));
    if (count == 0 ||
        !wt_archive_allocated(archive, wt_shelf_reserve(senses->env, &senses->shelves, shelf, count)))
        return;
    wt_archive_bytes(archive, wt_shelf_records(&senses->shelves, shelf), count * sizeof(wt_record));
    if (wt_loading(archive))
        shelf->count = count;
}

static void settle_loaded_mind(wt_archive *archive, wt_senses *senses, uint32_t slot)
{
    wt_sensing *mind = &senses->minds[slot];
    bool sound = true;
    WT_EACH_PERCEPT (percept, senses, slot) {
        sound &= percept_is_sound(percept);
        mind->held |= 1u << (percept->sense & 31);
    }
    WT_EACH_MEMORY (memory, senses, slot)
        sound &= memory_is_sound(memory);
    wt_archive_check(archive, sound, "a percept or a memory");
    wt_kits_use(&senses->kits, mind->kit, 1);
}

static void archive_mind(wt_archive *archive, wt_senses *senses, uint32_t slot)
{
    wt_sensing *mind = &senses->minds[slot];
    wt_stir *stir = &senses->stirs[slot];
    wt_archive_index(archive, &mind->kit, senses->kits.list.count);
    uint32_t timed = wt_kit_of(senses, slot)->set.has & WT_TIMED_PARTS & ~(1u << WT_KIT_MEMORY);
    for (; timed; timed &= timed - 1)
        wt_archive_double(archive, &senses->due[wt_lowest_bit(timed)][slot]);
    bool stirred = stir->by.anger != 0 || stir->by.fear != 0;
    wt_archive_bool(archive, &stirred);
    if (stirred) {
        wt_archive_double(archive, &stir->time);
        wt_archive_float(archive, &stir->by.anger);
        wt_archive_float(archive, &stir->by.fear);
    }
    archive_shelf(archive, senses, &mind->percepts);
    archive_shelf(archive, senses, &mind->memories);
    if (wt_loading(archive))
        settle_loaded_mind(archive, senses, slot);
}

static void archive_place(wt_archive *archive, wits_vec3 *point)
{
    wt_archive_vec3(archive, point);
    wt_archive_check(archive, wt_length3(*point) <= RECORD_BOUND, "a place that the senses know");
}

static void archive_sounds(wt_archive *archive, wt_senses *senses)
{
    wt_archive_array(archive, senses->env, &senses->sounds, 44);
    for (uint32_t i = 0; i < senses->sounds.count; i++) {
        wt_sound *sound = &senses->sounds.items[i];
        wt_archive_int(archive, &sound->noise.source);
        archive_place(archive, &sound->noise.at);
        wt_archive_index(archive, (uint32_t *)&sound->noise.kind, WT_SOUND_KINDS);
        wt_archive_float(archive, &sound->noise.loudness);
        wt_archive_vec3(archive, &sound->velocity);
        wt_archive_float(archive, &sound->height);
        wt_archive_check(archive,
                         fabsf(sound->noise.loudness) <= WT_MAX_LOUDNESS &&
                             fabsf(sound->height) <= WT_MAX_COORDINATE,
                         "a sound");
    }
}

static void archive_reports(wt_archive *archive, wt_senses *senses)
{
    wt_archive_array(archive, senses->env, &senses->reports, sizeof(wits_memory));
    for (uint32_t i = 0; i < senses->reports.count; i++) {
        wt_report *report = &senses->reports.items[i];
        wt_archive_double(archive, &report->due);
        wt_archive_int(archive, &report->teller);
        archive_place(archive, &report->from);
        wt_archive_float(archive, &report->range);
        wt_archive_index(archive, &report->team, WITS_MAX_TEAMS);
        wt_archive_bytes(archive, &report->news, sizeof report->news);
        if (wt_loading(archive))
            wt_archive_check(archive, memory_is_sound(&report->news) && report->range >= 0,
                             "a report to allies");
    }
}

static void archive_team_lore(wt_archive *archive, wt_senses *senses)
{
    wt_archive_array(archive, senses->env, &senses->teams, 32);
    if (senses->teams.count == 0)
        return;
    wt_archive_defs(archive, &wt_team_table, &senses->teams.items[0].def, senses->teams.count,
                    sizeof(wt_team_lore));
    for (wt_team_lore *lore = senses->teams.items; lore < senses->teams.items + senses->teams.count; lore++) {
        wt_archive_index(archive, &lore->habit_count, WITS_MAX_HABITS + 1);
        for (wits_habit *habit = lore->habits; habit < lore->habits + lore->habit_count; habit++) {
            archive_place(archive, &habit->at);
            wt_archive_float(archive, &habit->weight);
            wt_archive_check(archive, habit->weight >= 0, "a team's habit");
        }
    }
}

void wt_senses_archive(wt_archive *archive, wt_senses *senses)
{
    if (wt_loading(archive)) {
        wt_shelves_reset(&senses->shelves);
        for (uint32_t slot = 0; slot < senses->capacity; slot++)
            wt_senses_blank_slot(senses, slot);
        senses->keenest_known = false;
        senses->departed = true; // so every mind is tidied, which finds again when each next must be
        if (!wt_archive_allocated(archive, wt_senses_learn_words(senses)))
            return;
    }
    wt_archive_def(archive, &wt_senses_table, &senses->def);
    wt_archive_int(archive, &senses->turn);
    wt_archive_int(archive, &senses->debt);
    wt_environment_archive(archive, senses->env, &senses->environment);
    wt_items_archive(archive, senses);
    archive_team_lore(archive, senses);
    archive_sounds(archive, senses);
    archive_reports(archive, senses);
    wt_kits_archive(archive, &senses->kits, senses->actors);
    for (uint32_t slot = 0; slot < wt_actors_span(senses->actors); slot++) {
        if (wt_actor_exists(senses->actors, slot))
            archive_mind(archive, senses, slot);
    }
}
