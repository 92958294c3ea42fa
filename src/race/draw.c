// The debug views of tracks and races.
#include "race/race.h"

static wits_vec3 station_corner(const wt_station *station, float offset)
{
    return wt_lift(wt_station_point(station, offset), station->at.y);
}

static void draw_road_piece(wits_drawing *drawing, const wt_station *a, const wt_station *b)
{
    wits_vec3 a_left = station_corner(a, a->left), a_right = station_corner(a, -a->right);
    wits_vec3 b_left = station_corner(b, b->left), b_right = station_corner(b, -b->right);
    wits_draw_pen(drawing, WITS_LAYER_TRACK, 0xd9dce1ffu);
    wits_draw_triangle(drawing, a_left, b_left, a_right);
    wits_draw_triangle(drawing, a_right, b_left, b_right);
    wits_draw_pen(drawing, WITS_LAYER_TRACK, WITS_GREY);
    wits_draw_line(drawing, a_left, b_left);
    wits_draw_line(drawing, a_right, b_right);
    wits_draw_pen(drawing, WITS_LAYER_RACING_LINE, WITS_BLUE);
    wits_draw_line(drawing, station_corner(a, a->lines[WT_RACING_LINE].offset),
                   station_corner(b, b->lines[WT_RACING_LINE].offset));
}

void wits_track_draw(const wits_track *track, wits_drawing *drawing)
{
    if (!track || !drawing)
        return;
    const wt_road *road = &track->road;
    const wt_station *stations = road->stations.items;
    for (uint32_t i = 0; i < road->stations.count - !road->closed; i++)
        draw_road_piece(drawing, &stations[i], &stations[wt_station_after(road, i, 1)]);
    wits_draw_key(drawing, "racing line");
    wits_draw_pen(drawing, WITS_LAYER_TRACK, WITS_INK);
    wits_draw_line(drawing, station_corner(stations, stations->left),
                   station_corner(stations, -stations->right));
    float aside = 2 * stations->left + stations->right;
    wits_vec3 tail = station_corner(stations, aside);
    wits_draw_arrow(drawing, tail, wt_along3(tail, wt_lift(stations->direction, 0), 2 * aside));
    wits_draw_label(drawing, tail, "start");
}

static void draw_race_car(wits_drawing *drawing, const wt_vehicle *vehicle, const wits_car_def *car)
{
    wits_vec3 ahead = wt_lift(wt_scale2(vehicle->facing, car->length / 2), 0);
    wits_vec3 left = wt_lift(wt_scale2(wt_left2(vehicle->facing), car->width / 2), 0);
    wits_vec3 nose = wt_add3(vehicle->at, ahead), tail = wt_sub3(vehicle->at, ahead);
    wits_vec3 nose_left = wt_along3(nose, left, 0.6f), nose_right = wt_along3(nose, left, -0.6f);
    wits_draw_triangle(drawing, wt_add3(tail, left), nose_left, wt_sub3(tail, left));
    wits_draw_triangle(drawing, wt_sub3(tail, left), nose_left, nose_right);
}

// The next two seconds of the lane that a driver is making for.
static void draw_wanted_lane(wits_drawing *drawing, const wt_road *road, const wt_racer *racer)
{
    wits_vec3 from = racer->vehicle.at;
    for (uint32_t i = 2; i <= 10; i++) {
        float distance = racer->position.distance + 0.2f * (float)i * racer->speed;
        wits_vec3 to =
            wt_road_point(road, distance, wt_lane_at(road, racer->mind.wanted_lane, distance).offset);
        wits_draw_line(drawing, from, to);
        from = to;
    }
}

static void label_racer(wits_drawing *drawing, const wt_racer *racer, const char *name)
{
    char text[2 * WITS_NAME_SIZE];
    const char *state = wits_driver_state_name((wits_driver_state)racer->mind.state);
    size_t length = strlen(name);
    memcpy(text, name, length + 1);
    if (length > 0)
        text[length++] = ' ';
    memcpy(text + length, state, strlen(state) + 1);
    wits_draw_label(drawing, racer->vehicle.at, text);
}

void wits_race_draw(const wits_race *race, wits_drawing *drawing)
{
    if (!race || !drawing)
        return;
    if (wits_drawing_shows(drawing, WITS_LAYER_TRACK) || wits_drawing_shows(drawing, WITS_LAYER_RACING_LINE))
        wits_track_draw(&race->track, drawing);
    for (uint32_t i = 0; i < race->count; i++) {
        const wt_racer *racer = &race->racers[i];
        const wt_entry *entry = &race->entries[i];
        if (racer->tally.retired)
            continue;
        wits_draw_pen(drawing, WITS_LAYER_ACTORS, wits_color_of(i));
        draw_race_car(drawing, &racer->vehicle, &entry->car);
        wits_draw_pen(drawing, WITS_LAYER_PATHS, wits_color_of(i));
        if (!entry->driver.manual)
            draw_wanted_lane(drawing, &race->track.road, racer);
        wits_draw_pen(drawing, WITS_LAYER_STATES, WITS_INK);
        label_racer(drawing, racer, entry->driver.name);
    }
}
