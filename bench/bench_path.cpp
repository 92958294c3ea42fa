// Paths beside Detour, with their quality beside their time. `bench_path NAME` runs one case.
//
// Both sides get the same pairs of points, which both can join, and both are timed from two points to
// corners: the nearest ground at each end, the search, and the corners. Lengths are compared with
// wits's exact search, so Detour's excess also holds what
// its own bake lost or gained.
#include "measure.h"
#include "peer_recast.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/path_oracles.h"

#include <wits/host/import.h>
#include <wits/path.h>

#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

namespace
{

constexpr int ROUNDS = 5;
constexpr int MOST_POLYGONS = 4096;
constexpr float ROAD_COST = 0.5f;
constexpr float SEARCH_BOX[3] = {2, 1, 2}; // low enough to miss the tops of walls

wits_error failure;

/// One level, as both libraries have baked it. It takes the level over.
class Course
{
  public:
    Course(wits_level *level, float radius, const std::vector<wits_bounds> &roads = {})
    {
        wits_bake_def def = wits_default_bake_def();
        def.radius = radius;
        def.min_island_area = radius > 0 ? def.min_island_area : 0;
        bench_must(wits_navmesh_bake(nullptr, level, &def, &navmesh, &failure));
        bench_must(wits_pathfinder_create(nullptr, &finder, &failure));
        RecastSettings settings;
        settings.radius = radius;
        for (wits_bounds road : roads)
            settings.volumes.push_back({road, 1});
        peer_mesh = recast_bake(recast_input(level), settings);
        peer.init(peer_mesh.navmesh.get(), 65535);
        peer_filter.setAreaCost(1, ROAD_COST);
        wits_level_destroy(level);
    }
    Course(const Course &) = delete;
    ~Course()
    {
        wits_pathfinder_destroy(finder);
        wits_navmesh_destroy(navmesh);
    }

    wits_path find(const map_query &query, bool exact)
    {
        wits_path_def def = {sizeof def, query.from, query.to, exact};
        wits_path path = {};
        path.size = sizeof path;
        bench_must(wits_path_find(finder, navmesh, nullptr, &def, &path, &failure));
        wits_path_corners(finder, corners, MOST_POLYGONS, nullptr);
        return path;
    }

    /// Whether Detour's path is complete.
    bool peer_find(const map_query &query, int options = 0)
    {
        dtPolyRef first, last;
        float from[3], to[3];
        int count = 0;
        peer.findNearestPoly(&query.from.x, SEARCH_BOX, &peer_filter, &first, from);
        peer.findNearestPoly(&query.to.x, SEARCH_BOX, &peer_filter, &last, to);
        peer_count = 0;
        if (!first || !last)
            return false;
        peer.findPath(first, last, from, to, &peer_filter, corridor, &count, MOST_POLYGONS);
        peer.findStraightPath(from, to, corridor, count, &peer_points->x, nullptr, peer_polygons, &peer_count,
                              MOST_POLYGONS, options);
        return count > 0 && corridor[count - 1] == last;
    }

    double peer_cost(const map_query &query)
    {
        peer_find(query, DT_STRAIGHTPATH_AREA_CROSSINGS);
        double cost = 0;
        for (int i = 0; i + 1 < peer_count; i++) {
            unsigned char area = 0;
            peer_mesh.navmesh->getPolyArea(peer_polygons[i], &area);
            wits_vec3 a = peer_points[i], b = peer_points[i + 1];
            cost += std::hypot(a.x - b.x, a.z - b.z) * peer_filter.getAreaCost(area);
        }
        return cost;
    }

    wits_vec3 random_point()
    {
        wits_spot spot;
        bench_must(wits_navmesh_random_point(navmesh, nullptr, &random, &spot, &failure));
        return spot.at;
    }

    /// Random pairs that both can join, or that neither can and that start on the widest ground.
    std::vector<map_query> draw_queries(size_t count, bool reachable = true)
    {
        std::vector<map_query> queries;
        while (queries.size() < count) {
            map_query query = {random_point(), random_point(), 0};
            wits_path path = find(query, true);
            query.length = path.cost;
            if (path.status == (reachable ? WITS_PATH_COMPLETE : WITS_PATH_PARTIAL) &&
                path.length > (reachable ? 2 : 20) && peer_find(query) == reachable)
                queries.push_back(query);
        }
        return queries;
    }

    wits_navmesh *navmesh = nullptr;
    dtNavMeshQuery peer;
    dtQueryFilter peer_filter;
    wits_random random = {0x853c49e6748fea9b, 0xda3e39cb94b95bdb};
    dtPolyRef corridor[MOST_POLYGONS] = {};

