#include "world/table.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "world/trig.h"

enum { MAX_WIRE_MEMBERS = 32, BITS_DIGITS = 16 };

static size_t row_count(const table *self) {
    return self->stride ? self->rows : 1;
}

static size_t row_offset(const table *self, size_t row) {
    return self->offset + row * self->stride;
}

static bool is_present(const table *self, const char *record) {
    return !self->sparse || *(const bool *)(record + self->present_offset);
}

/* Any member that a double can hold: all but bits and the derived. */
static inline double member_get(const member *self, const char *record) {
    const void *place = record + self->offset;
    switch (self->type) {
    case MEMBER_REAL:
        return *(const double *)place;
    case MEMBER_WHOLE:
        return *(const int *)place;
    case MEMBER_FLAG:
        return *(const bool *)place;
    case MEMBER_STEP:
        return (double)*(const uint64_t *)place;
    default:
        return *(const uint32_t *)place;
    }
}

static void member_set(const member *self, char *record, double value) {
    void *place = record + self->offset;
    switch (self->type) {
    case MEMBER_REAL:
        *(double *)place = value;
        break;
    case MEMBER_WHOLE:
        *(int *)place = (int)value;
        break;
    case MEMBER_FLAG:
        *(bool *)place = value != 0;
        break;
    case MEMBER_STEP:
        *(uint64_t *)place = (uint64_t)value;
        break;
    default:
        *(uint32_t *)place = (uint32_t)value;
    }
}

static field member_field(const member *self) {
    field_type type = self->type == MEMBER_FLAG     ? FIELD_BOOL
                      : self->type == MEMBER_CHOICE ? FIELD_ENUM
                      : self->type == MEMBER_VIEWER ? FIELD_ID
                      : self->angle_bits            ? FIELD_ANGLE
                                                    : FIELD_NUMBER;
    return (field){.name = self->name,
                   .type = type,
                   .predictor = self->predictor,
                   .quantum = type == FIELD_NUMBER ? self->quantum : 0,
                   .bits = self->angle_bits,
                   .names = self->names,
                   .key = self->key};
}

exposure table_exposure(const table *self) {
    exposure widest = self->members->name ? EXPOSE_SAVED : EXPOSE_WIRE;
    for (const member *each = self->members; each->name; each++) {
        widest = each->exposure > widest ? each->exposure : widest;
    }
    return widest;
}

size_t table_declare(const table *self, layout *fields) {
    field wire[MAX_WIRE_MEMBERS];
    size_t count = 0;
    for (const member *each = self->members; each->name; each++) {
        if (each->exposure == EXPOSE_WIRE) {
            assert(count < MAX_WIRE_MEMBERS);
            wire[count++] = member_field(each);
        }
    }
    /* To the layout no rows means a record, so an empty list gets one that is never present. */
    size_t capacity = !self->stride ? 0 : self->rows ? self->rows : 1;
    return layout_add_group(fields, self->name, self->inner, capacity, wire, count);
}

