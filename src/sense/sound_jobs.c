// The queue of sounds that have been made and not yet heard. Each is a job of the scheduler.
//
// In its first slice a sound goes straight to each listener, and floods the navmesh for those behind a wall.
// Nearly all end there. A flood that takes longer goes on in later slices, and only its listeners wait. A
// crowd of listeners is taken some at a time, in the order of their slots, and mostly within one step too.
#include "sense/sound.h"

#include "base/sort.h"

#define SOUND_LIFETIME 2.0   // seconds for which a sound waits for its turn; it is then too late to hear
#define SOUND_FLOOD_TIME 0.5 // and for its flood; it is then heard through the walls alone
#define SOUND_LONGEST_COUNTED 100.0f // metres of a ray: what lies further off is mostly open air

// In the scheduler's units.
enum {
    SOUND_FIRST_SLICE = 300,  // to find the listeners; what they then cost is added
    SOUND_FIRST_FLOOD = 4000, // that a flood gets at once
    SOUND_FOUND_PER_UNIT = 2, // actors in range that are looked at
    SOUND_OWN_WORK = 15,
    SOUND_LISTENER_WORK = 75, // a ray through a dense level, a percept and an event
    SOUND_MUFFLED_WORK = 50,  // more for one whose ray meets walls, since it goes on through them
    SOUND_WORK_PER_METRE = 8, // of such a ray
    SOUND_DETOUR_WORK = 60,   // and more again to find its way round
    SOUNDS_IN_A_BATCH = 16,
    LISTENERS_IN_A_SLICE = 48,
    // Steps for which a sound lets later ones go first.
    SOUND_DELAY_OF_CHARACTERS = 4, // the game's own and the players' have none
    SOUND_DELAY_PER_TIER = 8,
    SOUND_DELAY_OF_FOOTSTEPS = 8,
};

typedef struct sound_batch {
    wt_senses *senses;
    wt_slice slices[SOUNDS_IN_A_BATCH]; // of each of `senses->scans`
    uint64_t spent[SOUNDS_IN_A_BATCH];
    bool flooding[SOUNDS_IN_A_BATCH]; // its flood did not end
} sound_batch;

static uint32_t delay_of_sound(const wt_actors *actors, const wits_noise *noise)
{
    uint32_t source = wt_actors_find(actors, noise->source);
    if (source == WT_NONE || (actors->bodies[source].flags & WT_ACTOR_PLAYER))
        return 0;
    return SOUND_DELAY_OF_CHARACTERS + SOUND_DELAY_PER_TIER * wt_actor_tier(actors, source) +
           (noise->kind == WITS_SOUND_FOOTSTEPS ? SOUND_DELAY_OF_FOOTSTEPS : 0);
}

bool wt_sound_queue_add(wt_senses *senses, wt_sound sound)
{
    wt_sound_queue *queue = &senses->sounds;
    uint32_t place = queue->unused.count ? (uint32_t)queue->unused.items[0] : queue->list.count;
    if (place >= WITS_MAX_ACTORS || !wt_array_reserve(senses->env, &queue->list, place + 1) ||
        !wt_array_reserve(senses->env, &queue->unused, queue->list.capacity) ||
        !wt_job_add(senses->jobs, WT_JOB_SOUND, place, delay_of_sound(senses->actors, &sound.noise)))
        return false;
    if (queue->unused.count)
        wt_heap_pop(&queue->unused);
    else
        queue->list.count++;
    sound.waiting = true;
    queue->list.items[place] = sound;
    return true;
}

static void retire_sound(wt_sound_queue *queue, uint32_t place)
{
    WT_ASSERT(queue->list.items[place].waiting && queue->unused.count < queue->list.count);
    queue->list.items[place].waiting = false;
    if (queue->flooding == place)
        queue->flooding = WT_NONE;
    wt_heap_push(NULL, &queue->unused, place); // there is room for all
    if (queue->unused.count == queue->list.count)
        queue->unused.count = queue->list.count = 0;
}

static void aim_sound(const wt_senses *senses, uint32_t sound, const wt_candidate *candidate, wits_ray *rays)
{
    rays[0] = wt_sound_ray(senses, &senses->sounds.list.items[sound], candidate->other);
}

