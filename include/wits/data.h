// Documents: trees of maps, lists and scalars that remember their lines. Scenes, profiles, state machines
// and behaviour trees all reach the library in this form. libwits-host reads them from YAML, `wits pack`
// stores them, and a game can build them by these calls.
#pragma once

#include <wits/fields.h>

/// A document.
typedef struct wits_data wits_data;

/// A place in a document. Zero means none, and every reader below takes it and gives zero or "".
typedef uint32_t wits_node;
/// The map that every document starts with.
#define WITS_ROOT 1u
/// The deepest that maps and lists may nest.
#define WITS_MAX_DATA_DEPTH 128

/// What a node holds.
typedef int32_t wits_node_kind;
enum {
    WITS_NODE_NONE = 0,
    WITS_NODE_MAP = 1,
    WITS_NODE_LIST = 2,
    WITS_NODE_TEXT = 3,
    WITS_NODE_NUMBER = 4,
    WITS_NODE_BOOL = 5,
};

/// A document that holds an empty map, WITS_ROOT.
WITS_API wits_status wits_data_create(const wits_services *services, wits_data **data, wits_error *error);
WITS_API void wits_data_destroy(wits_data *data);

/// Each appends a child to a map (under `key`) or to a list (`key` is null), and copies its text. A failure
/// returns zero and is remembered, so build the whole document and then ask `wits_data_status` once.
WITS_API wits_node wits_data_add_map(wits_data *data, wits_node parent, const char *key);
WITS_API wits_node wits_data_add_list(wits_data *data, wits_node parent, const char *key);
WITS_API wits_node wits_data_add_text(wits_data *data, wits_node parent, const char *key, const char *text);
WITS_API wits_node wits_data_add_number(wits_data *data, wits_node parent, const char *key, double number);
WITS_API wits_node wits_data_add_bool(wits_data *data, wits_node parent, const char *key, wits_bool value);
WITS_API wits_node wits_data_add_point(wits_data *data, wits_node parent, const char *key, wits_vec3 point);
/// A deep copy of `node`, which belongs to another document.
WITS_API wits_node wits_data_add_copy(wits_data *data, wits_node parent, const char *key,
                                      const wits_data *source, wits_node node);
/// Adds a value written in YAML's flow style, such as "{sequence: [aim, {wait: 2}]}", to a document: the
/// short way to build a behaviour in C. With a null `key` and a map as `parent`, the text is a map whose
/// entries go straight into that parent. After a failure the document may hold part of the value.
WITS_API wits_status wits_data_add_flow(wits_data *data, wits_node parent, const char *key, const char *text,
                                        wits_error *error);
/// The first failure of any call that added to the document.
WITS_API wits_status wits_data_status(const wits_data *data, wits_error *error);

/// For readers of files: where the node (or its key) stands, and how a number or a truth value was spelt,
/// so that `name: 007` keeps its zeros. `spelling` may be null.
WITS_API void wits_data_set_source(wits_data *data, wits_node node, uint32_t line, uint32_t column,
                                   const char *spelling);

/// What the node holds.
WITS_API wits_node_kind wits_data_kind(const wits_data *data, wits_node node);
/// The children of a map or a list: how many, the first, and the one after a child.
WITS_API uint32_t wits_data_count(const wits_data *data, wits_node node);
WITS_API wits_node wits_data_first(const wits_data *data, wits_node node);
WITS_API wits_node wits_data_next(const wits_data *data, wits_node node);
/// The child of a map under that key.
WITS_API wits_node wits_data_find(const wits_data *data, wits_node map, const char *key);
/// Keys and texts stay valid until the document is added to.
WITS_API const char *wits_data_key(const wits_data *data, wits_node node);
WITS_API const char *wits_data_text(const wits_data *data, wits_node node);
/// A number's value.
WITS_API double wits_data_number(const wits_data *data, wits_node node);
/// Where it stood in its file, from 1.
WITS_API uint32_t wits_data_line(const wits_data *data, wits_node node);
WITS_API uint32_t wits_data_column(const wits_data *data, wits_node node);

/// Sets the fields of a definition that a map names. A key that is no field is an error that suggests the
/// nearest one, unless it is among `other_keys` ("file|scale", or null), which the caller reads itself.
WITS_API wits_status wits_def_read(const wits_table *table, void *def, const wits_data *data, wits_node map,
                                   const char *other_keys, wits_error *error);
/// Adds the fields of a definition to a map: all of them, or only those that differ from the defaults.
WITS_API wits_status wits_def_write(const wits_table *table, const void *def, wits_data *data, wits_node map,
                                    wits_bool all, wits_error *error);

/// Like every `save`: sets `*size` to the bytes needed, and writes them if `capacity` allows. A null buffer
/// asks for the size alone, and succeeds.
WITS_API wits_status wits_data_save(const wits_data *data, void *buffer, uint64_t capacity, uint64_t *size,
                                    wits_error *error);
WITS_API wits_status wits_data_load(const wits_services *services, const void *buffer, uint64_t size,
                                    wits_data **data, wits_error *error);
