/* Every key of a scene file, with its range. deploy/scenes/scene.schema.json says the same to
 * editors, and a test compares the two. */
#pragma once

#include "authored/keys.h"

enum { PART_NAME_SIZE = 128 };

/* Each describes the struct of the same name. */
extern const key_rule SCENE_KEYS[];
extern const key_rule CAMERA_KEYS[];
extern const key_rule WEATHER_KEYS[];
extern const key_rule RHYTHM_KEYS[];
extern const key_rule PART_KEYS[];
extern const key_rule LIGHT_KEYS[];
extern const key_rule ANIMATION_KEYS[];
extern const key_rule SCATTER_KEYS[];

/* Each of its offsets is that of an actor's settings, which start with `present`. */
extern const key_rule CAST_KEYS[];

/* Indexed by part_shape. */
extern const char *const SHAPE_NAMES[];

/* The animation keys that belong to one kind of motion alone. Each list ends with NULL. */
extern const char *const RHYTHM_MOTION_NAMES[];
extern const char *const OWN_MOTION_NAMES[];