// Adds a scan for the sound, and returns what it will cost without a flood.
static uint64_t scan_for_listeners(wt_senses *senses, uint32_t place, bool again)
{
    wt_sense_worker *worker = senses->workers;
    wt_sound *sound = &senses->sounds.list.items[place];
    if (wt_actors_find(senses->actors, sound->noise.source) == WT_NONE)
        sound->noise.source = 0;
    wt_scan scan = {.subject = place, .first = worker->candidates.count};
    wt_gather_listeners(senses, worker, sound, LISTENERS_IN_A_SLICE, again);
    scan.count = scan.rays = worker->candidates.count - scan.first;
    senses->scans.items[senses->scans.count++] = scan;
    senses->rays += scan.rays;
    return SOUND_OWN_WORK + SOUND_LISTENER_WORK * (uint64_t)scan.count +
           worker->found.count / SOUND_FOUND_PER_UNIT;
}

static uint64_t work_through_walls(const wt_candidate *listener)
{
    return SOUND_MUFFLED_WORK +
           (uint64_t)(SOUND_WORK_PER_METRE * wt_min(listener->distance, SOUND_LONGEST_COUNTED));
}

// Returns the work beyond what scan_for_listeners has counted.
static uint64_t cast_at_listeners(const wt_senses *senses, const wt_scan *scan, const wt_sound *sound,
                                  float *reach)
{
    wt_candidate *listeners = wt_scan_candidates(senses, scan);
    uint64_t work = 0;
    *reach = wt_sound_go_straight(senses, sound, listeners, scan->count);
    for (uint32_t i = 0; i < scan->count; i++)
        work += listeners[i].through < 1 ? work_through_walls(&listeners[i]) : 0;
    return work;
}

// What a first slice may yet cost. It is set aside, or a batch would overrun the turn.
static uint64_t most_work_behind_walls(const wt_senses *senses, const wt_scan *scan)
{
    uint64_t work = scan->count ? SOUND_FIRST_FLOOD : 0;
    for (uint32_t i = 0; i < scan->count; i++)
        work += work_through_walls(&wt_scan_candidates(senses, scan)[i]) + SOUND_DETOUR_WORK;
    return work;
}

static void clear_sound_scans(wt_senses *senses)
{
    senses->scans.count = senses->workers->candidates.count = 0;
}

static void ask_game_about_sounds(wt_senses *senses)
{
    if (!senses->caster)
        return;
    bool asked = wt_ask_ray_caster(senses, WITS_SENSE_HEARING, aim_sound);
    senses->failed |= !asked;
    for (const wt_scan *scan = senses->scans.items; scan < senses->scans.items + senses->scans.count;
         scan++) {
        for (uint32_t i = 0; i < scan->count; i++)
            wt_scan_candidates(senses, scan)[i].through =
                asked ? senses->answers.items[scan->first_ray + i] : 0;
    }
}

static void carry_sounds(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    sound_batch *batch = context;
    wt_senses *senses = batch->senses;
    wt_distance_field *field = &senses->workers[worker].field;
    for (uint32_t i = begin; i < end; i++) {
        const wt_scan *scan = &senses->scans.items[i];
        wt_sound *sound = &senses->sounds.list.items[scan->subject];
        wt_candidate *listeners = wt_scan_candidates(senses, scan);
        batch->spent[i] += cast_at_listeners(senses, scan, sound, &sound->reach);
        batch->flooding[i] = false;
        if (!wt_sound_begin_flood(senses, sound, field))
            continue;
        wt_field_progress progress = wt_distance_field_advance(field, SOUND_FIRST_FLOOD);
        senses->workers[worker].failed |= progress == WT_FIELD_OUT_OF_MEMORY;
        batch->spent[i] += field->work;
        batch->flooding[i] = progress == WT_FIELD_RUNNING;
        if (progress == WT_FIELD_DONE)
            batch->spent[i] +=
                SOUND_DETOUR_WORK * (uint64_t)wt_sound_go_round(senses, sound, field, listeners, scan->count);
    }
}

// One with listeners left is a new job again, so that it need not wait for long floods.
static void end_first_slice(wt_senses *senses, wt_turn *turn, wt_slice slice, uint64_t spent, bool flooding)
{
    wt_sound *sound = &senses->sounds.list.items[slice.owner];
    sound->reach = sound->long_reach = wt_max(sound->long_reach, flooding ? sound->reach : 0);
    wt_turn_report(turn, slice, spent, sound->next_slot > 0 || sound->long_reach == 0);
    if (sound->next_slot > 0)
        wt_job_add(senses->jobs, WT_JOB_SOUND, slice.owner,
                   delay_of_sound(senses->actors, &sound->noise)); // it has its room
    else if (sound->long_reach == 0)
        retire_sound(&senses->sounds, slice.owner);
}

