// From a lane and a speed to throttle, brake and steering.
#include "race/driver.h"

#define DRIVER_LEAST_PACE 0.88f  // at no skill
#define DRIVER_PEDAL_TIME 0.12f  // seconds in which it means to reach the speed that it wants
#define DRIVER_LANE_SPEED 3.0f   // m/s across the road when changing lanes
#define DRIVER_MISTAKE_RATE 0.2f // a second, at no skill
#define DRIVER_MISTAKE_TIME 2.5f
#define DRIVER_MOST_OVERSPEED 1.015f // of the planned speed, which leaves a little grip in hand
#define DRIVER_LOST_ANGLE 1.0f       // radians between its nose and the road
#define DRIVER_MANOEUVRE_SPEED 5.0f
#define DRIVER_REVERSE_TIME 1.6f
#define DRIVER_TYRE_CREEP 0.1f // radians

const char *wits_driver_state_name(wits_driver_state state)
{
    static const char *const names[] = {"accelerating", "braking",  "cornering",  "overtaking",
                                        "defending",    "drifting", "recovering", "manual"};
    return (uint32_t)state < WT_COUNT(names) ? names[state] : NULL;
}

const char *wits_driver_state_reason(wits_driver_state state)
{
    static const char *const reasons[] = {"the road is open",
                                          "too fast for the bend or the car ahead",
                                          "the bend takes much of its grip",
                                          "a slower car is just ahead",
                                          "a faster car is just behind",
                                          "the bend is tight and it has room",
                                          "stuck, turned round or off the road",
                                          "the game gives the controls"};
    return (uint32_t)state < WT_COUNT(reasons) ? reasons[state] : NULL;
}

static float line_speed(const wt_cockpit *cockpit, uint32_t line, wt_span span)
{
    const float *limits = cockpit->entry->limits + (size_t)line * cockpit->road->stations.count;
    return wt_mix(limits[span.from], limits[span.to], span.share);
}

float wt_lane_speed(const wt_cockpit *cockpit, float lane, float distance)
{
    wt_span span = wt_span_at(cockpit->road, distance);
    float racing = line_speed(cockpit, WT_RACING_LINE, span);
    float side = line_speed(cockpit, lane > 0 ? WT_LEFT_LINE : WT_RIGHT_LINE, span);
    // Lanes blend their curvatures, which go as one over the speed squared.
    return 1 / sqrtf(wt_mix(1 / (racing * racing), 1 / (side * side), fabsf(lane)));
}

float wt_steering_reach(const wt_cockpit *cockpit)
{
    return cockpit->entry->car.wheelbase + wt_max(0.5f, 2.5f * cockpit->dt) * fabsf(cockpit->self->speed);
}

static void run_down_timers(wt_intent *mind, float dt)
{
    float *timers[] = {&mind->next_look,    &mind->attack,  &mind->attack_rest, &mind->defence,
                       &mind->defence_rest, &mind->mistake, &mind->reverse,     &mind->shunting};
    for (uint32_t i = 0; i < WT_COUNT(timers); i++)
        *timers[i] = wt_max(*timers[i] - dt, 0);
}

// A mistake is a misjudged speed and line for a few seconds, each normally distributed.
static bool start_mistake(wt_cockpit *cockpit, float scale)
{
    wt_intent *mind = cockpit->mind;
    float clumsiness = 1 - cockpit->entry->driver.skill;
    if (mind->mistake > 0)
        return false;
    mind->speed_error = mind->line_error = 0;
    if (!wits_random_chance(&mind->random, DRIVER_MISTAKE_RATE * clumsiness * scale * cockpit->dt))
        return false;
    mind->mistake = DRIVER_MISTAKE_TIME;
    mind->speed_error = wits_random_normal(&mind->random, 0, 0.04f + 0.08f * clumsiness);
    mind->line_error =
        wits_random_normal(&mind->random, 0, (0.2f + 0.4f * clumsiness) * cockpit->entry->car.width);
    return true;
}

