// Reporting failures inside libwits-host.
#pragma once

#include <wits/base.h>

void wh_describe(wits_error *error, wits_status status, uint32_t line, uint32_t column, const char *format,
                 ...) __attribute__((format(printf, 5, 6)));

/// Each fills `error` if it is not null, and gives `status`. The message leaves out the file that the caller
/// named, since the caller puts that in front.
#define wh_fail_at(error, status, line, column, ...)                                                         \
    (wh_describe(error, status, line, column, __VA_ARGS__), (wits_status)(status))
#define wh_fail(error, status, ...) wh_fail_at(error, status, 0, 0, __VA_ARGS__)
#define wh_out_of_memory(error) wh_fail(error, WITS_OUT_OF_MEMORY, "out of memory")

/// Returns from the caller if the call fails.
#define WH_TRY(call)                                                                                         \
    do {                                                                                                     \
        wits_status tried_ = (call);                                                                         \
        if (tried_ != WITS_OK)                                                                               \
            return tried_;                                                                                   \
    } while (0)
