// The vehicle model. It knows of controls and tyres, and nothing of drivers.
#pragma once

#include "race/track.h"

/// The longest step that the model takes, in seconds. It is a little over 1/60.
#define WT_VEHICLE_STEP 0.017f

/// A wits_car_body in the model's terms.
typedef struct wt_vehicle {
    wits_vec3 at;
    wt_vec2 facing, velocity;
    float spin; // radians a second, to the left
} wt_vehicle;

wits_status wt_vehicle_take(wt_vehicle *vehicle, const wits_car_body *body, wits_error *error);
wits_car_body wt_vehicle_body(const wt_vehicle *vehicle);
/// Checks controls, and clamps them to their ranges.
wits_status wt_controls_take(wits_car_controls *controls, const wits_car_controls *given, wits_error *error);

/// `surface` is the share of grip and top speed that the ground gives.
void wt_vehicle_move(wt_vehicle *vehicle, const wits_car_def *car, const wits_car_controls *controls,
                     float surface, float dt);

/// Each parts what overlaps, and returns the speed of the impact, or 0.
float wt_vehicles_collide(wt_vehicle *a, const wits_car_def *car_a, wt_vehicle *b, const wits_car_def *car_b);
/// The wall is `room` from the car's centre, along the unit vector `outward`.
float wt_vehicle_hit_wall(wt_vehicle *vehicle, const wits_car_def *car, wt_vec2 outward, float room);

/// How many equal steps of at most `longest` make up `dt`.
static inline uint32_t wt_steps_in(float dt, float longest)
{
    return (uint32_t)wt_floor_int(dt / longest) + 1;
}
