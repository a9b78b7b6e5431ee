/* One shape of a scene, with its motion, its copies and its children. Vectors are in the parent's
 * frame, lengths in metres, and colours 0xrrggbb. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "scene/objects.h"

enum { PART_MAX_CLEARINGS = 32 };

typedef enum part_shape {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_CONE,
    SHAPE_BLADE,
    SHAPE_GROUP,
    SHAPE_ROCK,
    SHAPE_DOME,
    SHAPE_DISC,
    SHAPE_POND,
    SHAPE_PINE,
    SHAPE_BUSH,
    SHAPE_FERN,
    SHAPE_FLOWER,
    SHAPE_TRUNK,
    SHAPE_TEXT,
    SHAPE_IMAGE,
    SHAPE_MODEL,
} part_shape;

/* The keys of the kind of motion that it does not have are zero. */
typedef struct part_animation {
    bool follows_rhythm;
    size_t rhythm; /* an index into the scene's */
    double sway, lift, delay_cycles, bend_rad;

    double period_s, phase_rad;
    double amplitude[3], angular_velocity_rad_s[3], swing_rad[3];

    double pulse, glow;
    bool has_pivot; /* if not, it is the bottom of the shape */
    double pivot[3];
} part_animation;

typedef struct part_scatter {
    uint32_t count;
    bool is_ring;
    double area[2];    /* full extents along x and z */
    double ring[2];    /* inner and outer radius */
    double arc_rad[2]; /* of the ring: 0 is toward -z, and positive toward +x */
    double bias;
    uint32_t seed;
    struct scatter_variation {
        double size, turn_rad, lean_rad, tint;
    } variation;
    size_t clear_count;
    double (*clear)[3]; /* x, z and radius */
} part_scatter;

typedef struct part_light {
    bool present;
    double intensity, range;
    uint32_t color;
} part_light;

typedef struct scene_part {
    char *name;
    part_shape shape;
    double size[3], position[3], rotation_rad[3];
    double at[2], scale; /* only while it is being read */
    uint32_t color;
    bool has_tip;
    uint32_t tip;
    double emissive;
    bool unlit;
    char *text;      /* NULL unless its shape is SHAPE_TEXT */
    int font;        /* an index into the key's names */
    const char *src; /* the address of one of the scene's assets, or NULL */
    part_light light;
    part_animation *animation; /* NULL: still */
    part_scatter *scatter;     /* NULL: one of it */
    part_object *object;       /* NULL: nothing can be done to it */
    struct scene_part *children;
    size_t child_count;
} scene_part;
