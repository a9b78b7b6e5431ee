#include "world/actors/wildlife/gait.h"

#include "world/math/trig.h"

/* The share of a stride for which a foot is planted: one foot swings at a time. */
static const double PLANTED = 0.75;
static const double STEP_HEIGHT = 6;

/* Footprints are fixed places on the ground, a stride apart, so a planted foot cannot slide. */
static place foot_of(const geography *land, double trunk_x, int facing, int index, int end) {
    double lag = (double)index / GAIT_LEGS;
    double strides = facing * trunk_x / GAIT_STRIDE - lag;
    double whole = floor(strides);
    double swing = fmax(0, (strides - whole - PLANTED) / (1 - PLANTED));
    double print = whole + lag + PLANTED / 2 + smooth(0, 1, swing);
    double x = facing * (print * GAIT_STRIDE + end * GAIT_HALF_TRUNK);
    return (place){x, geography_ground(land, x) - 4 * STEP_HEIGHT * swing * (1 - swing)};
}

/* Two equal bones meet on the bisector of the span. Hocks and elbows both point backward. */
static place knee_of(place root, place foot, int facing) {
    double dx = foot.x - root.x;
    double dy = foot.y - root.y;
    double squared = fmax(dx * dx + dy * dy, 1e-9);
    double out = facing * sqrt(fmax(0, GAIT_BONE * GAIT_BONE / squared - 0.25));
    return (place){root.x + dx / 2 - dy * out, root.y + dy / 2 + dx * out};
}

leg gait_leg(const geography *land, place trunk, double tilt_rad, int facing, int index) {
    int end = index % 2 ? 1 : -1;
    double reach = end * facing * GAIT_HALF_TRUNK;
    sine_cosine tilt = trig_sincos(tilt_rad);
    place root = {trunk.x + reach * tilt.cos, trunk.y + reach * tilt.sin};
    place foot = foot_of(land, trunk.x, facing, index, end);
    return (leg){root, knee_of(root, foot, facing), foot};
}
