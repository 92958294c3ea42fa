#include "hockey/walls.h"

static const wits_field rink_fields[] = {
    WT_FLOAT(wits_rink_def, length, 18, 0.1, 1000, "m", "From goal to goal."),
    WT_FLOAT(wits_rink_def, width, 8, 0.1, 1000, "m", "From side to side."),
    WT_FLOAT(wits_rink_def, goal_width, 3, 0.01, 1000, "m", "From post to post."),
    WT_FLOAT(wits_rink_def, corner_radius, 1, 0, 1000, "m", "0 for square corners."),
    WT_FLOAT(wits_rink_def, puck_radius, 0.4, 0.001, 100, "m", "Of the puck."),
    WT_FLOAT(wits_rink_def, mallet_radius, 0.6, 0.001, 100, "m", "Of each mallet."),
    WT_FLOAT(wits_rink_def, wall_bounce, 0.9, 0.1, 1, "", "The share of an impact that a wall gives back."),
    WT_FLOAT(wits_rink_def, mallet_bounce, 0.8, 0, 1, "", "The same for a mallet."),
    WT_FLOAT(wits_rink_def, drag, 0.2, 0, 10, "1/s",
             "The share of its speed that the puck loses in a second."),
    WT_FLOAT(wits_rink_def, puck_speed, 30, 0.01, 1e4, "m/s", "The puck's top speed."),
    WT_FLOAT(wits_rink_def, mallet_speed, 20, 0.01, 1e4, "m/s", "A mallet's top speed."),
    WT_FLOAT(wits_rink_def, hold_time, 7, 0.1, 1e4, "s",
             "A puck that stays in one half so long is served to the other."),
};
WT_TABLE(rink, "An air-hockey table.");

static wits_status check_rink_fit(const wits_rink_def *rink, wits_error *error)
{
    float both = rink->puck_radius + rink->mallet_radius;
    WT_REQUIRE(error, rink->goal_width > 2 * rink->puck_radius,
               "goal_width is too small for the puck to go in");
    WT_REQUIRE(error, rink->goal_width + 2 * rink->corner_radius <= rink->width,
               "goal_width and two of corner_radius must fit in width");
    WT_REQUIRE(error,
               rink->width >= 4 * both && rink->length >= 8 * both && rink->length >= 4 * rink->corner_radius,
               "the table is too small for its puck, mallets or corners");
    return WITS_OK;
}

wits_status wt_rink_take(wits_rink_def *rink, const wits_rink_def *given, wits_error *error)
{
    WT_TRY(wt_def_take(&wt_rink_table, rink, given, error));
    return check_rink_fit(rink, error);
}

void wt_rink_def_archive(wt_archive *archive, wits_rink_def *rink)
{
    wt_archive_def(archive, &wt_rink_table, rink);
    wt_archive_check(archive, check_rink_fit(rink, NULL) == WITS_OK, "the table's shape");
}

wits_status wt_check_rink_state(const wits_rink_state *state, wits_error *error)
{
    WT_REQUIRE_POINTER(error, state);
    WT_TRY(wt_check_point(state->puck, "puck", error));
    WT_TRY(wt_check_point(state->puck_velocity, "puck_velocity", error));
    WT_TRY(wt_check_point(state->left, "left", error));
    return wt_check_point(state->right, "right", error);
}

void wt_archive_rink_floats(wt_archive *archive, void *floats, size_t bytes)
{
    wt_archive_bytes(archive, floats, bytes);
    for (size_t at = 0; at < bytes; at += sizeof(float)) {
        float value;
        memcpy(&value, (char *)floats + at, sizeof value);
        wt_archive_check(archive, fabsf(value) <= 4 * WT_MAX_COORDINATE, "a place on the table");
    }
}

// The centre of the rounded corner in the quarter of the table that a point is in.
static wt_vec2 corner_center(const wits_rink_def *rink, wt_vec2 at)
{
    float x = rink->length / 2 - rink->corner_radius, z = rink->width / 2 - rink->corner_radius;
    return wt_v2(at.x < 0 ? -x : x, at.z < 0 ? -z : z);
}

static bool in_rink_corner(wt_vec2 at, wt_vec2 center)
{
    return (at.x - center.x) * center.x > 0 && (at.z - center.z) * center.z > 0;
}

wt_vec2 wt_rink_contain(const wits_rink_def *rink, wt_vec2 at, float radius)
{
    float x = rink->length / 2 - radius, z = rink->width / 2 - radius;
    wt_vec2 center = corner_center(rink, at);
    if (rink->corner_radius > radius && in_rink_corner(at, center))
        at = wt_add2(center, wt_limit2(wt_sub2(at, center), rink->corner_radius - radius));
    return wt_v2(wt_clamp(at.x, -x, x), wt_clamp(at.z, -z, z));
}

