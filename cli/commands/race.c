// wits race: simulates a race on a track, and prints the results.
#include "cli.h"
#include "race/record.h"

#include <wits/host/picture.h>
#include <wits/host/track.h>
#include <wits/random.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define STEP (1.0f / 30)
#define STALL_SECONDS 120 // with no car getting further, after which the race is given up

static const cli_option options[] = {
    {"--cars", CLI_WHOLE, "N", "Cars in all, the player's included (8).", 1, WITS_MAX_CARS},
    {"--laps", CLI_WHOLE, "N", "Laps of a closed track (3).", 1, 10000},
    {"--seed", CLI_WHOLE, "N", "Decides the grid, the styles and the mistakes (1).", 0, 9e15},
    {"--top-speed", CLI_NUMBER, "V", "Of every car, in m/s (20).", 1, 150},
    {"--skill", CLI_NUMBER, "S", "Of every driver, from 0 to 1 (spread from 1 down to 0.6).", 0, 1},
    {"--player-pace", CLI_NUMBER, "P", "Make the last car a player at this share of the rivals' pace.", 0.1,
     2},
    {"--rubber-band", CLI_NUMBER, "STRENGTH", "From 0, which is off, to 1 (0.5).", 0, 1},
    {"--margin", CLI_NUMBER, "M", "Metres between the racing line and the edges (1.2).", 0, 100},
    {"--width", CLI_NUMBER, "M", "Of a track that gives no widths (12).", 0.1, 1000},
    {"--shape", CLI_CHOICE, "auto|closed|open", "Whether the last point joins the first (auto).", 0, 0},
    {"--line", CLI_TEXT, "OUT.csv", "Write the racing line.", 0, 0},
    {"--trace", CLI_TEXT, "FILE.jsonl", "Write events and poses.", 0, 0},
    {"--poses", CLI_NUMBER, "S", "Seconds between poses in the trace; 0 is every step (0.1).", 0, 1e9},
    {"--picture", CLI_TEXT, "FILE", "Draw the line and the gaps, as PNG or SVG.", 0, 0},
    {0},
};

// A player drives like the average rival, in a car whose every speed is scaled by the pace.
static void slow_to_pace(wits_car_def *car, float pace)
{
    car->top_speed = fmaxf(car->top_speed * pace, 1);
    car->acceleration *= pace * pace;
    car->braking *= pace * pace;
    car->grip *= pace * pace;
}

static wits_status enter_cars(const cli_call *call, wits_race *race, uint32_t cars, wits_error *error)
{
    uint32_t rivals = cars - cli_has(call, "--player-pace");
    float skills[WITS_MAX_CARS];
    for (uint32_t i = 0; i < cars; i++)
        skills[i] = rivals < 2 ? 1 : i < rivals ? 1 - 0.4f * (float)i / (float)(rivals - 1) : 0.8f;
    wits_random random;
    wits_random_seed(&random, (uint64_t)cli_number(call, "--seed", 1), WITS_MAX_CARS);
    wits_random_shuffle(&random, skills, rivals, sizeof *skills);
    wits_status status = WITS_OK;
    for (uint32_t i = 0; i < cars && status == WITS_OK; i++) {
        wits_car_def car = wits_default_car_def();
        wits_driver_def driver = wits_default_driver_def();
        car.top_speed = (float)cli_number(call, "--top-speed", car.top_speed);
        driver.skill = (float)cli_number(call, "--skill", skills[i]);
        driver.player = i >= rivals;
        if (driver.player) {
            snprintf(driver.name, sizeof driver.name, "player");
            slow_to_pace(&car, (float)cli_number(call, "--player-pace", 1));
        } else {
            snprintf(driver.name, sizeof driver.name, "car%u", i + 1);
            driver.aggression = wits_random_float(&random, 0, 1);
            driver.flair = cars > 1 ? wits_random_float(&random, 0, 0.5f) : 0;
        }
        status = wits_race_add_car(race, &car, &driver, NULL, error);
    }
    return status;
}

static void warn_if_too_narrow(const wits_track *track, const char *path, float margin)
{
    wits_track_sample sample;
    for (uint32_t metre = 0; (float)metre < wits_track_length(track); metre++) {
        if (wits_track_sample_at(track, (float)metre, &sample, NULL) != WITS_OK ||
            sample.left + sample.right >= 2 * margin)
            continue;
        fprintf(stderr,
                "%s: after %u m the road is %.1f m wide, which leaves no margin of %g m; the line keeps to "
                "its middle there\n",
                cli_printable(path), metre, sample.left + sample.right, margin);
        return;
    }
}

static wits_status make_race(const cli_call *call, wits_race **race, wits_error *error)
{
    wits_track_def road = wits_default_track_def();
    road.margin = (float)cli_number(call, "--margin", road.margin);
    road.width = (float)cli_number(call, "--width", road.width);
    road.shape = cli_choice(call, "--shape", road.shape);
    wits_track *track;
    wits_status status = wits_track_read(&call->services, call->operands[0], &road, &track, error);
    if (status != WITS_OK)
        return status;
    warn_if_too_narrow(track, call->operands[0], road.margin);
    uint32_t cars = (uint32_t)cli_number(call, "--cars", 8);
    wits_race_def def = wits_default_race_def();
    def.laps = (uint32_t)cli_number(call, "--laps", def.laps);
    def.seed = (uint64_t)cli_number(call, "--seed", 1);
    def.band_strength = (float)cli_number(call, "--rubber-band", def.band_strength);
    if (!wits_track_is_closed(track)) // there is no road behind the start, so the grid stands after it
        def.pole =
            fminf(1.5f * wits_default_car_def().length * ((float)cars - 0.5f), wits_track_length(track) / 2);
    status = wits_race_create(&call->services, track, &def, race, error);
    wits_track_destroy(track);
    return status == WITS_OK ? enter_cars(call, *race, cars, error) : status;
}

