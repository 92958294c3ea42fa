#include "race/corridor.h"

#define CORRIDOR_REVERSAL (-0.985f) // the cosine of 170 degrees
// Beyond this a corner is taken for a sharp one with full-width legs, and not a coarse sample of a curve.
#define CORRIDOR_LEAST_SQUEEZE 0.9f
// Metres from the origin. Beyond this, floats are 3 cm apart, and a slow car's move is rounded away.
#define CORRIDOR_FARTHEST 250000.0f

static wits_status blame_waypoint(uint32_t index, wits_status status, wits_error *error)
{
    if (error)
        error->line = index + 1;
    return status;
}

static wits_status check_waypoint(const wits_waypoint *point, wits_error *error)
{
    WT_TRY(wt_check_point(point->at, "the point", error));
    WT_REQUIRE(error, wt_max(fabsf(point->at.x), fabsf(point->at.z)) <= CORRIDOR_FARTHEST,
               "the point is over %.0f km from the origin, too far to drive exactly; subtract the first "
               "point from all",
               CORRIDOR_FARTHEST / 1000);
    const float widths[] = {point->right, point->left};
    for (uint32_t i = 0; i < 2; i++) {
        WT_REQUIRE(error, widths[i] >= 0 && widths[i] <= WITS_MAX_TRACK_WIDTH,
                   "the width to the %s is %g; it must be from 0 to %d m, and never negative",
                   i ? "left" : "right", widths[i], WITS_MAX_TRACK_WIDTH);
    }
    return WITS_OK;
}

static bool repeats_corridor_point(const wt_corridor_point *a, const wt_corridor_point *b)
{
    return wt_flat_distance(a->at, b->at) <= wt_clamp((a->left + a->right) / 50, 0.001f, 0.25f);
}

static wt_vec2 corridor_leg(const wt_corridor *corridor, uint32_t from, uint32_t to)
{
    return wt_flat(wt_sub3(corridor->points.items[to].at, corridor->points.items[from].at));
}

static bool corridor_looks_closed(const wt_corridor *corridor)
{
    uint32_t last = corridor->points.count - 1;
    float longest = 0;
    for (uint32_t i = 0; i < last; i++)
        longest = wt_max(longest, wt_length2(corridor_leg(corridor, i, i + 1)));
    wt_vec2 closing = corridor_leg(corridor, last, 0);
    float leaving = wt_dot2(wt_unit2(corridor_leg(corridor, last - 1, last)), wt_unit2(closing));
    float joining = wt_dot2(wt_unit2(closing), wt_unit2(corridor_leg(corridor, 0, 1)));
    float sharpest = wt_min(leaving, joining);
    return sharpest > CORRIDOR_REVERSAL && (wt_length2(closing) < 2 * longest || sharpest > 0.5f);
}

static wits_status measure_corridor(wt_corridor *corridor, wits_error *error)
{
    uint32_t last = corridor->points.count - 1;
    double area = 0;
    for (uint32_t i = 0; i <= last; i++) {
        wt_corridor_point *point = &corridor->points.items[i];
        uint32_t leg_in = i > 0 ? i - 1 : corridor->closed ? last - 1 : 0;
        uint32_t leg_out = i < last ? i : corridor->closed ? 0 : last - 1;
        wt_vec2 in = corridor_leg(corridor, leg_in, leg_in + 1);
        wt_vec2 out = wt_unit2(corridor_leg(corridor, leg_out, leg_out + 1));
        if (wt_dot2(wt_unit2(in), out) < CORRIDOR_REVERSAL) {
            wt_describe(error, WITS_INVALID_ARGUMENT,
                        "the track turns straight back at this point; are the points in driving order?");
            return blame_waypoint(point->source, WITS_INVALID_ARGUMENT, error);
        }
        float run = i > 0 ? wt_length2(in) : 0;
        corridor->length += run;
        area += (double)run * (point->left + point->right);
        point->distance = corridor->length;
        point->bisector = wt_unit2(wt_add2(wt_unit2(in), out));
        point->squeeze = wt_max(wt_dot2(point->bisector, out), CORRIDOR_LEAST_SQUEEZE);
    }
    if (corridor->length > WITS_MAX_TRACK_LENGTH)
        return wt_fail(error, WITS_OVER_LIMIT,
                       "the track is %.0f m long, and the limit is %d; is it in metres?", corridor->length,
                       WITS_MAX_TRACK_LENGTH);
    corridor->half_width = (float)(area / corridor->length / 2);
    WT_REQUIRE(error, corridor->length >= 4 * corridor->half_width,
               "the track is %g m long and %g m wide; is it in metres?", corridor->length,
               2 * corridor->half_width);
    return WITS_OK;
}

