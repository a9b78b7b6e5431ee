#include "world/stage.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "protocol/stream.h"
#include "world/actor.h"
#include "world/actors/gusts.h"
#include "world/crowd.h"
#include "world/rhythm.h"

/* A still pointer sends nothing, so silence for longer than a few messages' spacing is rest. */
enum { POINTER_COAST_STEPS = 6 };

static void gather_pointers(stage *self) {
    self->pointer_count = 0;
    for (const viewer *each = self->crowd->latest;
         each && self->step <= each->heard_step + POINTER_LIVE_STEPS; each = each->earlier) {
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

void stage_advance(stage *self) {
    self->step++;
    self->time_s = (double)self->step / STEPS_PER_SECOND;
    for (size_t index = 0; index < self->rhythm_count; index++) {
        rhythm_step(&self->rhythms[index]);
    }
    gather_pointers(self);
}

const pointer *stage_nearest_pointer(const stage *self, double x, double y, double reach) {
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

double stage_rhythm(const stage *self, const char *name, double x, double y) {
    for (size_t index = 0; index < self->rhythm_count; index++) {
        const rhythm *each = &self->rhythms[index];
        if (strcmp(each->name, name) == 0) {
            return rhythm_at(each, x / STAGE_UNITS_PER_METRE, -y / STAGE_UNITS_PER_METRE);
        }
    }
    return 0;
}

double stage_gust(const stage *self, double x, double y) {
    const gusts *wind = stage_find(self, &gusts_actor);
    return wind ? gusts_push(wind, x, y) : 0;
}

bool stage_is_empty_at(const stage *self, double x, double y) {
    for (size_t index = 0; index < self->role_count; index++) {
        const role *each = &self->roles[index];
        if (each->actor->covers && each->actor->covers(each->state, x, y)) {
            return false;
        }
    }
    return true;
}

static const role *find_role(const stage *self, const actor *wanted) {
    for (size_t index = 0; index < self->role_count; index++) {
        if (self->roles[index].actor == wanted) {
            return &self->roles[index];
        }
    }
    return NULL;
}

const void *stage_find(const stage *self, const actor *other) {
    const role *found = find_role(self, other);
    return found ? found->state : NULL;
}

void *stage_notes(const stage *self, const actor *owner, viewer *subject) {
    const role *found = find_role(self, owner);
    assert(found);
    return subject->notes + found->notes_offset;
}

/* Only a great crowd makes more events in one step than a frame can carry. */
void stage_emit(stage *self, event happened) {
    if (self->event_count < STREAM_MAX_EVENTS) {
        self->events = memory_grow(self->events, &self->event_capacity, self->event_count + 1,
                                   sizeof *self->events);
        self->events[self->event_count++] = happened;
    }
}
