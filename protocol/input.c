/* Inputs in their binary form. */
#include "protocol/input.h"

#include <math.h>

#include "base/json.h"
#include "protocol/input_grid.h"

enum { HAS_SEEN_STEP = 0x80 };

/* The part of a message that is still to be read. Reading past its end gives zeros. */
typedef struct cursor {
    const uint8_t *bytes;
    size_t size;
    const char *error;
} cursor;

static void require(cursor *self, bool condition, const char *error) {
    if (!condition && !self->error) {
        self->error = error;
    }
}

static const uint8_t *take(cursor *self, size_t size) {
    static const uint8_t ZEROS[8] = {0};
    require(self, size <= self->size, "the message is cut short");
    if (self->error) {
        return ZEROS;
    }
    self->bytes += size;
    self->size -= size;
    return self->bytes - size;
}

static unsigned read_choice(cursor *self, unsigned last) {
    unsigned value = *take(self, 1);
    require(self, value <= last, "a choice is out of range");
    return value;
}

static double read_fixed(cursor *self, double steps, double limit) {
    double value = (int16_t)bytes_read_unsigned(take(self, 2), 2) / steps;
    require(self, fabs(value) <= limit, "a number is out of range");
    return value;
}

static double read_time(cursor *self) {
    double t_ms = bytes_read_double(take(self, 8));
    require(self, isfinite(t_ms), "t must be a finite number");
    return t_ms;
}

static uint64_t read_step(cursor *self) {
    uint64_t step = bytes_read_unsigned(take(self, 8), 8);
    require(self, step <= JSON_WHOLE_MAX, "a step is out of range");
    return step;
}

static void read_pointer(cursor *from, pointer_input *self) {
    unsigned flags = *take(from, 1);
    require(from, (flags & ~HAS_SEEN_STEP) <= POINTER_LEAVE, "unknown pointer phase");
    self->phase = (pointer_phase)(flags & ~HAS_SEEN_STEP);
    self->x = read_fixed(from, INPUT_STEPS_PER_UNIT, INFINITY);
    self->y = read_fixed(from, INPUT_STEPS_PER_UNIT, INFINITY);
    self->t_ms = read_time(from);
    self->seen_step = flags & HAS_SEEN_STEP ? read_step(from) : 0;
}

static void read_tilt(cursor *from, tilt_input *self) {
    self->on = read_choice(from, 1);
    if (self->on) {
        self->beta_deg = read_fixed(from, INPUT_STEPS_PER_DEGREE, 180);
        self->gamma_deg = read_fixed(from, INPUT_STEPS_PER_DEGREE, 180);
        self->angle_deg = read_fixed(from, INPUT_STEPS_PER_DEGREE, 180);
    }
}

const char *input_read_binary(input *self, const uint8_t **bytes, size_t *size) {
    cursor from = {.bytes = *bytes, .size = *size};
    *self = (input){.type = *take(&from, 1)};
    switch (self->type) {
    case INPUT_POINTER:
        read_pointer(&from, &self->pointer);
        break;
    case INPUT_TILT:
        read_tilt(&from, &self->tilt);
        break;
    case INPUT_NUDGE:
        self->nudge.x = read_fixed(&from, INPUT_STEPS_PER_NUDGE, 1);
        self->nudge.y = read_fixed(&from, INPUT_STEPS_PER_NUDGE, 1);
        break;
    case INPUT_PET:
        break;
    case INPUT_VIEWER:
        self->viewer.reduced_motion = read_choice(&from, SWITCH_ON);
        self->viewer.hidden = read_choice(&from, SWITCH_ON);
        break;
    case INPUT_FOCUS:
    case INPUT_ACTIVATE:
        self->focus.target = read_choice(&from, TARGET_CLOUD);
        self->focus.on = self->type == INPUT_FOCUS && read_choice(&from, 1);
        break;
    case INPUT_PING:
        self->ping.t_ms = read_time(&from);
        self->ping.step = read_step(&from);
        break;
    default:
        require(&from, false, "unknown type");
    }
    *bytes = from.bytes;
    *size = from.size;
    return from.error;
}

static void write_fixed(double value, double steps, buffer *out) {
    buffer_add_unsigned(out, (uint16_t)input_grid_slot(value, steps), 2);
}

static void write_pointer(const pointer_input *self, buffer *out) {
    buffer_add_unsigned(out, self->phase | (self->seen_step ? HAS_SEEN_STEP : 0), 1);
    write_fixed(self->x, INPUT_STEPS_PER_UNIT, out);
    write_fixed(self->y, INPUT_STEPS_PER_UNIT, out);
    buffer_add_double(out, self->t_ms);
    if (self->seen_step) {
        buffer_add_unsigned(out, self->seen_step, 8);
    }
}

static void write_tilt(const tilt_input *self, buffer *out) {
    buffer_add_unsigned(out, self->on, 1);
    if (self->on) {
        write_fixed(remainder(self->beta_deg, 360), INPUT_STEPS_PER_DEGREE, out);
        write_fixed(remainder(self->gamma_deg, 360), INPUT_STEPS_PER_DEGREE, out);
        write_fixed(remainder(self->angle_deg, 360), INPUT_STEPS_PER_DEGREE, out);
    }
}

void input_write_binary(const input *self, buffer *out) {
    buffer_add_unsigned(out, self->type, 1);
    switch (self->type) {
    case INPUT_POINTER:
        write_pointer(&self->pointer, out);
        break;
    case INPUT_TILT:
        write_tilt(&self->tilt, out);
        break;
    case INPUT_NUDGE:
        write_fixed(self->nudge.x, INPUT_STEPS_PER_NUDGE, out);
        write_fixed(self->nudge.y, INPUT_STEPS_PER_NUDGE, out);
        break;
    case INPUT_PET:
        break;
    case INPUT_VIEWER:
        buffer_add_unsigned(out, self->viewer.reduced_motion, 1);
        buffer_add_unsigned(out, self->viewer.hidden, 1);
        break;
    case INPUT_FOCUS:
        buffer_add_unsigned(out, self->focus.target, 1);
        buffer_add_unsigned(out, self->focus.on, 1);
        break;
    case INPUT_ACTIVATE:
        buffer_add_unsigned(out, self->focus.target, 1);
        break;
    case INPUT_PING:
        buffer_add_double(out, self->ping.t_ms);
        buffer_add_unsigned(out, self->ping.step, 8);
        break;
    }
}
