/* The angles that a browser reports jump near upright and at gamma = 90 degrees. The direction of
 * down does not, so everything here is worked out from that. */
#include "world/actors/cloud/tilt.h"

#include "world/math/trig.h"

enum { IDLE_STEPS = 30 * STEPS_PER_SECOND };

static const double CHANGE_DEG = 2;
static const double ROUNDING = 1e-12;

typedef struct spatial {
    double x, y, z;
} spatial;

/* Down, in the device's frame. */
static spatial down_at(attitude held) {
    sine_cosine beta = trig_sincos(held.beta_deg * RADIANS_PER_DEGREE);
    sine_cosine gamma = trig_sincos(held.gamma_deg * RADIANS_PER_DEGREE);
    return (spatial){beta.cos * gamma.sin, -beta.sin, -beta.cos * gamma.cos};
}

static double dot(spatial one, spatial other) {
    return one.x * other.x + one.y * other.y + one.z * other.z;
}

/* The x and y of `down`, after the shortest rotation that takes `level` to (0, 0, -1). That is a
 * reflection across the plane square to their bisector, and then one that changes only z. */
static planar levelled(spatial down, spatial level) {
    spatial bisector = {level.x, level.y, level.z - 1};
    double squared = dot(bisector, bisector);
    if (squared < ROUNDING) {
        return (planar){-down.x, down.y}; /* level is face down: half a turn about y will do */
    }
    double along = 2 * dot(down, bisector) / squared;
    return (planar){down.x - along * bisector.x, down.y - along * bisector.y};
}

void tilt_follow(tilt *self, const tilt_input *sample, uint64_t step) {
    if (!sample->on) {
        *self = (tilt){0};
        return;
    }
    attitude now = {sample->beta_deg, sample->gamma_deg};
    if (!self->on) {
        *self = (tilt){.on = true, .level = now, .changed = now, .changed_step = step};
    }
    spatial down = down_at(now);
    if (dot(down, down_at(self->changed)) <= trig_cos(CHANGE_DEG * RADIANS_PER_DEGREE) + ROUNDING) {
        self->changed = now;
        self->changed_step = step;
    }
    self->sampled_step = step;

    planar slope = levelled(down, down_at(self->level));
    double a = slope.x;
    double b = -slope.y;
    sine_cosine screen = trig_sincos(sample->angle_deg * RADIANS_PER_DEGREE);
    self->pull = (planar){TILT_PULL * (a * screen.cos + b * screen.sin),
                          TILT_PULL * (-a * screen.sin + b * screen.cos)};
}

bool tilt_counts(const tilt *self, uint64_t step) {
    return self->on && step <= self->sampled_step + TILT_SILENCE_STEPS &&
           step <= self->changed_step + IDLE_STEPS;
}
