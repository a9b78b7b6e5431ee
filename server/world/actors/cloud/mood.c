#include "world/actors/cloud/mood.h"

#include "world/actors/cloud/grip.h"
#include "world/math/trig.h"

static const double SULK_THROW_SPEED = 2400;
static const double SULK_HIT_SPEED = 2000;
static const double HAPPY_SPEED = 600;
static const double BOUNCE_SPEED = 60;
static const double BOUNCES_WITHIN_MS = 1500;
static const double TURN_SPEED = 400;
static const double TURN_COSINE = -0.5; /* 120 degrees */
static const double TURNS_WITHIN_MS = 1000;
static const double STROKE_SPEED = 400;
static const double STROKE_LENGTH = CLOUD_WIDTH / 2.0;

/* Returns whether this one and all that it remembers fall within `window_ms`. */
static bool streak_add(streak *self, double time_ms, double window_ms) {
    bool quick = self->count == STREAK_MEMORY &&
                 is_within_ms(fabs(time_ms - self->times_ms[STREAK_MEMORY - 1]), window_ms);
    for (int index = STREAK_MEMORY - 1; index > 0; index--) {
        self->times_ms[index] = self->times_ms[index - 1];
    }
    self->times_ms[0] = time_ms;
    self->count += self->count < STREAK_MEMORY;
    return quick;
}

void temper_grab(temper *self) {
    self->turns = (streak){0};
    self->heading = (planar){0, 0};
}

void temper_shake(temper *self, planar velocity, double t_ms) {
    double speed = trig_length(velocity.x, velocity.y);
    if (speed <= TURN_SPEED) {
        return;
    }
    planar before = self->heading;
    self->heading = velocity;
    double agreement = velocity.x * before.x + velocity.y * before.y;
    bool sharp = agreement < TURN_COSINE * speed * trig_length(before.x, before.y);
    if (sharp && streak_add(&self->turns, t_ms, TURNS_WITHIN_MS)) {
        self->dizzy_steps = DIZZY_STEPS;
    }
}

void temper_throw(temper *self, double speed) {
    if (speed > SULK_THROW_SPEED) {
        self->sulk_steps = SULK_STEPS;
    }
}

void temper_hit(temper *self, double speed, double time_s) {
    if (speed > SULK_HIT_SPEED) {
        self->sulk_steps = SULK_STEPS;
    }
    if (speed >= BOUNCE_SPEED && streak_add(&self->bounces, time_s * 1000, BOUNCES_WITHIN_MS)) {
        self->dizzy_steps = DIZZY_STEPS;
    }
}

void temper_pet(temper *self) {
    self->sulk_steps = 0;
    self->petted_steps = PETTED_STEPS;
}

void temper_step(temper *self, bool held, double speed) {
    self->mood = self->sulk_steps              ? MOOD_SULKING
                 : self->dizzy_steps           ? MOOD_DIZZY
                 : self->petted_steps          ? MOOD_PETTED
                 : held || speed > HAPPY_SPEED ? MOOD_HAPPY
                                               : MOOD_CALM;
    self->sulk_steps -= self->sulk_steps > 0;
    self->dizzy_steps -= self->dizzy_steps > 0;
    self->petted_steps -= self->petted_steps > 0;
}

bool stroke_follow(stroke *self, bool touching, planar at, double speed) {
    if (!touching) {
        *self = (stroke){0};
        return false;
    }
    bool goes_on = self->touching && speed <= STROKE_SPEED;
    double length = goes_on ? self->length + trig_length(at.x - self->at.x, at.y - self->at.y) : 0;
    bool whole = length >= STROKE_LENGTH;
    *self = (stroke){.touching = true, .at = at, .length = whole ? 0 : length};
    return whole;
}
