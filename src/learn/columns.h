// What a model knows of a table's columns: their names, and how to bring them to one scale.
#pragma once

#include "base/math.h"
#include "base/text.h"

#include <wits/learn.h>

typedef struct wt_column {
    double mean, spread; // the spread is above zero
    wt_name name;
} wt_column;

typedef WT_ARRAY(wt_column) wt_columns;
typedef WT_ARRAY(double) wt_doubles;

wits_status wt_check_table(const double *table, uint32_t rows, uint32_t columns, wits_error *error);
/// The same for one row that is given to a model.
wits_status wt_check_row(const wt_columns *columns, const double *row, uint32_t count, wits_error *error);

/// Takes the means, and with `standardize` the spreads, of the rows listed in `picked` (null: the first
/// `rows`), and fills `scaled` with those rows in that scale. False when memory ran out.
bool wt_columns_fit(wt_env *env, wt_columns *columns, const double *table, uint32_t width,
                    const uint32_t *picked, uint32_t rows, bool standardize, wt_doubles *scaled);

/// Held within bounds, so that a wild value cannot overflow what follows.
static inline double wt_column_scale(const wt_column *column, double value)
{
    double scaled = (value - column->mean) / column->spread, most = 4 * WITS_MAX_VALUE;
    return scaled > most ? most : scaled < -most ? -most : scaled;
}

/// A longer name is cut at a whole character.
wits_status wt_columns_name(wt_columns *columns, uint32_t column, const char *name, wits_error *error);
const char *wt_column_name(const wt_columns *columns, uint32_t column);

void wt_columns_archive(wt_archive *archive, wt_env *env, wt_columns *columns);
/// A load refuses any other count than `count`, and values that are too large to work with.
void wt_doubles_archive(wt_archive *archive, wt_env *env, wt_doubles *values, uint64_t count);
