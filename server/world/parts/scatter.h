/* The copies of a scattered part. The twin of the browser's scatter.ts: an integer hash places each
 * copy, so that every viewer sees the same ones. docs/reference/scatter.md has the rule. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "scene/part.h"
#include "world/parts/transform.h"

typedef struct scatter_copy {
    uint32_t index;
    uint32_t key;        /* seeds any scatter among its children */
    transform placement; /* moves, turns and scales it within its parent's frame */
    double tint;         /* multiplies its colours */
} scatter_copy;

/* Start with `{part, parent_key}`. The key is 0 at the top of a scene. */
typedef struct scatter_cursor {
    const scene_part *part;
    uint32_t parent_key;
    uint32_t made;
    uint64_t attempt;
} scatter_cursor;

/* False when there are no more. A part that is not scattered has one copy, just where it is. */
bool scatter_next(scatter_cursor *self, scatter_copy *copy);
