/* Setting values and toggles, and the cues that do so. */
#pragma once

#include "world/actors/objects/object.h"

extern const event_type cue_event;

/* `number` is rounded, and held within VALUE_LIMIT. */
void cues_set_value(objects *self, environment *env, room_value *value, double number);
void cues_set_toggle(objects *self, environment *env, object *toggle, bool on);

void cues_fire(objects *self, environment *env, size_t index);

/* Fires the cue of each zone that a body has just entered. */
void cues_fire_zones(objects *self, environment *env, const journey *made);
