/* Percentiles of any number of durations, in fixed memory. */
#pragma once

#include <stdint.h>

/* Each doubling from 1 microsecond to over an hour is cut into 128 bins. */
enum { HISTOGRAM_DOUBLINGS = 32, HISTOGRAM_BINS_PER_DOUBLING = 128 };

/* `{0}` is empty. */
typedef struct histogram {
    uint64_t count;
    double max_s;
    uint64_t bins[HISTOGRAM_DOUBLINGS * HISTOGRAM_BINS_PER_DOUBLING];
} histogram;

void histogram_add(histogram *self, double duration_s);

/* The duration that `share` (0 to 1) of them do not exceed: never too low, and under 1% too high.
 * NaN if there are none. */
double histogram_percentile_s(const histogram *self, double share);
