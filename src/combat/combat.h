// Combat: the choice of a target, attacks, projectiles, healing, and the ready characters. It is a client of
// behavior/, whose characters it extends, and of the interface of leaves.
//
// A fighter knows of its enemies only through its senses. Their true positions are read where a blow or a
// projectile lands, in impacts.c, and nowhere else.
#pragma once

#include "behavior/actions.h"

enum {
    WT_FIGHTER_EVER_HIT = 1 << 0,   // `hit_time` means something
    WT_FIGHTER_STRUCK = 1 << 1,     // since it last thought
    WT_FIGHTER_HIT = 1 << 2,        // between this thought and the one before
    WT_FIGHTER_WARY = 1 << 3,       // it has just lost and found an enemy
    WT_FIGHTER_FOUND_BODY = 1 << 4, // for this thought
    WT_FIGHTER_RECALLED = 1 << 5,   // by its leash
    WT_FIGHTER_IN_COVER = 1 << 6,   // and fighting from there
    WT_FIGHTER_PLANTED = 1 << 7,    // for the blow that it is winding up
    WT_FIGHTER_ENGAGED = 1 << 8,    // it is in the list of that name

    // Its part in the engagement with its target.
    WT_FIGHTER_WANTS_TURN = 1 << 9,
    WT_FIGHTER_HAS_TURN = 1 << 10,
    WT_FIGHTER_UNRIVALLED = 1 << 11,    // there are turns enough for all
    WT_FIGHTER_PLACED = 1 << 12,        // `place` means something
    WT_FIGHTER_WAITS_OUTSIDE = 1 << 13, // there is no room for it within reach
    WT_FIGHTER_OF_ENGAGEMENT = 31 << 9,

    // All else that holds only for its present target.
    WT_FIGHTER_IN_MELEE = 1 << 14,
    WT_FIGHTER_LINE_KNOWN = 1 << 15, // `line` means something
    WT_FIGHTER_STANDS_HIT = 1 << 16, // `stall_at` and `stall_time` do
    WT_FIGHTER_HELPLESS = 1 << 17,   // it cannot answer
    WT_FIGHTER_BIDES = 1 << 18,      // its time in a mob: see wt_bide_time
    WT_FIGHTER_OF_TARGET = WT_FIGHTER_OF_ENGAGEMENT | 31 << 14,
};

/// The attackers that a fighter keeps in mind.
#define WT_HARMS 3

typedef struct wt_harm {
    wits_actor by; // or zero
    double time;   // of the last blow
    float amount;  // as a fraction of its health, of the last few
    uint32_t answered;
} wt_harm;

typedef enum wt_line_of_fire {
    WT_LINE_TO_CHEST,
    WT_LINE_TO_HEAD,
    WT_LINE_THROUGH_ALLY,
    WT_LINE_WALLED,
} wt_line_of_fire;

/// What a character has for combat. A zeroed one is fresh. It has no padding, and is saved as it lies.
typedef struct wt_fighter {
    uint32_t flags;
    uint32_t attacker; // the action that is winding up, or zero
    uint32_t opponent; // the slot under which it is in the list of the engaged
    uint32_t line;     // a wt_line_of_fire

    // Moments. From here to `lock`, doubles alone. An engagement reads the first few of all its members.
    double engaged_time; // until when it is engaged
    double turn_end;
    double waits_since;   // for a turn to strike
    double hit_time;      // when it was last damaged
    double attack_time;   // when it may next attack
    double collect_time;  // when it may next fetch an item
    double call_time;     // when it may next call for help
    double body_time;     // when it last came upon a body
    double patience_time; // until when it holds on to an enemy that it was already hunting when it saw it
    double busy_time;     // until when it counts as fighting
    double stall_time;    // since when it has stood under attack
    double reach_time;    // when its target was last within reach
    double line_time;     // when it next looks at its line of fire
    double windup_end;
    double committed_until;  // to the target that it has just changed to
    double obstructed_until; // while it counts its target as being in its way home

    // From here to `ally`, floats alone.
    float lock;        // seconds for which it has aimed at its target
    float ally_worst;  // the least fraction of its health that `ally` has had since it was chosen
    float reach;       // m from which it wants to strike, while it is closing in; or zero
    float target_harm; // the fraction of its health that its target lacked when it was last in view
    wt_vec2 place;     // from its target
    wt_vec2 swing;     // the direction of its blow
    wits_vec3 stall_at, look_out;
    wits_vec3 helpless_on; // where its target was when it found that it could not answer
    float unused;

    wits_actor ally;         // the one that it looks after
    wits_actor attacked;     // at whom it began to wind up
    wits_actor out_of_reach; // a target that it found it could not get at
    wt_harm harms[WT_HARMS];
} wt_fighter;

