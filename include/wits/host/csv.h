// Tables as spreadsheets and scripts save them.
//
// The reader finds the separator (comma, semicolon, tab, or else spaces) and the decimal mark, and takes
// quotes, marks between thousands, any encoding that wits_file_decode does, and spaces round cells. It skips
// titles above the table, a row of units under its header, lines that start with '#', empty rows and empty
// columns at either side. The first row is a header if it has mostly text above the columns of numbers, or
// has no number and no cell that comes again below it. A '#' line above the table is one too, if it has a
// name for each column.
#pragma once

#include <wits/host/file.h>

typedef struct wits_csv wits_csv;

typedef int32_t wits_cell_kind;
enum {
    WITS_CELL_MISSING = 0, ///< Empty, NA, N/A, #N/A, NaN, null or ?; or past the end of a short row.
    WITS_CELL_NUMBER = 1,  ///< Always finite.
    WITS_CELL_TEXT = 2,
};

typedef struct wits_cell {
    const char *text; ///< As written, without quotes; never null. It lives as long as the table.
    double number;
    wits_cell_kind kind;
    uint32_t line, column; ///< Where it starts in the file, from 1.
    uint32_t unused;
} wits_cell;

/// A table with no rows is an error, and so is a row with more cells than the table has columns.
WITS_API wits_status wits_csv_read(const char *path, wits_csv **csv, wits_error *error);
WITS_API wits_status wits_csv_parse(const void *bytes, uint64_t size, wits_csv **csv, wits_error *error);
WITS_API void wits_csv_destroy(wits_csv *csv);

/// Rows of data, without the header. Rows and columns count from 0.
WITS_API uint32_t wits_csv_rows(const wits_csv *csv);
WITS_API uint32_t wits_csv_columns(const wits_csv *csv);
WITS_API wits_bool wits_csv_has_header(const wits_csv *csv);
/// From the header, or else such as "column 3".
WITS_API const char *wits_csv_column_name(const wits_csv *csv, uint32_t column);
/// By its name (exactly, else in any case), or by its number from 1. A failure lists the columns.
WITS_API wits_status wits_csv_find_column(const wits_csv *csv, const char *name, uint32_t *column,
                                          wits_error *error);

/// Never null: outside the table it is a missing cell.
WITS_API const wits_cell *wits_csv_cell(const wits_csv *csv, uint32_t row, uint32_t column);
/// Fails, with the cell's place, unless it is a number.
WITS_API wits_status wits_csv_number(const wits_csv *csv, uint32_t row, uint32_t column, double *number,
                                     wits_error *error);

/// Writes one cell of text, without a separator. It is quoted where it must be, and gets an apostrophe in
/// front if a spreadsheet would take it for a formula. The reader takes that apostrophe off again.
WITS_API void wits_csv_write_text(wits_writer *writer, const char *text);
