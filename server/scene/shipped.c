#include "scene/shipped.h"

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

static const uint8_t MEADOW[] = {
#include "scene_meadow.inc"
};

static const uint8_t NOT_FOUND[] = {
#include "scene_404.inc"
};

static const uint8_t STRIP[] = {
#include "scene_strip.inc"
};

static const uint8_t FIREFLIES[] = {
#include "scene_fireflies.inc"
};

static const uint8_t KIT[] = {
#include "scene_kit.inc"
};

static const uint8_t STARTER[] = {
#include "scene_starter.inc"
};

const shipped_scene SHIPPED_KIT = {"kit", KIT, sizeof KIT};
const shipped_scene SHIPPED_STARTER = {"starter", STARTER, sizeof STARTER};

const shipped_scene SHIPPED_SCENES[] = {
    {"meadow", MEADOW, sizeof MEADOW},
    {"404", NOT_FOUND, sizeof NOT_FOUND},
    {"strip", STRIP, sizeof STRIP},
    {"fireflies", FIREFLIES, sizeof FIREFLIES},
    {0},
};

const shipped_scene *shipped_scene_find(const char *name) {
    const shipped_scene *each = SHIPPED_SCENES;
    while (each->name && strcmp(each->name, name) != 0) {
        each++;
    }
    return each->name ? each : NULL;
}

/* A folder does not count: this project's own is named like the first shipped scene. */
const shipped_scene *shipped_scene_meant_by(const char *file_or_name) {
    struct stat status;
    bool is_file = stat(file_or_name, &status) == 0 && !S_ISDIR(status.st_mode);
    return is_file ? NULL : shipped_scene_find(file_or_name);
}
