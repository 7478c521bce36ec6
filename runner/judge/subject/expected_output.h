// Compares what a program printed with what it should print.
#pragma once
#include "judge/base/support.h"

// A wrong-result finding for the first line that differs, or NULL. The amount of space between words and the
// empty lines at the end make no difference. With a tolerance above 0, a number is right within
// tolerance * max(1, |expected|).
Finding *expected_output_compare(const char *expected, const char *actual, double tolerance);
