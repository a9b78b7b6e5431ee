#include "world/engine/pointer_grid.h"

#include <string.h>

#include "world/math/trig.h"

static const double LEFT = -480;
static const double TOP = -280;

typedef struct search {
    double x, y;
    double near_squared;
    double best_squared;
    const pointer *best;
} search;

static int column_of(double x) {
    return (int)clamp((x - LEFT) / GRID_CELL, 0, GRID_COLUMNS - 1);
}

static int row_of(double y) {
    return (int)clamp((y - TOP) / GRID_CELL, 0, GRID_ROWS - 1);
}

void pointer_grid_fill(pointer_grid *self, const pointer *pointers, size_t count) {
    self->pointers = pointers;
    self->count = count;
    if (count <= GRID_FEW_POINTERS) {
        return;
    }
    memset(self->filled, 0, sizeof self->filled);
    for (size_t index = count; index-- > 0;) {
        int row = row_of(pointers[index].y);
        int column = column_of(pointers[index].x);
        self->filled[row] |= UINT64_C(1) << column;
        self->cells[row][column] = (uint32_t)index;
    }
}

static void consider(search *self, const pointer *candidate) {
    double dx = candidate->x - self->x;
    double dy = candidate->y - self->y;
    double squared = dx * dx + dy * dy;
    if (squared >= self->near_squared && squared <= self->best_squared) {
        self->best = candidate;
        self->best_squared = squared;
    }
}

/* Looks at the filled cells of one row that are near enough to beat the best so far. */
static void search_row(search *self, const pointer_grid *grid, int row) {
    if (row < 0 || row >= GRID_ROWS || !grid->filled[row]) {
        return;
    }
    double reach = sqrt(self->best_squared);
    uint64_t from_left = UINT64_MAX << column_of(self->x - reach);
    uint64_t to_right = UINT64_MAX >> (GRID_COLUMNS - 1 - column_of(self->x + reach));
    for (uint64_t left = grid->filled[row] & from_left & to_right; left; left &= left - 1) {
        consider(self, &grid->pointers[grid->cells[row][__builtin_ctzll(left)]]);
    }
}

const pointer *pointer_grid_nearest(const pointer_grid *self, double x, double y, double near,
                                    double far) {
    search found = {.x = x, .y = y, .near_squared = near * near, .best_squared = far * far};
    if (self->count <= GRID_FEW_POINTERS) {
        for (size_t index = 0; index < self->count; index++) {
            consider(&found, &self->pointers[index]);
        }
        return found.best;
    }
    int row = row_of(y);
    search_row(&found, self, row);
    /* Outward, until the whole rows in between are already further than the best. */
    for (int between = 0; between < GRID_ROWS; between++) {
        double gap = between * GRID_CELL;
        if (gap * gap > found.best_squared) {
            break;
        }
        search_row(&found, self, row - between - 1);
        search_row(&found, self, row + between + 1);
    }
    return found.best;
}
