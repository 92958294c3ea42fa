// Scene files, and the other files that hold a world.
#pragma once

#include <wits/scene.h>

/// Reads YAML, and so JSON too, whose top is a map.
WITS_API wits_status wits_yaml_read(const char *path, wits_data **data, wits_error *error);
/// The same from UTF-8 text.
WITS_API wits_status wits_yaml_parse(const char *text, wits_data **data, wits_error *error);

/// A node as text, which the caller frees with wits_text_free. Null when memory ran out.
WITS_API char *wits_data_to_yaml(const wits_data *data, wits_node node);
WITS_API char *wits_data_to_json(const wits_data *data, wits_node node);
WITS_API void wits_text_free(char *text);

/// Whether the path ends in .yaml, .yml or .json.
WITS_API wits_bool wits_is_scene_file(const char *path);

// In the calls below, a fault in the scene's level file has the line of `level`, and names that file and its
// own line in the message.

/// Reads a scene with its level, bakes it, and gives the world at time zero.
WITS_API wits_status wits_scene_open(const wits_services *services, const char *path, uint64_t seed,
                                     wits_world **world, wits_error *error);
/// The same for a document that was read from `path`, and perhaps changed.
WITS_API wits_status wits_scene_build(const wits_services *services, const char *path, const wits_data *scene,
                                      uint64_t seed, wits_world **world, wits_error *error);
/// Adds to a level only the file that the scene's `level` names, if it names one.
WITS_API wits_status wits_scene_import(wits_level *level, const char *path, const wits_data *scene,
                                       wits_error *error);

/// Opens a scene, or a saved world, for which `seed` is ignored.
WITS_API wits_status wits_world_open(const wits_services *services, const char *path, uint64_t seed,
                                     wits_world **world, wits_error *error);
/// Writes a .wits file. A failure leaves the old one whole.
WITS_API wits_status wits_world_write(const wits_world *world, const char *path, wits_error *error);

/// The seed that the command uses when it is given none.
#define WITS_DEFAULT_SEED 1
