// Writes one sample of each kind of container into a folder, in today's format.
#include "formats/samples.h"

#include <wits/host/file.h>

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: formats_write FOLDER\n", stderr);
        return 2;
    }
    for (const container_kind *kind = container_kinds; kind->tag; kind++) {
        char path[4096];
        wits_error error;
        uint64_t size;
        void *bytes = kind->make(&size);
        snprintf(path, sizeof path, "%s/%s", arguments[1], kind->file);
        wits_status status = wits_file_write(path, bytes, size, &error);
        free(bytes);
        if (status != WITS_OK) {
            fprintf(stderr, "%s: %s\n", path, error.message);
            return 1;
        }
    }
    return 0;
}
