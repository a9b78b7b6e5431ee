#include "world/world.h"
#include "world/world_internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/date.h"
#include "base/memory.h"
#include "world/actor_kinds.h"
#include "world/actors/lake/geography.h"

/* Of an actor whose tables frames seldom read, only the first members are prefetched. */
enum { MOST_PREFETCHED_BYTES = 2560, PREFETCHED_IF_COUNTED = 128 };

static const input POINTER_LEAVES = {.type = INPUT_POINTER, .pointer.phase = POINTER_LEAVE};

/* Counts the rows that the settings decide, and returns the size of the struct that holds them. */
static size_t actor_take_tables(actor *self, const actor_setup *given) {
    size_t size = self->kind->size;
    while (self->table_count < ACTOR_MAX_TABLES && self->kind->tables[self->table_count].fields) {
        self->table_count++;
    }
    self->tables = memory_take(self->table_count, sizeof *self->tables);
    for (size_t index = 0; index < self->table_count; index++) {
        state_table *own = &self->tables[index];
        *own = self->kind->tables[index];
        own->rows = own->count_rows ? own->count_rows(given->settings) : own->rows;
        own->fields = own->choose_fields ? own->choose_fields(given->scene) : own->fields;
        size_t end = own->offset + own->rows * own->stride;
        size = end > size ? end : size;
    }
    return size;
}

static size_t size_to_prefetch(const actor *self, size_t size) {
    size_t most = self->kind->made_tables ? PREFETCHED_IF_COUNTED : MOST_PREFETCHED_BYTES;
    for (size_t index = 0; index < self->table_count; index++) {
        most = self->tables[index].is_counted ? PREFETCHED_IF_COUNTED : most;
    }
    return size < most ? size : most;
}

static void add_actor(const actor_kind *kind, const char *name, actor_setup setup, uint64_t seed) {
    environment *env = setup.env;
    actor *added = &env->actors[env->actor_count++];
    *added = (actor){.kind = kind, .notes_offset = env->viewers.notes_size};
    snprintf(added->name, sizeof added->name, "%s",
             kind->cast.state_name ? kind->cast.state_name : name);
    added->ordinal = added > env->actors && added[-1].kind == kind ? added[-1].ordinal + 1 : 0;
    size_t size = actor_take_tables(added, &setup);
    added->state = memory_take(1, size);
    added->prefetched_size = size_to_prefetch(added, size);
    size_t words = (kind->notes_size + sizeof(double) - 1) / sizeof(double);
    env->viewers.notes_size += words * sizeof(double);
    if (kind->start) {
        env->acting = added;
        setup.random = random_seeded(seed, added->name);
        kind->start(added->state, &setup);
    }
}

static void add_actors_of(const actor_kind *kind, actor_setup setup, uint64_t seed) {
    const scene_cast *cast = &setup.scene->cast;
    if (!kind->cast.views && (!kind->wanted || kind->wanted(setup.scene))) {
        add_actor(kind, kind->cast.name, setup, seed);
    }
    for (size_t index = 0; index < cast->count; index++) {
        if (cast->entries[index].kind == &kind->cast) {
            setup.settings = cast->entries[index].settings;
            add_actor(kind, cast->entries[index].name, setup, seed);
        }
    }
}

static void add_actors(actor_setup setup, uint64_t seed) {
    size_t most = setup.scene->cast.count;
    for (const cast_kind *const *each = ACTOR_KINDS; *each; each++) {
        most += !(*each)->views;
    }
    setup.env->actors = memory_take(most, sizeof(actor));
    for (actor_layer layer = LAYER_AIR; layer <= LAYER_RESTING; layer++) {
        for (const cast_kind *const *each = ACTOR_KINDS; *each; each++) {
            const actor_kind *kind = actor_kind_of(*each);
            if (kind->layer == layer && kind->since_version <= setup.env->version) {
                add_actors_of(kind, setup, seed);
            }
        }
    }
}

static void write_geography(world *self, const geography *land, const scene_cast *cast) {
    const environment *env = &self->env;
    buffer members = {0};
    for (const actor *each = env->actors; !land && each < env->actors + env->actor_count; each++) {
        if (each->kind->write_geography) {
            each->kind->write_geography(each->state, &members);
        }
    }
    if (members.size > 0) {
        buffer_printf(&self->geography, "{%s}", buffer_text(&members));
    } else {
        geography_write(land, cast, &self->geography);
    }
    buffer_free(&members);
}

world *world_create(const scene *from, uint64_t seed) {
    return world_create_under(WORLD_VERSION, from, seed);
}

world *world_create_under(unsigned version, const scene *from, uint64_t seed) {
    world *self = memory_take(1, sizeof *self);
    environment *env = &self->env;
    env->version = version;
    env->date_at_start_s = WORLD_DEFAULT_DATE_S;
    viewer_list_init(&env->viewers);
    env->rhythms = memory_take(from->rhythm_count, sizeof *env->rhythms);
    for (; env->rhythm_count < from->rhythm_count; env->rhythm_count++) {
        env->rhythms[env->rhythm_count] = rhythm_start(&from->rhythms[env->rhythm_count]);
    }
    const geography *land = geography_of(from->view);
    add_actors((actor_setup){.scene = from, .geography = land, .env = env}, seed);
    world_lay_out(self);
    write_geography(self, land, &from->cast);
    return self;
}

