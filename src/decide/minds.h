// The minds that run a library's behaviours, by slot. A decider holds one set, and so does a world.
//
// Minds think in parallel, unless their behaviour has callbacks. So a mind changes only itself, and leaves a
// note for all else. The notes are acted on afterwards, in order of slot.
#pragma once

#include "base/intern.h"
#include "base/lasting.h"
#include "base/outbox.h"
#include "decide/program.h"

#include <wits/random.h>

#define WT_MIND_TEAMS 64
#define WT_THOUGHTS_APART 16

typedef struct wt_mind {
    wits_random random;
    uint32_t program;  // plus one; zero in a slot that has no mind
    uint32_t tuning;   // in `tunings`, or zero for the defaults
    uint32_t state;    // its name, as last reported
    uint32_t resume;   // the name of a state to start in, or zero
    uint32_t interval; // ms
    uint32_t team;
    wits_word why;             // for which it entered `state`; the host sets it, in its own words
    uint32_t restarts_actions; // it has come from a lasting layer, which lacks the memory of our actions
} wt_mind;

enum {
    WT_NOTE_EVENT, // of the type `index`
    WT_NOTE_SET,   // the team's value `index`
    WT_NOTE_ADD,
    WT_NOTE_LESSON, // whose key is `target`; it is an event as well
    WT_NOTE_QUERY,  // it wants a turn of the scheduler, in which the host has it think
    WT_NOTE_HOST,   // and up: the host's own
};

typedef struct wt_note {
    uint32_t slot, kind, index;
    float amount;
    uint64_t target;
    wits_vec3 at, via;
    const char *name, *from, *why; // the program's or static; each may be null
} wt_note;

typedef struct wt_lesson {
    uint64_t key; // of the team, the behaviour, the tactic and the opponent
    wits_lesson known;
} wt_lesson;

/// What a decider or a world lends.
typedef struct wt_mind_host {
    const wt_vocabulary *vocabulary;
    /// Names two that will think shortly, so that what they read can be on its way from memory. May be null.
    void (*expect)(const void *context, uint32_t slot, uint32_t sooner);
    /// Before a mind thinks, and after. Both may be null.
    void (*begin)(wt_tick *tick), (*end)(wt_tick *tick);
    /// Whether a mind that is asleep may sleep on. It is asked whenever the mind would have thought. With
    /// null, minds never sleep.
    bool (*undisturbed)(const void *context, uint32_t slot);
    /// Fills in `self`, `user_data`, `target` and `spot`.
    void (*identify)(const wt_tick *tick, wits_call *call);
    uint64_t (*opponent)(const wt_tick *tick); // by wt_name_key
    /// Acts on an event, or on a note of its own. False when memory ran out.
    bool (*hear)(void *context, const wt_note *note);
} wt_mind_host;

typedef struct wt_minds {
    wt_env *env;
    const wt_mind_host *host;
    void *context;
    wt_library *library;
    wt_library *staged; // between wt_minds_stage and wt_minds_settle
    wt_bound bound;

    uint32_t capacity, span; // no slot from `span` on has had a mind
    uint32_t stride;         // words of memory for each: what the largest behaviour so far needs
    wt_mind *minds;
    uint32_t *due;          // when each next thinks
    uint32_t *asleep_until; // or zero for one that is awake; the host saves it
    uint32_t *memory;
    wt_intern_pool tunings;
    WT_ARRAY(float) team_values; // WT_MIND_TEAMS for each key
    WT_ARRAY(wt_lesson) lessons; // by key
    uint32_t now;                // ms
    bool one_thread;             // set by a host whose own actions call the game

    // Scratch
    wt_outbox notes;
    uint32_t *thoughts; // of each worker in this step, a cache line apart
    WT_ARRAY(float) values, staged_values;
    wt_indices old_memory;
    bool in_parallel;
    bool failed; // a note was lost for want of memory
} wt_minds;

/// One mind's update. A callback may move every array, so its pointers are set again after each.
struct wt_tick {
    wt_minds *minds;
    const wt_program *program;
    wt_mind *mind;
    uint32_t *kept, *running;
    const float *tuning;
    uint32_t slot, worker;
    uint32_t now;
    uint32_t sleep; // ms until it must think again
    float slowdown; // of its thinking, for one that is far from every player or bides its time
    bool restless;  // another update might do something else, though nothing had disturbed it
    uint32_t state;
    const char *why; // of the last turn that was taken
    const char *state_why;
    bool entering; // the last change of `state` went inwards
    bool passing;  // within an `enter` or an `exit`
};

/// `minds` is zeroed. It starts with the vocabulary's ready behaviours. After a failure, free it.
wits_status wt_minds_init(wt_minds *minds, wt_env *env, const wt_mind_host *host, void *context,
                          wits_error *error);
void wt_minds_free(wt_minds *minds);
/// False when memory ran out.
bool wt_minds_reserve(wt_minds *minds, uint32_t capacity);
wits_status wt_minds_bind(wt_minds *minds, const char *name, wt_binding binding, wits_error *error);
wits_status wt_minds_declare(wt_minds *minds, const char *name, bool is_action, const char *declaration,
                             wits_error *error);

/// Compiles a document, and makes all the room that moving over to it needs.
wits_status wt_minds_stage(wt_minds *minds, const wits_data *data, wits_error *error);
/// Moves over to what was staged, or drops it.
void wt_minds_settle(wt_minds *minds, bool keep);

