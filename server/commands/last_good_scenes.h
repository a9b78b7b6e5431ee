/* Each scene file's last good version, kept in canonical form in the `--state` folder, so that a
 * mistake in the file does not take the scene away at the next start. `state` may be NULL. */
#pragma once

#include "room/scene_registry.h"
#include "room/state_folder.h"

void last_good_scenes_save(state_folder *state, const named_scene *good);
void last_good_scenes_forget(state_folder *state, const char *name);

/* NULL if there is none, or it cannot be read. */
named_scene *last_good_scenes_load(state_folder *state, const char *name);
