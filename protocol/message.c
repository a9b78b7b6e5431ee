#include "protocol/message.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

#include "base/json.h"

enum { PONG_SIZE = 1 + 8 + 8 + 4 };

void hello_write(uint32_t epoch, unsigned rate, const char *scene_address, const char *geography,
                 const layout *fields, buffer *out) {
    buffer_printf(out,
                  "{\"protocol\":%d,\"rate\":%u,\"epoch\":%" PRIu32 ",\"scene\":", PROTOCOL_VERSION,
                  rate, epoch);
    buffer_add_json_string(out, scene_address);
    buffer_printf(out, ",\"geography\":%s,\"layout\":", geography ? geography : "null");
    layout_write_json(fields, out);
    buffer_add_text(out, "}");
}

void hello_address(const uint8_t *shared, size_t size, uint32_t viewer, const char *home,
                   message_form form, buffer *out) {
    assert(size > 2 && shared[0] == '{');
    if (form == FORM_BINARY) {
        buffer_add_unsigned(out, MESSAGE_HELLO, 1);
    }
    buffer_printf(out, "{\"type\":\"hello\",\"viewer\":%" PRIu32, viewer);
    if (home) {
        buffer_add_json_key(out, "home");
        buffer_add_json_string(out, home);
    }
    buffer_add_text(out, ",");
    buffer_add(out, shared + 1, size - 1);
}

static const char *read_hello_keys(hello *self, const cJSON *json) {
    uint64_t version = 0;
    uint64_t viewer = 0;
    uint64_t epoch = 0;
    uint64_t rate = 0;
    if (!json_whole(json, "protocol", UINT32_MAX, &version) || version != PROTOCOL_VERSION) {
        return "it is not of protocol 1";
    }
    if (!json_whole(json, "rate", STEPS_PER_SECOND, &rate) || !rate || STEPS_PER_SECOND % rate) {
        return "its rate does not divide 60";
    }
    if (!json_whole(json, "epoch", UINT32_MAX, &epoch)) {
        return "it has no epoch";
    }
    json_whole(json, "viewer", UINT32_MAX, &viewer);
    *self = (hello){.viewer = (uint32_t)viewer, .epoch = (uint32_t)epoch, .rate = (unsigned)rate};
    return layout_read_json(&self->layout, json_member(json, "layout"));
}

const char *hello_read(hello *self, const uint8_t *json, size_t size) {
    *self = (hello){0};
    cJSON *tree = size > 0 && json[0] == '{' ? json_parse(json, size) : NULL;
    const char *error = tree ? read_hello_keys(self, tree) : "it is not a JSON object";
    cJSON_Delete(tree);
    return error;
}

void pong_write(const pong *self, message_form form, buffer *out) {
    if (form == FORM_BINARY) {
        buffer_add_unsigned(out, MESSAGE_PONG, 1);
        buffer_add_double(out, self->t_ms);
        buffer_add_double(out, self->time_s);
        buffer_add_unsigned(out, self->epoch, 4);
        return;
    }
    buffer_add_text(out, "{\"type\":\"pong\",\"t\":");
    buffer_add_json_number(out, self->t_ms);
    buffer_printf(out, ",\"time\":%.6f,\"epoch\":%" PRIu32 "}", self->time_s, self->epoch);
}

bool pong_read(pong *self, const uint8_t *message, size_t size) {
    if (size < PONG_SIZE || message[0] != MESSAGE_PONG) {
        return false;
    }
    self->t_ms = bytes_read_double(message + 1);
    self->time_s = bytes_read_double(message + 9);
    self->epoch = (uint32_t)bytes_read_unsigned(message + 17, 4);
    return isfinite(self->t_ms) && isfinite(self->time_s);
}

void pace_write(unsigned frames, message_form form, buffer *out) {
    if (form == FORM_BINARY) {
        buffer_add_unsigned(out, MESSAGE_PACE, 1);
        buffer_add_unsigned(out, frames, 1);
    } else {
        buffer_printf(out, "{\"type\":\"pace\",\"frames\":%u}", frames);
    }
}