wits_status wt_corridor_make(wt_env *env, wt_corridor *corridor, const wits_track_def *def,
                             const wits_waypoint *points, uint32_t count, wits_error *error)
{
    if (count > WITS_MAX_TRACK_POINTS)
        return wt_fail(error, WITS_OVER_LIMIT, "the track has %u points, and the limit is %d", count,
                       WITS_MAX_TRACK_POINTS);
    if (!wt_array_reserve(env, &corridor->points, count + 1))
        return wt_out_of_memory(error);
    wt_corridor_point *kept = corridor->points.items;
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (check_waypoint(&points[i], error) != WITS_OK)
            return blame_waypoint(i, WITS_INVALID_ARGUMENT, error);
        bool bare = points[i].left + points[i].right == 0;
        kept[total] = (wt_corridor_point){.at = points[i].at,
                                          .right = bare ? def->width / 2 : points[i].right,
                                          .left = bare ? def->width / 2 : points[i].left,
                                          .source = i};
        total += total == 0 || !repeats_corridor_point(&kept[total - 1], &kept[total]);
    }
    bool joined = false;
    for (; def->shape != WITS_TRACK_OPEN && total > 1 && repeats_corridor_point(kept, &kept[total - 1]);
         total--)
        joined = true;
    WT_REQUIRE(error, total >= 3, "too few points: a track needs at least 3 different ones, and this has %u",
               total);
    corridor->points.count = total;
    corridor->closed = def->shape == WITS_TRACK_AUTO ? joined || corridor_looks_closed(corridor)
                                                     : def->shape == WITS_TRACK_CLOSED;
    if (corridor->closed)
        kept[corridor->points.count++] = kept[0];
    return measure_corridor(corridor, error);
}

static uint32_t corridor_leg_at(const wt_corridor *corridor, double distance)
{
    uint32_t low = 0, high = corridor->points.count - 1;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (corridor->points.items[middle].distance <= distance)
            low = middle;
        else
            high = middle;
    }
    return low;
}

wits_vec3 wt_corridor_at(const wt_corridor *corridor, double distance)
{
    const wt_corridor_point *from = &corridor->points.items[corridor_leg_at(corridor, distance)],
                            *to = from + 1;
    return wt_mix3(from->at, to->at, (float)((distance - from->distance) / (to->distance - from->distance)));
}

// The legs round a station. Others may lie as near, where the track crosses itself or doubles back.
typedef struct corridor_window {
    uint32_t first, count;
} corridor_window;

static corridor_window corridor_window_at(const wt_corridor *corridor, double distance)
{
    const wt_corridor_point *here = &corridor->points.items[corridor_leg_at(corridor, distance)];
    double radius =
        wt_min(wt_max(here->left + here->right, 2 * corridor->half_width), (float)corridor->length / 4);
    double from = distance - radius, to = distance + radius;
    if (corridor->closed) {
        from += from < 0 ? corridor->length : 0;
        to -= to > corridor->length ? corridor->length : 0;
    }
    uint32_t legs = corridor->points.count - 1, first = corridor_leg_at(corridor, from);
    return (corridor_window){first, (corridor_leg_at(corridor, to) + legs - first) % legs + 1};
}

// Metres to the edge as it is drawn, from one point's edge to the next, except at sharp corners.
static float distance_to_drawn_edge(const wt_corridor_point *a, wt_vec2 point, float side)
{
    wt_vec2 ends[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (a[i].squeeze <= CORRIDOR_LEAST_SQUEEZE)
            return FLT_MAX;
        ends[i] = wt_along2(wt_flat(a[i].at), wt_left2(a[i].bisector), side > 0 ? a[i].left : -a[i].right);
    }
    return wt_distance2(point, wt_mix2(ends[0], ends[1], wt_nearest_on_segment2(point, ends[0], ends[1])));
}

// Metres from a point to the edge on one side, which are negative beyond it.
static float corridor_clearance(const wt_corridor *corridor, corridor_window window, wt_vec2 point,
                                float side)
{
    const wt_corridor_point *nearest = corridor->points.items;
    float least = FLT_MAX, share = 0, drawn = FLT_MAX;
    for (uint32_t i = 0; i < window.count; i++) {
        const wt_corridor_point *a =
            &corridor->points.items[(window.first + i) % (corridor->points.count - 1)];
        float t = wt_nearest_on_segment2(point, wt_flat(a->at), wt_flat(a[1].at));
        float distance = wt_distance2(point, wt_mix2(wt_flat(a->at), wt_flat(a[1].at), t));
        drawn = wt_min(drawn, distance_to_drawn_edge(a, point, side));
        if (distance < least) {
            least = distance;
            nearest = a;
            share = t;
        }
    }
    const wt_corridor_point *a = nearest, *b = nearest + 1;
    wt_vec2 away = wt_sub2(point, wt_mix2(wt_flat(a->at), wt_flat(b->at), share));
    float outward = side * wt_cross2(wt_mix2(a->bisector, b->bisector, share), away) > 0 ? least : -least;
    float from = (side > 0 ? a->left : a->right) * a->squeeze,
          to = (side > 0 ? b->left : b->right) * b->squeeze;
    float flare = (to - from) / (float)(b->distance - a->distance);
    return wt_min((wt_mix(from, to, share) - outward) / sqrtf(1 + wt_min(flare * flare, 1)), drawn);
}

float wt_corridor_reach(const wt_corridor *corridor, const wt_station *station, double distance, float side,
                        float margin)
{
    corridor_window window = corridor_window_at(corridor, distance);
    float reach = 0, spare = 1;
    for (uint32_t i = 0; i < 12 && fabsf(spare) > 1e-3f; i++) {
        spare = corridor_clearance(corridor, window, wt_station_point(station, side * reach), side) - margin;
        reach += spare;
    }
    return reach;
}
