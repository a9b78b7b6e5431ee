/* A command's SCENE argument, and the flags that change the scene limits. */
#pragma once

#include <stdbool.h>

#include "authored/options.h"
#include "scene/scene.h"

/* Rows of an option table. `limits` points to a scene_limits. */
// clang-format off
#define SCENE_LIMIT_OPTIONS(limits) \
    OPTION_WHOLE("max-scene-bytes", "N", &(limits)->file_bytes, 1, SCENE_MAX_BYTES, \
                 "the size of a scene file"), \
    OPTION_WHOLE("max-nesting", "N", &(limits)->nesting, 1, SCENE_MAX_NESTING, \
                 "levels of parts within parts"), \
    OPTION_WHOLE("max-parts", "N", &(limits)->parts, 0, SCENE_MAX_PARTS, \
                 "parts in a scene, after scatter"), \
    OPTION_WHOLE("max-rhythms", "N", &(limits)->rhythms, 0, SCENE_MAX_RHYTHMS, \
                 "rhythms in a scene")
// clang-format on

/* Reads the file of that name, "-" being standard input, or else the shipped scene. Mistakes and
 * warnings go to standard error. After a mistake it returns false and `self` owns nothing. */
bool scene_argument_read(scene *self, const char *file_or_name, const scene_limits *limits);
