// What the benchmarks share: clocks, and summaries of repeated timings.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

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
