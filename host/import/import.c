// Reading a level: its format by its extension, a check of its bytes, and then its objects.
#include "import/import.h"

#include "failure.h"

#include <assimp/cimport.h>
#include <string.h>

void wits_import_def_init(wits_import_def *def, uint32_t size)
{
    if (!def || size < sizeof def->size)
        return;
    memset(def, 0, size);
    def->size = size;
}

static wh_level_format format_of(const char *path)
{
    static const char *const extensions[WH_NO_FORMAT] = {".obj", ".gltf", ".glb", ".fbx",
                                                         ".dae", ".ply",  ".stl", ".map"};
    int format = 0;
    while (format < WH_NO_FORMAT && !wits_path_has_extension(path, extensions[format]))
        format++;
    return (wh_level_format)format;
}

wits_bool wits_is_level_file(const char *path)
{
    return format_of(path) != WH_NO_FORMAT;
}

static wits_status vet(wh_level_file *file, wits_error *error)
{
    const char *bytes = file->content.bytes;
    if (strspn(bytes, " \t\r\n") == file->content.size)
        return wh_fail(error, WITS_BAD_DATA, "the file is empty");
    if (strncmp(bytes, "version https://git-lfs", 23) == 0)
        return wh_fail(error, WITS_BAD_DATA, "it is only a pointer to a file in Git LFS; run `git lfs pull`");
    switch (file->format) {
    case WH_OBJ:
        return wh_vet_obj(file, error);
    case WH_GLTF:
    case WH_GLB:
        return wh_vet_gltf(file, error);
    case WH_PLY:
        return wh_vet_ply(file, error);
    case WH_STL:
        return wh_vet_stl(file, error);
    case WH_FBX:
        return wh_vet_fbx(file, error);
    case WH_DAE:
        return wh_vet_dae(file, error);
    default:
        return wits_file_decode(&file->content, error);
    }
}

static wits_status add_file(wits_level *level, wh_level_file *file, wits_error *error)
{
    WH_TRY(vet(file, error));
    if (file->format == WH_MAP)
        return wh_add_grid_map(level, file, error);
    const struct aiScene *scene;
    WH_TRY(wh_read_with_assimp(file, &scene, error));
    wits_file_free(&file->content);
    wits_status status = wh_add_scene_objects(level, file, scene, error);
    aiReleaseImport(scene);
    return status;
}

wits_status wits_level_import(wits_level *level, const char *path, const wits_import_def *def,
                              wits_error *error)
{
    if (!level || !path)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "%s is null", level ? "path" : "level");
    wh_level_file file = {.path = path, .format = format_of(path)};
    if (def && def->size < sizeof def->size)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "def has no size; start it with wits_import_def_init");
    if (def)
        memcpy(&file.def, def, def->size < sizeof *def ? def->size : sizeof *def);
    if (!(file.def.scale >= 0 && file.def.scale <= 1e9f))
        return wh_fail(error, WITS_INVALID_ARGUMENT, "scale is %g; it must be from 0 to 1e9", file.def.scale);
    if (file.def.up < WITS_UP_DECLARED || file.def.up > WITS_UP_Z)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "up is %d, which is no wits_up_axis", file.def.up);
    if (file.format == WH_NO_FORMAT)
        return wh_fail(error, WITS_BAD_DATA,
                       "a level's name must end in .obj, .gltf, .glb, .fbx, .dae, .ply, .stl or .map");
    WH_TRY(wits_file_read(path, &file.content, error));
    wits_status status = add_file(level, &file, error);
    wits_file_free(&file.content);
    return status;
}
