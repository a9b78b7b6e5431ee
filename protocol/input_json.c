/* Inputs in their JSON form. */
#include "protocol/input.h"

#include <inttypes.h>
#include <math.h>

#include "base/json.h"
#include "protocol/input_grid.h"

const char *const INPUT_TYPE_NAMES[] = {"pointer", "tilt",     "nudge", "pet", "viewer",
                                        "focus",   "activate", "ping",  NULL};
const char *const INPUT_PHASE_NAMES[] = {"down", "move", "up", "cancel", "leave", NULL};
const char *const INPUT_TARGET_NAMES[] = {"gate", "cloud", NULL};

static double on_grid(double value, double steps) {
    return input_grid_slot(value, steps) / steps;
}

/* These leave `*value` alone if the key is missing, and are false if it holds something else. */

static bool optional_number(const cJSON *object, const char *key, double *value) {
    return !json_member(object, key) || json_finite(object, key, value);
}

static bool optional_step(const cJSON *object, const char *key, uint64_t *value) {
    double step = 0;
    bool valid = optional_number(object, key, &step) && step >= 0 && step <= (double)JSON_WHOLE_MAX;
    *value = valid ? (uint64_t)round(step) : 0;
    return valid;
}

static bool optional_switch(const cJSON *object, const char *key, input_switch *value) {
    const cJSON *member = json_member(object, key);
    if (cJSON_IsBool(member)) {
        *value = cJSON_IsTrue(member) ? SWITCH_ON : SWITCH_OFF;
    }
    return !member || cJSON_IsBool(member);
}

static const char *read_on(const cJSON *object, bool *on) {
    input_switch value = SWITCH_ON;
    bool valid = optional_switch(object, "on", &value);
    *on = value == SWITCH_ON;
    return valid ? NULL : "on must be true or false";
}

static const char *read_pointer(pointer_input *self, const cJSON *object, double default_t_ms) {
    int phase = json_choice(object, "phase", INPUT_PHASE_NAMES);
    if (phase < 0) {
        return "phase must be down, move, up, cancel or leave";
    }
    *self = (pointer_input){.phase = (pointer_phase)phase, .t_ms = default_t_ms};
    bool placed = phase != POINTER_CANCEL && phase != POINTER_LEAVE;
    bool (*read)(const cJSON *, const char *, double *) = placed ? json_finite : optional_number;
    if (!read(object, "x", &self->x) || !read(object, "y", &self->y)) {
        return "x and y must be finite numbers";
    }
    self->x = on_grid(self->x, INPUT_STEPS_PER_UNIT);
    self->y = on_grid(self->y, INPUT_STEPS_PER_UNIT);
    if (!optional_number(object, "t", &self->t_ms)) {
        return "t must be a finite number";
    }
    return optional_step(object, "seen_step", &self->seen_step) ? NULL : "seen_step must be a step";
}

static const char *read_tilt(tilt_input *self, const cJSON *object) {
    const char *error = read_on(object, &self->on);
    if (error || !self->on) {
        return error;
    }
    /* The switch alone. Off has the very effect that is wanted: the next sample is level. */
    if (json_member(object, "on") && !json_member(object, "beta") &&
        !json_member(object, "gamma")) {
        self->on = false;
        return NULL;
    }
    if (!json_finite(object, "beta", &self->beta_deg) ||
        !json_finite(object, "gamma", &self->gamma_deg) ||
        !optional_number(object, "angle", &self->angle_deg)) {
        return "beta, gamma and angle must be finite numbers";
    }
    self->beta_deg = on_grid(remainder(self->beta_deg, 360), INPUT_STEPS_PER_DEGREE);
    self->gamma_deg = on_grid(remainder(self->gamma_deg, 360), INPUT_STEPS_PER_DEGREE);
    self->angle_deg = on_grid(remainder(self->angle_deg, 360), INPUT_STEPS_PER_DEGREE);
    return NULL;
}

static const char *read_nudge(input *self, const cJSON *object) {
    double x = 0;
    double y = 0;
    if (!optional_number(object, "x", &x) || !optional_number(object, "y", &y)) {
        return "x and y must be finite numbers";
    }
    double scale = fmax(1, fmax(fabs(x), fabs(y)));
    self->nudge.x = on_grid(x / scale, INPUT_STEPS_PER_NUDGE);
    self->nudge.y = on_grid(y / scale, INPUT_STEPS_PER_NUDGE);
    return NULL;
}

