// wits learn cluster, and predict with its models. People count clusters from 1.
#include "learn/samples.h"

#include <wits/host/picture.h>
#include <wits/learn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t cluster_of(const wits_clusters *clusters, const samples *table, uint32_t sample)
{
    uint32_t cluster = 0;
    wits_clusters_assign(clusters, table->values + (size_t)sample * table->width, table->width, &cluster,
                         NULL);
    return cluster;
}

static void write_cluster(wits_writer *writer, const samples *table, uint32_t sample, const void *clusters)
{
    wits_writer_text(writer, sample == NO_COLUMN ? ",cluster" : ",");
    if (sample != NO_COLUMN)
        wits_writer_number(writer, cluster_of(clusters, table, sample) + 1, 15);
}

// The share of a column's variance that the clusters account for.
static double explained_share(const wits_clusters *clusters, const samples *table, uint32_t column)
{
    double mean = 0, whole = 0, between = 0;
    for (uint32_t sample = 0; sample < table->count; sample++)
        mean += table->values[(size_t)sample * table->width + column] / table->count;
    for (uint32_t sample = 0; sample < table->count; sample++)
        whole += pow(table->values[(size_t)sample * table->width + column] - mean, 2);
    for (uint32_t cluster = 0; cluster < wits_clusters_count(clusters); cluster++)
        between += wits_clusters_size(clusters, cluster) *
                   pow(wits_clusters_center(clusters, cluster, column) - mean, 2);
    return whole > 0 ? between / whole : 0;
}

static uint32_t most_telling_column(const wits_clusters *clusters, const samples *table, uint32_t but)
{
    uint32_t best = 0;
    double most = -1;
    for (uint32_t column = 0; column < table->width; column++) {
        double share = explained_share(clusters, table, column);
        if (column != but && share > most) {
            most = share;
            best = column;
        }
    }
    return best;
}

static void chart_clusters(wits_picture *picture, const wits_clusters *clusters, const samples *table,
                           float *x, float *y)
{
    uint32_t across = most_telling_column(clusters, table, NO_COLUMN),
             up = most_telling_column(clusters, table, across);
    uint32_t k = wits_clusters_count(clusters);
    wits_picture_add_chart(picture, "By the two columns that tell them apart best",
                           samples_name(table, across), samples_name(table, up));
    for (uint32_t cluster = 0; cluster < k; cluster++) {
        uint32_t count = 0;
        for (uint32_t sample = 0; sample < table->count; sample++) {
            x[count] = (float)table->values[(size_t)sample * table->width + across];
            y[count] = (float)table->values[(size_t)sample * table->width + up];
            count += cluster_of(clusters, table, sample) == cluster;
        }
        char name[64];
        snprintf(name, sizeof name, "cluster %u: %u rows", cluster + 1, count);
        wits_picture_add_series(picture, name, WITS_SERIES_DOTS, wits_color_of(cluster), x, y, count);
    }
    for (uint32_t cluster = 0; cluster < k; cluster++) {
        x[cluster] = (float)wits_clusters_center(clusters, cluster, across);
        y[cluster] = (float)wits_clusters_center(clusters, cluster, up);
    }
    wits_picture_add_series(picture, "centres", WITS_SERIES_MARKS, WITS_INK, x, y, k);
}

static int draw_clusters(const char *path, const wits_clusters *clusters, const samples *table)
{
    wits_error error = {.message = "out of memory"};
    wits_picture *picture = NULL;
    float *points = calloc(table->count, 2 * sizeof *points);
    bool drawn = points && wits_picture_create("Clusters", table->path, &picture, &error) == WITS_OK;
    if (drawn)
        chart_clusters(picture, clusters, table, points, points + table->count);
    drawn = drawn && wits_picture_write(picture, path, &error) == WITS_OK;
    wits_picture_destroy(picture);
    free(points);
    return drawn ? CLI_SUCCESS : cli_fail(path, &error);
}

