#include "number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXACT_POWER = 22,  // the greatest power of ten that a double holds exactly
    FAR_POWER = 99999, // past any double
};

// The value is `digits` times ten to the `power`.
typedef struct decimal {
    uint64_t digits;
    long power;
} decimal;

// Digits past the nineteenth are too small to matter.
static const char *take_digits(const char *text, bool fraction, decimal *value)
{
    for (; wh_is_digit(*text); text++) {
        bool fits = value->digits < UINT64_MAX / 10 - 1;
        if (fits)
            value->digits = value->digits * 10 + (uint64_t)(*text - '0');
        value->power += fits ? -fraction : !fraction;
    }
    return text;
}

static const char *take_exponent(const char *text, decimal *value)
{
    if (*text != 'e' && *text != 'E')
        return text;
    const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!wh_is_digit(*digit))
        return text;
    long power = 0;
    for (; wh_is_digit(*digit); digit++)
        power = power < FAR_POWER ? power * 10 + (*digit - '0') : power;
    value->power += text[1] == '-' ? -power : power;
    return digit;
}

// One exact product or quotient rounds correctly (Clinger, 1990). The rest go to strtod in a form with no
// decimal mark, which every locale reads alike.
static double value_of(decimal value)
{
    static const double tens[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (value.digits >> 53 == 0 && labs(value.power) <= EXACT_POWER)
        return value.power < 0 ? (double)value.digits / tens[-value.power]
                               : (double)value.digits * tens[value.power];
    char plain[64];
    snprintf(plain, sizeof plain, "%llue%ld", (unsigned long long)value.digits, value.power);
    return strtod(plain, NULL);
}

const char *wh_parse_number(const char *text, double *number)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!wh_is_digit(text[0]) && !(text[0] == '.' && wh_is_digit(text[1])))
        return NULL;
    decimal value = {0};
    text = take_digits(text, false, &value);
    if (*text == '.')
        text = take_digits(text + 1, true, &value);
    text = take_exponent(text, &value);
    *number = negative ? -value_of(value) : value_of(value);
    return isfinite(*number) ? text : NULL;
}
