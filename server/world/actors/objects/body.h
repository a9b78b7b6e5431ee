/* A ball that falls, bounces, rolls and comes to rest among walls, solids and other balls.
 *
 * It moves by at most half its radius at a time, and only ever to a place that is free, so it can
 * pass through nothing. Each move pays for any height that it gains out of its speed. */
#pragma once

#include "world/actors/objects/solid.h"
#include "world/actors/objects/walls.h"

#define BODY_GRAVITY 9.8
#define BODY_TOP_SPEED 25.0 /* m/s; less for a ball that is under 11 cm wide */

enum { BODY_CALM_STEPS = 10 };

typedef struct body {
    double radius, bounce;
    vector home;
    walls walls;

    vector at, velocity;
    bool is_awake;   /* otherwise it is at rest or in a hand, and is not stepped */
    int calm_steps;  /* for which it has hardly moved */
    uint32_t holder; /* 0 if it is free */
} body;

/* All that a body can meet. */
typedef struct arena {
    solid *solids, *zones;
    size_t solid_count, zone_count;
    body **bodies;
    size_t body_count;
} arena;

/* What happened to a body as it moved. */
typedef struct journey {
    double impact;                   /* the speed of its hardest bounce; 0 if it had none */
    bool entered[SCENE_MAX_OBJECTS]; /* for each zone */
} journey;

/* Lifts its home out of the ground and any solid, and builds its walls. */
void body_fit(body *self, const arena *among, const camera *view, double farthest);

/* Puts it at its home, or on top of whatever has rolled there. */
void body_go_home(body *self, const arena *among);

/* After a scene's edit: frees it from what has been put in its place, and lets it fall if its
 * support has gone. */
void body_repair(body *self, const arena *among);

void body_launch(body *self, vector velocity);

/* Advances an awake body by one step. */
journey body_step(body *self, const arena *among);

/* Moves a held body as far toward `target` as it can get in one step. */
journey body_carry(body *self, const arena *among, vector target);
