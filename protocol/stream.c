#include "protocol/stream.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "protocol/message.h"

enum { STEP_BYTES = 8, CHECKSUM_BYTES = 4 };

typedef struct slot_rule {
    uint8_t spare_bits; /* 32 less the slot's width */
    bool linear;
} slot_rule;

void stream_init(stream *self, const layout *fields, unsigned rate) {
    assert(rate > 0 && STEPS_PER_SECOND % rate == 0);
    *self = (stream){
        .layout = fields,
        .steps_per_frame = STEPS_PER_SECOND / rate,
        .slots = memory_take(fields->slot_count, sizeof *self->slots),
        .slopes = memory_take(fields->slot_count, sizeof *self->slopes),
        .rules = memory_take(fields->slot_count, sizeof *self->rules),
    };
    for (size_t g = 0; g < fields->group_count; g++) {
        const group *each = &fields->groups[g];
        for (size_t f = 0; f < each->field_count; f++) {
            for (size_t row = 0; row < group_rows(each); row++) {
                self->rules[group_slot(each, f, row)] = (slot_rule){
                    .spare_bits = (uint8_t)(32 - field_width(&each->fields[f])),
                    .linear = each->fields[f].predictor == PREDICT_LINEAR,
                };
            }
        }
    }
}

void stream_free(stream *self) {
    free(self->slots);
    free(self->slopes);
    free(self->residuals);
    free(self->rules);
    free(self->surprises);
    free(self->events);
    *self = (stream){0};
}

static int32_t wrap(slot_rule rule, uint32_t value) {
    return (int32_t)(value << rule.spare_bits) >> rule.spare_bits;
}

/* No slot from `count` on has a slope. */
static void find_moving(stream *self, size_t count) {
    while (count > 0 && self->slopes[count - 1] == 0) {
        count--;
    }
    self->moving_count = count;
}

/* The whole of prediction: a slot moves by its slope and by its residual, and a linear slot's slope
 * takes up the residual. stream_put is its inverse. */
static void apply_residuals(stream *self, size_t count) {
    for (size_t i = 0; i < count; i++) {
        slot_rule rule = self->rules[i];
        uint32_t change = (uint32_t)self->slopes[i] + (uint32_t)self->residuals[i];
        self->slots[i] = wrap(rule, (uint32_t)self->slots[i] + change);
        self->slopes[i] = rule.linear ? wrap(rule, change) : 0;
    }
    find_moving(self, count);
}

static uint32_t mix(uint32_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x01000193U;
    return hash ^ hash >> 15;
}

uint32_t stream_checksum(const stream *self) {
    uint32_t hash = mix(mix(0x811c9dc5U, (uint32_t)self->step), (uint32_t)(self->step >> 32));
    for (size_t i = 0; i < self->layout->slot_count; i++) {
        hash = mix(hash, (uint32_t)self->slots[i]);
    }
    return hash;
}

/* Brings a state that was set outright within its slots' widths and predictors. */
static void wrap_state(stream *self) {
    for (size_t i = 0; i < self->layout->slot_count; i++) {
        slot_rule rule = self->rules[i];
        self->slots[i] = wrap(rule, (uint32_t)self->slots[i]);
        self->slopes[i] = rule.linear ? wrap(rule, (uint32_t)self->slopes[i]) : 0;
    }
    find_moving(self, self->layout->slot_count);
}

void stream_start(stream *self, uint64_t step, const int32_t *slots) {
    memcpy(self->slots, slots, self->layout->slot_count * sizeof *slots);
    memset(self->slopes, 0, self->layout->slot_count * sizeof *slots);
    wrap_state(self);
    self->step = step;
    self->started = true;
}

static void write_events(const stream *self, const stream_event *events, size_t count,
                         bit_writer *bits) {
    assert(count <= STREAM_MAX_EVENTS);
    bits_write_count(bits, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        assert(events[i].kind < self->layout->event_kind_count);
        assert(events[i].age_steps < self->steps_per_frame);
        bits_write_count(bits, events[i].kind);
        bits_write_count(bits, events[i].age_steps);
        bits_write_sparse(bits, events[i].slots,
                          self->layout->event_kinds[events[i].kind].field_count);
    }
}

bool stream_put(stream *self, size_t first, const int32_t *values, size_t count) {
    assert(self->started && first + count <= self->layout->slot_count);
    self->surprises = memory_grow(self->surprises, &self->surprise_capacity,
                                  self->surprise_count + count + 1, sizeof *self->surprises);
    sparse_entry *surprise = self->surprises + self->surprise_count;
    const slot_rule *rules = self->rules + first;
    int32_t *slots = self->slots + first, *slopes = self->slopes + first;
    int32_t any_slope = 0;
    for (size_t i = 0; i < count; i++) {
        if (((values[i] ^ slots[i]) | slopes[i]) == 0) {
            continue;
        }
        slot_rule rule = rules[i];
        int32_t value = wrap(rule, (uint32_t)values[i]);
        int32_t change = wrap(rule, (uint32_t)value - (uint32_t)slots[i]);
        int32_t residual = wrap(rule, (uint32_t)change - (uint32_t)slopes[i]);
        slots[i] = value;
        slopes[i] = rule.linear ? change : 0;
        any_slope |= slopes[i];
        *surprise = (sparse_entry){(uint32_t)(first + i), residual};
        surprise += residual != 0; /* with no branch, which would be guessed wrong too often */
    }
    self->surprise_count = (size_t)(surprise - self->surprises);
    return any_slope != 0;
}