/// Who has come upon a dead actor.
typedef struct wt_discovery {
    uint64_t teams; // a bit for each
    double time;    // when the last of them did
} wt_discovery;

typedef struct wt_combat {
    wt_characters characters;
    wt_fighter *fighters;      // by slot
    wt_discovery *discoveries; // by the slot of any actor
    wt_keys engaged; // the slots of fighters, each with that of its target in the high half; not saved
    uint32_t engaged_in_order; // how many of those, at the start, are sorted
    WT_ARRAY(wits_projectile) projectiles;
} wt_combat;

/// Every condition, action and place of a world's behaviours, and the ready characters.
extern const wt_vocabulary wt_combat_vocabulary;

wits_status wt_combat_create(wt_character_context context, wt_combat **combat, wits_error *error);
void wt_combat_destroy(wt_combat *combat);
/// False when memory ran out.
bool wt_combat_reserve(wt_combat *combat, uint32_t capacity);
wits_status wt_combat_step(wt_combat *combat, float dt, uint32_t *thoughts, wits_error *error);
/// Back to not having been used.
void wt_combat_clear(wt_combat *combat);
void wt_combat_archive(wt_archive *archive, wt_combat *combat);
/// A load is into combat that is clear.
void wt_combat_lasting(wt_keep *keep, wt_combat *combat);
void wt_combat_draw(const wt_combat *combat, uint32_t selected, wits_drawing *drawing);

/// Any actor has been damaged. `by` may be WT_NONE.
void wt_combat_damaged(wt_combat *combat, uint32_t slot, float amount, uint32_t by);
/// False if it is winding up no attack.
bool wt_time_attack(wt_combat *combat, uint32_t slot, float seconds);
extern const wits_table wt_spot_query_table;
/// As wits_character_find_spots. False when memory ran out.
bool wt_report_spots(wt_combat *combat, uint32_t slot, const wits_spot_query_def *def,
                     wits_spot_report *spots, uint32_t capacity, uint32_t *count);
void wt_fighter_view(const wt_combat *combat, uint32_t slot, wits_character_view *view);
/// False when memory ran out.
bool wt_combat_fire(wt_combat *combat, wits_projectile projectile);

/// The combat of which these characters are the first member. Null for null.
static inline wt_combat *wt_combat_of(wt_characters *characters)
{
    return (wt_combat *)(void *)characters;
}

// What the files of this folder share

enum {
    // At `target`, for `amount`, in the direction `at`; `via.x` is the reach and `via.y` the knockback.
    WT_NOTE_STRIKE = WT_NOTE_CLIENT,
    WT_NOTE_SHOT,      // from `at`, with the velocity `via` and the range `index`
    WT_NOTE_HEAL,      // `target`, by `amount`
    WT_NOTE_COLLECT,   // the item `target`, which heals by `amount`
    WT_NOTE_ENGAGE,    // it fights its target hand to hand
    WT_NOTE_DISCOVERY, // of the body `target`
};

/// Seconds for which one that has fought counts as fighting.
#define WT_FIGHT_BEAT 0.5
/// Metres beyond its reach from which a fighter is given a place round its target.
#define WT_PLACES_WITHIN 5.0f

#define WT_DAMAGE_PARAMETER WT_NUMBER_PARAMETER("damage", 10, 0, 1e9f)
#define WT_EVERY_PARAMETER WT_NUMBER_PARAMETER("every", 2, 0, WITS_MAX_WAIT)
#define WT_WIND_UP_PARAMETER WT_NUMBER_PARAMETER("wind_up", 0, 0, WITS_MAX_WAIT)

extern const wt_leaf wt_target_leaves[], wt_defence_leaves[], wt_attack_leaves[], wt_melee_leaves[],
    wt_shooting_leaves[], wt_footwork_leaves[], wt_cover_leaves[], wt_healing_leaves[], wt_item_leaves[];

