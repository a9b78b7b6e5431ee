#include "protocol/layout.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const double TURN_RAD = 6.283185307179586;

static const char *copy_or_null(const char *text) {
    return text ? memory_copy_text(text) : NULL;
}

static const char *const *copy_names(const char *const *names) {
    size_t count = 0;
    while (names[count]) {
        count++;
    }
    const char **copy = memory_take(count + 1, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i] = memory_copy_text(names[i]);
    }
    return copy;
}

static field *copy_fields(const field *fields, size_t count) {
    field *copy = memory_take(count, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        assert(fields[i].type != FIELD_NUMBER || fields[i].quantum > 0);
        assert(fields[i].type != FIELD_ANGLE || (fields[i].bits >= 1 && fields[i].bits <= 30));
        copy[i] = fields[i];
        copy[i].name = memory_copy_text(fields[i].name);
        copy[i].names = fields[i].type == FIELD_ENUM ? copy_names(fields[i].names) : NULL;
    }
    return copy;
}

static void free_fields(field *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (const char *const *name = fields[i].names; name && *name; name++) {
            free((void *)*name);
        }
        free((void *)fields[i].names);
        free((void *)fields[i].name);
    }
    free(fields);
}

void layout_free(layout *self) {
    for (size_t i = 0; i < self->group_count; i++) {
        free((void *)self->groups[i].path[0]);
        free((void *)self->groups[i].path[1]);
        free_fields(self->groups[i].fields, self->groups[i].field_count);
    }
    for (size_t i = 0; i < self->event_kind_count; i++) {
        free((void *)self->event_kinds[i].name);
        free_fields(self->event_kinds[i].fields, self->event_kinds[i].field_count);
    }
    free(self->groups);
    free(self->event_kinds);
    *self = (layout){0};
}

size_t layout_add_group(layout *self, const char *name, const char *inner, size_t capacity,
                        const field *fields, size_t field_count) {
    assert(name || (!inner && capacity == 0));
    self->groups = memory_resize(self->groups, self->group_count + 1, sizeof *self->groups);
    group *added = &self->groups[self->group_count];
    *added = (group){
        .path = {copy_or_null(name), copy_or_null(inner)},
        .capacity = capacity,
        .fields = copy_fields(fields, field_count),
        .field_count = field_count,
        .first_slot = self->slot_count,
    };
    self->slot_count = group_slot(added, field_count, 0);
    assert(self->slot_count <= LAYOUT_MAX_SLOTS);
    return self->group_count++;
}

size_t layout_add_event(layout *self, const char *name, const field *fields, size_t field_count) {
    assert(self->event_kind_count < LAYOUT_MAX_EVENT_KINDS);
    assert(field_count <= LAYOUT_MAX_EVENT_FIELDS);
    self->event_kinds =
        memory_resize(self->event_kinds, self->event_kind_count + 1, sizeof *self->event_kinds);
    self->event_kinds[self->event_kind_count] = (event_kind){
        .name = memory_copy_text(name),
        .fields = copy_fields(fields, field_count),
        .field_count = field_count,
    };
    return self->event_kind_count++;
}

static bool same_name(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const group *layout_find_group(const layout *self, const char *name, const char *inner) {
    for (size_t i = 0; i < self->group_count; i++) {
        if (same_name(self->groups[i].path[0], name) && same_name(self->groups[i].path[1], inner)) {
            return &self->groups[i];
        }
    }
    return NULL;
}

int group_find_field(const group *self, const char *name) {
    for (size_t i = 0; i < self->field_count; i++) {
        if (strcmp(self->fields[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

unsigned field_width(const field *self) {
    return self->type == FIELD_ANGLE ? self->bits : 32;
}

/* Halves go away from zero. This runs for every slot of every frame, so it avoids libm. */
static int64_t nearest_within(double value, double least, double most) {
    if (value > least && value < most) {
        return (int64_t)(value + copysign(0.5, value));
    }
    return isnan(value) ? 0 : (int64_t)(value <= least ? least : most);
}

int32_t field_quantise(const field *self, double value) {
    switch (self->type) {
    case FIELD_NUMBER:
        return (int32_t)nearest_within(value / self->quantum, INT32_MIN, INT32_MAX);
    case FIELD_ANGLE: {
        unsigned spare = 32 - self->bits;
        int64_t slot = nearest_within(value / TURN_RAD * (1U << self->bits), -0x1p62, 0x1p62);
        return (int32_t)((uint32_t)slot << spare) >> spare;
    }
    default:
        return (int32_t)(uint32_t)nearest_within(value, 0, UINT32_MAX);
    }
}

double field_value(const field *self, int32_t slot) {
    switch (self->type) {
    case FIELD_NUMBER:
        return slot * self->quantum;
    case FIELD_ANGLE:
        return (uint32_t)slot % (1U << self->bits) * TURN_RAD / (1U << self->bits);
    default:
        return (uint32_t)slot;
    }
}
