/* A part's `at` and `scale`, which are worked into its other keys once those have been read. */
#pragma once

#include "authored/keys.h"
#include "scene/part.h"

/* Call it once the part has its children. */
void placement_apply(scene_part *part, const keys_given *given);
