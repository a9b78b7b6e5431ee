/* A decoded state as JSON, from the layout alone. */
#include "protocol/stream.h"

#include <inttypes.h>
#include <string.h>

#include "protocol/message.h"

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