  private:
    wits_pathfinder *finder = nullptr;
    wits_corner corners[MOST_POLYGONS] = {};
    RecastMesh peer_mesh;
    dtPolyRef peer_polygons[MOST_POLYGONS] = {};
    wits_vec3 peer_points[MOST_POLYGONS] = {};
    int peer_count = 0;
};

using Job = std::function<void(const map_query &)>;

/// Microseconds a query for each job: the best of several rounds, in which the jobs take turns.
std::vector<double> time_jobs(const std::vector<map_query> &queries, const std::vector<Job> &jobs)
{
    std::vector<double> best(jobs.size(), INFINITY);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < jobs.size(); i++) {
            double started = thread_seconds();
            for (const map_query &query : queries)
                jobs[i](query);
            best[i] = std::min(best[i], (thread_seconds() - started) * 1e6 / (double)queries.size());
        }
    }
    return best;
}

void print_excess(std::vector<double> excess)
{
    summary all = summarize(excess.data(), (uint32_t)excess.size());
    std::printf(" %7.3f %6.2f", 100 * all.mean, 100 * all.p99);
}

/// Each query's `length` is the cost to compare with.
void compare_paths(const char *name, Course &course, const std::vector<map_query> &queries)
{
    std::vector<double> fast, exact, peer;
    std::vector<map_query> shared;
    for (const map_query &query : queries) {
        if (query.length < 1)
            continue;
        fast.push_back(course.find(query, false).cost / query.length - 1);
        exact.push_back(course.find(query, true).cost / query.length - 1);
        if (course.peer_find(query)) {
            peer.push_back(course.peer_cost(query) / query.length - 1);
            shared.push_back(query);
        }
    }
    std::vector<double> times =
        time_jobs(shared, {[&](const map_query &query) { course.peer_find(query); },
                           [&](const map_query &query) { course.find(query, false); },
                           [&](const map_query &query) { course.find(query, true); }});
    std::printf("%-14s %5zu | %8.1f", name, shared.size(), times[0]);
    print_excess(peer);
    std::printf(" | %8.1f %6.2fx", times[1], times[0] / times[1]);
    print_excess(fast);
    std::printf(" | %8.1f %6.2fx", times[2], times[0] / times[2]);
    print_excess(exact);
    std::printf("\n");
    std::fflush(stdout);
}

void print_pair(const char *what, const std::vector<double> &times)
{
    std::printf("  %-18s | %8.2f %14s | %8.2f %6.2fx\n", what, times[0], "", times[1], times[0] / times[1]);
}

/// A walk is of 10 m, and both sides first find the ground where it starts.
void compare_small_queries(Course &course)
{
    std::vector<map_query> walks;
    for (int i = 0; i < 20000; i++) {
        wits_vec3 from = course.random_point();
        float angle = wits_random_float(&course.random, 0, 6.2831853f);
        from.y += 0.3f;
        walks.push_back({from, {from.x + 10 * std::cos(angle), from.y, from.z + 10 * std::sin(angle)}, 0});
    }
    dtPolyRef polygon;
    float nearest[3], share, normal[3];
    int count;
    wits_spot spot;
    auto peer_nearest = [&](const map_query &walk) {
        course.peer.findNearestPoly(&walk.from.x, SEARCH_BOX, &course.peer_filter, &polygon, nearest);
    };
    auto peer_walk = [&](const map_query &walk) {
        peer_nearest(walk);
        course.peer.raycast(polygon, nearest, &walk.to.x, &course.peer_filter, &share, normal,
                            course.corridor, &count, MOST_POLYGONS);
    };
    auto our_nearest = [&](const map_query &walk) {
        wits_navmesh_nearest(course.navmesh, nullptr, walk.from, &spot, nullptr);
    };
    auto our_walk = [&](const map_query &walk) {
        wits_navmesh_walk(course.navmesh, nullptr, walk.from, walk.to, &spot, nullptr);
    };
    print_pair("nearest point", time_jobs(walks, {peer_nearest, our_nearest}));
    print_pair("straight walk", time_jobs(walks, {peer_walk, our_walk}));
}

wits_level *import_level(const char *path)
{
    wits_level *level;
    bench_must(wits_level_create(nullptr, &level, &failure));
    bench_must(wits_level_import(level, path, nullptr, &failure));
    return level;
}

/// Roads 4 m wide both ways, `apart` from each other and half that from the sides.
std::vector<wits_bounds> lay_roads(wits_level *level, float side, float apart)
{
    bench_must(wits_level_set_area(level, "road", ROAD_COST, nullptr, &failure));
    std::vector<wits_bounds> roads;
    for (int i = 0; ((float)i + 0.5f) * apart < side; i++) {
        float middle = ((float)i + 0.5f) * apart;
        roads.push_back({{middle - 2, -50, 0}, {middle + 2, 50, side}});
        roads.push_back({{0, -50, middle - 2}, {side, 50, middle + 2}});
    }
    for (wits_bounds road : roads) {
        wits_volume_def def = wits_default_volume_def();
        std::snprintf(def.area, sizeof def.area, "road");
        def.at = {(road.min.x + road.max.x) / 2, 0, (road.min.z + road.max.z) / 2};
        def.sides = {road.max.x - road.min.x, 100, road.max.z - road.min.z};
        bench_must(wits_level_add_volume(level, &def, nullptr, &failure));
    }
    return roads;
}

