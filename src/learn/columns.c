#include "learn/columns.h"

wits_status wt_check_table(const double *table, uint32_t rows, uint32_t columns, wits_error *error)
{
    WT_REQUIRE(error, table && rows > 0 && columns > 0, "the table is empty");
    if (columns > WITS_MAX_COLUMNS || (uint64_t)rows * columns > INT32_MAX / 8)
        return wt_fail(error, WITS_OVER_LIMIT, "a table may have %d columns, and %d values", WITS_MAX_COLUMNS,
                       INT32_MAX / 8);
    for (uint32_t i = 0; i < rows * columns; i++)
        WT_REQUIRE(error, fabs(table[i]) <= WITS_MAX_VALUE,
                   "row %u has %g in column %u; it must be a number within 1e100", i / columns + 1, table[i],
                   i % columns + 1);
    return WITS_OK;
}

wits_status wt_check_row(const wt_columns *columns, const double *row, uint32_t count, wits_error *error)
{
    WT_REQUIRE(error, count == columns->count, "the row has %u columns, and the model has %u", count,
               columns->count);
    return wt_check_table(row, 1, count, error);
}

// Measures from the first value, so that a constant column comes out as exactly constant.
static void measure_column(wt_column *column, const double *values, uint32_t rows, uint32_t stride,
                           bool standardize)
{
    double sum = 0, squares = 0;
    for (uint32_t row = 0; row < rows; row++)
        sum += values[row * stride] - values[0];
    column->mean = values[0] + sum / rows;
    for (uint32_t row = 0; row < rows; row++)
        squares += (values[row * stride] - column->mean) * (values[row * stride] - column->mean);
    column->spread = standardize && squares > 1e-280 ? sqrt(squares / rows) : 1;
}

bool wt_columns_fit(wt_env *env, wt_columns *columns, const double *table, uint32_t width,
                    const uint32_t *picked, uint32_t rows, bool standardize, wt_doubles *scaled)
{
    if (!wt_array_resize(env, columns, width) || !wt_array_resize(env, scaled, rows * width))
        return false;
    for (uint32_t row = 0; row < rows; row++)
        memcpy(scaled->items + row * width, table + (picked ? picked[row] : row) * width,
               width * sizeof *table);
    for (uint32_t column = 0; column < width; column++)
        measure_column(&columns->items[column], scaled->items + column, rows, width, standardize);
    for (double *value = scaled->items; value < scaled->items + scaled->count;) {
        for (uint32_t column = 0; column < width; column++, value++)
            *value = wt_column_scale(&columns->items[column], *value);
    }
    return true;
}

wits_status wt_columns_name(wt_columns *columns, uint32_t column, const char *name, wits_error *error)
{
    WT_REQUIRE(error, name && column < columns->count, "name is null, or there is no column %u", column);
    wt_copy_text(columns->items[column].name.text, WITS_NAME_SIZE, name);
    return WITS_OK;
}

const char *wt_column_name(const wt_columns *columns, uint32_t column)
{
    return column < columns->count ? columns->items[column].name.text : "";
}

void wt_columns_archive(wt_archive *archive, wt_env *env, wt_columns *columns)
{
    wt_archive_array(archive, env, columns, 20);
    wt_archive_check(archive, columns->count > 0 && columns->count <= WITS_MAX_COLUMNS,
                     "the count of columns");
    for (uint32_t i = 0; i < columns->count; i++) {
        wt_column *column = &columns->items[i];
        wt_archive_double(archive, &column->mean);
        wt_archive_double(archive, &column->spread);
        wt_archive_text(archive, column->name.text, WITS_NAME_SIZE);
        wt_archive_check(archive, column->spread > 0 && column->spread < 1e110 && fabs(column->mean) < 1e110,
                         "a column's scale");
    }
}

void wt_doubles_archive(wt_archive *archive, wt_env *env, wt_doubles *values, uint64_t count)
{
    wt_archive_ints(archive, env, values);
    wt_archive_check(archive, values->count == count, "the count of a model's numbers");
    for (uint32_t i = 0; i < values->count; i++)
        wt_archive_check(archive, fabs(values->items[i]) < 1e150, "a model's number");
}