// False if the cars got stuck.
static bool run_to_finish(wits_race *race, wits_writer *trace, double pose_interval, race_gaps *gaps)
{
    double next_pose = 0, next_check = STALL_SECONDS, checked = -HUGE_VAL;
    for (;;) {
        double time = wits_race_time(race);
        if (trace && time + STEP / 2 >= next_pose) {
            race_trace_poses(trace, race);
            next_pose += pose_interval;
        }
        race_sample_gaps(gaps, race);
        if (wits_race_is_over(race))
            return true;
        if (time >= next_check) {
            double driven = 0;
            for (uint32_t i = 0; i < wits_race_car_count(race); i++) {
                wits_standing standing = race_standing(race, i);
                driven += standing.finished ? 1e10 : standing.progress;
            }
            if (!(driven > checked + 5))
                return false;
            checked = driven;
            next_check += STALL_SECONDS;
        }
        wits_race_step(race, STEP, NULL);
        if (trace)
            race_trace_events(trace, race);
    }
}

static int print_results(const cli_call *call, const wits_race *race)
{
    uint32_t cars = wits_race_car_count(race), order[WITS_MAX_CARS] = {0};
    for (uint32_t i = 0; i < cars; i++)
        order[race_standing(race, i).place - 1] = i;
    json_t *list = call->json ? json_array() : NULL;
    if (!call->json)
        printf("place  name     skill     time      gap  best lap  overtakes  mistakes  contacts\n");
    for (uint32_t i = 0; i < cars; i++) {
        wits_standing car = race_standing(race, order[i]);
        wits_driver_def driver = race_driver(race, order[i]);
        if (call->json)
            json_array_append_new(
                list,
                json_pack("{ss si so so si si si so}", "name", driver.name, "place", (int)car.place, "time",
                          cli_json_float((float)car.finish_time), "best_lap", cli_json_float(car.best_lap),
                          "contacts", (int)car.contacts, "overtakes", (int)car.overtakes, "mistakes",
                          (int)car.mistakes, "time_off_track", cli_json_float(car.time_off_track)));
        else
            printf("%5u  %-8s %5.2f %8.2f %+8.2f %9.2f %10u %9u %9u\n", car.place, driver.name, driver.skill,
                   car.finish_time, car.finish_time - race_standing(race, order[0]).finish_time, car.best_lap,
                   car.overtakes, car.mistakes, car.contacts);
    }
    wits_car_def car = wits_default_car_def();
    float ideal = 0, length = wits_track_length(wits_race_track(race));
    wits_race_get_car(race, 0, &car, NULL, NULL);
    wits_car_speed_profile(&car, wits_race_track(race), NULL, 0, &ideal, NULL);
    if (call->json)
        return cli_print_json(json_pack("{so so so}", "cars", list, "length", cli_json_float(length),
                                        "ideal_lap", cli_json_float(ideal)));
    printf("\nThe track is %s and %.0f m long. Its speed profile promises %.2f s.\n",
           wits_track_is_closed(wits_race_track(race)) ? "closed" : "open", length, ideal);
    return CLI_SUCCESS;
}

static int hold_race(const cli_call *call, wits_race *race, race_gaps *gaps)
{
    const char *line = cli_text(call, "--line"), *path = cli_text(call, "--trace");
    const char *picture = cli_text(call, "--picture");
    wits_error error;
    wits_writer *trace = NULL;
    if (line && wits_track_write_line(wits_race_track(race), line, &error) != WITS_OK)
        return cli_fail(line, &error);
    if (path && wits_writer_open(path, &trace, &error) != WITS_OK)
        return cli_fail(path, &error);
    bool finished = run_to_finish(race, trace, cli_number(call, "--poses", 0.1), gaps);
    if (trace && wits_writer_finish(trace, &error) != WITS_OK)
        return cli_fail(path, &error);
    if (picture && race_write_picture(race, gaps, call->operands[0], picture, &error) != WITS_OK)
        return cli_fail(picture, &error);
    if (!finished)
        return cli_fail(
            call->operands[0],
            &(wits_error){.message = "the cars are stuck; is the track too narrow or tight for a car?"});
    return print_results(call, race);
}

static int run(const cli_call *call)
{
    static const char *const outputs[] = {"--line", "--trace", "--picture"};
    for (int i = 0; i < 3; i++) {
        if (cli_has(call, outputs[i]) && wits_path_same_file(cli_text(call, outputs[i]), call->operands[0]))
            return cli_wrong_call(call, "%s would write over the track", outputs[i]);
    }
    wits_error error;
    if (cli_has(call, "--picture") && wits_picture_check_path(cli_text(call, "--picture"), &error) != WITS_OK)
        return cli_wrong_call(call, "--picture: %s", cli_printable(error.message));
    static race_gaps gaps;
    wits_race *race = NULL;
    int code = make_race(call, &race, &error) == WITS_OK ? hold_race(call, race, &gaps)
                                                         : cli_fail(call->operands[0], &error);
    wits_race_destroy(race);
    return code;
}

const cli_command cli_race = {.name = "race",
                              .usage = "TRACK.csv [options]",
                              .summary = "Race computer drivers round a track",
                              .example = "wits race scenes/heron_park.csv --top-speed 40 --picture race.png",
                              .operand_count = 1,
                              .options = options,
                              .run = run};
