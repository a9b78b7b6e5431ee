/* What a viewer sends. Both forms read into the same quantised struct, so a script gives the same
 * world offline, as JSON and as binary. Every number in an `input` is finite. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cjson/cJSON.h>

#include "base/buffer.h"

typedef enum input_type {
    INPUT_POINTER = 1,
    INPUT_TILT,
    INPUT_NUDGE,
    INPUT_PET,
    INPUT_VIEWER,
    INPUT_FOCUS,
    INPUT_ACTIVATE,
    INPUT_PING,
} input_type;

typedef enum pointer_phase {
    POINTER_DOWN,
    POINTER_MOVE,
    POINTER_UP,
    POINTER_CANCEL,
    POINTER_LEAVE,
} pointer_phase;

typedef enum input_target { TARGET_GATE, TARGET_CLOUD } input_target;

/* A setting that a `viewer` message may leave as it was. */
typedef enum input_switch { SWITCH_UNCHANGED, SWITCH_OFF, SWITCH_ON } input_switch;

typedef struct pointer_input {
    pointer_phase phase;
    double x, y;        /* stage units, in eighths, within +-4096 */
    double t_ms;        /* the sender's clock: any finite value, in any order */
    uint64_t seen_step; /* what the viewer was looking at; 0 if it did not say */
} pointer_input;

typedef struct tilt_input {
    bool on;
    double beta_deg, gamma_deg, angle_deg; /* in 64ths, within +-180 */
} tilt_input;

typedef struct input {
    input_type type;
    union {
        pointer_input pointer;
        tilt_input tilt;
        struct {
            double x, y; /* a direction, each from -1 to 1; not of unit length, and may be zero */
        } nudge;
        struct {
            input_switch reduced_motion, hidden;
        } viewer;
        struct {
            input_target target;
            bool on; /* INPUT_FOCUS alone; INPUT_ACTIVATE uses `target` */
        } focus;
        struct {
            double t_ms;
            uint64_t step; /* the newest that the viewer has received; 0 if it did not say */
        } ping;
    };
} input;

/* As JSON spells them, in the order of their enums. Each list ends with NULL. */
extern const char *const INPUT_TYPE_NAMES[];
extern const char *const INPUT_PHASE_NAMES[];
extern const char *const INPUT_TARGET_NAMES[];

/* Each reader returns NULL, or a short constant text that says what is wrong. */

/* Reads the first input of a binary message, and moves `*bytes` and `*size` past it. */
const char *input_read_binary(input *self, const uint8_t **bytes, size_t *size);

/* Reads one JSON message, which need not end with a NUL. Keys that it does not know are ignored.
 * A missing `t` becomes `default_t_ms`. */
const char *input_read_text(input *self, const uint8_t *text, size_t size, double default_t_ms);
const char *input_read_json(input *self, const cJSON *object, double default_t_ms);

/* Appends one input. A binary message is one or more of them, end to end. */
void input_write_binary(const input *self, buffer *out);
void input_write_json(const input *self, buffer *out);
