// Driving among others: which lane to take, when to attack and defend, and how to avoid contact.
#include "race/driver.h"

#define TRAFFIC_SIDE_ROOM 0.3f     // between cars side by side, as a share of a car's width
#define TRAFFIC_BRAKE_SHARE 0.4f   // of its braking that a driver counts on when closing on a car
#define TRAFFIC_LOOK_INTERVAL 0.2f // seconds between choices of lane
#define TRAFFIC_HORIZON 4.0f       // seconds within which a car that it will reach matters
#define TRAFFIC_CRAWL 2.5f         // m/s at which it noses round a car that stands
#define DEFENCE_TIME 3.0f

// Another car, from a driver's seat.
typedef struct encounter {
    const wt_sighting *other;
    float ahead;     // from centre to centre
    float gap;       // from bumper to bumper, in front or behind; negative alongside
    float clearance; // the offset between centres that passes it safely
} encounter;

static bool meet_car(const wt_cockpit *cockpit, uint32_t index, encounter *met)
{
    const wt_sighting *self = cockpit->self, *other = &cockpit->field[index];
    float ahead = wt_road_gap(cockpit->road, self->distance, other->distance);
    const wits_car_def *car = &cockpit->entry->car;
    float sight = 8 * car->length + wt_square(self->speed) / (2 * TRAFFIC_BRAKE_SHARE * car->braking);
    if (other == self || !other->present || ahead > sight || ahead < -8 * car->length)
        return false;
    // On the inside of a bend, cars are nearer than their distances along the middle say.
    float stretch =
        wt_lane_at(cockpit->road, self->lane, self->distance + ahead / 2).step / cockpit->road->spacing;
    ahead *= fabsf(ahead) < 4 * car->length ? wt_clamp(stretch, 0.3f, 1) : 1;
    *met = (encounter){other, ahead, fabsf(ahead) - self->half_length - other->half_length,
                       car->width * (0.5f + TRAFFIC_SIDE_ROOM) + other->half_width};
    return true;
}

static bool stands_ahead(const encounter *met)
{
    return met->ahead > 0 && met->gap > 0 && met->other->speed < TRAFFIC_CRAWL / 2;
}

// Where a car will be across the road after driving on for `metres`, if it keeps to its lane.
static float expected_offset(const wt_road *road, const wt_sighting *car, float metres)
{
    float now = wt_lane_at(road, car->lane, car->distance).offset;
    float shift = wt_lane_at(road, car->lane, car->distance + metres).offset - now;
    return wt_clamp(car->offset + shift, wt_min(-car->right, car->offset), wt_max(car->left, car->offset));
}

static float overlap_share(float apart, float clearance)
{
    return wt_clamp(2 * (1.15f - fabsf(apart) / clearance), 0, 1);
}

// A car well ahead may be slow only for a bend, which this driver will brake for too. Returns how many times
// faster that car would be going here.
static float bend_allowance(const wt_cockpit *cockpit, const encounter *met)
{
    float far = wt_clamp((met->gap / cockpit->entry->car.length - 2) / 3, 0, 1);
    if (far == 0)
        return 1;
    float here = wt_min(wt_lane_speed(cockpit, 0, cockpit->self->distance), cockpit->entry->car.top_speed);
    return wt_mix(1, wt_max(here / wt_lane_speed(cockpit, 0, met->other->distance), 1), far);
}

// The lanes that a driver chooses among.
static const float traffic_lanes[] = {0, -0.35f, 0.35f, -0.7f, 0.7f, -1, 1};
enum {
    TRAFFIC_LANES = WT_COUNT(traffic_lanes)
};

// Adds what a car costs each lane: being in the way while it is passed, or alongside between here and there.
static void weigh_encounter(const wt_cockpit *cockpit, const encounter *met, float *costs)
{
    const wt_sighting *self = cockpit->self, *other = met->other;
    float length = cockpit->entry->car.length;
    float closing = met->ahead > 0 ? cockpit->free_speed - other->speed * bend_allowance(cockpit, met)
                                   : other->speed - self->speed;
    bool alongside = met->gap < length / 4 + (met->ahead < 0 ? wt_max(closing, 0) : 0);
    // A car that stands ahead can be passed on either side, by backing up if need be.
    alongside &= !stands_ahead(met);
    if (!alongside && (met->ahead < 0 || closing < 0.005f * cockpit->free_speed))
        return;
    float wait = alongside ? 0 : wt_max(met->gap - length - 0.2f * self->speed, 0) / closing;
    if (wait > TRAFFIC_HORIZON)
        return;
    float weight =
        (1 - wait / TRAFFIC_HORIZON) * (2 - other->speed / wt_max(cockpit->free_speed, other->speed));
    for (uint32_t moment = 0; moment < 2; moment++) {
        float run = wt_max(other->speed, 0) * (wait + 0.3f + 0.8f * (float)moment);
        float theirs = expected_offset(cockpit->road, other, run);
        for (uint32_t i = 0; i < TRAFFIC_LANES; i++) {
            float apart = wt_lane_at(cockpit->road, traffic_lanes[i], other->distance + run).offset - theirs;
            float beside = self->offset - other->offset;
            bool across = apart * beside < 0 && fabsf(beside) > met->clearance / 3;
            float crossing = !across ? 0 : alongside ? 2.0f : 0.3f;
            costs[i] += weight * wt_max(overlap_share(apart, met->clearance), crossing);
        }
    }
}

