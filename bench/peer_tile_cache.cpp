#include "peer_tile_cache.h"

#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <DetourTileCacheBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace
{

constexpr int tile_cells = 64, radius_cells = 3, border_cells = radius_cells + 3, height_cells = 20,
              climb_cells = 4;
constexpr float cell = 1.0f / 6, cell_height = 0.1f, tile_size = tile_cells * cell, radius = 0.5f;

void bench_must(bool worked, const char *what)
{
    if (worked)
        return;
    std::fprintf(stderr, "DetourTileCache failed at %s\n", what);
    std::exit(1);
}

struct PlainCopy : dtTileCacheCompressor {
    int maxCompressedSize(const int size) override
    {
        return size;
    }

    dtStatus compress(const unsigned char *from, const int size, unsigned char *to, const int,
                      int *written) override
    {
        std::memcpy(to, from, size);
        *written = size;
        return DT_SUCCESS;
    }

    dtStatus decompress(const unsigned char *from, const int size, unsigned char *to, const int room,
                        int *written) override
    {
        return compress(from, size, to, room, written);
    }
};

struct LinearAllocator : dtTileCacheAlloc {
    std::vector<char> memory = std::vector<char>(4 << 20);
    size_t used = 0;

    void reset() override
    {
        used = 0;
    }
    void free(void *) override
    {
    }

    void *alloc(const size_t size) override
    {
        size_t start = used;
        used += (size + 15) / 16 * 16;
        return used <= memory.size() ? &memory[start] : nullptr;
    }
};

struct FlagEveryPolygon : dtTileCacheMeshProcess {
    void process(dtNavMeshCreateParams *params, unsigned char *, unsigned short *flags) override
    {
        std::fill_n(flags, params->polyCount, 1);
    }
};

} // namespace

struct TileCachePeer::State {
    PlainCopy compressor;
    LinearAllocator allocator;
    FlagEveryPolygon process;
    dtTileCache cache;
    dtNavMesh navmesh;
    dtNavMeshQuery query;
    float low[3] = {}, high[3] = {};
    int columns = 0, rows = 0;

    std::vector<std::vector<int>> bin_triangles(const RecastInput &input) const;
    void add_layers(const RecastInput &input, const std::vector<int> &indices, int x, int z);
    void add_layer(const rcHeightfieldLayer &layer, int x, int z, int index);
    void settle();
};

std::vector<std::vector<int>> TileCachePeer::State::bin_triangles(const RecastInput &input) const
{
    std::vector<std::vector<int>> bins(columns * rows);
    for (size_t t = 0; t < input.indices.size(); t += 3) {
        const int *corners = &input.indices[t];
        int first[3] = {}, last[3] = {};
        for (int axis : {0, 2}) {
            auto [least, most] =
                std::minmax({input.vertices[3 * corners[0] + axis], input.vertices[3 * corners[1] + axis],
                             input.vertices[3 * corners[2] + axis]});
            first[axis] = std::max(int((least - low[axis] - border_cells * cell) / tile_size), 0);
            last[axis] = std::min(int((most - low[axis] + border_cells * cell) / tile_size),
                                  (axis ? rows : columns) - 1);
        }
        for (int z = first[2]; z <= last[2]; z++)
            for (int x = first[0]; x <= last[0]; x++)
                bins[z * columns + x].insert(bins[z * columns + x].end(), corners, corners + 3);
    }
    return bins;
}

void TileCachePeer::State::add_layer(const rcHeightfieldLayer &layer, int x, int z, int index)
{
    dtTileCacheLayerHeader header = {};
    header.magic = DT_TILECACHE_MAGIC;
    header.version = DT_TILECACHE_VERSION;
    header.tx = x;
    header.ty = z;
    header.tlayer = index;
    rcVcopy(header.bmin, layer.bmin);
    rcVcopy(header.bmax, layer.bmax);
    header.width = layer.width;
    header.height = layer.height;
    header.minx = layer.minx;
    header.maxx = layer.maxx;
    header.miny = layer.miny;
    header.maxy = layer.maxy;
    header.hmin = layer.hmin;
    header.hmax = layer.hmax;
    unsigned char *data = nullptr;
    int size = 0;
    bench_must(dtStatusSucceed(dtBuildTileCacheLayer(&compressor, &header, layer.heights, layer.areas,
                                                     layer.cons, &data, &size)) &&
                   dtStatusSucceed(cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr)),
               "adding a layer");
}

