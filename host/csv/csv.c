// The public face of tables.
#include "csv/table.h"

#include "encoding.h"
#include "failure.h"
#include "number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const wits_cell no_cell = {.text = ""};

const wits_cell *wh_csv_cell_of(const wits_csv *csv, csv_row row, uint32_t column)
{
    return column < row.count ? &csv->cells.items[row.first + column] : &no_cell;
}

static wits_status fill_table(wits_csv *csv, wits_file *file, wits_error *error)
{
    WH_TRY(wits_file_decode(file, error));
    WH_TRY(wh_csv_split(csv, file, error));
    wh_csv_read_values(csv);
    WH_TRY(wh_csv_find_layout(csv, error));
    csv->numbered = calloc(csv->columns, sizeof *csv->numbered);
    if (!csv->numbered)
        return wh_out_of_memory(error);
    for (uint32_t c = 0; c < csv->columns; c++)
        snprintf(csv->numbered[c].text, sizeof csv->numbered[c].text, "column %u", c + 1);
    return WITS_OK;
}

// Frees the file.
static wits_status table_from_file(wits_file *file, wits_csv **csv, wits_error *error)
{
    *csv = calloc(1, sizeof **csv);
    wits_status status = *csv ? fill_table(*csv, file, error) : wh_out_of_memory(error);
    wits_file_free(file);
    if (status != WITS_OK) {
        wits_csv_destroy(*csv);
        *csv = NULL;
    }
    return status;
}

wits_status wits_csv_read(const char *path, wits_csv **csv, wits_error *error)
{
    if (!csv)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "csv is null");
    *csv = NULL;
    wits_file file;
    WH_TRY(wits_file_read(path, &file, error));
    return table_from_file(&file, csv, error);
}

wits_status wits_csv_parse(const void *bytes, uint64_t size, wits_csv **csv, wits_error *error)
{
    if (!csv || (!bytes && size))
        return wh_fail(error, WITS_INVALID_ARGUMENT, "%s is null", csv ? "bytes" : "csv");
    *csv = NULL;
    if (size > WITS_MAX_FILE_BYTES)
        return wh_fail(error, WITS_OVER_LIMIT, "the table is over the limit of 4 GB");
    wits_file file = {calloc((size_t)size + 1, 1), size};
    if (!file.bytes)
        return wh_out_of_memory(error);
    if (size)
        memcpy(file.bytes, bytes, (size_t)size);
    return table_from_file(&file, csv, error);
}

void wits_csv_destroy(wits_csv *csv)
{
    if (!csv)
        return;
    free(csv->texts);
    free(csv->cells.items);
    free(csv->rows.items);
    free(csv->numbered);
    free(csv);
}

uint32_t wits_csv_rows(const wits_csv *csv)
{
    return csv ? (uint32_t)csv->rows.count : 0;
}

uint32_t wits_csv_columns(const wits_csv *csv)
{
    return csv ? csv->columns : 0;
}

wits_bool wits_csv_has_header(const wits_csv *csv)
{
    return csv && csv->has_header;
}

const char *wits_csv_column_name(const wits_csv *csv, uint32_t column)
{
    if (column >= wits_csv_columns(csv))
        return "";
    const char *name = wh_csv_cell_of(csv, csv->header, csv->first_column + column)->text;
    return name[0] ? name : csv->numbered[column].text;
}

static wits_status fail_without_column(const wits_csv *csv, const char *name, wits_error *error)
{
    if (!csv->has_header)
        return wh_fail(
            error, WITS_NOT_FOUND,
            "there is no column \"%.100s\": the table has no header, so give a number from 1 to %u", name,
            csv->columns);
    char list[300] = "", one[WITS_NAME_SIZE];
    size_t used = 0;
    for (uint32_t c = 0; c < csv->columns; c++) {
        bool full = used + sizeof one + 8 > sizeof list;
        wh_copy_printable(one, sizeof one, full ? "..." : wits_csv_column_name(csv, c));
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", c ? ", " : "", one);
        if (full)
            break;
    }
    return wh_fail(error, WITS_NOT_FOUND, "there is no column \"%.100s\"; the columns are %s", name, list);
}

wits_status wits_csv_find_column(const wits_csv *csv, const char *name, uint32_t *column, wits_error *error)
{
    if (!csv || !name || !column)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "csv, name or column is null");
    for (int exact = 1; exact >= 0; exact--) {
        uint32_t matches = 0;
        for (uint32_t c = 0; c < csv->columns; c++) {
            if ((exact ? strcmp : strcasecmp)(wits_csv_column_name(csv, c), name) == 0 && matches++ == 0)
                *column = c;
        }
        if (matches > 1)
            return wh_fail(error, WITS_BAD_DATA, "%u columns are called \"%.100s\"; give its number", matches,
                           name);
        if (matches)
            return WITS_OK;
    }
    unsigned long number = name[strspn(name, "0123456789")] ? 0 : strtoul(name, NULL, 10);
    if (number < 1 || number > csv->columns)
        return fail_without_column(csv, name, error);
    *column = (uint32_t)number - 1;
    return WITS_OK;
}

const wits_cell *wits_csv_cell(const wits_csv *csv, uint32_t row, uint32_t column)
{
    if (row >= wits_csv_rows(csv) || column >= csv->columns)
        return &no_cell;
    return wh_csv_cell_of(csv, csv->rows.items[row], csv->first_column + column);
}

wits_status wits_csv_number(const wits_csv *csv, uint32_t row, uint32_t column, double *number,
                            wits_error *error)
{
    if (!number || row >= wits_csv_rows(csv))
        return wh_fail(error, WITS_INVALID_ARGUMENT, "number is null, or the table has no row %u", row);
    const wits_cell *cell = wits_csv_cell(csv, row, column);
    if (cell->kind == WITS_CELL_NUMBER) {
        *number = cell->number;
        return WITS_OK;
    }
    csv_row whole = csv->rows.items[row];
    if (cell == &no_cell) {
        const wits_cell *last = wh_csv_cell_of(csv, whole, whole.count - 1);
        return wh_fail_at(error, WITS_BAD_DATA, last->line, last->column,
                          "the row ends here, with no number for column %u", column + 1);
    }
    char name[WITS_NAME_SIZE], text[WITS_NAME_SIZE];
    wh_copy_printable(name, sizeof name, wits_csv_column_name(csv, column));
    wh_copy_printable(text, sizeof text, cell->text);
    if (!text[0])
        return wh_fail_at(error, WITS_BAD_DATA, cell->line, cell->column, "%s is empty; it must be a number",
                          name);
    return wh_fail_at(
        error, WITS_BAD_DATA, cell->line, cell->column, "%s is \"%s\"%s", name, text,
        wh_csv_is_ambiguous(cell->text)
            ? ", which may mean decimals or thousands; use one decimal mark, and none for thousands"
            : "; it must be a number");
}

bool wh_csv_is_formula(const char *text)
{
    text += strspn(text, "'");
    double number;
    const char *end = wh_parse_number(text, &number);
    return text[0] && strchr("=+-@\t\r", text[0]) && !(end && *end == 0);
}

void wits_csv_write_text(wits_writer *writer, const char *text)
{
    if (!text)
        return;
    bool quoted = text[0] == '#' || strpbrk(text, ",;\"\t\r\n");
    wits_writer_text(writer, quoted ? "\"" : "");
    wits_writer_text(writer, wh_csv_is_formula(text) ? "'" : "");
    for (const char *c = text; *c; c++)
        wits_writer_write(writer, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    wits_writer_text(writer, quoted ? "\"" : "");
}
