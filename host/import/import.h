// What the files of import/ share.
#pragma once

#include <wits/host/file.h>
#include <wits/host/import.h>

#include <assimp/scene.h>
#include <stdbool.h>

/// The deepest nesting of nodes that is read.
#define WH_MAX_NODE_DEPTH 256

typedef enum wh_level_format {
    WH_OBJ,
    WH_GLTF,
    WH_GLB,
    WH_FBX,
    WH_DAE,
    WH_PLY,
    WH_STL,
    WH_MAP,
    WH_NO_FORMAT,
} wh_level_format;

typedef struct wh_level_file {
    const char *path;
    wh_level_format format;
    wits_file content;
    wits_import_def def;
    uint64_t declared_triangles; // 0 where the format does not say
} wh_level_file;

/// assimp passes over much that is wrong in a file, and reads the rest as something else. Each of these finds
/// such faults first, with their place, and leaves `content` in a form that assimp reads rightly.
wits_status wh_vet_obj(wh_level_file *file, wits_error *error);
wits_status wh_vet_ply(wh_level_file *file, wits_error *error);
wits_status wh_vet_stl(wh_level_file *file, wits_error *error);
wits_status wh_vet_gltf(wh_level_file *file, wits_error *error);
wits_status wh_vet_fbx(wh_level_file *file, wits_error *error);
wits_status wh_vet_dae(wh_level_file *file, wits_error *error);

/// Triangulated, and with every index and coordinate checked. Free it with aiReleaseImport.
wits_status wh_read_with_assimp(const wh_level_file *file, const struct aiScene **scene, wits_error *error);
wits_status wh_add_scene_objects(wits_level *level, const wh_level_file *file, const struct aiScene *scene,
                                 wits_error *error);
wits_status wh_add_grid_map(wits_level *level, const wh_level_file *file, wits_error *error);

/// Goes through decoded text word by word. Start it as `{.line_start = text, .end = text, .line = 1}`.
typedef struct wh_words {
    char *line_start;
    char *word, *end; // the present word
    uint32_t line;
} wh_words;

/// False at the end of the line.
bool wh_next_word(wh_words *words);
/// False at the end of the text.
bool wh_next_line(wh_words *words);
bool wh_word_is(const wh_words *words, const char *word);
/// Fails as bad data at the present word, with: "word" `complaint`.
wits_status wh_fail_at_word(const wh_words *words, const char *complaint, wits_error *error);
/// Fails unless the present word is a number that a float can hold.
wits_status wh_word_number(const wh_words *words, double *number, wits_error *error);
/// Takes that many more words on this line, which must be numbers.
wits_status wh_take_numbers(wh_words *words, uint32_t count, wits_error *error);
