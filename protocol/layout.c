#include "protocol/layout.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"

static const char *copy_or_null(const char *text) {
    return text ? memory_copy_text(text) : NULL;
}

static const char *const *copy_names(const char *const *names) {
    size_t count = 0;
    while (names[count]) {
        count++;
    }
    const char **copy = memory_take(count + 1, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i] = memory_copy_text(names[i]);
    }
    return copy;
}

static field *copy_fields(const field *fields, size_t count) {
    field *copy = memory_take(count, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        assert(fields[i].type != FIELD_NUMBER || fields[i].quantum > 0);
        assert(fields[i].type != FIELD_ANGLE || (fields[i].bits >= 1 && fields[i].bits <= 30));
        copy[i] = fields[i];
        copy[i].name = memory_copy_text(fields[i].name);
        copy[i].names = fields[i].type == FIELD_ENUM ? copy_names(fields[i].names) : NULL;
    }
    return copy;
}

static void free_fields(field *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (const char *const *name = fields[i].names; name && *name; name++) {
            free((void *)*name);
        }
        free((void *)fields[i].names);
        free((void *)fields[i].name);
    }
    free(fields);
}

void layout_free(layout *self) {
    for (size_t i = 0; i < self->group_count; i++) {
        free((void *)self->groups[i].path[0]);
        free((void *)self->groups[i].path[1]);
        free_fields(self->groups[i].fields, self->groups[i].field_count);
    }
    for (size_t i = 0; i < self->event_kind_count; i++) {
        free((void *)self->event_kinds[i].name);
        free_fields(self->event_kinds[i].fields, self->event_kinds[i].field_count);
    }
    free(self->groups);
    free(self->event_kinds);
    *self = (layout){0};
}

size_t layout_add_group(layout *self, const char *name, const char *inner, size_t capacity,
                        const field *fields, size_t field_count) {
    assert(name || (!inner && capacity == 0));
    self->groups = memory_resize(self->groups, self->group_count + 1, sizeof *self->groups);
    group *added = &self->groups[self->group_count];
    *added = (group){
        .path = {copy_or_null(name), copy_or_null(inner)},
        .capacity = capacity,
        .fields = copy_fields(fields, field_count),
        .field_count = field_count,
        .first_slot = self->slot_count,
    };
    self->slot_count = group_slot(added, field_count, 0);
    assert(self->slot_count <= LAYOUT_MAX_SLOTS);
    return self->group_count++;
}

size_t layout_add_event(layout *self, const char *name, const field *fields, size_t field_count) {
    assert(self->event_kind_count < LAYOUT_MAX_EVENT_KINDS);
    assert(field_count <= LAYOUT_MAX_EVENT_FIELDS);
    self->event_kinds =
        memory_resize(self->event_kinds, self->event_kind_count + 1, sizeof *self->event_kinds);
    self->event_kinds[self->event_kind_count] = (event_kind){
        .name = memory_copy_text(name),
        .fields = copy_fields(fields, field_count),
        .field_count = field_count,
    };
    return self->event_kind_count++;
}

