/* The cloud as a body: it glides, bobs about its home height, bounces and squashes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "world/math/place.h"

/* Where the cloud's centre may be, in stage units. */
enum { CLOUD_LEFT = 90, CLOUD_RIGHT = 1510, CLOUD_TOP = 55, CLOUD_BOTTOM = 945 };

enum {
    CLOUD_WIDTH = 180,
    CLOUD_HEIGHT = 110,
};

typedef place planar; /* a place, a velocity or a force */

typedef enum wall { WALL_LEFT, WALL_RIGHT, WALL_TOP, WALL_BOTTOM } wall;
typedef enum axis { AXIS_X, AXIS_Y } axis;

typedef struct wall_hit {
    wall wall;
    double speed; /* toward it */
} wall_hit;

typedef struct flight {
    planar at;
    planar velocity;
    planar home;
    bool still; /* settled, held or put down: it is not stepped */
} flight;

typedef struct squash {
    double amount; /* the share of its size lost along `axis`; negative on the rebound */
    double rate;
    axis axis;
} squash;

/* Whether a cloud centred at `centre` covers a place. */
bool flight_covers(planar centre, double x, double y);

/* Stops it at the nearest place within its bounds, until it is next launched or tilted. */
void flight_place(flight *self, double x, double y);

void flight_launch(flight *self, planar velocity);

/* A push along `direction`, which has a length of 1. */
void flight_nudge(flight *self, planar direction);

/* Advances one step, under `pull` if that is not NULL. Returns how many `hits` it filled.
 * A browser predicts its own throw with the same operations in the same order. */
size_t flight_step(flight *self, const planar *pull, wall_hit hits[2]);

/* `vector`, shortened to `limit` if it is longer. */
planar planar_capped(planar vector, double limit);

void squash_hit(squash *self, wall_hit hit);
void squash_step(squash *self);
