#include "world/world.h"
#include "world/world_internal.h"

#include <stdlib.h>

#include "base/memory.h"
#include "world/engine/geography.h"

static const input POINTER_LEAVES = {.type = INPUT_POINTER, .pointer.phase = POINTER_LEAVE};

/* Counts the rows that the scene decides, and returns the size of the struct that holds them. */
static size_t actor_take_tables(actor *self, const scene *from) {
    size_t size = self->kind->size;
    while (self->table_count < ACTOR_MAX_TABLES && self->kind->tables[self->table_count].fields) {
        state_table *own = &self->tables[self->table_count];
        *own = self->kind->tables[self->table_count++];
        own->rows = own->count_rows ? own->count_rows(from) : own->rows;
        size_t end = own->offset + own->rows * own->stride;
        size = end > size ? end : size;
    }
    return size;
}

static void cast_actors(world *self, const scene *from, uint64_t seed) {
    environment *env = &self->env;
    for (const actor_kind *const *each = ACTOR_KINDS; *each; each++) {
        actor part = {.kind = *each, .notes_offset = self->viewers.notes_size};
        part.state = memory_take(1, actor_take_tables(&part, from));
        if (!part.kind->start(part.state, from, random_seeded(seed, part.kind->name))) {
            free(part.state);
            continue;
        }
        size_t words = (part.kind->notes_size + sizeof(double) - 1) / sizeof(double);
        self->viewers.notes_size += words * sizeof(double);
        env->actors = memory_resize(env->actors, env->actor_count + 1, sizeof part);
        env->actors[env->actor_count++] = part;
    }
}

world *world_create(const scene *from, uint64_t seed) {
    world *self = memory_take(1, sizeof *self);
    environment *env = &self->env;
    env->viewers = &self->viewers;
    env->rhythms = memory_take(from->rhythm_count, sizeof *env->rhythms);
    for (; env->rhythm_count < from->rhythm_count; env->rhythm_count++) {
        env->rhythms[env->rhythm_count] = rhythm_start(&from->rhythms[env->rhythm_count]);
    }
    self->weather = weather_start(&from->weather, random_seeded(seed, "weather"));
    env->cover = weather_cover(&self->weather, 0);
    cast_actors(self, from, seed);
    world_lay_out(self);
    if (from->view == VIEW_404) {
        geography_write(from, &self->geography);
    } else {
        buffer_add_text(&self->geography, "null");
    }
    return self;
}

void world_destroy(world *self) {
    if (!self) {
        return;
    }
    for (size_t index = 0; index < self->env.actor_count; index++) {
        free(self->env.actors[index].state);
    }
    free(self->env.actors);
    free(self->env.rhythms);
    free(self->env.pointers);
    free(self->env.events);
    free(self->last_events);
    free(self->shown_tables);
    viewer_list_free(&self->viewers);
    layout_free(&self->layout);
    buffer_free(&self->geography);
    free(self);
}

/* Passes an input through the cast from front to back; NULL tells them that the viewer goes. */
static void deliver(world *self, viewer *from, const input *sent) {
    if (sent && sent->type == INPUT_POINTER) {
        pointer_follow(&from->pointer, &sent->pointer, self->env.step);
    }
    for (size_t index = self->env.actor_count; index-- > 0;) {
        const actor *part = &self->env.actors[index];
        void (*hear)(void *, const actor_input *) = sent ? part->kind->input : part->kind->leave;
        if (hear) {
            hear(part->state,
                 &(actor_input){&self->env, from, from->notes + part->notes_offset, sent});
        }
    }
}

void world_join(world *self, uint32_t viewer_id) {
    if (viewer_id) {
        viewer_list_add(&self->viewers, viewer_id);
        self->env.viewer_count = (int)self->viewers.count;
    }
}

void world_input(world *self, uint32_t viewer_id, const input *sent) {
    if (sent->type == INPUT_PING) {
        return;
    }
    viewer *from = viewer_list_hear(&self->viewers, viewer_id, self->env.step);
    if (!from) {
        return;
    }
    if (sent->type == INPUT_VIEWER) {
        if (sent->viewer.reduced_motion != SWITCH_UNCHANGED) {
            from->reduced_motion = sent->viewer.reduced_motion == SWITCH_ON;
        }
        if (sent->viewer.hidden == SWITCH_ON) {
            deliver(self, from, &POINTER_LEAVES);
        }
    }
    deliver(self, from, sent);
}

void world_leave(world *self, uint32_t viewer_id) {
    viewer *from = viewer_list_find(&self->viewers, viewer_id);
    if (from) {
        deliver(self, from, &POINTER_LEAVES);
        deliver(self, from, NULL);
    }
    viewer_list_remove(&self->viewers, viewer_id);
    self->env.viewer_count = (int)self->viewers.count;
}

/* The stage's events become the last step's, and the two lists trade memory. */
static void close_events(world *self) {
    environment *env = &self->env;
    event *spare = self->last_events;
    size_t spare_capacity = self->last_event_capacity;
    self->last_events = env->events;
    self->last_event_count = env->event_count;
    self->last_event_capacity = env->event_capacity;
    env->events = spare;
    env->event_count = 0;
    env->event_capacity = spare_capacity;
}

void world_step(world *self) {
    environment *env = &self->env;
    environment_advance(env);
    env->cover = weather_cover(&self->weather, env->time_s);
    for (size_t index = 0; index < env->actor_count; index++) {
        const actor *part = &env->actors[index];
        if (part->kind->step) {
            part->kind->step(part->state, env);
        }
    }
    close_events(self);
}

uint64_t world_step_count(const world *self) {
    return self->env.step;
}
