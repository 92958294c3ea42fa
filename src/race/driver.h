// A driver. It reads the road, its own car and the sightings, and writes only its mind and its controls.
#pragma once

#include "race/race.h"

/// A driver's view for one moment of thought.
typedef struct wt_cockpit {
    const wt_road *road;
    const wt_entry *entry;
    const wt_vehicle *vehicle;
    const wt_sighting *self, *field;
    uint32_t field_count;
    wt_intent *mind;
    float dt;
    float runoff;
    float free_speed; // that it would drive at, on the racing line with the road to itself
} wt_cockpit;

/// What the other cars leave a driver free to do.
typedef struct wt_traffic {
    float speed;                   // the most that is safe
    float least_angle, most_angle; // of its course to the road, between the cars alongside
    bool crowded;                  // a car is within a few lengths
    bool blocked_behind;
    bool queuing; // behind a car that needs room to reverse
} wt_traffic;

/// The speed from which the car can still make every bend ahead in a lane.
float wt_lane_speed(const wt_cockpit *cockpit, float lane, float distance);
/// The distance over which a driver closes on its line, which grows with speed.
float wt_steering_reach(const wt_cockpit *cockpit);

/// Starts attacks and defences, and picks the lane to be in.
void wt_tactics_choose(wt_cockpit *cockpit);
wt_traffic wt_traffic_read(const wt_cockpit *cockpit);

/// For a driver who wants to turn at `curvature`. It lowers the traffic's speed so as to stop at the edge if
/// full lock will not do. Returns whether it is reversing, and has then set the controls.
bool wt_mind_hairpin(wt_cockpit *cockpit, float curvature, wt_traffic *traffic, wits_car_controls *controls);

void wt_driver_think(wits_race *race, uint32_t index, float dt);
