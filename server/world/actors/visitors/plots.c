#include "world/actors/visitors/plots.h"

#include <float.h>

#include "world/actors/lake/geography.h"
#include "world/engine/environment.h"
#include "world/parts/camera.h"
#include "world/parts/rest.h"

/* On the lake, in stage units. */
static const double SWIMMERS_LANE = 20; /* below the water line */
static const double BANK_MARGIN = 60;   /* reeds stand at both ends */
static const double BOAT_REACH = 125;   /* to either side */
static const double BOAT_HEIGHT = 50;   /* with the angler's knees */
static const double GLEAM_REACH = 110;  /* of the gate's reflection */

/* On the ground. Further than this many times the nearest ground in view, a flower is a speck. */
static const double FARTHEST = 4.4;
static const double MARGIN = 4;        /* stage units, around a part */
static const double LEAFY_GIRTH = 0.5; /* how much of its box a plant is taken to fill */
static const double FLATNESS = 0.1;    /* a part this low for its width is water or a path */
enum { LAWN_COUNT = 200 };             /* so many copies of a part are ground cover */

static place plot_place(int column, int row) {
    return (place){column * PLOT_WIDTH, row * PLOT_HEIGHT};
}

static int column_of(double x) {
    return (int)clamp(round(x / PLOT_WIDTH), 0, PLOT_COLUMNS - 1);
}

static int row_of(double y) {
    return (int)clamp(round(y / PLOT_HEIGHT), 0, PLOT_ROWS - 1);
}

static uint64_t bit(int column) {
    return (uint64_t)1 << column;
}

bool plots_have(const plots *self, place at) {
    return self->rows[row_of(at.y)] & bit(column_of(at.x));
}

void plots_remove(plots *self, place at) {
    self->rows[row_of(at.y)] &= ~bit(column_of(at.x));
}

bool plots_find_nearest(const plots *self, place to, place *found) {
    double least = DBL_MAX;
    for (int row = 0; row < PLOT_ROWS; row++) {
        for (uint64_t left = self->rows[row]; left; left &= left - 1) {
            place at = plot_place(__builtin_ctzll(left), row);
            double squared = (at.x - to.x) * (at.x - to.x) + (at.y - to.y) * (at.y - to.y);
            if (squared < least) {
                least = squared;
                *found = at;
            }
        }
    }
    return least < DBL_MAX;
}

/* ---- On the lake ---- */

static bool is_open_water(const geography *lake, place at) {
    bool by_boat = fabs(at.x - lake->boat.x) < BOAT_REACH && at.y > lake->boat.y - BOAT_HEIGHT;
    return at.y > lake->water + SWIMMERS_LANE && at.x > BANK_MARGIN &&
           at.x < STAGE_WIDTH - BANK_MARGIN && fabs(at.x - lake->gate.x) > GLEAM_REACH && !by_boat;
}

static plots plots_of_lake(const geography *lake) {
    plots open = {0};
    for (int row = 0; row < PLOT_ROWS; row++) {
        for (int column = 0; column < PLOT_COLUMNS; column++) {
            open.rows[row] |= is_open_water(lake, plot_place(column, row)) ? bit(column) : 0;
        }
    }
    return open;
}

/* ---- In a strip ---- */

/* The grass that a strip shows, which is the middle of the stage. */
static plots plots_of_strip(void) {
    enum { FIRST_ROW = 52, LAST_ROW = 61, FIRST_COLUMN = 8, LAST_COLUMN = 56 };
    plots open = {0};
    for (int row = FIRST_ROW; row <= LAST_ROW; row++) {
        for (int column = FIRST_COLUMN + row % 2; column <= LAST_COLUMN; column += 2) {
            open.rows[row] |= bit(column);
        }
    }
    return open;
}

/* ---- On the ground ---- */

typedef struct survey {
    camera lens;
    plots open;
} survey;

/* What a part's box covers of the stage. */
typedef struct outline {
    place least, most;
    double nearest_depth, farthest_depth;
} outline;

/* Flowers grow among grass and other flowers, and a ball rolls through them. */
static bool is_in_the_way(const scene_part *part) {
    bool is_plant = part->shape == SHAPE_BLADE || part->shape == SHAPE_FLOWER;
    bool is_lawn = part->scatter && part->scatter->count >= LAWN_COUNT;
    return !is_plant && !is_lawn && !(part->object && part->object->is_body);
}