// How hard a driver is trying.
typedef struct driver_effort {
    float pace;  // the share of what the car can do
    float band;  // m/s
    float boost; // m/s over the top speed
    float top;   // the speed that it wants on a straight
} driver_effort;

// The band first spends the pace that the driver has in hand, and only then asks for a higher top speed.
static driver_effort effort_of(const wits_race *race, const wt_cockpit *cockpit, float band)
{
    const wits_car_def *car = &cockpit->entry->car;
    const wits_driver_def *driver = &cockpit->entry->driver;
    float pace = driver->pace * wt_mix(DRIVER_LEAST_PACE, 1, driver->skill);
    float top = wt_clamp(pace * car->top_speed + band, pace * car->top_speed / 2,
                         car->top_speed + race->def.band_boost);
    // One that is held back would win it all again in a few attacks.
    float held = band < 0 ? wt_min(-band / wt_max(race->def.band_slower, 0.001f), 1) : 0;
    if (cockpit->mind->attack > 0)
        top *= wt_mix(1, driver->overtake_speed, (0.5f + driver->aggression / 2) * (1 - held));
    top = wt_min(top, car->top_speed * (1 + car->max_boost));
    return (driver_effort){pace, band, wt_max(top - car->top_speed, 0), top};
}

static float paced_speed(const wt_cockpit *cockpit, driver_effort effort, float limit)
{
    float paced = effort.pace * limit;
    // A gain fades in slow bends. A loss holds there, where a lap's time is spent, unless the car would
    // crawl.
    float share = (effort.band > 0 ? 2 : 4) * paced / cockpit->entry->mean_speed;
    float banded = paced + effort.band * wt_min(share, 1);
    return wt_clamp(banded, paced / 2, limit);
}

static float wanted_speed(const wt_cockpit *cockpit, driver_effort effort, float astray)
{
    const wt_intent *mind = cockpit->mind;
    const wt_sighting *self = cockpit->self;
    float ahead = self->distance + self->speed * wt_max(DRIVER_PEDAL_TIME, cockpit->dt);
    float limit =
        wt_min(wt_lane_speed(cockpit, mind->lane, ahead), wt_lane_speed(cockpit, mind->wanted_lane, ahead));
    // Pushed off its lane, it can count only on the slower of the side lines.
    float off_line = wt_clamp(fabsf(astray) / cockpit->entry->car.width - 0.4f, 0, 1);
    if (off_line > 0) {
        float side = wt_min(wt_lane_speed(cockpit, -1, ahead), wt_lane_speed(cockpit, 1, ahead));
        limit = wt_mix(limit, wt_min(limit, side), off_line);
    }
    float speed =
        paced_speed(cockpit, effort, limit) * (1 + mind->speed_error) * (mind->drift != 0 ? 0.88f : 1);
    // A driver who finds itself running wide stops misjudging the bend.
    speed = wt_min(speed, limit * wt_mix(DRIVER_MOST_OVERSPEED, 0.92f, off_line));
    return wt_min(speed, effort.top * (1 + wt_min(mind->speed_error, 0)));
}

static void change_lane(wt_cockpit *cockpit)
{
    wt_intent *mind = cockpit->mind;
    const wt_sighting *self = cockpit->self;
    if (mind->lane == mind->wanted_lane)
        return;
    float lanes = mind->wanted_lane - mind->lane;
    float metres = fabsf(wt_lane_at(cockpit->road, mind->wanted_lane, self->distance).offset -
                         wt_lane_at(cockpit->road, mind->lane, self->distance).offset);
    float most = cockpit->dt * wt_min(DRIVER_LANE_SPEED * fabsf(lanes) / wt_max(metres, 0.01f), 1.5f);
    mind->lane = fabsf(lanes) <= most ? mind->wanted_lane : mind->lane + (lanes > 0 ? most : -most);
}

// Where a driver is heading.
typedef struct driver_aim {
    float astray;    // metres from the car to its lane, to the left
    float angle;     // of the course that it wants, to the left of the road
    float slip;      // from its nose to the way that its rear wheels really go
    float curvature; // of the turn that it wants
} driver_aim;

