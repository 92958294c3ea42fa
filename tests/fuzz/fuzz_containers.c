// Every kind of container, by the kind in its header, with the size and the checksum mended.
#include "base/archive.h"
#include "formats/samples.h"
#include "fuzz/fuzz.h"

enum {
    WINDOW = 16
};

// Loaders check ranges, so the faults that are left need a value that looks sound: one at the end of a
// range, one that is out by one, or one that is right for a neighbour.
static void change_word(uint8_t *window, wits_random *random)
{
    static const float floats[] = {0, 1, -1, 1e-30f, 1e-6f, 1000, 1e6f, 9e6f, -9e6f, 1e9f, 3e38f};
    uint32_t word, pick = wits_random_bits(random);
    memcpy(&word, window, sizeof word);
    if (pick % 4 == 0)
        memcpy(&word, &floats[pick / 4 % WT_COUNT(floats)], sizeof word);
    else if (pick % 4 == 1)
        word += pick & 4 ? 1 : UINT32_MAX;
    else if (pick % 4 == 2)
        word = pick / 4 % 10 - 1;
    else
        memcpy(&word, window + sizeof word * (1 + pick / 4 % 3), sizeof word);
    memcpy(window, &word, sizeof word);
}

// A byte put in or taken out upsets the sizes of all the chunks round it, so most changes keep the length.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    if (seed % 16 == 0 || size <= WINDOW)
        return LLVMFuzzerMutate(bytes, size, most);
    wits_random random;
    wits_random_seed(&random, seed, 0);
    uint8_t *window = bytes + wits_random_bits(&random) % (size - WINDOW);
    if (seed % 2)
        change_word(window, &random);
    else
        LLVMFuzzerMutate(window, WINDOW, WINDOW);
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
