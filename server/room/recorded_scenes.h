/* A large scene is not copied into each room's recording. It is stored once, beside the recordings,
 * in a file that is named for its content, and they hold that name. */
#pragma once

#include <stddef.h>

#include "base/buffer.h"
#include "base/string_view.h"
#include "feed/scene_cache.h"

#define RECORDED_SCENE_SUFFIX ".recorded-scene"

enum {
    MOST_EMBEDDED_SCENE_BYTES = 32 * 1024,
    RECORDED_SCENE_DIGITS = 16,
    RECORDED_SCENE_NAME_SIZE = RECORDED_SCENE_DIGITS + sizeof RECORDED_SCENE_SUFFIX,
};

void recorded_scene_name(const scene_asset *of, char name[RECORDED_SCENE_NAME_SIZE]);

/* Those that one recording has asked for. Start with `{.recording_path = ...}`. */
typedef struct recorded_scenes {
    const char *recording_path;
    struct recorded_scene *list;
    size_t count, capacity;
} recorded_scenes;

void recorded_scenes_free(recorded_scenes *self);

/* Reads the file the first time that it is asked for; the bytes last until recorded_scenes_free.
 * If it cannot, it returns NULL and appends why to `error`. */
const uint8_t *recorded_scenes_find(recorded_scenes *self, string_view name, size_t *size,
                                    buffer *error);
