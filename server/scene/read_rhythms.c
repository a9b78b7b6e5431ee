#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "authored/unicode.h"
#include "base/memory.h"
#include "scene/reader.h"

/* Beyond these a direction is rescaled, so that its square neither overflows nor vanishes. */
#define LEAST_DIRECTION 1e-6
#define MOST_DIRECTION 1e6

/* Keys may have any letter case, and a rhythm's name is a key. Returns whether it fits. */
static bool lower_name(const char *text, char name[RHYTHM_NAME_SIZE]) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    if (length >= RHYTHM_NAME_SIZE) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        name[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    }
    name[length] = 0;
    return true;
}

/* A name becomes part of a path in the state, and a property of an object in the browser. */
static bool is_plain(const char *name) {
    return *name && !unicode_has_control(name, strlen(name)) && !strpbrk(name, ".[]") &&
           strcmp(name, "__proto__") != 0;
}

static void check_direction(double direction[3], const node *list) {
    double largest = fmax(fabs(direction[0]), fmax(fabs(direction[1]), fabs(direction[2])));
    if (largest == 0) {
        node_mistake(list, "must not be zero: it is where the wave travels, such as [1, 0, 0]");
        direction[0] = 1;
    } else if (largest < LEAST_DIRECTION || largest > MOST_DIRECTION) {
        for (size_t i = 0; i < 3; i++) {
            direction[i] = direction[i] / largest + 0.0;
        }
    }
}

static void read_rhythm(scene_rhythm *rhythm, const node *object) {
    keys_given given;
    if (!keys_read(object, RHYTHM_KEYS, rhythm, &given)) {
        return;
    }
    if (!keys_find(&given, "period")) {
        node_mistake(object, "needs a \"period\", from 0.5 to 120 s");
    }
    check_direction(rhythm->direction, keys_find(&given, "direction"));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const scene_rhythm *)a)->name, ((const scene_rhythm *)b)->name);
}

void reader_read_rhythms(reader *self, const node *object) {
    size_t count = (size_t)cJSON_GetArraySize(object->value);
    self->rhythms_unread = true;
    if (!cJSON_IsObject(object->value)) {
        node_must_be(object, "an object, such as {\"breeze\": {\"period\": 7}}");
        return;
    }
    if (count > self->limits->rhythms) {
        node_mistake(object, "there are %zu, and the limit is %zu rhythms (--max-rhythms)", count,
                     self->limits->rhythms);
        return;
    }
    self->rhythms_unread = false;
    scene *into = self->into;
    into->rhythms = memory_take(count, sizeof(scene_rhythm));
    for (node member = node_first(object); member.value; node_advance(&member)) {
        scene_rhythm rhythm = {.direction = {1, 0, 0}};
        bool is_named = lower_name(member.value->string, rhythm.name) && is_plain(rhythm.name);
        read_rhythm(&rhythm, &member);
        if (!is_named) {
            node_mistake(&member,
                         "a rhythm's name must be 1 to %d bytes of plain text, with no "
                         "dot or bracket",
                         RHYTHM_NAME_SIZE - 1);
            self->rhythms_unread = true;
        } else if (scene_find_rhythm(into, rhythm.name)) {
            node_mistake(&member, "repeated key: there is already a rhythm of this name");
        } else {
            into->rhythms[into->rhythm_count++] = rhythm;
        }
    }
    /* The order of an object's keys means nothing, so it must not show in the canonical form. */
    qsort(into->rhythms, into->rhythm_count, sizeof(scene_rhythm), compare_names);
}

const scene_rhythm *reader_find_rhythm(reader *self, const node *name) {
    const scene *into = self->into;
    const char *text = cJSON_GetStringValue(name->value);
    if (!text) {
        node_must_be(name, "a rhythm's name in double quotes");
        return NULL;
    }
    char lower[RHYTHM_NAME_SIZE];
    const scene_rhythm *rhythm = lower_name(text, lower) ? scene_find_rhythm(into, lower) : NULL;
    if (rhythm || self->rhythms_unread) {
        return rhythm;
    }
    const char **names = memory_take(into->rhythm_count, sizeof *names);
    for (size_t i = 0; i < into->rhythm_count; i++) {
        names[i] = into->rhythms[i].name;
    }
    node_unknown(name, "rhythm", text, names, into->rhythm_count);
    free(names);
    return NULL;
}
