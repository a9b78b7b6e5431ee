/* Jets and propeller planes cross the sky in straight lines. A line and a speed describe the whole
 * of a contrail, so a jet is kept until the end of its trail has gone too. */

#include "world/engine/environment.h"

typedef enum flight_kind { JET, PROPELLER, KIND_COUNT } flight_kind;

static const struct model {
    double speed, steepest;
    double top_y, bottom_y;
    double interval_s[2];
} MODELS[] = {
    [JET] = {26, 0.025, 70, 200, {55, 95}},
    [PROPELLER] = {44, 0.05, 250, 320, {50, 110}},
};

static const double SPEED_FACTOR[] = {0.9, 1.1};
static const double SHORTEST_CONTRAIL_S = 3;
static const double CONTRAIL_RANGE_S = 80;
static const double CONTRAIL_COVER[] = {0.2, 0.75};
/* From the middle of the stage to just beyond the edge of a very wide window. */
static const double SKY_HALF_WIDTH = 1360;
static const double FIRST_JET_FROM_MIDDLE = 420;
static const double FIRST_PROPELLER_S = 6;

/* A speed in whole hundredths moves by whole quanta each step, so a flight is free on the wire. */
#define SPEED_QUANTUM 0.01
#define POSITION_QUANTUM (SPEED_QUANTUM * STEP_S)

/* Enough for the slowest flights, under the longest contrails, at the shortest intervals. */
enum { MAX_FLIGHTS = 6 };

typedef struct flight {
    bool present;
    flight_kind kind;
    place at;
    double vx, vy;
    double contrail_s;
} flight;

typedef struct aircraft {
    flight flights[MAX_FLIGHTS];
    double due_s[KIND_COUNT];
    bool begun;
    random_source random;
} aircraft;

static const char *const kinds[] = {"jet", "propeller", NULL};

static const event_type departure = {"aircraft",
                                     {{"model", .type = FIELD_ENUM, .names = kinds},
                                      {"speed", .quantum = 0.01},
                                      {"climb", .quantum = 1e-5}}};

static double in_quanta(double value) {
    return floor(value / SPEED_QUANTUM) * SPEED_QUANTUM;
}

static flight plan_flight(random_source *random, flight_kind kind, double from_middle) {
    const struct model *model = &MODELS[kind];
    double speed =
        in_quanta(model->speed * random_between(random, SPEED_FACTOR[0], SPEED_FACTOR[1]) +
                  SPEED_QUANTUM / 2);
    double sink = in_quanta(speed * random_between(random, 0, model->steepest));
    double y = round(random_between(random, model->top_y, model->bottom_y));
    double heading = random_chance(random, 0.5) ? 1 : -1;
    /* It slopes toward the middle of its band, and so strays least from it. */
    bool high = y < (model->top_y + model->bottom_y) / 2;
    return (flight){.present = true,
                    .kind = kind,
                    .at = {STAGE_WIDTH / 2.0 - heading * from_middle, y},
                    .vx = heading * speed,
                    .vy = high ? sink : -sink};
}

static void launch(aircraft *self, environment *env, flight_kind kind) {
    for (size_t i = 0; i < MAX_FLIGHTS; i++) {
        flight *row = &self->flights[i];
        if (!row->present) {
            /* The first visitor finds a jet already overhead. */
            *row = plan_flight(&self->random, kind,
                               self->begun ? SKY_HALF_WIDTH : FIRST_JET_FROM_MIDDLE);
            self->begun = true;
            double speed = fabs(row->vx);
            environment_emit(env, (event){&departure, {kind, speed, -row->vy / speed}});
            return;
        }
    }
}

static void fly(flight *self, double contrail_s) {
    self->at.x += self->vx * STEP_S;
    self->at.y += self->vy * STEP_S;
    self->contrail_s = self->kind == JET ? contrail_s : 0;
    double tail_x = self->at.x - self->vx * self->contrail_s;
    if (copysign(1, self->vx) * (tail_x - STAGE_WIDTH / 2.0) > SKY_HALF_WIDTH) {
        *self = (flight){0};
    }
}

static void aircraft_start(void *state, const actor_setup *given) {
    aircraft *self = state;
    self->random = given->random;
    self->due_s[PROPELLER] = FIRST_PROPELLER_S;
}

static void aircraft_step(void *state, environment *env) {
    aircraft *self = state;
    for (flight_kind kind = JET; kind < KIND_COUNT; kind++) {
        self->due_s[kind] -= STEP_S;
        if (self->due_s[kind] <= 0) {
            const double *interval_s = MODELS[kind].interval_s;
            self->due_s[kind] = random_between(&self->random, interval_s[0], interval_s[1]);
            launch(self, env, kind);
        }
    }
    double contrail_s = SHORTEST_CONTRAIL_S +
                        CONTRAIL_RANGE_S * smooth(CONTRAIL_COVER[0], CONTRAIL_COVER[1], env->cover);
    for (size_t i = 0; i < MAX_FLIGHTS; i++) {
        if (self->flights[i].present) {
            fly(&self->flights[i], contrail_s);
        }
    }
}

/* One that hung in the air would keep its row for ever. */
static void aircraft_repair(void *state, environment *env) {
    (void)env;
    aircraft *self = state;
    for (size_t i = 0; i < MAX_FLIGHTS; i++) {
        if (fabs(self->flights[i].vx) < MODELS[JET].speed / 2) {
            self->flights[i] = (flight){0};
        }
    }
}

/* The velocity is a key: a row may pass to a new flight between two frames. */
static const state_field flight_fields[] = {
    {"kind", CHOICE(flight, kind, kinds), WIRE, .key = true},
    {"x", REAL(flight, at.x, -8192, 8192), WIRE_LINEAR(POSITION_QUANTUM)},
    {"y", REAL(flight, at.y, -1000, 1000), WIRE_LINEAR(POSITION_QUANTUM)},
    {"vx", REAL(flight, vx, -50, 50), WIRE_HELD(SPEED_QUANTUM), .key = true},
    {"vy", REAL(flight, vy, -3, 3), WIRE_HELD(SPEED_QUANTUM), .key = true},
    {"contrail", REAL(flight, contrail_s, 0, 83), SHOWN},
    {0},
};

static const state_field timetable_fields[] = {
    {"jet_due", REAL(aircraft, due_s[JET], 0, 110)},
    {"propeller_due", REAL(aircraft, due_s[PROPELLER], 0, 110)},
    {"begun", FLAG(aircraft, begun)},
    {"random", RANDOM(aircraft, random)},
    {0},
};

const actor_kind aircraft_kind = {
    .cast = {.name = "aircraft",
             .doc = "Jets and propeller planes.",
             .views = IN_MEADOW | IN_404,
             .default_views = IN_404,
             .many = true},
    .size = sizeof(aircraft),
    .tables = {{"aircraft", .fields = flight_fields, ROWS(aircraft, flights), SPARSE(flight)},
               {"timetable", .fields = timetable_fields}},
    .events = {&departure},
    .start = aircraft_start,
    .step = aircraft_step,
    .repair = aircraft_repair,
};
