#include "world/actors/lake/gate.h"

static const struct pull {
    double rate_deg_s, inflow;
} PULLS[] = {[GATE_IDLE] = {1.1, 0}, [GATE_HOT] = {26, 0.22}, [GATE_ENTERED] = {90, 1.8}};

static const double RATE_CLOSES_PER_S = 2.2;
static const double INFLOW_CLOSES_PER_S = 1.6;
static const double FULL_HEAT_DEG_S = 24; /* above the idle rate */
static const double WHEEL_TURNS = 64;
static const double SINK_S = 16;
enum { ENTERED_STEPS = STEPS_PER_SECOND * 8 / 10 };

typedef struct attention {
    bool pointing, focused;
    uint64_t may_enter_step;
} attention;

static const event_type gate_entered = {"gate_entered", {{"viewer", .type = FIELD_ID}}};

double gate_orbit_rad_s(const gate *self, double radius) {
    return self->rate_deg_s * RADIANS_PER_DEGREE * 180 / (radius + 90);
}

static void gate_start(void *state, const actor_setup *given) {
    gate *self = state;
    self->lake = given->geography;
    self->rate_deg_s = PULLS[GATE_IDLE].rate_deg_s;
}

/* It arrives in the end: a gap that shrank for ever would become a denormal, and slow. */
static double approach(double value, double target, double share) {
    return fabs(target - value) < 1e-12 ? target : value + (target - value) * share;
}

static void gate_step(void *state, environment *env) {
    (void)env;
    gate *self = state;
    self->mode = self->attending > 0 ? GATE_HOT : GATE_IDLE;
    if (self->entered_steps > 0) {
        self->entered_steps--;
        self->mode = GATE_ENTERED;
    }
    struct pull pull = PULLS[self->mode];
    self->rate_deg_s = approach(self->rate_deg_s, pull.rate_deg_s, RATE_CLOSES_PER_S * STEP_S);
    self->inflow = approach(self->inflow, pull.inflow, INFLOW_CLOSES_PER_S * STEP_S);
    self->heat = clamp((self->rate_deg_s - PULLS[GATE_IDLE].rate_deg_s) / FULL_HEAT_DEG_S, 0, 1);
    self->wheel_rad =
        trig_wrap(self->wheel_rad + self->rate_deg_s * RADIANS_PER_DEGREE * STEP_S / WHEEL_TURNS);
    self->sink_rad = trig_wrap(self->sink_rad + TAU * self->inflow * STEP_S / SINK_S);
}

/* Each presser needs an event of its own to go home by, but one for each entry is enough. */
static void enter(gate *self, const actor_input *given) {
    attention *notes = given->notes;
    if (given->env->step >= notes->may_enter_step) {
        notes->may_enter_step = given->env->step + ENTERED_STEPS;
        self->entered_steps = ENTERED_STEPS;
        environment_emit(given->env, (event){&gate_entered, {given->from->id}});
    }
}

static bool gate_covers(const void *state, double x, double y) {
    const gate *self = state;
    return place_distance(self->lake->gate, (place){x, y}) <= self->lake->gate_radius;
}

static void hear_pointer(gate *self, const actor_input *given) {
    attention *notes = given->notes;
    pointer *hand = &given->from->pointer;
    bool inside = hand->present && gate_covers(self, hand->x, hand->y);
    if (given->sent->pointer.phase == POINTER_DOWN && inside && !hand->taken) {
        hand->taken = true;
        notes->pointing = true;
        enter(self, given);
    }
    /* A hand that is busy with the cloud does not begin to point. */
    notes->pointing = inside && (notes->pointing || !hand->taken);
}

static bool is_attending(const attention *notes) {
    return notes->pointing || notes->focused;
}

static void gate_input(void *state, const actor_input *given) {
    gate *self = state;
    attention *notes = given->notes;
    const input *sent = given->sent;
    self->attending -= is_attending(notes);
    if (sent->type == INPUT_POINTER) {
        hear_pointer(self, given);
    } else if (sent->type == INPUT_FOCUS) {
        notes->focused = sent->focus.on;
    } else if (sent->type == INPUT_ACTIVATE) {
        enter(self, given);
    } else if (sent->type == INPUT_VIEWER && sent->viewer.hidden == SWITCH_ON) {
        notes->focused = false;
    }
    self->attending += is_attending(notes);
}

static void gate_leave(void *state, const actor_input *given) {
    gate *self = state;
    self->attending -= is_attending(given->notes);
}

/* The count is not saved, so that it cannot disagree with the viewers. */
static void gate_repair(void *state, environment *env) {
    gate *self = state;
    self->attending = 0;
    viewer *each;
    TAILQ_FOREACH(each, &env->viewers.heard, link) {
        self->attending += is_attending(environment_notes(env, each));
    }
}

static const char *const modes[] = {"idle", "hot", "entered", NULL};

static const state_field fields[] = {
    {"mode", CHOICE(gate, mode, modes), WIRE},
    {"rate", REAL(gate, rate_deg_s, 0, 90), WIRE_LINEAR(0.1)},
    {"heat", REAL(gate, heat, 0, 1), WIRE_LINEAR(1.0 / 256)},
    {"inflow", REAL(gate, inflow, 0, 1.8), WIRE_LINEAR(0.002)},
    {"wheel", REAL(gate, wheel_rad, 0, TAU), WIRE_ANGLE(20, PREDICT_LINEAR)},
    {"sink", REAL(gate, sink_rad, 0, TAU), WIRE_ANGLE(16, PREDICT_LINEAR)},
    {"entered_steps", WHOLE(gate, entered_steps, 0, ENTERED_STEPS)},
    {0},
};

static const state_field attention_fields[] = {
    {"pointing", FLAG(attention, pointing)},
    {"focused", FLAG(attention, focused)},
    {"may_enter_step", STEP(attention, may_enter_step)},
    {0},
};

const actor_kind gate_kind = {
    .cast = {.name = "gate",
             .doc = "The ring of stones that leads home.",
             .views = IN_404,
             .default_views = IN_404},
    .layer = LAYER_SCENERY,
    .size = sizeof(gate),
    .tables = {{"gate", .fields = fields}},
    .events = {&gate_entered},
    .notes_size = sizeof(attention),
    .notes = attention_fields,
    .inputs =
        TAKES(INPUT_POINTER) | TAKES(INPUT_FOCUS) | TAKES(INPUT_ACTIVATE) | TAKES(INPUT_VIEWER),
    .start = gate_start,
    .step = gate_step,
    .input = gate_input,
    .covers = gate_covers,
    .leave = gate_leave,
    .repair = gate_repair,
};
