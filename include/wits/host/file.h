// Reading and writing files. Paths are UTF-8, and messages leave the path out, for the caller to put in
// front.
#pragma once

#include <wits/base.h>

/// The largest file that is read: 4 GB less a byte.
#define WITS_MAX_FILE_BYTES 0xffffffffu

/// A zero byte follows the last of `size`.
typedef struct wits_file {
    char *bytes;
    uint64_t size;
} wits_file;

/// On failure `*file` is zeroed.
WITS_API wits_status wits_file_read(const char *path, wits_file *file, wits_error *error);
/// The same, followed by wits_file_decode.
WITS_API wits_status wits_file_read_text(const char *path, wits_file *file, wits_error *error);
/// Turns what was read into UTF-8 with no byte order mark and with "\n" ending each line. It takes UTF-8,
/// UTF-16, UTF-32 and, failing those, Windows-1252, and refuses what is not text.
WITS_API wits_status wits_file_decode(wits_file *file, wits_error *error);
WITS_API void wits_file_free(wits_file *file);

/// Whether the path ends in `extension` (".png"), in any case.
WITS_API wits_bool wits_path_has_extension(const char *path, const char *extension);
/// Whether both paths name one file that exists: for refusing to write over an input.
WITS_API wits_bool wits_path_same_file(const char *a, const char *b);

/// Writes beside `path` and then renames, so that a failure or a kill leaves the old file whole.
WITS_API wits_status wits_file_write(const char *path, const void *bytes, uint64_t size, wits_error *error);

/// The same, piece by piece. A failure to write is remembered, and reported by wits_writer_finish.
typedef struct wits_writer wits_writer;

WITS_API wits_status wits_writer_open(const char *path, wits_writer **writer, wits_error *error);
WITS_API void wits_writer_write(wits_writer *writer, const void *bytes, uint64_t size);
WITS_API void wits_writer_text(wits_writer *writer, const char *text);
/// With at most `digits` significant digits and a decimal point, whatever the locale. 9 keeps a float exact.
WITS_API void wits_writer_number(wits_writer *writer, double number, uint32_t digits);
/// Puts the file in place, and frees the writer whether or not that works.
WITS_API wits_status wits_writer_finish(wits_writer *writer, wits_error *error);
/// Frees the writer, which may be null, and leaves the old file as it was.
WITS_API void wits_writer_abandon(wits_writer *writer);
