// assimp drops a glTF face whose index is out of range, so the triangles of the scene are counted beforehand.
#include "import/import.h"

#include "failure.h"

#include <jansson.h>
#include <string.h>

enum {
    GLB_HEADER = 20, // with that of the first chunk
    MODE_TRIANGLES = 4,
    MODE_FAN = 6,
};

static json_t *item_of(const json_t *root, const char *array, const json_t *index)
{
    return json_is_integer(index)
               ? json_array_get(json_object_get(root, array), (size_t)json_integer_value(index))
               : NULL;
}

static uint64_t primitive_triangles(const json_t *root, const json_t *primitive)
{
    const json_t *mode = json_object_get(primitive, "mode"), *indices = json_object_get(primitive, "indices");
    const json_t *positions = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    json_int_t kind = mode ? json_integer_value(mode) : MODE_TRIANGLES;
    json_int_t corners = json_integer_value(
        json_object_get(item_of(root, "accessors", indices ? indices : positions), "count"));
    if (!positions || kind < MODE_TRIANGLES || kind > MODE_FAN || corners < 3)
        return 0;
    return (uint64_t)(kind == MODE_TRIANGLES ? corners / 3 : corners - 2);
}

static wits_status count_nodes(const json_t *root, const json_t *list, uint32_t depth, uint64_t *triangles,
                               wits_error *error)
{
    for (size_t n = 0; n < json_array_size(list); n++) {
        json_t *node = item_of(root, "nodes", json_array_get(list, n));
        if (depth == WH_MAX_NODE_DEPTH)
            return wh_fail(error, WITS_OVER_LIMIT, "its nodes are nested over %d deep", WH_MAX_NODE_DEPTH);
        if (!json_is_object(node) || json_object_get(node, " seen"))
            return wh_fail(error, WITS_BAD_DATA, "node %lld is missing, or has more than one parent",
                           (long long)json_integer_value(json_array_get(list, n)));
        if (json_object_set_new(node, " seen", json_true()) != 0)
            return wh_out_of_memory(error);
        const json_t *primitives =
            json_object_get(item_of(root, "meshes", json_object_get(node, "mesh")), "primitives");
        for (size_t p = 0; p < json_array_size(primitives); p++)
            *triangles += primitive_triangles(root, json_array_get(primitives, p));
        WH_TRY(count_nodes(root, json_object_get(node, "children"), depth + 1, triangles, error));
    }
    return WITS_OK;
}

static wits_status vet_document(const json_t *root, uint64_t *triangles, wits_error *error)
{
    const json_t *required = json_object_get(root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name &&
            (strstr(name, "meshopt") || strstr(name, "mesh_quantization") || strstr(name, "gpu_instancing")))
            return wh_fail(error, WITS_BAD_DATA, "it needs the extension %.60s; export it without", name);
    }
    size_t chosen = (size_t)json_integer_value(json_object_get(root, "scene"));
    const json_t *scene = json_array_get(json_object_get(root, "scenes"), chosen);
    return count_nodes(root, json_object_get(scene, "nodes"), 0, triangles, error);
}

wits_status wh_vet_gltf(wh_level_file *file, wits_error *error)
{
    wits_file *content = &file->content;
    bool binary = file->format == WH_GLB;
    uint32_t header[GLB_HEADER / 4] = {0}; // magic, version, length, length of the JSON, its tag
    if (binary) {
        memcpy(header, content->bytes, content->size < sizeof header ? (size_t)content->size : sizeof header);
        if (memcmp(header, "glTF", 4) != 0)
            return wh_fail(error, WITS_BAD_DATA, "a GLB file starts with \"glTF\"");
        if (header[2] > content->size || (uint64_t)header[3] + GLB_HEADER > content->size)
            return wh_fail(error, WITS_BAD_DATA, "it is cut off: it has %.0f bytes of %u",
                           (double)content->size, header[2] > GLB_HEADER ? header[2] : GLB_HEADER);
    } else {
        WH_TRY(wits_file_decode(content, error));
    }
    json_error_t fault;
    json_t *root =
        json_loadb(content->bytes + (binary ? GLB_HEADER : 0), binary ? header[3] : (size_t)content->size,
                   JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &fault);
    if (!root)
        return wh_fail_at(error, WITS_BAD_DATA, binary || fault.line < 0 ? 0 : (uint32_t)fault.line,
                          binary || fault.column < 0 ? 0 : (uint32_t)fault.column, "its JSON is damaged: %s",
                          fault.text);
    wits_status status = vet_document(root, &file->declared_triangles, error);
    json_decref(root);
    return status;
}
