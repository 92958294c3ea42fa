// Reading whole files, and questions about paths.
#include <wits/host/file.h>

#include "failure.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// A pipe has no size, so `expected` is only a hint.
static wits_status read_stream(FILE *stream, uint64_t expected, wits_file *file, wits_error *error)
{
    for (uint64_t room = expected + 4096;; room *= 2) {
        if (expected > WITS_MAX_FILE_BYTES || file->size > WITS_MAX_FILE_BYTES)
            return wh_fail(error, WITS_OVER_LIMIT, "the file is over the limit of 4 GB");
        char *grown = room < SIZE_MAX ? realloc(file->bytes, (size_t)room + 1) : NULL;
        if (!grown)
            return wh_out_of_memory(error);
        file->bytes = grown;
        file->size += fread(grown + file->size, 1, (size_t)(room - file->size), stream);
        grown[file->size] = 0;
        if (ferror(stream))
            return wh_fail(error, WITS_IO_ERROR, "cannot read it: %s", strerror(errno));
        if (file->size < room && file->size <= WITS_MAX_FILE_BYTES)
            return WITS_OK;
    }
}

wits_status wits_file_read(const char *path, wits_file *file, wits_error *error)
{
    if (file)
        *file = (wits_file){0};
    if (!path || !file)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "%s is null", path ? "file" : "path");
    struct stat facts = {0};
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
        return wh_fail(error, WITS_IO_ERROR, "it is a folder, not a file");
    FILE *stream = fopen(path, "rb");
    if (!stream && errno == ENOENT)
        return wh_fail(error, WITS_IO_ERROR, "no such file");
    if (!stream)
        return wh_fail(error, WITS_IO_ERROR, "cannot open it: %s", strerror(errno));
    wits_status status = read_stream(stream, (uint64_t)facts.st_size, file, error);
    fclose(stream);
    if (status != WITS_OK)
        wits_file_free(file);
    return status;
}

wits_status wits_file_read_text(const char *path, wits_file *file, wits_error *error)
{
    WH_TRY(wits_file_read(path, file, error));
    wits_status status = wits_file_decode(file, error);
    if (status != WITS_OK)
        wits_file_free(file);
    return status;
}

void wits_file_free(wits_file *file)
{
    if (!file)
        return;
    free(file->bytes);
    *file = (wits_file){0};
}

wits_bool wits_path_has_extension(const char *path, const char *extension)
{
    if (!path || !extension || strlen(path) < strlen(extension))
        return 0;
    return strcasecmp(path + strlen(path) - strlen(extension), extension) == 0;
}

wits_bool wits_path_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