wits_level *make_level(bool town)
{
    test_mesh mesh = {};
    if (town)
        mesh_town(&mesh, 1000);
    else
        mesh_boxes(&mesh);
    return mesh_to_level(&mesh, nullptr);
}

void run_town(const char *name)
{
    Course course(make_level(true), 0.5f);
    compare_paths(name, course, course.draw_queries(500));
    print_pair("unreachable goal", time_jobs(course.draw_queries(500, false),
                                             {[&](const map_query &query) { course.peer_find(query); },
                                              [&](const map_query &query) { course.find(query, false); }}));
    compare_small_queries(course);
}

void run_boxes(const char *name)
{
    Course course(make_level(false), 0.5f);
    compare_paths(name, course, course.draw_queries(2000));
}

void run_nav_test(const char *name)
{
    const char *path = find_data("levels/nav_test.obj");
    if (!path) {
        std::printf("%-14s skipped: the public data is absent\n", name);
        return;
    }
    Course course(import_level(path), 0.5f);
    compare_paths(name, course, course.draw_queries(5000));
    compare_small_queries(course);
}

void run_map(const char *name)
{
    std::string stem = std::string("maps/") + name;
    const char *map = find_data((stem + ".map").c_str());
    const char *scenario = find_data((stem + ".euclid.scen").c_str());
    scenario = scenario ? scenario : find_data((stem + ".euclid-derived.scen").c_str());
    if (!map || !scenario) {
        std::printf("%-14s skipped: the public data is absent\n", name);
        return;
    }
    uint32_t count;
    map_query *queries = read_map_queries(scenario, &count);
    Course course(import_level(map), 0);
    // The published points are corners of cells, and on walls, which Recast's ground keeps clear of.
    double worst = 0;
    std::vector<map_query> middles;
    for (uint32_t i = 0; i < count; i++) {
        map_query query = queries[i];
        worst = std::max(worst, std::abs(course.find(query, true).length - query.length) /
                                    std::max(query.length, 1.0));
        query.from = {query.from.x + 0.5f, 0, query.from.z + 0.5f};
        query.to = {query.to.x + 0.5f, 0, query.to.z + 0.5f};
        query.length = course.find(query, true).length;
        middles.push_back(query);
    }
    compare_paths(name, course, middles);
    std::printf("  exact paths miss the %u published lengths by at most %.4f%%\n", count, 100 * worst);
    std::free(queries);
}

/// Costs are compared with Dijkstra's search over cells of a quarter of a metre.
void run_boxes_with_roads(const char *name)
{
    wits_level *level = make_level(false);
    Course course(level, 0.5f, lay_roads(level, 150, 50));
    cost_grid *grid = cost_grid_build(course.navmesh, 150, 0.25f);
    std::vector<map_query> queries;
    for (int source = 0; source < 10; source++) {
        wits_vec3 from = cost_grid_random(grid, &course.random);
        cost_grid_search(grid, from);
        for (int goal = 0; goal < 50; goal++) {
            wits_vec3 to = cost_grid_random(grid, &course.random);
            if (std::isfinite(cost_grid_at(grid, to)))
                queries.push_back({from, to, cost_grid_at(grid, to)});
        }
    }
    cost_grid_free(grid);
    compare_paths(name, course, queries);
}

/// Costs are compared with the finer search.
void run_town_with_roads(const char *name)
{
    wits_level *level = make_level(true);
    Course course(level, 0.5f, lay_roads(level, 1000, 100));
    compare_paths(name, course, course.draw_queries(100));
}

} // namespace

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*run)(const char *name);
    } cases[] = {
        {"town", run_town},
        {"boxes", run_boxes},
        {"nav_test", run_nav_test},
        {"arena", run_map},
        {"den520d", run_map},
        {"Berlin_0_256", run_map},
        {"32room_000", run_map},
        {"AcrosstheCape", run_map},
        {"boxes_roads", run_boxes_with_roads},
        {"town_roads", run_town_with_roads},
    };
    std::printf("Microseconds a query, speed against Detour, and excess cost in per cent (mean, p99)\n");
    std::printf("%-14s %5s | %-23s | %-31s | %s\n", "level", "pairs", "Detour", "wits", "wits, exact");
    int ran = 0;
    for (const auto &one : cases) {
        if (argc < 2 ||
            std::any_of(argv + 1, argv + argc, [&](char *word) { return !std::strcmp(word, one.name); })) {
            one.run(one.name);
            ran++;
        }
    }
    if (ran == 0)
        std::fprintf(stderr, "there is no case \"%s\"\n", argv[1]);
    return ran == 0 ? 2 : 0;
}
