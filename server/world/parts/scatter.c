#include "world/parts/scatter.h"

#include "world/math/trig.h"

/* 2^32 over the plastic number and over its square. Stepping by these, modulo 2^32, fills a square
 * evenly wherever one stops. */
#define STEP_U 0xc13fa9a9U
#define STEP_V 0x91e10da5U
#define JITTER 0.8 /* of the spacing so far, to hide the lattice */

enum { BIAS_POWER = 3, TRIES_PER_COPY = 32 };

typedef enum draw { DRAW_U, DRAW_V, DRAW_SIZE, DRAW_TURN, DRAW_LEAN, DRAW_HEADING, DRAW_TINT } draw;

static uint32_t hash(uint32_t key, uint32_t index) {
    uint32_t h = key + (index + 1) * 0x9e3779b9U;
    h = (h ^ h >> 16) * 0x85ebca6bU;
    h = (h ^ h >> 13) * 0xc2b2ae35U;
    return h ^ h >> 16;
}

/* From -1 to 1. */
static double spread(uint32_t key, draw which) {
    return hash(key, which) / 0x1p31 - 1;
}

static double coordinate(uint32_t start, uint32_t step, uint32_t attempt, double shake) {
    double shaken = (start + attempt * step) / 0x1p32 + 0.5 * JITTER * shake / sqrt(attempt + 1.0);
    return shaken - floor(shaken);
}

/* Takes a point of the unit square to x and z. */
static vector offset_at(const part_scatter *rule, double u, double v) {
    double depth = rule->bias > 0 ? trig_exp((1 + BIAS_POWER * rule->bias) * trig_log(v)) : v;
    if (!rule->is_ring) {
        return (vector){(u - 0.5) * rule->area[0], 0, (0.5 - depth) * rule->area[1]};
    }
    double inner = rule->ring[0], outer = rule->ring[1];
    double radius = sqrt(inner * inner + depth * (outer * outer - inner * inner));
    double angle_rad = rule->arc_rad[0] + u * (rule->arc_rad[1] - rule->arc_rad[0]);
    sine_cosine toward = trig_sincos(angle_rad);
    return (vector){radius * toward.sin, 0, -radius * toward.cos};
}

static bool is_in_clearing(const part_scatter *rule, vector place) {
    for (size_t i = 0; i < rule->clear_count; i++) {
        const double *circle = rule->clear[i];
        double dx = place.x - circle[0], dz = place.z - circle[1];
        if (dx * dx + dz * dz < circle[2] * circle[2]) {
            return true;
        }
    }
    return false;
}

/* A copy varies about the point under it at y = 0, so that what stood on the ground still does. */
static void vary(scatter_copy *copy, const struct scatter_variation *most, vector foot,
                 vector place) {
    double lean_rad = most->lean_rad * spread(copy->key, DRAW_LEAN);
    sine_cosine heading = trig_sincos(PI * spread(copy->key, DRAW_HEADING));
    transform *placement = &copy->placement;
    transform_move(placement, place);
    transform_turn(placement, (vector){lean_rad * heading.cos, 0, lean_rad * heading.sin});
    transform_turn(placement, (vector){.y = most->turn_rad * spread(copy->key, DRAW_TURN)});
    transform_scale(placement, 1 + most->size * spread(copy->key, DRAW_SIZE));
    transform_move(placement, vector_scaled(foot, -1));
    copy->tint = 1 + most->tint * spread(copy->key, DRAW_TINT);
}

bool scatter_next(scatter_cursor *self, scatter_copy *copy) {
    const part_scatter *rule = self->part->scatter;
    *copy = (scatter_copy){self->made, self->parent_key, transform_identity(), .tint = 1};
    if (!rule) {
        return self->made++ == 0;
    }
    uint32_t start_u = hash(self->parent_key, rule->seed), start_v = hash(start_u, UINT32_MAX);
    vector foot = {self->part->position[0], 0, self->part->position[2]};
    while (self->made < rule->count && self->attempt < (uint64_t)rule->count * TRIES_PER_COPY) {
        uint32_t attempt = (uint32_t)self->attempt++;
        copy->key = hash(start_u, attempt);
        double u = coordinate(start_u, STEP_U, attempt, spread(copy->key, DRAW_U));
        double v = coordinate(start_v, STEP_V, attempt, spread(copy->key, DRAW_V));
        vector place = vector_sum(foot, offset_at(rule, u, v));
        if (!is_in_clearing(rule, place)) {
            vary(copy, &rule->variation, foot, place);
            self->made++;
            return true;
        }
    }
    return false;
}
