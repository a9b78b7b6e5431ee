#include "world/math/trig.h"

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A constant in pieces, so that a whole multiple of a leading piece is exact (Cody and Waite). */
static const double HALF_PI_PIECES[] = {0x1.921f8p+0, 0x1.aa22p-19, 0x1.68c234c4c6629p-39};
static const double LOG_2_PIECES[] = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
static const double EXACT_REDUCTION_RAD = 5e10; /* under 2^35 quarter turns */
static const double ROUNDER = 0x1.8p52;         /* a sum with this keeps no fraction */
static const double ROOT_HALF = 0.70710678118654752440;
static const double TAN_SIXTEENTH_TURN = 0.41421356237309504880;

/* Taylor's series, within an eighth of a turn. The terms are paired so that they can overlap. */
static inline sine_cosine near_zero(double x) {
    double x2 = x * x;
    double x4 = x2 * x2;
    double x8 = x4 * x4;
    double odd = (-1.0 / 6 + x2 * (1.0 / 120)) + x4 * (-1.0 / 5040 + x2 * (1.0 / 362880)) +
                 x8 * ((-1.0 / 39916800 + x2 * (1.0 / 6227020800)) + x4 * (-1.0 / 1307674368000));
    double even = (-1.0 / 2 + x2 * (1.0 / 24)) + x4 * (-1.0 / 720 + x2 * (1.0 / 40320)) +
                  x8 * ((-1.0 / 3628800 + x2 * (1.0 / 479001600)) +
                        x4 * (-1.0 / 87178291200 + x2 * (1.0 / 20922789888000)));
    return (sine_cosine){x + x * x2 * odd, 1 + x2 * even};
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* It has no branch, so that a compiler can work out several at once. */
static inline sine_cosine reduced(double angle_rad) {
    double shifted = angle_rad * (2 / PI) + ROUNDER;
    double quarters = shifted - ROUNDER;
    uint64_t count = bits_of(shifted); /* its low bits are those of `quarters` */
    sine_cosine rest = near_zero(angle_rad - quarters * HALF_PI_PIECES[0] -
                                 quarters * HALF_PI_PIECES[1] - quarters * HALF_PI_PIECES[2]);

    /* Each quarter turn makes the cosine the sine, and the sine minus the cosine. */
    uint64_t swap = (bits_of(rest.sin) ^ bits_of(rest.cos)) & -(count & 1);
    return (sine_cosine){double_of(bits_of(rest.sin) ^ swap ^ (count & 2) << 62),
                         double_of(bits_of(rest.cos) ^ swap ^ ((count + 1) & 2) << 62)};
}

sine_cosine trig_sincos(double angle_rad) {
    return reduced(fabs(angle_rad) > EXACT_REDUCTION_RAD ? fmod(angle_rad, TAU) : angle_rad);
}

void trig_sincos_batch(trig_batch *self) {
    for (size_t i = 0; i < TRIG_BATCH; i++) {
        sine_cosine both = reduced(self->angle_rad[i]);
        self->sin[i] = both.sin;
        self->cos[i] = both.cos;
    }
}

double trig_sin(double angle_rad) {
    return trig_sincos(angle_rad).sin;
}

double trig_cos(double angle_rad) {
    return trig_sincos(angle_rad).cos;
}

/* 1 + x / 3 + x^2 / 5 + ..., the series of both the arctangent and the logarithm. */
static double odd_reciprocals(double x, int terms) {
    double sum = 0;
    for (int term = terms - 1; term >= 0; term--) {
        sum = sum * x + 1.0 / (2 * term + 1);
    }
    return sum;
}

/* For a ratio from 0 to 1. */
static double arctangent(double ratio) {
    bool far = ratio > TAN_SIXTEENTH_TURN;
    double x = far ? (ratio - 1) / (ratio + 1) : ratio;
    return (far ? PI / 4 : 0) + x * odd_reciprocals(-x * x, 20);
}

double trig_atan2(double y, double x) {
    if (x == 0 && y == 0) {
        return 0;
    }
    double angle = fabs(y) > fabs(x) ? PI / 2 - arctangent(fabs(x / y)) : arctangent(fabs(y / x));
    return copysign(x < 0 ? PI - angle : angle, y);
}

double trig_exp(double x) {
    x = clamp(x, -700, 700);
    double doublings = round(x / LOG_2_PIECES[0]);
    double rest = x - doublings * LOG_2_PIECES[0] - doublings * LOG_2_PIECES[1];
    double sum = 1;
    for (int term = 13; term > 0; term--) {
        sum = 1 + sum * (rest / term);
    }
    return ldexp(sum, (int)doublings);
}

double trig_log(double x) {
    int doublings;
    double rest = frexp(clamp(x, DBL_MIN, DBL_MAX), &doublings);
    if (rest < ROOT_HALF) {
        rest *= 2;
        doublings--;
    }
    double ratio = (rest - 1) / (rest + 1);
    double log_rest = 2 * ratio * odd_reciprocals(ratio * ratio, 11);
    return doublings * LOG_2_PIECES[0] + (log_rest + doublings * LOG_2_PIECES[1]);
}

double trig_wrap_far(double angle_rad) {
    double wrapped = fmod(angle_rad, TAU);
    wrapped += wrapped < 0 ? TAU : 0;
    return wrapped < TAU ? wrapped : 0;
}
