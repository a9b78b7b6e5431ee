/* Rotations, moves and uniform scales. They give the same bits on any machine. */
#pragma once

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

/* Where the axes and the origin go: the columns of a matrix. */
typedef struct transform {
    vector x, y, z, origin;
} transform;

static inline vector vector_sum(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector vector_scaled(vector self, double factor) {
    return (vector){self.x * factor, self.y * factor, self.z * factor};
}

static inline vector vector_difference(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double vector_dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vector_length(vector self) {
    return sqrt(vector_dot(self, self));
}

/* from + way * amount */
static inline vector vector_along(vector from, vector way, double amount) {
    return vector_sum(from, vector_scaled(way, amount));
}

vector vector_of(const double numbers[3]);
vector vector_cross(vector a, vector b);

/* Of length 1, or zero if `self` is. */
vector vector_unit(vector self);

transform transform_identity(void);
vector transform_vector(const transform *self, vector direction);

/* The unit vector that `self` turns toward `direction`. */
vector transform_direction_within(const transform *self, vector direction);

/* Each multiplies on the right, so calls come in the order in which a formula is written. */
void transform_append(transform *self, const transform *inner);
void transform_move(transform *self, vector by);
void transform_scale(transform *self, double factor);

/* About `rotation`, by its length in radians. */
void transform_turn(transform *self, vector rotation);

/* Rx Ry Rz. */
void transform_turn_euler(transform *self, vector angles_rad);
