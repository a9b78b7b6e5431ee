/* What a stream's numbers mean. The state on the wire is one array of 32-bit integers, its slots;
 * the layout names them, and is all that a decoder knows of a scene. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cjson/cJSON.h>

#include "base/buffer.h"

enum {
    LAYOUT_MAX_SLOTS = 1 << 16,
    LAYOUT_MAX_PATH = 2,
    LAYOUT_MAX_EVENT_KINDS = 255,
    LAYOUT_MAX_EVENT_FIELDS = 8,
};

#define FIELD_TURN_RAD 6.283185307179586

typedef enum field_type {
    FIELD_NUMBER, /* slot * quantum */
    FIELD_ANGLE,  /* slot * 2 pi / 2^bits radians, given from 0 to 2 pi */
    FIELD_BOOL,
    FIELD_ENUM, /* an index into names */
    FIELD_ID,   /* a viewer; 0 is nobody */
} field_type;

typedef enum predictor {
    PREDICT_HELD,   /* stays as it was; clients show it stepped */
    PREDICT_LINEAR, /* goes on as it went; clients interpolate it */
} predictor;

typedef struct field {
    const char *name;
    field_type type;
    predictor predictor;
    double quantum;           /* FIELD_NUMBER */
    unsigned bits;            /* FIELD_ANGLE: 1 to 30 */
    const char *const *names; /* FIELD_ENUM: ends with NULL */
    bool key; /* when it changes the record is a new thing, not to be interpolated from the old */
} field;

/* One record, or a list of them. A list's rows keep their places, and each is present or not. */
typedef struct group {
    const char *path[LAYOUT_MAX_PATH]; /* where it stands in the JSON state; {NULL} is the top */
    size_t capacity;                   /* rows of a list; 0 for a single record */
    field *fields;
    size_t field_count;
    size_t first_slot;
} group;

typedef struct event_kind {
    const char *name;
    field *fields;
    size_t field_count;
} event_kind;

/* `{0}` is an empty layout. It owns a copy of everything that it is given. */
typedef struct layout {
    group *groups;
    size_t group_count;
    event_kind *event_kinds;
    size_t event_kind_count;
    size_t slot_count;
} layout;

void layout_free(layout *self);

/* Appends a group at `name`.`inner`; either may be NULL. Groups that share a `name` must be added
 * one after another, and then each needs an `inner`. Returns the group's index. */
size_t layout_add_group(layout *self, const char *name, const char *inner, size_t capacity,
                        const field *fields, size_t field_count);

/* Returns the kind's index. */
size_t layout_add_event(layout *self, const char *name, const field *fields, size_t field_count);

/* NULL if there is none. */
const group *layout_find_group(const layout *self, const char *name, const char *inner);

/* The field's index, or -1. */
int group_find_field(const group *self, const char *name);

/* Slots run field by field, so that the unchanging fields of a list make one long run of zeros.
 * A list starts with a column that holds 1 for each present row. An absent row is all zeros. */
static inline size_t group_rows(const group *self) {
    return self->capacity ? self->capacity : 1;
}

static inline size_t group_presence_slot(const group *self, size_t row) {
    return self->first_slot + row;
}

static inline size_t group_slot(const group *self, size_t field_index, size_t row) {
    return self->first_slot + self->capacity + field_index * group_rows(self) + row;
}

/* Halves go away from zero. This runs for every slot of every frame, so it avoids libm. */
static inline int64_t field_nearest_within(double value, double least, double most) {
    if (__builtin_expect(value > least && value < most, true)) {
        return (int64_t)(value + copysign(0.5, value));
    }
    return isnan(value) ? 0 : (int64_t)(value <= least ? least : most);
}

/* The nearest slot value, saturating; 0 for a NaN. Booleans, enums and ids pass as numbers. */
static inline int32_t field_quantise(const field *self, double value) {
    switch (self->type) {
    case FIELD_NUMBER:
        return (int32_t)field_nearest_within(value / self->quantum, INT32_MIN, INT32_MAX);
    case FIELD_ANGLE: {
        unsigned spare = 32 - self->bits;
        double slot = value / FIELD_TURN_RAD * (1U << self->bits);
        return (int32_t)((uint32_t)field_nearest_within(slot, -0x1p62, 0x1p62) << spare) >> spare;
    }
    default:
        return (int32_t)(uint32_t)field_nearest_within(value, 0, UINT32_MAX);
    }
}

double field_value(const field *self, int32_t slot);

/* The bits that a slot of this field has. Its arithmetic is two's complement, and wraps. */
unsigned field_width(const field *self);

void layout_write_json(const layout *self, buffer *out);

/* Fills an empty layout. Returns NULL, or why `json` is no layout, leaving it empty. */
const char *layout_read_json(layout *self, const cJSON *json);
