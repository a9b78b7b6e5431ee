#include "world/actors/cloud/grip.h"

#include "world/math/trig.h"

static const double THROW_WINDOW_MS = 80;
static const double THROW_LEAST_MS = 16;
static const double THROW_SPEED_LIMIT = 3200;
static const double PAT_MS = 250;
static const double PAT_DISTANCE = 8;

static bool strays(const grip *self, const pointer_input *sample) {
    return trig_length(sample->x - self->down.at.x, sample->y - self->down.at.y) > PAT_DISTANCE;
}

void grip_take(grip *self, const pointer_input *down, planar centre) {
    *self = (grip){.offset = {centre.x - down->x, centre.y - down->y},
                   .down = {{down->x, down->y}, down->t_ms}};
    grip_move(self, down);
}

void grip_move(grip *self, const pointer_input *move) {
    self->strayed = self->strayed || strays(self, move);
    self->samples[self->next] = (grip_sample){{move->x, move->y}, move->t_ms};
    self->next = (self->next + 1) % GRIP_SAMPLES;
    self->count += self->count < GRIP_SAMPLES;
}

bool grip_is_pat(const grip *self, const pointer_input *up) {
    return !self->strayed && !strays(self, up) &&
           is_within_ms(fabs(up->t_ms - self->down.t_ms), PAT_MS);
}

bool grip_throw(const grip *self, const pointer_input *up, planar *velocity) {
    const grip_sample *first = NULL;
    const grip_sample *last = NULL;
    for (int back = self->count; back > 0; back--) {
        const grip_sample *each = &self->samples[(self->next + GRIP_SAMPLES - back) % GRIP_SAMPLES];
        if (is_within_ms(up->t_ms - each->t_ms, THROW_WINDOW_MS)) {
            first = first ? first : each;
            last = each;
        }
    }
    if (first == last) {
        return false;
    }
    double apart_ms = fmax(THROW_LEAST_MS, last->t_ms - first->t_ms);
    planar unlimited = {(last->at.x - first->at.x) * 1000 / apart_ms,
                        (last->at.y - first->at.y) * 1000 / apart_ms};
    *velocity = planar_capped(unlimited, THROW_SPEED_LIMIT);
    return true;
}
