/* The meadow view's camera, which takes the world, in metres, to the stage and back. The twin of
 * the browser's projection.ts and default_camera.ts, with no parallax. A step may use it. */
#pragma once

#include "scene/scene.h"
#include "world/math/place.h"
#include "world/parts/transform.h"

typedef struct camera {
    scene_camera settings; /* the scene's own, or those that frame its parts */
    vector eye;
    vector forward, right, up; /* of unit length */
    double focal;              /* the stage units that one metre covers, one metre away */
} camera;

/* Framing a scene that has no camera places every part, so call it once, as an actor starts. */
camera camera_of(const scene *from);

/* How many metres ahead of the eye a point is: negative behind it. */
double camera_depth(const camera *self, vector point);

/* Where a point that is ahead of the eye is seen. */
place camera_project(const camera *self, vector point);

/* From the eye through a place on the stage, to a depth of one metre. */
vector camera_ray(const camera *self, place at);

/* The point of the level plane y = `height` that is seen at a place. False if the place does not
 * look down on that plane. */
bool camera_find_level(const camera *self, place at, double height, vector *point);
