/* The unseen planes that keep a body on the ground and in view. */
#pragma once

#include "world/parts/camera.h"

enum { WALL_COUNT = 6 };

/* A point p is `normal . p - offset` metres inside it. */
typedef struct plane {
    vector normal;
    double offset;
} plane;

typedef struct walls {
    plane planes[WALL_COUNT]; /* the ground comes last */
} walls;

/* For a ball that starts at `home` and has business up to `farthest` metres from the eye, along the
 * ground. A wall gives way where it would shut out the home, or the ground under it. */
walls walls_around(const camera *view, vector home, double radius, double farthest);

/* Along the ground, the way that the camera faces. For one that looks straight down, the top of
 * its picture. */
static inline vector walls_away(const camera *view) {
    return vector_cross((vector){0, 1, 0}, view->right);
}
