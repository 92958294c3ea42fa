// Turning text as people save it into plain UTF-8.
#include "encoding.h"

#include <wits/host/file.h>

#include "failure.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define NO_CHARACTER UINT32_MAX

typedef struct encoding {
    size_t unit; // bytes
    bool big_endian;
    bool western; // Windows-1252
} encoding;

size_t wh_utf8_length(const char *text)
{
    const unsigned char *b = (const unsigned char *)text;
    if (b[0] < 0x80)
        return 1;
    size_t length = b[0] < 0xc2 || b[0] > 0xf4 ? 0 : b[0] < 0xe0 ? 2 : b[0] < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++) {
        if ((b[i] & 0xc0) != 0x80)
            return 0;
    }
    bool overlong = (b[0] == 0xe0 && b[1] < 0xa0) || (b[0] == 0xf0 && b[1] < 0x90);
    bool unassignable = (b[0] == 0xed && b[1] >= 0xa0) || (b[0] == 0xf4 && b[1] >= 0x90);
    return overlong || unassignable ? 0 : length;
}

// U+FDD0 to U+FDEF, and the last two of each plane. cairo refuses them.
static bool is_noncharacter(const char *text, size_t length)
{
    const unsigned char *b = (const unsigned char *)text;
    if (length == 3 && b[0] == 0xef && b[1] == 0xb7)
        return b[2] >= 0x90 && b[2] <= 0xaf;
    return length >= 3 && (b[length - 3] & 0x0f) == 0x0f && b[length - 2] == 0xbf && b[length - 1] >= 0xbe;
}

void wh_copy_printable(char *to, size_t size, const char *from)
{
    size_t used = 0;
    while (*from) {
        size_t length = wh_utf8_length(from);
        bool valid = length > 0 && !is_noncharacter(from, length);
        length = valid ? length : 1;
        if (used + length >= size)
            break;
        memcpy(to + used, from, length);
        if (!valid || (unsigned char)*from < ' ' || *from == 0x7f)
            to[used] = valid ? ' ' : '?';
        used += length;
        from += length;
    }
    to[used] = 0;
}

static bool starts_with(const wits_file *file, const char *bytes, size_t size)
{
    return file->size >= size && memcmp(file->bytes, bytes, size) == 0;
}

static bool is_utf8(const wits_file *file)
{
    for (uint64_t i = 0, length; i < file->size; i += length) {
        length = wh_utf8_length(file->bytes + i);
        if (length == 0)
            return false;
    }
    return true;
}

// Without a mark, wide text shows by where the zero bytes of its ASCII characters fall.
static encoding find_encoding(const wits_file *file)
{
    if (starts_with(file, "\xff\xfe\0\0", 4) || starts_with(file, "\0\0\xfe\xff", 4))
        return (encoding){4, file->bytes[0] == 0, false};
    if (starts_with(file, "\xff\xfe", 2) || starts_with(file, "\xfe\xff", 2))
        return (encoding){2, file->bytes[0] == '\xfe', false};
    uint64_t zeros[4] = {0}, seen = file->size < 4096 ? file->size : 4096;
    for (uint64_t i = 0; i < seen; i++)
        zeros[i % 4] += file->bytes[i] == 0;
    uint64_t even = zeros[0] + zeros[2], odd = zeros[1] + zeros[3];
    if (seen >= 4 && seen % 4 == 0 && zeros[1] + zeros[2] > seen * 3 / 8 && zeros[0] + zeros[3] >= seen / 4)
        return (encoding){4, zeros[0] > zeros[3], false};
    if (even + odd > seen / 8 && (even > 8 * odd || odd > 8 * even))
        return (encoding){2, even > odd, false};
    return (encoding){1, false, !is_utf8(file)};
}

static uint32_t take_unit(const wits_file *file, encoding form, uint64_t *at)
{
    if (file->size - *at < form.unit) {
        *at = file->size;
        return NO_CHARACTER;
    }
    uint32_t unit = 0;
    for (size_t i = 0; i < form.unit; i++)
        unit = unit << 8 | (unsigned char)file->bytes[*at + (form.big_endian ? i : form.unit - 1 - i)];
    *at += form.unit;
    return unit;
}

