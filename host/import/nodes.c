// From assimp's nodes to a level's objects, in metres and with y up.
#include "import/import.h"

#include "encoding.h"
#include "failure.h"
#include "list.h"

#include <assimp/material.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct transform {
    double rows[3][4];
} transform;

typedef struct node_walk {
    wits_level *level;
    const struct aiScene *scene;
    uint64_t triangles; // added so far
    WH_LIST(wits_object) added;

    // Of the present node. assimp gives most faces their own vertices, so those at one place are joined.
    WH_LIST(wits_vec3) vertices;
    WH_LIST(uint32_t) indices;
    WH_LIST(uint16_t) materials;
    WH_LIST(uint32_t) places; // open addressing: a vertex plus one
} node_walk;

static transform transform_of(const struct aiMatrix4x4 *m)
{
    return (transform){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

static transform combine(const transform *outer, const transform *inner)
{
    transform both = {0};
    for (int r = 0; r < 3; r++) {
        both.rows[r][3] = outer->rows[r][3];
        for (int c = 0; c < 4; c++) {
            for (int k = 0; k < 3; k++)
                both.rows[r][c] += outer->rows[r][k] * inner->rows[k][c];
        }
    }
    return both;
}

static bool mirrors(const transform *t)
{
    const double *a = t->rows[0], *b = t->rows[1], *c = t->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

static wits_vec3 transform_point(const transform *t, struct aiVector3D p)
{
    float out[3];
    for (int r = 0; r < 3; r++) {
        double value = t->rows[r][0] * p.x + t->rows[r][1] * p.y + t->rows[r][2] * p.z + t->rows[r][3];
        out[r] = (float)(value > 1e30 ? 1e30 : value < -1e30 ? -1e30 : value) + 0.0f;
    }
    return (wits_vec3){out[0], out[1], out[2]};
}

static double declared_number(const struct aiScene *scene, const char *key, double otherwise)
{
    const struct aiMetadata *facts = scene->mMetaData;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        const void *value = facts->mValues[i].mData;
        if (strcmp(facts->mKeys[i].data, key) != 0)
            continue;
        aiMetadataType type = facts->mValues[i].mType;
        if (type == AI_INT32)
            return *(const int32_t *)value;
        if (type == AI_FLOAT || type == AI_DOUBLE)
            return type == AI_FLOAT ? *(const float *)value : *(const double *)value;
    }
    return otherwise;
}

// The transform of the root node. The root of an FBX or a DAE has none of its own, but assimp keeps there
// some of what the file declares, and how much depends on its version.
static transform root_transform(const wh_level_file *file, const struct aiScene *scene)
{
    transform root = transform_of(&scene->mRootNode->mTransformation);
    double unit = 1, sign = 1, up = 1;
    if (file->format == WH_FBX) {
        unit = declared_number(scene, "UnitScaleFactor", 1) / 100;
        up = declared_number(scene, "UpAxis", 1);
        sign = declared_number(scene, "UpAxisSign", 1) < 0 ? -1 : 1;
    } else if (file->format == WH_DAE) {
        const double *y = root.rows[1];
        up = fabs(y[2]) > fabs(y[1]) ? 2 : fabs(y[0]) > fabs(y[1]) ? 0 : 1;
        unit = fabs(y[(int)up]);
        sign = y[(int)up] < 0 ? -1 : 1;
    }
    if (file->def.up != WITS_UP_DECLARED) {
        up = file->def.up == WITS_UP_Z ? 2 : 1;
        sign = 1;
    }
    double s = file->def.scale > 0 ? file->def.scale : unit, u = s * sign;
    transform frame = up == 2   ? (transform){{{s, 0, 0, 0}, {0, 0, u, 0}, {0, -u, 0, 0}}}
                      : up == 0 ? (transform){{{0, -u, 0, 0}, {u, 0, 0, 0}, {0, 0, s, 0}}}
                                : (transform){{{s, 0, 0, 0}, {0, u, 0, 0}, {0, 0, u, 0}}};
    return file->format == WH_FBX || file->format == WH_DAE ? frame : combine(&frame, &root);
}

static uint32_t join_vertex(node_walk *walk, wits_vec3 point)
{
    uint32_t bits[3];
    memcpy(bits, &point, sizeof bits);
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++)
        hash = (hash ^ hash >> 29 ^ bits[i]) * 0x9e3779b97f4a7c15u;
    size_t mask = walk->places.count - 1, place = (size_t)(hash >> 32) & mask;
    for (; walk->places.items[place]; place = (place + 1) & mask) {
        wits_vec3 known = walk->vertices.items[walk->places.items[place] - 1];
        if (known.x == point.x && known.y == point.y && known.z == point.z)
            return walk->places.items[place] - 1;
    }
    walk->vertices.items[walk->vertices.count++] = point;
    walk->places.items[place] = (uint32_t)walk->vertices.count;
    return (uint32_t)walk->vertices.count - 1;
}

static wits_status use_material(node_walk *walk, const struct aiMesh *mesh, wits_material_def *def,
                                uint32_t *material, wits_error *error)
{
    struct aiString name;
    *def = wits_default_material_def();
    if (mesh->mMaterialIndex < walk->scene->mNumMaterials &&
        aiGetMaterialString(walk->scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &name) ==
            aiReturn_SUCCESS &&
        strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0)
        wh_copy_printable(def->name, sizeof def->name, name.data);
    if (wits_level_find_material(walk->level, def->name, material, NULL) == WITS_OK)
        return WITS_OK;
    return wits_level_set_material(walk->level, def, material, error);
}

static void gather_triangles(node_walk *walk, const struct aiMesh *mesh, const transform *world,
                             uint32_t material)
{
    bool mirrored = mirrors(world);
    for (const struct aiFace *face = mesh->mFaces; face && face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices != 3)
            continue;
        for (int i = 0; i < 3; i++) {
            wits_vec3 corner = transform_point(world, mesh->mVertices[face->mIndices[mirrored ? 2 - i : i]]);
            walk->indices.items[walk->indices.count++] = join_vertex(walk, corner);
        }
        walk->materials.items[walk->materials.count++] = (uint16_t)material;
    }
}

