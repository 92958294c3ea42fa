// A race, as its parts see it.
#pragma once

#include "race/vehicle.h"

#include <wits/race.h>
#include <wits/random.h>

extern const wits_table wt_race_table, wt_driver_table;

#define WT_EVENTS_PER_CAR 64

/// A car as it was entered, and what follows from that and the track.
typedef struct wt_entry {
    wits_car_def car;
    wits_driver_def driver;
    float *limits;    // wt_speed_limits of each line, one after the other
    float mean_speed; // of a flawless lap
    float turning_radius;
} wt_entry;

/// What a driver has in mind. Times are seconds left.
typedef struct wt_intent {
    wits_random random;
    uint32_t state;
    float lane, wanted_lane;
    float next_look;             // until it chooses a lane again
    float attack, attack_rest;   // of an overtake, and until the next
    float defence, defence_rest; // likewise
    float defended_lane;
    float mistake; // of the present mistake
    float speed_error, line_error;
    float stalled;      // seconds for which it has not moved
    float reverse;      // of backing up
    float lock;         // 1 or -1 while that is to get round a bend to the left or right, else 0
    float shunting;     // for which others leave it room to
    float drift;        // 1 or -1 in a drift to the left or right, else 0
    bool in_tight_bend; // it has decided whether to drift through this one
} wt_intent;

/// A car's results so far.
typedef struct wt_tally {
    double progress; // at the end of the last step
    double lap_started, finish_time;
    uint32_t laps, place, contacts, overtakes, mistakes;
    float last_lap, best_lap, time_off_track;
    float since_contact;
    bool finished, retired;
    uint8_t trails[WITS_MAX_CARS / 8]; // a bit for each car that it was last clear behind
} wt_tally;

/// All of a car that steps change.
typedef struct wt_racer {
    wt_vehicle vehicle;
    wits_car_controls controls;
    wt_road_position position;
    int32_t crossings; // of the start line: -1 on a grid behind it
    float band;
    float speed, slowing; // along the road when last seen, and how fast that was falling
    wt_intent mind;
    wt_tally tally;
} wt_racer;

/// What anyone can see of a car, in terms of the road. It is made afresh before the drivers think.
typedef struct wt_sighting {
    bool present;
    bool shunting; // it cannot get round its bend in one go
    float distance, offset;
    float speed, slowing, drift;   // drift is its speed to the left
    float angle;                   // of its nose, to the left of the road
    float half_length, half_width; // along and across the road
    float lane;
    float right, left; // the road's widths there
} wt_sighting;

typedef struct wt_band_section {
    float from, to, scale;
} wt_band_section;

struct wits_race {
    wt_env env;
    wits_track track; // allocated from `env` above
    wits_race_def def;
    WT_ARRAY(wt_band_section) sections;
    double time;

    uint32_t count, capacity; // of each array below
    wt_entry *entries;
    wt_racer *racers;
    wt_racer *spare; // where a snapshot is read, so that a bad one changes nothing
    wt_sighting *sightings;
    wits_race_event *events; // WT_EVENTS_PER_CAR for each
    uint32_t event_count, events_dropped;
};

static inline double wt_racer_progress(const wits_race *race, const wt_racer *racer)
{
    return (double)racer->crossings * race->track.road.length + racer->position.distance;
}

/// Whether others must mind it. At the end of an open track, cars that have finished make way by vanishing.
static inline bool wt_racer_present(const wits_race *race, const wt_racer *racer)
{
    return !racer->tally.retired && (race->track.road.closed || !racer->tally.finished);
}

static inline bool wt_racer_on_track(const wits_race *race, const wt_racer *racer)
{
    wits_track_sample here = wt_road_sample(&race->track.road, racer->position.distance);
    return racer->position.offset <= here.left && racer->position.offset >= -here.right;
}

wits_status wt_race_check_cars(const wits_race *race, uint32_t first, uint32_t count, wits_error *error);
bool wt_race_reserve(wits_race *race, uint32_t count);
/// Allocates and computes an entry's speeds for a road, without freeing any that it had.
bool wt_entry_plan(wt_env *env, wt_entry *entry, const wt_road *road);
void wt_race_announce(wits_race *race, wits_race_event_type type, uint32_t car, uint32_t other, float value);
/// Gives a car a new position, and counts a crossing of the start line on the way there.
void wt_racer_move_to(const wits_race *race, wt_racer *racer, wt_road_position position);

void wt_standings_update(wits_race *race, float dt);
void wt_standings_rank(wits_race *race);

void wt_band_update(wits_race *race, float dt);
/// What the band multiplies a driver's rate of mistakes by.
float wt_band_mistake_scale(const wits_race *race, const wt_racer *racer);
