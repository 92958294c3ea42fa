// Building, walking and storing documents.
#include "base/data.h"

#include "base/math.h"

typedef struct data_node {
    double number;
    uint32_t key, text; // places in `letters`
    wits_node parent, first, last, next;
    uint32_t count;
    uint32_t line, column;
    uint8_t kind, depth;
} data_node;

struct wits_data {
    wt_env own_env; // used only by a document that a game created
    wt_env *env;
    WT_ARRAY(data_node) nodes; // node 0 stands for none, and stays zero
    WT_ARRAY(char) letters;    // terminated texts, starting with the empty one
    wits_status status;
    const char *cause; // of the status; static
};

static bool start_document(wits_data *data, wt_env *env)
{
    data->env = env;
    return wt_array_push(env, &data->letters, 0) && wt_array_push(env, &data->nodes, (data_node){0}) &&
           wt_array_push(env, &data->nodes, (data_node){.kind = WITS_NODE_MAP});
}

wits_status wits_data_create(const wits_services *services, wits_data **data, wits_error *error)
{
    WT_TRY(wt_object_create(services, sizeof **data, data, error));
    if (start_document(*data, &(*data)->own_env))
        return WITS_OK;
    wits_data_destroy(*data);
    *data = NULL;
    return wt_out_of_memory(error);
}

wits_data *wt_data_create(wt_env *env)
{
    wits_data *data = WT_NEW(env, wits_data, 1);
    if (!data || start_document(data, env))
        return data;
    wits_data_destroy(data);
    return NULL;
}

void wits_data_destroy(wits_data *data)
{
    if (!data)
        return;
    wt_array_free(data->env, &data->nodes);
    wt_array_free(data->env, &data->letters);
    if (data->env == &data->own_env)
        wt_object_destroy(&data->own_env);
    else
        wt_free(data->env, data);
}

static const data_node *node_at(const wits_data *data, wits_node node)
{
    static const data_node nothing = {0};
    return data && node < data->nodes.count ? &data->nodes.items[node] : &nothing;
}

static wits_node refuse_node(wits_data *data, wits_status status, const char *cause)
{
    if (data && data->status == WITS_OK) {
        data->status = status;
        data->cause = cause;
    }
    return 0;
}

static bool holds_children(const data_node *node)
{
    return node->kind == WITS_NODE_MAP || node->kind == WITS_NODE_LIST;
}

// Stores a key and a text together, since either may point into the letters, which growing would move.
static bool store_letters(wits_data *data, const char *key, const char *text, data_node *node)
{
    size_t key_bytes = *key ? strlen(key) + 1 : 0, text_bytes = *text ? strlen(text) + 1 : 0;
    uint64_t needed = (uint64_t)data->letters.count + key_bytes + text_bytes;
    char *old = data->letters.items, *letters = old;
    if (needed > data->letters.capacity) {
        letters = needed < INT32_MAX ? wt_alloc_raw(data->env, (size_t)needed, 2) : NULL;
        if (!letters)
            return false;
        memcpy(letters, old, data->letters.count);
        data->letters.capacity = 2 * (uint32_t)needed;
    }
    if (key_bytes)
        node->key = data->letters.count;
    if (text_bytes)
        node->text = data->letters.count + (uint32_t)key_bytes;
    memcpy(letters + data->letters.count, key, key_bytes);
    memcpy(letters + data->letters.count + key_bytes, text, text_bytes);
    data->letters.items = letters;
    data->letters.count = (uint32_t)needed;
    if (letters != old)
        wt_free(data->env, old);
    return true;
}

static wits_node attach_node(wits_data *data, data_node node)
{
    const data_node *holder = node_at(data, node.parent);
    if (!holds_children(holder))
        return refuse_node(data, WITS_INVALID_ARGUMENT, "a parent is neither a map nor a list");
    if (holder->depth >= WITS_MAX_DATA_DEPTH)
        return refuse_node(data, WITS_OVER_LIMIT, "maps and lists nest more than 128 deep");
    node.depth = holder->depth + 1;
    wits_node added = data->nodes.count;
    if (!wt_array_push(data->env, &data->nodes, node))
        return refuse_node(data, WITS_OUT_OF_MEMORY, "out of memory");
    data_node *parent = &data->nodes.items[node.parent];
    *(parent->last ? &data->nodes.items[parent->last].next : &parent->first) = added;
    parent->last = added;
    parent->count++;
    return added;
}

