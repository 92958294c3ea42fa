#include "race/circuits.h"

#include "support/check.h"
#include "support/files.h"

#include <wits/random.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

const char *const real_circuit_names[REAL_CIRCUITS] = {"Monza", "Silverstone", "BrandsHatch", "Norisring"};

static circuit latest;

static void add_point(double x, double z, double right, double left)
{
    assert_true(latest.count < MOST_POINTS);
    latest.points[latest.count++] = (wits_waypoint){{(float)x, 0, (float)z}, (float)right, (float)left};
}

circuit *read_circuit(const char *path)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    latest.count = 0;
    for (char row[256]; fgets(row, sizeof row, file);) {
        double cells[4] = {0};
        char *next = row;
        for (int i = 0; i < 4; i++)
            cells[i] = strtod(next + (*next == ','), &next);
        if (next != row)
            add_point(cells[0], cells[1], cells[2], cells[3]);
    }
    fclose(file);
    return &latest;
}

circuit *real_circuit(uint32_t index, const char *suffix)
{
    char name[100];
    snprintf(name, sizeof name, "tracks/%s%s.csv", real_circuit_names[index], suffix);
    const char *path = find_data(name);
    return path ? read_circuit(path) : NULL;
}

circuit *stadium_circuit(float straight, float radius, float half_width)
{
    latest.count = 0;
    int along = (int)(straight / 5), round = (int)(M_PI * radius / 3);
    for (int half = 0; half < 2; half++) {
        double sign = half ? -1 : 1, start = half ? straight : 0;
        for (int i = 0; i < along; i++)
            add_point(start + sign * straight * i / along, 2.0 * radius * half, half_width, half_width);
        for (int i = 0; i < round; i++)
            add_point(straight - start + sign * radius * sin(M_PI * i / round),
                      radius - sign * radius * cos(M_PI * i / round), half_width, half_width);
    }
    return &latest;
}

circuit *figure_of_eight(void)
{
    latest.count = 0;
    for (int i = 0; i < 200; i++) {
        double angle = 2 * M_PI * i / 200 + 0.5;
        add_point(160 * sin(angle), 70 * sin(2 * angle), 6, 6);
    }
    return &latest;
}

circuit *random_circuit(uint64_t seed)
{
    wits_random random;
    wits_random_seed(&random, seed, 0);
    double sizes[8], phases[8], width = wits_random_float(&random, 4.5f, 8);
    for (int wave = 2; wave < 8; wave++) {
        sizes[wave] = wits_random_float(&random, 0, 90) / (wave + 1.0);
        phases[wave] = wits_random_float(&random, 0, 6.28f);
    }
    latest.count = 0;
    for (int i = 0; i < 300; i++) {
        double angle = 2 * M_PI * i / 300, radius = 190;
        for (int wave = 2; wave < 8; wave++)
            radius += sizes[wave] * sin(wave * angle + phases[wave]);
        add_point(radius * cos(angle), radius * sin(angle), width + sin(5 * angle), width + cos(3 * angle));
    }
    return &latest;
}

wits_track *make_track(const circuit *road, const wits_track_def *def)
{
    wits_track *track;
    assert_ok(wits_track_create(NULL, road->points, road->count, def, &track, &test_error));
    return track;
}

wits_track *shipped_track(void)
{
    return make_track(read_circuit(source_path("scenes/heron_park.csv")), NULL);
}

circuit *line_of(const wits_track *track, circuit *line)
{
    static wits_vec3 points[MOST_POINTS];
    assert_ok(wits_track_line(track, points, MOST_POINTS, &line->count, &test_error));
    assert_true(line->count <= MOST_POINTS);
    for (uint32_t i = 0; i < line->count; i++)
        line->points[i] = (wits_waypoint){.at = points[i]};
    return line;
}

static wits_vec3 ring_point(const circuit *ring, uint32_t index)
{
    return ring->points[index < ring->count ? index : index - ring->count].at;
}

double bending_of(const circuit *line)
{
    double sum = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        wits_vec3 a = ring_point(line, i), b = ring_point(line, i + 1), c = ring_point(line, i + 2);
        double turn = remainder(atan2(c.z - b.z, c.x - b.x) - atan2(b.z - a.z, b.x - a.x), 2 * M_PI);
        sum += turn * turn / ((hypot(b.x - a.x, b.z - a.z) + hypot(c.x - b.x, c.z - b.z)) / 2);
    }
    return sum;
}

static wits_vec3 edge_point(const circuit *road, uint32_t index, int side)
{
    index = index < road->count ? index : 0;
    const wits_waypoint *point = &road->points[index];
    wits_vec3 before = ring_point(road, index + road->count - 1), after = ring_point(road, index + 1);
    float x = after.x - before.x, z = after.z - before.z;
    float scale = (side > 0 ? point->left : -point->right) / hypotf(x, z);
    return (wits_vec3){point->at.x - z * scale, 0, point->at.z + x * scale};
}

double edge_distance(const circuit *road, const circuit *line)
{
    double least = 1e9;
    for (uint32_t i = 0; i < 2 * road->count; i++) {
        wits_vec3 a = edge_point(road, i / 2, (int)(i % 2)), b = edge_point(road, i / 2 + 1, (int)(i % 2));
        double x = b.x - a.x, z = b.z - a.z, reach = fabs(x) + fabs(z) + least;
        for (uint32_t j = 0; j < line->count; j++) {
            double px = line->points[j].at.x - a.x, pz = line->points[j].at.z - a.z;
            if (fabs(px) > reach || fabs(pz) > reach)
                continue;
            double share = fmin(fmax((px * x + pz * z) / (x * x + z * z), 0), 1);
            least = fmin(least, hypot(px - share * x, pz - share * z));
        }
    }
    return least;
}

