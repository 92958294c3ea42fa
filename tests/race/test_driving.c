#include "race/circuits.h"
#include "support/check.h"
#include "support/files.h"
#include "support/services.h"

#include <math.h>
#include <stdlib.h>

static void set_role(wits_race *race, uint32_t car, wits_bool manual, wits_bool player)
{
    wits_driver_def driver = wits_default_driver_def();
    driver.manual = manual;
    driver.player = player;
    assert_ok(wits_race_set_car(race, car, NULL, &driver, &test_error));
}

TEST(a_person_drives_within_the_cars_limits)
{
    wits_track *track = make_track(stadium_circuit(400, 80, 40), NULL);
    wits_race *race = make_field(track, (field_def){1, 3, 1, 20, 0, 0});
    wits_car_controls controls = {.throttle = 5};
    assert_fails(wits_race_set_controls(race, 0, &controls, &test_error), WITS_WRONG_STATE, "manual");
    set_role(race, 0, 1, 1);
    assert_ok(wits_race_set_controls(race, 0, &controls, &test_error));
    run_race(race, 5);
    wits_car_body body = body_of(race, 0);
    assert_near(hypotf(body.velocity.x, body.velocity.z), 20, 0.01);
    for (int i = 0; i < 60; i++) {
        wits_vec3 before = body.velocity;
        assert_ok(wits_car_move(NULL, &(wits_car_controls){.steering = 1}, 1.0f / 60, &body, &test_error));
        assert_at_most(60 * hypotf(body.velocity.x - before.x, body.velocity.z - before.z), 1.11 * 15);
    }
    assert_at_least(body.velocity.z, 5);
    wits_race_destroy(race);
    wits_track_destroy(track);
}

TEST(drivers_keep_the_profiles_promise_and_race_cleanly)
{
    uint32_t states = 0;
    for (uint64_t seed = 0; seed < CASES(5, 2); seed++) {
        wits_track *track = seed == 0
                                ? shipped_track()
                                : make_track(seed == 1 ? figure_of_eight() : random_circuit(seed), NULL);
        for (int speed = 20; speed <= 60; speed += 40) {
            float promised;
            assert_near(flying_lap_ratio(track, (float)speed, &promised), 1, 0.03);
            wits_race *race = make_field(track, (field_def){12, 3, seed, (float)speed, 0, 0});
            race_report report = run_race(race, 600);
            assert_int_equal(report.finished, 12);
            assert_at_least(report.on_track, 0.99);
            assert_at_least(report.overtakes, 1);
            assert_at_most(report.longest_stall, 5);
            states |= report.states;
            wits_race_destroy(race);
        }
        wits_track_destroy(track);
    }
    assert_int_equal(states & 63, 63); // all up to drifting
}

TEST(all_pass_a_parked_car_and_one_at_the_wall_gets_free)
{
    wits_track *track = make_track(stadium_circuit(200, 14, 6), NULL);
    for (uint64_t seed = 0; seed < CASES(48, 2); seed++) {
        wits_race *race = make_field(track, (field_def){13, 2, seed, 20, 0, 0});
        wits_track_sample here;
        float parked = 170 + 8 * (float)(seed % 12);
        assert_ok(wits_track_sample_at(track, parked, &here, &test_error));
        set_role(race, 12, 1, 0);
        put_car(race, 12, parked, here.line, 0);
        put_car(race, 11, 100, 7, 90);
        assert_at_most(run_race(race, 5).hardest_contact, 3);
        assert_true(standing_of(race, 11).on_track);
        assert_at_least(body_of(race, 11).velocity.x, 3);
        race_report report = run_race(race, 120);
        assert_int_equal(report.finished, 12);
        assert_at_most(report.hardest_contact, 3);
        wits_race_destroy(race);
    }
    wits_track_destroy(track);
}

TEST(an_open_track_is_driven_once)
{
    circuit *road = random_circuit(1);
    road->count /= 2;
    wits_track *track = make_track(road, NULL);
    assert_false(wits_track_is_closed(track));
    wits_race *race = make_field(track, (field_def){6, 3, 1, 20, 0, 0});
    assert_int_equal(run_race(race, 120).finished, 6);
    assert_near(standing_of(race, 0).finish_time, wits_track_length(track) / 18, 6);
    wits_race_destroy(race);
    wits_track_destroy(track);
}

