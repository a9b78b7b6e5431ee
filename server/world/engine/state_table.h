/* A table describes a struct, once. From it come the wire's layout, the quantised slots, the JSON
 * that `simulate` prints, and the checkpoint.
 *
 *     static const state_field rope_fields[] = {
 *         {"angle", REAL(rope, angle_rad, -1.1, 1.1), WIRE_LINEAR(1.0 / 1024)},
 *         {"rate", REAL(rope, rate_rad_s, -100, 100), SHOWN},
 *         {"random", RANDOM(rope, random)},
 *         {0},
 *     };
 *
 * Whatever changes needs a line. What comes from the scene has none, so that an edit takes effect.
 * A checkpoint may hold anything, and is clamped to each field's range as it is read: a range
 * must admit every honest value, and the actor must be safe with any mixture of admitted ones. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cjson/cJSON.h>

#include "base/buffer.h"
#include "protocol/layout.h"

struct scene;

typedef enum state_field_type {
    STATE_REAL,
    STATE_WHOLE,
    STATE_FLAG,
    STATE_CHOICE,
    STATE_VIEWER,
    STATE_STEP,
    STATE_BITS,
    STATE_DERIVED,
} state_field_type;

/* Each level includes those before it. */
typedef enum exposure { EXPOSE_SAVED, EXPOSE_SHOWN, EXPOSE_WIRE } exposure;

typedef struct state_field {
    const char *name; /* NULL ends a table */
    state_field_type type;
    size_t offset;
    double min, max;
    const char *const *names; /* ends with NULL */
    double (*derive)(const void *record, double time_s);
    exposure exposure;
    predictor predictor;
    double quantum;
    unsigned angle_bits;
    bool key;      /* as in `field` */
    bool is_fixed; /* no step or input changes it, so at the end of a table it costs a frame nothing
                    */
} state_field;

/* Where a field is and what it holds. Naming one of another C type does not compile. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses
#define STATE_FIELD(kind, c_type, owner, path) \
    .type = (kind), .offset = _Generic(((owner *)0)->path, c_type : offsetof(owner, path))
#define REAL(owner, path, low, high) \
    STATE_FIELD(STATE_REAL, double, owner, path), .min = (low), .max = (high)
#define WHOLE(owner, path, low, high) \
    STATE_FIELD(STATE_WHOLE, int, owner, path), .min = (low), .max = (high)
#define FLAG(owner, path) STATE_FIELD(STATE_FLAG, bool, owner, path)
#define CHOICE(owner, path, list) STATE_FIELD(STATE_CHOICE, unsigned, owner, path), .names = (list)
#define VIEWER(owner, path) STATE_FIELD(STATE_VIEWER, uint32_t, owner, path), .max = UINT32_MAX
#define STEP(owner, path) STATE_FIELD(STATE_STEP, uint64_t, owner, path), .max = 0x1p52
#define BITS(owner, path) STATE_FIELD(STATE_BITS, uint64_t, owner, path)
#define RANDOM(owner, path) BITS(owner, path.state)
// NOLINTEND(bugprone-macro-parentheses)
/* Worked out only when `simulate` prints it. */
#define DERIVED(function) .type = STATE_DERIVED, .derive = (function), SHOWN

/* Who sees it. With none of these, a field is only saved. */
#define SHOWN .exposure = EXPOSE_SHOWN
#define WIRE WIRE_HELD(1) /* a whole number, a flag, a choice or a viewer */
#define WIRE_HELD(step) .exposure = EXPOSE_WIRE, .predictor = PREDICT_HELD, .quantum = (step)
#define WIRE_LINEAR(step) .exposure = EXPOSE_WIRE, .predictor = PREDICT_LINEAR, .quantum = (step)
#define WIRE_ANGLE(bits, how) .exposure = EXPOSE_WIRE, .predictor = (how), .angle_bits = (bits)

/* One record, or rows of them. It appears in the state if any of its fields does. */
typedef struct state_table {
    const char *name;  /* its key in the state and in a checkpoint; NULL for the top of the state */
    const char *inner; /* a second key, below `name`, in the state */
    const state_field *fields;
    const state_field *(*choose_fields)(const struct scene *from); /* in place of `fields` */
    size_t offset; /* of the record or the first row, in the actor's struct */
    size_t stride; /* 0 for a record */
    size_t rows;
    size_t (*count_rows)(const void *settings); /* in place of `rows` */
    bool sparse;                                /* its rows come and go, and keep their places */
    size_t present_offset;
    bool starts_zeroed; /* so a checkpoint can leave its zeros out */
    bool is_counted;    /* so frames pass it over while its count stands still */
    size_t changes_offset;

    /* If a checkpoint has more rows than fit, each of the rest is restored to the spare row at
     * `spare_offset`, for this function to find it a place. Without it they are passed over. */
    void (*take_spare)(void *owner);
    size_t spare_offset;
} state_table;

/* The rows of an array. With OPEN_ROWS, `count_rows` says how many, and the array may be the
 * struct's flexible last member. */
#define OPEN_ROWS(owner, array) \
    .offset = offsetof(owner, array), .stride = sizeof(((owner *)0)->array[0])
#define ROWS(owner, array) \
    OPEN_ROWS(owner, array), .rows = sizeof(((owner *)0)->array) / sizeof(((owner *)0)->array[0])
/* Only the rows whose `bool present` is set are in the state. All are saved. */
#define SPARSE(row) .sparse = true, .present_offset = offsetof(row, present)
/* The actor adds to its `uint64_t changes` whenever a step or an input changes the table. */
#define COUNTED(owner) .is_counted = true, .changes_offset = offsetof(owner, changes)

/* The widest exposure among its fields. A table with none is a bare `{}`, on the wire too. */
exposure state_table_exposure(const state_table *self);

/* Appends its group to the layout, and returns the group's index. */
size_t state_table_declare(const state_table *self, layout *fields);

/* A run of a group's slots, counted from its first. */
typedef struct slot_run {
    size_t start, end;
} slot_run;

/* Those of its group that a step or an input can change. */
slot_run state_table_changing_slots(const state_table *self);

/* Fills the first `count` slots of its group, which must be whole columns. `owner` is the struct
 * that it describes. */
void state_table_quantise(const state_table *self, const void *owner, int32_t *slots, size_t count);

/* Appends what is shown as a JSON value, or as bare keys for the top of the state. */
void state_table_write_state(const state_table *self, const void *owner, double time_s,
                             buffer *out);

/* Appends a value of a field at full precision. */
void field_write_value(const field *self, double value, buffer *out);

/* Appends everything as a JSON value. */
void state_table_save(const state_table *self, const void *owner, buffer *out);

/* Takes what fits: a field or a row that `saved` lacks stays as it is, and one that the table
 * lacks is passed over. `saved` may be NULL. Returns false if a value is of the wrong type. */
bool state_table_restore(const state_table *self, void *owner, const cJSON *saved);