static void consider_attack(wt_cockpit *cockpit, const encounter *met)
{
    const wits_driver_def *driver = &cockpit->entry->driver;
    wt_intent *mind = cockpit->mind;
    bool pulled_out = fabsf(cockpit->self->offset - met->other->offset) > 0.8f * met->clearance;
    bool quicker =
        cockpit->free_speed > met->other->speed && cockpit->self->speed > 0.6f * cockpit->free_speed;
    if (mind->attack_rest > 0 || met->gap > driver->overtake_range || !pulled_out || !quicker)
        return;
    mind->attack = driver->overtake_time;
    mind->attack_rest = driver->overtake_time + wt_mix(20, 6, driver->aggression);
    mind->defence = 0;
}

// One move, to the inside of the next bend, and only while the pursuer is still clear behind.
static void consider_defence(wt_cockpit *cockpit, const encounter *met)
{
    wt_intent *mind = cockpit->mind;
    const wt_sighting *self = cockpit->self;
    float length = cockpit->entry->car.length, closing = met->other->speed - self->speed;
    if (mind->defence_rest > 0 || mind->attack > 0 || closing <= 0 || met->gap < length / 2 + 2 * closing ||
        met->gap > 3 * length || self->speed < 0.6f * cockpit->free_speed)
        return;
    mind->defence_rest = 4 * DEFENCE_TIME;
    if (!wits_random_chance(&mind->random, cockpit->entry->driver.aggression))
        return;
    float turning = 0;
    for (uint32_t second = 1; second <= 4; second++)
        turning += wt_lane_at(cockpit->road, 0, self->distance + self->speed * (float)second).curvature;
    mind->defence = DEFENCE_TIME;
    mind->defended_lane = turning > 0 ? 0.7f : -0.7f;
}

void wt_tactics_choose(wt_cockpit *cockpit)
{
    wt_intent *mind = cockpit->mind;
    if (mind->next_look > 0)
        return;
    mind->next_look = TRAFFIC_LOOK_INTERVAL;
    float costs[TRAFFIC_LANES] = {0};
    for (uint32_t i = 0; i < cockpit->field_count; i++) {
        encounter met;
        if (!meet_car(cockpit, i, &met))
            continue;
        weigh_encounter(cockpit, &met, costs);
        if (met.ahead > 0)
            consider_attack(cockpit, &met);
        else
            consider_defence(cockpit, &met);
    }
    const wt_sighting *self = cockpit->self;
    float liked = mind->defence > 0 ? mind->defended_lane : 0, was = mind->wanted_lane, least = FLT_MAX;
    for (uint32_t i = 0; i < TRAFFIC_LANES; i++) {
        float lane = traffic_lanes[i];
        float too_fast = self->speed / wt_lane_speed(cockpit, lane, self->distance + 0.3f * self->speed) - 1;
        float cost = costs[i] + 0.3f * fabsf(lane - liked) + 0.2f * fabsf(lane - was) +
                     (lane == was ? 0 : 10 * wt_max(too_fast, 0));
        if (cost < least) {
            least = cost;
            mind->wanted_lane = lane;
        }
    }
}

// Whether a car ahead is in the way now, or will be when it is reached.
static bool blocks_the_way(const wt_cockpit *cockpit, const encounter *met)
{
    const wt_sighting *self = cockpit->self, *other = met->other;
    float touching = met->clearance - 0.6f * TRAFFIC_SIDE_ROOM * cockpit->entry->car.width;
    float now = self->offset - other->offset;
    float wait = wt_max(met->gap, 0) / wt_max(self->speed - other->speed, 0.1f);
    float soon = now + (self->drift - other->drift) * wt_min(wait, 0.5f);
    if (met->gap < 0)
        return fabsf(now) < 0.7f * touching;
    if (fabsf(now) < touching || fabsf(soon) < touching || now * soon < 0)
        return true;
    if (wait > TRAFFIC_HORIZON)
        return false;
    float later = expected_offset(cockpit->road, self, self->speed * wait) -
                  expected_offset(cockpit->road, other, other->speed * wait);
    return wait > 0.7f && fabsf(later) < touching;
}

