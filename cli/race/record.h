// What `wits race` keeps of a race as it runs: a trace, and the gaps for its picture.
#pragma once

#include <wits/host/file.h>
#include <wits/race.h>

enum {
    GAP_SAMPLES = 512
};

typedef struct race_gaps {
    uint32_t count;
    double interval; // doubles whenever the samples fill up
    float times[GAP_SAMPLES];
    float metres[WITS_MAX_CARS][GAP_SAMPLES]; // ahead of the player, or else of the leader
} race_gaps;

wits_standing race_standing(const wits_race *race, uint32_t car);
wits_driver_def race_driver(const wits_race *race, uint32_t car);

void race_trace_events(wits_writer *trace, const wits_race *race);
void race_trace_poses(wits_writer *trace, const wits_race *race);

/// Start `gaps` zeroed, and call this after each step.
void race_sample_gaps(race_gaps *gaps, const wits_race *race);
wits_status race_write_picture(const wits_race *race, const race_gaps *gaps, const char *title,
                               const char *path, wits_error *error);
