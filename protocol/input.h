/* What a viewer sends. Both forms read into the same quantised struct, so a script gives the same
 * world offline, as JSON and as binary. Every number in an `input` is finite.
 * A new kind is an entry in input.c's table, with its number and its values declared here. */
#pragma once

#include "protocol/input_codec.h"

typedef enum input_type {
    INPUT_POINTER = 1,
    INPUT_TILT,
    INPUT_NUDGE,
    INPUT_PET,
    INPUT_VIEWER,
    INPUT_FOCUS,
    INPUT_ACTIVATE,
    INPUT_PING,
    INPUT_DATE,
    INPUT_WEATHER,
    INPUT_GREET,
    INPUT_PLANT,
    INPUT_RESUME,
    INPUT_CLEAR_GARDEN,
    INPUT_TAKE_BACK,
    INPUT_PLANT_DENIED, /* what the gateway makes of a `plant` beyond its address's share */
    INPUT_CUE,
    INPUT_SET_VALUE,
    INPUT_STORAGE,
} input_type;

typedef enum weather_type {
    WEATHER_CLEAR,
    WEATHER_RAIN,
    WEATHER_STORM,
    WEATHER_SNOW,
    WEATHER_FOG,
} weather_type;

/* Indexed by weather_type; ends with NULL. */
extern const char *const WEATHER_NAMES[];

typedef enum greeting_sign { SIGN_WAVE, SIGN_HEART, SIGN_NOTE, SIGN_STAR } greeting_sign;

/* Indexed by greeting_sign; ends with NULL. */
extern const char *const SIGN_NAMES[];

typedef enum pointer_phase {
    POINTER_DOWN,
    POINTER_MOVE,
    POINTER_UP,
    POINTER_CANCEL,
    POINTER_LEAVE,
} pointer_phase;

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
            char target[INPUT_NAME_SIZE]; /* empty for the cloud */
        } nudge;
        struct {
            input_switch reduced_motion, hidden;
        } viewer;
        struct {
            char target[INPUT_NAME_SIZE];
            bool on; /* INPUT_FOCUS alone; INPUT_ACTIVATE uses `target` */
        } focus;
        struct {
            double t_ms;
            uint64_t step; /* the newest that the viewer has received; 0 if it did not say */
        } ping;
        struct {
            char name[INPUT_NAME_SIZE]; /* of a cue or a value */
            double value;               /* INPUT_SET_VALUE alone; the world rounds it */
        } named;
        struct {
            double unix_s; /* seconds since 1970 */
        } date;
        struct {
            weather_type kind;
            double intensity; /* the world holds it within 0 to 1 */
            double seconds;   /* by the calendar, from now; 0 gives the weather back to chance */
        } weather;
        struct {
            bool is_full; /* the room could not store a new mark */
        } storage;
        struct {
            greeting_sign sign;
        } greet;
        struct {
            double x, y; /* as a pointer's */
        } plant;
        struct {
            uint64_t viewer;
            uint64_t since_minute; /* from 1970. An earlier run may have given out the same id */
        } take_back;
    };
} input;

_Static_assert(sizeof(input) <= 64, "an input is copied for every pointer sample");

/* Every kind of input, indexed by its input_type; the entry after the last has no name. */
extern const input_kind INPUT_KINDS[];

/* The scene's name for what it is aimed at; NULL if its kind takes no target. */
const char *input_target(const input *self);
bool input_targets(const input *self, const char *name);

/* Each reader returns NULL, or a short constant text that says what is wrong. */

/* Reads the first input of a viewer's binary message, and moves `*bytes` and `*size` past it. */
const char *input_read_binary(input *self, const uint8_t **bytes, size_t *size);

/* The same for what a server wrote, in a recording or a packet: it takes server-only kinds too. */
const char *input_read_trusted(input *self, const uint8_t **bytes, size_t *size);

/* Reads a viewer's JSON message, which need not end with a NUL. Keys that it does not know are
 * ignored. A missing `t` becomes `arrival_ms`. */
const char *input_read_text(input *self, const uint8_t *text, size_t size, double arrival_ms);

/* The same for a script's line, which may be of a server-only kind. */
const char *input_read_trusted_text(input *self, const uint8_t *text, size_t size,
                                    double arrival_ms);

/* Appends one input. A binary message is one or more of them, end to end. */
void input_write_binary(const input *self, buffer *out);
