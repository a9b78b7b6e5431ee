#include "world/engine/state_table.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "world/math/trig.h"

enum { MAX_WIRE_FIELDS = 64, BITS_DIGITS = 16 };

static size_t row_count(const state_table *self) {
    return self->stride ? self->rows : 1;
}

static size_t row_offset(const state_table *self, size_t row) {
    return self->offset + row * self->stride;
}

static bool is_present(const state_table *self, const char *record) {
    return !self->sparse || *(const bool *)(record + self->present_offset);
}

/* Any field that a double can hold: all but bits and the derived. */
static inline double state_field_get(const state_field *self, const char *record) {
    const void *place = record + self->offset;
    switch (self->type) {
    case STATE_REAL:
        return *(const double *)place;
    case STATE_WHOLE:
        return *(const int *)place;
    case STATE_FLAG:
        return *(const bool *)place;
    case STATE_STEP:
        return (double)*(const uint64_t *)place;
    default:
        return *(const uint32_t *)place;
    }
}

static void state_field_set(const state_field *self, char *record, double value) {
    void *place = record + self->offset;
    switch (self->type) {
    case STATE_REAL:
        *(double *)place = value;
        break;
    case STATE_WHOLE:
        *(int *)place = (int)value;
        break;
    case STATE_FLAG:
        *(bool *)place = value != 0;
        break;
    case STATE_STEP:
        *(uint64_t *)place = (uint64_t)value;
        break;
    default:
        *(uint32_t *)place = (uint32_t)value;
    }
}

static inline field wire_field(const state_field *self) {
    field_type type = self->type == STATE_FLAG     ? FIELD_BOOL
                      : self->type == STATE_CHOICE ? FIELD_ENUM
                      : self->type == STATE_VIEWER ? FIELD_ID
                      : self->angle_bits           ? FIELD_ANGLE
                                                   : FIELD_NUMBER;
    return (field){.name = self->name,
                   .type = type,
                   .predictor = self->predictor,
                   .quantum = type == FIELD_NUMBER ? self->quantum : 0,
                   .bits = self->angle_bits,
                   .names = self->names,
                   .key = self->key};
}

exposure state_table_exposure(const state_table *self) {
    exposure widest = self->fields->name ? EXPOSE_SAVED : EXPOSE_WIRE;
    for (const state_field *each = self->fields; each->name; each++) {
        widest = each->exposure > widest ? each->exposure : widest;
    }
    return widest;
}

size_t state_table_declare(const state_table *self, layout *fields) {
    field wire[MAX_WIRE_FIELDS];
    size_t count = 0;
    for (const state_field *each = self->fields; each->name; each++) {
        if (each->exposure == EXPOSE_WIRE) {
            assert(count < MAX_WIRE_FIELDS);
            wire[count++] = wire_field(each);
        }
    }
    /* To the layout no rows means a record, so an empty list gets one that is never present. */
    size_t capacity = !self->stride ? 0 : self->rows ? self->rows : 1;
    return layout_add_group(fields, self->name, self->inner, capacity, wire, count);
}

slot_run state_table_changing_slots(const state_table *self) {
    size_t end = self->stride ? self->rows : 0; /* of the column that says which rows are present */
    slot_run run = {self->sparse ? 0 : end, end};
    for (const state_field *each = self->fields; each->name; each++) {
        if (each->exposure == EXPOSE_WIRE) {
            end += row_count(self);
            run.end = each->is_fixed ? run.end : end;
        }
    }
    return run;
}

static inline int32_t state_field_quantise(const state_field *self, const char *record) {
    const field wire = wire_field(self);
    return field_quantise(&wire, state_field_get(self, record));
}

