// The scheduler: one budget of work for each step, shared among all that can take long.
//
// Work is counted in units of about 10 ns, as it is done. Time decides nothing, so the same jobs advance by
// the same amounts on every machine. A job is a kind and an owner, such as a path search for the agent in a
// slot; what it has done so far is the owner's to keep and to save. Each kind has a turn in its own phase:
//
//     wt_turn turn = wt_turn_begin(jobs, WT_JOB_PATH, FIRST_SLICE);
//     for (wt_slice slice; wt_turn_next(&turn, &slice);) {
//         uint64_t spent = advance(slice.owner, slice.work, &finished);
//         wt_turn_report(&turn, slice, spent, finished);
//     }
//     wt_turn_end(&turn);
//
// A job first gets one small slice, in which most finish. The others are long, and run one at a time until
// they end, so a kind has to keep only one job under way: it may throw a first slice's work away. New jobs,
// jobs that wait for a first slice and long jobs share the turn equally. So a short job never waits behind a
// long one or behind a backlog, and none starves.
#pragma once

#include "base/archive.h"

#include <wits/world.h>

extern const wits_table wt_budget_table;

/// In the order of their turns.
typedef enum wt_job_kind {
    WT_JOB_REBAKE,
    WT_JOB_DECK,
    WT_JOB_LANDMARKS,
    WT_JOB_SOUND,
    WT_JOB_NEWS,
    WT_JOB_POSITION_QUERY,
    WT_JOB_EXIT,
    WT_JOB_GROUP,
    WT_JOB_PATH,
    WT_JOB_KINDS,
} wt_job_kind;

typedef enum wt_job_stage {
    WT_JOB_NONE,
    WT_JOB_NEW,     // added since its kind's last turn
    WT_JOB_WAITING, // for its first slice
    WT_JOB_LONG,    // it did not finish in that
    WT_JOB_RUNNING, // its slice has been handed out, and not yet reported
} wt_job_stage;

#define WT_JOB_QUEUES 3 // for the stages from WT_JOB_NEW to WT_JOB_LONG

typedef struct wt_job {
    uint32_t due;   // a step, by which its queue is ordered; 0 for the long job that is under way
    uint32_t stage; // a wt_job_stage
    uint32_t place; // in its queue
} wt_job;

typedef struct wt_job_list {
    WT_ARRAY(wt_job) jobs;            // by owner
    wt_indices queues[WT_JOB_QUEUES]; // heaps of owners, each with room for them all
} wt_job_list;

typedef struct wt_jobs {
    wt_env *env;
    wits_budget_def def;
    uint32_t step;
    wt_job_list lists[WT_JOB_KINDS];
    uint32_t bustle;        // the work in the last step that could not wait, such as looking and thinking
    uint64_t budget, spent; // in this step
} wt_jobs;

void wt_jobs_init(wt_jobs *jobs, wt_env *env);
void wt_jobs_free(wt_jobs *jobs);
/// Forgets every job. Parts that are rebuilt from a save's lasting layer add theirs again.
void wt_jobs_clear(wt_jobs *jobs);
/// All but the definition. A loaded job may name an owner that its part does not have: report it as finished.
void wt_jobs_archive(wt_archive *archive, wt_jobs *jobs);
/// The last step's `bustle` comes out of the budget, up to half of it, since this one will have about as
/// much.
void wt_jobs_begin_step(wt_jobs *jobs, uint32_t actors);
/// How many jobs there are of that kind.
uint32_t wt_jobs_backlog(const wt_jobs *jobs, wt_job_kind kind);

/// What a step may still spend, after every turn, on a cache that is not saved, such as a better ray tree.
/// Such work has no turn and is not counted, since it must not change how far any job gets.
int64_t wt_jobs_spare_work(const wt_jobs *jobs);

// None of these is for a parallel loop.

/// Makes sure that adding a job for an owner below `owners` cannot fail. False when memory ran out.
bool wt_jobs_reserve(wt_jobs *jobs, wt_job_kind kind, uint32_t owners);
/// Does nothing if the owner has such a job already. Jobs added up to `delay` steps later may go before it.
/// False when memory ran out.
bool wt_job_add(wt_jobs *jobs, wt_job_kind kind, uint32_t owner, uint32_t delay);
/// The owner need not have one.
void wt_job_cancel(wt_jobs *jobs, wt_job_kind kind, uint32_t owner);
wt_job_stage wt_job_stage_of(const wt_jobs *jobs, wt_job_kind kind, uint32_t owner);

/// The delay for a job that lies so many metres from the nearest player, and spans so many. Either may be 0.
uint32_t wt_job_delay(float player_distance, float span);

/// One kind's share of a step.
typedef struct wt_turn {
    wt_jobs *jobs;
    wt_job_list *list;
    int64_t left; // a part may change it at the start, for a setting of its own that the game has given
    uint32_t first_slice;
    int64_t given[WT_JOB_QUEUES];
    bool long_job_is_out;
} wt_turn;

typedef struct wt_slice {
    uint32_t owner;
    uint32_t work;      // stop soon after this much
    wt_job_stage stage; // at which it was handed out: WT_JOB_LONG unless this is its first
} wt_slice;

/// `first_slice` is the work in which most jobs of the kind finish.
wt_turn wt_turn_begin(wt_jobs *jobs, wt_job_kind kind, uint32_t first_slice);
/// False when the share or the jobs have run out. For a parallel loop, take a batch whose size does not
/// depend on the threads, and report each in order; what they did not spend may then pay for another batch.
bool wt_turn_next(wt_turn *turn, wt_slice *slice);
/// Makes a slice that is out as large as its job has turned out to be, so that a batch ends in time.
wt_slice wt_turn_resize(wt_turn *turn, wt_slice slice, uint64_t work);
/// An owner with endless work reports each piece as finished, and adds its job again, so that others get on.
void wt_turn_report(wt_turn *turn, wt_slice slice, uint64_t spent, bool finished);
void wt_turn_end(wt_turn *turn);