// The lane's own curvature does the steering, and the errors in place and course only correct it.
static driver_aim take_aim(const wt_cockpit *cockpit, const wt_traffic *traffic)
{
    const wt_sighting *self = cockpit->self;
    const wt_vehicle *vehicle = cockpit->vehicle;
    const wits_car_def *car = &cockpit->entry->car;
    float reach = wt_steering_reach(cockpit), lane = cockpit->mind->lane, edge = 0.4f * car->width;
    wt_line_point here = wt_lane_at(cockpit->road, lane, self->distance);
    float lead = self->speed * (0.04f + cockpit->dt / 2);
    float bend = wt_lane_at(cockpit->road, lane, self->distance + lead).curvature;
    float offset = wt_clamp(here.offset + cockpit->mind->line_error, edge - self->right, self->left - edge);
    driver_aim aim = {.astray = offset - self->offset};
    // No steeper than it can straighten out from, on a third of its grip.
    float steepest = wt_min(sqrtf(0.7f * car->grip * fabsf(aim.astray)) / wt_max(self->speed, 1), 0.8f);
    float free_angle = here.angle + wt_clamp(aim.astray / reach, -steepest, steepest);
    aim.angle = traffic->least_angle > traffic->most_angle
                    ? (traffic->least_angle + traffic->most_angle) / 2
                    : wt_clamp(free_angle, traffic->least_angle, traffic->most_angle);
    // It gives way to others only as far as the edge.
    aim.angle = wt_clamp(aim.angle, wt_min((1.5f * edge - self->right - self->offset) / reach, free_angle),
                         wt_max((self->left - 1.5f * edge - self->offset) / reach, free_angle));
    wt_vec2 rear =
        wt_along2(vehicle->velocity, wt_left2(vehicle->facing), -vehicle->spin * car->wheelbase / 2);
    aim.slip = wt_dot2(rear, vehicle->facing) > 2 ? wt_angle2(vehicle->facing, rear) : 0;
    float course = self->angle + aim.slip + bend * car->wheelbase / 2;
    aim.curvature = bend + 3 * (aim.angle - course) / reach;
    return aim;
}

static float steering_for(const wt_cockpit *cockpit, const driver_aim *aim)
{
    const wits_car_def *car = &cockpit->entry->car;
    float speed = wt_max(wt_length2(cockpit->vehicle->velocity), 1);
    float most = 1.05f * car->grip / (speed * speed), curvature = wt_clamp(aim->curvature, -most, most);
    // A car that turns less than it was asked to, as soft tyres make it, gets more lock.
    float lacking =
        wt_clamp(curvature - cockpit->vehicle->spin / speed, -most, most) * wt_min(speed / 40, 0.5f);
    // It steers into a slide. Real tyres slip a little whenever they turn, which is no slide.
    float creep = car->external ? DRIVER_TYRE_CREEP : 0;
    float angle = (float)wt_atan2((curvature + lacking) * car->wheelbase, 1) + aim->slip -
                  wt_clamp(aim->slip, -creep, creep);
    return wt_clamp(angle / (car->steering_angle * WT_RADIANS), -1, 1);
}

static void work_pedals(const wt_cockpit *cockpit, float wanted, float pace, float curvature,
                        wits_car_controls *controls)
{
    const wits_car_def *car = &cockpit->entry->car;
    const wt_vehicle *vehicle = cockpit->vehicle;
    float speed = wt_dot2(vehicle->velocity, vehicle->facing) > 0 ? wt_length2(vehicle->velocity)
                                                                  : -wt_length2(vehicle->velocity);
    float change = (wanted - speed) / wt_max(DRIVER_PEDAL_TIME, cockpit->dt);
    float turning = speed * speed * fabsf(curvature) / car->grip;
    float in_hand = sqrtf(wt_max(1 - turning * turning, 0));
    float most_throttle = wt_max(wt_min(in_hand, pace * pace), 0.05f);
    controls->throttle = wt_clamp(change / car->acceleration, 0, most_throttle);
    controls->brake =
        wt_clamp(-change / car->braking, 0, wt_max(in_hand, change < -2 * car->braking ? 1 : 0.5f));
    if (wanted <= 0 || speed < -1)
        *controls = (wits_car_controls){.brake = 1, .steering = controls->steering};
}

