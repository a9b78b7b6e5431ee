#include "world/anatomy.h"

#include <stdlib.h>

#include "base/memory.h"
#include "world/geography.h"

static const input POINTER_LEAVES = {.type = INPUT_POINTER, .pointer.phase = POINTER_LEAVE};

/* Counts the rows that the scene decides, and returns the size of the struct that holds them. */
static size_t role_take_tables(role *self, const scene *from) {
    size_t size = self->actor->size;
    while (self->table_count < ACTOR_MAX_TABLES && self->actor->tables[self->table_count].members) {
        table *own = &self->tables[self->table_count];
        *own = self->actor->tables[self->table_count++];
        own->rows = own->count_rows ? own->count_rows(from) : own->rows;
        size_t end = own->offset + own->rows * own->stride;
        size = end > size ? end : size;
    }
    return size;
}

static void cast_roles(world *self, const scene *from, uint64_t seed) {
    stage *on = &self->stage;
    for (const actor *const *each = full_cast; *each; each++) {
        role part = {.actor = *each, .notes_offset = self->crowd.notes_size};
        part.state = memory_take(1, role_take_tables(&part, from));
        if (!part.actor->start(part.state, from, random_seeded(seed, part.actor->name))) {
            free(part.state);
            continue;
        }
        size_t words = (part.actor->notes_size + sizeof(double) - 1) / sizeof(double);
        self->crowd.notes_size += words * sizeof(double);
        on->roles = memory_resize(on->roles, on->role_count + 1, sizeof part);
        on->roles[on->role_count++] = part;
    }
}

world *world_create(const scene *from, uint64_t seed) {
    world *self = memory_take(1, sizeof *self);
    stage *on = &self->stage;
    on->crowd = &self->crowd;
    on->rhythms = memory_take(from->rhythm_count, sizeof *on->rhythms);
    for (; on->rhythm_count < from->rhythm_count; on->rhythm_count++) {
        on->rhythms[on->rhythm_count] = rhythm_start(&from->rhythms[on->rhythm_count]);
    }
    self->weather = weather_start(&from->weather, random_seeded(seed, "weather"));
    on->cover = weather_cover(&self->weather, 0);
    cast_roles(self, from, seed);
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
    for (size_t index = 0; index < self->stage.role_count; index++) {
        free(self->stage.roles[index].state);
    }
    free(self->stage.roles);
    free(self->stage.rhythms);
    free(self->stage.pointers);
    free(self->stage.events);
    free(self->last_events);
    free(self->exhibits);
    crowd_free(&self->crowd);
    layout_free(&self->layout);
    buffer_free(&self->geography);
    free(self);
}

/* Passes an input through the cast from front to back; NULL tells them that the viewer goes. */
static void cue_cast(world *self, viewer *from, const input *sent) {
    if (sent && sent->type == INPUT_POINTER) {
        pointer_follow(&from->pointer, &sent->pointer, self->stage.step);
    }
    for (size_t index = self->stage.role_count; index-- > 0;) {
        const role *part = &self->stage.roles[index];
        void (*hear)(void *, const cue *) = sent ? part->actor->input : part->actor->leave;
        if (hear) {
            hear(part->state, &(cue){&self->stage, from, from->notes + part->notes_offset, sent});
        }
    }
}

void world_join(world *self, uint32_t viewer_id) {
    if (viewer_id) {
        crowd_add(&self->crowd, viewer_id);
        self->stage.viewer_count = (int)self->crowd.count;
    }
}

void world_input(world *self, uint32_t viewer_id, const input *sent) {
    if (sent->type == INPUT_PING) {
        return;
    }
    viewer *from = crowd_hear(&self->crowd, viewer_id, self->stage.step);
    if (!from) {
        return;
    }
    if (sent->type == INPUT_VIEWER) {
        if (sent->viewer.reduced_motion != SWITCH_UNCHANGED) {
            from->reduced_motion = sent->viewer.reduced_motion == SWITCH_ON;
        }
        if (sent->viewer.hidden == SWITCH_ON) {
            cue_cast(self, from, &POINTER_LEAVES);
        }
    }
    cue_cast(self, from, sent);
}

void world_leave(world *self, uint32_t viewer_id) {
    viewer *from = crowd_find(&self->crowd, viewer_id);
    if (from) {
        cue_cast(self, from, &POINTER_LEAVES);
        cue_cast(self, from, NULL);
    }
    crowd_remove(&self->crowd, viewer_id);
    self->stage.viewer_count = (int)self->crowd.count;
}

/* The stage's events become the last step's, and the two lists trade memory. */
static void close_events(world *self) {
    stage *on = &self->stage;
    event *spare = self->last_events;
    size_t spare_capacity = self->last_event_capacity;
    self->last_events = on->events;
    self->last_event_count = on->event_count;
    self->last_event_capacity = on->event_capacity;
    on->events = spare;
    on->event_count = 0;
    on->event_capacity = spare_capacity;
}

void world_step(world *self) {
    stage *on = &self->stage;
    stage_advance(on);
    on->cover = weather_cover(&self->weather, on->time_s);
    for (size_t index = 0; index < on->role_count; index++) {
        const role *part = &on->roles[index];
        if (part->actor->step) {
            part->actor->step(part->state, on);
        }
    }
    close_events(self);
}

uint64_t world_step_count(const world *self) {
    return self->stage.step;
}
