// A box tree over triangles, whose leaves hold eight each, laid out for lanes.
#pragma once

#include "geometry/box_tree.h"

/// Five cache lines. An unused lane has WT_NONE and all zeros, which no ray hits.
typedef struct wt_triangle_pack {
    float corners[3][3][WT_TREE_WIDTH]; // by axis, corner and lane
    uint32_t triangles[WT_TREE_WIDTH];
} wt_triangle_pack;

/// It is one block with its arrays, for wt_free.
typedef struct wt_mesh_tree {
    wt_box_tree boxes;       // without ids
    wt_triangle_pack *packs; // of each leaf
    bool fitted;             // the owner clears it when the vertices move
} wt_mesh_tree;

/// Groups the triangles; fit it before use. Null when memory ran out.
wt_mesh_tree *wt_mesh_tree_create(wt_env *env, const wits_vec3 *vertices, const uint32_t *indices,
                                  uint32_t triangle_count);
/// Takes the triangles where they stand now.
void wt_mesh_tree_fit(wt_mesh_tree *tree, const wits_vec3 *vertices, const uint32_t *indices);

static inline wits_vec3 wt_pack_corner(const wt_triangle_pack *pack, uint32_t lane, uint32_t corner)
{
    return wt_v3(pack->corners[0][corner][lane], pack->corners[1][corner][lane],
                 pack->corners[2][corner][lane]);
}
