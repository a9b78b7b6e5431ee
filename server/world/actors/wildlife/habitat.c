#include "world/actors/wildlife/habitat.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "world/engine/environment.h"
#include "world/parts/rest.h"

/* Shares of a part's size. A shore wanders between these two. */
static const double SURELY_WATER = 0.38;
static const double SURELY_DRY = 0.52;
static const double ROUND_GIRTH = 0.8; /* how much of its box a round part is taken to fill */
static const double LEAFY_GIRTH = 0.7;
static const double BOUGH_RADIUS = 0.08; /* the least that a trunk's taper and bends leave */

/* Metres. */
static const double LOWEST_PERCH = 0.3;
static const double NARROWEST_PERCH = 0.06;
static const double BODY_HEIGHT = 0.2; /* where an animal must be seen, above its feet */
static const double EYE_HEIGHT_SHARE = 0.5;

/* Stage units. */
static const double EDGE = 120; /* animals keep this far from the stage's sides and top */
static const double PERCHES_APART = 55;
static const double PERCHES_TOGETHER = 260;
static const double BIRD_UNITS_PER_METRE = 110; /* at which a bird is seen best */
static const double LANE_BOTTOM = 940;
static const double LANE_SPACING = 22;
static const double COLUMN_WIDTH = 40;
enum { LANE_ROWS = 26, LANE_COLUMNS = 41, LONGEST_LANE = 11 /* columns */, SHORTEST_LANE = 4 };

enum { LAWN_COUNT = 200 /* so many copies are ground cover */, MOST_BLOCKS = 2048 };

/* A part that an animal may sit on, or be hidden by. */
typedef struct block {
    const scene_part *part;
    transform rest;
    vector eye;   /* in the part's own frame */
    double front; /* the least depth that it can have */
    spot perch;
    double appeal; /* of the perch; 0 if it has none */
} block;

typedef struct survey {
    camera lens;
    const char *name;
    block *blocks;
    size_t count;
} survey;

static bool is_called(const scene_part *part, const char *name) {
    return !*name || (part->name && strcmp(part->name, name) == 0);
}

static bool has_part(const scene_part *parts, size_t count, const char *name, bool is_pond) {
    for (const scene_part *part = parts; count > 0; part++, count--) {
        if ((is_called(part, name) && (!is_pond || part->shape == SHAPE_POND)) ||
            has_part(part->children, part->child_count, name, is_pond)) {
            return true;
        }
    }
    return false;
}

bool habitat_has_part(const scene *from, const char *name, bool is_pond) {
    return has_part(from->parts, from->part_count, name, is_pond);
}

/* ---- What stands in the scene ---- */

static bool is_fixture(const scene_part *part) {
    bool is_plant = part->shape == SHAPE_BLADE || part->shape == SHAPE_FLOWER;
    bool is_lawn = part->scatter && part->scatter->count >= LAWN_COUNT;
    return !is_plant && !is_lawn && !(part->object && part->object->is_body);
}

static bool is_leafy(part_shape shape) {
    return shape == SHAPE_PINE || shape == SHAPE_BUSH || shape == SHAPE_FERN;
}

static vector seen_by(const transform *rest, vector point) {
    vector away = vector_difference(point, rest->origin);
    vector along = {vector_dot(away, rest->x), vector_dot(away, rest->y),
                    vector_dot(away, rest->z)};
    return vector_scaled(along, 1 / vector_dot(rest->x, rest->x));
}

/* The middle of its top, or of the upper side of a limb that leans far over. */
static vector top_of(const resting_part *each) {
    const double *size = each->part->size;
    double scale = vector_length(each->rest.y);
    double upright = fabs(each->rest.y.y) / scale;
    bool is_limb = each->part->shape == SHAPE_TRUNK || each->part->shape == SHAPE_CYLINDER;
    if (upright > 0.85) {
        double height = each->part->shape == SHAPE_ROCK ? 0.42 : 0.5;
        return vector_along(each->rest.origin, each->rest.y,
                            copysign(height * size[1], each->rest.y.y));
    }
    double radius = each->part->shape == SHAPE_TRUNK ? BOUGH_RADIUS : 0.5;
    double rise =
        is_limb ? radius * scale * size[0] / sqrt(1 - upright * upright) : rest_half_extent(each).y;
    return vector_sum(each->rest.origin, (vector){0, rise, 0});
}

