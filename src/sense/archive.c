// The exact layer of the senses' saves. Records go as they lie in memory, and a load checks them.
#include "sense/state.h"

static bool numbers_are_valid(double time, const void *first, uint32_t count)
{
    float values[12];
    memcpy(values, first, count * sizeof *values);
    bool valid = fabs(time) <= WT_RECORD_BOUND;
    for (uint32_t i = 0; i < count; i++)
        valid &= fabsf(values[i]) <= (i < 3 ? WT_RECORD_BOUND : FLT_MAX);
    return valid;
}

bool wt_percept_is_valid(const wits_percept *percept)
{
    return numbers_are_valid(percept->time, (const char *)percept + offsetof(wits_percept, at), 12) &&
           percept->sense >= 0 && percept->sense < 32 && percept->flags < 2 * WITS_PERCEPT_CRY &&
           (percept->sense != WITS_SENSE_HEARING || (uint32_t)percept->kind < WT_SOUND_KINDS);
}

bool wt_memory_is_valid(const wits_memory *memory)
{
    return numbers_are_valid(memory->time, (const char *)memory + offsetof(wits_memory, at), 10) &&
           memory->kind >= 0 && memory->kind <= WITS_MEMORY_EVENT && memory->sense >= 0 && memory->sense < 32;
}

static void archive_records(wt_archive *archive, wt_senses *senses, wt_record_range *range)
{
    uint32_t count = wt_archive_count(archive, range->count, sizeof(wt_record));
    if (count == 0 ||
        !wt_archive_allocated(archive, wt_records_reserve(senses->env, &senses->slab, range, count)))
        return;
    wt_archive_bytes(archive, wt_records_in(&senses->slab, range), count * sizeof(wt_record));
    if (wt_loading(archive))
        range->count = count;
}

static void settle_loaded_perceiver(wt_archive *archive, wt_senses *senses, uint32_t slot)
{
    wt_perceiver *perceiver = &senses->perceivers[slot];
    bool valid = true;
    WT_EACH_PERCEPT (percept, senses, slot) {
        valid &= wt_percept_is_valid(percept);
        perceiver->held |= 1u << (percept->sense & 31);
    }
    WT_EACH_MEMORY (memory, senses, slot)
        valid &= wt_memory_is_valid(memory);
    perceiver->met_body = perceiver->memories.count > 0;
    wt_archive_check(archive, valid, "a percept or a memory");
}

static void archive_attention_load(wt_archive *archive, wt_attention_load *load)
{
    bool used = memcmp((const void *)load, (const void *)&(wt_attention_load){0}, sizeof *load) != 0;
    wt_archive_bool(archive, &used);
    if (!used)
        return;
    wt_archive_bytes(archive, load, sizeof *load);
    const double times[] = {load->ears_busy_until, load->news_busy_until, load->din_until, load->next_cry,
                            load->absorbed_until};
    for (uint32_t i = 0; wt_loading(archive) && i < WT_COUNT(times); i++)
        wt_archive_check(archive, fabs(times[i]) <= WT_RECORD_BOUND, "an actor's attention");
}

static void archive_perceiver(wt_archive *archive, wt_senses *senses, uint32_t slot)
{
    wt_perceiver *perceiver = &senses->perceivers[slot];
    wt_mood_shift *shift = &senses->moods[slot];
    wt_sensors_archive_id(archive, &senses->sensor_pool, &perceiver->sensors);
    uint32_t timed = wt_sensors_of(senses, slot)->settings.has & WT_TIMED_PARTS & ~(1u << WT_SENSOR_MEMORY);
    for (; timed; timed &= timed - 1)
        wt_archive_double(archive, &senses->due[wt_lowest_bit(timed)][slot]);
    bool shifted = shift->by.anger != 0 || shift->by.fear != 0;
    wt_archive_bool(archive, &shifted);
    if (shifted) {
        wt_archive_double(archive, &shift->time);
        wt_archive_float(archive, &shift->by.anger);
        wt_archive_float(archive, &shift->by.fear);
    }
    archive_attention_load(archive, &senses->loads[slot]);
    archive_records(archive, senses, &perceiver->percepts);
    archive_records(archive, senses, &perceiver->memories);
    if (wt_loading(archive))
        settle_loaded_perceiver(archive, senses, slot);
}

static void archive_place(wt_archive *archive, wits_vec3 *point)
{
    wt_archive_vec3(archive, point);
    wt_archive_check(archive, wt_length3(*point) <= WT_RECORD_BOUND, "a place that the senses know");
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
            wt_archive_check(archive, wt_memory_is_valid(&report->news) && report->range >= 0,
                             "a report to allies");
    }
}

static void archive_team_knowledge(wt_archive *archive, wt_senses *senses)
{
    wt_archive_array(archive, senses->env, &senses->teams, 32);
    if (senses->teams.count == 0)
        return;
    wt_archive_defs(archive, &wt_team_table, &senses->teams.items[0].def, senses->teams.count,
                    sizeof(wt_team_knowledge));
    for (wt_team_knowledge *knowledge = senses->teams.items;
         knowledge < senses->teams.items + senses->teams.count; knowledge++) {
        wt_archive_index(archive, &knowledge->habit_count, WITS_MAX_HABITS + 1);
        for (wits_habit *habit = knowledge->habits; habit < knowledge->habits + knowledge->habit_count;
             habit++) {
            archive_place(archive, &habit->at);
            wt_archive_float(archive, &habit->weight);
            wt_archive_check(archive, habit->weight >= 0, "a team's habit");
        }
    }
}

void wt_senses_archive(wt_archive *archive, wt_senses *senses)
{
    if (wt_loading(archive)) {
        wt_record_slab_reset(&senses->slab);
        for (uint32_t slot = 0; slot < senses->capacity; slot++)
            wt_senses_blank_slot(senses, slot);
        senses->keenest.known = false;
        senses->starting = UINT32_MAX;
        senses->departed = true; // so the next step finds out again when each record ends
        if (!wt_archive_allocated(archive, wt_senses_learn_words(senses)))
            return;
    }
    wt_archive_def(archive, &wt_senses_table, &senses->def);
    wt_archive_int(archive, &senses->turn);
    wt_archive_int(archive, &senses->debt);
    wt_environment_archive(archive, senses->env, &senses->environment);
    wt_items_archive(archive, senses);
    archive_team_knowledge(archive, senses);
    wt_sound_queue_archive(archive, senses->env, &senses->sounds);
    archive_reports(archive, senses);
    wt_sensor_pool_archive(archive, &senses->sensor_pool, senses->actors);
    for (uint32_t slot = 0; slot < wt_actors_span(senses->actors); slot++) {
        if (wt_actor_exists(senses->actors, slot))
            archive_perceiver(archive, senses, slot);
    }
    if (wt_loading(archive))
        wt_intern_pool_index(&senses->sensor_pool.interned);
}
