// An STL file must be whole. Its length tells binary from text, since both may start with "solid".
#include "import/import.h"

#include "failure.h"

#include <string.h>

enum {
    STL_HEADER = 80,
    STL_FACET = 50,
};

static wits_status vet_text(wits_file *content, wits_error *error)
{
    wh_words words = {.line_start = content->bytes, .end = content->bytes, .line = 1};
    uint32_t corners = 0;
    bool open = false;
    do {
        while (wh_next_word(&words)) {
            for (char *letter = words.word; letter < words.end; letter++) // assimp knows only lower case
                *letter = (char)(*letter >= 'A' && *letter <= 'Z' ? *letter + 'a' - 'A' : *letter);
            if (wh_word_is(&words, "solid") || wh_word_is(&words, "endsolid")) {
                open = *words.word == 's';
                break;
            }
            if (!open)
                return wh_fail_at_word(&words, "stands outside any solid; is this an STL file?", error);
            if (wh_word_is(&words, "endfacet") && corners != 3)
                return wh_fail_at_word(&words, "ends a facet that does not have three vertices", error);
            corners = wh_word_is(&words, "facet") ? 0 : corners + wh_word_is(&words, "vertex");
            if (wh_word_is(&words, "vertex"))
                WH_TRY(wh_take_numbers(&words, 3, error));
        }
    } while (wh_next_line(&words));
    if (open)
        return wh_fail_at(error, WITS_BAD_DATA, words.line, 1, "it is cut off: there is no \"endsolid\"");
    size_t blanks = strspn(content->bytes, " \t\n");
    content->size -= blanks;
    memmove(content->bytes, content->bytes + blanks, (size_t)content->size + 1);
    return WITS_OK;
}

wits_status wh_vet_stl(wh_level_file *file, wits_error *error)
{
    wits_file *content = &file->content;
    uint32_t facets = 0;
    if (content->size >= STL_HEADER + sizeof facets)
        memcpy(&facets, content->bytes + STL_HEADER, sizeof facets);
    uint64_t promised = STL_HEADER + sizeof facets + (uint64_t)facets * STL_FACET;
    if (promised == content->size)
        return WITS_OK;
    if (wits_file_decode(content, NULL) == WITS_OK)
        return vet_text(content, error);
    return wh_fail(error, WITS_BAD_DATA,
                   "it is cut off or damaged: %u triangles need %.0f bytes, and it has %.0f", facets,
                   (double)promised, (double)content->size);
}
