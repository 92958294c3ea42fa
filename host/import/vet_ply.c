// A PLY file must hold all that its header promises.
#include "import/import.h"

#include "failure.h"

#include <string.h>

enum {
    MOST_PROPERTIES = 256,
    MOST_ELEMENTS = 32,
};

typedef struct ply_property {
    uint32_t count_bytes; // of a list's length; 0 for a single value
    uint32_t bytes;
} ply_property;

typedef struct ply_element {
    double count;
    uint32_t first, end; // properties
} ply_element;

typedef struct ply_header {
    bool big_endian;
    uint32_t element_count, property_count;
    ply_element elements[MOST_ELEMENTS];
    ply_property properties[MOST_PROPERTIES];
} ply_header;

static wits_status take_type(wh_words *words, uint32_t *bytes, wits_error *error)
{
    static const char *const types[16] = {"char",  "uchar",   "int8",   "uint8",  "short", "ushort",
                                          "int16", "uint16",  "int",    "uint",   "int32", "uint32",
                                          "float", "float32", "double", "float64"};
    for (uint32_t i = 0; i < 16; i++) {
        *bytes = i < 4 ? 1 : i < 8 ? 2 : i < 14 ? 4 : 8;
        if (wh_word_is(words, types[i]))
            return WITS_OK;
    }
    return wh_fail_at_word(words, "is not a type of PLY", error);
}

static wits_status take_property(wh_words *words, ply_header *header, wits_error *error)
{
    if (header->element_count == 0 || header->property_count == MOST_PROPERTIES)
        return wh_fail_at_word(words, "has no element, or is over the limit of 256", error);
    ply_property *property = &header->properties[header->property_count++];
    header->elements[header->element_count - 1].end++;
    wh_next_word(words);
    if (wh_word_is(words, "list")) {
        wh_next_word(words);
        WH_TRY(take_type(words, &property->count_bytes, error));
        wh_next_word(words);
    }
    return take_type(words, &property->bytes, error);
}

static wits_status take_count(const wh_words *words, double *count, wits_error *error)
{
    WH_TRY(wh_word_number(words, count, error));
    if (*count < 0 || *count > UINT32_MAX || *count != (uint32_t)*count)
        return wh_fail_at_word(words, "is not a count", error);
    return WITS_OK;
}

static wits_status take_element(wh_words *words, ply_header *header, wits_error *error)
{
    if (header->element_count == MOST_ELEMENTS)
        return wh_fail_at_word(words, "is over the limit of 32", error);
    ply_element *element = &header->elements[header->element_count++];
    element->first = element->end = header->property_count;
    wh_next_word(words);
    wh_next_word(words);
    return take_count(words, &element->count, error);
}

static wits_status take_header(wh_words *words, ply_header *header, wits_error *error)
{
    do {
        wh_next_word(words);
        if (words->line == 1 && !wh_word_is(words, "ply"))
            return wh_fail_at(error, WITS_BAD_DATA, 1, 1, "a PLY file starts with \"ply\"");
        if (wh_word_is(words, "end_header"))
            return WITS_OK;
        if (wh_word_is(words, "element"))
            WH_TRY(take_element(words, header, error));
        else if (wh_word_is(words, "property"))
            WH_TRY(take_property(words, header, error));
        else if (wh_word_is(words, "format") && wh_next_word(words))
            header->big_endian = wh_word_is(words, "binary_big_endian");
    } while (wh_next_line(words));
    return wh_fail(error, WITS_BAD_DATA, "its header never ends; is it cut off?");
}

static wits_status cut_off(wits_error *error)
{
    return wh_fail(error, WITS_BAD_DATA, "it is cut off: it holds less than its header promises");
}

// Writes each item back at `out`, which drops the empty lines that assimp would count as items.
static wits_status vet_text_item(wh_words *words, const ply_header *header, ply_element element, char **out,
                                 wits_error *error)
{
    do {
        if (!wh_next_line(words))
            return cut_off(error);
    } while (!wh_next_word(words));
    char *start = words->end = words->word;
    for (uint32_t p = element.first; p < element.end; p++) {
        double count = 1;
        if (header->properties[p].count_bytes) {
            wh_next_word(words);
            WH_TRY(take_count(words, &count, error));
        }
        WH_TRY(wh_take_numbers(words, (uint32_t)count, error));
    }
    *(*out)++ = '\n';
    memmove(*out, start, (size_t)(words->end - start));
    *out += words->end - start;
    return WITS_OK;
}

static wits_status vet_text_body(wh_words *words, const ply_header *header, wits_file *content,
                                 wits_error *error)
{
    char *out = words->end;
    for (uint32_t e = 0; e < header->element_count; e++) {
        for (uint32_t i = 0; i < (uint32_t)header->elements[e].count; i++)
            WH_TRY(vet_text_item(words, header, header->elements[e], &out, error));
    }
    *out++ = '\n'; // at worst over the terminator, which assimp does not need
    content->size = (uint64_t)(out - content->bytes);
    return WITS_OK;
}

static wits_status vet_binary_body(const ply_header *header, const unsigned char *body, uint64_t size,
                                   wits_error *error)
{
    uint64_t at = 0;
    for (const ply_element *element = header->elements; element < header->elements + header->element_count;
         element++) {
        if (element->count > (double)size)
            return cut_off(error);
        uint32_t properties = element->end - element->first;
        for (uint64_t i = 0; i < (uint64_t)element->count * properties; i++) {
            ply_property property = header->properties[element->first + i % properties];
            uint32_t count = property.count_bytes == 0;
            if (at + property.count_bytes > size)
                return cut_off(error);
            for (uint32_t b = 0; b < property.count_bytes; b++)
                count = count << 8 | body[at + (header->big_endian ? b : property.count_bytes - 1 - b)];
            at += property.count_bytes + (uint64_t)count * property.bytes;
        }
    }
    return at > size ? cut_off(error) : WITS_OK;
}

wits_status wh_vet_ply(wh_level_file *file, wits_error *error)
{
    wits_file *content = &file->content;
    bool binary = strstr(content->bytes, "format binary_") != NULL;
    if (!binary)
        WH_TRY(wits_file_decode(content, error));
    wh_words words = {.line_start = content->bytes, .end = content->bytes, .line = 1};
    ply_header header = {0};
    WH_TRY(take_header(&words, &header, error));
    if (!binary)
        return vet_text_body(&words, &header, content, error);
    if (!wh_next_line(&words))
        return cut_off(error);
    return vet_binary_body(&header, (const unsigned char *)words.end,
                           content->size - (uint64_t)(words.end - content->bytes), error);
}
