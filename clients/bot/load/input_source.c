#include "clients/bot/load/input_source.h"

#include <math.h>

enum {
    SAMPLES_PER_S = 30, /* the most messages that a browser sends */
    START_SPREAD_S = 1,
    SCRIPT_REST_S = 1,
};

/* A small loop that rides round a large ellipse: never still, and never fast enough for a gust. */
static const double CENTRE_X = 800, CENTRE_Y = 560;
static const double ELLIPSE_X = 560, ELLIPSE_Y = 320, ELLIPSE_RAD_S = 0.6;
static const double LOOP_RADIUS = 60, LOOP_RAD_S = 1.7;

/* Multiples of this, less their whole parts, fill 0 to 1 evenly however many are taken. */
static const double GOLDEN_RATIO = 0.6180339887498949;

input_source input_source_make(const tracks *script, unsigned number, double now_s) {
    /* The tracks of one copy of a script start together, as they were written to. */
    size_t copy = script->count ? number / script->count : number;
    double offset = fmod((double)copy * GOLDEN_RATIO, 1);
    return (input_source){
        .track = script->count ? &script->items[number % script->count] : NULL,
        .round_s = script->length_s + SCRIPT_REST_S,
        .start_s = now_s + offset * START_SPREAD_S,
        .offset = offset,
    };
}

static double round_start_s(const input_source *self) {
    uint64_t rounds = self->taken / self->track->count;
    return (double)rounds * self->round_s;
}

static const script_entry *next_entry(const input_source *self) {
    return &self->track->entries[self->taken % self->track->count];
}

static double elapsed_s(const input_source *self) {
    return self->track ? round_start_s(self) + next_entry(self)->at_s
                       : (double)self->taken / SAMPLES_PER_S;
}

double input_source_due_s(const input_source *self) {
    return self->start_s + elapsed_s(self);
}

static double on_grid(double position) {
    return round(position * INPUT_PER_STAGE_UNIT) / INPUT_PER_STAGE_UNIT;
}

static input wander(const input_source *self) {
    double time_s = elapsed_s(self);
    double around = 2 * M_PI * self->offset + ELLIPSE_RAD_S * time_s;
    double looping = LOOP_RAD_S * (1 + self->offset / 2) * time_s;
    return (input){
        .type = INPUT_POINTER,
        .pointer.phase = POINTER_MOVE,
        .pointer.x = on_grid(CENTRE_X + ELLIPSE_X * cos(around) + LOOP_RADIUS * cos(looping)),
        .pointer.y = on_grid(CENTRE_Y + ELLIPSE_Y * sin(around) + LOOP_RADIUS * sin(looping)),
        .pointer.t_ms = time_s * 1000,
    };
}

static input next_scripted(const input_source *self) {
    input next = next_entry(self)->sent;
    if (next.type == INPUT_POINTER) {
        next.pointer.t_ms += round_start_s(self) * 1000;
    }
    return next;
}

input input_source_take(input_source *self) {
    input next = self->track ? next_scripted(self) : wander(self);
    self->taken++;
    return next;
}
