// Bends that are tighter than a car can turn. It goes on at full lock as far as the edge, backs up on the
// other lock, and tries again.
#include "race/driver.h"

#define HAIRPIN_SAMPLES 24    // along a third of a circle
#define HAIRPIN_PATIENCE 3.0f // seconds without moving, after which it takes to the verge
#define HAIRPIN_REVERSE_SPEED 2.5f
#define HAIRPIN_LONGEST_REVERSE 5.0f
#define HAIRPIN_MEMORY 1.0f // seconds for which others go on leaving it room

// Metres by which a car there has its middle on the road and both ends off the walls.
static float car_clearance(const wt_cockpit *cockpit, wits_vec3 at, wt_vec2 facing, float *distance)
{
    const wits_car_def *car = &cockpit->entry->car;
    wt_road_position position = wt_road_follow(cockpit->road, at, *distance);
    wits_track_sample here = wt_road_sample(cockpit->road, position.distance);
    float across = fabsf(wt_cross2(wt_flat(here.direction), facing));
    float overhang = car->width / 2 + across * wt_max(car->length - car->width, 0) / 2;
    *distance = position.distance;
    return wt_min(here.left - position.offset, here.right + position.offset) -
           wt_max(overhang - cockpit->runoff, 0);
}

// How far the car can roll, forwards or back, while its nose swings to `side` at full lock, until it is
// `margin` from the edge. FLT_MAX if it comes round to the road's way first.
static float room_at_full_lock(const wt_cockpit *cockpit, float side, float gear, float margin)
{
    const wits_car_def *car = &cockpit->entry->car;
    const wt_vehicle *vehicle = cockpit->vehicle;
    float radius = 1.03f * cockpit->entry->turning_radius, angle = 2 * WT_PI / 3 / HAIRPIN_SAMPLES;
    wt_vec2 facing = vehicle->facing, turn = wt_heading2(side * angle);
    // It turns about a point in line with its rear axle.
    wt_vec2 arm = wt_along2(wt_scale2(facing, car->wheelbase / 2), wt_left2(facing), -side * gear * radius);
    wt_vec2 pivot = wt_sub2(wt_flat(vehicle->at), arm);
    float distance = cockpit->self->distance, before = car_clearance(cockpit, vehicle->at, facing, &distance);
    for (uint32_t i = 0; i < HAIRPIN_SAMPLES; i++) {
        arm = wt_turn2(arm, turn);
        facing = wt_turn2(facing, turn);
        float clearance =
            car_clearance(cockpit, wt_lift(wt_add2(pivot, arm), vehicle->at.y), facing, &distance);
        if (clearance < margin && clearance < before - 0.001f)
            return radius * angle * ((float)i + wt_max(before - margin, 0) / (before - clearance));
        wits_track_sample here = wt_road_sample(cockpit->road, distance);
        wt_vec2 road = wt_flat(here.direction);
        bool tightens = clearance <= before && side * here.curvature * radius > 0.5f;
        if (side * wt_cross2(road, facing) > 0.1f && wt_dot2(road, facing) > 0 && !tightens)
            return FLT_MAX;
        before = clearance;
    }
    return FLT_MAX;
}

static float speed_to_stop_in(const wits_car_def *car, float room)
{
    return wt_min(sqrtf(0.6f * car->braking * room), 3 * room);
}

// Returns whether it goes on reversing.
static bool shunt_back(wt_cockpit *cockpit, const wt_traffic *traffic, float margin,
                       wits_car_controls *controls)
{
    const wits_car_def *car = &cockpit->entry->car;
    wt_intent *mind = cockpit->mind;
    float speed = -wt_dot2(cockpit->vehicle->velocity, cockpit->vehicle->facing);
    float behind = room_at_full_lock(cockpit, mind->lock, -1, margin);
    if (mind->reverse == 0 || traffic->blocked_behind || behind < margin ||
        room_at_full_lock(cockpit, mind->lock, 1, 3 * margin) == FLT_MAX) {
        mind->lock = mind->reverse = 0;
        return false;
    }
    float wanted = wt_min(speed_to_stop_in(car, wt_min(behind, 100)),
                          wt_min(0.6f * wt_shunting_speed(car), HAIRPIN_REVERSE_SPEED));
    *controls = (wits_car_controls){.throttle = speed < wanted ? -0.7f : 0,
                                    .brake = speed > 1.1f * wanted || speed < -0.1f ? 1 : 0,
                                    .steering = -mind->lock};
    mind->shunting = HAIRPIN_MEMORY;
    return true;
}

bool wt_mind_hairpin(wt_cockpit *cockpit, float curvature, wt_traffic *traffic, wits_car_controls *controls)
{
    const wits_car_def *car = &cockpit->entry->car;
    const wt_sighting *self = cockpit->self;
    wt_intent *mind = cockpit->mind;
    float margin = 0.1f * car->width, radius = cockpit->entry->turning_radius;
    if (mind->lock != 0 && shunt_back(cockpit, traffic, margin, controls))
        return true;
    // A car that is too fast for full lock, or is off the road already, has other troubles.
    float speed = wt_dot2(cockpit->vehicle->velocity, cockpit->vehicle->facing);
    if (fabsf(curvature) * radius < 1 || speed * speed > car->grip * radius || mind->reverse > 0 ||
        self->offset > self->left + margin || self->offset < -self->right - margin ||
        mind->stalled > HAIRPIN_PATIENCE)
        return false;
    float side = curvature > 0 ? 1.0f : -1.0f, room = room_at_full_lock(cockpit, side, 1, margin);
    if (room == FLT_MAX)
        return false;
    mind->shunting = HAIRPIN_MEMORY;
    if (room < margin && speed < 0.5f && !traffic->blocked_behind) {
        if (room_at_full_lock(cockpit, side, -1, margin) < 3 * margin)
            return false; // no room either way
        mind->lock = side;
        mind->reverse = HAIRPIN_LONGEST_REVERSE;
    }
    traffic->speed = wt_min(traffic->speed, speed_to_stop_in(car, room));
    return false;
}
