// Files and programs for tests. Returned paths stay valid for the next fifteen calls.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A file of the repository, such as "scenes/keep.yaml".
const char *source_path(const char *relative);

/// A file of the public data sets, such as "levels/nav_test.obj", or null where they are absent. They are
/// looked for in $WITS_DATA, or else in shared/data beside the repository.
const char *find_data(const char *relative);
/// The same, but skips the test, saying so, where they are absent.
const char *data_path(const char *relative);

/// A path in a folder that is removed when the program ends.
const char *temp_path(const char *name);
const char *write_temp(const char *name, const char *text);
const char *write_temp_bytes(const char *name, const void *bytes, size_t size);

/// The whole file with a terminator after it, for the caller to free. `size` may be null.
char *read_whole(const char *path, size_t *size);

/// What a program did. The texts stay valid until the next run.
typedef struct run_result {
    int exit_code;
    const char *out, *err;
} run_result;

/// Runs a program of this build, such as "wits" or "examples/guard". `arguments` ends with null.
run_result run_program(const char *program, const char *input, const char *const *arguments);
#define run_wits(...) run_program("wits", "", (const char *const[]){__VA_ARGS__, NULL})

/// The number under `key` in the last line of JSON output.
double json_number_in(const char *output, const char *key);

#ifdef __cplusplus
}
#endif
