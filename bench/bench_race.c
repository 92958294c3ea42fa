// Racing: lines against the published ones, laps against their promise, full fields, the band, and cost.
//
//     bench_race [lines|laps|fields|band|cost] [SEEDS]
#include "measure.h"
#include "race/circuits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float top_speeds[] = {20, 60};

static void bench_lines(void)
{
    printf("\nLines at a margin of 0.7 m (the time is for the whole track, with its two passing lines)\n");
    printf("%-12s %8s %9s %9s %6s %8s\n", "track", "ms", "bending", "published", "ratio", "to edge");
    wits_track_def def = wits_default_track_def();
    def.margin = 0.7f;
    for (uint32_t i = 0; i < REAL_CIRCUITS && real_circuit(i, ""); i++) {
        static circuit line;
        double published = bending_of(real_circuit(i, ".raceline")), times[5];
        const circuit *road = real_circuit(i, "");
        for (uint32_t run = 0; run < 5; run++) {
            double start = thread_seconds();
            wits_track *track = make_track(road, &def);
            times[run] = thread_seconds() - start;
            line_of(track, &line);
            wits_track_destroy(track);
        }
        printf("%-12s %8.1f %9.4f %9.4f %6.3f %8.3f\n", real_circuit_names[i],
               1e3 * summarize(times, 5).median, bending_of(&line), published, bending_of(&line) / published,
               edge_distance(road, &line));
    }
}

static void bench_laps(const char *name, const wits_track *track, float top_speed, uint32_t seeds)
{
    (void)seeds;
    float promised;
    double ratio = flying_lap_ratio(track, top_speed, &promised);
    printf("%-12s %4.0f %9.2f %9.2f %7.4f\n", name, top_speed, promised, promised * ratio, ratio);
}

static void bench_fields(const char *name, const wits_track *track, float top_speed, uint32_t seeds)
{
    race_report all = {.on_track = 1};
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        wits_race *race = make_field(track, (field_def){12, 3, seed, top_speed, 0, 0});
        race_report report = run_race(race, 2000);
        all.finished += report.finished;
        all.overtakes += report.overtakes;
        all.contacts += report.contacts;
        all.on_track = fmin(all.on_track, report.on_track);
        all.hardest_contact = fmax(all.hardest_contact, report.hardest_contact);
        all.longest_stall = fmax(all.longest_stall, report.longest_stall);
        wits_race_destroy(race);
    }
    printf("%-12s %4.0f %4u/%-4u %8.2f%% %9.1f %8.1f %8.1f %8.1f\n", name, top_speed, all.finished,
           12 * seeds, 100 * all.on_track, (double)all.overtakes / seeds, (double)all.contacts / seeds,
           all.hardest_contact, all.longest_stall);
}

static void bench_band(const char *name, const wits_track *track, float top_speed, uint32_t seeds)
{
    double gaps[2] = {0}, change = 0;
    for (uint32_t run = 0; run < 2 * seeds; run++) {
        float strength = run % 2 ? wits_default_race_def().band_strength : 0;
        wits_race *race = make_field(track, (field_def){8, 3, 1 + run / 2, top_speed, strength, 0.9f});
        race_report report = run_race(race, 2000);
        gaps[run % 2] += report.mean_gap / seeds;
        change = fmax(change, report.band_change);
        wits_race_destroy(race);
    }
    printf("%-12s %4.0f %9.1f %9.1f %6.2f %8.2f\n", name, top_speed, gaps[0], gaps[1], gaps[1] / gaps[0],
           change);
}

typedef void track_bench(const char *name, const wits_track *track, float top_speed, uint32_t seeds);

static void on_each_track(const char *heading, track_bench *bench, uint32_t seeds)
{
    printf("\n%s\n", heading);
    for (uint32_t i = 0; i <= REAL_CIRCUITS; i++) {
        if (i < REAL_CIRCUITS && !real_circuit(i, ""))
            continue;
        wits_track *track = i < REAL_CIRCUITS ? make_track(real_circuit(i, ""), NULL) : shipped_track();
        for (uint32_t speed = 0; speed < 2; speed++)
            bench(i < REAL_CIRCUITS ? real_circuit_names[i] : "heron_park", track, top_speeds[speed], seeds);
        wits_track_destroy(track);
    }
}

static void bench_cost(void)
{
    printf(
        "\nSteps of 1/30 s on heron_park, with drivers, vehicles and standings\ncars  ns a car and step\n");
    wits_track *track = shipped_track();
    static const uint32_t fields[] = {1, 12, 48, 192};
    for (uint32_t i = 0; i < 4; i++) {
        wits_race *race =
            make_field(track, (field_def){fields[i], 1000, 1, 40, 0.5f, fields[i] > 1 ? 0.9f : 0});
        uint32_t steps = 240000 / fields[i];
        double start = thread_seconds();
        for (uint32_t step = 0; step < steps; step++)
            wits_race_step(race, 1.0f / 30, NULL);
        printf("%4u %8.0f\n", fields[i], 1e9 * (thread_seconds() - start) / (steps * fields[i]));
        wits_race_destroy(race);
    }
    wits_track_destroy(track);
}

static int picked(int argc, char **argv, const char *name)
{
    return argc < 2 || strcmp(argv[1], name) == 0;
}

int main(int argc, char **argv)
{
    uint32_t seeds = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 10;
    if (!real_circuit(0, ""))
        printf("The real circuits are absent, and are left out.\n");
    if (picked(argc, argv, "lines"))
        bench_lines();
    if (picked(argc, argv, "laps"))
        on_each_track("A lone flawless driver's flying lap\ntrack         m/s  promised    driven   ratio",
                      bench_laps, seeds);
    if (picked(argc, argv, "fields"))
        on_each_track(
            "Twelve cars, three laps (worst car, means a race, hardest contact in m/s, stall in s)\n"
            "track         m/s  finished  on track overtakes contacts  hardest    stall",
            bench_fields, seeds);
    if (picked(argc, argv, "band"))
        on_each_track("Mean gap at the finish to a player at 90% pace, in s, and the band's fastest change\n"
                      "track         m/s   no band      band  ratio     m/s2",
                      bench_band, seeds);
    if (picked(argc, argv, "cost"))
        bench_cost();
    return 0;
}