/* Birds like what is still, firm, unlit and near. One that is asked for by name need only show. */
static double appeal_of(const survey *self, const resting_part *each, vector top, spot perch) {
    const scene_part *part = each->part;
    bool is_named = false, moves = false;
    for (const resting_part *above = each; above; above = above->parent) {
        is_named |= is_called(above->part, self->name);
        moves |= above->part->animation != NULL;
    }
    vector half = rest_half_extent(each);
    bool is_fit = !moves && !is_leafy(part->shape) && part->emissive == 0 &&
                  top.y >= LOWEST_PERCH && 2 * fmax(half.x, half.z) >= NARROWEST_PERCH;
    bool shows = perch.depth > 0 && perch.at.x > EDGE && perch.at.x < STAGE_WIDTH - EDGE &&
                 perch.at.y > EDGE && perch.at.y < LANE_BOTTOM;
    if (!shows || !is_named || part->shape == SHAPE_POND || !(is_fit || *self->name)) {
        return 0;
    }
    return fmin(1, self->lens.focal / perch.depth / BIRD_UNITS_PER_METRE);
}

static void take_block(void *context, const resting_part *each) {
    survey *self = context;
    double radius = vector_length(rest_half_extent(each));
    double depth = camera_depth(&self->lens, each->rest.origin);
    double off_centre = fabs(camera_project(&self->lens, each->rest.origin).x - STAGE_WIDTH / 2.0);
    bool is_aside = depth > radius &&
                    off_centre - radius * self->lens.focal / (depth - radius) > STAGE_WIDTH / 2.0;
    if (each->part->shape == SHAPE_GROUP || is_aside || depth < -radius ||
        self->count == MOST_BLOCKS) {
        return;
    }
    vector top = top_of(each);
    spot perch = {camera_project(&self->lens, top), camera_depth(&self->lens, top)};
    self->blocks[self->count++] = (block){.part = each->part,
                                          .rest = each->rest,
                                          .eye = seen_by(&each->rest, self->lens.eye),
                                          .front = depth - radius,
                                          .perch = perch,
                                          .appeal = appeal_of(self, each, top, perch)};
}

/* The caller frees `blocks`. */
static survey survey_of(const scene *from, const char *name) {
    survey self = {camera_of(from), name, memory_take(MOST_BLOCKS, sizeof(block)), 0};
    rest_visit(from, is_fixture, take_block, &self);
    return self;
}

/* Whether the line from the eye to a point meets it, or the point is over its water. */
static bool is_in_the_way(const block *self, vector point) {
    const double *size = self->part->size;
    part_shape shape = self->part->shape;
    vector end = seen_by(&self->rest, point);
    if (shape == SHAPE_POND) {
        return point.y < self->rest.origin.y + 2 * BODY_HEIGHT &&
               trig_length(end.x / size[0], end.z / size[2]) < SURELY_DRY;
    }
    double girth = shape == SHAPE_BOX ? 1 : is_leafy(shape) ? LEAFY_GIRTH : ROUND_GIRTH;
    const double from[] = {self->eye.x, self->eye.y, self->eye.z}, to[] = {end.x, end.y, end.z};
    double enters = 0, leaves = 1;
    for (size_t axis = 0; axis < 3 && enters <= leaves; axis++) {
        double half = size[axis] / 2 * (axis == 1 ? 1 : girth);
        double way = to[axis] == from[axis] ? 1e-12 : to[axis] - from[axis];
        double one = (-half - from[axis]) / way, other = (half - from[axis]) / way;
        enters = fmax(enters, fmin(one, other));
        leaves = fmin(leaves, fmax(one, other));
    }
    return enters <= leaves;
}

