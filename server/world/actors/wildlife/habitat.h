/* What a scene's parts offer to animals in the meadow view: perches, open ground and water. Parts
 * are taken at rest. Each search places the whole scene, so it is for an actor's start. */
#pragma once

#include "world/actors/lake/geography.h"
#include "world/parts/camera.h"

enum { HABITAT_NAME_SIZE = 128 };

/* A place on the stage, and how many metres ahead of the eye it is. */
typedef struct spot {
    place at;
    double depth;
} spot;

/* A level line of ground across the stage, with nothing on it or before it. */
typedef struct lane {
    stretch along;
    double y, depth;
    double units_per_metre;
} lane;

/* The ellipse that a pond's water surely fills, in the world. */
typedef struct pool {
    vector centre;   /* on the surface */
    vector axes[2];  /* level, and of unit length */
    double radii[2]; /* metres */
} pool;

/* Perches on the parts called `name`, or on any if that is empty. Each `ordinal` gets others while
 * there are enough. A scene with too few has the rest on the ground. */
void habitat_find_perches(const scene *from, const char *name, size_t ordinal,
                          spot perches[PERCH_COUNT]);

/* The best lane `within` a stretch of the stage, for an animal that is meant to be seen at
 * `units_per_metre`. Each `ordinal` gets another. If no ground is open, it is in the foreground. */
lane habitat_find_lane(const scene *from, stretch within, double units_per_metre, size_t ordinal);

/* The pond called `name`, or any if that is empty, that looks largest. Its radii are 0 if the scene
 * has none. */
pool habitat_find_pool(const scene *from, const camera *lens, const char *name);

/* Whether a part has this name, or any if that is empty; with `is_pond`, whether a pond has. */
bool habitat_has_part(const scene *from, const char *name, bool is_pond);