static const char *read_viewer(input *self, const cJSON *object) {
    bool valid = optional_switch(object, "reduced_motion", &self->viewer.reduced_motion) &&
                 optional_switch(object, "hidden", &self->viewer.hidden);
    return valid ? NULL : "reduced_motion and hidden must be true or false";
}

static const char *read_focus(input *self, const cJSON *object) {
    int target = json_choice(object, "target", INPUT_TARGET_NAMES);
    if (target < 0) {
        return "target must be gate or cloud";
    }
    self->focus.target = (input_target)target;
    return self->type == INPUT_FOCUS ? read_on(object, &self->focus.on) : NULL;
}

static const char *read_ping(input *self, const cJSON *object, double default_t_ms) {
    self->ping.t_ms = default_t_ms;
    if (!optional_number(object, "t", &self->ping.t_ms)) {
        return "t must be a finite number";
    }
    return optional_step(object, "step", &self->ping.step) ? NULL : "step must be a step";
}

const char *input_read_json(input *self, const cJSON *object, double default_t_ms) {
    *self = (input){
        .type = (input_type)(INPUT_POINTER + json_choice(object, "type", INPUT_TYPE_NAMES))};
    switch (self->type) {
    case INPUT_POINTER:
        return read_pointer(&self->pointer, object, default_t_ms);
    case INPUT_TILT:
        return read_tilt(&self->tilt, object);
    case INPUT_NUDGE:
        return read_nudge(self, object);
    case INPUT_PET:
        return NULL;
    case INPUT_VIEWER:
        return read_viewer(self, object);
    case INPUT_FOCUS:
    case INPUT_ACTIVATE:
        return read_focus(self, object);
    case INPUT_PING:
        return read_ping(self, object, default_t_ms);
    }
    return "type must be pointer, tilt, nudge, pet, viewer, focus, activate or ping";
}

const char *input_read_text(input *self, const uint8_t *text, size_t size, double default_t_ms) {
    cJSON *object = json_parse(text, size);
    const char *error = cJSON_IsObject(object) ? input_read_json(self, object, default_t_ms)
                                               : "a message is one JSON object";
    cJSON_Delete(object);
    return error;
}

static void write_number(const char *key, double value, buffer *out) {
    buffer_add_json_key(out, key);
    buffer_add_json_number(out, value);
}

static void write_switch(const char *key, input_switch value, buffer *out) {
    if (value != SWITCH_UNCHANGED) {
        buffer_printf(out, ",\"%s\":%s", key, value == SWITCH_ON ? "true" : "false");
    }
}

static void write_pointer(const pointer_input *self, buffer *out) {
    buffer_printf(out, ",\"phase\":\"%s\"", INPUT_PHASE_NAMES[self->phase]);
    write_number("x", self->x, out);
    write_number("y", self->y, out);
    write_number("t", self->t_ms, out);
    if (self->seen_step) {
        buffer_printf(out, ",\"seen_step\":%" PRIu64, self->seen_step);
    }
}

static void write_tilt(const tilt_input *self, buffer *out) {
    if (!self->on) {
        write_switch("on", SWITCH_OFF, out);
        return;
    }
    write_number("beta", self->beta_deg, out);
    write_number("gamma", self->gamma_deg, out);
    write_number("angle", self->angle_deg, out);
}

void input_write_json(const input *self, buffer *out) {
    buffer_printf(out, "{\"type\":\"%s\"", INPUT_TYPE_NAMES[self->type - INPUT_POINTER]);
    switch (self->type) {
    case INPUT_POINTER:
        write_pointer(&self->pointer, out);
        break;
    case INPUT_TILT:
        write_tilt(&self->tilt, out);
        break;
    case INPUT_NUDGE:
        write_number("x", self->nudge.x, out);
        write_number("y", self->nudge.y, out);
        break;
    case INPUT_PET:
        break;
    case INPUT_VIEWER:
        write_switch("reduced_motion", self->viewer.reduced_motion, out);
        write_switch("hidden", self->viewer.hidden, out);
        break;
    case INPUT_FOCUS:
    case INPUT_ACTIVATE:
        buffer_printf(out, ",\"target\":\"%s\"", INPUT_TARGET_NAMES[self->focus.target]);
        if (self->type == INPUT_FOCUS) {
            write_switch("on", self->focus.on ? SWITCH_ON : SWITCH_OFF, out);
        }
        break;
    case INPUT_PING:
        write_number("t", self->ping.t_ms, out);
        buffer_printf(out, ",\"step\":%" PRIu64, self->ping.step);
        break;
    }
    buffer_add_text(out, "}");
}
