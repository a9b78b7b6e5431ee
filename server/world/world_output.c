/* What a world sends and prints: the wire's layout and slots, and the state as JSON. */
#include "world/world.h"
#include "world/world_internal.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const state_field top_fields[] = {
    {"viewers", WHOLE(environment, viewer_count, 0, INT32_MAX), WIRE},
    {"cover", REAL(environment, cover, 0, 1), WIRE_HELD(1.0 / 1024)},
    {0},
};

static const state_field no_fields[] = {{0}};

static void add_shown_table(world *self, state_table shown, const void *owner) {
    exposure widest = state_table_exposure(&shown);
    if (widest == EXPOSE_SAVED) {
        return;
    }
    shown_table added = {shown, owner, .first_slot = self->layout.slot_count};
    if (widest == EXPOSE_WIRE) {
        state_table_declare(&shown, &self->layout);
    }
    added.slot_count = self->layout.slot_count - added.first_slot;
    self->shown_tables = memory_grow(self->shown_tables, &self->shown_table_capacity,
                                     self->shown_table_count + 1, sizeof added);
    self->shown_tables[self->shown_table_count++] = added;
}

/* `first` is the first actor of its kind. If the scene has named any of them, the kind's events end
 * with the field `actor`. */
static void add_events(world *self, const actor *first) {
    const char *names[CAST_MAX_NAMED + 2] = {0};
    bool named = false;
    const actor *end = self->env.actors + self->env.actor_count;
    for (const actor *each = first; each < end && each->kind == first->kind; each++) {
        names[each->ordinal] = each->name;
        named |= each->kind->cast.many && strcmp(each->name, each->kind->cast.name) != 0;
    }
    for (size_t index = 0; index < ACTOR_MAX_EVENTS && first->kind->events[index]; index++) {
        event_type type = *first->kind->events[index];
        if (first->kind->event_names) {
            type.fields[0].names =
                first->kind->event_names(first->state, first->kind->events[index]);
            if (!*type.fields[0].names) {
                continue;
            }
        }
        size_t count = event_field_count(&type);
        assert(!type.fields[count].name);
        type.fields[count] = (field){"actor", .type = FIELD_ENUM, .names = names};
        size_t kind = layout_add_event(&self->layout, type.name, type.fields, count + named);
        self->event_types[kind] = first->kind->events[index];
    }
}

static void add_actor(world *self, const actor *added) {
    for (size_t index = 0; index < added->table_count; index++) {
        state_table shown = added->tables[index];
        if (added->kind->cast.many && strcmp(shown.name, added->kind->cast.name) == 0) {
            shown.name = added->name;
        }
        add_shown_table(self, shown, added->state);
    }
    if (added->ordinal == 0 && !added->kind->made_tables) {
        add_events(self, added);
    }
}

static void add_made_tables(world *self, const actor *maker) {
    assert(!self->made);
    self->made = maker->kind->made_tables(maker->state);
    for (size_t index = 0; index < self->made->count; index++) {
        add_shown_table(self, self->made->tables[index].table, self->made->tables[index].owner);
    }
    add_events(self, maker);
}

static void list_streamed_tables(world *self, size_t first_made) {
    self->streamed_tables = memory_take(self->shown_table_count, sizeof(streamed_table));
    for (size_t index = 0; index < self->shown_table_count; index++) {
        const shown_table *shown = &self->shown_tables[index];
        const state_table *table = &shown->table;
        streamed_table added = {shown, .changing = state_table_changing_slots(table)};
        if (table->is_counted) {
            added.changes = (const void *)((const char *)shown->owner + table->changes_offset);
        }
        if (shown->slot_count > 0 && added.changing.start < added.changing.end) {
            self->streamed_tables[self->streamed_table_count++] = added;
            self->own_table_count += index < first_made;
        }
    }
}

void world_lay_out(world *self) {
    const environment *env = &self->env;
    add_shown_table(self, (state_table){.fields = top_fields}, env);
    if (env->rhythm_count == 0) {
        add_shown_table(self, (state_table){.name = "rhythms", .fields = no_fields}, env);
    }
    for (size_t index = 0; index < env->rhythm_count; index++) {
        const rhythm *each = &env->rhythms[index];
        state_table phase = {.name = "rhythms", .inner = each->name, .fields = rhythm_fields};
        add_shown_table(self, phase, each);
    }
    for (size_t index = 0; index < env->actor_count; index++) {
        add_actor(self, &env->actors[index]);
    }
    size_t first_made = self->shown_table_count;
    for (size_t index = 0; index < env->actor_count; index++) {
        if (env->actors[index].kind->made_tables) {
            add_made_tables(self, &env->actors[index]);
        }
    }
    list_streamed_tables(self, first_made);
}

const layout *world_layout(const world *self) {
    return &self->layout;
}

void world_quantise(const world *self, int32_t *slots) {
    for (size_t index = 0; index < self->shown_table_count; index++) {
        const shown_table *each = &self->shown_tables[index];
        if (each->slot_count > 0) {
            state_table_quantise(&each->table, each->owner, slots + each->first_slot,
                                 each->slot_count);
        }
    }
}

static const event_kind *kind_of(const world *self, const event *happened) {
    size_t index = 0;
    while (self->event_types[index] != happened->type) {
        index++;
        assert(index < self->layout.event_kind_count && "its actor must list the event");
    }
    return &self->layout.event_kinds[index];
}

static stream_event quantise_event(const world *self, const event *happened) {
    const event_kind *kind = kind_of(self, happened);
    stream_event wire = {.kind = (uint8_t)(kind - self->layout.event_kinds)};
    for (size_t index = 0; index < kind->field_count; index++) {
        wire.slots[index] = field_quantise(&kind->fields[index], happened->values[index]);
    }
    return wire;
}

