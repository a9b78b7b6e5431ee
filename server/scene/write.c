#include "scene/artwork.h"
#include "scene/format.h"
#include "scene/scene.h"

static void open_member(const char *key, const char *bracket, buffer *out) {
    buffer_add_json_key(out, key);
    buffer_add_text(out, bracket);
}

static void write_text(const char *key, const char *text, buffer *out) {
    buffer_add_json_key(out, key);
    buffer_add_json_string(out, text);
}

static void write_object(const char *key, const key_rule *keys, const void *from, buffer *out) {
    open_member(key, "{", out);
    keys_write(keys, from, out);
    buffer_add_text(out, "}");
}

static void write_rhythms(const scene *self, buffer *out) {
    open_member("rhythms", "{", out);
    for (size_t i = 0; i < self->rhythm_count; i++) {
        const scene_rhythm *rhythm = &self->rhythms[i];
        open_member(rhythm->name, "{", out);
        keys_write(RHYTHM_KEYS, rhythm, out);
        if (rhythm->wavelength > 0) {
            keys_write_one(RHYTHM_KEYS, "wavelength", rhythm, out);
        }
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "}");
}

static void write_animation(const scene *self, const part_animation *animation, buffer *out) {
    open_member("animation", "{", out);
    if (animation->follows_rhythm) {
        write_text("rhythm", self->rhythms[animation->rhythm].name, out);
    }
    for (const key_rule *rule = ANIMATION_KEYS; rule->name; rule++) {
        if (!rule->optional && !(animation->follows_rhythm ? rule->excludes : rule->needs)) {
            keys_write_one(ANIMATION_KEYS, rule->name, animation, out);
        }
    }
    if (animation->has_pivot) {
        keys_write_one(ANIMATION_KEYS, "pivot", animation, out);
    }
    buffer_add_text(out, "}");
}

static void write_scatter(const part_scatter *scatter, buffer *out) {
    open_member("scatter", "{", out);
    keys_write(SCATTER_KEYS, scatter, out);
    keys_write_one(SCATTER_KEYS, scatter->is_ring ? "ring" : "area", scatter, out);
    if (scatter->is_ring) {
        keys_write_one(SCATTER_KEYS, "arc", scatter, out);
    }
    open_member("clear", "[", out);
    for (size_t i = 0; i < scatter->clear_count; i++) {
        buffer_add_json_comma(out);
        key_write_numbers(scatter->clear[i], 3, out);
    }
    buffer_add_text(out, "]}");
}

static void write_parts(const scene *self, const char *key, const scene_part *parts, size_t count,
                        buffer *out) {
    open_member(key, "[", out);
    for (size_t i = 0; i < count; i++) {
        const scene_part *part = &parts[i];
        buffer_add_text(out, i > 0 ? ",{" : "{");
        write_text("name", part->name, out);
        keys_write(PART_KEYS, part, out);
        if (part->has_tip) {
            keys_write_one(PART_KEYS, "tip", part, out);
        }
        artwork_write(part, out);
        if (part->light.present) {
            write_object("light", LIGHT_KEYS, &part->light, out);
        }
        if (part->animation) {
            write_animation(self, part->animation, out);
        }
        if (part->scatter) {
            write_scatter(part->scatter, out);
        }
        objects_write_part(part->object, out);
        write_parts(self, "children", part->children, part->child_count, out);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "]");
}

void scene_write(const scene *self, buffer *out) {
    buffer_printf(out, "{\"format\":%d", SCENE_FORMAT);
    keys_write(SCENE_KEYS, self, out);
    if (self->camera.present) {
        keys_write_one(SCENE_KEYS, "camera", self, out);
    }
    palette_write(&self->palette, out);
    day_write(&self->day, out);
    weather_write(&self->weather, out);
    write_rhythms(self, out);
    write_parts(self, "parts", self->parts, self->part_count, out);
    objects_write(&self->objects, out);
    buffer_add_json_key(out, "cast");
    cast_write(&self->cast, self->view, out);
    asset_list_write(&self->assets, out);
    buffer_add_text(out, "}");
}