static void finish_sound_batch(sound_batch *batch, wt_turn *turn)
{
    wt_senses *senses = batch->senses;
    ask_game_about_sounds(senses);
    wt_parallel_for(senses->env, senses->scans.count, 1, carry_sounds, batch);
    for (uint32_t i = 0; i < senses->scans.count; i++) {
        const wt_scan *scan = &senses->scans.items[i];
        wt_hear_sound(senses, &senses->sounds.list.items[scan->subject], wt_scan_candidates(senses, scan),
                      scan->count, batch->flooding[i]);
        end_first_slice(senses, turn, batch->slices[i], batch->spent[i], batch->flooding[i]);
    }
    clear_sound_scans(senses);
}

// Makes the queue's field that of this sound, as far as it had come. False if it has no ground to flood.
static bool resume_long_flood(wt_senses *senses, uint32_t place)
{
    wt_sound_queue *queue = &senses->sounds;
    if (!senses->mesh)
        return false;
    if (queue->flooding != place || queue->flood_version != senses->mesh->version) {
        queue->flooding = place;
        queue->flood_version = senses->mesh->version;
        queue->flood_work = 0;
    } else if (queue->flood_epoch == senses->mesh->epoch) {
        return true;
    }
    queue->flood_epoch = senses->mesh->epoch;
    if (!wt_sound_begin_flood(senses, &queue->list.items[place], &queue->field))
        return false;
    if (queue->flood_work > 0)
        wt_distance_field_advance(&queue->field, queue->flood_work);
    return true;
}

// Those who have not heard the sound yet are found again, since they may have moved. Returns the work.
static uint64_t let_more_hear(wt_senses *senses, uint32_t place, const wt_distance_field *field)
{
    const wt_sound *sound = &senses->sounds.list.items[place];
    uint64_t work = scan_for_listeners(senses, place, true);
    ask_game_about_sounds(senses);
    const wt_scan *scan = senses->scans.items;
    wt_candidate *listeners = wt_scan_candidates(senses, scan);
    float reach;
    work += cast_at_listeners(senses, scan, sound, &reach);
    if (field)
        work += SOUND_DETOUR_WORK * (uint64_t)wt_sound_go_round(senses, sound, field, listeners, scan->count);
    wt_hear_sound(senses, sound, listeners, scan->count, false);
    clear_sound_scans(senses);
    return work;
}

// Adds to `spent`, and returns whether it is still running. One that there is no time or no ground for is
// given up.
static bool advance_long_flood(wt_senses *senses, wt_slice slice, uint64_t *spent)
{
    wt_sound_queue *queue = &senses->sounds;
    wt_sound *sound = &queue->list.items[slice.owner];
    bool late = !sound->flooded && wt_time_has_come(senses, sound->time + SOUND_FLOOD_TIME);
    sound->flooded = false;
    if (late || !resume_long_flood(senses, slice.owner))
        return false;
    uint64_t before = queue->flood_work;
    wt_field_progress progress = wt_distance_field_advance(&queue->field, slice.work);
    senses->failed |= progress == WT_FIELD_OUT_OF_MEMORY;
    queue->flood_work = queue->field.work;
    *spent += queue->flood_work > before ? queue->flood_work - before : 0;
    sound->flooded = progress == WT_FIELD_DONE;
    return progress == WT_FIELD_RUNNING;
}

static void advance_long_sound(wt_senses *senses, wt_turn *turn, wt_slice slice)
{
    wt_sound *sound = &senses->sounds.list.items[slice.owner];
    uint64_t spent = 0;
    bool running = advance_long_flood(senses, slice, &spent), finished = false;
    while (!running && !finished && spent < slice.work) {
        spent += let_more_hear(senses, slice.owner, sound->flooded ? &senses->sounds.field : NULL);
        finished = sound->next_slot == 0;
    }
    if (finished)
        retire_sound(&senses->sounds, slice.owner);
    wt_turn_report(turn, slice, spent, finished);
}

// Drops a sound that no one can hear any more.
static bool sound_is_live(wt_senses *senses, uint32_t place)
{
    wt_sound_queue *queue = &senses->sounds;
    if (place >= queue->list.count || !queue->list.items[place].waiting)
        return false;
    if (senses->sensor_pool.users[WT_SENSOR_HEARING] > 0 &&
        !wt_time_has_come(senses, queue->list.items[place].time + SOUND_LIFETIME))
        return true;
    retire_sound(queue, place);
    return false;
}