wt_vec2 wt_mallet_contain(const wits_rink_def *rink, wt_vec2 at, float sign)
{
    at.x = sign * wt_max(sign * at.x, rink->mallet_radius);
    return wt_rink_contain(rink, at, rink->mallet_radius);
}

// One that has passed the surface by rounding meets it at once.
static bool note_impact(wt_impact *first, float time, wt_vec2 normal)
{
    if (!(time < first->time))
        return false;
    *first = (wt_impact){wt_max(time, 0), normal};
    return true;
}

bool wt_meet_disc(wt_puck puck, wt_vec2 center, wt_vec2 velocity, float reach, wt_impact *first)
{
    wt_vec2 gap = wt_sub2(puck.at, center), closing = wt_sub2(puck.velocity, velocity);
    float approach = -wt_dot2(gap, closing), clear = wt_dot2(gap, gap) - reach * reach;
    float discriminant = approach * approach - wt_dot2(closing, closing) * clear;
    if (approach <= 1e-5f * reach || discriminant < 0)
        return false;
    float time = wt_max(clear / (approach + sqrtf(discriminant)), 0);
    return note_impact(first, time, wt_unit2(wt_along2(gap, closing, time)));
}

// Where the puck leaves the circle of a corner, from inside.
static bool meet_rink_corner(const wits_rink_def *rink, wt_puck puck, wt_vec2 center, wt_impact *first)
{
    wt_vec2 gap = wt_sub2(puck.at, center);
    float speed2 = wt_dot2(puck.velocity, puck.velocity), outwards = wt_dot2(gap, puck.velocity);
    float discriminant = outwards * outwards -
                         speed2 * (wt_dot2(gap, gap) - wt_square(rink->corner_radius - rink->puck_radius));
    if (speed2 < 1e-12f || discriminant < 0)
        return false;
    float time = wt_max((sqrtf(discriminant) - outwards) / speed2, 0);
    wt_vec2 out = wt_along2(gap, puck.velocity, time);
    return in_rink_corner(wt_add2(center, out), center) && wt_dot2(out, puck.velocity) > 0 &&
           note_impact(first, time, wt_scale2(wt_unit2(out), -1));
}

bool wt_meet_walls(const wits_rink_def *rink, wt_puck puck, wt_impact *first)
{
    wt_vec2 v = puck.velocity, sign = wt_v2(v.x < 0 ? -1 : 1, v.z < 0 ? -1 : 1);
    float end = rink->length / 2, post = rink->goal_width / 2;
    bool met = false;
    if (fabsf(v.z) > 1e-6f)
        met |= note_impact(first, (sign.z * (rink->width / 2 - rink->puck_radius) - puck.at.z) / v.z,
                           wt_v2(0, -sign.z));
    if (fabsf(v.x) > 1e-6f) {
        float time = wt_max((sign.x * (end - rink->puck_radius) - puck.at.x) / v.x, 0);
        met |= fabsf(puck.at.z + v.z * time) >= post && note_impact(first, time, wt_v2(-sign.x, 0));
    }
    for (uint32_t i = 0; i < 4; i++) {
        wt_vec2 quarter = wt_v2(i & 1 ? end : -end, i & 2 ? post : -post);
        met |= wt_meet_disc(puck, quarter, wt_v2(0, 0), rink->puck_radius, first);
        met |= rink->corner_radius > rink->puck_radius &&
               meet_rink_corner(rink, puck, corner_center(rink, quarter), first);
    }
    return met;
}

void wt_puck_bounce(const wits_rink_def *rink, wt_puck *puck, wt_vec2 normal, wt_vec2 surface, float bounce)
{
    // It always leaves at a slight angle, or it would follow a rounded corner in ever smaller hops.
    wt_vec2 relative = wt_sub2(puck->velocity, surface);
    float into = -wt_dot2(relative, normal), away = wt_max(bounce * into, 0.1f * wt_length2(relative));
    puck->velocity = wt_limit2(wt_along2(puck->velocity, normal, into + away), rink->puck_speed);
}

wt_puck wt_puck_fly(const wits_rink_def *rink, wt_puck puck, float seconds)
{
    for (uint32_t bounces = 0; bounces < 8; bounces++) {
        wt_impact first = {.time = seconds};
        bool met = wt_meet_walls(rink, puck, &first);
        wt_vec2 to = wt_along2(puck.at, puck.velocity, first.time);
        if (wt_puck_in_goal(rink, to)) {
            float line = to.x < 0 ? -rink->length / 2 : rink->length / 2;
            float share = wt_puck_in_goal(rink, puck.at) ? 0 : (line - puck.at.x) / (to.x - puck.at.x);
            return (wt_puck){wt_v2(line, wt_mix(puck.at.z, to.z, share)), puck.velocity};
        }
        puck.at = to;
        if (!met)
            break;
        wt_puck_bounce(rink, &puck, first.normal, wt_v2(0, 0), rink->wall_bounce);
        seconds -= first.time;
    }
    return puck;
}
