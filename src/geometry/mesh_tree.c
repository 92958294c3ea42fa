#include "geometry/mesh_tree.h"

wt_mesh_tree *wt_mesh_tree_create(wt_env *env, const wits_vec3 *vertices, const uint32_t *indices,
                                  uint32_t triangle_count)
{
    wt_mesh_tree *tree = WT_NEW(env, wt_mesh_tree, 1);
    wt_tree_item *items = tree ? wt_alloc_raw(env, triangle_count, sizeof *items) : NULL;
    for (uint32_t t = 0; items && t < triangle_count; t++) {
        const uint32_t *corners = indices + 3 * (size_t)t;
        items[t] = wt_tree_item_of(
            wt_bounds_of_triangle(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]), t);
    }
    bool built = items && wt_box_tree_build(env, &tree->boxes, items, triangle_count, WT_TREE_WIDTH);
    wt_free(env, items);
    if (built)
        tree->packs = WT_NEW(env, wt_triangle_pack, tree->boxes.ids.count / WT_TREE_WIDTH);
    if (built && tree->packs)
        return tree;
    wt_mesh_tree_destroy(env, tree);
    return NULL;
}

typedef struct mesh_fitting {
    wt_mesh_tree *tree;
    const wits_vec3 *vertices;
    const uint32_t *indices;
} mesh_fitting;

static wits_bounds fill_triangle_pack(void *context, uint32_t leaf)
{
    const mesh_fitting *mesh = context;
    const uint32_t *triangles = mesh->tree->boxes.ids.items + (size_t)leaf * WT_TREE_WIDTH;
    wt_triangle_pack *pack = &mesh->tree->packs[leaf];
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

void wt_mesh_tree_destroy(wt_env *env, wt_mesh_tree *tree)
{
    if (!tree)
        return;
    wt_box_tree_free(env, &tree->boxes);
    wt_free(env, tree->packs);
    wt_free(env, tree);
}
