// Moving AI's grid maps (Sturtevant, 2012): a header that ends in "map", and then a line for each row.
#include "import/import.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

#define WALL_HEIGHT 3.0f

static wits_status take_side(wh_words *words, uint32_t *side, wits_error *error)
{
    double number;
    wh_next_word(words);
    WH_TRY(wh_word_number(words, &number, error));
    if (number < 1 || number > 1e6 || number != (uint32_t)number)
        return wh_fail_at_word(words, "is not a whole number from 1 to 1000000", error);
    *side = (uint32_t)number;
    return WITS_OK;
}

static wits_status take_header(wh_words *words, uint32_t *columns, uint32_t *rows, wits_error *error)
{
    do {
        if (!wh_next_word(words) || wh_word_is(words, "type"))
            continue;
        if (wh_word_is(words, "map"))
            return *columns && *rows
                       ? WITS_OK
                       : wh_fail_at_word(words, "must come after the height and the width", error);
        if (!wh_word_is(words, "height") && !wh_word_is(words, "width"))
            return wh_fail_at_word(words, "is none of type, height, width and map; is this a Moving AI grid?",
                                   error);
        WH_TRY(take_side(words, wh_word_is(words, "height") ? rows : columns, error));
    } while (wh_next_line(words));
    return wh_fail_at(error, WITS_BAD_DATA, words->line, 1, "it is cut off: there is no line \"map\"");
}

static bool next_row(wh_words *words)
{
    while (wh_next_line(words)) {
        if (wh_next_word(words))
            return true;
    }
    return false;
}

// The cells are written over the text that has been read.
static wits_status take_rows(wh_words *words, uint8_t *cells, uint32_t columns, uint32_t rows,
                             wits_error *error)
{
    for (uint32_t z = 0; z < rows; z++) {
        if (!next_row(words))
            return wh_fail_at(error, WITS_BAD_DATA, words->line, 1, "it is cut off: it has %u rows of %u", z,
                              rows);
        const char *row = words->word;
        size_t length = (size_t)(words->end - row), known = strspn(row, ".GS@OTW");
        uint32_t column = (uint32_t)(row + known - words->line_start) + 1;
        if (known < length || wh_next_word(words))
            return wh_fail_at(error, WITS_BAD_DATA, words->line, column,
                              "a cell must be free (. G S) or blocked (@ O T W)");
        if (length != columns)
            return wh_fail_at(error, WITS_BAD_DATA, words->line, column,
                              "this row has %zu cells, and the width is %u", length, columns);
        for (uint32_t x = 0; x < columns; x++)
            *cells++ = strchr(".GS", row[x]) ? WITS_AREA_WALKABLE : WITS_NOT_WALKABLE;
    }
    if (next_row(words))
        return wh_fail_at(error, WITS_BAD_DATA, words->line, 1, "there are more rows than the height of %u",
                          rows);
    return WITS_OK;
}

wits_status wh_add_grid_map(wits_level *level, const wh_level_file *file, wits_error *error)
{
    char *text = file->content.bytes;
    wh_words words = {.line_start = text, .end = text, .line = 1};
    uint32_t columns = 0, rows = 0;
    WH_TRY(take_header(&words, &columns, &rows, error));
    WH_TRY(take_rows(&words, (uint8_t *)text, columns, rows, error));
    return wits_level_add_grid(level, NULL, (const uint8_t *)text, columns, rows,
                               file->def.scale > 0 ? file->def.scale : 1, WALL_HEIGHT, NULL, error);
}
