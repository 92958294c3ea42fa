#include "base/jobs.h"

#include "base/math.h"
#include "base/table.h"

// clang-format off
static const wits_field budget_fields[] = {
    WT_UINT(wits_budget_def, work, 100000, 1000, 1e9, "units", "Work in each step for searches, rebakes and other long jobs. 100,000 take about 1 ms."),
    WT_UINT(wits_budget_def, work_per_actor, 50, 0, 1e6, "units", "More work in each step, for each actor."),
};
// clang-format on
WT_TABLE(budget, "How much of a step long jobs may take. They go on over later steps.");

// The kinds' parts of a budget when all have work. What a player waits to see comes first.
static const uint32_t job_weights[WT_JOB_KINDS] = {
    [WT_JOB_REBAKE] = 3, [WT_JOB_DECK] = 3,  [WT_JOB_LANDMARKS] = 1,
    [WT_JOB_SOUND] = 2,  [WT_JOB_NEWS] = 1,  [WT_JOB_POSITION_QUERY] = 3,
    [WT_JOB_EXIT] = 4,   [WT_JOB_GROUP] = 2, [WT_JOB_PATH] = 4,
};

enum {
    LEAST_JOB_SHARE = 10,  // a kind whose jobs came after the budget was dealt still gets one part in so many
    LEAST_SLICE_WORK = 10, // what handing out any slice is counted as, so that empty jobs end a turn too
    MAX_JOB_DELAY = 60,    // steps
    MAX_JOB_OWNERS = 1 << 22, // as many as there can be actors
};

#define METRES_PER_STEP_OF_DELAY 8.0f

void wt_jobs_init(wt_jobs *jobs, wt_env *env)
{
    *jobs = (wt_jobs){.env = env};
    wits_def_init(&wt_budget_table, &jobs->def, sizeof jobs->def);
}

void wt_jobs_free(wt_jobs *jobs)
{
    for (wt_job_list *list = jobs->lists; list < jobs->lists + WT_JOB_KINDS; list++) {
        wt_array_free(jobs->env, &list->jobs);
        for (uint32_t i = 0; i < WT_JOB_QUEUES; i++)
            wt_array_free(jobs->env, &list->queues[i]);
    }
}

// The queues. Each is a binary heap by `due` and then by owner, so the order in which jobs come out does not
// depend on how it lies.

static wt_indices *queue_of_stage(wt_job_list *list, uint32_t stage)
{
    WT_ASSERT(stage >= WT_JOB_NEW && stage <= WT_JOB_LONG);
    return &list->queues[stage - WT_JOB_NEW];
}

static bool job_goes_before(const wt_job_list *list, uint32_t a, uint32_t b)
{
    uint32_t due_a = list->jobs.items[a].due, due_b = list->jobs.items[b].due;
    return due_a != due_b ? due_a < due_b : a < b;
}

static void put_job(wt_job_list *list, wt_indices *queue, uint32_t place, uint32_t owner)
{
    queue->items[place] = owner;
    list->jobs.items[owner].place = place;
}

