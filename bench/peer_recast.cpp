#include "peer_recast.h"

#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace
{

void require(bool done, const char *what)
{
    if (!done) {
        std::fprintf(stderr, "Recast could not %s\n", what);
        std::exit(1);
    }
}

template <class T> std::unique_ptr<T, void (*)(T *)> owned(T *object, void (*release)(T *))
{
    return {object, release};
}

rcConfig make_config(const RecastInput &input, const RecastSettings &settings)
{
    rcConfig config = {};
    config.cs = settings.cell;
    config.ch = settings.cell_height;
    config.walkableSlopeAngle = settings.slope;
    config.walkableHeight = int(std::ceil(settings.height / config.ch - 1e-3f));
    config.walkableClimb = int(std::floor(settings.step / config.ch + 1e-3f));
    config.walkableRadius = int(std::ceil(settings.radius / config.cs - 1e-3f));
    config.maxEdgeLen = int(12 / config.cs);
    config.maxSimplificationError = 1.3f;
    config.minRegionArea = int(settings.min_island_area / (config.cs * config.cs));
    config.mergeRegionArea = 20 * 20;
    config.maxVertsPerPoly = DT_VERTS_PER_POLYGON;
    config.tileSize = settings.tile_cells;
    config.borderSize = config.walkableRadius + 3;
    config.width = config.height = config.tileSize + 2 * config.borderSize;
    config.detailSampleDist = 6 * config.cs;
    config.detailSampleMaxError = config.ch;
    rcCalcBounds(input.vertices.data(), int(input.vertices.size() / 3), config.bmin, config.bmax);
    return config;
}

// The indices of the triangles that each tile reads.
std::vector<std::vector<int>> sort_into_tiles(const RecastInput &input, const rcConfig &config, int columns,
                                              int rows)
{
    std::vector<std::vector<int>> tiles(size_t(columns) * rows);
    float side = config.tileSize * config.cs, border = config.borderSize * config.cs;
    for (size_t i = 0; i < input.indices.size(); i += 3) {
        const int *triangle = &input.indices[i];
        int first[2], last[2];
        for (size_t k = 0; k < 2; k++) {
            auto at = [&](int corner) {
                return input.vertices[3 * size_t(triangle[corner]) + 2 * k] - config.bmin[2 * k];
            };
            first[k] = std::max(int((std::min({at(0), at(1), at(2)}) - border) / side), 0);
            last[k] =
                std::min(int((std::max({at(0), at(1), at(2)}) + border) / side), (k ? rows : columns) - 1);
        }
        for (int z = first[1]; z <= last[1]; z++)
            for (int x = first[0]; x <= last[0]; x++)
                tiles[z * columns + x].insert(tiles[z * columns + x].end(), triangle, triangle + 3);
    }
    return tiles;
}

void find_regions(rcContext *context, const RecastInput &input, const std::vector<int> &indices,
                  const RecastSettings &settings, const rcConfig &c, rcCompactHeightfield &compact)
{
    auto solid = owned(rcAllocHeightfield(), rcFreeHeightField);
    require(rcCreateHeightfield(context, *solid, c.width, c.height, c.bmin, c.bmax, c.cs, c.ch),
            "make a height field");
    int vertex_count = int(input.vertices.size() / 3), count = int(indices.size() / 3);
    std::vector<unsigned char> areas(count);
    rcMarkWalkableTriangles(context, c.walkableSlopeAngle, input.vertices.data(), vertex_count,
                            indices.data(), count, areas.data());
    require(rcRasterizeTriangles(context, input.vertices.data(), vertex_count, indices.data(), areas.data(),
                                 count, *solid, c.walkableClimb),
            "rasterise");
    rcFilterLowHangingWalkableObstacles(context, c.walkableClimb, *solid);
    rcFilterLedgeSpans(context, c.walkableHeight, c.walkableClimb, *solid);
    rcFilterWalkableLowHeightSpans(context, c.walkableHeight, *solid);
    require(rcBuildCompactHeightfield(context, c.walkableHeight, c.walkableClimb, *solid, compact),
            "compact");
    require(rcErodeWalkableArea(context, c.walkableRadius, compact), "erode");
    for (const RecastVolume &volume : settings.volumes)
        rcMarkBoxArea(context, &volume.box.min.x, &volume.box.max.x, volume.area, compact);
    require(settings.monotone
                ? rcBuildRegionsMonotone(context, compact, c.borderSize, c.minRegionArea, c.mergeRegionArea)
                : rcBuildDistanceField(context, compact) &&
                      rcBuildRegions(context, compact, c.borderSize, c.minRegionArea, c.mergeRegionArea),
            "find regions");
}

dtNavMeshCreateParams describe_tile(const rcPolyMesh &polygons, const rcPolyMeshDetail &detail,
                                    const RecastSettings &settings)
{
    dtNavMeshCreateParams p = {};
    p.verts = polygons.verts;
    p.vertCount = polygons.nverts;
    p.polys = polygons.polys;
    p.polyAreas = polygons.areas;
    p.polyFlags = polygons.flags;
    p.polyCount = polygons.npolys;
    p.nvp = polygons.nvp;
    p.detailMeshes = detail.meshes;
    p.detailVerts = detail.verts;
    p.detailVertsCount = detail.nverts;
    p.detailTris = detail.tris;
    p.detailTriCount = detail.ntris;
    p.walkableHeight = settings.height;
    p.walkableRadius = settings.radius;
    p.walkableClimb = settings.step;
    rcVcopy(p.bmin, polygons.bmin);
    rcVcopy(p.bmax, polygons.bmax);
    p.cs = settings.cell;
    p.ch = settings.cell_height;
    p.buildBvTree = true;
    return p;
}

struct TileData {
    unsigned char *bytes = nullptr;
    int size = 0, polygons = 0;
};

TileData bake_tile(const RecastInput &input, const std::vector<int> &indices, const RecastSettings &settings,
                   rcConfig c, int x, int z)
{
    for (int axis : {0, 2}) {
        c.bmin[axis] += float((axis ? z : x) * c.tileSize - c.borderSize) * c.cs;
        c.bmax[axis] = c.bmin[axis] + float(c.width) * c.cs;
    }
    rcContext context(false);
    auto compact = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    find_regions(&context, input, indices, settings, c, *compact);
    require(rcBuildContours(&context, *compact, c.maxSimplificationError, c.maxEdgeLen, *contours),
            "trace contours");
    if (contours->nconts == 0)
        return {};
    require(rcBuildPolyMesh(&context, *contours, c.maxVertsPerPoly, *polygons), "make polygons");
    require(rcBuildPolyMeshDetail(&context, *polygons, *compact, c.detailSampleDist, c.detailSampleMaxError,
                                  *detail),
            "sample heights");
    std::fill_n(polygons->flags, polygons->npolys, 1);
    dtNavMeshCreateParams params = describe_tile(*polygons, *detail, settings);
    params.tileX = x;
    params.tileY = z;
    TileData tile = {nullptr, 0, polygons->npolys};
    require(tile.polygons == 0 || dtCreateNavMeshData(&params, &tile.bytes, &tile.size), "pack a tile");
    return tile;
}

} // namespace