static wits_node add_node(wits_data *data, wits_node parent, const char *key, wits_node_kind kind,
                          const char *text, double number)
{
    bool keyed = wits_data_kind(data, parent) == WITS_NODE_MAP;
    if (!data || !text || (keyed && !key))
        return refuse_node(data, WITS_INVALID_ARGUMENT, "a key or a text is null");
    if (!wt_finite(number))
        return refuse_node(data, WITS_INVALID_ARGUMENT, "a number is not finite");
    data_node node = {.number = number, .parent = parent, .kind = (uint8_t)kind};
    if (!store_letters(data, keyed ? key : "", text, &node))
        return refuse_node(data, WITS_OUT_OF_MEMORY, "out of memory");
    return attach_node(data, node);
}

wits_node wits_data_add_map(wits_data *data, wits_node parent, const char *key)
{
    return add_node(data, parent, key, WITS_NODE_MAP, "", 0);
}

wits_node wits_data_add_list(wits_data *data, wits_node parent, const char *key)
{
    return add_node(data, parent, key, WITS_NODE_LIST, "", 0);
}

wits_node wits_data_add_text(wits_data *data, wits_node parent, const char *key, const char *text)
{
    return add_node(data, parent, key, WITS_NODE_TEXT, text, 0);
}

wits_node wits_data_add_number(wits_data *data, wits_node parent, const char *key, double number)
{
    return add_node(data, parent, key, WITS_NODE_NUMBER, "", number);
}

wits_node wits_data_add_bool(wits_data *data, wits_node parent, const char *key, wits_bool value)
{
    return add_node(data, parent, key, WITS_NODE_BOOL, value ? "true" : "false", value != 0);
}

wits_node wits_data_add_point(wits_data *data, wits_node parent, const char *key, wits_vec3 point)
{
    wits_node list = wits_data_add_list(data, parent, key);
    wits_data_add_number(data, list, NULL, point.x);
    wits_data_add_number(data, list, NULL, point.y);
    return wits_data_add_number(data, list, NULL, point.z) ? list : 0;
}

// Nodes from `limit` on were added by this very copy, which matters when a document copies from itself.
static wits_node copy_node(wits_data *data, wits_node parent, const char *key, const wits_data *source,
                           wits_node node, wits_node limit)
{
    data_node original = *node_at(source, node);
    wits_node copy =
        add_node(data, parent, key, original.kind, wits_data_text(source, node), original.number);
    wits_data_set_source(data, copy, original.line, original.column, NULL);
    for (wits_node child = original.first; copy && child && child < limit;
         child = wits_data_next(source, child)) {
        if (!copy_node(data, copy, wits_data_key(source, child), source, child, limit))
            return 0;
    }
    return copy;
}

wits_node wits_data_add_copy(wits_data *data, wits_node parent, const char *key, const wits_data *source,
                             wits_node node)
{
    if (wits_data_kind(source, node) == WITS_NODE_NONE)
        return refuse_node(data, WITS_INVALID_ARGUMENT, "the node to copy does not exist");
    return copy_node(data, parent, key, source, node, source->nodes.count);
}

wits_status wits_data_status(const wits_data *data, wits_error *error)
{
    WT_REQUIRE_POINTER(error, data);
    return data->status == WITS_OK ? WITS_OK : wt_fail(error, data->status, "%s", data->cause);
}

void wits_data_set_source(wits_data *data, wits_node node, uint32_t line, uint32_t column,
                          const char *spelling)
{
    if (wits_data_kind(data, node) == WITS_NODE_NONE)
        return;
    data_node *target = &data->nodes.items[node];
    target->line = line;
    target->column = column;
    if (spelling && !store_letters(data, "", spelling, target))
        refuse_node(data, WITS_OUT_OF_MEMORY, "out of memory");
}

wits_node_kind wits_data_kind(const wits_data *data, wits_node node)
{
    return node_at(data, node)->kind;
}

uint32_t wits_data_count(const wits_data *data, wits_node node)
{
    return node_at(data, node)->count;
}

wits_node wits_data_first(const wits_data *data, wits_node node)
{
    return node_at(data, node)->first;
}

