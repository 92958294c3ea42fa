// Laps, places and overtakes.
#include "race/race.h"

void wt_racer_move_to(const wits_race *race, wt_racer *racer, wt_road_position position)
{
    const wt_road *road = &race->track.road;
    float jump = position.distance - racer->position.distance;
    if (road->closed && fabsf(jump) > road->length / 2)
        racer->crossings += jump < 0 ? 1 : -1;
    racer->position = position;
}

// A lap counts once: backing over the line and crossing it again earns nothing.
static void time_laps(wits_race *race, uint32_t index, float dt)
{
    wt_tally *tally = &race->racers[index].tally;
    const wt_road *road = &race->track.road;
    double before = tally->progress, line = (tally->laps + 1.0) * road->length;
    tally->progress = wt_racer_progress(race, &race->racers[index]);
    if (tally->finished || tally->retired)
        return;
    if (!wt_racer_on_track(race, &race->racers[index]))
        tally->time_off_track += dt;
    if (!(tally->progress >= line))
        return;
    double crossed =
        race->time - (before < line ? dt * (tally->progress - line) / (tally->progress - before) : 0);
    tally->last_lap = (float)(crossed - tally->lap_started);
    tally->best_lap = tally->laps == 0 ? tally->last_lap : wt_min(tally->best_lap, tally->last_lap);
    tally->lap_started = crossed;
    tally->laps++;
    wt_race_announce(race, WITS_RACE_LAP, index, WITS_NO_CAR, tally->last_lap);
    if (road->closed && tally->laps < race->def.laps)
        return;
    tally->finished = true;
    tally->finish_time = crossed;
    wt_race_announce(race, WITS_RACE_FINISHED, index, WITS_NO_CAR, (float)crossed);
}

// Two cars that run side by side swap places many times. Only drawing a length clear counts.
static void note_overtake(wits_race *race, uint32_t leader, uint32_t follower)
{
    wt_tally *ahead = &race->racers[leader].tally, *behind = &race->racers[follower].tally;
    if (ahead->progress - behind->progress < race->entries[leader].car.length || ahead->finished ||
        behind->finished || ahead->retired || behind->retired)
        return;
    uint8_t bit = (uint8_t)(1u << follower % 8);
    if (ahead->trails[follower / 8] & bit) {
        ahead->overtakes++;
        wt_race_announce(race, WITS_RACE_OVERTOOK, leader, follower, 0);
    }
    ahead->trails[follower / 8] &= (uint8_t)~bit;
    behind->trails[leader / 8] |= (uint8_t)(1u << leader % 8);
}

// Ties go to `a`.
static bool places_before(const wt_tally *a, const wt_tally *b)
{
    if (a->finished != b->finished)
        return a->finished;
    if (a->finished)
        return a->finish_time <= b->finish_time;
    return a->retired != b->retired ? b->retired : a->progress >= b->progress;
}

void wt_standings_rank(wits_race *race)
{
    for (uint32_t i = 0; i < race->count; i++) {
        race->racers[i].tally.place = 1;
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            bool behind = places_before(&race->racers[earlier].tally, &race->racers[i].tally);
            race->racers[behind ? i : earlier].tally.place++;
        }
    }
}

void wt_standings_update(wits_race *race, float dt)
{
    for (uint32_t i = 0; i < race->count; i++)
        time_laps(race, i, dt);
    for (uint32_t a = 0; a < race->count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            bool leads = race->racers[a].tally.progress > race->racers[b].tally.progress;
            note_overtake(race, leads ? a : b, leads ? b : a);
        }
    }
    wt_standings_rank(race);
}

wits_status wits_race_get_standing(const wits_race *race, uint32_t index, wits_standing *standing,
                                   wits_error *error)
{
    WT_TRY(wt_race_check_cars(race, index, 1, error));
    const wt_racer *racer = &race->racers[index];
    const wt_tally *tally = &racer->tally;
    wits_standing full = {.place = tally->place,
                          .progress = wt_racer_progress(race, racer),
                          .finish_time = tally->finish_time,
                          .laps = tally->laps,
                          .next_waypoint = wt_road_next_waypoint(&race->track.road, racer->position.distance),
                          .distance = racer->position.distance,
                          .offset = racer->position.offset,
                          .last_lap = tally->last_lap,
                          .best_lap = tally->best_lap,
                          .time_off_track = tally->time_off_track,
                          .band = racer->band,
                          .contacts = tally->contacts,
                          .overtakes = tally->overtakes,
                          .mistakes = tally->mistakes,
                          .state = (wits_driver_state)racer->mind.state,
                          .on_track = wt_racer_on_track(race, racer),
                          .finished = tally->finished,
                          .retired = tally->retired};
    return wt_sized_give(standing, &full, sizeof full, error);
}

wits_bool wits_race_is_over(const wits_race *race)
{
    for (uint32_t i = 0; race && i < race->count; i++) {
        if (!race->racers[i].tally.finished && !race->racers[i].tally.retired)
            return false;
    }
    return true;
}
