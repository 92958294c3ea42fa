// A track is a row of evenly spaced stations along its smoothed middle, with three lines threaded through
// them.
#pragma once

#include "base/archive.h"
#include "base/math.h"
#include "base/table.h"

#include <wits/car.h>

extern const wits_table wt_track_table, wt_car_table;

/// Beside the racing line, each side of the road has a line of least curvature of its own, for passing on.
/// A "lane" is a blend of them: -1 is the right line, 0 the racing line and 1 the left line.
enum {
    WT_RIGHT_LINE,
    WT_RACING_LINE,
    WT_LEFT_LINE,
    WT_LINE_COUNT
};

#define WT_LEAST_STATIONS 16

typedef struct wt_line_point {
    float offset;
    // The rest follows from the offsets.
    float angle; // to the left of the middle's direction, in radians
    float curvature;
    float step; // metres to the next station
} wt_line_point;

typedef struct wt_station {
    wits_vec3 at;
    wt_vec2 direction;
    float right, left;
    wt_line_point lines[WT_LINE_COUNT];
} wt_station;

/// What a wits_track holds, and a race copies.
typedef struct wt_road {
    wits_track_def def;
    bool closed;
    float spacing, length;
    WT_ARRAY(wt_station) stations;
    WT_ARRAY(float) waypoints; // the distance of each point given, never falling
    uint64_t hash;             // of the above
} wt_road;

struct wits_track {
    wt_env env;
    wt_road road;
};

/// Between two stations. Past the ends of an open track, `beyond` is how far.
typedef struct wt_span {
    uint32_t from, to;
    float share, beyond;
} wt_span;

/// The station `by` after `index`, round a closed track and stopping at the ends of an open one.
static inline uint32_t wt_station_after(const wt_road *road, uint32_t index, int32_t by)
{
    int32_t count = wt_max_int((int32_t)road->stations.count, 1), moved = (int32_t)index + by;
    if (moved >= 0 && moved < count)
        return (uint32_t)moved;
    return (uint32_t)(road->closed ? (moved % count + count) % count : wt_clamp_int(moved, 0, count - 1));
}

static inline wt_span wt_span_at(const wt_road *road, float distance)
{
    float inside = road->closed ? distance : wt_clamp(distance, 0, road->length);
    float place = inside / road->spacing;
    int32_t whole = wt_floor_int(place);
    uint32_t from = wt_station_after(road, 0, whole);
    return (wt_span){from, wt_station_after(road, from, 1), place - (float)whole, distance - inside};
}

/// The shorter way from one distance to another, negative if that is backwards.
static inline float wt_road_gap(const wt_road *road, float from, float to)
{
    float gap = to - from;
    if (!road->closed || fabsf(gap) <= road->length / 2)
        return gap;
    return gap > 0 ? gap - road->length : gap + road->length;
}

static inline wt_vec2 wt_station_point(const wt_station *station, float offset)
{
    return wt_along2(wt_flat(station->at), wt_left2(station->direction), offset);
}

wits_track_sample wt_road_sample(const wt_road *road, float distance);
wits_vec3 wt_road_point(const wt_road *road, float distance, float offset);
wt_line_point wt_lane_at(const wt_road *road, float lane, float distance);

typedef struct wt_road_position {
    float distance, offset;
} wt_road_position;

/// Walks from `near_distance`, and searches the whole road only if that leads nowhere near the point.
wt_road_position wt_road_follow(const wt_road *road, wits_vec3 point, float near_distance);
/// `facing`, which may be zero, decides between branches that cross.
wt_road_position wt_road_search(const wt_road *road, wits_vec3 point, wt_vec2 facing);
uint32_t wt_road_next_waypoint(const wt_road *road, float distance);

/// Lays the stations and their lines. `road->def` is set, and on failure the caller frees the rest.
wits_status wt_road_build(wt_env *env, wt_road *road, const wits_waypoint *points, uint32_t count,
                          wits_error *error);
/// Computes all that follows from the stations' places and offsets.
void wt_road_finish(wt_road *road);
bool wt_road_copy(wt_env *env, wt_road *to, const wt_road *from);
void wt_road_free(wt_env *env, wt_road *road);
void wt_road_archive(wt_archive *archive, wt_env *env, wt_road *road);

/// The offsets that a line may take at a station.
typedef struct wt_leeway {
    float low, high;
} wt_leeway;

/// Sets one line's offsets to those that bend least within the leeways. False when memory ran out.
bool wt_line_optimize(wt_env *env, wt_road *road, uint32_t line, const wt_leeway *leeways);

/// Of the rear axle, at full lock.
static inline float wt_turning_radius(const wits_car_def *car)
{
    wt_vec2 wheel = wt_heading2(car->steering_angle * WT_RADIANS);
    return car->wheelbase * wheel.x / wheel.z;
}

/// For a bend that is tighter than that: slow enough to turn without sliding, and to stop within its length.
static inline float wt_shunting_speed(const wits_car_def *car)
{
    return sqrtf(wt_min(0.4f * car->grip * wt_turning_radius(car), 0.6f * car->braking * car->length));
}

/// The speed at each station from which a car can still make every bend ahead on a line.
void wt_speed_limits(const wt_road *road, const wits_car_def *car, uint32_t line, float top_speed,
                     float *speeds);
/// The racing line's speeds with acceleration too. Returns the time that they take.
float wt_speed_profile(const wt_road *road, const wits_car_def *car, float *speeds);
