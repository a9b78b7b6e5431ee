#include "commands/shipped.h"

#include <string.h>

static const uint8_t MEADOW[] = {
#include "scene_meadow.inc"
};

static const uint8_t NOT_FOUND[] = {
#include "scene_404.inc"
};

static const shipped_scene SCENES[] = {
    {"meadow", MEADOW, sizeof MEADOW},
    {"404", NOT_FOUND, sizeof NOT_FOUND},
};

enum { SCENE_COUNT = sizeof SCENES / sizeof *SCENES };

const shipped_scene *shipped_scenes(size_t *count) {
    *count = SCENE_COUNT;
    return SCENES;
}

const shipped_scene *shipped_scene_find(const char *name) {
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        if (strcmp(SCENES[i].name, name) == 0) {
            return &SCENES[i];
        }
    }
    return NULL;
}