static void sift_job(wt_job_list *list, wt_indices *queue, uint32_t hole, uint32_t owner)
{
    for (; hole > 0 && job_goes_before(list, owner, queue->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        put_job(list, queue, hole, queue->items[(hole - 1) / 2]);
    for (uint32_t child; (child = 2 * hole + 1) < queue->count; hole = child) {
        child +=
            child + 1 < queue->count && job_goes_before(list, queue->items[child + 1], queue->items[child]);
        if (job_goes_before(list, owner, queue->items[child]))
            break;
        put_job(list, queue, hole, queue->items[child]);
    }
    put_job(list, queue, hole, owner);
}

static bool job_is_queued(const wt_job *job)
{
    return job->stage != WT_JOB_NONE && job->stage != WT_JOB_RUNNING;
}

static void move_job(wt_job_list *list, uint32_t owner, wt_job_stage stage)
{
    wt_job *job = &list->jobs.items[owner];
    if (job_is_queued(job)) {
        wt_indices *queue = queue_of_stage(list, job->stage);
        uint32_t last = queue->items[--queue->count];
        if (last != owner)
            sift_job(list, queue, job->place, last);
    }
    job->stage = stage;
    if (job_is_queued(job)) {
        wt_indices *queue = queue_of_stage(list, stage);
        WT_ASSERT(queue->count < queue->capacity);
        sift_job(list, queue, queue->count++, owner);
    }
}

// Jobs

bool wt_jobs_reserve(wt_jobs *jobs, wt_job_kind kind, uint32_t owners)
{
    wt_job_list *list = &jobs->lists[kind];
    if (owners <= list->jobs.count)
        return true;
    for (uint32_t i = 0; i < WT_JOB_QUEUES; i++) {
        if (!wt_array_reserve(jobs->env, &list->queues[i], owners))
            return false;
    }
    return wt_array_resize(jobs->env, &list->jobs, owners);
}

wt_job_stage wt_job_stage_of(const wt_jobs *jobs, wt_job_kind kind, uint32_t owner)
{
    const wt_job_list *list = &jobs->lists[kind];
    return owner < list->jobs.count ? (wt_job_stage)list->jobs.items[owner].stage : WT_JOB_NONE;
}

bool wt_job_add(wt_jobs *jobs, wt_job_kind kind, uint32_t owner, uint32_t delay)
{
    WT_ASSERT(owner < MAX_JOB_OWNERS);
    if (wt_job_stage_of(jobs, kind, owner) != WT_JOB_NONE)
        return true;
    if (!wt_jobs_reserve(jobs, kind, owner + 1))
        return false;
    jobs->lists[kind].jobs.items[owner].due = jobs->step + 1 + wt_min_uint(delay, MAX_JOB_DELAY);
    move_job(&jobs->lists[kind], owner, WT_JOB_NEW);
    return true;
}

void wt_job_cancel(wt_jobs *jobs, wt_job_kind kind, uint32_t owner)
{
    if (owner < jobs->lists[kind].jobs.count)
        move_job(&jobs->lists[kind], owner, WT_JOB_NONE);
}

uint32_t wt_job_delay(float player_distance, float span)
{
    return (uint32_t)wt_clamp((player_distance + span) / METRES_PER_STEP_OF_DELAY, 0, MAX_JOB_DELAY);
}

uint32_t wt_jobs_backlog(const wt_jobs *jobs, wt_job_kind kind)
{
    const wt_indices *queues = jobs->lists[kind].queues;
    return queues[0].count + queues[1].count + queues[2].count;
}

void wt_jobs_clear(wt_jobs *jobs)
{
    for (wt_job_list *list = jobs->lists; list < jobs->lists + WT_JOB_KINDS; list++) {
        for (wt_indices *queue = list->queues; queue < list->queues + WT_JOB_QUEUES; queue++) {
            while (queue->count > 0)
                list->jobs.items[queue->items[--queue->count]].stage = WT_JOB_NONE;
        }
    }
}

// Steps and turns

void wt_jobs_begin_step(wt_jobs *jobs, uint32_t actors)
{
    uint32_t backlog = 0;
    for (wt_job_kind kind = 0; kind < WT_JOB_KINDS; kind++)
        backlog += wt_jobs_backlog(jobs, kind);
    jobs->step = backlog > 0 ? jobs->step + 1 : 0; // only jobs that wait together are compared
    uint64_t whole = jobs->def.work + (uint64_t)jobs->def.work_per_actor * actors;
    jobs->budget = whole - (jobs->bustle < whole / 2 ? jobs->bustle : whole / 2);
    jobs->spent = 0;
}

int64_t wt_jobs_spare_work(const wt_jobs *jobs)
{
    return jobs->budget > jobs->spent ? (int64_t)(jobs->budget - jobs->spent) / 2 : 0;
}

wt_turn wt_turn_begin(wt_jobs *jobs, wt_job_kind kind, uint32_t first_slice)
{
    uint32_t weights = job_weights[kind];
    for (wt_job_kind later = kind + 1; later < WT_JOB_KINDS; later++)
        weights += wt_jobs_backlog(jobs, later) > 0 ? job_weights[later] : 0;
    uint64_t left = jobs->budget > jobs->spent ? jobs->budget - jobs->spent : 0;
    uint64_t share = left * job_weights[kind] / weights, least = jobs->budget / LEAST_JOB_SHARE;
    return (wt_turn){.jobs = jobs,
                     .list = &jobs->lists[kind],
                     .left = (int64_t)(share > least ? share : least),
                     .first_slice = first_slice};
}

// The stage with jobs that has been given least in this turn, or WT_JOB_NONE. Ties take turns from step to
// step, or a budget of one slice would starve the later stages.
static wt_job_stage neediest_stage(const wt_turn *turn)
{
    uint32_t best = WT_NONE;
    for (uint32_t n = 0; n < WT_JOB_QUEUES; n++) {
        uint32_t i = (turn->jobs->step + n) % WT_JOB_QUEUES;
        bool ready =
            turn->list->queues[i].count > 0 && !(i + WT_JOB_NEW == WT_JOB_LONG && turn->long_job_is_out);
        if (ready && (best == WT_NONE || turn->given[i] < turn->given[best]))
            best = i;
    }
    return best == WT_NONE ? WT_JOB_NONE : (wt_job_stage)(WT_JOB_NEW + best);
}

bool wt_turn_next(wt_turn *turn, wt_slice *slice)
{
    wt_job_stage stage = turn->left > 0 ? neediest_stage(turn) : WT_JOB_NONE;
    if (stage == WT_JOB_NONE)
        return false;
    wt_job_list *list = turn->list;
    uint32_t owner = queue_of_stage(list, stage)->items[0];
    int64_t work = turn->first_slice;
    move_job(list, owner, WT_JOB_RUNNING);
    if (stage == WT_JOB_LONG) {
        bool alone = list->queues[0].count + list->queues[1].count == 0;
        work = alone ? turn->left : turn->left / WT_JOB_QUEUES + 1;
        list->jobs.items[owner].due = 0;
        turn->long_job_is_out = true;
    }
    *slice = (wt_slice){owner, (uint32_t)(work < INT32_MAX ? work : INT32_MAX), stage};
    turn->left -= slice->work;
    turn->given[stage - WT_JOB_NEW] += slice->work;
    return true;
}

wt_slice wt_turn_resize(wt_turn *turn, wt_slice slice, uint64_t work)
{
    int64_t more = (int64_t)(work < INT32_MAX ? work : INT32_MAX) - slice.work;
    turn->left -= more;
    turn->given[slice.stage - WT_JOB_NEW] += more;
    slice.work = (uint32_t)(slice.work + more);
    return slice;
}

void wt_turn_report(wt_turn *turn, wt_slice slice, uint64_t spent, bool finished)
{
    // A job that stops short of its slice and is not finished is held up, so asking it again would not help.
    uint64_t least = finished ? LEAST_SLICE_WORK : slice.work;
    int64_t refund = (int64_t)slice.work - (int64_t)(spent > least ? spent : least);
    turn->left += refund;
    turn->given[slice.stage - WT_JOB_NEW] -= refund;
    turn->jobs->spent += spent;
    turn->long_job_is_out &= slice.stage != WT_JOB_LONG;
    if (turn->list->jobs.items[slice.owner].stage == WT_JOB_RUNNING) // it may have been cancelled meanwhile
        move_job(turn->list, slice.owner, finished ? WT_JOB_NONE : WT_JOB_LONG);
}

void wt_turn_end(wt_turn *turn)
{
    WT_ASSERT(!turn->long_job_is_out);
    wt_indices *fresh = queue_of_stage(turn->list, WT_JOB_NEW);
    while (fresh->count > 0)
        move_job(turn->list, fresh->items[fresh->count - 1], WT_JOB_WAITING);
}

// Saving

static void archive_job_list(wt_archive *archive, wt_jobs *jobs, wt_job_kind kind)
{
    wt_job_list *list = &jobs->lists[kind];
    uint32_t count = wt_archive_count(archive, wt_jobs_backlog(jobs, kind), 3 * sizeof(uint32_t));
    for (uint32_t i = 0, owner = 0; i < count && wt_archive_ok(archive); i++, owner++) {
        while (!wt_loading(archive) && !job_is_queued(&list->jobs.items[owner]))
            owner++;
        wt_job job = wt_loading(archive) ? (wt_job){0} : list->jobs.items[owner];
        wt_archive_index(archive, &owner, MAX_JOB_OWNERS);
        wt_archive_int(archive, &job.due);
        wt_archive_index(archive, &job.stage, WT_JOB_RUNNING);
        if (!wt_loading(archive) || !wt_archive_allocated(archive, wt_jobs_reserve(jobs, kind, owner + 1)))
            continue;
        move_job(list, owner, WT_JOB_NONE);
        list->jobs.items[owner].due = job.due;
        move_job(list, owner, (wt_job_stage)job.stage);
    }
}

void wt_jobs_archive(wt_archive *archive, wt_jobs *jobs)
{
    if (wt_loading(archive))
        wt_jobs_clear(jobs);
    wt_archive_int(archive, &jobs->step);
    wt_archive_int(archive, &jobs->bustle);
    for (wt_job_kind kind = 0; kind < WT_JOB_KINDS; kind++)
        archive_job_list(archive, jobs, kind);
}
