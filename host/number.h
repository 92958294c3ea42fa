// Numbers in text, whatever the program's locale.
#pragma once

#include <stdbool.h>

/// Reads a decimal number such as -1.5e3, with nothing before it. Returns where it ends, or null if there is
/// none or it is not finite.
const char *wh_parse_number(const char *text, double *number);

static inline bool wh_is_digit(char c)
{
    return c >= '0' && c <= '9';
}
