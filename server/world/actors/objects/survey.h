/* Finds where a scene's objects, solids and zones are, in the world and on the stage. */
#pragma once

#include "world/actors/objects/object.h"

/* Fills a zeroed `self`, with everything as the scene has it. */
void survey_scene(objects *self, const scene *from);
void survey_free(objects *self);

/* Appends the member "objects" of hello's geography. A browser then needs no survey of its own, and
 * cannot disagree about what a press hits. */
void survey_write(const objects *self, buffer *out);