/* Whether an animal would be seen there. `under` is what it sits on, or NULL. */
static bool is_open(const survey *self, spot feet, const block *under) {
    vector body = vector_along(self->lens.eye, camera_ray(&self->lens, feet.at), feet.depth);
    body.y += fmin(BODY_HEIGHT, EYE_HEIGHT_SHARE * fabs(self->lens.eye.y));
    for (const block *each = self->blocks; each < self->blocks + self->count; each++) {
        if (each != under && each->front < feet.depth && is_in_the_way(each, body)) {
            return false;
        }
    }
    return true;
}

/* ---- Open ground ---- */

typedef struct ground_map {
    double depths[LANE_ROWS];
    double fitness[LANE_ROWS]; /* 1 where an animal has the size that it is meant to */
    bool open[LANE_ROWS][LANE_COLUMNS];
} ground_map;

typedef struct run {
    int row, first, count;
    double worth;
} run;

static place map_place(int row, int column) {
    return (place){column * COLUMN_WIDTH, LANE_BOTTOM - row * LANE_SPACING};
}

static ground_map map_ground(const survey *self, stretch within, double units_per_metre) {
    ground_map map = {0};
    vector point;
    for (int row = 0; row < LANE_ROWS; row++) {
        if (!camera_find_level(&self->lens, map_place(row, LANE_COLUMNS / 2), 0, &point)) {
            break;
        }
        map.depths[row] = camera_depth(&self->lens, point);
        double size = self->lens.focal / map.depths[row] / units_per_metre;
        map.fitness[row] = fmin(size, 1 / size);
        for (int column = 0; column < LANE_COLUMNS; column++) {
            spot feet = {map_place(row, column), map.depths[row]};
            map.open[row][column] = feet.at.x >= fmax(within.from, EDGE) &&
                                    feet.at.x <= fmin(within.to, STAGE_WIDTH - EDGE) &&
                                    is_open(self, feet, NULL);
        }
    }
    return map;
}

/* Long, at a good depth, and near the middle, where a narrow screen shows it. */
static run best_run(const ground_map *map) {
    run best = {0};
    for (int row = 0; row < LANE_ROWS; row++) {
        for (int last = 0, count = 0; last < LANE_COLUMNS; last++) {
            count = map->open[row][last] ? count + (count < LONGEST_LANE) : 0;
            double off_centre = fabs((2.0 * last - count + 2) / LANE_COLUMNS - 1);
            double worth = count * map->fitness[row] * map->fitness[row] * (2 - off_centre);
            if (count >= SHORTEST_LANE && worth > best.worth) {
                best = (run){row, last - count + 1, count, worth};
            }
        }
    }
    return best;
}

static void close_around(ground_map *map, run taken) {
    for (int row = 0; row < LANE_ROWS; row++) {
        for (int i = 0; abs(row - taken.row) <= 2 && i < taken.count; i++) {
            map->open[row][taken.first + i] = false;
        }
    }
}

static lane find_lane(const survey *self, stretch within, double units_per_metre, size_t ordinal) {
    ground_map map = map_ground(self, within, units_per_metre);
    run best = best_run(&map);
    for (size_t earlier = 0; earlier < ordinal; earlier++) {
        close_around(&map, best);
        run next = best_run(&map);
        best = next.count ? next : best;
    }
    if (best.count == 0) {
        double depth = map.depths[0] > 0 ? map.depths[0] : self->lens.focal / units_per_metre;
        double middle = (within.from + within.to) / 2, half = LONGEST_LANE * COLUMN_WIDTH / 2;
        return (lane){{fmax(within.from, middle - half), fmin(within.to, middle + half)},
                      LANE_BOTTOM,
                      depth,
                      self->lens.focal / depth};
    }
    place left = map_place(best.row, best.first);
    double depth = map.depths[best.row];
    return (lane){{left.x, left.x + (best.count - 1) * COLUMN_WIDTH},
                  left.y,
                  depth,
                  self->lens.focal / depth};
}

