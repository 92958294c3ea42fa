#include "geometry/shape.h"

const uint32_t wt_box_triangles[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};

wits_quat wt_unit_quat(wits_quat rotation)
{
    wits_quat q = rotation;
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (!(length > 1e-12f))
        return (wits_quat){0, 0, 0, 1};
    return (wits_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

wt_shape wt_box_shape(wits_vec3 center, wits_vec3 sides, wits_quat rotation)
{
    wits_quat turn = wt_unit_quat(rotation);
    return (wt_shape){
        .center = center,
        .axes = {wt_rotate(turn, wt_v3(1, 0, 0)), wt_rotate(turn, wt_v3(0, 1, 0)),
                 wt_rotate(turn, wt_v3(0, 0, 1))},
        .half = {sides.x / 2, sides.y / 2, sides.z / 2},
    };
}

wt_shape wt_capsule_shape(wits_vec3 center, float radius, float height, wits_quat rotation)
{
    wt_shape shape = wt_box_shape(center, wt_v3(0, wt_max(height - 2 * radius, 0), 0), rotation);
    shape.radius = radius;
    return shape;
}

wits_vec3 wt_shape_corner(const wt_shape *shape, uint32_t corner)
{
    wits_vec3 offset = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++)
        offset = wt_along3(offset, shape->axes[i], corner >> i & 1 ? shape->half[i] : -shape->half[i]);
    return wt_add3(shape->center, offset);
}

wits_bounds wt_shape_bounds(const wt_shape *shape)
{
    wits_vec3 reach = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        wits_vec3 axis = shape->axes[i];
        reach = wt_along3(reach, wt_v3(fabsf(axis.x), fabsf(axis.y), fabsf(axis.z)), shape->half[i]);
    }
    return wt_bounds_widen(wt_bounds_around(shape->center, reach), shape->radius);
}

// The way from the shape's inner box to the point: exactly zero inside that box.
static wits_vec3 beyond_inner_box(const wt_shape *shape, wits_vec3 point)
{
    wits_vec3 offset = wt_sub3(point, shape->center), beyond = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        float along = wt_dot3(offset, shape->axes[i]);
        beyond = wt_along3(beyond, shape->axes[i], along - wt_clamp(along, -shape->half[i], shape->half[i]));
    }
    return beyond;
}

bool wt_shape_contains(const wt_shape *shape, wits_vec3 point)
{
    wits_vec3 beyond = beyond_inner_box(shape, point);
    return wt_dot3(beyond, beyond) <= wt_square(shape->radius);
}

wits_vec3 wt_shape_nearest(const wt_shape *shape, wits_vec3 point)
{
    wits_vec3 beyond = beyond_inner_box(shape, point);
    float distance = wt_length3(beyond);
    return distance <= shape->radius ? point : wt_along3(point, beyond, shape->radius / distance - 1);
}

// The box's three half sides from above, in order of angle over half a turn. Those too short to see are
// left out, and parallel ones are joined.
static uint32_t flat_half_sides(const wt_shape *shape, wt_vec2 sides[3])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        wt_vec2 side = wt_scale2(wt_flat(shape->axes[i]), shape->half[i]);
        if (wt_length2(side) <= 1e-5f * wt_max(shape->half[i], 1))
            continue;
        if (side.z < 0 || (side.z == 0 && side.x < 0))
            side = wt_scale2(side, -1);
        uint32_t place = 0;
        while (place < count && fabsf(wt_cross2(wt_unit2(sides[place]), wt_unit2(side))) > 1e-5f)
            place++;
        if (place < count) {
            sides[place] = wt_along2(sides[place], side, wt_dot2(sides[place], side) < 0 ? -1 : 1);
            continue;
        }
        for (count++; place > 0 && wt_cross2(sides[place - 1], side) < 0; place--)
            sides[place] = sides[place - 1];
        sides[place] = side;
    }
    return count;
}

