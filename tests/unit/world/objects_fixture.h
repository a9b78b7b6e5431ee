/* Worlds with objects. In a scene or an input here, ' stands for ". */
#pragma once

#include "world/actors/objects/object.h"
#include "world_fixture.h"

/* Level, at a height of 2 m: a metre at the origin covers 100 stage units, and (0, 2, 0) is seen in
 * the middle of the stage. */
#define LEVEL_CAMERA "'camera':{'position':[0,2,10],'target':[0,2,0],'fov':53.13010235415598}"
#define BALL "'id':'ball','shape':'sphere','size':[0.4,0.4,0.4]"

extern const actor_kind objects_kind;

world *world_with(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same room after a live edit. It destroys `original`. */
world *edited_to(world *original, const char *text);

object *object_named(const world *self, const char *id);
int value_named(const world *self, const char *name);

/* Any input, an owner's too. */
void tell(world *self, uint32_t viewer_id, const char *json);

/* A press and its release, in one place. */
void tap_at(world *self, uint32_t viewer_id, double x, double y);

/* Takes so many steps, and returns how many events of this kind they had. */
int count_events(world *self, const char *name, int steps);
