/* Every key of a scene file, with its range, its default and its meaning. */
#pragma once

#include "authored/keys.h"
#include "scene/scene.h"

enum { PART_NAME_SIZE = 128 };

/* Each describes the struct of the same name. */
extern const key_rule SCENE_KEYS[];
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

/* Fills `keys` with SCENE_KEYS, and points its "cast" at `actors`, which it fills from `kinds`. */
void scene_keys(const cast_kind *const *kinds, key_rule keys[KEYS_MAX + 1],
                key_rule actors[KEYS_MAX + 1]);