void stream_prefetch(const stream *self, size_t first, size_t count) {
    memory_prefetch(self->slots + first, count * sizeof *self->slots);
    memory_prefetch(self->slopes + first, count * sizeof *self->slopes);
    memory_prefetch(self->rules + first, count * sizeof *self->rules);
}

void stream_write_delta(stream *self, const int32_t *slots, const stream_event *events,
                        size_t event_count, buffer *out) {
    stream_put(self, 0, slots, self->layout->slot_count);
    stream_finish_delta(self, events, event_count, out);
}

void stream_finish_delta(stream *self, const stream_event *events, size_t event_count,
                         buffer *out) {
    self->step += self->steps_per_frame;

    bool checked = self->step % STEPS_PER_SECOND < self->steps_per_frame;
    buffer_add_unsigned(out, checked ? MESSAGE_CHECKED_DELTA : MESSAGE_DELTA, 1);
    buffer_add_unsigned(out, self->step, 1);
    if (checked) {
        buffer_add_unsigned(out, stream_checksum(self), CHECKSUM_BYTES);
    }
    bit_writer bits = {.out = out};
    bits_write_entries(&bits, self->surprises, self->surprise_count);
    self->surprise_count = 0;
    write_events(self, events, event_count, &bits);
    bits_finish(&bits);
}

void stream_write_keyframe(const stream *self, buffer *out) {
    assert(self->started);
    buffer_add_unsigned(out, MESSAGE_KEYFRAME, 1);
    buffer_add_unsigned(out, self->step, STEP_BYTES);
    buffer_add_unsigned(out, stream_checksum(self), CHECKSUM_BYTES);
    bit_writer bits = {.out = out};
    bits_write_sparse(&bits, self->slots, self->layout->slot_count);
    bits_write_sparse(&bits, self->slopes, self->layout->slot_count);
    bits_finish(&bits);
}

/* The bytes before a frame's bits; 0 if it is no frame. */
static size_t header_size(const uint8_t *frame, size_t size) {
    switch (size > 0 ? frame[0] : 0) {
    case MESSAGE_KEYFRAME:
        return 1 + STEP_BYTES + CHECKSUM_BYTES;
    case MESSAGE_DELTA:
        return 2;
    case MESSAGE_CHECKED_DELTA:
        return 2 + CHECKSUM_BYTES;
    default:
        return 0;
    }
}

stream_status stream_skim(uint64_t *step, unsigned rate, const uint8_t *frame, size_t size) {
    size_t header = header_size(frame, size);
    if (header == 0 || size <= header) {
        return STREAM_MALFORMED;
    }
    if (frame[0] == MESSAGE_KEYFRAME) {
        *step = bytes_read_unsigned(frame + 1, STEP_BYTES);
        return *step < JSON_WHOLE_MAX ? STREAM_OK : STREAM_MALFORMED;
    }
    *step += STEPS_PER_SECOND / rate;
    return frame[1] == (uint8_t)*step ? STREAM_OK : STREAM_GAP;
}

static bool read_events(stream *self, bit_reader *bits) {
    uint32_t count = bits_read_count(bits);
    if (count > STREAM_MAX_EVENTS) {
        return false;
    }
    self->events = memory_grow(self->events, &self->event_capacity, count, sizeof *self->events);
    while (self->event_count < count) {
        uint32_t kind = bits_read_count(bits);
        uint32_t age = bits_read_count(bits);
        if (kind >= self->layout->event_kind_count || age >= self->steps_per_frame) {
            return false;
        }
        stream_event *event = &self->events[self->event_count++];
        *event = (stream_event){.kind = (uint8_t)kind, .age_steps = (uint8_t)age};
        bits_read_sparse(bits, event->slots, self->layout->event_kinds[kind].field_count);
    }
    return true;
}

static bool read_body(stream *self, message_type type, bit_reader *bits) {
    size_t count = self->layout->slot_count;
    if (type == MESSAGE_KEYFRAME) {
        bits_read_sparse(bits, self->slots, count);
        bits_read_sparse(bits, self->slopes, count);
        wrap_state(self);
        return bits_read_whole(bits);
    }
    self->residuals = self->residuals ? self->residuals : memory_take(count, sizeof(int32_t));
    apply_residuals(self, bits_read_sparse_start(bits, self->residuals, self->moving_count, count));
    return read_events(self, bits) && bits_read_whole(bits);
}

