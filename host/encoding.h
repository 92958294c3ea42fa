// UTF-8, inside libwits-host.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// The bytes in the character that starts a terminated text, or 0 if they are not UTF-8.
size_t wh_utf8_length(const char *text);

/// Copies as many whole characters as fit in `size` bytes with a terminator. A control character becomes a
/// space, and a byte that is not UTF-8 a question mark.
void wh_copy_printable(char *to, size_t size, const char *from);
