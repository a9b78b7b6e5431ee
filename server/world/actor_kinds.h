#pragma once

#include "world/engine/actor.h"

/* Every kind of actor, and then NULL. scene_read takes it, and actor_kind_of gives the rest of
 * each.
 */
extern const cast_kind *const ACTOR_KINDS[];