RecastInput recast_input(const wits_level *level)
{
    uint32_t count = 0;
    wits_level_objects(level, nullptr, 0, &count);
    std::vector<wits_object> objects(count);
    wits_level_objects(level, objects.data(), count, &count);
    RecastInput input;
    for (wits_object object : objects) {
        const wits_vec3 *vertices;
        const uint32_t *indices;
        uint32_t vertex_count, triangle_count, first = uint32_t(input.vertices.size() / 3);
        require(wits_level_object_mesh(level, object, &vertices, &vertex_count, &indices, &triangle_count,
                                       nullptr) == WITS_OK,
                "read the level");
        for (uint32_t i = 0; i < vertex_count; i++)
            input.vertices.insert(input.vertices.end(), {vertices[i].x, vertices[i].y, vertices[i].z});
        for (uint32_t i = 0; i < 3 * triangle_count; i++)
            input.indices.push_back(int(first + indices[i]));
    }
    return input;
}

RecastMesh recast_bake(const RecastInput &input, const RecastSettings &settings)
{
    rcConfig config = make_config(input, settings);
    int columns, rows;
    rcCalcGridSize(config.bmin, config.bmax, config.cs, &columns, &rows);
    columns = (columns + config.tileSize - 1) / config.tileSize;
    rows = (rows + config.tileSize - 1) / config.tileSize;

    dtNavMeshParams params = {};
    rcVcopy(params.orig, config.bmin);
    params.tileWidth = params.tileHeight = float(config.tileSize) * config.cs;
    params.maxTiles = int(dtNextPow2(columns * rows));
    params.maxPolys = (1 << 22) / params.maxTiles;
    RecastMesh mesh;
    mesh.navmesh.reset(dtAllocNavMesh());
    require(dtStatusSucceed(mesh.navmesh->init(&params)), "start a navmesh");

    std::vector<std::vector<int>> tiles = sort_into_tiles(input, config, columns, rows);
    for (int i = 0; i < columns * rows; i++) {
        TileData tile = tiles[i].empty()
                            ? TileData{}
                            : bake_tile(input, tiles[i], settings, config, i % columns, i / columns);
        require(!tile.bytes || dtStatusSucceed(mesh.navmesh->addTile(tile.bytes, tile.size, DT_TILE_FREE_DATA,
                                                                     0, nullptr)),
                "add a tile");
        mesh.polygons += tile.polygons;
        mesh.bytes += tile.size;
    }
    return mesh;
}
