#include "world/actors/cloud/flight.h"

#include "world/engine/environment.h"
#include "world/math/trig.h"

static const double DRAG = 1.1; /* a second */
static const double LIFT = 2;   /* a second squared */
static const double RESTITUTION = 0.6;
static const double RESTING_SPEED = 500; /* against a wall that a tilt presses it to */
static const double SETTLED_SPEED = 2;
static const double SETTLED_HEIGHT = 0.5;
static const double NUDGE_SPEED = 500;
static const double NUDGED_SPEED_LIMIT = 1500;

/* A hit at HALF_SQUASH_SPEED gives half of MOST_SQUASH. The spring's first rebound is a fifth of
 * the squash, and its second too small to see. */
static const double MOST_SQUASH = 0.55;
static const double HALF_SQUASH_SPEED = 1400;
static const double SPRING_RAD_S = 15;
static const double SPRING_DAMPING = 0.42;
static const double UNSEEN_SQUASH = 0.002;

planar planar_capped(planar vector, double limit) {
    double length = trig_length(vector.x, vector.y);
    if (length <= limit) {
        return vector;
    }
    return (planar){vector.x * limit / length, vector.y * limit / length};
}

bool flight_covers(planar centre, double x, double y) {
    return fabs(x - centre.x) <= CLOUD_WIDTH / 2.0 && fabs(y - centre.y) <= CLOUD_HEIGHT / 2.0;
}

void flight_place(flight *self, double x, double y) {
    self->at = (planar){clamp(x, CLOUD_LEFT, CLOUD_RIGHT), clamp(y, CLOUD_TOP, CLOUD_BOTTOM)};
    self->velocity = (planar){0, 0};
    self->still = true;
}

void flight_launch(flight *self, planar velocity) {
    self->velocity = velocity;
    self->still = false;
}

void flight_nudge(flight *self, planar direction) {
    planar before = self->velocity;
    planar after = {before.x + NUDGE_SPEED * direction.x, before.y + NUDGE_SPEED * direction.y};
    double limit = fmax(NUDGED_SPEED_LIMIT, trig_length(before.x, before.y));
    flight_launch(self, planar_capped(after, limit));
}

typedef struct span {
    double low, high;
    wall low_wall, high_wall;
} span;

static const span ACROSS = {CLOUD_LEFT, CLOUD_RIGHT, WALL_LEFT, WALL_RIGHT};
static const span DOWN = {CLOUD_TOP, CLOUD_BOTTOM, WALL_TOP, WALL_BOTTOM};

/* Keeps one axis within its span. Returns whether that was a hit. */
static bool rebound(double *at, double *velocity, double pull, const span *bounds, wall_hit *hit) {
    if (*at >= bounds->low && *at <= bounds->high) {
        return false;
    }
    bool low = *at < bounds->low;
    *at = low ? bounds->low : bounds->high;
    *hit = (wall_hit){low ? bounds->low_wall : bounds->high_wall, fabs(*velocity)};
    bool resting = hit->speed < RESTING_SPEED && (low ? pull < 0 : pull > 0);
    *velocity = resting ? 0 : -RESTITUTION * *velocity;
    return !resting;
}

size_t flight_step(flight *self, const planar *pull, wall_hit hits[2]) {
    if (self->still && !pull) {
        return 0;
    }
    self->still = false;
    planar *at = &self->at;
    planar *velocity = &self->velocity;
    planar force = pull ? *pull : (planar){0, (self->home.y - at->y) * LIFT};
    double kept = trig_exp(-DRAG * STEP_S);
    velocity->x = (velocity->x + force.x * STEP_S) * kept;
    velocity->y = (velocity->y + force.y * STEP_S) * kept;
    at->x += velocity->x * STEP_S;
    at->y += velocity->y * STEP_S;

    size_t count = rebound(&at->x, &velocity->x, pull ? pull->x : 0, &ACROSS, hits);
    count += rebound(&at->y, &velocity->y, pull ? pull->y : 0, &DOWN, hits + count);
    if (!pull && trig_length(velocity->x, velocity->y) < SETTLED_SPEED &&
        fabs(at->y - self->home.y) <= SETTLED_HEIGHT) {
        flight_place(self, at->x, at->y);
    }
    return count;
}

void squash_hit(squash *self, wall_hit hit) {
    double amount = MOST_SQUASH * hit.speed / (hit.speed + HALF_SQUASH_SPEED);
    if (amount > self->amount) {
        bool sideways = hit.wall == WALL_LEFT || hit.wall == WALL_RIGHT;
        *self = (squash){.amount = amount, .axis = sideways ? AXIS_X : AXIS_Y};
    }
}

void squash_step(squash *self) {
    double stiffness = SPRING_RAD_S * SPRING_RAD_S;
    double damping = 2 * SPRING_DAMPING * SPRING_RAD_S;
    self->rate -= (stiffness * self->amount + damping * self->rate) * STEP_S;
    self->amount += self->rate * STEP_S;
    if (fabs(self->amount) + fabs(self->rate) / SPRING_RAD_S < UNSEEN_SQUASH) {
        self->amount = self->rate = 0;
    }
}
