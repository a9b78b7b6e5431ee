/* Times one viewer's pointer samples until a frame shows them. The clock starts when a sample was
 * due, not when it was sent, so a late sender cannot flatter the server. A sample that a later one
 * overtakes within a frame is timed to that frame. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "clients/bot/load/histogram.h"
#include "protocol/input.h"
#include "protocol/stream.h"

enum { LATENCY_PROBE_PENDING_MAX = 128 };

/* A position as the stream carries it. */
typedef struct wire_point {
    int32_t x, y;
} wire_point;

typedef struct latency_probe {
    const layout *layout;  /* borrowed */
    const group *pointers; /* NULL if the layout shows none */
    int viewer_field, x_field, y_field;

    bool holds_slot;
    wire_point shown, last_sent;
    uint64_t sent, answered; /* the samples between these are pending, in a ring */
    struct {
        wire_point place;
        double due_s;
    } pending[LATENCY_PROBE_PENDING_MAX];
} latency_probe;

/* Starts afresh. Call it again whenever the layout changes. */
void latency_probe_init(latency_probe *self, const layout *fields);

/* Notes an input. If too many are pending, the oldest counts as having taken until `now_s`. */
void latency_probe_note_input(latency_probe *self, const input *sent, double due_s, double now_s,
                              histogram *latencies);

/* Looks for viewer `id` in a frame that has just been decoded. */
void latency_probe_read_frame(latency_probe *self, const stream *state, uint32_t id, double now_s,
                              histogram *latencies);
