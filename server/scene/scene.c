#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

scene_limits scene_limits_default(void) {
    return (scene_limits){
        .file_bytes = 8 * 1024 * 1024, .nesting = 32, .parts = 200000, .rhythms = 64};
}

static const scene_sky DUSK = {
    .zenith = 0x141a45,
    .middle = 0x6a5596,
    .horizon = 0xffbf94,
    .haze = 0x5d6a9e,
    .visibility = 90,
    .stars = 0.5,
    .streaks = 1,
    .ridges = 4,
    .moon = {.azimuth_rad = 0.2, .elevation_rad = 0.27, .size_rad = 0.05, .color = 0xfff3d6},
    .sun = {.azimuth_rad = -0.5, .intensity = 1, .color = 0xffc08a},
};

scene scene_default(scene_view view) {
    return (scene){
        .name = "Untitled",
        .view = view,
        .camera = {.position = {0, 1.6, 8}, .target = {0, 1, 0}, .fov_deg = 45},
        .sky = DUSK,
        .ground = {.color = 0x2f4a35, .patches = 0x3f5c3a, .tufts = 0.5},
        .weather = {.cover = {0.1, 0.8}},

    };
}

static void free_parts(scene_part *parts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(parts[i].name);
        free(parts[i].text);
        free(parts[i].animation);
        free(parts[i].object);
        if (parts[i].scatter) {
            free(parts[i].scatter->clear);
            free(parts[i].scatter);
        }
        free_parts(parts[i].children, parts[i].child_count);
    }
    free(parts);
}

void scene_free(scene *self) {
    cast_free(&self->cast);
    asset_list_free(&self->assets);
    scene_objects_free(&self->objects);
    free(self->rhythms);
    free_parts(self->parts, self->part_count);
    *self = scene_default(VIEW_MEADOW);
}

const scene_rhythm *scene_find_rhythm(const scene *self, const char *name) {
    for (size_t i = 0; i < self->rhythm_count; i++) {
        if (strcmp(self->rhythms[i].name, name) == 0) {
            return &self->rhythms[i];
        }
    }
    return NULL;
}

scene_limits scene_limits_widest(void) {
    return (scene_limits){.file_bytes = SCENE_MAX_BYTES,
                          .nesting = SCENE_MAX_NESTING,
                          .parts = SCENE_MAX_PARTS,
                          .rhythms = SCENE_MAX_RHYTHMS};
}
