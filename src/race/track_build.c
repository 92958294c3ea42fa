// From a corridor to stations and lines.
#include "race/corridor.h"

#define STATION_SPACING 2.0f
#define MOST_STATIONS 100000
// Inside a bend the stations' cross-lines meet at its centre, so the road stops short of that.
#define STATION_INNER_SHARE 0.9f
// From the middle to a passing line, where there is room: enough to clear a car that stands in the middle.
#define PASSING_LINE_CLEARANCE 2.4f
// A line bulges a little between stations.
#define LINE_MARGIN_PAD 0.02f

typedef struct road_builder {
    wt_env *env;
    wt_road *road;
    wt_corridor corridor;
    wits_vec3 *smoothed; // evenly spaced along the corridor, before smoothing
    double *origins;     // each station's distance along the corridor
    wt_leeway *room, *leeways;
} road_builder;

// Blurs the centre line over about half the road's width, which rounds a corner without leaving the road.
static void smooth_middle(road_builder *builder, uint32_t legs)
{
    const wt_corridor *corridor = &builder->corridor;
    wits_vec3 *points = builder->smoothed;
    for (uint32_t i = 0; i <= legs; i++)
        points[i] = wt_corridor_at(corridor, corridor->length * i / legs);
    float blur = wt_min(0.8f * corridor->half_width, (float)corridor->length / 24);
    int32_t passes =
        wt_clamp_int(wt_round_int(2 * wt_square(blur * (float)(legs / corridor->length))), 1, 400);
    for (int32_t pass = 0; pass < passes; pass++) {
        wits_vec3 before = points[corridor->closed ? legs - 1 : 0];
        for (uint32_t i = !corridor->closed; i < legs; i++) {
            wits_vec3 here = points[i];
            points[i] = wt_mix3(here, wt_mix3(before, points[i + 1], 0.5f), 0.5f);
            before = here;
        }
        if (corridor->closed)
            points[legs] = points[0];
    }
}

static void space_stations(road_builder *builder, uint32_t legs)
{
    wt_road *road = builder->road;
    const wits_vec3 *points = builder->smoothed;
    double length = 0, passed = 0;
    for (uint32_t i = 0; i < legs; i++)
        length += wt_flat_distance(points[i], points[i + 1]);
    road->spacing = (float)(length / legs);
    for (uint32_t i = 0, leg = 0; i < road->stations.count; i++) {
        double wanted = length * i / legs;
        float run = wt_flat_distance(points[leg], points[leg + 1]);
        while (leg + 1 < legs && passed + run < wanted) {
            passed += run;
            leg++;
            run = wt_flat_distance(points[leg], points[leg + 1]);
        }
        float share = run > 0 ? (float)(wanted - passed) / run : 0;
        road->stations.items[i].at = wt_mix3(points[leg], points[leg + 1], share);
        builder->origins[i] = builder->corridor.length * ((double)leg + share) / legs;
    }
}

// The radius of the largest circle that touches the middle at a station, on one side, and holds no station
// nearby. Before a sharp corner the road is straight, but its cross-lines soon meet those of the other leg.
static float inner_radius(const road_builder *builder, uint32_t index, float side)
{
    const wt_road *road = builder->road;
    const wt_station *station = &road->stations.items[index];
    int32_t window = wt_clamp_int(wt_round_int(8 * builder->corridor.half_width / road->spacing), 1,
                                  wt_min_int(64, (int32_t)road->stations.count / 4));
    float curvature = 1e-4f;
    for (int32_t by = -window; by <= window; by++) {
        wt_vec2 away =
            wt_flat(wt_sub3(road->stations.items[wt_station_after(road, index, by)].at, station->at));
        float squared = wt_dot2(away, away);
        if (squared > 0)
            curvature = wt_max(curvature, 2 * side * wt_cross2(station->direction, away) / squared);
    }
    return 1 / curvature;
}

static void measure_station(road_builder *builder, uint32_t index)
{
    wt_road *road = builder->road;
    wt_station *station = &road->stations.items[index];
    wt_vec2 in = wt_flat(wt_sub3(station->at, road->stations.items[wt_station_after(road, index, -1)].at));
    wt_vec2 out = wt_flat(wt_sub3(road->stations.items[wt_station_after(road, index, 1)].at, station->at));
    station->direction = wt_unit2(wt_add2(in, out));
    float edges[2], room[2];
    for (uint32_t i = 0; i < 2; i++) {
        float side = i ? 1.0f : -1.0f, most = STATION_INNER_SHARE * inner_radius(builder, index, side);
        double origin = builder->origins[index];
        float margin = road->def.margin + LINE_MARGIN_PAD;
        edges[i] = wt_corridor_reach(&builder->corridor, station, origin, side, 0);
        room[i] = wt_min(wt_corridor_reach(&builder->corridor, station, origin, side, margin), most);
        edges[i] = wt_min(edges[i], most + margin);
    }
    station->right = edges[0];
    station->left = edges[1];
    // Where the road is narrower than two margins, the line keeps to its middle.
    float middle = (room[1] - room[0]) / 2, half = wt_max((room[0] + room[1]) / 2, 0.005f);
    builder->room[index] = (wt_leeway){middle - half, middle + half};
}