/* Nearly all that moves is a real number, so those have a loop with nothing else to ask. */
static void quantise_column(const state_field *from, const char *record, size_t stride,
                            const int32_t *presence, int32_t *column, size_t rows) {
    if (from->type == STATE_REAL && !from->angle_bits) {
        const field wire = {.type = FIELD_NUMBER, .quantum = from->quantum};
        const char *value = record + from->offset;
        for (size_t row = 0; row < rows; row++, value += stride) {
            column[row] = field_quantise(&wire, *(const double *)value) & -presence[row];
        }
        return;
    }
    for (size_t row = 0; row < rows; row++, record += stride) {
        column[row] = presence[row] ? state_field_quantise(from, record) : 0;
    }
}

static void quantise_list(const state_table *self, const char *first, int32_t *slots,
                          size_t count) {
    size_t used = 0; /* the rows up to the last that is present */
    memset(slots, 0, count * sizeof *slots);
    for (size_t row = 0, rows = self->rows; row < rows; row++) {
        if (is_present(self, first + row * self->stride)) {
            slots[row] = 1;
            used = row + 1;
        }
    }
    int32_t *column = slots + self->rows;
    for (const state_field *each = self->fields; used > 0 && column < slots + count; each++) {
        if (each->exposure == EXPOSE_WIRE) {
            quantise_column(each, first, self->stride, slots, column, used);
            column += self->rows;
        }
    }
}

void state_table_quantise(const state_table *self, const void *owner, int32_t *slots,
                          size_t count) {
    const char *first = (const char *)owner + self->offset;
    if (self->stride) {
        quantise_list(self, first, slots, count);
        return;
    }
    for (const state_field *each = self->fields; count > 0; each++) {
        if (each->exposure == EXPOSE_WIRE) {
            *slots++ = state_field_quantise(each, first);
            count--;
        }
    }
}

void field_write_value(const field *self, double value, buffer *out) {
    if (self->type == FIELD_BOOL) {
        buffer_add_text(out, value != 0 ? "true" : "false");
    } else if (self->type == FIELD_ENUM) {
        buffer_add_json_string(out, self->names[(size_t)value]);
    } else if (self->type == FIELD_ID && value == 0) {
        buffer_add_text(out, "null");
    } else {
        buffer_add_json_number(out, value);
    }
}

static void state_field_write(const state_field *self, const char *record, double time_s,
                              buffer *out) {
    buffer_add_json_key(out, self->name);
    if (self->type == STATE_DERIVED) {
        buffer_add_json_number(out, self->derive(record, time_s));
    } else {
        field kind = wire_field(self);
        field_write_value(&kind, state_field_get(self, record), out);
    }
}

void state_table_write_state(const state_table *self, const void *owner, double time_s,
                             buffer *out) {
    buffer_add_text(out, self->stride ? "[" : "");
    for (size_t row = 0; row < row_count(self); row++) {
        const char *record = (const char *)owner + row_offset(self, row);
        if (!is_present(self, record)) {
            continue;
        }
        if (self->stride) {
            buffer_add_json_comma(out);
        }
        buffer_add_text(out, self->name ? "{" : "");
        for (const state_field *each = self->fields; each->name; each++) {
            if (each->exposure >= EXPOSE_SHOWN) {
                state_field_write(each, record, time_s, out);
            }
        }
        buffer_add_text(out, self->name ? "}" : "");
    }
    buffer_add_text(out, self->stride ? "]" : "");
}

static bool state_field_is_zero(const state_field *self, const char *record) {
    if (self->type == STATE_BITS) {
        return *(const uint64_t *)(record + self->offset) == 0;
    }
    double value = state_field_get(self, record);
    return value == 0 && !signbit(value);
}

static void state_field_save(const state_field *self, const char *record, buffer *out) {
    if (self->type == STATE_BITS) {
        /* Text, because a JSON number keeps only 53 bits. */
        buffer_add_json_key(out, self->name);
        buffer_printf(out, "\"%016" PRIx64 "\"", *(const uint64_t *)(record + self->offset));
    } else if (self->type == STATE_REAL) {
        /* The steps wait while a world is saved, and it may hold 12,000 of these. */
        buffer_add_json_key(out, self->name);
        buffer_add_json_number_quickly(out, state_field_get(self, record));
    } else {
        state_field_write(self, record, 0, out);
    }
}

