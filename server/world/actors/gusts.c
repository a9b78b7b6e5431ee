#include "world/actors/gusts.h"

enum {
    LIFE_STEPS = 3 * STEPS_PER_SECOND,
    SWELL_STEPS = STEPS_PER_SECOND / 4,
    PAUSE_STEPS = STEPS_PER_SECOND, /* between one viewer's gusts */
    FIRST_RADIUS = 200,
    LAST_RADIUS = 380,
};

static const double SWEEP_SPEED = 900;
static const double FULL_SWEEP_SPEED = 1500; /* this or more gives a strength of 1 */
static const double TRAVEL_SPEED = 420;

typedef struct sweeper {
    uint64_t ready_step;
} sweeper;

static const state_field gust_fields[] = {
    {"x", REAL(gust, x, -2 * POINTER_RANGE, 2 * POINTER_RANGE), WIRE_LINEAR(1)},
    {"y", REAL(gust, y, -2 * POINTER_RANGE, 2 * POINTER_RANGE), WIRE_LINEAR(1)},
    {"heading", REAL(gust, heading_rad, 0, TAU), WIRE_ANGLE(10, PREDICT_HELD), .key = true},
    {"strength", REAL(gust, strength, 0, 1), WIRE_LINEAR(1.0 / 256)},
    {"radius", REAL(gust, radius, FIRST_RADIUS, LAST_RADIUS), WIRE_LINEAR(1)},
    {"peak", REAL(gust, peak, 0, 1)},
    {"age", WHOLE(gust, age_steps, 0, LIFE_STEPS)},
    {0},
};

static const state_field sweeper_fields[] = {{"ready_step", STEP(sweeper, ready_step)}, {0}};

double gust_at(const gust *self, double x, double y) {
    double squared = (x - self->x) * (x - self->x) + (y - self->y) * (y - self->y);
    double nearness = 1 - squared / (self->radius * self->radius);
    return nearness > 0 ? self->strength * nearness * nearness : 0;
}

/* The sum of what is felt there, toward +x. */
static double gusts_push(const void *state, double x, double y) {
    const gusts *self = state;
    double push = 0;
    for (const gust *each = self->rows; each < self->rows + GUSTS_MAX; each++) {
        if (each->present) {
            push += gust_at(each, x, y) * trig_cos(each->heading_rad);
        }
    }
    return push;
}

static void gusts_start(void *state, const actor_setup *given) {
    (void)given;
    gusts *self = state;
    for (gust *each = self->rows; each < self->rows + GUSTS_MAX; each++) {
        each->radius = FIRST_RADIUS;
    }
}

static void gust_step(gust *self) {
    if (self->age_steps == LIFE_STEPS) {
        self->present = false;
        return;
    }
    self->age_steps++;
    sine_cosine toward = trig_sincos(self->heading_rad);
    self->x += TRAVEL_SPEED * STEP_S * toward.cos;
    self->y += TRAVEL_SPEED * STEP_S * toward.sin;

    double spent = (double)self->age_steps / LIFE_STEPS;
    double swell = fmin(1, (double)self->age_steps / SWELL_STEPS);
    self->strength = self->peak * swell * (1 - smooth(0, 1, spent));
    self->radius = FIRST_RADIUS + (LAST_RADIUS - FIRST_RADIUS) * spent;
}

static void gusts_step(void *state, environment *env) {
    (void)env;
    gusts *self = state;
    for (gust *each = self->rows; each < self->rows + GUSTS_MAX; each++) {
        if (each->present) {
            gust_step(each);
        }
    }
}

static gust *find_vacancy(gusts *self) {
    for (gust *each = self->rows; each < self->rows + GUSTS_MAX; each++) {
        if (!each->present) {
            return each;
        }
    }
    return NULL;
}

void gusts_raise(environment *env, place at, double heading_rad, double peak) {
    gust *vacancy = find_vacancy((gusts *)environment_find(env, &gusts_kind));
    if (vacancy) {
        *vacancy = (gust){.present = true,
                          .x = at.x,
                          .y = at.y,
                          .heading_rad = trig_wrap(heading_rad),
                          .radius = FIRST_RADIUS,
                          .peak = peak};
    }
}

static void gusts_input(void *state, const actor_input *given) {
    const pointer *hand = &given->from->pointer;
    sweeper *notes = given->notes;
    if (given->sent->pointer.phase != POINTER_MOVE || hand->taken ||
        given->env->step < notes->ready_step) {
        return;
    }
    double speed = trig_length(hand->vx, hand->vy);
    if (speed > SWEEP_SPEED && find_vacancy(state) &&
        environment_is_empty_at(given->env, hand->x, hand->y)) {
        gusts_raise(given->env, (place){hand->x, hand->y}, trig_atan2(hand->vy, hand->vx),
                    fmin(1, speed / FULL_SWEEP_SPEED));
        notes->ready_step = given->env->step + PAUSE_STEPS;
    }
}

const actor_kind gusts_kind = {
    .cast = {.name = "gusts"},
    .layer = LAYER_AIR,
    .size = sizeof(gusts),
    .tables = {{.name = "gusts", .fields = gust_fields, ROWS(gusts, rows), SPARSE(gust)}},
    .notes_size = sizeof(sweeper),
    .notes = sweeper_fields,
    .inputs = TAKES(INPUT_POINTER),
    .start = gusts_start,
    .step = gusts_step,
    .input = gusts_input,
    .gust = gusts_push,
};
