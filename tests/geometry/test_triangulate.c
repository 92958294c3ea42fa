#include "geometry/triangulate.h"

#include "base/sort.h"
#include "support/check.h"

static uint64_t draws;

static int32_t draw(int32_t below)
{
    return (int32_t)(wt_scramble(++draws) % (uint64_t)below);
}

static wt_point draw_point(int32_t reach)
{
    int32_t x = draw(2 * reach + 1) - reach;
    return (wt_point){x, draw(2 * reach + 1) - reach};
}

__extension__ typedef __int128 wide;

TEST(circles_are_exact_at_the_limit)
{
    for (int i = 0; i < 20000; i++) {
        // The corners of a rectangle share a circle.
        wt_point a = draw_point(WT_LATTICE_LIMIT - 1), c = draw_point(WT_LATTICE_LIMIT - 1),
                 nudge = draw_point(1);
        wt_point b = {c.x, a.z}, d = {a.x + nudge.x, c.z + nudge.z};
        wide exact = (wide)wt_point_dot(d, a, a) * wt_orient(d, b, c) +
                     (wide)wt_point_dot(d, b, b) * wt_orient(d, c, a) +
                     (wide)wt_point_dot(d, c, c) * wt_orient(d, a, b);
        if (wt_orient(a, b, c) > 0)
            assert_int_equal(wt_in_circle(a, b, c, d), exact > 0);
    }
}

TEST(both_segments_meet_the_pixel_of_their_crossing)
{
    for (int i = 0; i < 40000; i++) {
        int32_t reach = i % 2 ? 4 : WT_LATTICE_LIMIT;
        wt_point a = draw_point(reach), b = draw_point(reach), c = draw_point(reach), d = draw_point(reach);
        if (!wt_segments_cross(a, b, c, d))
            continue;
        wt_point p = wt_crossing(a, b, c, d);
        assert_true(wt_same_point(p, wt_crossing(d, c, a, b)));
        assert_true(wt_meets_pixel(a, b, p) && wt_meets_pixel(d, c, p));
    }
}

static wt_point corner_at(const wt_convex_mesh *mesh, wt_convex_polygon polygon, uint32_t i)
{
    return mesh->points[mesh->corners[polygon.first + i % polygon.count].point];
}

static void check_polygons(const wt_convex_mesh *mesh)
{
    for (uint32_t p = 0; p < mesh->polygon_count; p++) {
        wt_convex_polygon polygon = mesh->polygons[p];
        int64_t area = 0;
        for (uint32_t i = 0; i < polygon.count; i++) {
            wt_point a = corner_at(mesh, polygon, i), b = corner_at(mesh, polygon, i + 1);
            assert_true(wt_orient(a, b, corner_at(mesh, polygon, i + 2)) >= 0);
            area += wt_orient(corner_at(mesh, polygon, 0), a, b);
            uint32_t neighbor = mesh->corners[polygon.first + i].neighbor, twins = 0;
            if (neighbor == WT_NONE)
                continue;
            wt_convex_polygon other = mesh->polygons[neighbor];
            for (uint32_t j = 0; j < other.count; j++)
                twins += wt_same_point(corner_at(mesh, other, j), b) &&
                         wt_same_point(corner_at(mesh, other, j + 1), a) &&
                         mesh->corners[other.first + j].neighbor == p;
            assert_int_equal(twins, 1);
        }
        assert_true(area > 0);
    }
}

// Away from the segments, the polygons must hold what counting crossings gives.
static void check_value_at(const wt_convex_mesh *mesh, const wt_segment *segments, uint32_t count, wt_point p)
{
    int32_t wanted = 0, found = 0;
    for (uint32_t i = 0; i < count; i++) {
        wt_point a = segments[i].from, b = segments[i].to;
        double side = (double)wt_orient(a, b, p);
        if (side * side < 4 * (double)wt_point_dot(a, b, b))
            return;
        if ((a.z <= p.z) != (b.z <= p.z) && (side > 0) == (b.z > a.z))
            wanted += side > 0 ? segments[i].rise : -segments[i].rise;
    }
    for (uint32_t i = 0; i < mesh->polygon_count; i++) {
        int64_t least = INT64_MAX;
        for (uint32_t j = 0; j < mesh->polygons[i].count; j++) {
            int64_t side = wt_orient(corner_at(mesh, mesh->polygons[i], j),
                                     corner_at(mesh, mesh->polygons[i], j + 1), p);
            least = side < least ? side : least;
        }
        if (least == 0)
            return;
        found += least > 0 ? mesh->polygons[i].value : 0;
    }
    assert_int_equal(found, wanted > 0 ? wanted : 0);
}

TEST(tangled_loops_are_painted_by_their_winding)
{
    wt_env env;
    assert_ok(wt_env_init(&env, NULL, &test_error));
    wt_arena arena = {.env = &env};
    for (int round = 0; round < CASES(1200, 300); round++) {
        const int32_t reaches[] = {2, 8, 200, WT_LATTICE_LIMIT};
        int32_t reach = reaches[round % 4];
        wt_segment segments[40], backwards[40];
        uint32_t count = 0;
        for (int loops = 1 + draw(5); loops > 0; loops--) {
            int32_t sides = 1 + draw(7), rise = draw(7) - 2;
            wt_point start = draw_point(reach), at = start;
            for (int32_t i = 1; i <= sides; i++) {
                segments[count] = (wt_segment){at, i == sides ? start : draw_point(reach), rise, count};
                at = segments[count++].to;
            }
        }
        for (uint32_t i = 0; i < count; i++)
            backwards[i] = segments[count - 1 - i];
        wt_convex_mesh mesh, again;
        wt_arena_reset(&arena);
        assert_true(wt_triangulate(&arena, segments, count, &mesh));
        assert_true(wt_triangulate(&arena, backwards, count, &again));
        assert_int_equal(mesh.corner_count, again.corner_count);
        assert_memory_equal(mesh.corners, again.corners, mesh.corner_count * sizeof *mesh.corners);
        check_polygons(&mesh);
        for (int i = 0; i < 20; i++)
            check_value_at(&mesh, segments, count, draw_point(reach));
    }
    wt_arena_free(&arena);
}

TEST_MAIN(RUN(circles_are_exact_at_the_limit), RUN(both_segments_meet_the_pixel_of_their_crossing),
          RUN(tangled_loops_are_painted_by_their_winding))
