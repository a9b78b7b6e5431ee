#include "world/actors/fireflies.h"

#include <string.h>

#include "world/engine/pointer_grid.h"

enum { SLOWEST = 18, FASTEST = 40 };
enum { LEFT = 200, RIGHT = 1400, TOP = 360, BOTTOM = 960 };

static const double WANDER_RAD_S = 3;
static const double RETURN_RAD_S = 2.5;
static const double LURE_NEAR = 30;
static const double LURE_FAR = 260;
static const double LURE_SPEED = 34;
static const double DIMMEST = 0.15;
static const double SLOWEST_BEAT_RAD_S = 0.6;
static const double FASTEST_BEAT_RAD_S = 2;

/* The beat is drawn from the very values that the wire can carry. Were omega rounded on its way,
 * a viewer's glow would drift further from ours the longer the room ran. */
enum { PHI_BITS = 8, OMEGA_STEPS = 256 };

typedef struct fireflies_settings {
    uint32_t count;
} fireflies_settings;

static const fireflies_settings DEFAULTS = {.count = 48};

static const key_rule KEYS[] = {
    {"count", KEY_WHOLE, offsetof(fireflies_settings, count), .max = 2000, .doc = "How many."},
    {0},
};

double firefly_glow(const firefly *self, double time_s) {
    double beat = fmax(0, trig_sin(self->phi_rad + self->omega_rad_s * time_s));
    return DIMMEST + (1 - DIMMEST) * beat * beat * beat;
}

static double derive_glow(const void *record, double time_s) {
    return firefly_glow(record, time_s);
}

static const state_field firefly_fields[] = {
    {"x", REAL(firefly, x, -2 * POINTER_RANGE, 2 * POINTER_RANGE), WIRE_LINEAR(1.0 / 8)},
    {"y", REAL(firefly, y, -2 * POINTER_RANGE, 2 * POINTER_RANGE), WIRE_LINEAR(1.0 / 8)},
    {"phi", REAL(firefly, phi_rad, 0, TAU), WIRE_ANGLE(PHI_BITS, PREDICT_HELD), .is_fixed = true},
    {"omega", REAL(firefly, omega_rad_s, 0, 2), WIRE_HELD(1.0 / OMEGA_STEPS), .is_fixed = true},
    {"glow", DERIVED(derive_glow)},
    {"heading", REAL(firefly, heading_rad, 0, TAU)},
    {"speed", REAL(firefly, speed, SLOWEST, FASTEST)},
    {0},
};

static const state_field swarm_fields[] = {{"random", RANDOM(fireflies, random)}, {0}};

static size_t fireflies_count(const void *settings) {
    return ((const fireflies_settings *)settings)->count;
}

static void firefly_start(firefly *self, random_source *random) {
    self->x = random_between(random, LEFT, RIGHT);
    self->y = random_between(random, TOP, BOTTOM);
    self->heading_rad = random_between(random, 0, TAU);
    self->speed = random_between(random, SLOWEST, FASTEST);
    self->phi_rad = random_below(random, 1 << PHI_BITS) * TAU / (1 << PHI_BITS);
    double omega = random_between(random, SLOWEST_BEAT_RAD_S, FASTEST_BEAT_RAD_S);
    self->omega_rad_s = ceil(omega * OMEGA_STEPS) / OMEGA_STEPS;
}

static void fireflies_start(void *state, const actor_setup *given) {
    fireflies *self = state;
    self->random = given->random;
    self->count = fireflies_count(given->settings);
    for (size_t index = 0; index < self->count; index++) {
        firefly_start(&self->rows[index], &self->random);
    }
}

static bool is_in_its_field(const firefly *self) {
    return self->x >= LEFT && self->x <= RIGHT && self->y >= TOP && self->y <= BOTTOM;
}

/* Outside its field it turns toward the middle, by the sine of the angle that it is off by. */
static double turn_back_rad_s(const firefly *self) {
    double dx = (LEFT + RIGHT) / 2.0 - self->x;
    double dy = (TOP + BOTTOM) / 2.0 - self->y;
    sine_cosine heading = trig_sincos(self->heading_rad);
    return RETURN_RAD_S * (dy * heading.cos - dx * heading.sin) / trig_length(dx, dy);
}

static void firefly_turn(firefly *self, double uniform) {
    double turn_rad_s = (uniform - 0.5) * WANDER_RAD_S;
    if (__builtin_expect(!is_in_its_field(self), false)) {
        turn_rad_s += turn_back_rad_s(self);
    }
    self->heading_rad = trig_wrap(self->heading_rad + turn_rad_s * STEP_S);
}

static void firefly_fly(firefly *self, sine_cosine heading, const pointer_grid *lures) {
    double vx = self->speed * heading.cos;
    double vy = self->speed * heading.sin;
    const pointer *lure =
        lures ? pointer_grid_nearest(lures, self->x, self->y, LURE_NEAR, LURE_FAR) : NULL;
    if (lure) {
        double pull = LURE_SPEED / trig_length(lure->x - self->x, lure->y - self->y);
        vx += (lure->x - self->x) * pull;
        vy += (lure->y - self->y) * pull;
    }
    self->x += vx * STEP_S;
    self->y += vy * STEP_S;
}

/* Their sines and cosines are the dearest thing in a quiet room, so they go a batch at a time. */
static void fireflies_step(void *state, environment *env) {
    fireflies *self = state;
    pointer_grid grid;
    pointer_grid_fill(&grid, env->pointers, env->pointer_count);
    const pointer_grid *lures = grid.count ? &grid : NULL;
    random_source random = self->random;
    trig_batch headings;
    memset(headings.angle_rad, 0, sizeof headings.angle_rad);
    for (size_t first = 0; first < self->count; first += TRIG_BATCH) {
        firefly *rows = self->rows + first;
        size_t count = self->count - first < TRIG_BATCH ? self->count - first : TRIG_BATCH;
        for (size_t i = 0; i < count; i++) {
            firefly_turn(&rows[i], random_uniform(&random));
            headings.angle_rad[i] = rows[i].heading_rad;
        }
        trig_sincos_batch(&headings);
        for (size_t i = 0; i < count; i++) {
            firefly_fly(&rows[i], (sine_cosine){headings.sin[i], headings.cos[i]}, lures);
        }
    }
    self->random = random;
}

const actor_kind fireflies_kind = {
    .cast = {.name = "fireflies",
             .doc = "Lights that gather at a pointer.",
             .views = IN_MEADOW | IN_404 | IN_STRIP | IN_FIREFLIES,
             .default_views = IN_404 | IN_STRIP | IN_FIREFLIES,
             .keys = KEYS,
             .size = sizeof(fireflies_settings),
             .defaults = &DEFAULTS},
    .layer = LAYER_AIR,
    .size = sizeof(fireflies),
    .tables = {{.name = "swarm", .fields = swarm_fields},
               {.name = "fireflies",
                .fields = firefly_fields,
                OPEN_ROWS(fireflies, rows),
                .count_rows = fireflies_count}},
    .start = fireflies_start,
    .step = fireflies_step,
};
