#include "protocol/input_codec.h"

#include <math.h>
#include <string.h>

enum { TOP_BIT = 0x80 };

const char *const INPUT_SHORT_NAMES[] = {"gate", "cloud", NULL};

static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";

/* The fields that travel as an i16. */
static const struct {
    double per_unit, limit;
} GRIDS[] = {
    [INPUT_FIELD_POSITION] = {INPUT_PER_STAGE_UNIT, INFINITY},
    [INPUT_FIELD_DEGREES] = {INPUT_PER_DEGREE, 180},
    [INPUT_FIELD_DIRECTION] = {INPUT_PER_DIRECTION, 1},
};

static int16_t quantise(input_field_type type, double value) {
    double wrapped = type == INPUT_FIELD_DEGREES ? remainder(value, 360) : value;
    return (int16_t)fmin(fmax(round(wrapped * GRIDS[type].per_unit), INT16_MIN), INT16_MAX);
}

static bool is_name(const char *text, size_t length) {
    return length > 0 && length < INPUT_NAME_SIZE && strspn(text, NAME_CHARACTERS) == length;
}

static unsigned count_names(const char *const *names) {
    unsigned count = 0;
    while (names[count]) {
        count++;
    }
    return count;
}

const char *input_codec_name(const input_field *field, const void *record) {
    const char *name = (const char *)record + field->offset;
    return *name || !field->fallback ? name : field->fallback;
}

int input_codec_find(const input_kind *table, bool from_viewer, const char *name) {
    for (int type = 1; name && table[type].name; type++) {
        if (!(table[type].server_only && from_viewer) && strcmp(table[type].name, name) == 0) {
            return type;
        }
    }
    return 0;
}

/* ---- Reading binary ---- */

/* The part of a message that is still to be read. After an error it gives zeros. */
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
    static const uint8_t ZEROS[INPUT_NAME_SIZE] = {0};
    require(self, size <= self->size, "the message is cut short");
    if (self->error) {
        return ZEROS;
    }
    self->bytes += size;
    self->size -= size;
    return self->bytes - size;
}

static unsigned check_choice(cursor *self, unsigned value, unsigned count) {
    require(self, value < count, "a choice is out of range");
    return value < count ? value : 0;
}

static void read_name(cursor *from, char *name) {
    unsigned first = *take(from, 1);
    if (first <= TOP_BIT || first >= TOP_BIT + INPUT_NAME_SIZE) {
        unsigned index = check_choice(from, first, count_names(INPUT_SHORT_NAMES));
        memcpy(name, INPUT_SHORT_NAMES[index], strlen(INPUT_SHORT_NAMES[index]) + 1);
        return;
    }
    size_t length = first - TOP_BIT;
    memcpy(name, take(from, length), length);
    require(from, is_name(name, length), "a name has a character outside a-z 0-9 _ -");
}

/* `flag` is the bit of a choice's byte that is not part of the choice. */
static void read_binary_field(cursor *from, const input_field *field, unsigned flag, void *value) {
    switch (field->type) {
    case INPUT_FIELD_CHOICE:
        *(unsigned *)value = check_choice(from, *take(from, 1) & ~flag, count_names(field->names));
        break;
    case INPUT_FIELD_BOOL:
    case INPUT_FIELD_ENABLED:
        *(bool *)value = check_choice(from, *take(from, 1), 2);
        break;
    case INPUT_FIELD_SWITCH:
        *(input_switch *)value = check_choice(from, *take(from, 1), SWITCH_ON + 1);
        break;
    case INPUT_FIELD_POSITION:
    case INPUT_FIELD_DEGREES:
    case INPUT_FIELD_DIRECTION:
        *(double *)value =
            (int16_t)bytes_read_unsigned(take(from, 2), 2) / GRIDS[field->type].per_unit;
        require(from, fabs(*(double *)value) <= GRIDS[field->type].limit,
                "a number is out of range");
        break;
    case INPUT_FIELD_NUMBER:
    case INPUT_FIELD_TIME:
        *(double *)value = bytes_read_double(take(from, 8));
        require(from, isfinite(*(double *)value), field->mistake);
        break;
    case INPUT_FIELD_WHOLE:
        *(uint64_t *)value = bytes_read_unsigned(take(from, 8), 8);
        require(from, *(uint64_t *)value <= JSON_WHOLE_MAX, field->mistake);
        break;
    case INPUT_FIELD_NAME:
        read_name(from, value);
        break;
    }
}

