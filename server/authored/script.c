#include "authored/script.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "authored/file.h"
#include "authored/keys.h"
#include "base/memory.h"

enum { MAX_DEPTH = 8, MS_PER_S = 1000 };

/* The keys that begin the table. The rest are the inputs' fields, of which "t" comes first, since
 * any line may have it. */
enum { OWN_KEY_COUNT = 2, SHARED_KEY_COUNT = 4, MAX_TYPES = 128 };

/* One line, as it was typed. */
typedef struct script_line {
    double at_s;
    uint32_t viewer;
    int type; /* an index into type_names */
    union {
        double number;
        int choice;
        bool on;
        char name[INPUT_NAME_SIZE];
    } values[KEYS_MAX]; /* in the table's order */
} script_line;

typedef struct script_reader {
    script *into;
    size_t capacity;
    buffer message;
    const char *type_names[MAX_TYPES];
    key_rule keys[KEYS_MAX + 1];
} script_reader;

#define AT(member) .offset = offsetof(script_line, member)

static key_type key_type_of(input_field_type type) {
    switch (type) {
    case INPUT_FIELD_CHOICE:
        return KEY_CHOICE;
    case INPUT_FIELD_BOOL:
    case INPUT_FIELD_ENABLED:
    case INPUT_FIELD_SWITCH:
        return KEY_BOOL;
    case INPUT_FIELD_NAME:
        return KEY_TEXT;
    default:
        return KEY_NUMBER;
    }
}

/* Inputs that share a key share its rule. */
static void add_key(key_rule *keys, const input_field *field) {
    size_t i = 0;
    while (keys[i].name && strcmp(keys[i].name, field->name) != 0) {
        i++;
    }
    assert(i < KEYS_MAX && (!keys[i].name || keys[i].type == key_type_of(field->type)));
    size_t offset = offsetof(script_line, values) + i * sizeof(script_line){0}.values[0];
    keys[i] = (key_rule){field->name,          key_type_of(field->type), offset,
                         .min = -DBL_MAX,      .max = DBL_MAX,           .size = INPUT_NAME_SIZE,
                         .names = field->names};
}

static void make_keys(script_reader *self) {
    self->keys[0] = (key_rule){"at", KEY_NUMBER, AT(at_s), .max = 1e9, .unit = "s"};
    self->keys[1] = (key_rule){"viewer", KEY_WHOLE, AT(viewer), .max = SCRIPT_MAX_VIEWER};
    self->keys[2] = (key_rule){"type", KEY_CHOICE, AT(type), .names = self->type_names};
    add_key(self->keys, &(input_field){.name = "t", .type = INPUT_FIELD_TIME});
    size_t count = 0;
    for (const input_kind *kind = &INPUT_KINDS[1]; kind->name; kind++) {
        self->type_names[count++] = kind->name;
        for (const input_field *field = kind->fields; field->name; field++) {
            add_key(self->keys, field);
        }
    }
}

/* The wire ignores a key of another type. In a script it is a mistake. */
static void check_keys(const keys_given *given, const char *type) {
    for (size_t i = SHARED_KEY_COUNT; given->keys[i].name; i++) {
        const input_field *field = INPUT_KINDS[input_codec_find(INPUT_KINDS, false, type)].fields;
        while (field->name && strcmp(field->name, given->keys[i].name) != 0) {
            field++;
        }
        if (!field->name && given->members[i].value) {
            json_node_mistake(&given->members[i], "does not belong to \"type\": \"%s\"", type);
        }
    }
}

/* "Gate" is the gate, as it would be for any choice. */
static void respell(char *name) {
    for (const char *const *known = INPUT_SHORT_NAMES; *known; known++) {
        if (document_names_match(name, *known)) {
            memcpy(name, *known, strlen(*known) + 1);
        }
    }
}

