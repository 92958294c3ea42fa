// Our checks of mesh files, without assimp, which follows them. Each input is tried in each format.
#include "fuzz/fuzz.h"
#include "import/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static wits_status (*const vets[])(wh_level_file *, wits_error *) = {
        [WH_OBJ] = wh_vet_obj, [WH_GLTF] = wh_vet_gltf, [WH_GLB] = wh_vet_gltf, [WH_FBX] = wh_vet_fbx,
        [WH_DAE] = wh_vet_dae, [WH_PLY] = wh_vet_ply,   [WH_STL] = wh_vet_stl};
    for (wh_level_format format = WH_OBJ; format <= WH_STL && size > 0; format++) {
        wh_level_file file = {
            .path = "level", .format = format, .content = {copy_of_input(bytes, size, 1), size}};
        vets[format](&file, &test_error);
        wits_file_free(&file.content);
    }
    return 0;
}