wits_node wits_data_next(const wits_data *data, wits_node node)
{
    return node_at(data, node)->next;
}

wits_node wits_data_find(const wits_data *data, wits_node map, const char *key)
{
    if (!key || wits_data_kind(data, map) != WITS_NODE_MAP)
        return 0;
    WT_EACH_CHILD (child, data, map) {
        if (strcmp(wits_data_key(data, child), key) == 0)
            return child;
    }
    return 0;
}

const char *wits_data_key(const wits_data *data, wits_node node)
{
    return data ? data->letters.items + node_at(data, node)->key : "";
}

const char *wits_data_text(const wits_data *data, wits_node node)
{
    return data ? data->letters.items + node_at(data, node)->text : "";
}

double wits_data_number(const wits_data *data, wits_node node)
{
    return node_at(data, node)->number;
}

uint32_t wits_data_line(const wits_data *data, wits_node node)
{
    return node_at(data, node)->line;
}

uint32_t wits_data_column(const wits_data *data, wits_node node)
{
    return node_at(data, node)->column;
}

const char *wt_node_name(const wits_data *data, wits_node node)
{
    while (node && !*wits_data_key(data, node))
        node = node_at(data, node)->parent;
    return node ? wits_data_key(data, node) : "the document";
}

// Only what a node says is stored. Loading attaches it afresh, so damage cannot make a loop.
static void archive_node(wt_archive *archive, wits_data *data, wits_node index)
{
    data_node node = wt_loading(archive) ? (data_node){0} : data->nodes.items[index];
    wt_archive_int(archive, &node.kind);
    wt_archive_index(archive, &node.parent, index);
    wt_archive_index(archive, &node.key, data->letters.count);
    wt_archive_index(archive, &node.text, data->letters.count);
    wt_archive_double(archive, &node.number);
    if (archive->mode != WT_HASHING) { // where a thing was written changes nothing that happens
        wt_archive_int(archive, &node.line);
        wt_archive_int(archive, &node.column);
    }
    if (!wt_loading(archive) ||
        !wt_archive_check(archive, node.kind >= WITS_NODE_MAP && node.kind <= WITS_NODE_BOOL,
                          "the kind of a node"))
        return;
    attach_node(data, node);
    wt_archive_allocated(archive, data->status != WITS_OUT_OF_MEMORY);
    wt_archive_check(archive, data->status == WITS_OK, "the parent of a node");
}

void wt_data_archive(wt_archive *archive, wits_data *data)
{
    wt_archive_ints(archive, data->env, &data->letters);
    const char *letters = data->letters.items;
    if (!wt_archive_check(archive,
                          data->letters.count > 0 && !letters[0] && !letters[data->letters.count - 1],
                          "a document's texts"))
        return;
    uint32_t count = wt_archive_count(archive, data->nodes.count - 2, 29);
    for (uint32_t i = 0; i < count && wt_archive_ok(archive); i++)
        archive_node(archive, data, i + 2);
}

static void archive_document_chunk(wt_archive *archive, wits_data *data)
{
    uint64_t chunk = wt_chunk_begin(archive, "TREE");
    wt_data_archive(archive, data);
    wt_chunk_end(archive, chunk);
}

wits_status wits_data_save(const wits_data *data, void *buffer, uint64_t capacity, uint64_t *size,
                           wits_error *error)
{
    WT_TRY(wits_data_status(data, error));
    wt_archive archive = wt_save_begin("DATA", buffer, capacity, error);
    archive_document_chunk(&archive, (wits_data *)data);
    return wt_save_end(&archive, size);
}

wits_status wits_data_load(const wits_services *services, const void *buffer, uint64_t size, wits_data **data,
                           wits_error *error)
{
    WT_TRY(wits_data_create(services, data, error));
    wt_archive archive = wt_load_begin("DATA", buffer, size, error);
    archive_document_chunk(&archive, *data);
    if (!wt_archive_ok(&archive)) {
        wits_data_destroy(*data);
        *data = NULL;
    }
    return archive.status;
}

wt_env *wt_data_env(const wits_data *data)
{
    return data->env;
}

void wt_data_ran_out(wits_data *data)
{
    refuse_node(data, WITS_OUT_OF_MEMORY, "out of memory");
}
