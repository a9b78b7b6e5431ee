/* Reads and writes inputs, in binary and as JSON, by a table that describes each kind. It knows no
 * kind by name: input.c has the table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/json.h"

enum {
    INPUT_MAX_FIELDS = 6,
    INPUT_NAME_SIZE = 33, /* 1 to 32 of a-z 0-9 _ -, and a NUL */

    /* How many units of the binary form make one of ours. */
    INPUT_PER_STAGE_UNIT = 8,
    INPUT_PER_DEGREE = 64,
    INPUT_PER_DIRECTION = 1024,
};

/* A setting that an input may leave as it was. */
typedef enum input_switch { SWITCH_UNCHANGED, SWITCH_OFF, SWITCH_ON } input_switch;

/* Each says what the struct holds, and then the binary form. */
typedef enum input_field_type {
    INPUT_FIELD_CHOICE,    /* an enum that indexes `names`; u8 */
    INPUT_FIELD_BOOL,      /* a bool, true if JSON leaves it out; u8 */
    INPUT_FIELD_ENABLED,   /* the same, but if it is false the later fields are absent */
    INPUT_FIELD_SWITCH,    /* an input_switch; u8 */
    INPUT_FIELD_POSITION,  /* a double in stage units, clamped to fit; i16 */
    INPUT_FIELD_DEGREES,   /* a double, wrapped to +-180; i16 */
    INPUT_FIELD_DIRECTION, /* a double; an input's are scaled down together to +-1; i16 */
    INPUT_FIELD_NUMBER,    /* a finite double; f64 */
    INPUT_FIELD_TIME,      /* the same in ms: the time of arrival if JSON leaves it out */
    INPUT_FIELD_WHOLE,     /* a uint64_t up to 2^53; u64 */
    INPUT_FIELD_NAME,      /* a char[INPUT_NAME_SIZE]; see INPUT_SHORT_NAMES */
} input_field_type;

typedef struct input_field {
    const char *name; /* its JSON key */
    input_field_type type;
    size_t offset;            /* in the struct */
    const char *mistake;      /* what to tell a sender who gets it wrong in JSON */
    const char *const *names; /* INPUT_FIELD_CHOICE: ends with NULL */
    const char *fallback;     /* INPUT_FIELD_NAME: what an empty one stands for; may be NULL */

    /* JSON may leave it out: always, or if this holds for the fields before it. It is then zero. */
    bool optional;
    bool (*optional_if)(const void *record);

    /* The last field alone, a whole number or a name. If it is zero or its fallback, it is left
     * out of the binary form. Otherwise 128 is added to the byte at `flag_byte` of the input. */
    bool trailing;
    size_t flag_byte;
} input_field;

/* A table is an array of these, indexed by the input's first byte, from 1 to at most 127. It ends
 * with `{0}`. The struct that it describes begins with an enum, which holds that index. */
typedef struct input_kind {
    const char *name;                         /* its JSON "type" */
    input_field fields[INPUT_MAX_FIELDS + 1]; /* in binary order; ends with `{0}` */
    bool server_only;                         /* unknown, when a viewer sends it */
} input_kind;

/* In binary, each of these names is one byte: its index. Any other is a byte of 128 plus its
 * length, and then its characters. Ends with NULL. */
extern const char *const INPUT_SHORT_NAMES[];

/* The readers fill a zeroed `record`. Each returns NULL, or a constant text that says what is
 * wrong. This one moves `*bytes` and `*size` past the input. */
const char *input_codec_read_binary(const input_kind *table, bool from_viewer, void *record,
                                    const uint8_t **bytes, size_t *size);

/* Keys that the kind does not have are ignored. */
const char *input_codec_read_json(const input_kind *kind, void *record, const cJSON *object,
                                  double arrival_ms);

void input_codec_write_binary(const input_kind *table, const void *record, buffer *out);

/* The index of the kind of this name that the sender may use, or 0. `name` may be NULL. */
int input_codec_find(const input_kind *table, bool from_viewer, const char *name);

/* The name that a field of `record` holds, or else its fallback. */
const char *input_codec_name(const input_field *field, const void *record);