static bool same_name(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const group *layout_find_group(const layout *self, const char *name, const char *inner) {
    for (size_t i = 0; i < self->group_count; i++) {
        if (same_name(self->groups[i].path[0], name) && same_name(self->groups[i].path[1], inner)) {
            return &self->groups[i];
        }
    }
    return NULL;
}

int group_find_field(const group *self, const char *name) {
    for (size_t i = 0; i < self->field_count; i++) {
        if (strcmp(self->fields[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

unsigned field_width(const field *self) {
    return self->type == FIELD_ANGLE ? self->bits : 32;
}

double field_value(const field *self, int32_t slot) {
    switch (self->type) {
    case FIELD_NUMBER:
        return slot * self->quantum;
    case FIELD_ANGLE:
        return (uint32_t)slot % (1U << self->bits) * FIELD_TURN_RAD / (1U << self->bits);
    default:
        return (uint32_t)slot;
    }
}

/* ---- As JSON, in `hello` ---- */

/* Each rhythm is a group, and --max-rhythms goes up to 1,024. */
enum { MAX_GROUPS = 4096, MAX_FIELDS = 256 };

static const char *const TYPE_NAMES[] = {"number", "angle", "bool", "enum", "id", NULL};
static const char *const PREDICTOR_NAMES[] = {"held", "linear", NULL};

static void write_names(const char *key, const char *const *names, size_t most, buffer *out) {
    buffer_add_json_key(out, key);
    buffer_add_text(out, "[");
    for (size_t i = 0; i < most && names[i]; i++) {
        buffer_add_json_comma(out);
        buffer_add_json_string(out, names[i]);
    }
    buffer_add_text(out, "]");
}

static void write_field(const field *self, buffer *out) {
    buffer_add_json_comma(out);
    buffer_add_text(out, "{\"name\":");
    buffer_add_json_string(out, self->name);
    buffer_printf(out, ",\"type\":\"%s\"", TYPE_NAMES[self->type]);
    if (self->type == FIELD_NUMBER) {
        buffer_add_json_key(out, "quantum");
        buffer_add_json_number(out, self->quantum);
    } else if (self->type == FIELD_ANGLE) {
        buffer_printf(out, ",\"bits\":%u", self->bits);
    } else if (self->type == FIELD_ENUM) {
        write_names("names", self->names, SIZE_MAX, out);
    }
    buffer_printf(out, ",\"predictor\":\"%s\"", PREDICTOR_NAMES[self->predictor]);
    buffer_add_text(out, self->key ? ",\"key\":true}" : "}");
}

static void write_fields(const field *fields, size_t count, buffer *out) {
    buffer_add_text(out, ",\"fields\":[");
    for (size_t i = 0; i < count; i++) {
        write_field(&fields[i], out);
    }
    buffer_add_text(out, "]");
}

void layout_write_json(const layout *self, buffer *out) {
    buffer_add_text(out, "{\"groups\":[");
    for (size_t i = 0; i < self->group_count; i++) {
        const group *each = &self->groups[i];
        buffer_add_text(out, i ? ",{" : "{");
        write_names("path", each->path, LAYOUT_MAX_PATH, out);
        if (each->capacity) {
            buffer_printf(out, ",\"capacity\":%zu", each->capacity);
        }
        write_fields(each->fields, each->field_count, out);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "],\"events\":[");
    for (size_t i = 0; i < self->event_kind_count; i++) {
        const event_kind *each = &self->event_kinds[i];
        buffer_add_text(out, i ? ",{\"kind\":" : "{\"kind\":");
        buffer_add_json_string(out, each->name);
        write_fields(each->fields, each->field_count, out);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "]}");
}

/* The strings of a JSON array, borrowed, and then NULL. NULL if it holds anything else. */
static const char **read_names(const cJSON *array) {
    if (!cJSON_IsArray(array)) {
        return NULL;
    }
    const char **names =
        memory_take((size_t)cJSON_GetArraySize(array) + LAYOUT_MAX_PATH, sizeof *names);
    size_t count = 0;
    for (const cJSON *item = array->child; item; item = item->next) {
        if (!cJSON_IsString(item)) {
            free(names);
            return NULL;
        }
        names[count++] = item->valuestring;
    }
    return names;
}

static const char *read_field(field *self, const cJSON *json) {
    int type = json_choice(json, "type", TYPE_NAMES);
    int predicted = json_choice(json, "predictor", PREDICTOR_NAMES);
    self->name = json_text(json, "name");
    if (!self->name || type < 0 || predicted < 0) {
        return "a field needs a name, a known type and a known predictor";
    }
    self->type = (field_type)type;
    self->predictor = (predictor)predicted;
    self->key = cJSON_IsTrue(json_member(json, "key"));

    uint64_t bits = 0;
    switch (self->type) {
    case FIELD_NUMBER:
        return json_finite(json, "quantum", &self->quantum) && self->quantum > 0 &&
                       self->quantum <= 1e100
                   ? NULL
                   : "a number needs a quantum above 0";
    case FIELD_ANGLE:
        self->bits = json_whole(json, "bits", 30, &bits) ? (unsigned)bits : 0;
        return self->bits ? NULL : "an angle needs 1 to 30 bits";
    case FIELD_ENUM:
        self->names = read_names(json_member(json, "names"));
        return self->names ? NULL : "an enum needs its names";
    default:
        return NULL;
    }
}

/* Fields that borrow their text from the JSON. */
typedef struct field_list {
    field items[MAX_FIELDS];
    size_t count;
} field_list;

static const char *read_fields(field_list *self, const cJSON *owner, size_t most) {
    const cJSON *array = json_member(owner, "fields");
    if (!cJSON_IsArray(array) || (size_t)cJSON_GetArraySize(array) > most) {
        return "a list of fields is missing or too long";
    }
    const char *error = NULL;
    for (const cJSON *item = array->child; item && !error; item = item->next) {
        error = read_field(&self->items[self->count++], item);
    }
    return error;
}

static const char *read_group(layout *self, const cJSON *json, const field_list *fields) {
    uint64_t capacity = 0;
    if (json_member(json, "capacity") &&
        !json_whole(json, "capacity", LAYOUT_MAX_SLOTS, &capacity)) {
        return "a capacity is out of range";
    }
    size_t slots = capacity + fields->count * (capacity ? capacity : 1);
    if (self->group_count == MAX_GROUPS || self->slot_count + slots > LAYOUT_MAX_SLOTS) {
        return "it is too large";
    }
    const char **path = read_names(json_member(json, "path"));
    bool usable = path && (path[0] || !capacity) && !(path[1] && path[2]);
    if (usable) {
        layout_add_group(self, path[0], path[1], capacity, fields->items, fields->count);
    }
    free(path);
    return usable ? NULL : "a path is at most two names, and a list's is at least one";
}

static const char *read_event(layout *self, const cJSON *json, const field_list *fields) {
    const char *kind = json_text(json, "kind");
    if (!kind || self->event_kind_count == LAYOUT_MAX_EVENT_KINDS) {
        return "an event has no kind, or there are too many";
    }
    layout_add_event(self, kind, fields->items, fields->count);
    return NULL;
}

typedef const char *entry_reader(layout *self, const cJSON *json, const field_list *fields);

static const char *read_entries(layout *self, const cJSON *array, size_t most_fields,
                                entry_reader *read) {
    if (!cJSON_IsArray(array)) {
        return "a layout needs groups and events";
    }
    const char *error = NULL;
    for (const cJSON *item = array->child; item && !error; item = item->next) {
        field_list fields = {0};
        error = read_fields(&fields, item, most_fields);
        error = error ? error : read(self, item, &fields);
        for (size_t i = 0; i < fields.count; i++) {
            free((void *)fields.items[i].names);
        }
    }
    return error;
}

const char *layout_read_json(layout *self, const cJSON *json) {
    const char *error = read_entries(self, json_member(json, "groups"), MAX_FIELDS, read_group);
    if (!error) {
        error =
            read_entries(self, json_member(json, "events"), LAYOUT_MAX_EVENT_FIELDS, read_event);
    }
    if (error) {
        layout_free(self);
    }
    return error;
}
