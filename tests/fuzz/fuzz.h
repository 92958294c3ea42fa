// What libFuzzer calls. A target crashes, or fails an assertion, to report a fault.
#pragma once

#include "formats/uses.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
/// libFuzzer's own changes.
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

/// A copy with `extra` zeros after it, for the caller to free.
static inline char *copy_of_input(const uint8_t *bytes, size_t size, size_t extra)
{
    char *copy = calloc(size + extra, 1);
    assert_non_null(copy);
    return memcpy(copy, bytes, size);
}
