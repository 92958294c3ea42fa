#include "support/check.h"

#include <stdlib.h>
#include <string.h>

wits_error test_error;

void apply_test_filter(void)
{
    const char *pattern = getenv("TEST_FILTER");
    if (pattern)
        cmocka_set_test_filter(pattern);
}

void check_status(wits_status got, wits_status wanted, const char *words, const char *call, const char *file,
                  int line)
{
    wits_error error = test_error;
    if (got == WITS_OK)
        test_error = (wits_error){0};
    if (got == wanted && (got == WITS_OK || strstr(error.message, words)))
        return;
    print_error("%s\n  gave \"%s\" (line %u: %s)\n  and should give \"%s\" (%s)\n", call,
                wits_status_text(got), error.line, error.message, wits_status_text(wanted), words);
    _fail(file, line);
}

void check_between(double value, double low, double high, const char *name, const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g, outside %.9g to %.9g\n", name, value, low, high);
    _fail(file, line);
}
