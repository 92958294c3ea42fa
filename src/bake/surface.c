// Reading a tile's heights.
#include "bake/tile.h"

// A patch, and where it lies.
typedef struct patch_square {
    wt_patch patch;
    float x, z, side;
} patch_square;

static patch_square root_square(const wt_tile *tile, const wt_surface *surface)
{
    wt_patch patch = surface->root == WT_NONE ? (wt_patch){{0}} : tile->patches.items[surface->root];
    return (patch_square){patch, (float)surface->origin.x, (float)surface->origin.z,
                          (float)(1u << surface->shift)};
}

static bool square_is_split(patch_square square)
{
    return square.patch.corners[0] == WT_PATCH_SPLIT && square.side > 1;
}

static patch_square child_square(const wt_tile *tile, patch_square square, uint32_t right, uint32_t up)
{
    float half = square.side / 2;
    return (patch_square){tile->patches.items[wt_patch_children(square.patch) + right + 2 * up],
                          square.x + half * (float)right, square.z + half * (float)up, half};
}

static float height_in_square(const wt_surface *surface, wt_lattice lattice, patch_square square, float x,
                              float z)
{
    float u = wt_clamp((x - square.x) / square.side, 0, 1), v = wt_clamp((z - square.z) / square.side, 0, 1);
    float above = wt_patch_height(square.patch, u, v) * (float)(WT_PATCH_UNITS * lattice.unit);
    return wt_clamp(wt_plane_height(surface, x, z) + above, surface->low, surface->high);
}

// The bits of a place's offset from the origin are the way down to its leaf.
static patch_square leaf_square(const wt_tile *tile, const wt_surface *surface, float x, float z)
{
    const wt_patch *patches = tile->patches.items, *patch = patches + surface->root;
    uint32_t side = 1u << surface->shift;
    int32_t across = (int32_t)wt_clamp(x - (float)surface->origin.x, 0, (float)(int32_t)(side - 1));
    int32_t up = (int32_t)wt_clamp(z - (float)surface->origin.z, 0, (float)(int32_t)(side - 1));
    while (patch->corners[0] == WT_PATCH_SPLIT && side > 1) {
        side /= 2;
        patch = patches + wt_patch_children(*patch) + ((across & side) != 0) + 2 * ((up & side) != 0);
    }
    return (patch_square){*patch, (float)surface->origin.x + (float)(int32_t)(across & (0 - side)),
                          (float)surface->origin.z + (float)(int32_t)(up & (0 - side)), (float)(int32_t)side};
}

float wt_tile_height(const wt_tile *tile, wt_lattice lattice, uint32_t surface, float x, float z)
{
    const wt_surface *s = &tile->surfaces.items[surface];
    if (s->root == WT_NONE)
        return wt_clamp(wt_plane_height(s, x, z), s->low, s->high);
    return height_in_square(s, lattice, leaf_square(tile, s, x, z), x, z);
}

enum {
    COVER_FAN = 12,  // corners that are covered at a time
    COVER_ROOM = 24, // for those, and for what clipping adds
};

typedef struct cover_piece {
    wt_vec2 points[COVER_ROOM];
    uint32_t count;
} cover_piece;

typedef struct cover_job {
    const wt_tile *tile;
    wt_lattice lattice;
    const wt_surface *surface;
    wt_ground_triangle *emit;
    void *context;
} cover_job;

// The part of a piece that lies past `at` (or before it) along z (or x).
static cover_piece clip_cover_piece(const cover_piece *piece, bool along_z, float at, bool past)
{
    cover_piece kept = {.count = 0};
    for (uint32_t i = 0; i < piece->count && kept.count + 2 <= COVER_ROOM; i++) {
        wt_vec2 a = piece->points[i], b = piece->points[(i + 1) % piece->count];
        float from = (along_z ? a.z : a.x) - at, to = (along_z ? b.z : b.x) - at;
        if (past ? from >= 0 : from <= 0)
            kept.points[kept.count++] = a;
        if (from * to < 0) {
            wt_vec2 cut = wt_mix2(a, b, from / (from - to));
            kept.points[kept.count++] = along_z ? wt_v2(cut.x, at) : wt_v2(at, cut.z);
        }
    }
    return kept;
}

static void cover_square(const cover_job *job, patch_square square, const cover_piece *piece)
{
    if (piece->count < 3)
        return;
    if (square_is_split(square)) {
        for (uint32_t up = 0; up < 2; up++) {
            cover_piece row = clip_cover_piece(piece, true, square.z + square.side / 2, up);
            for (uint32_t right = 0; right < 2; right++) {
                cover_piece part = clip_cover_piece(&row, false, square.x + square.side / 2, right);
                cover_square(job, child_square(job->tile, square, right, up), &part);
            }
        }
        return;
    }
    const wt_vec2 *p = piece->points;
    wits_vec3 lifted[COVER_ROOM];
    for (uint32_t i = 0; i < piece->count; i++)
        lifted[i] = wt_lift(p[i], height_in_square(job->surface, job->lattice, square, p[i].x, p[i].z));
    for (uint32_t i = 2; i < piece->count; i++) {
        wt_vec2 a = wt_sub2(p[i - 1], p[0]), b = wt_sub2(p[i], p[0]);
        if ((double)a.x * b.z > (double)a.z * b.x)
            job->emit(job->context, lifted[0], lifted[i - 1], lifted[i]);
    }
}

void wt_tile_cover(const wt_tile *tile, wt_lattice lattice, uint32_t surface, const wt_point *outline,
                   uint32_t count, wt_ground_triangle *emit, void *context)
{
    cover_job job = {tile, lattice, &tile->surfaces.items[surface], emit, context};
    for (uint32_t next = 1; next + 1 < count; next += COVER_FAN - 2) {
        cover_piece piece = {{wt_v2((float)outline[0].x, (float)outline[0].z)}, 1};
        for (uint32_t i = next; i < count && piece.count < COVER_FAN; i++)
            piece.points[piece.count++] = wt_v2((float)outline[i].x, (float)outline[i].z);
        cover_square(&job, root_square(tile, job.surface), &piece);
    }
}