size_t world_quantise_events(const world *self, stream_event *events, size_t capacity) {
    size_t count = self->last_event_count < capacity ? self->last_event_count : capacity;
    for (size_t index = 0; index < count; index++) {
        events[index] = quantise_event(self, &self->last_events[index]);
    }
    return count;
}

void world_start_stream(const world *self, stream *to) {
    int32_t *slots = memory_take(self->layout.slot_count, sizeof *slots);
    world_quantise(self, slots);
    stream_start(to, self->env.step, slots);
    free(slots);
}

/* Returns whether it is moving. */
static bool put_table(const streamed_table *self, stream *to) {
    const shown_table *shown = self->shown;
    slot_run run = self->changing;
    int32_t slots[run.end];
    state_table_quantise(&shown->table, shown->owner, slots, run.end);
    return stream_put(to, shown->first_slot + run.start, slots + run.start, run.end - run.start);
}

static void put_tables(world *self, stream *to) {
    streamed_table *each = self->streamed_tables;
    for (; each < self->streamed_tables + self->own_table_count; each++) {
        if (!each->changes || *each->changes != each->sent_changes || each->is_moving) {
            each->sent_changes = each->changes ? *each->changes : 0;
            each->is_moving = put_table(each, to);
        }
    }
    if (self->made && (self->made->changes != self->sent_made_changes || self->are_made_moving)) {
        self->sent_made_changes = self->made->changes;
        self->are_made_moving = false;
        for (; each < self->streamed_tables + self->streamed_table_count; each++) {
            self->are_made_moving |= put_table(each, to);
        }
    }
}

/* Among many rooms, each has left the cache by its next frame. Asked for together, its pieces come
 * in a fraction of the time that they would take one by one. */
static void prefetch(const world *self, const stream *to) {
    const environment *env = &self->env;
    memory_prefetch(env->actors, env->actor_count * sizeof *env->actors);
    memory_prefetch(env->rhythms, env->rhythm_count * sizeof *env->rhythms);
    memory_prefetch(self->streamed_tables, self->own_table_count * sizeof *self->streamed_tables);
    memory_prefetch(self->shown_tables, self->own_table_count * sizeof *self->shown_tables);
    for (const actor *each = env->actors; each < env->actors + env->actor_count; each++) {
        memory_prefetch(each->state, each->prefetched_size);
    }
    for (size_t index = 0; index < self->own_table_count; index++) {
        const streamed_table *each = &self->streamed_tables[index];
        if (!each->changes) {
            stream_prefetch(to, each->shown->first_slot + each->changing.start,
                            each->changing.end - each->changing.start);
        }
    }
}

/* Nobody sees the steps between two frames, so they are taken together: that is a third of the
 * wake-ups, and an input shows in the very next frame. */
void world_advance_stream(world *self, stream *to, buffer *out) {
    stream_event events[STREAM_MAX_EVENTS];
    size_t count = 0;
    prefetch(self, to);
    for (unsigned left = to->steps_per_frame; left > 0; left--) {
        world_step(self);
        size_t added = world_quantise_events(self, events + count, STREAM_MAX_EVENTS - count);
        for (; added > 0; added--) {
            events[count++].age_steps = (uint8_t)(left - 1);
        }
    }
    put_tables(self, to);
    stream_finish_delta(to, events, count, out);
}

void world_write_geography(const world *self, buffer *out) {
    buffer_add(out, self->geography.bytes, self->geography.size);
}

void world_write_events(const world *self, buffer *out) {
    for (size_t index = 0; index < self->last_event_count; index++) {
        const event *each = &self->last_events[index];
        buffer_printf(out, "{\"kind\":\"%s\",\"step\":%" PRIu64, each->type->name, self->env.step);
        const event_kind *kind = kind_of(self, each);
        for (size_t i = 0; i < kind->field_count; i++) {
            buffer_add_json_key(out, kind->fields[i].name);
            field_write_value(&kind->fields[i], each->values[i], out);
        }
        buffer_add_text(out, "}\n");
    }
}

/* Whether two shown tables are parts of one object, as the rhythms are. */
static bool share_an_object(const world *self, size_t first, size_t second) {
    if (first >= self->shown_table_count || second >= self->shown_table_count) {
        return false;
    }
    const state_table *one = &self->shown_tables[first].table;
    const state_table *other = &self->shown_tables[second].table;
    return one->inner && other->inner && strcmp(one->name, other->name) == 0;
}

static void write_shown_table(const world *self, size_t index, buffer *out) {
    const state_table *shown = &self->shown_tables[index].table;
    if (shown->name && !share_an_object(self, index - 1, index)) {
        buffer_add_json_key(out, shown->name);
        buffer_add_text(out, shown->inner ? "{" : "");
    }
    if (shown->inner) {
        buffer_add_json_key(out, shown->inner);
    }
    state_table_write_state(shown, self->shown_tables[index].owner, self->env.time_s, out);
    if (shown->inner && !share_an_object(self, index, index + 1)) {
        buffer_add_text(out, "}");
    }
}

void world_write_state(const world *self, const buffer *events, buffer *out) {
    buffer_printf(out, "{\"type\":\"state\",\"step\":%" PRIu64 ",\"time\":", self->env.step);
    buffer_add_json_number(out, self->env.time_s);
    for (size_t index = 0; index < self->shown_table_count; index++) {
        write_shown_table(self, index, out);
    }
    buffer_add_text(out, ",\"events\":[");
    for (const char *line = buffer_text(events); *line;) {
        size_t length = strcspn(line, "\n");
        buffer_add_json_comma(out);
        buffer_add(out, line, length);
        line += length + 1;
    }
    buffer_add_text(out, "]}");
}
