#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

wits_error bench_error;

void bench_must(wits_status status)
{
    if (status == WITS_OK)
        return;
    fprintf(stderr, "%s\n", bench_error.message);
    exit(1);
}

double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_samples(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

summary summarize(double *samples, uint32_t count)
{
    if (count == 0)
        return (summary){0};
    qsort(samples, count, sizeof *samples, compare_samples);
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += samples[i];
    uint32_t p99 = (uint32_t)((99 * (uint64_t)count + 99) / 100) - 1;
    return (summary){samples[0], total / count, samples[count / 2], samples[p99], samples[count - 1]};
}
