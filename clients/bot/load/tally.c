#include "clients/bot/load/tally.h"

#include <stdio.h>
#include <string.h>

#include "protocol/reason.h"

static const double BUSY_CPU = 0.9;
static const double LAGGING_S = 0.025; /* at the 99th percentile: half a frame */

void reasons_add(reasons *self, const ending *why) {
    char name[sizeof self->rows->name];
    reason known = reason_read(why->reason, strlen(why->reason));
    if (known != REASON_NONE) {
        snprintf(name, sizeof name, "%s", reason_describe(known)->name);
    } else if (why->reason[0]) {
        memcpy(name, why->reason, sizeof name);
    } else {
        snprintf(name, sizeof name, "%s_%u", why->kind == ENDING_REFUSED ? "http" : "close",
                 why->code);
    }
    size_t row = 0;
    while (row < self->count && row < TALLY_REASONS_MAX - 1 &&
           strcmp(self->rows[row].name, name) != 0) {
        row++;
    }
    if (row == self->count) {
        snprintf(self->rows[row].name, sizeof name, "%s",
                 ++self->count < TALLY_REASONS_MAX ? name : "other");
    }
    self->rows[row].count++;
    self->total++;
}

bool tally_is_clean(const tally *self, unsigned viewers) {
    return self->connected == viewers && self->frames_received == self->frames_expected &&
           self->gaps + self->checksum_failures == 0 &&
           self->refusals.total + self->failures.total + self->drops.total == 0;
}

bool tally_blames_the_bot(const tally *self) {
    return self->own_cpu > BUSY_CPU || histogram_percentile_s(&self->own_lag, 0.99) > LAGGING_S;
}
