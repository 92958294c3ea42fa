// The numbers that `wits learn` takes from a table, and its three jobs.
#pragma once

#include "cli.h"

#include <wits/host/csv.h>

#define NO_COLUMN UINT32_MAX

/// Start it zeroed.
typedef struct samples {
    const char *path;
    wits_csv *csv;
    uint32_t *columns, width; // those of the table that are used
    uint32_t label_column;    // or NO_COLUMN
    uint32_t *rows, count;    // those of the table that have every value
    double *values;
} samples;

/// Each returns an exit code, and has said what is wrong. First open, then choose the columns, then gather.
int samples_open(samples *table, const char *path);
/// All but --label, --ignore and those that hold no numbers.
int samples_choose_columns(samples *table, const cli_call *call);
int samples_gather(samples *table);
void samples_free(samples *table);

const char *samples_name(const samples *table, uint32_t used_column);
uint32_t samples_left_out(const samples *table);
void samples_print_counts(const samples *table);

/// Writes the cells that a job adds to a row, each after a comma. `sample` is NO_COLUMN for the header.
typedef void samples_more(wits_writer *writer, const samples *table, uint32_t sample, const void *context);
/// With -o, writes the table with more columns. A row that was left out gets none.
int samples_write(const samples *table, const cli_call *call, samples_more *more, const void *context);

typedef wits_status model_saver(const void *model, void *buffer, uint64_t capacity, uint64_t *size,
                                wits_error *error);
/// With --save, writes the model.
int learn_save(const cli_call *call, model_saver *save, const void *model);

int learn_cluster(const cli_call *call, samples *table);
int learn_classify(const cli_call *call, samples *table);
int learn_predict(const cli_call *call, samples *table);
/// The same for each kind of model.
int predict_clusters(const cli_call *call, samples *table, const wits_file *model);
int predict_classes(const cli_call *call, samples *table, const wits_file *model);
/// Finds the table's column for one of a model's, which has `width`.
int samples_match_column(samples *table, const char *name, uint32_t width);
