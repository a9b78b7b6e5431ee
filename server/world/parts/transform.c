#include "world/parts/transform.h"

#include "world/math/trig.h"

vector vector_of(const double numbers[3]) {
    return (vector){numbers[0], numbers[1], numbers[2]};
}

vector vector_cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

vector vector_unit(vector self) {
    double length = vector_length(self);
    return length > 0 ? (vector){self.x / length, self.y / length, self.z / length} : self;
}

transform transform_identity(void) {
    return (transform){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};
}

vector transform_vector(const transform *self, vector direction) {
    vector flat =
        vector_sum(vector_scaled(self->x, direction.x), vector_scaled(self->y, direction.y));
    return vector_sum(flat, vector_scaled(self->z, direction.z));
}

vector transform_direction_within(const transform *self, vector direction) {
    return vector_unit((vector){vector_dot(self->x, direction), vector_dot(self->y, direction),
                                vector_dot(self->z, direction)});
}

void transform_append(transform *self, const transform *inner) {
    *self = (transform){
        transform_vector(self, inner->x),
        transform_vector(self, inner->y),
        transform_vector(self, inner->z),
        vector_sum(transform_vector(self, inner->origin), self->origin),
    };
}

void transform_move(transform *self, vector by) {
    self->origin = vector_sum(transform_vector(self, by), self->origin);
}

void transform_scale(transform *self, double factor) {
    self->x = vector_scaled(self->x, factor);
    self->y = vector_scaled(self->y, factor);
    self->z = vector_scaled(self->z, factor);
}

void transform_turn(transform *self, vector rotation) {
    double angle_rad = vector_length(rotation);
    if (angle_rad == 0) {
        return;
    }
    vector a = vector_unit(rotation);
    sine_cosine by = trig_sincos(angle_rad);
    double c = by.cos, s = by.sin, t = 1 - c;
    const transform turn = {
        .x = {t * a.x * a.x + c, t * a.x * a.y + s * a.z, t * a.x * a.z - s * a.y},
        .y = {t * a.x * a.y - s * a.z, t * a.y * a.y + c, t * a.y * a.z + s * a.x},
        .z = {t * a.x * a.z + s * a.y, t * a.y * a.z - s * a.x, t * a.z * a.z + c},
    };
    transform_append(self, &turn);
}

void transform_turn_euler(transform *self, vector angles_rad) {
    transform_turn(self, (vector){.x = angles_rad.x});
    transform_turn(self, (vector){.y = angles_rad.y});
    transform_turn(self, (vector){.z = angles_rad.z});
}