static int print_clusters_json(const wits_clusters *clusters, const samples *table)
{
    json_t *sizes = json_array(), *centers = json_array(), *columns = json_array();
    for (uint32_t cluster = 0; cluster < wits_clusters_count(clusters); cluster++) {
        json_t *center = json_array();
        for (uint32_t column = 0; column < table->width; column++)
            json_array_append_new(center, json_real(wits_clusters_center(clusters, cluster, column)));
        json_array_append_new(centers, center);
        json_array_append_new(sizes, json_integer(wits_clusters_size(clusters, cluster)));
    }
    for (uint32_t column = 0; column < table->width; column++)
        json_array_append_new(columns, cli_json_text(samples_name(table, column)));
    return cli_print_json(json_pack("{sf so so so si si}", "inertia", wits_clusters_inertia(clusters),
                                    "sizes", sizes, "columns", columns, "centers", centers, "rows",
                                    table->count, "left_out", samples_left_out(table)));
}

static int print_clusters(const wits_clusters *clusters, const samples *table)
{
    uint32_t k = wits_clusters_count(clusters);
    samples_print_counts(table);
    printf("Sum of squares %.10g\n\n", wits_clusters_inertia(clusters));
    for (uint32_t cluster = 0; cluster < k; cluster++)
        printf("%10u ", cluster + 1);
    puts(" cluster");
    for (uint32_t cluster = 0; cluster < k; cluster++)
        printf("%10u ", wits_clusters_size(clusters, cluster));
    puts(" rows");
    for (uint32_t column = 0; column < table->width; column++) {
        for (uint32_t cluster = 0; cluster < k; cluster++)
            printf("%10.4g ", wits_clusters_center(clusters, cluster, column));
        printf(" mean %s\n", cli_printable(samples_name(table, column)));
    }
    return CLI_SUCCESS;
}

static wits_status save_clusters(const void *model, void *buffer, uint64_t capacity, uint64_t *size,
                                 wits_error *error)
{
    return wits_clusters_save(model, buffer, capacity, size, error);
}

int learn_cluster(const cli_call *call, samples *table)
{
    if (samples_choose_columns(table, call) || samples_gather(table))
        return CLI_FAILURE;
    wits_clusters_def def = wits_default_clusters_def();
    def.k = (uint32_t)cli_number(call, "-k", def.k);
    def.restarts = (uint32_t)cli_number(call, "--restarts", 0);
    def.standardize = cli_has(call, "--standardize");
    def.seed = (uint64_t)cli_number(call, "--seed", (double)def.seed);
    wits_clusters *clusters;
    wits_error error;
    if (wits_clusters_fit(&call->services, &def, table->values, table->count, table->width, &clusters,
                          &error) != WITS_OK)
        return cli_fail(table->path, &error);
    for (uint32_t column = 0; column < table->width; column++)
        wits_clusters_name_column(clusters, column, samples_name(table, column), NULL);
    bool failed =
        learn_save(call, save_clusters, clusters) || samples_write(table, call, write_cluster, clusters) ||
        (cli_has(call, "--picture") && draw_clusters(cli_text(call, "--picture"), clusters, table)) ||
        (call->json ? print_clusters_json : print_clusters)(clusters, table);
    wits_clusters_destroy(clusters);
    return failed ? CLI_FAILURE : CLI_SUCCESS;
}

int predict_clusters(const cli_call *call, samples *table, const wits_file *model)
{
    wits_clusters *clusters;
    wits_error error;
    if (wits_clusters_load(NULL, model->bytes, model->size, &clusters, &error) != WITS_OK)
        return cli_fail(cli_text(call, "--model"), &error);
    int code = CLI_SUCCESS;
    for (uint32_t column = 0, width = wits_clusters_columns(clusters); !code && column < width; column++)
        code = samples_match_column(table, wits_clusters_column_name(clusters, column), width);
    code = code || samples_gather(table) || samples_write(table, call, write_cluster, clusters);
    if (!code && !call->json)
        samples_print_counts(table);
    for (uint32_t sample = 0; !code && (call->json || !cli_has(call, "-o")) && sample < table->count;
         sample++)
        printf(call->json ? "{\"row\": %u, \"cluster\": %u}\n" : "row %u: cluster %u\n",
               table->rows[sample] + 1, cluster_of(clusters, table, sample) + 1);
    wits_clusters_destroy(clusters);
    return code;
}
