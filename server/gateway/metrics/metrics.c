#include "gateway/metrics/metrics.h"

#include <inttypes.h>

#include "log/metric.h"

static const double NS_PER_S = 1e9;

static const struct {
    const char *name, *type, *help;
    size_t offset;
} SUMS[] = {
    {"paced_viewers", "gauge", "Viewers who get several frames in one write.",
     offsetof(counters, paced_viewers)},
    {"hidden_viewers", "gauge", "Viewers who get no frames because their tab is hidden.",
     offsetof(counters, hidden_viewers)},
    {"connections_total", "counter", "Connections accepted.", offsetof(counters, accepted)},
    {"http_responses_total", "counter", "HTTP requests answered.", offsetof(counters, answered)},
    {"joins_total", "counter", "Viewers who have joined.", offsetof(counters, joined)},
    {"sent_frames_total", "counter", "Frames sent, counted for each viewer.",
     offsetof(counters, frames)},
    {"writes_total", "counter", "Writes to sockets.", offsetof(counters, writes)},
    {"sent_bytes_total", "counter", "Bytes written to sockets, before TLS.",
     offsetof(counters, bytes_sent)},
    {"received_messages_total", "counter", "Messages from viewers.", offsetof(counters, messages)},
    {"received_bytes_total", "counter", "Bytes in messages from viewers.",
     offsetof(counters, bytes_received)},
    {"resyncs_total", "counter", "Times that a slow viewer skipped to a keyframe.",
     offsetof(counters, resyncs)},
};

/* Adds up the counter at `offset`, or the one `index` places after it, over all threads. */
static uint64_t sum(const metrics *self, size_t offset, size_t index) {
    uint64_t total = 0;
    for (size_t i = 0; i <= self->worker_count; i++) {
        total += counter_read((const counter *)((const char *)self->threads[i] + offset) + index);
    }
    return total;
}

static void write_reasons(const metrics *self, buffer *out) {
    metric_introduce(out, "closes_total", "counter", "Viewers who have gone, by reason.");
    for (reason why = REASON_LEFT; why < REASON_COUNT; why++) {
        if (reason_describe(why)->close_code || !reason_describe(why)->http_status) {
            buffer_printf(out, "meadow_closes_total{reason=\"%s\"} %" PRIu64 "\n",
                          reason_describe(why)->name, sum(self, offsetof(counters, closes), why));
        }
    }
    metric_introduce(out, "refusals_total", "counter", "Requests refused, by reason.");
    for (reason why = REASON_LEFT; why < REASON_COUNT; why++) {
        if (reason_describe(why)->http_status) {
            buffer_printf(out, "meadow_refusals_total{reason=\"%s\"} %" PRIu64 "\n",
                          reason_describe(why)->name, sum(self, offsetof(counters, refusals), why));
        }
    }
}

static void write_fanouts(const metrics *self, buffer *out) {
    metric_introduce(out, "fanout_seconds", "histogram",
                     "From frames reaching a worker to its last write of them.");
    uint64_t count = 0;
    for (size_t i = 0; i < FANOUT_BUCKETS; i++) {
        count += sum(self, offsetof(counters, fanouts), i);
        buffer_add_text(out, "meadow_fanout_seconds_bucket{le=\"");
        if (i + 1 < FANOUT_BUCKETS) {
            buffer_printf(out, "%g", (double)((uint64_t)FANOUT_FIRST_BUCKET_NS << i) / NS_PER_S);
        } else {
            buffer_add_text(out, "+Inf");
        }
        buffer_printf(out, "\"} %" PRIu64 "\n", count);
    }
    buffer_printf(out, "meadow_fanout_seconds_sum %.6f\nmeadow_fanout_seconds_count %" PRIu64 "\n",
                  (double)sum(self, offsetof(counters, fanout_ns), 0) / NS_PER_S, count);
}

static void write_workers(const metrics *self, buffer *out) {
    metric_introduce(out, "pace", "gauge", "Frames in one write to an idle viewer.");
    for (size_t i = 0; i < self->worker_count; i++) {
        buffer_printf(out, "meadow_pace{worker=\"%zu\"} %" PRIu64 "\n", i,
                      counter_read(&self->threads[i]->pace));
    }
    metric_introduce(out, "worker_busy_seconds_total", "counter",
                     "Time not spent waiting for events.");
    for (size_t i = 0; i < self->worker_count; i++) {
        buffer_printf(out, "meadow_worker_busy_seconds_total{worker=\"%zu\"} %.6f\n", i,
                      (double)counter_read(&self->threads[i]->busy_ns) / NS_PER_S);
    }
}

void metrics_write(const metrics *self, buffer *out) {
    metric_write(out, "viewers", "gauge", "Viewers connected to this daemon.",
                 self->connections.viewers);
    metric_write(out, "json_viewers", "gauge", "Viewers on the JSON subprotocol.",
                 self->connections.json_viewers);
    metric_write(out, "viewer_limit", "gauge",
                 "The most viewers, by the flag and the descriptor limit.", self->viewer_limit);
    metric_write(out, "requests", "gauge", "Connections that are not viewers.",
                 self->connections.requests);
    for (size_t i = 0; i < sizeof SUMS / sizeof *SUMS; i++) {
        metric_write(out, SUMS[i].name, SUMS[i].type, SUMS[i].help, sum(self, SUMS[i].offset, 0));
    }
    write_workers(self, out);
    write_fanouts(self, out);
    write_reasons(self, out);
}
