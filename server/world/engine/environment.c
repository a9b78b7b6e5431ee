#include "world/engine/environment.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "protocol/stream.h"
#include "world/actors/gusts.h"
#include "world/engine/actor.h"
#include "world/engine/rhythm.h"
#include "world/engine/viewer_list.h"

/* A still pointer sends nothing, so silence for longer than a few messages' spacing is rest. */
enum { POINTER_COAST_STEPS = 6 };

static void gather_pointers(environment *self) {
    self->pointer_count = 0;
    for (const viewer *each = self->viewers->latest;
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
    const gusts *wind = environment_find(self, &gusts_kind);
    return wind ? gusts_push(wind, x, y) : 0;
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

static const actor *find_actor(const environment *self, const actor_kind *wanted) {
    for (size_t index = 0; index < self->actor_count; index++) {
        if (self->actors[index].kind == wanted) {
            return &self->actors[index];
        }
    }
    return NULL;
}

const void *environment_find(const environment *self, const actor_kind *other) {
    const actor *found = find_actor(self, other);
    return found ? found->state : NULL;
}

void *environment_notes(const environment *self, const actor_kind *owner, viewer *subject) {
    const actor *found = find_actor(self, owner);
    assert(found);
    return subject->notes + found->notes_offset;
}

/* Only a great crowd makes more events in one step than a frame can carry. */
void environment_emit(environment *self, event happened) {
    if (self->event_count < STREAM_MAX_EVENTS) {
        self->events = memory_grow(self->events, &self->event_capacity, self->event_count + 1,
                                   sizeof *self->events);
        self->events[self->event_count++] = happened;
    }
}
