#include "world/engine/environment.h"

#include <string.h>

#include "base/memory.h"
#include "protocol/stream.h"

/* A still pointer sends nothing, so silence for longer than a few messages' spacing is rest. */
enum { POINTER_COAST_STEPS = 6 };

static void gather_pointers(environment *self) {
    self->pointer_count = 0;
    for (const viewer *each = TAILQ_FIRST(&self->viewers.heard);
         each && self->step <= each->heard_step + POINTER_LIVE_STEPS;
         each = TAILQ_NEXT(each, link)) {
        if (!pointer_is_live(&each->pointer, self->step)) {
            continue;
        }
        self->pointers = memory_grow(self->pointers, &self->pointer_capacity,
                                     self->pointer_count + 1, sizeof *self->pointers);
        pointer *live = &self->pointers[self->pointer_count++];
        *live = each->pointer;
        if (self->step > live->moved_step + POINTER_COAST_STEPS) {
            live->vx = live->vy = 0;
        }
    }
}

void environment_advance(environment *self) {
    self->step++;
    self->time_s = (double)self->step / STEPS_PER_SECOND;
    for (size_t index = 0; index < self->rhythm_count; index++) {
        rhythm_step(&self->rhythms[index]);
    }
    gather_pointers(self);
}

const pointer *environment_nearest_pointer(const environment *self, double x, double y,
                                           double reach) {
    const pointer *nearest = NULL;
    double least = reach * reach;
    for (size_t index = 0; index < self->pointer_count; index++) {
        const pointer *each = &self->pointers[index];
        double squared = (each->x - x) * (each->x - x) + (each->y - y) * (each->y - y);
        if (squared <= least) {
            nearest = each;
            least = squared;
        }
    }
    return nearest;
}

double environment_rhythm(const environment *self, const char *name, double x, double y) {
    for (size_t index = 0; index < self->rhythm_count; index++) {
        const rhythm *each = &self->rhythms[index];
        if (strcmp(each->name, name) == 0) {
            return rhythm_at(each, x / STAGE_UNITS_PER_METRE, -y / STAGE_UNITS_PER_METRE);
        }
    }
    return 0;
}

double environment_gust(const environment *self, double x, double y) {
    double push = 0;
    for (const actor *each = self->actors; each < self->actors + self->actor_count; each++) {
        push += each->kind->gust ? each->kind->gust(each->state, x, y) : 0;
    }
    return push;
}

bool environment_is_empty_at(const environment *self, double x, double y) {
    for (size_t index = 0; index < self->actor_count; index++) {
        const actor *each = &self->actors[index];
        if (each->kind->covers && each->kind->covers(each->state, x, y)) {
            return false;
        }
    }
    return true;
}

static bool is_partner(const environment *self, const actor *other) {
    return !other->kind->cast.many || other->ordinal == self->acting->ordinal;
}

const void *environment_find(const environment *self, const actor_kind *other) {
    for (const actor *each = self->actors; each < self->actors + self->actor_count; each++) {
        if (each->kind == other && is_partner(self, each)) {
            return each->state;
        }
    }
    return NULL;
}

bool environment_find_catcher(const environment *self, place *at) {
    for (const actor *each = self->actors; each < self->actors + self->actor_count; each++) {
        if (each->kind->catches_at && is_partner(self, each)) {
            *at = each->kind->catches_at(each->state);
            return true;
        }
    }
    return false;
}

/* Only a great crowd makes more events in one step than a frame can carry. */
void environment_emit(environment *self, event happened) {
    if (self->event_count < STREAM_MAX_EVENTS) {
        self->events = memory_grow(self->events, &self->event_capacity, self->event_count + 1,
                                   sizeof *self->events);
        happened.values[event_field_count(happened.type)] = (double)self->acting->ordinal;
        self->events[self->event_count++] = happened;
    }
}
