#include "admin/overview.h"

#include <stdlib.h>
#include <string.h>

#include "base/string_view.h"

#define METRIC_PREFIX "meadow_"

static bool has_garden(const scene_cast *cast) {
    for (size_t i = 0; i < cast->count; i++) {
        if (strcmp(cast->entries[i].kind->name, "garden") == 0) {
            return true;
        }
    }
    return false;
}

static void write_scene(const named_scene *named, buffer *out) {
    const scene_objects *objects = &named->scene.objects;
    buffer_add_json_comma(out);
    buffer_add_text(out, "{\"scene\":");
    buffer_add_json_string(out, named->name);
    buffer_add_json_key(out, "name");
    buffer_add_json_string(out, named->scene.name);
    buffer_add_text(out, ",\"cues\":[");
    for (size_t i = 0; i < objects->cue_count; i++) {
        buffer_add_json_comma(out);
        buffer_add_json_string(out, objects->cues[i].name.text);
    }
    buffer_add_text(out, "],\"values\":[");
    for (size_t i = 0; i < objects->value_count; i++) {
        buffer_add_json_comma(out);
        buffer_add_json_string(out, objects->values[i].name.text);
    }
    buffer_printf(out, "],\"weather\":%s,\"garden\":%s}",
                  scene_has_sky(&named->scene) ? "true" : "false",
                  has_garden(&named->scene.cast) ? "true" : "false");
}

void overview_write_scenes(const scene_registry *scenes, const char *site, buffer *out) {
    buffer_add_text(out, "{\"site\":");
    buffer_add_json_string(out, site);
    buffer_add_text(out, ",\"scenes\":[");
    const named_scene *each;
    LIST_FOREACH(each, &scenes->scenes, in_registry) {
        write_scene(each, out);
    }
    buffer_add_text(out, "]}");
}

void overview_write_metrics(gateway *from, buffer *out) {
    buffer page = {0};
    gateway_write_metrics(from, &page);
    buffer_add_text(out, "{");
    for (string_view rest = string_view_of(buffer_text(&page)); rest.size;) {
        string_view value = string_view_take_first(&rest, '\n');
        string_view name = string_view_take_first(&value, ' ');
        size_t skipped = strlen(METRIC_PREFIX);
        if (strncmp(name.text, METRIC_PREFIX, skipped) == 0 && !memchr(name.text, '{', name.size)) {
            buffer_add_json_comma(out);
            buffer_printf(out, "\"%.*s\":", (int)(name.size - skipped), name.text + skipped);
            buffer_add_json_number(out, strtod(value.text, NULL));
        }
    }
    buffer_add_text(out, "}");
    buffer_free(&page);
}