void table_quantise(const table *self, const void *owner, const group *wire, int32_t *slots) {
    size_t rows = group_rows(wire);
    int32_t *column = slots + wire->first_slot;
    memset(column, 0, (wire->capacity + wire->field_count * rows) * sizeof *column);
    for (size_t row = 0; row < row_count(self); row++) {
        const char *record = (const char *)owner + row_offset(self, row);
        if (!is_present(self, record)) {
            continue;
        }
        if (wire->capacity) {
            slots[group_presence_slot(wire, row)] = 1;
        }
        size_t index = 0;
        for (const member *each = self->members; index < wire->field_count; each++) {
            if (each->exposure == EXPOSE_WIRE) {
                slots[group_slot(wire, index, row)] =
                    field_quantise(&wire->fields[index], member_get(each, record));
                index++;
            }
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

static void member_write(const member *self, const char *record, double time_s, buffer *out) {
    buffer_add_json_key(out, self->name);
    if (self->type == MEMBER_DERIVED) {
        buffer_add_json_number(out, self->derive(record, time_s));
    } else {
        field kind = member_field(self);
        field_write_value(&kind, member_get(self, record), out);
    }
}

void table_write_state(const table *self, const void *owner, double time_s, buffer *out) {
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
        for (const member *each = self->members; each->name; each++) {
            if (each->exposure >= EXPOSE_SHOWN) {
                member_write(each, record, time_s, out);
            }
        }
        buffer_add_text(out, self->name ? "}" : "");
    }
    buffer_add_text(out, self->stride ? "]" : "");
}

static bool member_is_zero(const member *self, const char *record) {
    if (self->type == MEMBER_BITS) {
        return *(const uint64_t *)(record + self->offset) == 0;
    }
    double value = member_get(self, record);
    return value == 0 && !signbit(value);
}

static void member_save(const member *self, const char *record, buffer *out) {
    if (self->type == MEMBER_BITS) {
        /* Text, because a JSON number keeps only 53 bits. */
        buffer_add_json_key(out, self->name);
        buffer_printf(out, "\"%016" PRIx64 "\"", *(const uint64_t *)(record + self->offset));
    } else if (self->type == MEMBER_REAL) {
        /* The steps wait while a world is saved, and it may hold 12,000 of these. */
        buffer_add_json_key(out, self->name);
        buffer_add_json_number_quickly(out, member_get(self, record));
    } else {
        member_write(self, record, 0, out);
    }
}

static void record_save(const table *self, const char *record, buffer *out) {
    buffer_add_text(out, "{");
    if (self->sparse) {
        buffer_add_json_key(out, "present");
        buffer_add_text(out, is_present(self, record) ? "true" : "false");
    }
    for (const member *each = self->members; each->name; each++) {
        if (each->type != MEMBER_DERIVED &&
            !(self->starts_zeroed && member_is_zero(each, record))) {
            member_save(each, record, out);
        }
    }
    buffer_add_text(out, "}");
}

void table_save(const table *self, const void *owner, buffer *out) {
    buffer_add_text(out, self->stride ? "[" : "");
    for (size_t row = 0; row < row_count(self); row++) {
        buffer_add_text(out, row ? "," : "");
        record_save(self, (const char *)owner + row_offset(self, row), out);
    }
    buffer_add_text(out, self->stride ? "]" : "");
}

static bool bits_restore(const member *self, char *record, const char *text) {
    if (!text || strspn(text, "0123456789abcdef") != BITS_DIGITS || text[BITS_DIGITS]) {
        return false;
    }
    *(uint64_t *)(record + self->offset) = strtoull(text, NULL, 16);
    return true;
}

/* A name that this release does not know leaves the choice as it was. */
static bool choice_restore(const member *self, char *record, const char *text) {
    for (unsigned index = 0; text && self->names[index]; index++) {
        if (strcmp(self->names[index], text) == 0) {
            member_set(self, record, index);
        }
    }
    return text != NULL;
}

static bool number_restore(const member *self, char *record, const cJSON *saved) {
    bool nobody = self->type == MEMBER_VIEWER && cJSON_IsNull(saved);
    double value = nobody ? 0 : cJSON_GetNumberValue(saved);
    if (!isfinite(value)) {
        return false;
    }
    member_set(self, record, value == self->min ? value : clamp(value, self->min, self->max));
    return true;
}

static bool member_restore(const member *self, char *record, const cJSON *saved) {
    switch (self->type) {
    case MEMBER_DERIVED:
        return true;
    case MEMBER_BITS:
        return bits_restore(self, record, cJSON_GetStringValue(saved));
    case MEMBER_CHOICE:
        return choice_restore(self, record, cJSON_GetStringValue(saved));
    case MEMBER_FLAG:
        member_set(self, record, cJSON_IsTrue(saved));
        return cJSON_IsBool(saved);
    default:
        return number_restore(self, record, saved);
    }
}

static bool record_restore(const table *self, char *record, const cJSON *saved) {
    if (!cJSON_IsObject(saved)) {
        return false;
    }
    const cJSON *present = cJSON_GetObjectItemCaseSensitive(saved, "present");
    if (self->sparse && present) {
        const member flag = {.type = MEMBER_FLAG, .offset = self->present_offset};
        if (!member_restore(&flag, record, present)) {
            return false;
        }
    }
    for (const member *each = self->members; each->name; each++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(saved, each->name);
        if (value && !member_restore(each, record, value)) {
            return false;
        }
    }
    return true;
}

bool table_restore(const table *self, void *owner, const cJSON *saved) {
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
    return true;
}
