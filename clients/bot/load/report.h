/* What a load test has found, and how it is told to people and to programs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "clients/bot/load/histogram.h"
#include "clients/bot/load/plan.h"
#include "clients/bot/socket/ending.h"

enum { REPORT_REASONS_MAX = 32, REPORT_PACE_MAX = 8 };

/* Endings, counted by reason. The last row stands for all that find no other. */
typedef struct reasons {
    uint64_t total;
    size_t count;
    struct {
        char name[ENDING_REASON_MAX + 1];
        uint64_t count;
    } rows[REPORT_REASONS_MAX];
} reasons;

/* `{0}` to start. */
typedef struct report {
    unsigned connected; /* viewers that ever joined */
    unsigned present;   /* joined now */
    unsigned decoding;
    uint64_t joins;
    double seconds; /* as run, after the ramp */

    reasons refusals; /* the server said no */
    reasons failures; /* could not join, for any other reason */
    reasons drops;    /* had joined, and was cut off */

    uint64_t frames_expected, frames_received, frame_bytes;
    uint64_t gaps, checksums_right, checksum_failures;
    histogram input_latency, frame_delay;
    unsigned viewers_at_pace[REPORT_PACE_MAX + 1]; /* at the end */

    uint64_t slow_resyncs, slow_frames_skipped, slow_evictions;

    double own_cpu;    /* the bot's share of one core, after the ramp */
    histogram own_lag; /* how late its timer was */
} report;

void reasons_add(reasons *self, const ending *why);

/* Whether everyone joined, and got every frame intact. */
bool report_is_clean(const report *self, unsigned viewers);

/* Whether the bot was too busy, or too often kept waiting, for the figures to be the server's. */
bool report_bot_was_bottleneck(const report *self);

/* Prints one line on standard error. `run_s` is NaN during the ramp. */
void report_progress(const plan *asked, const report *found, double run_s);

void report_write_text(const plan *asked, const report *found, buffer *out);

/* One object, on one line. */
void report_write_json(const plan *asked, const report *found, buffer *out);