/* Where the kind's trailing field has its flag; SIZE_MAX if it has no such field. */
static size_t flag_byte_of(const input_kind *kind) {
    const input_field *field = kind->fields;
    while (field->name && !field->trailing) {
        field++;
    }
    return field->name ? field->flag_byte : SIZE_MAX;
}

const char *input_codec_read_binary(const input_kind *table, bool from_viewer, void *record,
                                    const uint8_t **bytes, size_t *size) {
    const uint8_t *start = *bytes;
    cursor from = {.bytes = start, .size = *size};
    unsigned first = *take(&from, 1);
    unsigned type = 1;
    while (table[type].name && type != (first & ~TOP_BIT)) {
        type++;
    }
    const input_kind *kind = &table[type];
    size_t flag_byte = flag_byte_of(kind);
    require(&from,
            kind->name && !(kind->server_only && from_viewer) && (first == type || flag_byte == 0),
            "unknown type");
    *(unsigned *)record = from.error ? 0 : type;
    for (const input_field *field = kind->fields; field->name && !from.error; field++) {
        void *value = (char *)record + field->offset;
        if (field->trailing && !(start[flag_byte] & TOP_BIT)) {
            break;
        }
        bool has_flag = (size_t)(from.bytes - start) == flag_byte;
        read_binary_field(&from, field, has_flag ? TOP_BIT : 0, value);
        if (field->type == INPUT_FIELD_ENABLED && !*(bool *)value) {
            break;
        }
    }
    *bytes = from.bytes;
    *size = from.size;
    return from.error;
}

/* ---- Writing binary ---- */

static void write_name(const char *name, buffer *out) {
    for (unsigned i = 0; INPUT_SHORT_NAMES[i]; i++) {
        if (strcmp(name, INPUT_SHORT_NAMES[i]) == 0) {
            buffer_add_unsigned(out, i, 1);
            return;
        }
    }
    buffer_add_unsigned(out, TOP_BIT + strlen(name), 1);
    buffer_add_text(out, name);
}

static void write_binary_field(const input_field *field, const void *value, buffer *out) {
    switch (field->type) {
    case INPUT_FIELD_CHOICE:
    case INPUT_FIELD_SWITCH:
        buffer_add_unsigned(out, *(const unsigned *)value, 1);
        break;
    case INPUT_FIELD_BOOL:
    case INPUT_FIELD_ENABLED:
        buffer_add_unsigned(out, *(const bool *)value, 1);
        break;
    case INPUT_FIELD_POSITION:
    case INPUT_FIELD_DEGREES:
    case INPUT_FIELD_DIRECTION:
        buffer_add_unsigned(out, (uint16_t)quantise(field->type, *(const double *)value), 2);
        break;
    case INPUT_FIELD_NUMBER:
    case INPUT_FIELD_TIME:
        buffer_add_double(out, *(const double *)value);
        break;
    case INPUT_FIELD_WHOLE:
        buffer_add_unsigned(out, *(const uint64_t *)value, 8);
        break;
    case INPUT_FIELD_NAME:
        write_name(value, out);
        break;
    }
}

static bool is_default(const input_field *field, const void *value) {
    if (field->type != INPUT_FIELD_NAME) {
        return *(const uint64_t *)value == 0;
    }
    return !*(const char *)value || (field->fallback && strcmp(value, field->fallback) == 0);
}