// Holds the tail out with the handbrake, while the front wheels keep to the line.
static float drift_handbrake(wt_cockpit *cockpit, const driver_aim *aim, const wt_traffic *traffic)
{
    const wits_car_def *car = &cockpit->entry->car;
    const wt_sighting *self = cockpit->self;
    wt_intent *mind = cockpit->mind;
    if (cockpit->entry->driver.flair == 0 || car->drift_angle == 0)
        return mind->drift = 0;
    float bend = wt_lane_at(cockpit->road, mind->lane, self->distance + 0.4f * self->speed).curvature;
    float load = wt_square(self->speed) * fabsf(bend) / car->grip;
    bool tight = fabsf(bend) * car->length > 0.1f && load > (mind->in_tight_bend ? 0.4f : 0.6f) &&
                 bend * aim->curvature > 0;
    // A slide takes the grip that braking needs, so it begins only once most of that is done.
    tight &= mind->in_tight_bend ||
             self->speed < 1.15f * wt_lane_speed(cockpit, mind->lane, self->distance + 0.6f * self->speed);
    if (tight && !mind->in_tight_bend && wits_random_chance(&mind->random, cockpit->entry->driver.flair))
        mind->drift = bend > 0 ? 1 : -1;
    mind->in_tight_bend = tight;
    if (!tight || traffic->crowded || fabsf(aim->astray) > car->width / 4)
        mind->drift = 0;
    if (mind->drift == 0)
        return 0;
    float lacking = car->drift_angle * WT_RADIANS + mind->drift * aim->slip;
    float opening = mind->drift * (cockpit->vehicle->spin - aim->curvature * self->speed);
    return wt_clamp(0.45f + 2.5f * lacking - 0.8f * opening, 0, 1);
}

// Backs away from whatever has stopped the car, turning its nose the way that it wants to go.
static bool back_out(wt_cockpit *cockpit, const driver_aim *aim, const wt_traffic *traffic,
                     wits_car_controls *controls)
{
    wt_intent *mind = cockpit->mind;
    const wits_car_def *car = &cockpit->entry->car;
    float speed = wt_dot2(cockpit->vehicle->velocity, cockpit->vehicle->facing);
    float turn = aim->angle - cockpit->self->angle;
    bool lost = fabsf(cockpit->self->angle) > DRIVER_LOST_ANGLE;
    float crawl = wt_min(lost ? 1.0f : 0.4f, 0.1f * wt_min(car->acceleration, cockpit->free_speed));
    mind->stalled =
        fabsf(speed) < crawl && mind->reverse == 0 && !traffic->queuing ? mind->stalled + cockpit->dt : 0;
    if (mind->lock != 0)
        return false;
    if (mind->stalled > (lost ? 0.4f : 1.5f) && !traffic->blocked_behind)
        mind->reverse = DRIVER_REVERSE_TIME * wits_random_float(&mind->random, 0.8f, 1.2f);
    bool aligned = mind->reverse < DRIVER_REVERSE_TIME / 4 && fabsf(turn) < 0.3f;
    if (aligned || (traffic->blocked_behind && !lost))
        mind->reverse = 0;
    if (mind->reverse == 0)
        return false;
    *controls = (wits_car_controls){.throttle = speed > -0.7f * DRIVER_MANOEUVRE_SPEED ? -0.7f : 0,
                                    .steering = wt_clamp(-3 * turn, -1, 1)};
    return true;
}

static uint32_t driving_state(const wt_cockpit *cockpit, const driver_aim *aim,
                              const wits_car_controls *controls)
{
    const wt_intent *mind = cockpit->mind;
    if (mind->drift != 0)
        return WITS_DRIVER_DRIFTING;
    if (mind->attack > 0)
        return WITS_DRIVER_OVERTAKING;
    if (mind->defence > 0)
        return WITS_DRIVER_DEFENDING;
    if (controls->brake > (mind->state == WITS_DRIVER_BRAKING ? 0.03f : 0.2f))
        return WITS_DRIVER_BRAKING;
    float load = wt_square(cockpit->self->speed) * fabsf(aim->curvature) / cockpit->entry->car.grip;
    return load > (mind->state == WITS_DRIVER_CORNERING ? 0.25f : 0.4f) ? WITS_DRIVER_CORNERING
                                                                        : WITS_DRIVER_ACCELERATING;
}

