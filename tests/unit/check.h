/* cmocka, with the headers that it needs first. Tests run from the repository's root. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Compares doubles at full precision (cmocka's own macro rounds to float), and fails on a NaN. */
#define assert_near(actual, expected, tolerance) \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *text,
                              const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.12g, not within %g of %.12g\n", text, actual, tolerance, expected);
        _fail(file, line);
    }
}
