#include "clients/bot/load/latency_probe.h"

enum { STAGE_WIDTH = 1600, STAGE_HEIGHT = 1000 };

static const wire_point NOWHERE = {INT32_MIN, INT32_MIN};

static bool same_point(wire_point a, wire_point b) {
    return a.x == b.x && a.y == b.y;
}

void latency_probe_init(latency_probe *self, const layout *fields) {
    *self = (latency_probe){.layout = fields, .last_sent = NOWHERE};
    const group *pointers = layout_find_group(fields, "pointers", NULL);
    if (pointers) {
        self->viewer_field = group_find_field(pointers, "viewer");
        self->x_field = group_find_field(pointers, "x");
        self->y_field = group_find_field(pointers, "y");
        bool whole = self->viewer_field >= 0 && self->x_field >= 0 && self->y_field >= 0;
        self->pointers = whole ? pointers : NULL;
    }
}

/* Off the stage, the world may show a pointer somewhere else than where it was sent. */
static bool can_be_shown(const input *sent) {
    return sent->type == INPUT_POINTER && sent->pointer.phase <= POINTER_MOVE &&
           sent->pointer.x >= 0 && sent->pointer.x <= STAGE_WIDTH && sent->pointer.y >= 0 &&
           sent->pointer.y <= STAGE_HEIGHT;
}

static void answer_oldest(latency_probe *self, double now_s, histogram *latencies) {
    if (self->holds_slot) {
        histogram_add(latencies,
                      now_s - self->pending[self->answered % LATENCY_PROBE_PENDING_MAX].due_s);
    }
    self->answered++;
}

void latency_probe_note_input(latency_probe *self, const input *sent, double due_s, double now_s,
                              histogram *latencies) {
    if (!self->pointers || !can_be_shown(sent)) {
        return;
    }
    wire_point place = {field_quantise(&self->pointers->fields[self->x_field], sent->pointer.x),
                        field_quantise(&self->pointers->fields[self->y_field], sent->pointer.y)};
    if (same_point(place, self->last_sent)) {
        return; /* no frame could tell it from the one before */
    }
    if (self->sent - self->answered == LATENCY_PROBE_PENDING_MAX) {
        answer_oldest(self, now_s, latencies);
    }
    self->last_sent = place;
    self->pending[self->sent % LATENCY_PROBE_PENDING_MAX].place = place;
    self->pending[self->sent++ % LATENCY_PROBE_PENDING_MAX].due_s = due_s;
}

static wire_point find_pointer(const latency_probe *self, const stream *state, uint32_t id) {
    const group *pointers = self->pointers;
    for (size_t row = 0; pointers && row < group_rows(pointers); row++) {
        if ((uint32_t)state->slots[group_slot(pointers, self->viewer_field, row)] == id) {
            return (wire_point){state->slots[group_slot(pointers, self->x_field, row)],
                                state->slots[group_slot(pointers, self->y_field, row)]};
        }
    }
    return NOWHERE;
}

void latency_probe_read_frame(latency_probe *self, const stream *state, uint32_t id, double now_s,
                              histogram *latencies) {
    wire_point place = find_pointer(self, state, id);
    bool has_slot = !same_point(place, NOWHERE);
    if (has_slot && !self->holds_slot) {
        /* Until now it waited for a slot, which is not latency: forget all up to this sample. */
        for (uint64_t i = self->answered; i < self->sent; i++) {
            if (same_point(self->pending[i % LATENCY_PROBE_PENDING_MAX].place, place)) {
                self->answered = i + 1;
            }
        }
    } else if (has_slot && !same_point(place, self->shown)) {
        uint64_t match = self->answered;
        while (match < self->sent &&
               !same_point(self->pending[match % LATENCY_PROBE_PENDING_MAX].place, place)) {
            match++;
        }
        while (match < self->sent && self->answered <= match) {
            answer_oldest(self, now_s, latencies);
        }
    }
    self->holds_slot = has_slot;
    self->shown = place;
}
