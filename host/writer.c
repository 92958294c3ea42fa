// Writing files so that the old one stays whole until the new one is.
#include <wits/host/file.h>

#include "failure.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct wits_writer {
    FILE *stream;
    char *path, *draft; // both null for a terminal or a pipe, which is written as it comes
    int fault;          // the first errno
};

static wits_status cannot_write(int fault, wits_error *error)
{
    if (fault == ENOMEM)
        return wh_out_of_memory(error);
    return wh_fail(error, WITS_IO_ERROR, "cannot write it: %s",
                   fault == ENOENT   ? "its folder does not exist"
                   : fault == EISDIR ? "it is a folder"
                                     : strerror(fault));
}

// Returns an errno, as open_destination does.
static int open_draft(wits_writer *writer, const struct stat *old)
{
    const char *slash = strrchr(writer->path, '/');
    int folder = slash ? (int)(slash + 1 - writer->path) : 0, descriptor = -1;
    size_t size = (size_t)folder + 48;
    char *draft = malloc(size);
    for (unsigned attempt = 0; draft && descriptor < 0; attempt++) {
        snprintf(draft, size, "%.*s.wits-%ld-%u.tmp", folder, writer->path, (long)getpid(), attempt);
        descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST) {
            int fault = errno;
            free(draft);
            return fault;
        }
    }
    if (!draft)
        return ENOMEM;
    writer->draft = draft;
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    writer->stream = fdopen(descriptor, "wb");
    if (!writer->stream)
        close(descriptor);
    return writer->stream ? 0 : ENOMEM;
}

static int open_destination(wits_writer *writer, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool stream = strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
    if (exists && (stream || !S_ISREG(old.st_mode))) {
        writer->stream = fopen(path, "ab");
        return writer->stream ? 0 : errno;
    }
    if (exists && access(path, W_OK) != 0)
        return errno;
    writer->path = exists ? realpath(path, NULL) : strdup(path); // through a link, not over it
    return writer->path ? open_draft(writer, exists ? &old : NULL) : errno;
}

wits_status wits_writer_open(const char *path, wits_writer **writer, wits_error *error)
{
    if (writer)
        *writer = NULL;
    if (!path || !path[0] || !writer)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "%s", writer ? "the path is empty" : "writer is null");
    wits_writer *made = calloc(1, sizeof *made);
    int fault = made ? open_destination(made, path) : ENOMEM;
    if (fault) {
        wits_writer_abandon(made);
        return cannot_write(fault, error);
    }
    *writer = made;
    return WITS_OK;
}

static void note_fault(wits_writer *writer, bool succeeded)
{
    if (!succeeded && !writer->fault)
        writer->fault = errno ? errno : EIO;
}

void wits_writer_write(wits_writer *writer, const void *bytes, uint64_t size)
{
    if (!writer || writer->fault || size == 0)
        return;
    if (bytes)
        note_fault(writer, fwrite(bytes, 1, (size_t)size, writer->stream) == size);
    else
        writer->fault = EINVAL;
}

void wits_writer_text(wits_writer *writer, const char *text)
{
    wits_writer_write(writer, text, text ? strlen(text) : 0);
}

void wits_writer_number(wits_writer *writer, double number, uint32_t digits)
{
    char text[48];
    snprintf(text, sizeof text, "%.*g", (int)(digits < 17 ? digits : 17), number + 0.0);
    char *mark = text + strspn(text, "-0123456789");
    if (isfinite(number) && *mark && *mark != 'e') { // the locale's mark may be several bytes
        const char *fraction = mark + strcspn(mark, "0123456789");
        *mark = '.';
        memmove(mark + 1, fraction, strlen(fraction) + 1);
    }
    wits_writer_text(writer, text);
}

wits_status wits_writer_finish(wits_writer *writer, wits_error *error)
{
    if (!writer)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "writer is null");
    note_fault(writer, fflush(writer->stream) == 0);
    if (writer->draft)
        note_fault(writer, fsync(fileno(writer->stream)) == 0 || errno == EINVAL);
    note_fault(writer, fclose(writer->stream) == 0);
    writer->stream = NULL;
    if (writer->draft && !writer->fault)
        note_fault(writer, rename(writer->draft, writer->path) == 0);
    int fault = writer->fault;
    if (!fault) {
        free(writer->draft);
        writer->draft = NULL;
    }
    wits_writer_abandon(writer);
    return fault ? cannot_write(fault, error) : WITS_OK;
}

void wits_writer_abandon(wits_writer *writer)
{
    if (!writer)
        return;
    if (writer->stream)
        fclose(writer->stream);
    if (writer->draft)
        unlink(writer->draft);
    free(writer->draft);
    free(writer->path);
    free(writer);
}

wits_status wits_file_write(const char *path, const void *bytes, uint64_t size, wits_error *error)
{
    wits_writer *writer;
    WH_TRY(wits_writer_open(path, &writer, error));
    wits_writer_write(writer, bytes, size);
    return wits_writer_finish(writer, error);
}
