#include "world/actors/objects/solid.h"

#include <math.h>

static solid_form form_of(part_shape shape) {
    switch (shape) {
    case SHAPE_SPHERE:
    case SHAPE_ROCK:
    case SHAPE_BUSH:
        return SOLID_ROUND;
    case SHAPE_CYLINDER:
    case SHAPE_CONE:
    case SHAPE_DOME:
    case SHAPE_DISC:
    case SHAPE_POND:
    case SHAPE_PINE:
    case SHAPE_FERN:
    case SHAPE_FLOWER:
    case SHAPE_TRUNK:
        return SOLID_COLUMN;
    default:
        return SOLID_BOX;
    }
}

solid solid_of(const resting_part *from) {
    const transform *rest = &from->rest;
    vector half = vector_scaled(vector_of(from->part->size), vector_length(rest->x) / 2);
    return (solid){
        .form = form_of(from->part->shape),
        .frame = {vector_unit(rest->x), vector_unit(rest->y), vector_unit(rest->z), rest->origin},
        .half = half,
        .reach = vector_length(half),
    };
}

static vector within(const solid *self, vector point) {
    vector away = vector_difference(point, self->frame.origin);
    return (vector){vector_dot(away, self->frame.x), vector_dot(away, self->frame.y),
                    vector_dot(away, self->frame.z)};
}

/* For a point that is `beyond` the faces of a box, along each of its positive axes. */
static contact corner_contact(vector beyond) {
    vector outside = {fmax(beyond.x, 0), fmax(beyond.y, 0), fmax(beyond.z, 0)};
    double distance = vector_length(outside);
    if (distance > 0) {
        return (contact){vector_unit(outside), distance};
    }
    if (beyond.y >= beyond.x && beyond.y >= beyond.z) {
        return (contact){{0, 1, 0}, beyond.y};
    }
    return beyond.x >= beyond.z ? (contact){{1, 0, 0}, beyond.x} : (contact){{0, 0, 1}, beyond.z};
}

/* A rounded box is a smaller box, and all that is within `rounding` of it. */
static contact rounded_contact(vector beyond, double rounding) {
    contact core = corner_contact(vector_along(beyond, (vector){1, 1, 1}, rounding));
    return (contact){core.normal, core.distance - rounding};
}

static contact column_contact(vector beyond, double rounding) {
    contact side = rounded_contact((vector){beyond.x, -INFINITY, beyond.z}, rounding);
    contact rim = corner_contact((vector){side.distance, beyond.y, -INFINITY});
    return (contact){vector_along((vector){.y = rim.normal.y}, side.normal, rim.normal.x),
                     rim.distance};
}

contact solid_contact(const solid *self, vector point) {
    vector at = within(self, point), half = self->half;
    vector beyond = vector_difference((vector){fabs(at.x), fabs(at.y), fabs(at.z)}, half);
    double narrowest = fmin(half.x, half.z);
    contact found = self->form == SOLID_COLUMN  ? column_contact(beyond, narrowest)
                    : self->form == SOLID_ROUND ? rounded_contact(beyond, fmin(narrowest, half.y))
                                                : corner_contact(beyond);
    vector normal = {copysign(found.normal.x, at.x), copysign(found.normal.y, at.y),
                     copysign(found.normal.z, at.z)};
    return (contact){transform_vector(&self->frame, normal), found.distance};
}

/* The stretch of a line, from 0 to 1, that may still be inside a box. */
typedef struct stretch {
    double first, last;
} stretch;

static void keep_between_faces(stretch *self, double from, double to, double half) {
    if (from == to) {
        self->last = fabs(from) <= half ? self->last : -1;
        return;
    }
    double one = (-half - from) / (to - from), other = (half - from) / (to - from);
    self->first = fmax(self->first, fmin(one, other));
    self->last = fmin(self->last, fmax(one, other));
}

bool solid_is_entered(const solid *self, vector from, vector to) {
    vector start = within(self, from), end = within(self, to), half = self->half;
    if (fabs(start.x) <= half.x && fabs(start.y) <= half.y && fabs(start.z) <= half.z) {
        return false;
    }
    stretch inside = {0, 1};
    keep_between_faces(&inside, start.x, end.x, half.x);
    keep_between_faces(&inside, start.y, end.y, half.y);
    keep_between_faces(&inside, start.z, end.z, half.z);
    return inside.first <= inside.last;
}
