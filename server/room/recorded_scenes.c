#include "room/recorded_scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/file.h"
#include "base/memory.h"

typedef struct recorded_scene {
    char name[RECORDED_SCENE_NAME_SIZE];
    buffer json;
} recorded_scene;

/* It has the same digits as the scene's address. */
void recorded_scene_name(const scene_asset *of, char name[RECORDED_SCENE_NAME_SIZE]) {
    snprintf(name, RECORDED_SCENE_NAME_SIZE, "%.*s" RECORDED_SCENE_SUFFIX, RECORDED_SCENE_DIGITS,
             strchr(of->address, '-') + 1);
}

void recorded_scenes_free(recorded_scenes *self) {
    for (size_t i = 0; i < self->count; i++) {
        buffer_free(&self->list[i].json);
    }
    free(self->list);
}

/* Nothing else may become part of a path. */
static bool take_name(recorded_scene *self, string_view name) {
    if (name.size != sizeof self->name - 1) {
        return false;
    }
    memcpy(self->name, name.text, name.size);
    return strspn(self->name, "0123456789abcdef") == RECORDED_SCENE_DIGITS &&
           strcmp(self->name + RECORDED_SCENE_DIGITS, RECORDED_SCENE_SUFFIX) == 0;
}

static bool goes_with_its_name(const recorded_scene *self) {
    return scene_content_hash(self->json.bytes, self->json.size) == strtoull(self->name, NULL, 16);
}

static bool read_beside(recorded_scene *self, const char *recording_path, buffer *error) {
    const char *slash = strrchr(recording_path, '/');
    buffer path = {0};
    buffer_add(&path, recording_path, slash ? (size_t)(slash + 1 - recording_path) : 0);
    buffer_add_text(&path, self->name);
    problems found = {0};
    bool is_read = file_read(buffer_text(&path), UINT32_MAX, &self->json, &found);
    bool is_sound = is_read && goes_with_its_name(self);
    if (!is_sound) {
        buffer_printf(error,
                      "it needs its scene, %s: %s; copy that file from the folder where it was "
                      "recorded",
                      buffer_text(&path), is_read ? "it has been changed" : found.items[0].text);
        buffer_free(&self->json);
    }
    problems_free(&found);
    buffer_free(&path);
    return is_sound;
}

const uint8_t *recorded_scenes_find(recorded_scenes *self, string_view name, size_t *size,
                                    buffer *error) {
    recorded_scene wanted = {0};
    if (!take_name(&wanted, name)) {
        buffer_add_text(error, "it is damaged: its scene's file has an impossible name");
        return NULL;
    }
    size_t i = 0;
    while (i < self->count && strcmp(self->list[i].name, wanted.name) != 0) {
        i++;
    }
    if (i == self->count) {
        if (!read_beside(&wanted, self->recording_path, error)) {
            return NULL;
        }
        self->list = memory_grow(self->list, &self->capacity, i + 1, sizeof wanted);
        self->list[self->count++] = wanted;
    }
    *size = self->list[i].json.size;
    return (const uint8_t *)buffer_text(&self->list[i].json);
}