static wits_status make_room(node_walk *walk, const struct aiNode *node, wits_error *error)
{
    size_t vertices = 0, faces = 0, places = 2;
    for (unsigned m = 0; m < node->mNumMeshes; m++) {
        if (node->mMeshes[m] >= walk->scene->mNumMeshes)
            return wh_fail(error, WITS_BAD_DATA, "a node names a mesh that is not there");
        vertices += walk->scene->mMeshes[node->mMeshes[m]]->mNumVertices;
        faces += walk->scene->mMeshes[node->mMeshes[m]]->mNumFaces;
    }
    if (walk->triangles + faces > WITS_MAX_OBJECT_TRIANGLES)
        return wh_fail(error, WITS_OVER_LIMIT, "it is over the limit of %d triangles",
                       WITS_MAX_OBJECT_TRIANGLES);
    while (places < 2 * vertices)
        places *= 2;
    if (!wh_list_reserve(&walk->vertices, vertices) || !wh_list_reserve(&walk->indices, 3 * faces) ||
        !wh_list_reserve(&walk->materials, faces) || !wh_list_reserve(&walk->places, places) ||
        !wh_list_reserve(&walk->added, walk->added.count + 1))
        return wh_out_of_memory(error);
    walk->vertices.count = walk->indices.count = walk->materials.count = 0;
    walk->places.count = places;
    memset(walk->places.items, 0, places * sizeof *walk->places.items);
    return WITS_OK;
}

static wits_status add_node_object(node_walk *walk, const struct aiNode *node, const transform *world,
                                   wits_error *error)
{
    for (int i = 0; i < 12; i++) {
        if (!isfinite(world->rows[i / 4][i % 4]))
            return wh_fail(error, WITS_BAD_DATA, "a node's transform is not finite");
    }
    WH_TRY(make_room(walk, node, error));
    wits_object_def def = wits_default_object_def();
    wh_copy_printable(def.name, sizeof def.name, node->mName.data);
    for (unsigned m = 0; m < node->mNumMeshes; m++) {
        const struct aiMesh *mesh = walk->scene->mMeshes[node->mMeshes[m]];
        wits_material_def made_of;
        uint32_t material;
        WH_TRY(use_material(walk, mesh, &made_of, &material, error));
        gather_triangles(walk, mesh, world, material);
        if (m == 0)
            memcpy(def.material, made_of.name, sizeof def.material);
    }
    if (walk->materials.count == 0)
        return WITS_OK;
    wits_error cause;
    wits_status status = wits_level_add_mesh(
        walk->level, &def, walk->vertices.items, (uint32_t)walk->vertices.count, walk->indices.items,
        (uint32_t)walk->materials.count, node->mNumMeshes > 1 ? walk->materials.items : NULL,
        &walk->added.items[walk->added.count], &cause);
    if (status != WITS_OK)
        return wh_fail(error, status == WITS_INVALID_ARGUMENT ? WITS_BAD_DATA : status, "in \"%s\", %.400s",
                       def.name, cause.message);
    walk->added.count++;
    walk->triangles += walk->materials.count;
    return WITS_OK;
}

static wits_status add_node(node_walk *walk, const struct aiNode *node, const transform *world,
                            uint32_t depth, wits_error *error)
{
    if (depth > WH_MAX_NODE_DEPTH)
        return wh_fail(error, WITS_OVER_LIMIT, "its nodes are nested over %d deep", WH_MAX_NODE_DEPTH);
    if (node->mNumMeshes)
        WH_TRY(add_node_object(walk, node, world, error));
    for (unsigned c = 0; c < node->mNumChildren; c++) {
        transform own = transform_of(&node->mChildren[c]->mTransformation), placed = combine(world, &own);
        WH_TRY(add_node(walk, node->mChildren[c], &placed, depth + 1, error));
    }
    return WITS_OK;
}

static wits_status add_all_nodes(node_walk *walk, const wh_level_file *file, wits_error *error)
{
    if (walk->scene->mRootNode) {
        transform root = root_transform(file, walk->scene);
        WH_TRY(add_node(walk, walk->scene->mRootNode, &root, 0, error));
    }
    if (walk->triangles < file->declared_triangles)
        return wh_fail(error, WITS_BAD_DATA, "%.0f of its %.0f triangles name a vertex that is not there",
                       (double)(file->declared_triangles - walk->triangles),
                       (double)file->declared_triangles);
    return walk->triangles ? WITS_OK : wh_fail(error, WITS_BAD_DATA, "it has no triangles");
}

wits_status wh_add_scene_objects(wits_level *level, const wh_level_file *file, const struct aiScene *scene,
                                 wits_error *error)
{
    node_walk walk = {.level = level, .scene = scene};
    wits_status status = add_all_nodes(&walk, file, error);
    while (status != WITS_OK && walk.added.count > 0)
        wits_level_remove_object(level, walk.added.items[--walk.added.count], NULL);
    free(walk.added.items);
    free(walk.vertices.items);
    free(walk.indices.items);
    free(walk.materials.items);
    free(walk.places.items);
    return status;
}