void wt_hearing_step(wt_senses *senses)
{
    if (wt_jobs_backlog(senses->jobs, WT_JOB_SOUND) == 0)
        return;
    if (!wt_array_reserve(senses->env, &senses->scans, SOUNDS_IN_A_BATCH) ||
        !wt_array_reserve(senses->env, &senses->workers->candidates, 1)) {
        senses->failed = true;
        return;
    }
    clear_sound_scans(senses);
    sound_batch batch = {.senses = senses};
    wt_turn turn = wt_turn_begin(senses->jobs, WT_JOB_SOUND, SOUND_FIRST_SLICE);
    for (;;) {
        wt_slice slice;
        bool taken = wt_turn_next(&turn, &slice), long_job = taken && slice.stage == WT_JOB_LONG;
        bool pending = senses->scans.count > 0;
        if (pending && (!taken || long_job || senses->scans.count == SOUNDS_IN_A_BATCH))
            finish_sound_batch(&batch, &turn);
        if (!taken && !pending)
            break;
        if (!taken)
            continue;
        if (!sound_is_live(senses, slice.owner)) {
            wt_turn_report(&turn, slice, 0, true);
        } else if (long_job) {
            advance_long_sound(senses, &turn, slice);
        } else {
            uint32_t i = senses->scans.count;
            batch.spent[i] = scan_for_listeners(senses, slice.owner, false);
            batch.slices[i] = wt_turn_resize(
                &turn, slice, batch.spent[i] + most_work_behind_walls(senses, &senses->scans.items[i]));
        }
    }
    wt_turn_end(&turn);
}

static void archive_queued_sound(wt_archive *archive, wt_sound *sound)
{
    wt_archive_bool(archive, &sound->waiting);
    if (!sound->waiting)
        return;
    wt_archive_int(archive, &sound->noise.source);
    wt_archive_vec3(archive, &sound->noise.at);
    wt_archive_index(archive, (uint32_t *)&sound->noise.kind, WT_SOUND_KINDS);
    wt_archive_float(archive, &sound->noise.loudness);
    wt_archive_vec3(archive, &sound->velocity);
    wt_archive_float(archive, &sound->height);
    wt_archive_float(archive, &sound->reach);
    wt_archive_float(archive, &sound->long_reach);
    wt_archive_index(archive, &sound->next_slot, WITS_MAX_ACTORS);
    wt_archive_bool(archive, &sound->flooded);
    wt_archive_double(archive, &sound->time);
    wt_archive_bool(archive, &sound->cry);
    wt_archive_check(
        archive,
        wt_length3(sound->noise.at) <= WT_RECORD_BOUND && fabsf(sound->noise.loudness) <= WT_MAX_LOUDNESS &&
            fabsf(sound->height) <= WT_MAX_COORDINATE && fabsf(sound->reach) <= 4 * WT_MAX_COORDINATE &&
            wt_zero_to(sound->long_reach, 4 * WT_MAX_COORDINATE),
        "a sound");
}

void wt_sound_queue_archive(wt_archive *archive, wt_env *env, wt_sound_queue *queue)
{
    wt_archive_array(archive, env, &queue->list, 1);
    for (uint32_t i = 0; i < queue->list.count; i++)
        archive_queued_sound(archive, &queue->list.items[i]);
    wt_archive_optional_index(archive, &queue->flooding, queue->list.count);
    if (queue->flooding != WT_NONE) {
        wt_archive_int(archive, &queue->flood_work);
        wt_archive_int(archive, &queue->flood_version);
    }
    if (!wt_loading(archive))
        return;
    queue->flood_epoch = UINT64_MAX;
    queue->unused.count = 0;
    if (!wt_archive_allocated(archive, wt_array_reserve(env, &queue->unused, queue->list.capacity)))
        return;
    for (uint32_t i = 0; i < queue->list.count; i++) {
        if (!queue->list.items[i].waiting)
            queue->unused.items[queue->unused.count++] = i; // rising, and so a heap
    }
}

void wt_sound_queue_free(wt_env *env, wt_sound_queue *queue)
{
    wt_array_free(env, &queue->list);
    wt_array_free(env, &queue->unused);
    wt_distance_field_free(&queue->field);
}