static stream_status read_frame(stream *self, const uint8_t *frame, size_t size) {
    stream_status status =
        stream_skim(&self->step, STEPS_PER_SECOND / self->steps_per_frame, frame, size);
    if (status != STREAM_MALFORMED && frame[0] != MESSAGE_KEYFRAME && !self->started) {
        return STREAM_NO_KEYFRAME;
    }
    if (status != STREAM_OK) {
        return status;
    }
    size_t header = header_size(frame, size);
    if (!read_body(self, frame[0], &(bit_reader){.bytes = frame + header, .size = size - header})) {
        return STREAM_MALFORMED;
    }
    if (frame[0] != MESSAGE_DELTA && bytes_read_unsigned(frame + header - CHECKSUM_BYTES,
                                                         CHECKSUM_BYTES) != stream_checksum(self)) {
        return STREAM_BAD_CHECKSUM;
    }
    return STREAM_OK;
}

stream_status stream_read(stream *self, const uint8_t *frame, size_t size) {
    self->event_count = 0;
    stream_status status = read_frame(self, frame, size);
    self->started = status == STREAM_OK;
    return status;
}

const char *stream_status_name(stream_status status) {
    static const char *const NAMES[] = {"ok", "malformed", "no_keyframe", "gap", "bad_checksum"};
    return NAMES[status];
}

/* ---- The state as JSON ---- */

static const char *enum_name(const field *self, int32_t slot) {
    const char *const *name = self->names;
    for (; *name && slot != 0; slot--) {
        name++;
    }
    return *name;
}

static void write_value(const field *self, int32_t slot, buffer *out) {
    buffer_add_json_key(out, self->name);
    if (self->type == FIELD_BOOL) {
        buffer_add_text(out, slot ? "true" : "false");
    } else if (self->type == FIELD_ENUM && slot >= 0 && enum_name(self, slot)) {
        buffer_add_json_string(out, enum_name(self, slot));
    } else if (self->type == FIELD_ENUM || (self->type == FIELD_ID && slot == 0)) {
        buffer_add_text(out, "null");
    } else {
        /* Enough digits for any slot, and too few to show the product's rounding. */
        buffer_printf(out, "%.14g", field_value(self, slot));
    }
}

static void write_values(const stream *self, const group *of, size_t row, buffer *out) {
    for (size_t f = 0; f < of->field_count; f++) {
        write_value(&of->fields[f], self->slots[group_slot(of, f, row)], out);
    }
}

static void write_record(const stream *self, const group *of, size_t row, buffer *out) {
    buffer_add_text(out, "{");
    write_values(self, of, row, out);
    buffer_add_text(out, "}");
}

static void write_group(const stream *self, const group *of, buffer *out) {
    if (!of->path[0]) {
        write_values(self, of, 0, out);
        return;
    }
    buffer_add_json_key(out, of->path[1] ? of->path[1] : of->path[0]);
    if (of->capacity == 0) {
        write_record(self, of, 0, out);
        return;
    }
    buffer_add_text(out, "[");
    for (size_t row = 0; row < of->capacity; row++) {
        if (self->slots[group_presence_slot(of, row)]) {
            buffer_add_json_comma(out);
            write_record(self, of, row, out);
        }
    }
    buffer_add_text(out, "]");
}

static bool share_an_object(const group *a, const group *b) {
    return a->path[1] && b->path[1] && strcmp(a->path[0], b->path[0]) == 0;
}

static void write_groups(const stream *self, buffer *out) {
    size_t count = self->layout->group_count;
    for (size_t i = 0; i < count; i++) {
        const group *each = &self->layout->groups[i];
        if (each->path[1] && (i == 0 || !share_an_object(each - 1, each))) {
            buffer_add_json_key(out, each->path[0]);
            buffer_add_text(out, "{");
        }
        write_group(self, each, out);
        if (each->path[1] && (i + 1 == count || !share_an_object(each, each + 1))) {
            buffer_add_text(out, "}");
        }
    }
}

static void write_event(const stream *self, const stream_event *event, buffer *out) {
    const event_kind *kind = &self->layout->event_kinds[event->kind];
    buffer_add_json_comma(out);
    buffer_add_text(out, "{\"kind\":");
    buffer_add_json_string(out, kind->name);
    buffer_printf(out, ",\"step\":%" PRIu64, self->step - event->age_steps);
    for (size_t f = 0; f < kind->field_count; f++) {
        write_value(&kind->fields[f], event->slots[f], out);
    }
    buffer_add_text(out, "}");
}

void stream_write_json(const stream *self, buffer *out) {
    buffer_printf(out, "{\"type\":\"state\",\"step\":%" PRIu64 ",\"time\":", self->step);
    buffer_add_json_number(out, (double)self->step / STEPS_PER_SECOND);
    write_groups(self, out);
    buffer_add_text(out, ",\"events\":[");
    for (size_t i = 0; i < self->event_count; i++) {
        write_event(self, &self->events[i], out);
    }
    buffer_add_text(out, "]}");
}