void TileCachePeer::State::add_layers(const RecastInput &input, const std::vector<int> &indices, int x, int z)
{
    rcContext context(false);
    const int side = tile_cells + 2 * border_cells, count = int(indices.size() / 3),
              vertices = int(input.vertices.size() / 3);
    const float from[3] = {low[0] + x * tile_size - border_cells * cell, low[1],
                           low[2] + z * tile_size - border_cells * cell};
    const float to[3] = {from[0] + side * cell, high[1], from[2] + side * cell};
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcHeightfieldLayerSet layers;
    std::vector<unsigned char> areas(count);
    rcMarkWalkableTriangles(&context, 45, input.vertices.data(), vertices, indices.data(), count,
                            areas.data());
    bench_must(rcCreateHeightfield(&context, solid, side, side, from, to, cell, cell_height) &&
                   rcRasterizeTriangles(&context, input.vertices.data(), vertices, indices.data(),
                                        areas.data(), count, solid, climb_cells),
               "rasterising");
    rcFilterLowHangingWalkableObstacles(&context, climb_cells, solid);
    rcFilterLedgeSpans(&context, height_cells, climb_cells, solid);
    rcFilterWalkableLowHeightSpans(&context, height_cells, solid);
    bench_must(rcBuildCompactHeightfield(&context, height_cells, climb_cells, solid, open) &&
                   rcErodeWalkableArea(&context, radius_cells, open) &&
                   rcBuildHeightfieldLayers(&context, open, border_cells, height_cells, layers),
               "making layers");
    for (int i = 0; i < layers.nlayers; i++)
        add_layer(layers.layers[i], x, z, i);
    bench_must(dtStatusSucceed(cache.buildNavMeshTilesAt(x, z, &navmesh)), "building a tile");
}

void TileCachePeer::State::settle()
{
    for (bool done = false; !done;)
        bench_must(dtStatusSucceed(cache.update(0, &navmesh, &done)), "an update");
}

TileCachePeer::TileCachePeer(const RecastInput &input) : state(new State)
{
    State &own = *state;
    rcCalcBounds(input.vertices.data(), int(input.vertices.size() / 3), own.low, own.high);
    own.columns = int(std::ceil((own.high[0] - own.low[0]) / tile_size));
    own.rows = int(std::ceil((own.high[2] - own.low[2]) / tile_size));
    const int most_tiles = 1 << 15; // with 7 bits for polygons, all that its references have room for
    dtTileCacheParams cache = {{own.low[0], own.low[1], own.low[2]},
                               cell,
                               cell_height,
                               tile_cells,
                               tile_cells,
                               2,
                               radius,
                               0.4f,
                               1.3f,
                               most_tiles,
                               128};
    dtNavMeshParams navmesh = {{own.low[0], own.low[1], own.low[2]}, tile_size, tile_size, most_tiles, 128};
    bench_must(dtStatusSucceed(own.cache.init(&cache, &own.allocator, &own.compressor, &own.process)) &&
                   dtStatusSucceed(own.navmesh.init(&navmesh)) &&
                   dtStatusSucceed(own.query.init(&own.navmesh, 64)),
               "starting");
    std::vector<std::vector<int>> bins = own.bin_triangles(input);
    for (int i = 0; i < own.columns * own.rows; i++)
        own.add_layers(input, bins[i], i % own.columns, i / own.columns);
}

TileCachePeer::~TileCachePeer() = default;

// It does not widen obstacles by the agent's radius, so its users do.
dtObstacleRef TileCachePeer::add_crate(wits_vec3 center, wits_vec3 sides, float radians)
{
    const float at[3] = {center.x, center.y, center.z},
                half[3] = {sides.x / 2 + radius, sides.y / 2 + radius, sides.z / 2 + radius};
    dtObstacleRef crate = 0;
    bench_must(dtStatusSucceed(state->cache.addBoxObstacle(at, half, radians, &crate)), "adding a crate");
    state->settle();
    return crate;
}

void TileCachePeer::remove_crate(dtObstacleRef crate)
{
    bench_must(dtStatusSucceed(state->cache.removeObstacle(crate)), "removing a crate");
    state->settle();
}

bool TileCachePeer::covers(wits_vec3 point) const
{
    const float at[3] = {point.x, point.y, point.z}, half[3] = {0.01f, 1, 0.01f};
    float nearest[3];
    dtPolyRef polygon = 0;
    dtQueryFilter filter;
    state->query.findNearestPoly(at, half, &filter, &polygon, nearest);
    return polygon != 0 && std::hypot(nearest[0] - at[0], nearest[2] - at[2]) < 0.01f;
}
