#include "authored/script.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "authored/file.h"
#include "authored/keys.h"
#include "base/memory.h"

enum { MAX_DEPTH = 8, MS_PER_S = 1000 };

/* One line, as it was typed. */
typedef struct script_line {
    double at_s;
    uint32_t viewer;
    int type, phase, target;
    double t_ms, x, y, seen_step, beta, gamma, angle, step;
    bool on, reduced_motion, hidden;
} script_line;

#define AT(member) .offset = offsetof(script_line, member)
#define FINITE .min = -DBL_MAX, .max = DBL_MAX

enum { OWN_KEY_COUNT = 2, SHARED_KEY_COUNT = 4 }; /* the first of the table */

static const key_rule LINE_KEYS[] = {
    {"at", KEY_NUMBER, AT(at_s), .min = 0, .max = 1e9, .unit = "s"},
    {"viewer", KEY_WHOLE, AT(viewer), .min = 0, .max = SCRIPT_MAX_VIEWER},
    {"type", KEY_CHOICE, AT(type), .names = INPUT_TYPE_NAMES},
    {"t", KEY_NUMBER, AT(t_ms), FINITE},
    {"phase", KEY_CHOICE, AT(phase), .names = INPUT_PHASE_NAMES},
    {"x", KEY_NUMBER, AT(x), FINITE},
    {"y", KEY_NUMBER, AT(y), FINITE},
    {"seen_step", KEY_NUMBER, AT(seen_step), FINITE},
    {"beta", KEY_NUMBER, AT(beta), FINITE},
    {"gamma", KEY_NUMBER, AT(gamma), FINITE},
    {"angle", KEY_NUMBER, AT(angle), FINITE},
    {"on", KEY_BOOL, AT(on)},
    {"reduced_motion", KEY_BOOL, AT(reduced_motion)},
    {"hidden", KEY_BOOL, AT(hidden)},
    {"target", KEY_CHOICE, AT(target), .names = INPUT_TARGET_NAMES},
    {"step", KEY_NUMBER, AT(step), FINITE},
    {0},
};

/* The keys of each type, besides the shared ones. */
static const char *const TYPE_KEYS[][5] = {
    [INPUT_POINTER] = {"phase", "x", "y", "seen_step"},
    [INPUT_TILT] = {"beta", "gamma", "angle", "on"},
    [INPUT_NUDGE] = {"x", "y"},
    [INPUT_PET] = {0},
    [INPUT_VIEWER] = {"reduced_motion", "hidden"},
    [INPUT_FOCUS] = {"target", "on"},
    [INPUT_ACTIVATE] = {"target"},
    [INPUT_PING] = {"step"},
};

typedef struct script_reader {
    script *into;
    size_t capacity;
    buffer message;
} script_reader;

/* The wire ignores a key of another type. In a script it is a slip, and is told. */
static void check_keys(const keys_given *given, int type) {
    const char *const *allowed = TYPE_KEYS[INPUT_POINTER + type];
    for (size_t i = SHARED_KEY_COUNT; LINE_KEYS[i].name; i++) {
        const char *const *name = allowed;
        while (*name && strcmp(*name, LINE_KEYS[i].name) != 0) {
            name++;
        }
        if (!*name && given->members[i].value) {
            node_mistake(&given->members[i], "does not belong to \"type\": \"%s\"",
                         INPUT_TYPE_NAMES[type]);
        }
    }
}

/* The line as a strict message, so that it goes through the very reader that the wire uses. */
static void write_message(const keys_given *given, const script_line *line, buffer *out) {
    buffer_clear(out);
    buffer_add_text(out, "{");
    for (size_t i = OWN_KEY_COUNT; LINE_KEYS[i].name; i++) {
        if (given->members[i].value) {
            keys_write_one(LINE_KEYS, LINE_KEYS[i].name, line, out);
        }
    }
    buffer_add_text(out, "}");
}

static void read_line(script_reader *self, const node *item) {
    const node object = {.value = item->value, .found = item->found}; /* key paths start here */
    script_line line = {.viewer = 1, .type = -1};
    keys_given given;
    size_t earlier_mistakes = object.found->mistake_count;
    if (!keys_read(&object, LINE_KEYS, &line, &given)) {
        return;
    }
    bool is_legible = object.found->mistake_count == earlier_mistakes;
    if (!keys_find(&given, "at")) {
        node_mistake(&object, "needs \"at\": its time, in seconds from the start");
    }
    if (line.type >= 0) {
        check_keys(&given, line.type);
    }
    if (!is_legible) {
        return;
    }
    script_entry entry = {.at_s = line.at_s, .viewer = line.viewer, .line = node_line(&object)};
    write_message(&given, &line, &self->message);
    const char *error =
        input_read_text(&entry.sent, self->message.bytes, self->message.size, line.at_s * MS_PER_S);
    if (error) {
        node_mistake(&object, "%s", error);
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
    const tidy_rules rules = {.max_depth = MAX_DEPTH, .is_sequence = true};
    node root = document_read(bytes, size, &rules, found);
    script_reader reading = {.into = self};
    for (node item = node_first(&root); item.value; node_advance(&item)) {
        if (!cJSON_IsArray(item.value)) {
            read_line(&reading, &item);
            continue;
        }
        for (node inner = node_first(&item); inner.value; node_advance(&inner)) {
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