// When the turn that it needs is more than the tyres have, it sheds speed until it is not.
static float speed_for_correction(const wt_cockpit *cockpit, const driver_aim *aim, bool off_road)
{
    float grip = (off_road ? 0.6f : 1) * cockpit->entry->car.grip;
    return wt_max(sqrtf(grip / wt_max(fabsf(aim->curvature), 1e-6f)), 0.9f * cockpit->self->speed);
}

// Sets the controls, and returns the driver's state.
static uint32_t drive_car(wt_cockpit *cockpit, driver_effort effort, wits_car_controls *controls)
{
    const wt_sighting *self = cockpit->self;
    const wits_car_def *car = &cockpit->entry->car;
    wt_tactics_choose(cockpit);
    change_lane(cockpit);
    wt_traffic traffic = wt_traffic_read(cockpit);
    driver_aim aim = take_aim(cockpit, &traffic);
    if (self->present && (wt_mind_hairpin(cockpit, aim.curvature, &traffic, controls) ||
                          back_out(cockpit, &aim, &traffic, controls)))
        return WITS_DRIVER_RECOVERING;
    float speed = self->present ? wt_min(wanted_speed(cockpit, effort, aim.astray), traffic.speed) : 0;
    bool lost = fabsf(self->angle + aim.slip) > DRIVER_LOST_ANGLE;
    bool off_road = self->offset > self->left || self->offset < -self->right;
    if (lost)
        speed = wt_min(speed, DRIVER_MANOEUVRE_SPEED);
    else
        speed = wt_min(speed, speed_for_correction(cockpit, &aim, off_road));
    *controls = (wits_car_controls){.steering = steering_for(cockpit, &aim), .boost = effort.boost};
    controls->handbrake = drift_handbrake(cockpit, &aim, &traffic);
    work_pedals(cockpit, speed,
                wt_max(effort.pace + effort.band / cockpit->entry->mean_speed, effort.pace / 2),
                wt_clamp(aim.curvature, -1 / (2 * car->wheelbase), 1 / (2 * car->wheelbase)), controls);
    return lost || off_road ? WITS_DRIVER_RECOVERING : driving_state(cockpit, &aim, controls);
}

void wt_driver_think(wits_race *race, uint32_t index, float dt)
{
    wt_racer *racer = &race->racers[index];
    wt_cockpit cockpit = {.road = &race->track.road,
                          .entry = &race->entries[index],
                          .vehicle = &racer->vehicle,
                          .self = &race->sightings[index],
                          .field = race->sightings,
                          .field_count = race->count,
                          .mind = &racer->mind,
                          .dt = dt,
                          .runoff = race->def.runoff};
    uint32_t state = WITS_DRIVER_MANUAL;
    if (!cockpit.entry->driver.manual) {
        run_down_timers(&racer->mind, dt);
        if (start_mistake(&cockpit, racer->tally.finished ? 0 : wt_band_mistake_scale(race, racer))) {
            racer->tally.mistakes++;
            wt_race_announce(race, WITS_RACE_MISTAKE, index, WITS_NO_CAR, racer->mind.speed_error);
        }
        driver_effort effort = effort_of(race, &cockpit, racer->band);
        float limit = wt_lane_speed(&cockpit, 0, cockpit.self->distance);
        cockpit.free_speed = wt_min(paced_speed(&cockpit, effort, limit), effort.top);
        state = drive_car(&cockpit, effort, &racer->controls);
    }
    if (state != racer->mind.state)
        wt_race_announce(race, WITS_RACE_STATE, index, racer->mind.state, (float)state);
    racer->mind.state = state;
}
