// Definitions in a container: each field's name and type, and then its value in every definition.
#include "base/archive.h"

#include "base/table.h"
#include "base/text.h"

static void archive_column(wt_archive *archive, const wits_field *field, char *defs, uint32_t count,
                           size_t stride)
{
    uint32_t bytes = wt_field_bytes(field);
    for (uint32_t i = 0; i < count; i++) {
        char *value = defs + i * stride + field->offset;
        if (field->type == WITS_FIELD_NAME)
            wt_archive_text(archive, value, bytes);
        else if (bytes == 4) // the usual size, as a constant for the compiler
            wt_archive_bytes(archive, value, 4);
        else
            wt_archive_bytes(archive, value, bytes);
    }
}

static void save_defs(wt_archive *archive, const wits_table *table, char *defs, uint32_t count, size_t stride)
{
    wt_archive_count(archive, table->count, 0);
    for (uint32_t f = 0; f < table->count; f++) {
        const wits_field *field = &table->fields[f];
        uint8_t type = (uint8_t)field->type;
        wt_archive_text(archive, (char *)field->name, WITS_NAME_SIZE);
        wt_archive_int(archive, &type);
        archive_column(archive, field, defs, count, stride);
    }
}

static void load_defs(wt_archive *archive, const wits_table *table, char *defs, uint32_t count, size_t stride)
{
    uint32_t stored = wt_archive_count(archive, 0, 5);
    for (uint32_t f = 0; f < stored; f++) {
        char name[WITS_NAME_SIZE];
        uint8_t type = 0;
        wt_archive_text(archive, name, sizeof name);
        wt_archive_int(archive, &type);
        bool in_place = f < table->count && strcmp(table->fields[f].name, name) == 0;
        const wits_field *field = in_place ? &table->fields[f] : wits_table_find(table, name);
        if (!wt_archive_check(archive, field && field->type == type, "a setting is unknown") || !field)
            return;
        archive_column(archive, field, defs, count, stride);
    }
    for (uint32_t i = 0; i < count && wt_archive_ok(archive); i++)
        wt_archive_check(archive, wits_def_check(table, defs + i * stride, NULL) == WITS_OK,
                         "a setting is out of range");
}

static void reset_defs(const wits_table *table, char *defs, uint32_t count, size_t stride)
{
    wits_def_init(table, defs, table->size);
    for (uint32_t i = 1; i < count; i++)
        memcpy(defs + i * stride, defs, table->size);
}

void wt_archive_defs(wt_archive *archive, const wits_table *table, void *defs, uint32_t count, size_t stride)
{
    if (count == 0)
        return;
    if (!wt_loading(archive)) {
        save_defs(archive, table, defs, count, stride);
        return;
    }
    reset_defs(table, defs, count, stride);
    load_defs(archive, table, defs, count, stride);
    if (!wt_archive_ok(archive))
        reset_defs(table, defs, count, stride);
}
