// Putting down a 2 m crate and taking it away, beside DetourTileCache. `bench carve boxes` runs one level.
#include "measure.h"
#include "peer_tile_cache.h"
#include "support/levels.h"

#include <wits/navmesh.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace
{

constexpr uint32_t crate_count = 2000;
constexpr wits_vec3 crate_sides = {2, 2, 2};

struct Crate {
    wits_vec3 ground, center;
    float radians;
};

struct Tally {
    std::vector<double> adding, removing; // microseconds
    uint32_t carved = 0;                  // crates with no ground left under them
};

std::vector<Crate> scatter_crates(const wits_navmesh *navmesh)
{
    wits_random random;
    wits_random_seed(&random, 1, 0);
    std::vector<Crate> crates;
    for (uint32_t i = 0; i < crate_count; i++) {
        wits_spot spot;
        bench_must(wits_navmesh_random_point(navmesh, nullptr, &random, &spot, &bench_error));
        crates.push_back({spot.at, {spot.at.x, spot.at.y + 1, spot.at.z}, wits_random_float(&random, 0, 3)});
    }
    return crates;
}

template <typename Work> double microseconds(Work work)
{
    double start = thread_seconds();
    work();
    return (thread_seconds() - start) * 1e6;
}

// Returns by how much the ground beside the crate moved.
float time_wits(wits_level *level, wits_navmesh *navmesh, const Crate &crate, Tally &tally)
{
    wits_obstacle_def def = wits_default_obstacle_def();
    def.at = crate.center;
    def.sides = crate_sides;
    def.rotation = {0, std::sin(crate.radians / 2), 0, std::cos(crate.radians / 2)};
    def.carve = 1;
    wits_obstacle obstacle = 0;
    tally.adding.push_back(microseconds([&] {
        bench_must(wits_level_add_obstacle(level, &def, &obstacle, &bench_error));
        bench_must(wits_navmesh_update(navmesh, level, 0, &bench_error));
    }));
    wits_filter near = wits_default_filter();
    near.snap = 1;
    wits_vec3 beside = {crate.ground.x + 2.1f, crate.ground.y, crate.ground.z};
    float carved = 0, whole = 0;
    tally.carved += wits_navmesh_height(navmesh, &near, crate.ground, &carved, nullptr) != WITS_OK;
    bool has_ground = wits_navmesh_height(navmesh, &near, beside, &carved, nullptr) == WITS_OK;
    tally.removing.push_back(microseconds([&] {
        bench_must(wits_level_remove_obstacle(level, obstacle, &bench_error));
        bench_must(wits_navmesh_update(navmesh, level, 0, &bench_error));
    }));
    has_ground = has_ground && wits_navmesh_height(navmesh, &near, beside, &whole, nullptr) == WITS_OK;
    return has_ground ? std::fabs(carved - whole) : 0;
}

void time_peer(TileCachePeer &peer, const Crate &crate, Tally &tally)
{
    dtObstacleRef obstacle = 0;
    tally.adding.push_back(
        microseconds([&] { obstacle = peer.add_crate(crate.center, crate_sides, crate.radians); }));
    tally.carved += !peer.covers(crate.ground);
    tally.removing.push_back(microseconds([&] { peer.remove_crate(obstacle); }));
}

void print_row(const char *level, const char *work, std::vector<double> &ours, std::vector<double> &theirs)
{
    summary wits = summarize(ours.data(), crate_count), peer = summarize(theirs.data(), crate_count);
    std::printf("%-6s %-7s %8.1f %8.1f %14.1f %8.1f %7.2fx\n", level, work, wits.mean, wits.p99, peer.mean,
                peer.p99, peer.mean / wits.mean);
}

void measure(const char *name, test_mesh *triangles)
{
    wits_level *level = mesh_to_level(triangles, nullptr);
    wits_navmesh *navmesh = nullptr;
    bench_must(wits_navmesh_bake(nullptr, level, nullptr, &navmesh, &bench_error));
    TileCachePeer peer(recast_input(level));
    Tally ours, theirs;
    float moved = 0;
    for (const Crate &crate : scatter_crates(navmesh)) {
        moved = std::fmax(moved, time_wits(level, navmesh, crate, ours));
        time_peer(peer, crate, theirs);
    }
    bench_must(wits_navmesh_validate(navmesh, &bench_error));
    print_row(name, "add", ours.adding, theirs.adding);
    print_row(name, "remove", ours.removing, theirs.removing);
    std::printf(
        "       of %u crates wits carved %u and the tile cache %u; wits moved no height by over %.4f m\n",
        crate_count, ours.carved, theirs.carved, moved);
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

} // namespace

int main(int argc, char **argv)
{
    bool boxes = argc < 2 || std::strcmp(argv[1], "boxes") == 0,
         town = argc < 2 || std::strcmp(argv[1], "town") == 0;
    if (!boxes && !town) {
        std::fprintf(stderr, "the levels are boxes and town\n");
        return 2;
    }
    std::printf("%-14s %8s %8s %14s %8s %8s\n", "us a crate", "wits", "p99", "tile cache", "p99", "speed");
    test_mesh triangles = {};
    if (boxes) {
        mesh_boxes(&triangles);
        measure("boxes", &triangles);
    }
    if (town) {
        triangles = {};
        mesh_town(&triangles, 1000);
        measure("town", &triangles);
    }
    return 0;
}
