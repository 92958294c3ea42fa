// From cells to numbers. The table as a whole decides what a comma or a point in a number means.
#include "csv/table.h"

#include "number.h"

#include <string.h>
#include <strings.h>

static bool is_missing(const char *text)
{
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "NaN", "null", "?"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0)
            return true;
    }
    return false;
}

// The bytes in a mark between thousands, which has exactly three digits after it.
static size_t group_mark_length(const char *text, char decimal_mark)
{
    const char *const marks[] = {decimal_mark == '.' ? "," : ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t length = strlen(marks[i]);
        if (strncmp(text, marks[i], length) == 0 && strspn(text + length, "0123456789") == 3)
            return length;
    }
    return 0;
}

static bool read_number(const char *text, char decimal_mark, double *number)
{
    char plain[128];
    size_t used = 0;
    if (strlen(text) >= sizeof plain)
        return false;
    bool true_minus = strncmp(text, "\xe2\x88\x92", 3) == 0;
    if (true_minus || *text == '-' || *text == '+') {
        plain[used++] = *text == '+' ? '+' : '-';
        text += true_minus ? 3 : 1;
    }
    size_t digits = strspn(text, "0123456789");
    bool grouped = digits >= 1 && digits <= 3 && *text != '0';
    while (digits > 0) {
        memcpy(plain + used, text, digits);
        used += digits;
        text += digits;
        size_t mark = grouped && *text ? group_mark_length(text, decimal_mark) : 0;
        text += mark;
        digits = mark ? 3 : 0;
    }
    if (*text == (decimal_mark == '.' ? ',' : '.'))
        return false;
    memcpy(plain + used, text, strlen(text) + 1);
    if (*text == decimal_mark)
        plain[used] = '.';
    const char *end = wh_parse_number(plain, number);
    return end && *end == 0;
}

bool wh_csv_is_ambiguous(const char *text)
{
    double with_point, with_comma;
    return read_number(text, '.', &with_point) && read_number(text, ',', &with_comma) &&
           with_point != with_comma;
}

// The mark by which to read 1,234 and 1.234, or 0 when the table uses both or neither.
static char find_decimal_mark(const wits_csv *csv, bool *both)
{
    size_t points = 0, commas = 0;
    for (size_t r = 0; r < csv->rows.count; r++) {
        csv_row row = csv->rows.items[r];
        for (uint32_t c = 0; c < row.count && !row.comment; c++) {
            const char *text = csv->cells.items[row.first + c].text;
            double number;
            bool with_point = read_number(text, '.', &number), with_comma = read_number(text, ',', &number);
            points += with_point && !with_comma;
            commas += with_comma && !with_point;
        }
    }
    *both = points && commas;
    return (char)(*both ? 0 : points ? '.' : commas ? ',' : 0);
}

void wh_csv_read_values(wits_csv *csv)
{
    bool both;
    char mark = find_decimal_mark(csv, &both);
    for (wits_cell *cell = csv->cells.items; cell && cell < csv->cells.items + csv->cells.count; cell++) {
        // Left open, 1.234 is what it seems, and 1,234 is a fraction only where semicolons separate.
        char own = (char)(mark ? mark : strchr(cell->text, ',') ? ',' : '.');
        bool doubtful =
            (both || (!mark && own == ',' && csv->separator != ';')) && wh_csv_is_ambiguous(cell->text);
        bool number = !doubtful && (read_number(cell->text, own, &cell->number) ||
                                    read_number(cell->text, own == ',' ? '.' : ',', &cell->number));
        cell->kind = number ? WITS_CELL_NUMBER : is_missing(cell->text) ? WITS_CELL_MISSING : WITS_CELL_TEXT;
        cell->number = number ? cell->number : 0;
    }
}