wits_status wt_add_ready_behaviors(wits_data *data, wits_node behaviors, wits_error *error);

// Before it thinks, in this order.

void wt_update_target(wt_tick *tick);
void wt_update_defence(wt_tick *tick);
void wt_choose_ally(wt_tick *tick);

// defence.c

/// Null if it remembers none.
const wt_harm *wt_harm_by(const wt_fighter *fighter, wits_actor actor);
/// Zero once the harm has faded.
float wt_threat_of_harm(const wt_tick *tick, wits_actor actor);
/// Whether its target has just hurt it.
bool wt_under_attack(const wt_tick *tick);
void wt_declare_helpless(wt_tick *tick);
/// It has attacked its target.
void wt_note_answer(wt_tick *tick);
/// Forgets all harm but the freshest.
void wt_forgive(wt_tick *tick);

// attacks.c

/// Whether the time has come. If not, it will think when it does.
bool wt_moment_reached(wt_tick *tick, double time);
bool wt_can_fight(const wt_tick *tick);
/// It has a blow or a shot in hand, so it is not stalled, and an order may give way.
void wt_keep_fighting(wt_tick *tick);
void wt_begin_windup(wt_tick *tick, uint32_t id, float seconds, const char *name);
/// Ends the wind-up with a blow or a shot at its target.
void wt_finish_attack(wt_tick *tick, wt_note note);
/// Does nothing unless that action is winding up.
void wt_break_off_attack(wt_tick *tick, const wt_call *call, const char *why);
void wt_end_attack(wt_tick *tick, const wt_call *call);

// engagements.c

/// It says so at each update for as long as it fights hand to hand.
void wt_engage(wt_tick *tick);
/// Most of a mob wait for a place. While they see their target they need not be quick: they think a third
/// as often, and look only as they think. Call it at the start of a thought.
void wt_bide_time(wt_tick *tick);
bool wt_has_turn(const wt_tick *tick);
/// Its blow has fallen.
void wt_end_turn(wt_tick *tick);
/// Enters one who is engaged under its `opponent`. False when memory ran out.
bool wt_list_engaged(wt_combat *combat, uint32_t slot);
void wt_run_engagements(wt_combat *combat, float dt);

// shooting.c

/// Past walls alone, between two places on the ground.
wt_line_of_fire wt_line_of_fire_from(const wt_tick *tick, wits_vec3 feet, wits_vec3 target);
/// The same with room to either side, and with the target in view.
bool wt_can_fire_from(const wt_tick *tick, wits_vec3 feet, wits_vec3 target);
/// Its own line to its target, past walls and friends, as it was a moment ago at most.
wt_line_of_fire wt_check_line_of_fire(wt_tick *tick);
bool wt_ally_in_line(const wt_tick *tick, wits_vec3 from, wits_vec3 to);

// impacts.c

/// Whether a wall stops a blow from one place at a body of that height at another.
bool wt_swing_blocked(wt_characters *characters, uint32_t slot, wits_vec3 from, wits_vec3 to, float height);
/// Narrows the fractions of a move, from `*enter` to `*leave`, to those inside a body whose feet are the
/// origin.
void wt_clip_to_body(wits_vec3 from, wits_vec3 move, const wt_body *body, float *enter, float *leave);
void wt_fly_projectiles(wt_combat *combat, float dt);

// What becomes of notes. False is for when memory ran out.

bool wt_land_strike(wt_combat *combat, const wt_note *note);
bool wt_loose_shot(wt_combat *combat, const wt_note *note);
bool wt_take_item(wt_combat *combat, const wt_note *note);
bool wt_record_engagement(wt_combat *combat, const wt_note *note);
void wt_record_discovery(wt_combat *combat, const wt_note *note);
void wt_give_healing(wt_combat *combat, const wt_note *note);

static inline wt_fighter *wt_fighter_of(const wt_tick *tick)
{
    return &wt_combat_of(wt_characters_of(tick))->fighters[tick->slot];
}

static inline void wt_set_fighter_flag(wt_fighter *fighter, uint32_t flags, bool on)
{
    fighter->flags = on ? fighter->flags | flags : fighter->flags & ~flags;
}
