// Handing out blocks for paths.
#include "crowd/route_blocks.h"

enum {
    SMALLEST_ROUTE_BLOCK = 2, // corners; each size is twice the last
    ROUTE_BLOCK_SLACK = 3,    // a block this many sizes too large is given up for a smaller one
};

static uint64_t corners_in_block(uint32_t size)
{
    return (uint64_t)SMALLEST_ROUTE_BLOCK << size;
}

static wt_route_corner *take_route_block(wt_route_blocks *blocks, uint32_t size)
{
    wt_route_corner *corners = blocks->spare[size];
    if (!corners)
        return WT_TAKE(&blocks->arena, wt_route_corner, (size_t)corners_in_block(size));
    memcpy(&blocks->spare[size], corners, sizeof(void *));
    return corners;
}

wt_route_corner *wt_route_block_fit(wt_route_blocks *blocks, wt_route_block *block, uint32_t count,
                                    const wt_route_corner *tail, uint32_t kept)
{
    WT_ASSERT(kept <= count);
    wt_route_block old = *block, fitted = {NULL, 0};
    while (corners_in_block(fitted.size) < count)
        fitted.size++;
    if (old.corners && old.size >= fitted.size && old.size < fitted.size + ROUTE_BLOCK_SLACK)
        fitted = old;
    else if (fitted.size >= WT_ROUTE_BLOCK_SIZES || !(fitted.corners = take_route_block(blocks, fitted.size)))
        return NULL;
    if (kept > 0)
        memmove(fitted.corners + count - kept, tail, kept * sizeof *tail);
    if (old.corners && old.corners != fitted.corners) {
        memcpy(old.corners, &blocks->spare[old.size], sizeof(void *));
        blocks->spare[old.size] = old.corners;
    }
    *block = fitted;
    return fitted.corners;
}
