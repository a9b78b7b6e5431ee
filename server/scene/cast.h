/* Which actors a scene has, and their settings. The settings of an absent actor hold defaults. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CAST_MAX_FIREFLIES = 2000,
    TABLET_MAX_CHARACTERS = 34,
    TABLET_CHARACTER_SIZE = 64, /* bytes, with the NUL; the longest emoji takes 35 */
    TABLET_TEXT_SIZE = TABLET_MAX_CHARACTERS * TABLET_CHARACTER_SIZE,
};

/* Where the cloud's centre may be, in stage units. */
enum { CLOUD_LEFT = 90, CLOUD_RIGHT = 1510, CLOUD_TOP = 55, CLOUD_BOTTOM = 945 };

typedef struct cast_actor {
    bool present;
} cast_actor;

typedef struct cast_fireflies {
    bool present;
    uint32_t count;
} cast_fireflies;

typedef struct cast_cloud {
    bool present;
    double home[2]; /* stage units, within the cloud's bounds */
} cast_cloud;

typedef struct cast_tablet {
    bool present;
    size_t character_count; /* may be 0 */
    /* Whole characters, as a reader sees them, in UTF-8. A space is one too. */
    char characters[TABLET_MAX_CHARACTERS][TABLET_CHARACTER_SIZE];
} cast_tablet;

typedef struct cast_angler {
    bool present;
    double mean_wait_s;
} cast_angler;

/* All but the first two belong to the 404 view. The pet, rope and stick come only with the gate. */
typedef struct scene_cast {
    cast_fireflies fireflies;
    cast_cloud cloud;
    cast_tablet tablet;
    cast_angler angler;
    cast_actor aircraft, jay, cat, triathlete, pet, gate, rope, stick;
} scene_cast;

/* The characters, end to end. */
void cast_tablet_text(const cast_tablet *self, char text[TABLET_TEXT_SIZE]);
