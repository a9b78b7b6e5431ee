/* What viewers do to objects: press, tap, carry, throw, kick and nudge. The browser's targets.ts
 * and hand.ts are its twins. */
#pragma once

#include "world/actors/objects/object.h"

/* Takes a pointer, a nudge or an `activate`. */
void touch_input(objects *self, const actor_input *given);

/* One step of a body that is in a hand. */
void touch_hold(objects *self, environment *env, object *held);

/* Lets a held body fall. */
void touch_drop(objects *self, object *held);

/* Starts a body's trail, if it has none. Call it before the body moves. */
void touch_start_trail(object *self, uint64_t step);
