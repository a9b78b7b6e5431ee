#include "scene/placement.h"

#include <math.h>
#include <string.h>

#include "scene/format.h"

/* Keeps each number within its key's range, so that the canonical form reads back. */
static void scale_key(const key_rule *keys, const char *name, void *owner, double factor) {
    while (strcmp(keys->name, name) != 0) {
        keys++;
    }
    double *numbers = (double *)((char *)owner + keys->offset);
    for (size_t i = 0; i < (keys->type == KEY_NUMBERS ? keys->size : 1); i++) {
        numbers[i] = fmin(fmax(numbers[i] * factor, keys->min), keys->max) + 0.0;
    }
}

static void scale_scatter(part_scatter *scatter, double factor) {
    scale_key(SCATTER_KEYS, scatter->is_ring ? "ring" : "area", scatter, factor);
    for (size_t i = 0; i < scatter->clear_count; i++) {
        for (size_t j = 0; j < 3; j++) {
            double scaled = scatter->clear[i][j] * factor;
            scatter->clear[i][j] = isfinite(scaled) ? scaled + 0.0 : scatter->clear[i][j];
        }
    }
}

static void scale_part(scene_part *part, double factor) {
    scale_key(PART_KEYS, "size", part, factor);
    scale_key(LIGHT_KEYS, "range", &part->light, factor);
    const char *const lengths[] = {"sway", "lift", "amplitude", "pivot"};
    for (size_t i = 0; part->animation && i < sizeof lengths / sizeof *lengths; i++) {
        scale_key(ANIMATION_KEYS, lengths[i], part->animation, factor);
    }
    for (size_t i = 0; i < part->child_count; i++) {
        scene_part *child = &part->children[i];
        scale_key(PART_KEYS, "position", child, factor);
        if (child->scatter) {
            scale_scatter(child->scatter, factor);
        }
        scale_part(child, factor);
    }
}

void placement_apply(scene_part *part, const keys_given *given) {
    if (keys_find(given, "at")) {
        part->position[0] = part->at[0];
        part->position[2] = part->at[1];
    }
    if (part->scale != 1) {
        scale_part(part, part->scale);
    }
}
