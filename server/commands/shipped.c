#include "commands/shipped.h"

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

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

/* A folder is no rival: this project's own is named like the first shipped scene. */
const shipped_scene *shipped_scene_meant_by(const char *file_or_name) {
    struct stat status;
    bool is_file = stat(file_or_name, &status) == 0 && !S_ISDIR(status.st_mode);
    return is_file ? NULL : shipped_scene_find(file_or_name);
}
