/* Where every part of a scene is at a given moment. The twin of the browser's pose.ts. The world
 * never needs this to step: viewers work it out from the rhythms' phases. */
#pragma once

#include "scene/scene.h"
#include "world/parts/transform.h"

typedef struct pose {
    const scene_part *part;
    uint32_t copy;     /* which one of a scattered part; otherwise 0 */
    transform matrix;  /* from the part to the world, without its size */
    double brightness; /* from its glow */
    double tint;       /* from its scatter, and its ancestors' */
} pose;

typedef void pose_visitor(void *context, const pose *each);

/* Visits every part, each followed by its children, `time_s` into a run that was never edited. */
void pose_scene(const scene *from, double time_s, pose_visitor *visit, void *context);
