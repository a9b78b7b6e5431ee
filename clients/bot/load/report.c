#include "clients/bot/load/report.h"

#include <inttypes.h>
#include <math.h>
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
    while (row < self->count && row < REPORT_REASONS_MAX - 1 &&
           strcmp(self->rows[row].name, name) != 0) {
        row++;
    }
    if (row == self->count) {
        snprintf(self->rows[row].name, sizeof name, "%s",
                 ++self->count < REPORT_REASONS_MAX ? name : "other");
    }
    self->rows[row].count++;
    self->total++;
}

bool report_is_clean(const report *self, unsigned viewers) {
    return self->connected == viewers && self->frames_received == self->frames_expected &&
           self->gaps + self->checksum_failures == 0 &&
           self->refusals.total + self->failures.total + self->drops.total == 0;
}

bool report_bot_was_bottleneck(const report *self) {
    return self->own_cpu > BUSY_CPU || histogram_percentile_s(&self->own_lag, 0.99) > LAGGING_S;
}

static double percentile_ms(const histogram *durations, double share) {
    return histogram_percentile_s(durations, share) * 1000;
}

static uint64_t frames_lost(const report *found) {
    return found->frames_expected - found->frames_received;
}

static double bytes_per_frame(const report *found) {
    return found->frames_received ? (double)found->frame_bytes / (double)found->frames_received : 0;
}

void report_progress(const plan *asked, const report *found, double run_s) {
    buffer line = {0};
    if (isnan(run_s)) {
        buffer_add_text(&line, "  ramp");
    } else {
        buffer_printf(&line, "%4.0f s", run_s);
    }
    buffer_printf(&line, "  %u of %u viewers, %" PRIu64 " frames, %" PRIu64 " skipped",
                  found->present, asked->viewers, found->frames_received, frames_lost(found));
    uint64_t turned_away = found->refusals.total + found->failures.total;
    if (turned_away + found->drops.total > 0) {
        buffer_printf(&line, ", %" PRIu64 " could not join, %" PRIu64 " dropped", turned_away,
                      found->drops.total);
    }
    if (found->input_latency.count > 0) {
        buffer_printf(&line, ", input p99 %.0f ms", percentile_ms(&found->input_latency, 0.99));
    }
    fprintf(stderr, "%s\n", buffer_text(&line));
    buffer_free(&line);
}

/* ---- Text ---- */

static void add_label(buffer *out, const char *label) {
    buffer_printf(out, "%-15s", label);
}

static void add_durations_text(buffer *out, const char *label, const histogram *durations) {
    add_label(out, label);
    if (durations->count == 0) {
        buffer_add_text(out, "nothing to measure\n");
        return;
    }
    buffer_printf(out, "p50 %.1f ms, p99 %.1f ms, max %.1f ms, of %" PRIu64 "\n",
                  percentile_ms(durations, 0.5), percentile_ms(durations, 0.99),
                  percentile_ms(durations, 1), durations->count);
}

static void add_reasons_text(buffer *out, const char *label, const reasons *counted) {
    for (size_t i = 0; i < counted->count; i++) {
        add_label(out, i == 0 ? label : "");
        buffer_printf(out, "%" PRIu64 ": %s\n", counted->rows[i].count, counted->rows[i].name);
    }
}

static void add_viewers_text(buffer *out, const plan *asked, const report *found) {
    add_label(out, "viewers");
    buffer_printf(out, "%u of %u connected, %u active, in %u room%s, for %.1f s\n",
                  found->connected, asked->viewers, asked->active, asked->rooms,
                  asked->rooms == 1 ? "" : "s", found->seconds);
    if (asked->churn_per_s > 0) {
        add_label(out, "churn");
        buffer_printf(out, "%" PRIu64 " joins in all\n", found->joins);
    }
    add_reasons_text(out, "refused", &found->refusals);
    add_reasons_text(out, "failed to join", &found->failures);
    add_reasons_text(out, "dropped", &found->drops);
    if (asked->slow > 0) {
        add_label(out, "slow readers");
        buffer_printf(out, "%u: %" PRIu64 " resyncs, %" PRIu64 " frames skipped, ", asked->slow,
                      found->slow_resyncs, found->slow_frames_skipped);
        buffer_printf(out, "%" PRIu64 " evictions\n", found->slow_evictions);
    }
    for (unsigned pace = 2; pace <= REPORT_PACE_MAX; pace++) {
        if (found->viewers_at_pace[pace] > 0) {
            add_label(out, "paced");
            buffer_printf(out, "%u viewers got %u frames at a time\n", found->viewers_at_pace[pace],
                          pace);
        }
    }
}

