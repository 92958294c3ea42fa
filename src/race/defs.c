#include "base/table.h"

#include <wits/race.h>

static const wits_field track_fields[] = {
    WT_CHOICE(wits_track_def, shape, 0, "auto|closed|open", "Whether the last point joins the first."),
    WT_FLOAT(wits_track_def, width, 12, 0.1, 1000, "m", "The width of the road at bare waypoints."),
    WT_FLOAT(wits_track_def, margin, 1.2, 0, 100, "m", "Room between the racing line and the edges."),
    WT_BOOL(wits_track_def, racing_line, 1, "Drive the line of least curvature, and not the middle."),
    WT_FLOAT(wits_track_def, bend_angle, 30, 0, 180, "degrees", "Without a line, the turn that is a bend."),
    WT_FLOAT(wits_track_def, bend_speed, 0.7, 0.05, 1, "",
             "Without a line, the share of top speed in bends."),
    WT_FLOAT(wits_track_def, waypoint_reach, 2, 0, 1000, "m", "How early a waypoint counts as reached."),
};
WT_TABLE(track, "How points become a race track.");

static const wits_field car_fields[] = {
    WT_BOOL(wits_car_def, external, 0, "The game moves the car, and reports its body."),
    WT_FLOAT(wits_car_def, top_speed, 20, 1, 300, "m/s", "The speed at which the engine stops pulling."),
    WT_FLOAT(wits_car_def, acceleration, 10, 0.1, 200, "m/s2", "At full throttle."),
    WT_FLOAT(wits_car_def, braking, 15, 0.1, 200, "m/s2", "At full brake."),
    WT_FLOAT(wits_car_def, grip, 15, 0.1, 200, "m/s2", "The most sideways acceleration."),
    WT_FLOAT(wits_car_def, max_boost, 0.2, 0, 1, "", "The share of top speed that boost can add."),
    WT_FLOAT(wits_car_def, length, 4, 0.1, 30, "m", "From bumper to bumper."),
    WT_FLOAT(wits_car_def, width, 1.8, 0.05, 10, "m", "From side to side."),
    WT_FLOAT(wits_car_def, wheelbase, 2.6, 0.05, 20, "m", "Between the axles."),
    WT_FLOAT(wits_car_def, steering_angle, 35, 1, 70, "degrees", "Of the front wheels at full lock."),
    WT_FLOAT(wits_car_def, drift_angle, 20, 0, 45, "degrees",
             "The slide that it can hold. 0 forbids drifts."),
};
WT_TABLE(car, "What a car can do.");

static const wits_field driver_fields[] = {
    WT_BOOL(wits_driver_def, manual, 0, "The game gives the controls."),
    WT_UINT64(wits_driver_def, user_data, 0, "The game's own data."),
    WT_NAME(wits_driver_def, name, "", "Shown in debug views."),
    WT_BOOL(wits_driver_def, player, 0, "The rubber band draws the rivals towards this car."),
    WT_FLOAT(wits_driver_def, skill, 0.8, 0, 1, "", "At 1 it drives at the limit and makes no mistakes."),
    WT_FLOAT(wits_driver_def, pace, 1, 0.05, 1, "", "The share of the speed that its skill allows."),
    WT_FLOAT(wits_driver_def, aggression, 0.5, 0, 1, "", "How closely it follows, attacks and defends."),
    WT_FLOAT(wits_driver_def, flair, 0, 0, 1, "", "The share of tight bends that it drifts through."),
    WT_FLOAT(wits_driver_def, overtake_range, 5, 0, 100, "m", "How near a slower car is when it attacks."),
    WT_FLOAT(wits_driver_def, overtake_speed, 1.2, 1, 2, "", "The most of top speed in an attack."),
    WT_FLOAT(wits_driver_def, overtake_time, 3, 0, 60, "s", "How long an attack lasts."),
    WT_FLOAT(wits_driver_def, target_gap, 0, -10000, 10000, "m", "Its lead on the player, for the band."),
};
WT_TABLE(driver, "Who drives a car, and how.");

static const wits_field race_fields[] = {
    WT_UINT(wits_race_def, laps, 3, 1, 10000, "", "Laps to the finish."),
    WT_UINT64(wits_race_def, seed, 1, "Decides the drivers' mistakes and whims."),
    WT_FLOAT(wits_race_def, pole, -3, -WITS_MAX_TRACK_LENGTH, WITS_MAX_TRACK_LENGTH, "m",
             "Where the first place on the grid is."),
    WT_FLOAT(wits_race_def, runoff, 3, 0, 1000, "m", "From each edge to the wall."),
    WT_FLOAT(wits_race_def, runoff_grip, 0.7, 0.1, 1, "", "The share of grip and top speed off the road."),
    WT_FLOAT(wits_race_def, band_strength, 0.5, 0, 1, "", "The rubber band's strength. 0 is off."),
    WT_FLOAT(wits_race_def, band_faster, 5, 0, 100, "m/s", "The most that a rival gains when behind."),
    WT_FLOAT(wits_race_def, band_slower, 3, 0, 100, "m/s", "The most that a rival loses when ahead."),
    WT_FLOAT(wits_race_def, band_boost, 2, 0, 100, "m/s", "The most that the band adds to top speed."),
    WT_FLOAT(wits_race_def, band_dead_zone, 15, 0, 10000, "m", "The gap within which the band is slack."),
    WT_FLOAT(wits_race_def, band_range, 20, 1, 10000, "m", "The further gap over which it tightens."),
    WT_FLOAT(wits_race_def, band_rate, 0.4, 0.001, 100, "m/s2", "How fast its effect may change."),
    WT_FLOAT(wits_race_def, band_delay, 5, 0, 10000, "s", "How long after the start it is off."),
    WT_FLOAT(wits_race_def, band_on_mistakes, 1, 0, 1, "", "How far it scales the rate of mistakes."),
};
WT_TABLE(race, "The rules of a race, and its rubber band.");
