// What the benchmarks share: clocks, and summaries of repeated timings.
#pragma once

#include <wits/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// For calls to write their failure in. `bench_must` then ends the program with its message.
extern wits_error bench_error;
void bench_must(wits_status status);

/// Processor time of the calling thread. Use it for work on one thread, and wits_seconds() for several.
double thread_seconds(void);

typedef struct summary {
    double least, mean, median, p99, most;
} summary;

/// Sorts the samples.
summary summarize(double *samples, uint32_t count);

#ifdef __cplusplus
}
#endif
