// Calling assimp. It gets the vetted bytes in place of the file, and no other file but a glTF's buffers.
#include "import/import.h"

#include "encoding.h"
#include "failure.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct open_file {
    struct aiFile calls; // first, so that assimp's pointer is ours
    wits_file content;
    size_t position;
    bool owned;
} open_file;

static size_t read_file(struct aiFile *handle, char *to, size_t size, size_t count)
{
    open_file *file = (open_file *)handle;
    size_t left = size ? ((size_t)file->content.size - file->position) / size : 0;
    count = count < left ? count : left;
    if (count)
        memcpy(to, file->content.bytes + file->position, count * size);
    file->position += count * size;
    return count;
}

static size_t tell_file(struct aiFile *handle)
{
    return ((open_file *)handle)->position;
}

static size_t size_of_file(struct aiFile *handle)
{
    return (size_t)((open_file *)handle)->content.size;
}

static aiReturn seek_file(struct aiFile *handle, size_t offset, enum aiOrigin origin)
{
    offset += origin == aiOrigin_CUR ? tell_file(handle) : origin == aiOrigin_END ? size_of_file(handle) : 0;
    if (offset > size_of_file(handle))
        return aiReturn_FAILURE;
    ((open_file *)handle)->position = offset;
    return aiReturn_SUCCESS;
}

// The name is relative to the level, and may have spaces and the like as %20.
static bool read_beside(const char *path, const char *name, wits_file *content)
{
    const char *slash = strrchr(path, '/');
    size_t used = slash ? (size_t)(slash + 1 - path) : 0;
    char *joined = calloc(used + strlen(name) + 1, 1);
    if (!joined)
        return false;
    memcpy(joined, path, used);
    for (; *name; name++) {
        bool escaped = name[0] == '%' && isxdigit((unsigned char)name[1]) && isxdigit((unsigned char)name[2]);
        joined[used++] = (char)(escaped         ? strtol((char[]){name[1], name[2], 0}, NULL, 16)
                                : *name == '\\' ? '/'
                                                : *name);
        name += escaped ? 2 : 0;
    }
    struct stat facts;
    bool read = stat(joined, &facts) == 0 && S_ISREG(facts.st_mode) &&
                wits_file_read(joined, content, NULL) == WITS_OK;
    free(joined);
    return read;
}

// The name by which assimp knows the level: one with no folder, and in no script that it could stumble on.
static const char *stand_in_name(const wh_level_file *level)
{
    static const char *const names[] = {"the level.obj", "the level.gltf", "the level.glb", "the level.fbx",
                                        "the level.dae", "the level.ply",  "the level.stl"};
    return names[level->format];
}

static struct aiFile *open_for_assimp(struct aiFileIO *files, const char *name, const char *mode)
{
    const wh_level_file *level = (const wh_level_file *)files->UserData;
    open_file *file = mode[0] == 'r' ? calloc(1, sizeof *file) : NULL;
    if (!file)
        return NULL;
    file->calls = (struct aiFile){
        .ReadProc = read_file, .TellProc = tell_file, .FileSizeProc = size_of_file, .SeekProc = seek_file};
    file->content = level->content;
    file->owned = strcmp(name, stand_in_name(level)) != 0;
    if (!file->owned || ((level->format == WH_GLTF || level->format == WH_GLB) &&
                         read_beside(level->path, name, &file->content)))
        return &file->calls;
    free(file);
    return NULL;
}

static void close_for_assimp(struct aiFileIO *files, struct aiFile *handle)
{
    (void)files;
    open_file *file = (open_file *)handle;
    if (file && file->owned)
        wits_file_free(&file->content);
    free(file);
}

static wits_status check_mesh(const struct aiMesh *mesh, wits_error *error)
{
    char name[WITS_NAME_SIZE];
    wh_copy_printable(name, sizeof name, mesh->mName.data);
    for (unsigned v = 0; v < mesh->mNumVertices; v++) {
        if (!mesh->mVertices || !isfinite(mesh->mVertices[v].x) || !isfinite(mesh->mVertices[v].y) ||
            !isfinite(mesh->mVertices[v].z))
            return wh_fail(error, WITS_BAD_DATA, "vertex %u of the mesh \"%s\" is not finite", v, name);
    }
    for (unsigned f = 0; f < mesh->mNumFaces; f++) {
        if (!mesh->mFaces || mesh->mFaces[f].mNumIndices == 0)
            return wh_fail(error, WITS_BAD_DATA, "face %u of the mesh \"%s\" has no corners", f, name);
        for (unsigned i = 0; i < mesh->mFaces[f].mNumIndices; i++) {
            if (mesh->mFaces[f].mIndices[i] >= mesh->mNumVertices)
                return wh_fail(error, WITS_BAD_DATA,
                               "face %u of the mesh \"%s\" names vertex %u, and there are %u", f, name,
                               mesh->mFaces[f].mIndices[i], mesh->mNumVertices);
        }
    }
    return WITS_OK;
}

static wits_status fail_as_assimp_did(wits_error *error)
{
    char cause[300];
    wh_copy_printable(cause, sizeof cause, aiGetErrorString());
    return wh_fail(error, WITS_BAD_DATA, "it is damaged or cut off: %s", cause);
}

static wits_status read_scene(const wh_level_file *file, const struct aiScene **scene, wits_error *error)
{
    struct aiFileIO files = {open_for_assimp, close_for_assimp, (aiUserData)file};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    *scene = aiImportFileExWithProperties(stand_in_name(file), 0, &files, settings);
    aiReleasePropertyStore(settings);
    if (!*scene)
        return fail_as_assimp_did(error);
    for (unsigned m = 0; m < (*scene)->mNumMeshes; m++)
        WH_TRY(check_mesh((*scene)->mMeshes[m], error));
    // Only now is it safe to follow the indices.
    *scene = aiApplyPostProcessing(*scene, aiProcess_Triangulate);
    return *scene ? WITS_OK : fail_as_assimp_did(error);
}

wits_status wh_read_with_assimp(const wh_level_file *file, const struct aiScene **scene, wits_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // assimp keeps its last error in a global
    pthread_mutex_lock(&lock);
    wits_status status = read_scene(file, scene, error);
    pthread_mutex_unlock(&lock);
    if (status != WITS_OK) {
        aiReleaseImport(*scene);
        *scene = NULL;
    }
    return status;
}