void wt_minds_set_clock(wt_minds *minds, double now);
/// Updates those that are due at `now`, in seconds. `*thoughts` is how many were.
wits_status wt_minds_step(wt_minds *minds, double now, uint32_t *thoughts, wits_error *error);

/// Has one think once more, on this thread, in the step that has just been taken.
void wt_mind_think_now(wt_minds *minds, uint32_t slot);
/// For calling the helpers of leaves from outside a step. Follow it with wt_minds_act_on_notes.
void wt_tick_begin(wt_tick *tick, wt_minds *minds, uint32_t slot, uint32_t worker);
void wt_minds_act_on_notes(wt_minds *minds);

/// All but the library. A load replaces the minds, and uses their memory again.
void wt_minds_archive(wt_archive *archive, wt_minds *minds);
/// The same by meaning. A load is into minds that are clear, with their clock set and room for `holders`.
void wt_minds_lasting(wt_keep *parent, wt_minds *minds, const wt_pool *holders);
/// Forgets every mind, team value and lesson, and halts nothing.
void wt_minds_clear(wt_minds *minds);
/// After the library has been loaded. False when memory ran out.
bool wt_minds_adopt_library(wt_minds *minds);

// One mind

/// Makes sure that wt_mind_start cannot fail. False when memory ran out.
bool wt_minds_make_room(wt_minds *minds, const wt_program *program);
/// The slot has no mind. It first thinks at the next step.
void wt_mind_start(wt_minds *minds, uint32_t slot, uint32_t program, wits_random random);
/// Halts what it runs, and empties the slot.
void wt_mind_stop(wt_minds *minds, uint32_t slot, const char *why);
/// Takes as many values as its program has. False when memory ran out.
bool wt_mind_tune(wt_minds *minds, uint32_t slot, const float *values);
/// Fails inside a callback that a reload has caused.
wits_status wt_minds_require_start(const wt_minds *minds, wits_error *error);

// These are the public calls of the same names.

wits_status wt_mind_enter(wt_minds *minds, uint32_t slot, const char *state, wits_error *error);
wits_status wt_mind_get(const wt_minds *minds, uint32_t slot, const char *name, float *value,
                        wits_error *error);
wits_status wt_mind_set(wt_minds *minds, uint32_t slot, const char *name, float value, wits_error *error);
wits_status wt_mind_report(wt_minds *minds, uint32_t slot, const char *action, wits_outcome outcome,
                           wits_error *error);
wits_status wt_mind_lesson(const wt_minds *minds, uint32_t slot, const char *tactic, const char *opponent,
                           wits_lesson *lesson, wits_error *error);

/// Whether one of the game's own actions is running.
bool wt_mind_runs_game_action(const wt_minds *minds, uint32_t slot);
void wt_mind_outline(const wt_minds *minds, uint32_t slot, wits_data *data, wits_node map);

// For leaves

float wt_evaluate_term(wt_tick *tick, const wt_term *term);
/// False if the place is not known.
bool wt_locate(wt_tick *tick, uint32_t term, wits_vec3 *point);
/// Sets the tick's pointers again, after a callback.
void wt_tick_refresh(wt_tick *tick);
void wt_leave_note(wt_tick *tick, wt_note note);
uint64_t wt_name_key(const char *name);

/// Null where the slot has no mind.
static inline const wt_program *wt_mind_program(const wt_minds *minds, uint32_t slot)
{
    uint32_t program = slot < minds->span ? minds->minds[slot].program : 0;
    return program ? &minds->library->programs.items[program - 1] : NULL;
}

static inline const float *wt_mind_tuning(const wt_minds *minds, uint32_t slot)
{
    uint32_t interned = minds->minds[slot].tuning;
    return interned ? wt_intern_values(&minds->tunings, interned)
                    : wt_mind_program(minds, slot)->tuning.items;
}

static inline const char *wt_mind_state(const wt_minds *minds, uint32_t slot)
{
    const wt_program *program = wt_mind_program(minds, slot);
    return program ? wt_program_text(program, minds->minds[slot].state) : "";
}

/// Has it think at the next step.
static inline void wt_mind_wake(wt_minds *minds, uint32_t slot)
{
    if (slot >= minds->span)
        return;
    minds->due[slot] = minds->now;
    minds->asleep_until[slot] = 0;
}

static inline float wt_evaluate(wt_tick *tick, uint32_t index)
{
    const wt_term *term = &tick->program->terms.items[index];
    if (term->op == WT_TERM_NUMBER)
        return term->number;
    if (term->op == WT_TERM_TEST)
        return term->leaf->test(tick, NULL);
    return term->op == WT_TERM_TUNING ? tick->tuning[term->a] : wt_evaluate_term(tick, term);
}

static inline uint32_t wt_milliseconds(float seconds)
{
    return (uint32_t)((double)wt_clamp(seconds, 0, WITS_MAX_WAIT) * 1000 + 0.5);
}

static inline float wt_seconds_since(const wt_tick *tick, uint32_t then)
{
    return (float)((tick->now - then) / 1000.0);
}

/// Whether the time has come. If not, the mind will think when it does.
static inline bool wt_time_reached(wt_tick *tick, uint32_t time)
{
    uint32_t left = time - tick->now;
    if (left == 0 || left > INT32_MAX)
        return true;
    tick->sleep = wt_min_uint(tick->sleep, left);
    return false;
}
