// A box tree over triangles, whose leaves hold eight each, laid out for lanes.
#pragma once

#include "geometry/box_tree.h"

/// Unused lanes are all zeros, which no ray hits.
typedef struct wt_triangle_pack {
    float corners[3][3][WT_TREE_WIDTH]; // by axis, corner and lane
} wt_triangle_pack;

typedef struct wt_mesh_tree {
    wt_box_tree boxes;       // its ids are triangles
    wt_triangle_pack *packs; // of each leaf
    bool fitted;             // the owner clears it when the vertices move
} wt_mesh_tree;

/// Groups the triangles; fit it before use. Null when memory ran out.
wt_mesh_tree *wt_mesh_tree_create(wt_env *env, const wits_vec3 *vertices, const uint32_t *indices,
                                  uint32_t triangle_count);
/// Takes the triangles where they stand now.
void wt_mesh_tree_fit(wt_mesh_tree *tree, const wits_vec3 *vertices, const uint32_t *indices);
/// `tree` may be null.
void wt_mesh_tree_destroy(wt_env *env, wt_mesh_tree *tree);
