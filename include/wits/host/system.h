// A desktop's threads and clock, as services for libwits.
#pragma once

#include <wits/base.h>

#define WITS_MAX_THREADS 256

typedef struct wits_threads wits_threads;

/// A pool of `count` threads, the caller's included. Zero means one for each core.
WITS_API wits_status wits_threads_create(uint32_t count, wits_threads **threads, wits_error *error);
WITS_API void wits_threads_destroy(wits_threads *threads);

/// Points the task and clock services at the pool, which must outlive whatever is created with them. The
/// pool runs one job at a time; a job that arrives meanwhile runs on the thread that brought it.
WITS_API void wits_threads_lend(wits_threads *threads, wits_services *services);

/// Seconds on a clock that never goes back.
WITS_API double wits_seconds(void);