TEST(the_band_halves_the_gap_and_pace_still_decides)
{
    wits_track *track = make_track(stadium_circuit(250, 40, 6), NULL);
    static const float paces[] = {0.9f, 0.9f, 1, 1.05f};
    double gaps[4] = {0}, places[4] = {0};
    for (uint32_t run = 0; run < 4 * CASES(8, 1); run++) {
        wits_race *race =
            make_field(track, (field_def){8, 5, run / 4, 20, run % 4 ? 0.5f : 0, paces[run % 4]});
        race_report report = run_race(race, 600);
        assert_at_most(report.band_change, 0.5);
        gaps[run % 4] += report.mean_gap;
        places[run % 4] += standing_of(race, 7).place;
        wits_race_destroy(race);
    }
    assert_at_most(gaps[1], gaps[0] / 2);
    assert_true(places[1] > places[2] && places[2] > places[3]);
    wits_track_destroy(track);
}

TEST(rivals_in_front_follow_the_leading_player)
{
    wits_track *track = make_track(stadium_circuit(1000, 40, 6), NULL);
    wits_race *race = make_field(track, (field_def){4, 3, 1, 20, 0.5f, 0});
    static const float starts[] = {605, 600, 200, 60};
    for (uint32_t i = 0; i < 4; i++) {
        set_role(race, i, 0, i == 1 || i == 2);
        put_car(race, i, starts[i], 0, 0);
    }
    run_race(race, 12);
    assert_near(standing_of(race, 0).band, 0, 0.5);
    assert_at_least(standing_of(race, 3).band, 2);
    wits_race_destroy(race);
    wits_track_destroy(track);
}

static wits_status load_and_step(const void *bytes, uint64_t size)
{
    wits_race *race;
    wits_status status = wits_race_load(NULL, bytes, size, &race, NULL);
    for (int i = 0; i < 5 && status == WITS_OK; i++)
        wits_race_step(race, 0.1f, NULL);
    wits_race_destroy(race);
    return status;
}

static wits_status use_memory(const wits_services *services, void *context)
{
    const circuit *road = context;
    static char bytes[1 << 16];
    uint64_t size = 0;
    wits_track *track;
    wits_race *race = NULL, *loaded = NULL;
    wits_status status = wits_track_create(services, road->points, road->count, NULL, &track, NULL);
    status = status ? status : wits_race_create(services, track, NULL, &race, NULL);
    status = status ? status : wits_race_add_car(race, NULL, NULL, NULL, NULL);
    status = status ? status : wits_race_set_band_section(race, 0, 10, 0, NULL);
    status = status ? status : wits_race_set_track(race, track, NULL);
    status = status ? status : wits_race_save(race, bytes, sizeof bytes, &size, NULL);
    status = status ? status : wits_race_load(services, bytes, size, &loaded, NULL);
    wits_race_destroy(loaded);
    wits_race_destroy(race);
    wits_track_destroy(track);
    return status;
}

TEST(a_race_resumes_exactly_and_survives_damage)
{
    wits_track *track = make_track(stadium_circuit(30, 15, 6), NULL);
    wits_race *race = make_field(track, (field_def){6, 9, 1, 20, 0.5f, 0.9f}), *loaded;
    static char whole[1 << 16], light[1 << 12];
    uint64_t whole_size, light_size;
    run_race(race, 13);
    assert_ok(wits_race_save(race, whole, sizeof whole, &whole_size, &test_error));
    assert_ok(wits_race_snapshot(race, light, sizeof light, &light_size, &test_error));
    assert_ok(wits_race_load(NULL, whole, whole_size, &loaded, &test_error));
    run_race(race, 30);
    assert_int_not_equal(wits_race_hash(race), wits_race_hash(loaded));
    for (int pass = 0; pass < 2; pass++) {
        run_race(loaded, 30);
        assert_int_equal(wits_race_hash(race), wits_race_hash(loaded));
        assert_ok(wits_race_restore(loaded, light, light_size, &test_error));
    }
    damage_container(load_and_step, whole, whole_size, CASES(2000, 600));
    fail_each_allocation(use_memory, stadium_circuit(30, 15, 6), 1);
    wits_race_destroy(loaded);
    wits_race_destroy(race);
    wits_track_destroy(track);
}