static uint32_t take_character(const wits_file *file, encoding form, uint64_t *at)
{
    static const uint16_t western[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                         0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                         0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                         0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    if (form.unit == 1) {
        size_t length = form.western ? 1 : wh_utf8_length(file->bytes + *at);
        uint32_t code = (unsigned char)file->bytes[(*at)++];
        if (length == 1)
            return code >= 0x80 && code < 0xa0 ? western[code - 0x80] : code;
        for (code &= 0x7fu >> length; length > 1; length--)
            code = code << 6 | (file->bytes[(*at)++] & 0x3f);
        return code;
    }
    uint32_t code = take_unit(file, form, at);
    if (form.unit == 2 && code >> 10 == 0xd800 >> 10) {
        uint32_t low = take_unit(file, form, at);
        return low >> 10 == 0xdc00 >> 10 ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)) : NO_CHARACTER;
    }
    return code > 0x10ffff || code >> 11 == 0xd800 >> 11 ? NO_CHARACTER : code;
}

static char *put_character(char *out, uint32_t code)
{
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (char)(more ? 0xff80u >> more | code >> 6 * more : code);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return out;
}

static wits_status transcode(const wits_file *file, encoding form, char *out, uint64_t *size,
                             wits_error *error)
{
    char *next = out;
    uint32_t line = 1, column = 1, previous = 0;
    for (uint64_t at = form.western && starts_with(file, "\xef\xbb\xbf", 3) ? 3 : 0; at < file->size;) {
        uint32_t code = take_character(file, form, &at);
        if (code == NO_CHARACTER)
            return wh_fail_at(error, WITS_BAD_DATA, line, column,
                              "the UTF-%d text is damaged or cut off here", 8 * (int)form.unit);
        if (code == 0)
            return wh_fail_at(error, WITS_BAD_DATA, line, column,
                              "there is a zero byte, so this is not a text file");
        // Joined files have marks in the middle, and DOS ended files with 0x1a.
        bool skipped = (code == 0xfeff && column == 1) || (code == '\n' && previous == '\r') ||
                       (code == 0x1a && at == file->size);
        previous = code;
        if (skipped)
            continue;
        bool ends_line = code == '\n' || code == '\r';
        next = put_character(next, ends_line ? '\n' : code);
        line += ends_line;
        column = ends_line ? 1 : column + 1;
    }
    *next = 0;
    *size = (uint64_t)(next - out);
    return WITS_OK;
}

static bool is_plain_ascii(const wits_file *file)
{
    unsigned char odd = 0;
    for (uint64_t i = 0; i < file->size; i++) {
        unsigned char c = (unsigned char)file->bytes[i];
        odd |= (c >= 0x80) | (c == 0) | (c == '\r') | (c == 0x1a);
    }
    return !odd;
}

wits_status wits_file_decode(wits_file *file, wits_error *error)
{
    if (!file || !file->bytes)
        return wh_fail(error, WITS_INVALID_ARGUMENT, "file is null or holds nothing");
    if (is_plain_ascii(file))
        return WITS_OK;
    if (starts_with(file, "PK\3\4", 4) || starts_with(file, "\x1f\x8b", 2))
        return wh_fail(error, WITS_BAD_DATA,
                       "it is an archive or a workbook, not a text file; unpack it, or save it as text");
    encoding form = find_encoding(file);
    uint64_t most = form.western     ? 3 * file->size
                    : form.unit == 2 ? file->size / 2 * 3
                                     : file->size,
             size = 0;
    char *text = most < SIZE_MAX ? malloc((size_t)most + 1) : NULL;
    wits_status status = text ? transcode(file, form, text, &size, error) : wh_out_of_memory(error);
    free(status == WITS_OK ? file->bytes : text);
    if (status == WITS_OK)
        *file = (wits_file){text, size};
    return status;
}
