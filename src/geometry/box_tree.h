// A tree of boxes, eight to a node, so that one pass of lanes tests a whole node.
//
// Building only groups the items. Fitting then gives the nodes their boxes, and may be repeated as the items
// move.
#pragma once

#include "base/array.h"
#include "geometry/bounds.h"

#define WT_TREE_WIDTH 8
/// A walk never has more children than this waiting.
#define WT_TREE_STACK 256
/// Set in a child that is a leaf's number and not a node's.
#define WT_TREE_LEAF 0x80000000u

typedef struct wt_tree_node {
    float planes[6][WT_TREE_WIDTH];   // least and greatest x, then y, then z
    uint32_t children[WT_TREE_WIDTH]; // WT_NONE where there is none, and then its box is empty
} wt_tree_node;

/// An item while building. The far corner is negated, so that one minimum of lanes joins two boxes.
typedef struct wt_tree_item {
    float box[7]; // least x, y, z; zero; minus the greatest x, y, z
    uint32_t id;
} wt_tree_item;

typedef WT_ARRAY(wt_tree_item) wt_tree_items;

/// A zeroed one is empty and ready.
typedef struct wt_box_tree {
    WT_ARRAY(wt_tree_node) nodes; // the root first, and each before its children
    wt_indices ids;               // `leaf_size` for each leaf, filled up with WT_NONE
} wt_box_tree;

static inline wt_tree_item wt_tree_item_of(wits_bounds box, uint32_t id)
{
    return (wt_tree_item){{box.min.x, box.min.y, box.min.z, 0, -box.max.x, -box.max.y, -box.max.z}, id};
}

static inline wits_bounds wt_tree_child_box(const wt_tree_node *node, uint32_t child)
{
    return (wits_bounds){{node->planes[0][child], node->planes[2][child], node->planes[4][child]},
                         {node->planes[1][child], node->planes[3][child], node->planes[5][child]}};
}

/// The box with room for the rounding of a ray test, so that no hit on what it holds falls outside it.
wits_bounds wt_tree_margin(wits_bounds box);

/// Groups the items, which it reorders. False when memory ran out. With leaves of one, it needs no more nodes
/// than items.
bool wt_box_tree_build(wt_env *env, wt_box_tree *tree, wt_tree_item *items, uint32_t count,
                       uint32_t leaf_size);

typedef wits_bounds wt_leaf_box(void *context, uint32_t leaf);

/// Returns the summed area of the nodes, which is what a walk costs.
float wt_box_tree_fit(wt_box_tree *tree, wt_leaf_box *leaf_box, void *context);
/// Of everything in the tree, as last fitted.
wits_bounds wt_box_tree_bounds(const wt_box_tree *tree);
void wt_box_tree_free(wt_env *env, wt_box_tree *tree);

/// The leaves that touch a box.
typedef struct wt_tree_overlap {
    const wt_box_tree *tree;
    wits_bounds box;
    uint32_t waiting, stack[WT_TREE_STACK];
} wt_tree_overlap;

void wt_tree_overlap_begin(wt_tree_overlap *walk, const wt_box_tree *tree, wits_bounds box);
/// WT_NONE after the last.
uint32_t wt_tree_overlap_next(wt_tree_overlap *walk);