TEST(sharp_corners_are_driven_without_a_kink)
{
    static circuit triangle = {.count = 3};
    const float apexes[] = {170, 150, 100, 70}; // the turns at the base are of 120 to 145 degrees
    for (uint32_t i = 0; i < CASES(4, 1); i++) {
        triangle.points[1].at.x = 200;
        triangle.points[2].at = (wits_vec3){100, 0, apexes[i]};
        wits_track *track = make_track(&triangle, NULL);
        for (int metre = 0; metre < (int)wits_track_length(track); metre++) {
            wits_track_sample at;
            assert_ok(wits_track_sample_at(track, (float)metre, &at, &test_error));
            assert_at_most(at.left, 15);
            assert_between(at.curvature, -0.1, 0.4);
        }
        wits_race *race = make_field(track, (field_def){3, 1, 1, 20, 0, 0});
        assert_int_equal(run_race(race, 60).finished, 3);
        wits_race_destroy(race);
        wits_track_destroy(track);
    }
}

TEST(a_hairpin_too_tight_for_the_car_is_taken_by_reversing)
{
    static const struct {
        float radius, half_width, wheelbase, steering_angle, length, runoff;
    } cases[] = {{5, 4, 2.6f, 15, 4, 3},
                 {2.5f, 2, 2.6f, 35, 4, 3},
                 {5, 4, 2.6f, 15, 4, 0},
                 {6, 4, 6, 30, 9, 3},
                 {10, 6, 2.6f, 8, 4, 30}};
    for (uint32_t i = 0; i < CASES(4 * sizeof cases / sizeof *cases, 2); i++) {
        circuit *road = stadium_circuit(320, cases[i / 4].radius * 4, cases[i / 4].half_width);
        for (uint32_t j = 0; j < road->count;
             j++) { // scaled down, for more points in the bends; and mirrored
            road->points[j].at.x /= 4;
            road->points[j].at.z /= i & 2 ? -4 : 4;
        }
        wits_track *track = make_track(road, NULL);
        wits_race_def def = wits_default_race_def();
        wits_car_def car = wits_default_car_def();
        wits_race *race;
        def.laps = 2;
        def.pole = 50;
        def.runoff = cases[i / 4].runoff;
        car.wheelbase = cases[i / 4].wheelbase;
        car.steering_angle = cases[i / 4].steering_angle;
        car.length = cases[i / 4].length;
        assert_ok(wits_race_create(NULL, track, &def, &race, &test_error));
        uint32_t cars = i % 2 ? 4 : 1;
        for (uint32_t j = 0; j < cars; j++)
            assert_ok(wits_race_add_car(race, &car, NULL, NULL, &test_error));
        race_report report = run_race(race, 60 + 30 * cars);
        assert_int_equal(report.finished, cars);
        assert_at_least(report.on_track, cars == 1 ? 1 : 0.98);
        assert_at_most(report.hardest_contact, cars == 1 ? 1 : 3);
        wits_race_destroy(race);
        wits_track_destroy(track);
    }
}

TEST(the_band_halves_the_gap_of_fast_cars_on_a_circuit_of_hairpins)
{
    data_path("tracks/Norisring.csv");
    wits_track *track = make_track(real_circuit(REAL_CIRCUITS - 1, ""), NULL);
    double gaps[2] = {0};
    for (uint32_t run = 0; run < 2 * CASES(8, 1); run++) {
        wits_race *race = make_field(track, (field_def){8, 5, run / 2, 60, run % 2 ? 0.5f : 0, 0.9f});
        race_report report = run_race(race, 600);
        assert_at_most(report.band_change, 0.5);
        gaps[run % 2] += report.mean_gap;
        wits_race_destroy(race);
    }
    assert_at_most(gaps[1] / gaps[0], CASES(0.5, 0.7)); // one race alone is at the mercy of its traffic
    wits_track_destroy(track);
}

