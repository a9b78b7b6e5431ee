/* The canonical form of objects, values and cues. */
#include "scene/objects.h"

static void write_text(const char *key, const char *text, buffer *out) {
    if (*text) {
        buffer_add_json_key(out, key);
        buffer_add_json_string(out, text);
    }
}

static void write_settings(const char *key, const key_rule *keys, const part_object *from,
                           buffer *out) {
    buffer_add_json_key(out, key);
    key_write(&(key_rule){.type = KEY_OBJECT, .keys = keys}, from, out);
}

void objects_write_part(const part_object *self, buffer *out) {
    if (!self) {
        return;
    }
    write_text("id", self->id.text, out);
    write_text("label", self->label, out);
    if (self->is_toggle) {
        write_settings("toggle", TOGGLE_KEYS, self, out);
    }
    if (self->is_body) {
        write_settings("body", BODY_KEYS, self, out);
    }
    if (self->is_solid) {
        buffer_add_text(out, ",\"solid\":true");
    }
    if (*self->zone_cue.text) {
        buffer_printf(out, ",\"zone\":{\"cue\":\"%s\"}", self->zone_cue.text);
    }
    write_text("tap", self->tap_cue.text, out);
}

static void write_action(const scene_objects *self, const cue_action *action, buffer *out) {
    bool of_value = action->type == ACTION_ADD || action->type == ACTION_SET_VALUE;
    const char *subject = action->subject < 0 ? ""
                          : of_value          ? self->values[action->subject].name.text
                                              : self->list[action->subject]->id.text;
    buffer_add_json_comma(out);
    buffer_add_text(out, "{");
    switch (action->type) {
    case ACTION_ADD:
        buffer_printf(out, "\"add\":\"%s\",\"by\":%d", subject, (int)action->amount);
        break;
    case ACTION_SET_VALUE:
        buffer_printf(out, "\"set\":\"%s\",\"to\":%d", subject, (int)action->amount);
        break;
    case ACTION_SET_TOGGLE:
        buffer_printf(out, "\"set\":\"%s\",\"to\":%s", subject,
                      action->amount != 0 ? "true" : "false");
        break;
    case ACTION_RESET:
        write_text("reset", subject, out);
        break;
    case ACTION_BURST:
    case ACTION_GUST:
        keys_write_one(ACTION_KEYS, action->type == ACTION_BURST ? "burst" : "gust", action, out);
        write_text("at", subject, out);
        break;
    }
    buffer_add_text(out, "}");
}

void objects_write(const scene_objects *self, buffer *out) {
    for (size_t i = 0; i < self->value_count; i++) {
        buffer_add_text(out, i == 0 ? ",\"values\":{" : ",");
        buffer_printf(out, "\"%s\":%d", self->values[i].name.text, self->values[i].start);
    }
    buffer_add_text(out, self->value_count ? "}" : "");
    for (size_t i = 0; i < self->cue_count; i++) {
        const scene_cue *cue = &self->cues[i];
        buffer_add_text(out, i == 0 ? ",\"cues\":{" : ",");
        buffer_printf(out, "\"%s\":[", cue->name.text);
        for (size_t at = 0; at < cue->action_count; at++) {
            write_action(self, &cue->actions[at], out);
        }
        buffer_add_text(out, "]");
    }
    buffer_add_text(out, self->cue_count ? "}" : "");
}