lane habitat_find_lane(const scene *from, stretch within, double units_per_metre, size_t ordinal) {
    survey all = survey_of(from, "");
    lane found = find_lane(&all, within, units_per_metre, ordinal);
    free(all.blocks);
    return found;
}

/* ---- Perches ---- */

/* Takes the most appealing that can be seen, if possible within a hop of `near`, which may be NULL.
 * Those right beside it lose their appeal. */
static bool take_perch(survey *self, const spot *near, spot *found) {
    for (;;) {
        block *best = NULL;
        double most = 0;
        for (block *each = self->blocks; each < self->blocks + self->count; each++) {
            double away = near ? place_distance(near->at, each->perch.at) : 0;
            double worth = each->appeal / fmax(1, away / PERCHES_TOGETHER);
            if (worth > most) {
                most = worth;
                best = each;
            }
        }
        if (!best) {
            return false;
        }
        best->appeal = 0;
        if (is_open(self, best->perch, best)) {
            *found = best->perch;
            break;
        }
    }
    for (block *each = self->blocks; each < self->blocks + self->count; each++) {
        each->appeal *= place_distance(found->at, each->perch.at) >= PERCHES_APART;
    }
    return true;
}

void habitat_find_perches(const scene *from, const char *name, size_t ordinal,
                          spot perches[PERCH_COUNT]) {
    survey all = survey_of(from, name);
    size_t count = 0;
    /* Later ones take the places of earlier ones, so the last four are left. */
    for (const spot *near = NULL; count < PERCH_COUNT * (ordinal + 1); count++) {
        spot *next = &perches[count % PERCH_COUNT];
        if (!take_perch(&all, near, next)) {
            break;
        }
        near = next;
    }
    if (count > 0 && *name) {
        for (size_t i = count; i < PERCH_COUNT; i++) {
            perches[i] = perches[i - count];
        }
    } else if (count < PERCH_COUNT) {
        lane ground = find_lane(&all, (stretch){0, STAGE_WIDTH}, BIRD_UNITS_PER_METRE, ordinal);
        for (size_t i = count; i < PERCH_COUNT; i++) {
            double share = (double)i / (PERCH_COUNT - 1);
            double x = ground.along.from + share * (ground.along.to - ground.along.from);
            perches[i] = (spot){{x, ground.y}, ground.depth};
        }
    }
    free(all.blocks);
}

/* ---- Water ---- */

typedef struct pool_search {
    const camera *lens;
    const char *name;
    pool best;
    double best_size;
} pool_search;

static bool may_hold_water(const scene_part *part) {
    return has_part(part, 1, "", true);
}

static void take_pool(void *context, const resting_part *each) {
    pool_search *self = context;
    const double *size = each->part->size;
    if (each->part->shape != SHAPE_POND || !is_called(each->part, self->name)) {
        return;
    }
    double reach = SURELY_WATER * vector_length(each->rest.x);
    double turn_rad = trig_atan2(each->rest.x.z, each->rest.x.x);
    sine_cosine turn = trig_sincos(turn_rad);
    pool found = {vector_along(each->rest.origin, each->rest.y, size[1] / 2),
                  {{turn.cos, 0, turn.sin}, {-turn.sin, 0, turn.cos}},
                  {reach * size[0], reach * size[2]}};
    double depth = camera_depth(self->lens, found.centre);
    double seen = depth > 0 ? sqrt(found.radii[0] * found.radii[1]) / depth : 0;
    if (seen > self->best_size) {
        self->best = found;
        self->best_size = seen;
    }
}

pool habitat_find_pool(const scene *from, const camera *lens, const char *name) {
    pool_search search = {.lens = lens, .name = name, .best_size = -1};
    rest_visit(from, may_hold_water, take_pool, &search);
    return search.best;
}
