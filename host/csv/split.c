// From text to cells.
#include "csv/table.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    TRIAL_ROWS = 200 // that choose the separator
};

typedef struct csv_cursor {
    const char *at;
    uint32_t line, column;
    char separator;
    char *out; // where the next cell's text goes; null when only counting
    bool unclosed;
} csv_cursor;

static void advance(csv_cursor *cursor, size_t bytes)
{
    for (; bytes > 0; bytes--) {
        char c = *cursor->at++;
        cursor->line += c == '\n';
        cursor->column = c == '\n' ? 1 : cursor->column + ((c & 0xc0) != 0x80);
    }
}

static void keep(csv_cursor *cursor)
{
    if (cursor->out)
        *cursor->out++ = *cursor->at;
    advance(cursor, 1);
}

// The bytes in a space, a no-break space, or a tab that is no separator.
static size_t blank_length(const char *text, char separator)
{
    if (*text == ' ' || (*text == '\t' && separator != '\t'))
        return 1;
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

static void skip_blanks(csv_cursor *cursor)
{
    for (size_t length; (length = blank_length(cursor->at, cursor->separator)) > 0;)
        advance(cursor, length);
}

static bool at_line_end(const csv_cursor *cursor)
{
    return *cursor->at == 0 || *cursor->at == '\n';
}

static bool at_cell_end(const csv_cursor *cursor)
{
    return at_line_end(cursor) || *cursor->at == cursor->separator ||
           (cursor->separator == ' ' && *cursor->at == '\t');
}

static void take_quoted(csv_cursor *cursor)
{
    advance(cursor, 1);
    while (*cursor->at && (cursor->at[0] != '"' || cursor->at[1] == '"')) {
        advance(cursor, *cursor->at == '"');
        keep(cursor);
    }
    cursor->unclosed = *cursor->at == 0;
    advance(cursor, !cursor->unclosed);
}

// Leaves the cursor past the separator, and says in `more` whether the row goes on.
static wits_cell take_cell(csv_cursor *cursor, bool *more)
{
    skip_blanks(cursor);
    wits_cell cell = {.text = cursor->out, .line = cursor->line, .column = cursor->column};
    char *start = cursor->out;
    if (*cursor->at == '"')
        take_quoted(cursor);
    while (!at_cell_end(cursor))
        keep(cursor);
    if (cursor->separator == ' ')
        skip_blanks(cursor);
    *more = !at_line_end(cursor);
    advance(cursor, *more && cursor->separator != ' ');
    if (!start)
        return cell;
    *cursor->out = 0;
    char *end = start;
    for (char *c = start; *c;) {
        size_t blank = blank_length(c, 0);
        c += blank ? blank : 1;
        end = blank ? end : c;
    }
    *end = 0;
    cursor->out = end + 1;
    while (blank_length(cell.text, 0))
        cell.text += blank_length(cell.text, 0);
    cell.text += cell.text[0] == '\'' && wh_csv_is_formula(cell.text + 1);
    return cell;
}

// A spreadsheet's errors are values, and "#" alone is the name of a column.
static bool at_comment(const csv_cursor *cursor)
{
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
    const char *at = cursor->at;
    for (size_t i = 0; at[0] == '#' && i < sizeof errors / sizeof *errors; i++) {
        if (strncasecmp(at, errors[i], strlen(errors[i])) == 0)
            return false;
    }
    return (at[0] == '#' && (at[1] != cursor->separator || at[1] == ' ')) || strncmp(at, "```", 3) == 0;
}

static void skip_line(csv_cursor *cursor)
{
    advance(cursor, strcspn(cursor->at, "\n"));
    advance(cursor, *cursor->at == '\n');
}

// How many of the first rows have the usual number of cells, if that is more than one; in thousandths.
// A separator at the end of a row may be a stray one, or may stand before an empty cell.
static uint32_t separator_fit(csv_cursor cursor, bool strays)
{
    uint32_t widths[TRIAL_ROWS], rows = 0, best = 0;
    for (; *cursor.at && rows < TRIAL_ROWS; skip_line(&cursor)) {
        skip_blanks(&cursor);
        if (at_line_end(&cursor) || at_comment(&cursor))
            continue;
        widths[rows] = 0;
        for (bool more = true; more; widths[rows]++) {
            take_cell(&cursor, &more);
            more &= !strays || cursor.at[strspn(cursor.at, " \t")] != '\n';
        }
        rows++;
    }
    for (uint32_t i = 0; i < rows; i++) {
        uint32_t alike = 0;
        for (uint32_t j = 0; j < rows; j++)
            alike += widths[j] > 1 && widths[j] == widths[i];
        best = alike > best ? alike : best;
    }
    return rows ? 1000 * best / rows : 0;
}

// Commas come last of the three, since they also mark decimals.
static char find_separator(csv_cursor *cursor)
{
    if (strncasecmp(cursor->at, "sep=", 4) == 0 && cursor->at[4] && strchr(",;\t| ", cursor->at[4])) {
        char declared = cursor->at[4];
        skip_line(cursor);
        return declared;
    }
    char best = ',';
    uint32_t best_fit = 0;
    for (const char *tried = "\t;, "; *tried; tried++) {
        csv_cursor trial = {.at = cursor->at, .separator = *tried};
        uint32_t fit = separator_fit(trial, true), full_fit = separator_fit(trial, false);
        if (fit > 0 && full_fit > fit)
            fit = full_fit;
        if (*tried == ' ' ? best_fit < 250 && fit > 500 : fit > best_fit + best_fit / 4) {
            best = *tried;
            best_fit = fit;
        }
    }
    return best;
}

static wits_status take_row(wits_csv *csv, csv_cursor *cursor, wits_error *error)
{
    skip_blanks(cursor);
    csv_row row = {.first = csv->cells.count, .comment = at_comment(cursor)};
    if (row.comment) {
        advance(cursor, strspn(cursor->at, "#"));
        if (memchr(cursor->at, '"', strcspn(cursor->at, "\n"))) // its quotes need not pair
            return WITS_OK;
    }
    for (bool more = true; more;) {
        wits_cell cell = take_cell(cursor, &more);
        if (cursor->unclosed)
            return wh_fail_at(error, WITS_BAD_DATA, cell.line, cell.column, "this quote is never closed");
        if (!wh_list_push(&csv->cells, cell))
            return wh_out_of_memory(error);
        row.written++;
        if (cell.text[0])
            row.count = (uint32_t)(csv->cells.count - row.first);
    }
    csv->cells.count = row.first + row.count;
    return row.count == 0 || wh_list_push(&csv->rows, row) ? WITS_OK : wh_out_of_memory(error);
}

wits_status wh_csv_split(wits_csv *csv, const wits_file *text, wits_error *error)
{
    csv->texts = malloc((size_t)text->size + 1); // a cell's terminator takes the place of its separator
    if (!csv->texts)
        return wh_out_of_memory(error);
    csv_cursor cursor = {.at = text->bytes, .line = 1, .column = 1, .out = csv->texts};
    cursor.separator = csv->separator = find_separator(&cursor);
    for (; *cursor.at; skip_line(&cursor))
        WH_TRY(take_row(csv, &cursor, error));
    return WITS_OK;
}
