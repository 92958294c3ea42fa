// A table is read in three steps: its text is split into cells, the cells get their values, and then the
// table proper is found among the rows.
#pragma once

#include <wits/host/csv.h>

#include "list.h"

typedef struct csv_row {
    size_t first;     // cell
    uint32_t count;   // without the empty ones at its end
    uint32_t written; // with them
    bool comment;
} csv_row;

typedef struct csv_name {
    char text[24];
} csv_name;

struct wits_csv {
    char *texts; // of all the cells
    char separator;
    WH_LIST(wits_cell) cells;
    WH_LIST(csv_row) rows; // at first every line that holds something, and in the end the rows of data

    uint32_t first_column, columns;
    bool has_header;
    csv_row header;
    csv_name *numbered; // "column 1" and so on
};

/// Finds the separator, and fills `texts`, `cells` and `rows`.
wits_status wh_csv_split(wits_csv *csv, const wits_file *text, wits_error *error);
/// Finds the decimal mark, and gives each cell its kind and number.
void wh_csv_read_values(wits_csv *csv);
/// Whether a text could be a number with either decimal mark, as 1,234 could.
bool wh_csv_is_ambiguous(const char *text);
/// Finds the columns and the header, and leaves only the rows of data.
wits_status wh_csv_find_layout(wits_csv *csv, wits_error *error);

/// `column` counts from the start of the line.
const wits_cell *wh_csv_cell_of(const wits_csv *csv, csv_row row, uint32_t column);
/// Whether a spreadsheet would run a cell that starts so.
bool wh_csv_is_formula(const char *text);
