#include <stdio.h>

#include "scene/reader.h"

/* A level of parts takes a list and an object. The rest is for the scene's own braces, a part's
 * deepest key, and one level too many, which the parts' reader can then name by its path. */
enum { BRACKETS_PER_LEVEL = 2, SPARE_BRACKETS = 6 };

void reader_check_order(const node *list) {
    if (!list || cJSON_GetArraySize(list->value) != 2) {
        return;
    }
    node first = node_first(list), second = first;
    node_advance(&second);
    double low, high;
    if (node_number(&first, &low) && node_number(&second, &high) && low > high) {
        node_mistake(list, "must be [least, most], but %g is more than %g", low, high);
    }
}

/* Comes first and alone: the keys of a newer format would all seem to be mistakes. */
static bool is_too_new(const node *root) {
    for (node member = node_first(root); member.value; node_advance(&member)) {
        double format;
        if (member.value->string && document_names_match(member.value->string, "format") &&
            node_number(&member, &format) && format > SCENE_FORMAT) {
            node_mistake(&member,
                         "%g is newer than this meadowd, which reads format %d: upgrade it", format,
                         SCENE_FORMAT);
            return true;
        }
    }
    return false;
}

static void check_header(const keys_given *given) {
    const node *format = keys_find(given, "format");
    double number;
    if (format && !(node_number(format, &number) && number == SCENE_FORMAT)) {
        node_must_be(format, "1");
    }
    const node *schema = keys_find(given, "$schema");
    if (schema && !cJSON_IsString(schema->value)) {
        node_must_be(schema, "text in double quotes");
    }
}

static void check_camera(scene_camera *camera, const node *object) {
    camera->present = true;
    const double *from = camera->position, *to = camera->target;
    if (from[0] == to[0] && from[1] == to[1] && from[2] == to[2]) {
        node_mistake(object, "its position and its target must differ");
    }
}

static void read_scene(reader *self, const node *root) {
    keys_given given, weather;
    if (is_too_new(root) || !keys_read(root, SCENE_KEYS, self->into, &given)) {
        return;
    }
    check_header(&given);
    const node *member = keys_find(&given, "camera");
    if (member) {
        check_camera(&self->into->camera, member);
    }
    member = keys_find(&given, "weather");
    if (member && keys_read(member, WEATHER_KEYS, &self->into->weather, &weather)) {
        reader_check_order(keys_find(&weather, "cover"));
    }
    member = keys_find(&given, "rhythms");
    if (member) {
        reader_read_rhythms(self, member);
    }
    member = keys_find(&given, "parts");
    if (member) {
        reader_read_parts(self, member);
    }
    reader_read_cast(self, keys_find(&given, "cast"));
}

bool scene_read(scene *self, const void *bytes, size_t size, const scene_limits *limits,
                problems *found) {
    *self = scene_default(VIEW_MEADOW);
    if (size > limits->file_bytes) {
        problems_add(
            found, PROBLEM_MISTAKE, 0,
            "the file is too large: the limit is %zu bytes, or %.3g MiB (--max-scene-bytes)",
            limits->file_bytes, (double)limits->file_bytes / (1024 * 1024));
        return false;
    }
    char too_deep[128];
    snprintf(too_deep, sizeof too_deep, READER_TOO_DEEP, limits->nesting);
    tidy_rules rules = {.max_depth = BRACKETS_PER_LEVEL * limits->nesting + SPARE_BRACKETS,
                        .too_deep = too_deep};

    size_t earlier_mistakes = found->mistake_count;
    reader reading = {.into = self, .limits = limits};
    node root = document_read(bytes, size, &rules, found);
    if (root.value) {
        read_scene(&reading, &root);
    }
    document_free(&root);
    if (found->mistake_count > earlier_mistakes) {
        scene_free(self);
        return false;
    }
    self->placed_count = (size_t)reading.placed_count;
    return true;
}
