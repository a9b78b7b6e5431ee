/* What this node knows without asking any room. Each appends a JSON object. */
#pragma once

#include "base/buffer.h"
#include "gateway/gateway.h"
#include "room/scene_registry.h"

/* What can be done to each scene, and `site`, the address at which visitors see them. */
void overview_write_scenes(const scene_registry *scenes, const char *site, buffer *out);

/* The metrics that have no labels, by their names less "meadow_". */
void overview_write_metrics(gateway *from, buffer *out);
