#include "room/weather_overrides.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/date.h"
#include "base/json.h"
#include "base/memory.h"

void weather_overrides_free(weather_overrides *self) {
    free(self->items);
    *self = (weather_overrides){0};
}

static size_t place_of(const weather_overrides *self, const char *scene_name) {
    size_t place = 0;
    while (place < self->count && strcmp(self->items[place].scene, scene_name) != 0) {
        place++;
    }
    return place;
}

const weather_override *weather_overrides_find(const weather_overrides *self,
                                               const char *scene_name) {
    size_t place = place_of(self, scene_name);
    return place < self->count ? &self->items[place] : NULL;
}

static void put(weather_overrides *self, const char *scene_name, weather_override set) {
    snprintf(set.scene, sizeof set.scene, "%s", scene_name);
    set.until_s = fmax(DATE_FIRST_S, fmin(set.until_s, DATE_LAST_S));
    size_t place = place_of(self, set.scene);
    self->count += place == self->count;
    self->items = memory_grow(self->items, &self->capacity, self->count, sizeof set);
    self->items[place] = set;
    self->changes++;
}

control_status weather_overrides_check(const scene_registry *scenes,
                                       const control_command *command) {
    const named_scene *found = scene_registry_find(scenes, command->address.scene);
    if (!found) {
        return CONTROL_UNKNOWN_SCENE;
    }
    return scene_has_sky(&found->scene) ? CONTROL_OK : CONTROL_NOT_IN_SCENE;
}

void weather_overrides_set(weather_overrides *self, const control_command *command, double date_s) {
    const input *sent = &command->sent;
    put(self, command->address.scene,
        (weather_override){.kind = sent->weather.kind,
                           .intensity = sent->weather.intensity,
                           .until_s = date_s + sent->weather.seconds});
}

void weather_overrides_write(const weather_overrides *self, buffer *out) {
    buffer_add_text(out, "{");
    for (size_t i = 0; i < self->count; i++) {
        const weather_override *each = &self->items[i];
        buffer_add_json_comma(out);
        buffer_add_json_string(out, each->scene);
        buffer_printf(out, ":{\"kind\":\"%s\",\"intensity\":", WEATHER_NAMES[each->kind]);
        buffer_add_json_number(out, each->intensity);
        buffer_add_json_key(out, "until");
        buffer_add_json_number(out, each->until_s);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "}\n");
}

bool weather_overrides_read(weather_overrides *self, const void *json, size_t size) {
    cJSON *tree = json_parse(json, size);
    bool is_whole = cJSON_IsObject(tree);
    for (const cJSON *each = is_whole ? tree->child : NULL; each && is_whole; each = each->next) {
        int kind = json_choice(each, "kind", WEATHER_NAMES);
        weather_override read = {0};
        is_whole = kind >= 0 && json_finite(each, "intensity", &read.intensity) &&
                   json_finite(each, "until", &read.until_s);
        if (is_whole) {
            read.kind = (weather_type)kind;
            put(self, each->string, read);
        }
    }
    cJSON_Delete(tree);
    return is_whole;
}