void report_write_text(const plan *asked, const report *found, buffer *out) {
    add_viewers_text(out, asked, found);
    add_label(out, "frames");
    buffer_printf(out, "%" PRIu64 " of %" PRIu64 " received, %" PRIu64 " lost, %.1f bytes each\n",
                  found->frames_received, found->frames_expected, frames_lost(found),
                  bytes_per_frame(found));
    add_label(out, "checksums");
    buffer_printf(out, "%" PRIu64 " right and %" PRIu64 " wrong, on a sample of %u viewers\n",
                  found->checksums_right, found->checksum_failures, found->decoding);
    add_durations_text(out, "frame delay", &found->frame_delay);
    if (asked->active > 0) {
        add_durations_text(out, "input latency", &found->input_latency);
    }
    add_label(out, "this bot");
    buffer_printf(out, "%.0f%% of a core, and its timer %.1f ms late at p99\n",
                  found->own_cpu * 100, fmax(percentile_ms(&found->own_lag, 0.99), 0));
    add_label(out, "result");
    buffer_add_text(out, report_is_clean(found, asked->viewers) ? "passed\n" : "FAILED\n");
}

/* ---- JSON ---- */

static void add_number(buffer *out, const char *key, double value) {
    buffer_add_json_key(out, key);
    buffer_add_json_number(out, round(value * 100) / 100);
}

static void add_count(buffer *out, const char *key, uint64_t count) {
    buffer_add_json_key(out, key);
    buffer_printf(out, "%" PRIu64, count);
}

static void add_raw(buffer *out, const char *key, const char *json) {
    buffer_add_json_key(out, key);
    buffer_add_text(out, json);
}

static void add_durations_json(buffer *out, const char *key, const histogram *durations) {
    add_raw(out, key, "{");
    add_number(out, "p50", percentile_ms(durations, 0.5));
    add_number(out, "p99", percentile_ms(durations, 0.99));
    add_number(out, "max", percentile_ms(durations, 1));
    add_count(out, "samples", durations->count);
    buffer_add_text(out, "}");
}

static void add_reasons_json(buffer *out, const char *key, const reasons *counted) {
    add_raw(out, key, "{");
    for (size_t i = 0; i < counted->count; i++) {
        add_count(out, counted->rows[i].name, counted->rows[i].count);
    }
    buffer_add_text(out, "}");
}

static void add_viewers_json(buffer *out, const plan *asked, const report *found) {
    add_count(out, "viewers", asked->viewers);
    add_count(out, "connected", found->connected);
    add_count(out, "active", asked->active);
    add_count(out, "rooms", asked->rooms);
    add_count(out, "joins", found->joins);
    add_reasons_json(out, "refusals", &found->refusals);
    add_reasons_json(out, "failures", &found->failures);
    add_reasons_json(out, "drops", &found->drops);

    add_raw(out, "slow", "{");
    add_count(out, "viewers", asked->slow);
    add_count(out, "resyncs", found->slow_resyncs);
    add_count(out, "frames_skipped", found->slow_frames_skipped);
    add_count(out, "evictions", found->slow_evictions);
    buffer_add_text(out, "}");

    add_raw(out, "pace", "{");
    for (unsigned pace = 1; pace <= REPORT_PACE_MAX; pace++) {
        if (found->viewers_at_pace[pace] > 0) {
            buffer_add_json_comma(out);
            buffer_printf(out, "\"%u\":%u", pace, found->viewers_at_pace[pace]);
        }
    }
    buffer_add_text(out, "}");
}

void report_write_json(const plan *asked, const report *found, buffer *out) {
    buffer_add_text(out, "{");
    add_raw(out, "passed", report_is_clean(found, asked->viewers) ? "true" : "false");
    add_number(out, "seconds", found->seconds);
    add_viewers_json(out, asked, found);
    add_count(out, "frames_expected", found->frames_expected);
    add_count(out, "frames_received", found->frames_received);
    add_count(out, "frames_lost", frames_lost(found));
    add_count(out, "gaps", found->gaps);
    add_number(out, "bytes_per_frame", bytes_per_frame(found));
    add_count(out, "checked_viewers", found->decoding);
    add_count(out, "checksums_checked", found->checksums_right + found->checksum_failures);
    add_count(out, "checksum_failures", found->checksum_failures);
    add_durations_json(out, "frame_delay_ms", &found->frame_delay);
    add_durations_json(out, "input_latency_ms", &found->input_latency);

    add_raw(out, "bot", "{");
    add_number(out, "cpu", found->own_cpu);
    add_durations_json(out, "lag_ms", &found->own_lag);
    add_raw(out, "bottleneck", report_bot_was_bottleneck(found) ? "true" : "false");
    buffer_add_text(out, "}}\n");
}