static outline outline_of(const camera *lens, const resting_part *each, double girth) {
    outline seen = {{DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX}, DBL_MAX, -DBL_MAX};
    const double *size = each->part->size;
    for (int corner = 0; corner < 8; corner++) {
        vector within = {girth * size[0] * ((corner & 1) - 0.5),
                         size[1] * ((corner >> 1 & 1) - 0.5),
                         girth * size[2] * ((corner >> 2) - 0.5)};
        vector point = vector_sum(each->rest.origin, transform_vector(&each->rest, within));
        point.y = fmax(point.y, 0);
        /* A corner behind the eye is brought just ahead of it, and taken to be below the stage. */
        double depth = camera_depth(lens, point);
        place at = camera_project(lens, vector_along(point, lens->forward, fmax(0, 0.01 - depth)));
        at.y = depth > 0.01 ? at.y : STAGE_HEIGHT;
        seen.least = (place){fmin(seen.least.x, at.x), fmin(seen.least.y, at.y)};
        seen.most = (place){fmax(seen.most.x, at.x), fmax(seen.most.y, at.y)};
        seen.nearest_depth = fmin(seen.nearest_depth, depth);
        seen.farthest_depth = fmax(seen.farthest_depth, depth);
    }
    return seen;
}

static bool outline_has(const outline *self, place at) {
    return at.x >= self->least.x - MARGIN && at.x <= self->most.x + MARGIN &&
           at.y >= self->least.y - MARGIN && at.y <= self->most.y + MARGIN;
}

/* Whether a point of the ground is under a flat part, or within `margin` metres of its edge. */
static bool lies_under(const resting_part *each, vector point, double margin) {
    vector away = vector_difference(point, each->rest.origin);
    double scale = vector_length(each->rest.x);
    const double *size = each->part->size;
    double across = vector_dot(away, each->rest.x) / scale / (scale * size[0] / 2 + margin);
    double along = vector_dot(away, each->rest.z) / scale / (scale * size[2] / 2 + margin);
    return each->part->shape == SHAPE_BOX ? fmax(fabs(across), fabs(along)) <= 1
                                          : trig_length(across, along) <= 1;
}

/* Removes the plots that a part stands on or hides. */
static void keep_off(void *context, const resting_part *each) {
    survey *self = context;
    const double *size = each->part->size;
    vector half = rest_half_extent(each);
    part_shape shape = each->part->shape;
    double top = each->rest.origin.y + half.y;
    bool is_flat = shape == SHAPE_POND || (size[1] <= FLATNESS * fmin(size[0], size[2]) &&
                                           top <= 2 * FLATNESS * fmin(half.x, half.z));
    bool is_leafy = shape == SHAPE_FERN || shape == SHAPE_BUSH || shape == SHAPE_PINE;
    outline seen = outline_of(&self->lens, each, is_leafy && !is_flat ? LEAFY_GIRTH : 1);
    bool is_nothing = shape == SHAPE_GROUP && !each->part->object;
    if (is_nothing || top < 0 || seen.farthest_depth <= 0) {
        return;
    }
    for (int row = row_of(seen.least.y - MARGIN); row <= row_of(seen.most.y + MARGIN); row++) {
        int last = self->open.rows[row] ? column_of(seen.most.x + MARGIN) : -1;
        for (int column = column_of(seen.least.x - MARGIN); column <= last; column++) {
            place at = plot_place(column, row);
            vector point;
            if (!outline_has(&seen, at) || !camera_find_level(&self->lens, at, 0, &point)) {
                continue;
            }
            double depth = camera_depth(&self->lens, point);
            double margin = MARGIN * depth / self->lens.focal;
            if (is_flat ? lies_under(each, point, margin) : depth > seen.nearest_depth - margin) {
                self->open.rows[row] &= ~bit(column);
            }
        }
    }
}

/* Every other plot, staggered, since a flower takes more room than a lantern. */
static plots plots_of_ground(const scene *from) {
    survey ground = {.lens = camera_of(from)};
    double nearest_depth = DBL_MAX;
    for (int row = PLOT_ROWS - 1; row > 0; row--) {
        vector point;
        if (camera_find_level(&ground.lens, plot_place(PLOT_COLUMNS / 2, row), 0, &point)) {
            double depth = camera_depth(&ground.lens, point);
            nearest_depth = fmin(nearest_depth, depth);
            uint64_t staggered = row % 2 ? 0xaaaaaaaaaaaaaaaaU : 0x5555555555555554U;
            ground.open.rows[row] = depth <= FARTHEST * nearest_depth ? staggered : 0;
        }
    }
    rest_visit(from, is_in_the_way, keep_off, &ground);
    return ground.open;
}

plots plots_of_scene(const scene *from) {
    if (from->view == VIEW_STRIP) {
        return plots_of_strip();
    }
    const geography *lake = geography_of(from->view);
    return lake ? plots_of_lake(lake) : plots_of_ground(from);
}
