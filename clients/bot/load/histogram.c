#include "clients/bot/load/histogram.h"

#include <math.h>

enum { BINS = HISTOGRAM_DOUBLINGS * HISTOGRAM_BINS_PER_DOUBLING };

static const double SHORTEST_S = 1e-6;

void histogram_add(histogram *self, double duration_s) {
    double doublings = log2(fmax(duration_s / SHORTEST_S, 1));
    self->bins[(unsigned)fmin(doublings * HISTOGRAM_BINS_PER_DOUBLING, BINS - 1)]++;
    self->max_s = fmax(self->max_s, duration_s);
    self->count++;
}

double histogram_percentile_s(const histogram *self, double share) {
    if (self->count == 0) {
        return NAN;
    }
    uint64_t seen = 0;
    for (unsigned bin = 0; bin < BINS - 1; bin++) {
        seen += self->bins[bin];
        if ((double)seen >= share * (double)self->count) {
            return fmin(SHORTEST_S * exp2((bin + 1.0) / HISTOGRAM_BINS_PER_DOUBLING), self->max_s);
        }
    }
    return self->max_s;
}
