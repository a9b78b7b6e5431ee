#include "scene/artwork.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/unicode.h"
#include "base/memory.h"
#include "scene/format.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

static void add_up(double *total, double more, int most, const char *what, const json_node *cause) {
    if (*total <= most && *total + more > most) {
        json_node_mistake(cause, "brings the %s to %.15g, and the limit is %d", what, *total + more,
                          most);
    }
    *total += more;
}

/* Gives the name the spelling that the state has. */
static void check_value(const artwork_reader *self, char *name, size_t length,
                        const json_node *text) {
    const scene_objects *objects = &self->into->objects;
    const char *names[SCENE_MAX_VALUES];
    char after = name[length];
    name[length] = 0;
    for (char *c = name; *c; c++) {
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    }
    if (scene_find_value(objects, name) < 0 && !self->values_unread) {
        for (size_t i = 0; i < objects->value_count; i++) {
            names[i] = objects->values[i].name.text;
        }
        json_node_unknown(text, "value", name, names, objects->value_count);
    }
    name[length] = after;
}

/* "{name}" shows a value, and "{{" a brace. The client's lettering.ts fills them in. */
static void check_values(const artwork_reader *self, char *text, const json_node *node) {
    for (char *brace = strchr(text, '{'); brace; brace = strchr(brace + 1, '{')) {
        size_t length = strspn(brace + 1, NAME_CHARACTERS);
        if (length > 0 && brace[1 + length] == '}') {
            check_value(self, brace + 1, length, node);
        }
        brace += brace[1] == '{';
    }
}

/* Line breaks become LF, and a tab a space. NULL after a mistake. */
static char *copy_lines(const json_node *node) {
    const char *given = cJSON_GetStringValue(node->value);
    if (!given) {
        char digits[TEXT_MAX_BYTES + 1];
        key_rule rule = {.type = KEY_TEXT, .size = sizeof digits};
        return key_read(node, &rule, digits) ? memory_copy_text(digits) : NULL;
    }
    if (strlen(given) > TEXT_MAX_BYTES) {
        json_node_mistake(node, "must be at most %d bytes long, not %zu", TEXT_MAX_BYTES,
                          strlen(given));
        return NULL;
    }
    char *text = memory_take(strlen(given) + 1, 1), *end = text;
    for (const char *c = given; *c; c++) {
        if (*c == '\r' || *c == '\n' || *c == '\t') {
            c += c[0] == '\r' && c[1] == '\n';
            *end++ = *c == '\t' ? ' ' : '\n';
        } else if (unicode_has_control(c, 1)) {
            json_node_mistake(node, "must have no control character but a line break, \\n");
            break;
        } else {
            *end++ = *c;
        }
    }
    return text;
}

static void read_text(artwork_reader *self, scene_part *part, const json_node *node) {
    part->text = copy_lines(node);
    if (part->text) {
        check_values(self, part->text, node);
    }
    add_up(&self->text_count, 1, SCENE_MAX_TEXTS, "texts", node);
}

static void read_src(artwork_reader *self, scene_part *part, const json_node *src, double copies) {
    asset_kind kind = part->shape == SHAPE_MODEL ? ASSET_MODEL : ASSET_IMAGE;
    const asset_entry *asset =
        asset_list_read(&self->into->assets, src, kind, self->embedded, self->files);
    if (asset) {
        part->src = asset->address;
        add_up(&self->triangle_count, copies * (double)asset->triangle_count,
               SCENE_MAX_MODEL_TRIANGLES, "models' triangles, after scatter,", src);
    }
}

void artwork_read(artwork_reader *self, scene_part *part, const json_node *object,
                  const keys_given *given, double copies) {
    const json_node *text = keys_find(given, "text"), *font = keys_find(given, "font");
    const json_node *src = keys_find(given, "src");
    bool is_text = part->shape == SHAPE_TEXT;
    bool has_file = part->shape == SHAPE_IMAGE || part->shape == SHAPE_MODEL;
    if (!is_text && (text || font)) {
        json_node_mistake(text ? text : font, "needs \"shape\": \"text\"");
    }
    if (!has_file && src) {
        json_node_mistake(src, "needs \"shape\": \"image\" or \"model\"");
    }
    if (!is_text && !has_file) {
        return;
    }
    add_up(&self->copy_count, copies, SCENE_MAX_ARTWORK_COPIES,
           "texts, images and models, after scatter,", object);
    if (is_text ? !text : !src) {
        json_node_mistake(object, is_text ? "needs a \"text\" to show"
                                          : "needs a \"src\": a file in the scene's folder");
    } else if (is_text) {
        read_text(self, part, text);
    } else {
        read_src(self, part, src, copies);
    }
}

void artwork_write(const scene_part *part, buffer *out) {
    if (part->text) {
        buffer_add_json_key(out, "text");
        buffer_add_json_string(out, part->text);
        keys_write_one(PART_KEYS, "font", part, out);
    }
    if (part->src) {
        buffer_add_json_key(out, "src");
        buffer_add_json_string(out, part->src);
    }
    if (part->unlit) {
        keys_write_one(PART_KEYS, "unlit", part, out);
    }
}