/* The line as a strict message, so that it goes through the very reader that the wire uses. */
static void write_message(const keys_given *given, script_line *line, buffer *out) {
    buffer_clear(out);
    buffer_add_text(out, "{");
    for (size_t i = OWN_KEY_COUNT; given->keys[i].name; i++) {
        if (given->keys[i].type == KEY_TEXT) {
            respell(line->values[i].name);
        }
        if (given->members[i].value) {
            keys_write_one(given->keys, given->keys[i].name, line, out);
        }
    }
    buffer_add_text(out, "}");
}

static void read_line(script_reader *self, const json_node *item) {
    const json_node object = {.value = item->value,
                              .found = item->found}; /* key paths start here */
    script_line line = {.viewer = 1, .type = -1};
    keys_given given;
    size_t earlier_mistakes = object.found->mistake_count;
    if (!keys_read(&object, self->keys, &line, &given)) {
        return;
    }
    bool is_legible = object.found->mistake_count == earlier_mistakes;
    if (!keys_find(&given, "at")) {
        json_node_mistake(&object, "needs \"at\": its time, in seconds from the start");
    }
    if (line.type >= 0) {
        check_keys(&given, self->type_names[line.type]);
    }
    if (!is_legible) {
        return;
    }
    script_entry entry = {
        .at_s = line.at_s, .viewer = line.viewer, .line = json_node_line(&object)};
    write_message(&given, &line, &self->message);
    const char *error = input_read_trusted_text(&entry.sent, self->message.bytes,
                                                self->message.size, line.at_s * MS_PER_S);
    if (error) {
        json_node_mistake(&object, "%s", error);
        return;
    }
    script *into = self->into;
    into->entries = memory_grow(into->entries, &self->capacity, into->count + 1, sizeof entry);
    into->entries[into->count++] = entry;
}

/* Entries of one array, so their addresses give the file's order. */
static int compare_entries(const void *left, const void *right) {
    const script_entry *a = *(const script_entry *const *)left;
    const script_entry *b = *(const script_entry *const *)right;
    if (a->at_s != b->at_s) {
        return a->at_s < b->at_s ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static void sort(script *self) {
    const script_entry **order = memory_take(self->count, sizeof(const script_entry *));
    for (size_t i = 0; i < self->count; i++) {
        order[i] = &self->entries[i];
    }
    qsort(order, self->count, sizeof(const script_entry *), compare_entries);
    script_entry *sorted = memory_take(self->count, sizeof *sorted);
    for (size_t i = 0; i < self->count; i++) {
        sorted[i] = *order[i];
    }
    free(order);
    free(self->entries);
    self->entries = sorted;
}

bool script_read(script *self, const void *bytes, size_t size, problems *found) {
    *self = (script){0};
    if (size > SCRIPT_MAX_BYTES) {
        problems_add(found, PROBLEM_MISTAKE, 0, "the file is too large: the limit is %d bytes",
                     SCRIPT_MAX_BYTES);
        return false;
    }
    size_t earlier_mistakes = found->mistake_count;
    const lenient_json_rules rules = {.max_depth = MAX_DEPTH, .is_sequence = true};
    json_node root = document_read(bytes, size, &rules, found);
    script_reader reading = {.into = self};
    make_keys(&reading);
    for (json_node item = json_node_first(&root); item.value; json_node_advance(&item)) {
        if (!cJSON_IsArray(item.value)) {
            read_line(&reading, &item);
            continue;
        }
        for (json_node inner = json_node_first(&item); inner.value; json_node_advance(&inner)) {
            read_line(&reading, &inner);
        }
    }
    buffer_free(&reading.message);
    document_free(&root);
    if (found->mistake_count > earlier_mistakes) {
        script_free(self);
        return false;
    }
    sort(self);
    return true;
}

bool script_load(script *self, const char *path) {
    *self = (script){0};
    buffer bytes = {0};
    problems found = {0};
    bool is_read = file_read(path, SCRIPT_MAX_BYTES, &bytes, &found) &&
                   script_read(self, bytes.bytes, bytes.size, &found);
    file_print_problems(path, &found);
    problems_free(&found);
    buffer_free(&bytes);
    return is_read;
}

void script_free(script *self) {
    free(self->entries);
    *self = (script){0};
}
