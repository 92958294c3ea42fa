// What every test includes: cmocka, and assertions that suit this library.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <wits/base.h>

/// `TEST(name) { ... }` defines a test, and `RUN(name)` is its entry in the list that main runs.
#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN(name) cmocka_unit_test(name)

/// The whole of a test program's main. TEST_FILTER, a pattern with * and ?, picks some of the tests.
#define TEST_MAIN(...)                                                                                       \
    int main(void)                                                                                           \
    {                                                                                                        \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                     \
        apply_test_filter();                                                                                 \
        return cmocka_run_group_tests(tests, NULL, NULL);                                                    \
    }

/// An error record for tests to pass. assert_ok prints its message.
extern wits_error test_error;

#define assert_ok(call) check_status(call, WITS_OK, "", #call, __FILE__, __LINE__)
/// The call, which is given &test_error, fails with this status and a message that holds `words`.
#define assert_fails(call, status, words) check_status(call, status, words, #call, __FILE__, __LINE__)

/// Unlike cmocka's own, these fail on NaN.
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, wanted, tolerance)                                                                \
    assert_between(value, (double)(wanted) - (tolerance), (double)(wanted) + (tolerance))
#define assert_at_most(value, most) assert_between(value, -1e300, most)
#define assert_at_least(value, least) assert_between(value, least, 1e300)

/// Sanitized builds run many times slower, so property tests draw fewer cases in them.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CASES(plain, sanitized) (sanitized)
#else
#define CASES(plain, sanitized) (plain)
#endif

void apply_test_filter(void);
void check_status(wits_status got, wits_status wanted, const char *words, const char *call, const char *file,
                  int line);
void check_between(double value, double low, double high, const char *name, const char *file, int line);