void input_codec_write_binary(const input_kind *table, const void *record, buffer *out) {
    size_t start = out->size;
    unsigned type = *(const unsigned *)record;
    buffer_add_unsigned(out, type, 1);
    for (const input_field *field = table[type].fields; field->name; field++) {
        const void *value = (const char *)record + field->offset;
        if (field->trailing) {
            if (is_default(field, value)) {
                return;
            }
            out->bytes[start + field->flag_byte] |= TOP_BIT;
        }
        write_binary_field(field, value, out);
        if (field->type == INPUT_FIELD_ENABLED && !*(const bool *)value) {
            return;
        }
    }
}

/* ---- Reading JSON ---- */

/* What a kind's directions are divided by, so that the longest is at most 1. */
static double direction_scale(const input_kind *kind, const cJSON *object) {
    double scale = 1;
    for (const input_field *field = kind->fields; field->name; field++) {
        double number;
        if (field->type == INPUT_FIELD_DIRECTION && json_finite(object, field->name, &number)) {
            scale = fmax(scale, fabs(number));
        }
    }
    return scale;
}

static bool read_json_field(const input_kind *kind, const input_field *field, const cJSON *object,
                            void *value) {
    const cJSON *given = json_member(object, field->name);
    const char *text = json_text(object, field->name);
    double number = 0;
    bool is_number = json_finite(object, field->name, &number);
    switch (field->type) {
    case INPUT_FIELD_CHOICE:
        *(int *)value = json_choice(object, field->name, field->names);
        return *(int *)value >= 0;
    case INPUT_FIELD_BOOL:
    case INPUT_FIELD_ENABLED:
        *(bool *)value = cJSON_IsTrue(given);
        return cJSON_IsBool(given);
    case INPUT_FIELD_SWITCH:
        *(input_switch *)value = cJSON_IsTrue(given) ? SWITCH_ON : SWITCH_OFF;
        return cJSON_IsBool(given);
    case INPUT_FIELD_POSITION:
    case INPUT_FIELD_DEGREES:
    case INPUT_FIELD_DIRECTION:
        number /= field->type == INPUT_FIELD_DIRECTION ? direction_scale(kind, object) : 1;
        *(double *)value = quantise(field->type, number) / GRIDS[field->type].per_unit;
        return is_number;
    case INPUT_FIELD_NUMBER:
    case INPUT_FIELD_TIME:
        *(double *)value = number;
        return is_number;
    case INPUT_FIELD_WHOLE:
        is_number = is_number && number >= 0 && number <= (double)JSON_WHOLE_MAX;
        *(uint64_t *)value = is_number ? (uint64_t)round(number) : 0;
        return is_number;
    case INPUT_FIELD_NAME:
        return text && is_name(text, strlen(text)) && memcpy(value, text, strlen(text) + 1);
    }
    return false;
}

static bool gives_any_required(const input_field *fields, const cJSON *object) {
    while (fields->name && (fields->optional || !json_member(object, fields->name))) {
        fields++;
    }
    return fields->name;
}

const char *input_codec_read_json(const input_kind *kind, void *record, const cJSON *object,
                                  double arrival_ms) {
    for (const input_field *field = kind->fields; field->name; field++) {
        void *value = (char *)record + field->offset;
        bool is_given = json_member(object, field->name);
        if (is_given ? !read_json_field(kind, field, object, value)
                     : !field->optional && !(field->optional_if && field->optional_if(record))) {
            return field->mistake;
        }
        if (!is_given && field->type == INPUT_FIELD_TIME) {
            *(double *)value = arrival_ms;
        } else if (!is_given && field->type == INPUT_FIELD_BOOL) {
            *(bool *)value = true;
        } else if (field->type == INPUT_FIELD_ENABLED) {
            /* Turned on with nothing to say, it is read as off. */
            *(bool *)value = !is_given || (*(bool *)value && gives_any_required(field + 1, object));
            if (!*(bool *)value) {
                break;
            }
        }
    }
    return NULL;
}
