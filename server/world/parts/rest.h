/* Where a scene's parts stand when nothing moves. It gives the same bits on any machine, so an
 * actor may build on it as it starts. */
#pragma once

#include "scene/scene.h"
#include "world/parts/transform.h"

/* One copy of a part. It and its parents last only for the visit. */
typedef struct resting_part {
    const scene_part *part;
    const struct resting_part *parent; /* NULL at the top */
    transform rest;                    /* from the part to the world, without its size */
    uint32_t key;                      /* seeds any scatter among its children */
} resting_part;

typedef bool rest_filter(const scene_part *part);
typedef void rest_visitor(void *context, const resting_part *each);

/* Visits every copy of every part, each followed by its children. A part that `wanted` refuses is
 * passed over with all below it, which saves placing a field of grass. `wanted` may be NULL. */
void rest_visit(const scene *from, rest_filter *wanted, rest_visitor *visit, void *context);

/* Half the extent of its box along each of the world's axes. */
vector rest_half_extent(const resting_part *self);
