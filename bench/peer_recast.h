// Recast and Detour, set up as their own tiled sample does.
#pragma once

#include <wits/level.h>

#include <DetourNavMesh.h>

#include <memory>
#include <vector>

/// A level as Recast reads it.
struct RecastInput {
    std::vector<float> vertices;
    std::vector<int> indices;
};

RecastInput recast_input(const wits_level *level);

/// Ground inside the box takes the area, which is from 1 to 62. All other ground has RC_WALKABLE_AREA, 63.
struct RecastVolume {
    wits_bounds box;
    unsigned char area;
};

struct RecastSettings {
    float radius = 0.5f, height = 2, slope = 45, step = 0.4f;
    float cell = 1.0f / 6, cell_height = 0.1f;
    float min_island_area = 2;
    int tile_cells = 128;
    bool monotone = false; // otherwise, watershed
    std::vector<RecastVolume> volumes;
};

/// Every polygon has flags of 1.
struct RecastMesh {
    std::unique_ptr<dtNavMesh, void (*)(dtNavMesh *)> navmesh{nullptr, dtFreeNavMesh};
    size_t polygons = 0, bytes = 0;
};

/// It ends the program if Recast fails.
RecastMesh recast_bake(const RecastInput &input, const RecastSettings &settings = {});