wits_race *make_field(const wits_track *track, field_def field)
{
    wits_race_def def = wits_default_race_def();
    def.laps = field.laps;
    def.seed = field.seed;
    def.band_strength = field.band_strength;
    wits_race *race;
    assert_ok(wits_race_create(NULL, track, &def, &race, &test_error));
    uint32_t rivals = field.cars - (field.player_pace > 0);
    float skills[WITS_MAX_CARS];
    for (uint32_t i = 0; i < rivals; i++)
        skills[i] = rivals > 1 ? 1 - 0.4f * (float)i / (float)(rivals - 1) : 1;
    wits_random random;
    wits_random_seed(&random, field.seed, 0);
    wits_random_shuffle(&random, skills, rivals, sizeof *skills);
    for (uint32_t i = 0; i < field.cars; i++) {
        wits_car_def car = wits_default_car_def();
        wits_driver_def driver = wits_default_driver_def();
        // Scaling a car's speed, and its accelerations by the square, scales its time exactly.
        float pace = i < rivals ? 1 : field.player_pace;
        car.top_speed = field.top_speed * pace;
        car.acceleration *= pace * pace;
        car.braking *= pace * pace;
        car.grip *= pace * pace;
        driver.player = i >= rivals;
        if (i < rivals) {
            driver.skill = skills[i];
            driver.aggression = wits_random_float(&random, 0, 1);
            driver.flair = rivals > 1 ? wits_random_float(&random, 0, 0.5f) : 0;
        }
        assert_ok(wits_race_add_car(race, &car, &driver, NULL, &test_error));
    }
    return race;
}

wits_standing standing_of(const wits_race *race, uint32_t car)
{
    wits_standing standing = {.size = sizeof standing};
    assert_ok(wits_race_get_standing(race, car, &standing, &test_error));
    return standing;
}

wits_car_body body_of(const wits_race *race, uint32_t car)
{
    wits_car_body body;
    assert_ok(wits_race_get_bodies(race, car, &body, 1, &test_error));
    return body;
}

void put_car(wits_race *race, uint32_t car, float distance, float offset, float degrees)
{
    wits_track_sample here;
    assert_ok(wits_track_sample_at(wits_race_track(race), distance, &here, &test_error));
    double angle = atan2(here.direction.z, here.direction.x) + degrees * M_PI / 180;
    wits_car_body body = {
        .at = {here.middle.x - here.direction.z * offset, 0, here.middle.z + here.direction.x * offset},
        .facing = {(float)cos(angle), 0, (float)sin(angle)}};
    assert_ok(wits_race_set_bodies(race, car, &body, 1, &test_error));
}

static void sum_up(const wits_race *race, race_report *report)
{
    uint32_t cars = wits_race_car_count(race);
    for (uint32_t i = 0; i < cars; i++) {
        wits_standing standing = standing_of(race, i);
        double time = standing.finished ? standing.finish_time : wits_race_time(race);
        report->finished += (uint32_t)standing.finished;
        report->overtakes += standing.overtakes;
        report->contacts += standing.contacts;
        report->mistakes += standing.mistakes;
        report->on_track = fmin(report->on_track, 1 - standing.time_off_track / time);
        if (i + 1 < cars)
            report->mean_gap += fabs(time - standing_of(race, cars - 1).finish_time) / (cars - 1);
    }
}

race_report run_race(wits_race *race, double seconds)
{
    race_report report = {.on_track = 1};
    double stalls[WITS_MAX_CARS] = {0}, bands[WITS_MAX_CARS];
    uint32_t cars = wits_race_car_count(race);
    for (uint32_t i = 0; i < WITS_MAX_CARS; i++)
        bands[i] = i < cars ? standing_of(race, i).band : 0;
    for (; report.steps < seconds * 30 && !wits_race_is_over(race); report.steps++) {
        assert_ok(wits_race_step(race, 1.0f / 30, &test_error));
        uint32_t count;
        const wits_race_event *events = wits_race_events(race, &count, NULL);
        for (uint32_t i = 0; i < count; i++) {
            if (events[i].type == WITS_RACE_CONTACT)
                report.hardest_contact = fmax(report.hardest_contact, events[i].value);
        }
        for (uint32_t i = 0; i < cars; i++) {
            wits_standing standing = standing_of(race, i);
            wits_vec3 velocity = body_of(race, i).velocity;
            bool racing = !standing.finished && standing.state != WITS_DRIVER_MANUAL;
            stalls[i] =
                racing && velocity.x * velocity.x + velocity.z * velocity.z < 1 ? stalls[i] + 1.0 / 30 : 0;
            report.longest_stall = fmax(report.longest_stall, stalls[i]);
            report.band_change = fmax(report.band_change, 30 * fabs(standing.band - bands[i]));
            bands[i] = standing.band;
            report.states |= 1u << standing.state;
        }
    }
    sum_up(race, &report);
    return report;
}

double flying_lap_ratio(const wits_track *track, float top_speed, float *promised)
{
    wits_car_def car = wits_default_car_def();
    car.top_speed = top_speed;
    assert_ok(wits_car_speed_profile(&car, track, NULL, 0, promised, &test_error));
    wits_race *race = make_field(track, (field_def){.cars = 1, .laps = 2, .top_speed = top_speed});
    race_report report = run_race(race, 3 * *promised);
    assert_int_equal(report.finished, 1);
    assert_near(report.on_track, 1, 0);
    double ratio = standing_of(race, 0).last_lap / *promised;
    wits_race_destroy(race);
    return ratio;
}
