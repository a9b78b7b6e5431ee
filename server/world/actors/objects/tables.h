/* The objects' tables of state. A scene's ids and values name them, so each room makes its own. */
#pragma once

#include "world/actors/objects/object.h"

extern const state_field OBJECTS_NOTES_FIELDS[];

/* Fills `self->made`, once the scene has been surveyed. The caller frees its `tables`. */
void tables_make(objects *self);
