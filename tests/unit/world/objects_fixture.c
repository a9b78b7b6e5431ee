#include "objects_fixture.h"

#include <stdio.h>

enum { MAX_TEXT = 1 << 15 };

static char *requoted(char *text) {
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text;
}

world *world_with(const char *format, ...) {
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return world_of(requoted(text), 1);
}

world *edited_to(world *original, const char *text) {
    char copy[MAX_TEXT];
    snprintf(copy, sizeof copy, "%s", text);
    world *edited = carry_over(original, requoted(copy), WORLD_KEEP_VIEWERS);
    world_destroy(original);
    return edited;
}

object *object_named(const world *self, const char *id) {
    objects *all = state_of(self, &objects_kind);
    int index = name_index(all->ids, id);
    assert_true(index >= 0);
    return &all->list[index];
}

int value_named(const world *self, const char *name) {
    cJSON *state = state_as_json(self);
    double value = cJSON_GetNumberValue(json_member(json_member(state, "values"), name));
    cJSON_Delete(state);
    assert_true(isfinite(value));
    return (int)value;
}

void tell(world *self, uint32_t viewer_id, const char *json) {
    char text[MAX_TEXT];
    size_t size = (size_t)snprintf(text, sizeof text, "%s", json);
    input sent;
    assert_null(input_read_trusted_text(&sent, (const uint8_t *)requoted(text), size, 0));
    world_join(self, viewer_id);
    world_input(self, viewer_id, &sent);
}

void tap_at(world *self, uint32_t viewer_id, double x, double y) {
    point(self, viewer_id, POINTER_DOWN, x, y, 0);
    point(self, viewer_id, POINTER_UP, x, y, 50);
}

int count_events(world *self, const char *name, int steps) {
    int count = 0;
    for (; steps > 0; steps--) {
        world_step(self);
        for (size_t i = 0; i < self->last_event_count; i++) {
            count += strcmp(self->last_events[i].type->name, name) == 0;
        }
    }
    return count;
}
