#include "world/parts/rest.h"

#include <math.h>

#include "world/parts/scatter.h"

typedef struct tour {
    rest_filter *wanted;
    rest_visitor *visit;
    void *context;
} tour;

static void visit_parts(const tour *self, const scene_part *parts, size_t count,
                        const resting_part *parent) {
    for (const scene_part *part = parts; count > 0; part++, count--) {
        if (self->wanted && !self->wanted(part)) {
            continue;
        }
        scatter_cursor copies = {.part = part, .parent_key = parent ? parent->key : 0};
        for (scatter_copy copy; scatter_next(&copies, &copy);) {
            resting_part own = {part, parent, parent ? parent->rest : transform_identity(),
                                copy.key};
            transform_append(&own.rest, &copy.placement);
            transform_move(&own.rest, vector_of(part->position));
            transform_turn_euler(&own.rest, vector_of(part->rotation_rad));
            self->visit(self->context, &own);
            visit_parts(self, part->children, part->child_count, &own);
        }
    }
}

void rest_visit(const scene *from, rest_filter *wanted, rest_visitor *visit, void *context) {
    visit_parts(&(tour){wanted, visit, context}, from->parts, from->part_count, NULL);
}

vector rest_half_extent(const resting_part *self) {
    const vector axes[] = {self->rest.x, self->rest.y, self->rest.z};
    vector half = {0};
    for (size_t i = 0; i < 3; i++) {
        vector edge = {fabs(axes[i].x), fabs(axes[i].y), fabs(axes[i].z)};
        half = vector_along(half, edge, self->part->size[i] / 2);
    }
    return half;
}
