/* Every key of a scene file, with its range, its default and its meaning. */
#pragma once

#include "authored/keys.h"
#include "scene/scene.h"

enum { PART_NAME_SIZE = 128 };

/* Each describes the struct of the same name. */
extern const key_rule SCENE_KEYS[];
extern const key_rule WEATHER_KEYS[];
extern const key_rule RHYTHM_KEYS[];
extern const key_rule PART_KEYS[];
extern const key_rule LIGHT_KEYS[];
extern const key_rule ANIMATION_KEYS[];
extern const key_rule SCATTER_KEYS[];

extern const scene_rhythm DEFAULT_RHYTHM;
extern const scene_part DEFAULT_PART;
extern const part_animation DEFAULT_ANIMATION;
extern const part_scatter DEFAULT_SCATTER;

/* Indexed by part_shape. */
extern const char *const SHAPE_NAMES[];

/* Each of its offsets is that of an actor's settings, which start with `present`. */
extern const key_rule CAST_KEYS[];

/* Needs the view. `object` is NULL if the file has no cast. */
void cast_read(scene *into, const node *object);
