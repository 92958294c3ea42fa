// Finding the table among the rows: past titles, under its header, between empty columns.
#include "csv/table.h"

#include "failure.h"

#include <string.h>

enum {
    SAMPLE_ROWS = 200, // that decide the table's width and which columns hold numbers
    MOST_TITLES = 20,
};

typedef struct row_census {
    uint32_t indent; // empty cells at its start
    uint32_t texts, numbers;
} row_census;

static row_census census_of(const wits_csv *csv, csv_row row)
{
    row_census census = {0};
    while (!wh_csv_cell_of(csv, row, census.indent)->text[0])
        census.indent++;
    for (uint32_t c = 0; c < row.count; c++) {
        census.texts += wh_csv_cell_of(csv, row, c)->kind == WITS_CELL_TEXT;
        census.numbers += wh_csv_cell_of(csv, row, c)->kind == WITS_CELL_NUMBER;
    }
    return census;
}

static uint32_t line_of(const wits_csv *csv, size_t row)
{
    return csv->cells.items[csv->rows.items[row].first].line;
}

// The most common, and of those the widest.
static uint32_t usual_width(const wits_csv *csv, size_t first)
{
    size_t end = csv->rows.count - first < SAMPLE_ROWS ? csv->rows.count : first + SAMPLE_ROWS;
    uint32_t best = 0, best_alike = 0;
    for (size_t i = first; i < end; i++) {
        uint32_t width = csv->rows.items[i].count, alike = 0;
        for (size_t j = first; j < end; j++)
            alike += csv->rows.items[j].count == width;
        if (alike > best_alike || (alike == best_alike && width > best)) {
            best = width;
            best_alike = alike;
        }
    }
    return best;
}

static bool holds_numbers(const wits_csv *csv, size_t first, uint32_t column)
{
    size_t numbers = 0, texts = 0;
    for (size_t r = first; r < csv->rows.count && r - first < SAMPLE_ROWS; r++) {
        numbers += wh_csv_cell_of(csv, csv->rows.items[r], column)->kind == WITS_CELL_NUMBER;
        texts += wh_csv_cell_of(csv, csv->rows.items[r], column)->kind == WITS_CELL_TEXT;
    }
    return numbers > 0 && numbers >= texts;
}

// Whether the row has more text than numbers above the columns of numbers. One stray word among numbers is a
// mistake to report, and no header.
static bool names_numbers(const wits_csv *csv, size_t row)
{
    uint32_t texts = 0, numbers = 0;
    for (uint32_t c = 0; c < csv->rows.items[row].count; c++) {
        wits_cell_kind kind = wh_csv_cell_of(csv, csv->rows.items[row], c)->kind;
        if (kind != WITS_CELL_MISSING && holds_numbers(csv, row + 1, c)) {
            texts += kind == WITS_CELL_TEXT;
            numbers += kind == WITS_CELL_NUMBER;
        }
    }
    return texts > numbers;
}

static bool names_words(const wits_csv *csv, size_t row)
{
    csv_row names = csv->rows.items[row];
    for (size_t r = row + 1; r < csv->rows.count; r++) {
        for (uint32_t c = 0; c < names.count && c < csv->rows.items[r].count; c++) {
            const char *name = wh_csv_cell_of(csv, names, c)->text;
            if (name[0] && strcmp(name, wh_csv_cell_of(csv, csv->rows.items[r], c)->text) == 0)
                return false;
        }
    }
    return census_of(csv, names).numbers == 0;
}

// A title starts with text, and is either much narrower than the table or stands above its header.
static size_t count_titles(const wits_csv *csv)
{
    uint32_t width = usual_width(csv, 0);
    size_t titles = 0;
    bool all_narrower = true;
    for (size_t r = 0; r + 1 < csv->rows.count && r < MOST_TITLES; r++) {
        csv_row row = csv->rows.items[r];
        row_census census = census_of(csv, row);
        if (wh_csv_cell_of(csv, row, census.indent)->kind != WITS_CELL_TEXT)
            break;
        uint32_t filled = census.texts + census.numbers;
        all_narrower &= row.count < width || filled + census.indent < width;
        bool gap = line_of(csv, r + 1) > line_of(csv, r) + 1;
        bool header_next = csv->rows.items[r + 1].count >= width && names_numbers(csv, r + 1);
        if ((titles == r && 2 * filled + census.indent <= width && row.count < width &&
             (gap || !census.numbers)) ||
            (header_next && (all_narrower || gap)))
            titles = r + 1;
    }
    return titles;
}

// Removes the comments, and returns the last one that stands before any row.
static csv_row drop_comments(wits_csv *csv)
{
    csv_row above = {0};
    size_t kept = 0;
    for (size_t r = 0; r < csv->rows.count; r++) {
        if (!csv->rows.items[r].comment)
            csv->rows.items[kept++] = csv->rows.items[r];
        else if (kept == 0)
            above = csv->rows.items[r];
    }
    csv->rows.count = kept;
    return above;
}

static wits_status find_columns(wits_csv *csv, wits_error *error)
{
    uint32_t width = usual_width(csv, 0);
    width = csv->header.count > width ? csv->header.count : width;
    csv->first_column = csv->has_header ? census_of(csv, csv->header).indent : width;
    for (size_t r = 0; r < csv->rows.count; r++) {
        csv_row row = csv->rows.items[r];
        uint32_t indent = census_of(csv, row).indent;
        csv->first_column = indent < csv->first_column ? indent : csv->first_column;
        if (row.count > width) {
            const wits_cell *extra = wh_csv_cell_of(csv, row, width);
            return wh_fail_at(error, WITS_BAD_DATA, extra->line, extra->column,
                              "this row has %u cells where the table has %u%s", row.count, width,
                              csv->separator == ',' ? "; put quotes round a cell that holds a comma" : "");
        }
    }
    csv->columns = width - csv->first_column;
    return WITS_OK;
}

// Its last names may stand over empty cells, if the first row has the separators for them.
static bool comment_is_header(const wits_csv *csv, csv_row comment)
{
    uint32_t width = usual_width(csv, 0);
    bool fits =
        comment.count == width || (comment.count > width && comment.count == csv->rows.items[0].written);
    return fits && census_of(csv, comment).numbers == 0;
}

wits_status wh_csv_find_layout(wits_csv *csv, wits_error *error)
{
    csv_row comment = drop_comments(csv);
    if (csv->rows.count == 0)
        return wh_fail(error, WITS_BAD_DATA, "the table is empty");
    size_t first = count_titles(csv);
    if (names_numbers(csv, first) || names_words(csv, first)) {
        csv->has_header = true;
        csv->header = csv->rows.items[first++];
        if (first == csv->rows.count)
            return wh_fail_at(error, WITS_BAD_DATA, line_of(csv, first - 1), 1,
                              "the table has a header but no rows");
        first += census_of(csv, csv->rows.items[first]).numbers == 0 && names_numbers(csv, first); // units
    } else if (first == 0 && comment_is_header(csv, comment)) {
        csv->has_header = true;
        csv->header = comment;
    }
    csv->rows.count -= first;
    memmove(csv->rows.items, csv->rows.items + first, csv->rows.count * sizeof *csv->rows.items);
    return find_columns(csv, error);
}
