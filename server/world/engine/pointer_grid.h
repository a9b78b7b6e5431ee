/* Finds the nearest pointer at a cost that does not grow with the crowd. A few pointers are simply
 * all looked at; among many, the latest heard in each 40-unit cell stands for the cell. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "world/engine/viewer.h"

/* The cells cover the stage and a wide margin. A pointer beyond them falls in one at the edge. */
enum { GRID_CELL = 40, GRID_COLUMNS = 64, GRID_ROWS = 40, GRID_FEW_POINTERS = 32 };

typedef struct pointer_grid {
    const pointer *pointers; /* borrowed */
    size_t count;
    uint64_t filled[GRID_ROWS];              /* a bit for each column */
    uint32_t cells[GRID_ROWS][GRID_COLUMNS]; /* an index into `pointers`, where filled */
} pointer_grid;

void pointer_grid_fill(pointer_grid *self, const pointer *pointers, size_t count);

/* The nearest of those from `near` to `far` away, both included, or NULL. */
const pointer *pointer_grid_nearest(const pointer_grid *self, double x, double y, double near,
                                    double far);
