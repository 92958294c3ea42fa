// assimp loops for ever on a DAE index that is no number, reads past an array if an accessor says so, and
// overflows the stack on nodes that are nested too deeply or hold themselves. It reports other faults itself.
#include "import/import.h"

#include "failure.h"
#include "list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A node that has instances of other nodes somewhere under it.
typedef struct dae_holder {
    const char *id;    // ends at its quote
    size_t first, end; // instances
    uint32_t height;   // of the instances within instances under it, plus one; 0 until known
} dae_holder;

typedef struct dae_scan {
    const char *text;
    uint32_t depth;
    dae_holder open[WH_MAX_NODE_DEPTH];
    WH_LIST(dae_holder) holders;
    WH_LIST(const char *) instances; // the id that each names
    const char *array_id;            // of the last array, which is followed by its accessor
    double array_count;
    double spare; // values of the array that are left for the params of the accessor's last item
} dae_scan;

static wits_status fail_at(const dae_scan *scan, const char *place, wits_status status, const char *complaint,
                           wits_error *error)
{
    uint32_t line = 1, column = 1;
    for (const char *at = scan->text; at < place; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    return wh_fail_at(error, status, line, column, "%s", complaint);
}

static bool is_named(const char *tag, const char *name)
{
    return strcspn(tag, " \t\n/>") == strlen(name) && strncmp(tag, name, strlen(name)) == 0;
}

// Where the attribute's value starts, past any '#'; or null.
static const char *attribute_of(const char *tag, const char *end, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = tag + 1; at + length + 1 < end; at++) {
        if (!strchr(" \t\n", at[-1]) || strncmp(at, name, length) != 0)
            continue;
        const char *quote = at + length + strspn(at + length, "= \t\n");
        if (*quote == '"' || *quote == '\'')
            return quote + 1 + (quote[1] == '#');
    }
    return NULL;
}

static int compare_id_texts(const char *a, const char *b)
{
    size_t a_length = strcspn(a, "\"'"), b_length = strcspn(b, "\"'");
    return a_length != b_length ? (a_length < b_length ? -1 : 1) : memcmp(a, b, a_length);
}

// NaN if it is there and is no count.
static double count_attribute(const char *tag, const char *end, const char *name, double otherwise)
{
    const char *value = attribute_of(tag, end, name);
    if (!value)
        return otherwise;
    value += strspn(value, " +");
    size_t digits = strspn(value, "0123456789");
    return digits > 0 && digits < 10 ? (double)strtol(value, NULL, 10) : NAN;
}

static wits_status check_array_reach(dae_scan *scan, const char *tag, const char *end, wits_error *error)
{
    if (is_named(tag, "accessor")) {
        const char *source = attribute_of(tag, end, "source");
        double items = count_attribute(tag, end, "count", 0);
        double last =
            count_attribute(tag, end, "offset", 0) + (items - 1) * count_attribute(tag, end, "stride", 1);
        bool reads = items != 0 && source && scan->array_id && compare_id_texts(source, scan->array_id) == 0;
        scan->spare = reads ? scan->array_count - last : INFINITY;
    } else if (!is_named(tag, "param")) {
        scan->spare = INFINITY;
    }
    if (is_named(tag, "float_array")) {
        scan->array_id = attribute_of(tag, end, "id");
        scan->array_count = count_attribute(tag, end, "count", 0);
    }
    if (!(scan->spare >= 1))
        return fail_at(scan, tag, WITS_BAD_DATA, "an accessor reads past the `count` of its float_array",
                       error);
    scan->spare -= is_named(tag, "param");
    return WITS_OK;
}

static wits_status open_tag(dae_scan *scan, const char *tag, const char *end, wits_error *error)
{
    WH_TRY(check_array_reach(scan, tag, end, error));
    const char *target = is_named(tag, "instance_node") ? attribute_of(tag, end, "url") : NULL;
    if (target && !wh_list_push(&scan->instances, target))
        return wh_out_of_memory(error);
    if (end[-1] == '/')
        return WITS_OK;
    if (scan->depth == WH_MAX_NODE_DEPTH)
        return fail_at(scan, tag, WITS_OVER_LIMIT, "it is nested over 256 deep", error);
    scan->open[scan->depth++] =
        (dae_holder){.id = attribute_of(tag, end, "id"), .first = scan->instances.count};
    const char *stop = end + 1;
    if (is_named(tag, "p") || is_named(tag, "vcount")) {
        do
            stop += strspn(stop, "0123456789 \t\n");
        while (stop[0] == '-' && stop[1] == '1' && ++stop); // some exporters write -1 for "none"
        if (*stop && *stop != '<')
            return fail_at(scan, stop, WITS_BAD_DATA, "an index is not a whole number", error);
    }
    return WITS_OK;
}

static wits_status scan_tags(dae_scan *scan, wits_error *error)
{
    for (const char *tag = scan->text; (tag = strchr(tag, '<'));) {
        tag++;
        const char *end = strstr(tag, strncmp(tag, "!--", 3) == 0  ? "-->"
                                      : strncmp(tag, "![", 2) == 0 ? "]]>"
                                                                   : ">");
        if (!end)
            return fail_at(scan, tag, WITS_BAD_DATA, "it is cut off: this tag never ends", error);
        if (*tag == '/' && scan->depth > 0) {
            dae_holder holder = scan->open[--scan->depth];
            holder.end = scan->instances.count;
            if (holder.id && holder.end > holder.first && !wh_list_push(&scan->holders, holder))
                return wh_out_of_memory(error);
        } else if (!strchr("/!?", *tag)) {
            WH_TRY(open_tag(scan, tag, end, error));
        }
        tag = end;
    }
    return WITS_OK;
}

static int compare_ids(const void *first, const void *second)
{
    return compare_id_texts(((const dae_holder *)first)->id, ((const dae_holder *)second)->id);
}

// A ring has no bottom, so it too ends at the limit.
static bool measure_holder(const dae_scan *scan, dae_holder *holder, uint32_t depth)
{
    uint32_t below = 0;
    for (size_t i = holder->first; i < holder->end && !holder->height; i++) {
        dae_holder *held = bsearch(&(dae_holder){.id = scan->instances.items[i]}, scan->holders.items,
                                   scan->holders.count, sizeof *held, compare_ids);
        if (held && (depth == WH_MAX_NODE_DEPTH || !measure_holder(scan, held, depth + 1)))
            return false;
        below = held && held->height > below ? held->height : below;
    }
    holder->height = holder->height ? holder->height : below + 1;
    return holder->height <= WH_MAX_NODE_DEPTH;
}

wits_status wh_vet_dae(wh_level_file *file, wits_error *error)
{
    WH_TRY(wits_file_decode(&file->content, error));
    dae_scan scan = {.text = file->content.bytes, .spare = INFINITY};
    wits_status status = scan_tags(&scan, error);
    if (scan.holders.items)
        qsort(scan.holders.items, scan.holders.count, sizeof *scan.holders.items, compare_ids);
    for (size_t i = 0; scan.holders.items && i < scan.holders.count && status == WITS_OK; i++) {
        if (!measure_holder(&scan, &scan.holders.items[i], 0))
            status = fail_at(&scan, scan.holders.items[i].id, WITS_BAD_DATA,
                             "this node's instances hold themselves, or are nested over 256 deep", error);
    }
    free(scan.holders.items);
    free(scan.instances.items);
    return status;
}
