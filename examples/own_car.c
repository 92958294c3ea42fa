// wits drives cars that it does not simulate. The model here stands for a game's own physics: a bicycle with
// soft tyres, a steering rack that lags, and air drag. Bodies go in, and controls come out.
#include <wits/race.h>

#include <math.h>
#include <stdio.h>

enum {
    CARS = 3,
    POINTS = 60
};
#define DEGREES 57.29578f

typedef struct game_car {
    float x, z, heading;
    float forward, sideways, yaw_rate; // in the car's own frame
    float wheels;                      // their angle
} game_car;

static float tyre_force(float slip_angle)
{
    return -6 * tanhf(15 * slip_angle); // per unit of the car's mass
}

static void move_game_car(game_car *car, wits_car_controls controls, float dt)
{
    const float axle = 1.3f, rolling = fmaxf(fabsf(car->forward), 2);
    car->wheels += (controls.steering * 30 / DEGREES - car->wheels) * dt / 0.05f;
    float front = tyre_force((car->sideways + axle * car->yaw_rate - car->wheels * car->forward) / rolling);
    float rear = 1.2f * tyre_force((car->sideways - axle * car->yaw_rate) / rolling);
    float push = 7 * controls.throttle - 11 * controls.brake * tanhf(car->forward) -
                 0.002f * car->forward * fabsf(car->forward);
    car->forward += (push + car->sideways * car->yaw_rate) * dt;
    car->sideways += (front + rear - car->forward * car->yaw_rate) * dt;
    car->yaw_rate += (front - rear) / axle * dt;
    car->heading += car->yaw_rate * dt;
    car->x += (car->forward * cosf(car->heading) - car->sideways * sinf(car->heading)) * dt;
    car->z += (car->forward * sinf(car->heading) + car->sideways * cosf(car->heading)) * dt;
}

static wits_car_body body_of(const game_car *car)
{
    float c = cosf(car->heading), s = sinf(car->heading);
    return (wits_car_body){
        .at = {car->x, 0, car->z},
        .facing = {c, 0, s},
        .velocity = {car->forward * c - car->sideways * s, 0, car->forward * s + car->sideways * c},
        .turn_rate = car->yaw_rate * DEGREES};
}

static wits_status set_up(wits_race **race, game_car *cars, wits_error *error)
{
    wits_waypoint points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        float angle = 360 / DEGREES * (float)i / POINTS, radius = 110 + 30 * sinf(3 * angle);
        points[i] = (wits_waypoint){.at = {radius * cosf(angle), 0, radius * sinf(angle)}};
    }
    wits_track *track;
    wits_status status = wits_track_create(NULL, points, POINTS, NULL, &track, error);
    if (status == WITS_OK)
        status = wits_race_create(NULL, track, NULL, race, error);
    wits_track_destroy(track);

    // Promise a little less than the car can do.
    wits_car_def car = wits_default_car_def();
    car.external = 1;
    car.top_speed = 30;
    car.acceleration = 6;
    car.braking = 9;
    car.grip = 9.5f;
    car.steering_angle = 30;
    for (uint32_t i = 0; i < CARS && status == WITS_OK; i++) {
        wits_driver_def driver = wits_default_driver_def();
        driver.skill = 0.5f + 0.25f * (float)i;
        wits_car_body grid = {0};
        status = wits_race_add_car(*race, &car, &driver, NULL, error);
        wits_race_get_bodies(*race, i, &grid, 1, NULL);
        cars[i] = (game_car){.x = grid.at.x, .z = grid.at.z, .heading = atan2f(grid.facing.z, grid.facing.x)};
    }
    return status;
}

int main(void)
{
    wits_error error;
    wits_race *race = NULL;
    game_car cars[CARS];
    wits_status status = set_up(&race, cars, &error);
    while (status == WITS_OK && !wits_race_is_over(race) && wits_race_time(race) < 600) {
        wits_car_body bodies[CARS];
        wits_car_controls controls[CARS];
        for (int i = 0; i < CARS; i++)
            bodies[i] = body_of(&cars[i]);
        status = wits_race_set_bodies(race, 0, bodies, CARS, &error);
        wits_race_step(race, 1.0f / 60, NULL);
        wits_race_get_controls(race, 0, controls, CARS, NULL);
        for (int i = 0; i < 4 * CARS; i++)
            move_game_car(&cars[i % CARS], controls[i % CARS], 1.0f / 240);
    }
    if (status != WITS_OK)
        fprintf(stderr, "%s\n", error.message);
    for (uint32_t i = 0; i < CARS && status == WITS_OK; i++) {
        wits_standing car = {.size = sizeof car};
        wits_race_get_standing(race, i, &car, NULL);
        printf("car %u: place %u, %u laps, best %.2f s, %.1f s off the track\n", i, car.place, car.laps,
               car.best_lap, car.time_off_track);
    }
    wits_race_destroy(race);
    return status != WITS_OK;
}
