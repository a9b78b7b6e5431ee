/* The elementary functions, built from operations that IEEE 754 rounds exactly, because no two C
 * libraries agree on the last bit of theirs. Of <math.h>, a step may use only what is exact: sqrt,
 * fabs, floor, round, fmod, fmin, fmax and copysign; not hypot or pow.
 *
 * Each is within a few units in the last place, and gives a finite result for a finite argument. */
#pragma once

#include <math.h>

#define PI 3.14159265358979323846
#define TAU (2 * PI)
#define RADIANS_PER_DEGREE (PI / 180)

typedef struct sine_cosine {
    double sin, cos;
} sine_cosine;

/* Accurate to 5e10 radians, which is centuries of any motion here; beyond, only within [-1, 1]. */
sine_cosine trig_sincos(double angle_rad);
double trig_sin(double angle_rad);
double trig_cos(double angle_rad);

enum { TRIG_BATCH = 16 };

typedef struct trig_batch {
    double angle_rad[TRIG_BATCH]; /* each within 5e10 */
    double sin[TRIG_BATCH], cos[TRIG_BATCH];
} trig_batch;

/* The bits that trig_sincos gives, in under half the time. */
void trig_sincos_batch(trig_batch *self);

/* From -pi to pi; 0 at the origin. */
double trig_atan2(double y, double x);

/* `x` is held within +-700. */
double trig_exp(double x);

/* `x` is held at or above the least normal number. */
double trig_log(double x);

/* The same angle in [0, 2 pi). */
double trig_wrap_far(double angle_rad);

/* That, and quickly if it is there already. */
static inline double trig_wrap(double angle_rad) {
    return __builtin_expect(angle_rad >= 0 && angle_rad < TAU, 1) ? angle_rad
                                                                  : trig_wrap_far(angle_rad);
}

static inline double trig_length(double x, double y) {
    return sqrt(x * x + y * y);
}

/* A NaN becomes `low`. */
static inline double clamp(double value, double low, double high) {
    return value > high ? high : value > low ? value : low;
}

/* The clamped smoothstep: from 0 to 1 as `x` goes from `low` to `high`. */
static inline double smooth(double low, double high, double x) {
    double u = clamp((x - low) / (high - low), 0, 1);
    return u * u * (3 - 2 * u);
}