void world_destroy(world *self) {
    if (!self) {
        return;
    }
    for (size_t index = 0; index < self->env.actor_count; index++) {
        const actor *each = &self->env.actors[index];
        if (each->kind->stop) {
            each->kind->stop(each->state);
        }
        free(each->state);
        free(each->tables);
    }
    free(self->env.actors);
    free(self->env.rhythms);
    free(self->env.pointers);
    free(self->env.events);
    free(self->last_events);
    free(self->streamed_tables);
    free(self->shown_tables);
    viewer_list_free(&self->env.viewers);
    layout_free(&self->layout);
    buffer_free(&self->geography);
    cJSON_Delete(self->absent_actors);
    free(self);
}

/* Passes an input to the actors that take it, from front to back. NULL says that the viewer goes.
 */
static void deliver(world *self, viewer *from, const input *sent) {
    environment *env = &self->env;
    if (sent && sent->type == INPUT_POINTER) {
        pointer_follow(&from->pointer, &sent->pointer, env->step);
    }
    const char *target = sent ? input_target(sent) : NULL;
    for (size_t index = env->actor_count; index-- > 0;) {
        const actor *each = env->acting = &env->actors[index];
        const actor_kind *kind = each->kind;
        actor_input given = {env, from, environment_notes(env, from), sent};
        if (!sent && kind->leave) {
            kind->leave(each->state, &given);
        } else if (sent && (kind->inputs & TAKES(sent->type)) &&
                   (!target || kind->hears_any_target || strcmp(target, each->name) == 0)) {
            kind->input(each->state, &given);
        }
    }
}

/* Passes a server-only input to every actor that takes its kind, whatever it names. */
static void command(world *self, const input *sent) {
    environment *env = &self->env;
    if (sent->type == INPUT_DATE) {
        env->date_at_start_s = clamp(sent->date.unix_s, DATE_FIRST_S, DATE_LAST_S) - env->time_s;
    } else if (sent->type == INPUT_STORAGE) {
        env->is_store_full = sent->storage.is_full;
    }
    for (size_t index = env->actor_count; index-- > 0;) {
        const actor *each = env->acting = &env->actors[index];
        if (each->kind->inputs & TAKES(sent->type)) {
            each->kind->input(each->state, &(actor_input){.env = env, .sent = sent});
        }
    }
}

void world_join(world *self, uint32_t viewer_id) {
    if (viewer_id) {
        viewer_list_add(&self->env.viewers, viewer_id);
        self->env.viewer_count = (int)self->env.viewers.count;
        self->env.viewers_changed = true;
    }
}

void world_input(world *self, uint32_t viewer_id, const input *sent) {
    /* A denial stands for what its viewer sent. */
    if (INPUT_KINDS[sent->type].server_only && sent->type != INPUT_PLANT_DENIED) {
        command(self, sent);
        return;
    }
    if (sent->type == INPUT_PING) {
        return;
    }
    viewer *from = viewer_list_hear(&self->env.viewers, viewer_id, self->env.step);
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
    viewer *from = viewer_list_find(&self->env.viewers, viewer_id);
    if (from) {
        deliver(self, from, &POINTER_LEAVES);
        deliver(self, from, NULL);
    }
    viewer_list_remove(&self->env.viewers, viewer_id);
    self->env.viewer_count = (int)self->env.viewers.count;
    self->env.viewers_changed = true;
}

/* The environment's events become the last step's, and the two lists trade memory. */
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

    for (size_t index = 0; index < env->actor_count; index++) {
        const actor *part = env->acting = &env->actors[index];
        if (part->kind->step) {
            part->kind->step(part->state, env);
        }
    }
    env->viewers_changed = false;
    close_events(self);
}

double world_date_s(const world *self) {
    return environment_date_s(&self->env);
}

uint64_t world_step_count(const world *self) {
    return self->env.step;
}

bool world_knows(const world *self, const input *sent) {
    const environment *env = &self->env;
    for (const actor *each = env->actors; each < env->actors + env->actor_count; each++) {
        if ((each->kind->inputs & TAKES(sent->type)) &&
            (!each->kind->knows || each->kind->knows(each->state, sent))) {
            return true;
        }
    }
    return false;
}

uint64_t world_kept_changes(const world *self) {
    return self->env.kept_changes;
}

void world_copy_viewers(world *self, const world *from) {
    const viewer_list *present = &from->env.viewers;
    for (size_t place = 0; place < present->count; place++) {
        world_join(self, present->ids[place]);
    }
    const viewer *each;
    TAILQ_FOREACH(each, &present->heard, link) {
        if (each->reduced_motion) {
            world_input(self, each->id, &(input){INPUT_VIEWER, .viewer.reduced_motion = SWITCH_ON});
        }
    }
}