TEST(item_odds_go_by_place_and_a_retired_car_is_last)
{
    wits_track *track = make_track(stadium_circuit(250, 40, 6), NULL);
    wits_race *race = make_field(track, (field_def){3, 1, 1, 20, 0.5f, 0});
    const float front[] = {3, 1}, back[] = {0, 2}, wanted[] = {0.75f, 0.375f, 0};
    float odds[2];
    run_race(race, 5);
    for (uint32_t car = 0; car < 3; car++) {
        assert_ok(wits_race_item_odds(race, car, front, back, 2, odds, &test_error));
        assert_near(odds[0], wanted[standing_of(race, car).place - 1], 1e-6);
        assert_near(odds[0] + odds[1], 1, 1e-6);
    }
    assert_fails(wits_race_item_odds(race, 0, front, back, 1, odds, &test_error), WITS_INVALID_ARGUMENT,
                 "above 0");

    assert_ok(wits_race_retire(race, 0, &test_error));
    assert_int_equal(standing_of(race, 0).place, 3);
    wits_vec3 left_at = body_of(race, 0).at;
    run_race(race, 90);
    assert_true(wits_race_is_over(race));
    assert_true(standing_of(race, 0).retired && !standing_of(race, 0).finished);
    assert_true(standing_of(race, 1).finished && standing_of(race, 2).finished);
    assert_near(body_of(race, 0).at.x, left_at.x, 0.01);
    wits_race_destroy(race);
    wits_track_destroy(track);
}

TEST(a_section_scales_the_band)
{
    wits_track *track = make_track(stadium_circuit(1000, 40, 6), NULL);
    static const float scales[] = {1, 0.5f, 0};
    float bands[3];
    for (uint32_t i = 0; i < 3; i++) {
        wits_race *race = make_field(track, (field_def){2, 1, 1, 20, 0.5f, 0.1f});
        assert_ok(wits_race_set_band_section(race, 100, 200, 1, &test_error));
        assert_ok(wits_race_set_band_section(race, 2000, 900, scales[i], &test_error)); // over the start
        run_race(race, 40);
        bands[i] = standing_of(race, 0).band;
        wits_race_destroy(race);
    }
    assert_between(bands[0], -3, -2.5);
    assert_near(bands[1], bands[0] / 2, 0.05);
    assert_near(bands[2], 0, 0);
    wits_track_destroy(track);
}

TEST(a_drift_does_not_begin_under_hard_braking)
{
    data_path("tracks/Norisring.csv");
    for (uint32_t i = 0; i < CASES(REAL_CIRCUITS, 1); i++) {
        wits_track *track = make_track(real_circuit(i, ""), NULL);
        wits_race *race;
        wits_car_def car = wits_default_car_def();
        wits_driver_def driver = wits_default_driver_def();
        car.top_speed = 60;
        driver.skill = driver.flair = 1;
        assert_ok(wits_race_create(NULL, track, NULL, &race, &test_error));
        assert_ok(wits_race_add_car(race, &car, &driver, NULL, &test_error));
        assert_at_least(run_race(race, 240).on_track, 0.998);
        wits_race_destroy(race);
        wits_track_destroy(track);
    }
}

TEST_MAIN(RUN(a_hairpin_too_tight_for_the_car_is_taken_by_reversing),
          RUN(the_band_halves_the_gap_of_fast_cars_on_a_circuit_of_hairpins),
          RUN(a_drift_does_not_begin_under_hard_braking), RUN(a_section_scales_the_band),
          RUN(item_odds_go_by_place_and_a_retired_car_is_last), RUN(sharp_corners_are_driven_without_a_kink),
          RUN(a_person_drives_within_the_cars_limits),
          RUN(drivers_keep_the_profiles_promise_and_race_cleanly),
          RUN(all_pass_a_parked_car_and_one_at_the_wall_gets_free), RUN(an_open_track_is_driven_once),
          RUN(the_band_halves_the_gap_and_pace_still_decides), RUN(rivals_in_front_follow_the_leading_player),
          RUN(a_race_resumes_exactly_and_survives_damage))