// Whether a driver who is still behind a car that stands is already pointing clear of its tail.
static bool noses_past(const wt_cockpit *cockpit, const encounter *met)
{
    const wt_sighting *self = cockpit->self, *other = met->other;
    if (other->speed >= TRAFFIC_CRAWL / 2 || self->speed > 2 * TRAFFIC_CRAWL)
        return false;
    wt_vec2 tail = {met->ahead - wt_max(other->half_length - other->half_width, 0),
                    other->offset - self->offset};
    return self->angle * tail.z < 0 && fabsf(wt_cross2(wt_heading2(self->angle), tail)) > met->clearance;
}

static float following_speed(const wt_cockpit *cockpit, const encounter *met)
{
    const wits_car_def *car = &cockpit->entry->car;
    const wt_sighting *other = met->other;
    float theirs = wt_max(other->speed - 0.3f * other->slowing, 0);
    // Behind a car that stands, it leaves itself room to steer round.
    float standing = wt_clamp(1 - theirs / (2 * TRAFFIC_CRAWL), 0, 1);
    float wanted =
        car->length * (0.25f + standing) + theirs * wt_mix(0.16f, 0.08f, cockpit->entry->driver.aggression);
    float spare = met->gap - wanted;
    float closing = wt_min(sqrtf(2 * TRAFFIC_BRAKE_SHARE * car->braking * wt_max(spare, 0)), 1.5f * spare);
    float creep = noses_past(cockpit, met) ? TRAFFIC_CRAWL : 2 * (met->gap - 0.08f * car->length);
    return wt_max(theirs + closing, wt_clamp(creep, 0, TRAFFIC_CRAWL));
}

// Keeps the driver's course from closing on a car that is alongside, or about to be.
static void leave_side_room(const wt_cockpit *cockpit, const encounter *met, wt_traffic *traffic)
{
    const wt_sighting *self = cockpit->self, *other = met->other;
    float closing = met->ahead > 0 ? self->speed - other->speed : other->speed - self->speed;
    float beside = other->offset - self->offset;
    bool in_line = met->gap > 0 && fabsf(beside) < (stands_ahead(met) ? 0.9f : 0.7f) * met->clearance;
    if (in_line || met->gap > cockpit->entry->car.length / 4 + wt_max(closing, 0))
        return;
    float side = beside > 0 ? 1.0f : -1.0f, room = fabsf(beside) - met->clearance;
    // It gives way to a car that comes towards it, but does not count on one moving away.
    float theirs = side * other->drift / wt_max(self->speed, TRAFFIC_CRAWL);
    float most = 1.3f * room / wt_steering_reach(cockpit) + (theirs < 0 ? theirs : 0.8f * theirs);
    if (side > 0)
        traffic->most_angle = wt_min(traffic->most_angle, most);
    else
        traffic->least_angle = wt_max(traffic->least_angle, -most);
    // Squeezed against the edge, the car behind backs out.
    float escape = side > 0 ? self->right + self->offset : self->left - self->offset;
    if (met->ahead > 0 && room + escape < 0.6f * cockpit->entry->car.width && room < 0)
        traffic->speed = wt_min(traffic->speed, wt_max(0.9f * other->speed, TRAFFIC_CRAWL));
}

wt_traffic wt_traffic_read(const wt_cockpit *cockpit)
{
    wt_traffic traffic = {.speed = FLT_MAX, .least_angle = -WT_PI, .most_angle = WT_PI};
    float length = cockpit->entry->car.length;
    for (uint32_t i = 0; i < cockpit->field_count; i++) {
        encounter met;
        if (!meet_car(cockpit, i, &met))
            continue;
        traffic.crowded |= met.gap < 2 * length;
        traffic.blocked_behind |= met.ahead < 0 && met.gap > -length / 4 && met.gap < length / 4 &&
                                  fabsf(met.other->offset - cockpit->self->offset) < 0.8f * met.clearance;
        leave_side_room(cockpit, &met, &traffic);
        if (met.ahead <= 0)
            continue;
        if (met.other->shunting) {
            float most = sqrtf(2 * TRAFFIC_BRAKE_SHARE * cockpit->entry->car.braking *
                               wt_max(met.gap - 1.5f * length, 0));
            traffic.speed = wt_min(traffic.speed, most);
            traffic.queuing |= most < TRAFFIC_CRAWL;
        }
        float speed = following_speed(cockpit, &met);
        if (speed < traffic.speed && blocks_the_way(cockpit, &met))
            traffic.speed = speed;
    }
    return traffic;
}
