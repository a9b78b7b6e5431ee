/* A checked scene, and the reader that makes one from a file's bytes. docs/reference/scene-keys.md
 * has the keys. Lengths are in metres and angles in radians, unless a name says otherwise. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "authored/folder.h"
#include "authored/problems.h"
#include "base/buffer.h"
#include "scene/assets/asset_list.h"
#include "scene/cast.h"
#include "scene/day.h"
#include "scene/palette.h"
#include "scene/part.h"

enum { SCENE_FORMAT = 1, SCENE_NAME_SIZE = 128, RHYTHM_NAME_SIZE = 48 };

/* The most that each of the scene_limits can be raised to. */
enum {
    SCENE_MAX_BYTES = 1 << 30,
    SCENE_MAX_NESTING = 128,
    SCENE_MAX_PARTS = 100000000,
    SCENE_MAX_RHYTHMS = 1024,
};

typedef struct scene_rhythm {
    char name[RHYTHM_NAME_SIZE]; /* in lower case, with no dot or bracket */
    double period_s;
    double direction[3]; /* as written: not zero, and not always of unit length */
    double wavelength;   /* 0: all parts are in step */
    double phase_rad;
} scene_rhythm;

typedef struct scene_camera {
    bool present; /* if not, the client frames the parts */
    double position[3], target[3];
    double fov_deg;
} scene_camera;

/* Colours are 0xrrggbb. */
typedef struct scene_sky {
    uint32_t zenith, middle, horizon, haze;
    double visibility, stars, streaks;
    uint32_t ridges;
    struct scene_moon {
        double azimuth_rad, elevation_rad, size_rad;
        uint32_t color;
    } moon;
    struct scene_sun {
        double azimuth_rad, intensity;
        uint32_t color;
    } sun;
} scene_sky;

typedef struct scene_ground {
    uint32_t color, patches;
    double tufts;
} scene_ground;

typedef struct scene {
    char name[SCENE_NAME_SIZE];
    scene_view view;
    scene_camera camera;
    scene_sky sky;
    scene_ground ground;
    scene_palette palette;
    scene_day day;
    scene_weather weather;
    scene_rhythm *rhythms; /* in the order of their names */
    size_t rhythm_count;
    scene_part *parts; /* those at the top; each holds its children */
    size_t part_count;
    size_t placed_count; /* all parts, with children and scattered copies */
    scene_cast cast;
    scene_objects objects;
    asset_list assets;
} scene;

typedef struct scene_limits {
    size_t file_bytes;
    size_t nesting; /* of parts within parts, the top being level 1; at most SCENE_MAX_NESTING */
    size_t parts;   /* after scatter */
    size_t rhythms;
} scene_limits;

scene_limits scene_limits_default(void);

/* For a scene that a daemon stored, which was within whatever limits that had. */
scene_limits scene_limits_widest(void);

/* What a file with this view and an empty cast gives. It owns no memory, so a test may point
 * `rhythms` at its own array, and then must not call scene_free. */
scene scene_default(scene_view view);

/* Reads a file's bytes, and adds every mistake and warning to `found`. After a mistake it returns
 * false and `self` owns nothing. `kinds` are those of actors, and must outlive the scene. */
bool scene_read(scene *self, const void *bytes, size_t size, const cast_kind *const *kinds,
                const scene_limits *limits, problems *found);

/* The same for a file that may name others, which are in `files`. */
bool scene_read_in(scene *self, folder *files, const void *bytes, size_t size,
                   const cast_kind *const *kinds, const scene_limits *limits, problems *found);

/* Releases what scene_read took, and leaves an empty scene. */
void scene_free(scene *self);

/* Appends the canonical form: compact JSON, with defaults filled in, that reads back to itself. */
void scene_write(const scene *self, buffer *out);

/* Whether its worlds have a `sky` in their state, and so weather that an owner can set. */
static inline bool scene_has_sky(const scene *self) {
    return day_is_given(&self->day) || self->weather.kinds;
}

/* NULL if it has none of that name. */
const scene_rhythm *scene_find_rhythm(const scene *self, const char *name);
