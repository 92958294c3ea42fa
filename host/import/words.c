#include "import/import.h"

#include "encoding.h"
#include "failure.h"
#include "number.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

bool wh_next_word(wh_words *words)
{
    char *at = words->end;
    while (*at == ' ' || *at == '\t' || *at == '\r')
        at++;
    words->word = at;
    while (*at && *at != ' ' && *at != '\t' && *at != '\r' && *at != '\n')
        at++;
    words->end = at;
    return at > words->word;
}

bool wh_next_line(wh_words *words)
{
    char *end = strchr(words->end, '\n');
    if (!end)
        return false;
    words->line_start = words->word = words->end = end + 1;
    words->line++;
    return true;
}

bool wh_word_is(const wh_words *words, const char *word)
{
    size_t length = (size_t)(words->end - words->word);
    return length == strlen(word) && strncasecmp(words->word, word, length) == 0;
}

wits_status wh_fail_at_word(const wh_words *words, const char *complaint, wits_error *error)
{
    uint32_t column = (uint32_t)(words->word - words->line_start) + 1;
    size_t length = (size_t)(words->end - words->word);
    if (length == 0)
        return wh_fail_at(error, WITS_BAD_DATA, words->line, column, "%s", complaint);
    char word[48];
    wh_copy_printable(word, length < sizeof word ? length + 1 : sizeof word, words->word);
    return wh_fail_at(error, WITS_BAD_DATA, words->line, column, "\"%s\" %s", word, complaint);
}

wits_status wh_word_number(const wh_words *words, double *number, wits_error *error)
{
    const char *end = wh_parse_number(words->word, number);
    if (end == words->end && fabs(*number) <= FLT_MAX)
        return WITS_OK;
    if (words->word == words->end)
        return wh_fail_at_word(words, "a number is missing; is the file cut off?", error);
    return wh_fail_at_word(words,
                           end && *end == ',' ? "is not a number; write it with a decimal point"
                                              : "is not a finite number",
                           error);
}

wits_status wh_take_numbers(wh_words *words, uint32_t count, wits_error *error)
{
    for (double number; count > 0; count--) {
        wh_next_word(words);
        WH_TRY(wh_word_number(words, &number, error));
    }
    return WITS_OK;
}
