// Tracks and races for the racing tests and benchmark, and measures that share no code with the library.
#pragma once

#include <wits/race.h>

#define MOST_POINTS 4096

typedef struct circuit {
    wits_waypoint points[MOST_POINTS];
    uint32_t count;
} circuit;

enum {
    REAL_CIRCUITS = 4
};
extern const char *const real_circuit_names[REAL_CIRCUITS];

// Each of these stays valid until the next call of any.

/// A file of rows "x,y" or "x,y,right,left".
circuit *read_circuit(const char *path);
/// One of the public data sets; `suffix` is "" or ".raceline". Null where they are absent.
circuit *real_circuit(uint32_t index, const char *suffix);
/// Two straights, the first from the origin along +x, joined by half circles to the left.
circuit *stadium_circuit(float straight, float radius, float half_width);
circuit *figure_of_eight(void);
/// A winding loop of 1 to 2 km, whose width varies.
circuit *random_circuit(uint64_t seed);

/// `def` may be null.
wits_track *make_track(const circuit *road, const wits_track_def *def);
/// The track of scenes/.
wits_track *shipped_track(void);
circuit *line_of(const wits_track *track, circuit *line);

/// The sum over a closed line's points of turn^2 / mean length of the two legs.
double bending_of(const circuit *line);
/// The least distance from a line's points to the polygons that join a closed road's edge points.
double edge_distance(const circuit *road, const circuit *line);

typedef struct field_def {
    uint32_t cars, laps;
    uint64_t seed;
    float top_speed, band_strength;
    float player_pace; // of the last car; 0 for no player
} field_def;

/// Drivers whose skill runs from 0.6 to 1, in a seeded order.
wits_race *make_field(const wits_track *track, field_def field);
wits_standing standing_of(const wits_race *race, uint32_t car);
wits_car_body body_of(const wits_race *race, uint32_t car);
/// Puts a car at rest on the track, turned `degrees` to the left of it.
void put_car(wits_race *race, uint32_t car, float distance, float offset, float degrees);

typedef struct race_report {
    uint32_t steps, finished, overtakes, contacts, mistakes;
    uint32_t states;        // a bit for each that a driver was in
    double on_track;        // the share of the time, for the car with the least
    double hardest_contact; // m/s
    double longest_stall;   // seconds under 1 m/s
    double band_change;     // the most in a step, a second
    double mean_gap;        // seconds between the last car's finish and each other's
} race_report;

/// Steps at 30 Hz until the race is over, or for `seconds`.
race_report run_race(wits_race *race, double seconds);
/// A lone flawless driver's flying lap over the time that its profile promises.
double flying_lap_ratio(const wits_track *track, float top_speed, float *promised);
