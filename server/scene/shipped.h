/* The scenes of deploy/scenes that are built into the daemon. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct shipped_scene {
    const char *name;
    const uint8_t *bytes;
    size_t size;
} shipped_scene;

extern const shipped_scene SHIPPED_SCENES[]; /* the last has no name */

/* Neither is served: the prefabs that every scene may use, and what `meadowd new` writes. */
extern const shipped_scene SHIPPED_KIT, SHIPPED_STARTER;

/* NULL if none has that name. */
const shipped_scene *shipped_scene_find(const char *name);

/* The same, for a command's argument: NULL too if there is a file of that name. */
const shipped_scene *shipped_scene_meant_by(const char *file_or_name);
