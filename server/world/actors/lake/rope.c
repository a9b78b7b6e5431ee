/* The rope under the keystone: a driven, damped pendulum, which the gate's heat pays out. */

#include "world/actors/lake/gate.h"
#include "world/actors/lake/geography.h"

static const double COLD_LENGTH = 132;
static const double HEAT_LENGTH = 56;
static const double LENGTH_CLOSES_PER_S = 1.5;
static const double GRAVITY = 400;
static const double DAMPING_PER_S = 0.35;
static const double BREEZE_RAD_S2 = 0.45;
static const double DRIVE_RAD_S2 = 5;
static const double DRIVE_RAD_S = 2.4;
static const double WIDEST_RAD = 1.1;

typedef struct rope {
    const geography *lake;
    double angle_rad; /* from plumb, positive to the right */
    double rate_rad_s;
    double length;
    double breeze_rad_s2;
} rope;

static void rope_start(void *state, const actor_setup *given) {
    rope *self = state;
    self->lake = given->geography;
    self->length = COLD_LENGTH;
}

static void rope_step(void *state, environment *env) {
    rope *self = state;
    const gate *rift = environment_find(env, &gate_kind);
    double heat = rift ? rift->heat : 0;
    self->length +=
        (COLD_LENGTH + HEAT_LENGTH * heat - self->length) * LENGTH_CLOSES_PER_S * STEP_S;
    self->breeze_rad_s2 = BREEZE_RAD_S2 * environment_rhythm(env, "breeze", self->lake->anchor.x,
                                                             self->lake->anchor.y) +
                          environment_gust(env, self->lake->anchor.x, self->lake->anchor.y);

    double push = -GRAVITY / self->length * trig_sin(self->angle_rad) -
                  DAMPING_PER_S * self->rate_rad_s + self->breeze_rad_s2 +
                  DRIVE_RAD_S2 * heat * trig_sin(DRIVE_RAD_S * env->time_s);
    self->rate_rad_s += push * STEP_S;
    self->angle_rad += self->rate_rad_s * STEP_S;

    if (fabs(self->angle_rad) >= WIDEST_RAD) {
        self->angle_rad = copysign(WIDEST_RAD, self->angle_rad);
        if (self->rate_rad_s * self->angle_rad > 0) {
            self->rate_rad_s = 0;
        }
    }
}

static const state_field fields[] = {
    {"angle", REAL(rope, angle_rad, -1.1, 1.1), WIRE_LINEAR(0.001)},
    {"rate", REAL(rope, rate_rad_s, -20, 20), WIRE_LINEAR(0.01)},
    {"length", REAL(rope, length, 132, 188), WIRE_LINEAR(0.1)},
    {"breeze", REAL(rope, breeze_rad_s2, -10, 10), WIRE_LINEAR(0.005)},
    {0},
};

const actor_kind rope_kind = {
    .cast = {.name = "rope",
             .doc = "The rope.",
             .views = IN_404,
             .default_views = IN_404,
             .needs = "gate"},
    .layer = LAYER_SCENERY,
    .size = sizeof(rope),
    .tables = {{"rope", .fields = fields}},
    .start = rope_start,
    .step = rope_step,
};
