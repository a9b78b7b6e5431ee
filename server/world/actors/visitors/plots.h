/* The places where a mark may stand: a lattice over the stage, which keeps marks apart.
 * It is as coarse as it is so that a mark's place takes few bits on the wire. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "scene/scene.h"
#include "world/math/place.h"

enum { PLOT_WIDTH = 25, PLOT_HEIGHT = 16, PLOT_COLUMNS = 64, PLOT_ROWS = 63 };

/* A set of plots: a bit for each column of each row. */
typedef struct plots {
    uint64_t rows[PLOT_ROWS];
} plots;

/* Those that suit the scene: open water in the 404 view, and elsewhere open ground that is near
 * enough to be seen. */
plots plots_of_scene(const scene *from);

/* Each takes the plot that is nearest to `at`. */
bool plots_have(const plots *self, place at);
void plots_remove(plots *self, place at);

/* False if the set is empty. */
bool plots_find_nearest(const plots *self, place to, place *found);
