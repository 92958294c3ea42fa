#include "geometry/mesh_tree.h"

// A walk mostly waits for memory, so packs start on cache lines and no row of a node lies across two.
static wt_mesh_tree *lay_out_mesh_tree(wt_env *env, const wt_box_tree *built)
{
    const size_t line = 64;
    uint32_t leaves = built->ids.count / WT_TREE_WIDTH, nodes = built->nodes.count;
    uint64_t bytes = sizeof(wt_mesh_tree) + line + (uint64_t)leaves * sizeof(wt_triangle_pack) +
                     (uint64_t)nodes * sizeof(wt_tree_node);
    wt_mesh_tree *tree = bytes <= SIZE_MAX ? wt_alloc(env, (size_t)bytes, 1) : NULL;
    if (!tree)
        return NULL;
    char *arrays = (char *)(tree + 1);
    tree->packs = (wt_triangle_pack *)(arrays + (line - (uintptr_t)arrays % line) % line);
    tree->boxes.nodes.items = (wt_tree_node *)(tree->packs + leaves);
    tree->boxes.nodes.count = nodes;
    memcpy(tree->boxes.nodes.items, built->nodes.items, nodes * sizeof(wt_tree_node));
    for (uint32_t leaf = 0; leaf < leaves; leaf++)
        memcpy(tree->packs[leaf].triangles, built->ids.items + (size_t)leaf * WT_TREE_WIDTH,
               sizeof tree->packs->triangles);
    return tree;
}

wt_mesh_tree *wt_mesh_tree_create(wt_env *env, const wits_vec3 *vertices, const uint32_t *indices,
                                  uint32_t triangle_count)
{
    wt_tree_item *items = wt_alloc_raw(env, triangle_count, sizeof *items);
    for (uint32_t t = 0; items && t < triangle_count; t++) {
        const uint32_t *corners = indices + 3 * (size_t)t;
        items[t] = wt_tree_item_of(
            wt_bounds_of_triangle(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]), t);
    }
    wt_box_tree boxes = {0};
    bool built = items && wt_box_tree_build(env, &boxes, items, triangle_count, WT_TREE_WIDTH);
    wt_free(env, items);
    wt_mesh_tree *tree = built ? lay_out_mesh_tree(env, &boxes) : NULL;
    wt_box_tree_free(env, &boxes);
    return tree;
}

typedef struct mesh_fitting {
    wt_mesh_tree *tree;
    const wits_vec3 *vertices;
    const uint32_t *indices;
} mesh_fitting;

static wits_bounds fill_triangle_pack(void *context, uint32_t leaf)
{
    const mesh_fitting *mesh = context;
    wt_triangle_pack *pack = &mesh->tree->packs[leaf];
    const uint32_t *triangles = pack->triangles;
    wits_bounds box = wt_no_bounds();
    for (uint32_t lane = 0; lane < WT_TREE_WIDTH && triangles[lane] != WT_NONE; lane++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            wits_vec3 point = mesh->vertices[mesh->indices[3 * (size_t)triangles[lane] + corner]];
            pack->corners[0][corner][lane] = point.x;
            pack->corners[1][corner][lane] = point.y;
            pack->corners[2][corner][lane] = point.z;
            box = wt_bounds_with(box, point);
        }
    }
    return wt_tree_margin(box);
}

void wt_mesh_tree_fit(wt_mesh_tree *tree, const wits_vec3 *vertices, const uint32_t *indices)
{
    wt_box_tree_fit(&tree->boxes, fill_triangle_pack, &(mesh_fitting){tree, vertices, indices});
    tree->fitted = true;
}
