// Every kind of container, by the kind in its header, with the size and the checksum mended.
#include "base/archive.h"
#include "formats/samples.h"
#include "fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);

// A byte put in or taken out upsets the sizes of all the chunks round it, so most changes keep the length.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    enum {
        WINDOW = 16
    };
    if (seed % 8 == 0 || size <= WINDOW)
        return LLVMFuzzerMutate(bytes, size, most);
    LLVMFuzzerMutate(bytes + seed / 8 % (size - WINDOW), WINDOW, WINDOW);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    for (const container_kind *kind = container_kinds; kind->tag && size >= 8; kind++) {
        if (memcmp(bytes + 4, kind->tag, 4) != 0)
            continue;
        char *sealed = copy_of_input(bytes, size, 0);
        wt_container_seal(sealed, size);
        kind->use(sealed, size);
        free(sealed);
    }
    return 0;
}