// A box's shadow is the sum of three segments, so its outline takes each once forwards and once back.
uint32_t wt_shape_outline(const wt_shape *shape, wt_vec2 outline[8])
{
    wt_vec2 sides[3], offset = {0, 0}, center = wt_flat(shape->center);
    uint32_t count = flat_half_sides(shape, sides);
    for (uint32_t i = 0; i < count; i++)
        offset = wt_sub2(offset, sides[i]);
    outline[0] = center;
    for (uint32_t i = 0; i < count; i++) {
        outline[i] = wt_add2(center, offset);
        outline[count + i] = wt_sub2(center, offset);
        offset = wt_along2(offset, sides[i], 2);
    }
    return wt_max_uint(2 * count, 1);
}

// A segment in a shape's own frame, in doubles since a long ray may meet a small shape.
typedef struct shape_segment {
    double start[3], way[3];
} shape_segment;

static bool cast_at_box(const wt_shape *box, const shape_segment *segment, float *share, wits_vec3 *normal)
{
    double enter = 0, leave = 1;
    for (uint32_t i = 0; i < 3; i++) {
        double start = segment->start[i], way = segment->way[i];
        if (way == 0) {
            if (fabs(start) > box->half[i])
                return false;
            continue;
        }
        double face = way > 0 ? -box->half[i] : box->half[i];
        double first = (face - start) / way, last = (-face - start) / way;
        if (first > enter) {
            enter = first;
            *normal = wt_scale3(box->axes[i], way > 0 ? -1 : 1);
        }
        leave = last < leave ? last : leave;
    }
    if (enter > leave)
        return false;
    *share = (float)enter;
    return true;
}

// Where the segment enters a ball at that height on the y axis, or with `y_weight` 0 a cylinder round the
// axis. It is 2 for a miss.
static double enter_round(const shape_segment *segment, double height, double y_weight, double radius)
{
    const double *start = segment->start, *way = segment->way;
    double y = (start[1] - height) * y_weight, climb = way[1] * y_weight;
    double a = way[0] * way[0] + climb * climb + way[2] * way[2];
    double b = start[0] * way[0] + y * climb + start[2] * way[2];
    double c = start[0] * start[0] + y * y + start[2] * start[2] - radius * radius;
    if (b >= 0 || b * b < a * c)
        return 2;
    double root = c / (sqrt(b * b - a * c) - b);
    return root < 0 ? 0 : root < 2 ? root : 2;
}

static bool cast_at_capsule(const wt_shape *capsule, const shape_segment *segment, float *share)
{
    double half = capsule->half[1];
    double enter = enter_round(segment, 0, 0, capsule->radius);
    if (fabs(segment->start[1] + enter * segment->way[1]) > half)
        enter = 2;
    for (int end = -1; end <= 1; end += 2) {
        double ball = enter_round(segment, end * half, 1, capsule->radius);
        enter = ball < enter ? ball : enter;
    }
    *share = (float)enter;
    return enter <= 1;
}

bool wt_shape_cast(const wt_shape *shape, wits_vec3 from, wits_vec3 to, float *share, wits_vec3 *normal)
{
    wits_vec3 start = wt_sub3(from, shape->center), way = wt_sub3(to, from);
    wits_vec3 back = wt_unit3(wt_scale3(way, -1));
    *normal = wt_dot3(back, back) > 0 ? back : wt_v3(0, 1, 0);
    *share = 0;
    shape_segment segment;
    for (uint32_t i = 0; i < 3; i++) {
        segment.start[i] = wt_dot3(start, shape->axes[i]);
        segment.way[i] = wt_dot3(way, shape->axes[i]);
    }
    if (shape->radius == 0)
        return cast_at_box(shape, &segment, share, normal);
    if (wt_shape_contains(shape, from))
        return true;
    if (!cast_at_capsule(shape, &segment, share))
        return false;
    *normal = wt_unit3(beyond_inner_box(shape, wt_along3(from, way, *share)));
    return true;
}