static void place_waypoints(road_builder *builder)
{
    wt_road *road = builder->road;
    const wt_corridor *corridor = &builder->corridor;
    uint32_t kept = 0, station = 0, distinct = corridor->points.count - corridor->closed;
    for (uint32_t i = 0; i < road->waypoints.count; i++) {
        kept += kept + 1 < distinct && corridor->points.items[kept + 1].source == i;
        double origin = corridor->points.items[kept].distance;
        while (station + 1 < road->stations.count && builder->origins[station + 1] <= origin)
            station++;
        float past = wt_min((float)(origin - builder->origins[station]), road->spacing);
        road->waypoints.items[i] = (float)station * road->spacing + past;
    }
}

static wt_leeway leeway_of_line(wt_leeway room, uint32_t line, bool racing)
{
    float middle = (room.low + room.high) / 2, half = (room.high - room.low) / 2;
    float inner = wt_min(wt_max(0.4f * half, PASSING_LINE_CLEARANCE), 0.9f * half);
    if (line == WT_LEFT_LINE)
        return (wt_leeway){middle + inner, room.high};
    if (line == WT_RIGHT_LINE)
        return (wt_leeway){room.low, middle - inner};
    float centre = wt_clamp(0, room.low, room.high), play = wt_min(half, 0.1f);
    return racing ? room : (wt_leeway){wt_max(centre - play, room.low), wt_min(centre + play, room.high)};
}

static wits_status lay_road(road_builder *builder, uint32_t waypoints, wits_error *error)
{
    wt_env *env = builder->env;
    wt_road *road = builder->road;
    road->closed = builder->corridor.closed;
    float spacing = wt_min(STATION_SPACING, builder->corridor.half_width / 2);
    int32_t wanted = wt_floor_int(builder->corridor.length / spacing) + 1;
    uint32_t legs = (uint32_t)wt_clamp_int(wanted, WT_LEAST_STATIONS, MOST_STATIONS);
    uint32_t count = legs + !road->closed;
    builder->smoothed = WT_NEW(env, wits_vec3, legs + 1);
    builder->origins = WT_NEW(env, double, count);
    builder->room = WT_NEW(env, wt_leeway, count);
    builder->leeways = WT_NEW(env, wt_leeway, count);
    if (!builder->smoothed || !builder->origins || !builder->room || !builder->leeways ||
        !wt_array_resize(env, &road->stations, count) || !wt_array_resize(env, &road->waypoints, waypoints))
        return wt_out_of_memory(error);
    smooth_middle(builder, legs);
    space_stations(builder, legs);
    WT_REQUIRE(error, road->spacing > 0, "the track is too small for its distance from the origin");
    place_waypoints(builder);
    for (uint32_t i = 0; i < count; i++)
        measure_station(builder, i);
    for (uint32_t line = 0; line < WT_LINE_COUNT; line++) {
        if (!wt_report_progress(env, (float)line / WT_LINE_COUNT))
            return wt_fail(error, WITS_CANCELLED, "cancelled");
        for (uint32_t i = 0; i < count; i++)
            builder->leeways[i] = leeway_of_line(builder->room[i], line, road->def.racing_line);
        if (!wt_line_optimize(env, road, line, builder->leeways))
            return wt_out_of_memory(error);
    }
    wt_road_finish(road);
    return wt_report_progress(env, 1) ? WITS_OK : wt_fail(error, WITS_CANCELLED, "cancelled");
}

wits_status wt_road_build(wt_env *env, wt_road *road, const wits_waypoint *points, uint32_t count,
                          wits_error *error)
{
    road_builder builder = {.env = env, .road = road};
    wits_status status = wt_corridor_make(env, &builder.corridor, &road->def, points, count, error);
    if (status == WITS_OK)
        status = lay_road(&builder, count, error);
    wt_array_free(env, &builder.corridor.points);
    wt_free(env, builder.smoothed);
    wt_free(env, builder.origins);
    wt_free(env, builder.room);
    wt_free(env, builder.leeways);
    return status;
}
