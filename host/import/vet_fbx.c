// assimp reads an FBX file by recursion, so its nesting is measured first.
#include "import/import.h"

#include "failure.h"

#include <string.h>

enum {
    BINARY_HEADER = 27, // the last four bytes are the version
    FIRST_WIDE_VERSION = 7500,
};

static wits_status too_deep(uint32_t line, wits_error *error)
{
    return wh_fail_at(error, WITS_OVER_LIMIT, line, 0, "it is nested over %d deep", WH_MAX_NODE_DEPTH);
}

// A record has its end, the count and the size of its properties, its name, the properties and its children.
static wits_status vet_binary(const wits_file *content, wits_error *error)
{
    uint32_t version, depth = 0;
    memcpy(&version, content->bytes + BINARY_HEADER - sizeof version, sizeof version);
    size_t width = version >= FIRST_WIDE_VERSION ? 8 : 4;
    uint64_t ends[WH_MAX_NODE_DEPTH];
    for (uint64_t at = BINARY_HEADER; at + 3 * width < content->size;) {
        uint64_t end = 0, properties = 0;
        memcpy(&end, content->bytes + at, width);
        memcpy(&properties, content->bytes + at + 2 * width, width);
        while (depth > 0 && ends[depth - 1] <= at)
            depth--;
        if (end == 0 && depth == 0)
            break;
        if (end > content->size || properties > content->size)
            return wh_fail(error, WITS_BAD_DATA, "it is damaged or cut off: a record runs past its end");
        if (depth == WH_MAX_NODE_DEPTH)
            return too_deep(0, error);
        ends[depth++] = end;
        at += 3 * width + 1 + (unsigned char)content->bytes[at + 3 * width] + properties;
    }
    return WITS_OK;
}

wits_status wh_vet_fbx(wh_level_file *file, wits_error *error)
{
    if (file->content.size >= BINARY_HEADER && strncmp(file->content.bytes, "Kaydara FBX Binary", 18) == 0)
        return vet_binary(&file->content, error);
    WH_TRY(wits_file_decode(&file->content, error));
    uint32_t line = 1, depth = 0;
    char closer = 0; // of the string or the comment that is open
    for (const char *at = file->content.bytes; *at; at++) {
        line += *at == '\n';
        if (closer)
            closer = (char)(*at == closer ? 0 : closer);
        else if (*at == '"' || *at == ';')
            closer = *at == '"' ? '"' : '\n';
        else if (*at == '{' && ++depth > WH_MAX_NODE_DEPTH)
            return too_deep(line, error);
        else if (*at == '}' && depth > 0)
            depth--;
    }
    return depth ? wh_fail_at(error, WITS_BAD_DATA, line, 1, "it is cut off: a brace is never closed")
                 : WITS_OK;
}
