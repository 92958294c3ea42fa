// What the tests of paths share.
#pragma once

#include "base/math.h"
#include "support/check.h"
#include "support/levels.h"

#include <wits/path.h>

enum {
    MOST_CORNERS = 1024
};

/// A level, its navmesh, and the last path that was found on it.
typedef struct fixture {
    wits_level *level;
    wits_navmesh *navmesh;
    wits_pathfinder *finder;
    wits_filter filter;
    bool storeys; // set it if the ground is not flat; it must then have one cost
    wits_path path;
    wits_corner corners[MOST_CORNERS];
} fixture;

/// Starts with the mesh, which is freed, as its level. Add to that, and then bake.
fixture *fixture_open(test_mesh *mesh);
/// A `tile` of 0 is the default.
void fixture_bake(fixture *test, float radius, float tile);
void fixture_bake_with(fixture *test, const wits_bake_def *def);
void fixture_close(fixture *test);

/// Gives the ground in a rectangle an area, and returns the area's number.
uint32_t paint_area(fixture *test, const char *name, float cost, float x0, float z0, float x1, float z1);
wits_obstacle add_carver(fixture *test, const char *name, wits_shape shape, wits_vec3 at, wits_vec3 sides);
wits_link_def link_between(wits_vec3 from, wits_vec3 to);

static inline wits_vec3 ground_at(float x, float z)
{
    return wt_v3(x, 0, z);
}

/// Finds a path with the fixture's filter, and checks that it can be walked and that its figures are true.
const wits_path *find_path(fixture *test, wits_vec3 from, wits_vec3 to, bool exact);
/// A random point of the filter's ground below that height.
wits_vec3 random_ground(fixture *test, wits_random *random, float ceiling);