static void record_save(const state_table *self, const char *record, buffer *out) {
    buffer_add_text(out, "{");
    if (self->sparse) {
        buffer_add_json_key(out, "present");
        buffer_add_text(out, is_present(self, record) ? "true" : "false");
    }
    for (const state_field *each = self->fields; each->name; each++) {
        if (each->type != STATE_DERIVED &&
            !(self->starts_zeroed && state_field_is_zero(each, record))) {
            state_field_save(each, record, out);
        }
    }
    buffer_add_text(out, "}");
}

void state_table_save(const state_table *self, const void *owner, buffer *out) {
    buffer_add_text(out, self->stride ? "[" : "");
    for (size_t row = 0; row < row_count(self); row++) {
        buffer_add_text(out, row ? "," : "");
        record_save(self, (const char *)owner + row_offset(self, row), out);
    }
    buffer_add_text(out, self->stride ? "]" : "");
}

static bool bits_restore(const state_field *self, char *record, const char *text) {
    if (!text || strspn(text, "0123456789abcdef") != BITS_DIGITS || text[BITS_DIGITS]) {
        return false;
    }
    *(uint64_t *)(record + self->offset) = strtoull(text, NULL, 16);
    return true;
}

/* A name that this release does not know leaves the choice as it was. */
static bool choice_restore(const state_field *self, char *record, const char *text) {
    for (unsigned index = 0; text && self->names[index]; index++) {
        if (strcmp(self->names[index], text) == 0) {
            state_field_set(self, record, index);
        }
    }
    return text != NULL;
}

static bool number_restore(const state_field *self, char *record, const cJSON *saved) {
    bool nobody = self->type == STATE_VIEWER && cJSON_IsNull(saved);
    double value = nobody ? 0 : cJSON_GetNumberValue(saved);
    if (!isfinite(value)) {
        return false;
    }
    state_field_set(self, record, value == self->min ? value : clamp(value, self->min, self->max));
    return true;
}

static bool state_field_restore(const state_field *self, char *record, const cJSON *saved) {
    switch (self->type) {
    case STATE_DERIVED:
        return true;
    case STATE_BITS:
        return bits_restore(self, record, cJSON_GetStringValue(saved));
    case STATE_CHOICE:
        return choice_restore(self, record, cJSON_GetStringValue(saved));
    case STATE_FLAG:
        state_field_set(self, record, cJSON_IsTrue(saved));
        return cJSON_IsBool(saved);
    default:
        return number_restore(self, record, saved);
    }
}

static bool record_restore(const state_table *self, char *record, const cJSON *saved) {
    if (!cJSON_IsObject(saved)) {
        return false;
    }
    const cJSON *present = cJSON_GetObjectItemCaseSensitive(saved, "present");
    if (self->sparse && present) {
        const state_field flag = {.type = STATE_FLAG, .offset = self->present_offset};
        if (!state_field_restore(&flag, record, present)) {
            return false;
        }
    }
    for (const state_field *each = self->fields; each->name; each++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(saved, each->name);
        if (value && !state_field_restore(each, record, value)) {
            return false;
        }
    }
    return true;
}

bool state_table_restore(const state_table *self, void *owner, const cJSON *saved) {
    if (!saved) {
        return true;
    }
    if (self->stride && !cJSON_IsArray(saved)) {
        return false;
    }
    const cJSON *item = self->stride ? saved->child : saved;
    for (size_t row = 0; item && row < row_count(self); row++, item = item->next) {
        if (!record_restore(self, (char *)owner + row_offset(self, row), item)) {
            return false;
        }
    }
    for (; item && self->take_spare; item = item->next) {
        if (!record_restore(self, (char *)owner + self->spare_offset, item)) {
            return false;
        }
        self->take_spare(owner);
    }
    return true;
}
