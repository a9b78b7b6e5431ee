/* A child pokes the opening with a stick, and loses it to the rift whenever the gate is hot. */

#include "world/actors/lake/gate.h"
#include "world/actors/lake/geography.h"
#include "world/engine/action.h"

static const double CATCHING_HEAT = 0.3;
static const double COOLED_HEAT = 0.05;
static const double SINKS_PER_S = 50;
static const double SINKS_PER_INFLOW_S = 200;
static const double CLEARANCE = 10; /* of the tip from the opening, between pokes */
static const double POKE_DEPTH = 36;
static const double POKE_S[] = {2.2, 4.5};
static const double FETCH_S = 2;

typedef enum stick_state { HELD, CAUGHT, GONE, FETCHING } stick_state;

typedef struct stick {
    const geography *lake;
    stick_state state;
    action action;
    double radius, angle_rad; /* of its tip, about the gate's centre */
    random_source random;
} stick;

static void begin(stick *self, stick_state state, double duration_s) {
    self->state = state;
    self->action = action_of(duration_s);
}

static void hold(stick *self, double depth) {
    self->radius = self->lake->gate_radius + CLEARANCE - depth;
    self->angle_rad = trig_wrap(trig_atan2(self->lake->hand.y - self->lake->gate.y,
                                           self->lake->hand.x - self->lake->gate.x));
}

static void begin_poke(stick *self) {
    begin(self, HELD, random_between(&self->random, POKE_S[0], POKE_S[1]));
    hold(self, 0);
}

static void poke(stick *self, double heat) {
    if (heat > CATCHING_HEAT) {
        begin(self, CAUGHT, 0);
    } else if (action_advance(&self->action)) {
        begin_poke(self);
    } else {
        double u = action_progress(&self->action);
        hold(self, POKE_DEPTH * (smooth(0.3, 0.55, u) - smooth(0.7, 0.9, u)));
    }
}

static void spiral_in(stick *self, const gate *rift) {
    self->radius =
        fmax(0, self->radius - (SINKS_PER_S + SINKS_PER_INFLOW_S * rift->inflow) * STEP_S);
    self->angle_rad = trig_wrap(self->angle_rad + gate_orbit_rad_s(rift, self->radius) * STEP_S);
    if (self->radius == 0) {
        begin(self, GONE, 0);
    }
}

static void stick_start(void *state, const actor_setup *given) {
    stick *self = state;
    self->lake = given->geography;
    self->random = given->random;
    begin_poke(self);
}

static void stick_step(void *state, environment *env) {
    static const gate no_gate = {0};
    stick *self = state;
    const gate *rift = environment_find(env, &gate_kind);
    rift = rift ? rift : &no_gate;
    switch (self->state) {
    case HELD:
        poke(self, rift->heat);
        break;
    case CAUGHT:
        spiral_in(self, rift);
        break;
    case GONE:
        if (rift->heat < COOLED_HEAT) {
            begin(self, FETCHING, FETCH_S);
            hold(self, 0);
        }
        break;
    case FETCHING:
        if (action_advance(&self->action)) {
            begin_poke(self);
        }
        break;
    }
}

static const char *const states[] = {"held", "caught", "gone", "fetching", NULL};

static const state_field fields[] = {
    {"state", CHOICE(stick, state, states), WIRE, .key = true},
    ACTION_FIELDS(stick, 10),
    {"radius", REAL(stick, radius, 0, 400), WIRE_LINEAR(0.125)},
    {"angle", REAL(stick, angle_rad, 0, TAU), WIRE_ANGLE(13, PREDICT_LINEAR)},
    {"random", RANDOM(stick, random)},
    {0},
};

const actor_kind stick_kind = {
    .cast = {.name = "stick",
             .doc = "The child with a stick.",
             .views = IN_404,
             .default_views = IN_404,
             .needs = "gate"},
    .layer = LAYER_SCENERY,
    .size = sizeof(stick),
    .tables = {{"stick", .fields = fields}},
    .start = stick_start,
    .step = stick_step,
};
