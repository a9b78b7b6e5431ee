/* The actor that runs a scene's objects, values and cues. A scene with none of them lacks it. */

#include <stdlib.h>

#include "world/actors/objects/cues.h"
#include "world/actors/objects/survey.h"
#include "world/actors/objects/tables.h"
#include "world/actors/objects/touch.h"

static const double TOGGLE_KEPT_S = 30 * 24 * 3600;

enum { MAX_BOUNCES_A_STEP = 8 }; /* that are reported */

static const event_type toggled_event = {
    "toggled", {{.name = "object", .type = FIELD_ENUM}, {.name = "on", .type = FIELD_BOOL}}};

static const event_type bounced_event = {
    "bounced", {{.name = "object", .type = FIELD_ENUM}, {.name = "speed", .quantum = 1.0 / 16}}};

static bool objects_are_in(const scene *from) {
    return from->objects.count + from->objects.value_count + from->objects.cue_count > 0;
}

static void objects_start(void *state, const actor_setup *given) {
    survey_scene(state, given->scene);
    tables_make(state);
    objects_stir(state);
}

static void objects_stop(void *state) {
    objects *self = state;
    free(self->made.tables);
    survey_free(self);
}

static const made_tables *objects_made_tables(const void *state) {
    return &((const objects *)state)->made;
}

static const char *const *objects_event_names(const void *state, const event_type *type) {
    const objects *self = state;
    return type == &cue_event ? self->cue_names : self->ids;
}

static void objects_write_geography(const void *state, buffer *out) {
    survey_write(state, out);
}

static void move_bodies(objects *self, environment *env) {
    int bounces = 0;
    for (size_t index = 0; index < self->count; index++) {
        object *each = &self->list[index];
        if (each->body.holder) {
            touch_hold(self, env, each);
        } else if (each->body.is_awake) {
            touch_start_trail(each, env->step);
            each->was_moved |= each->body.velocity.x != 0 || each->body.velocity.z != 0;
            journey made = body_step(&each->body, &self->arena);
            if (made.impact > 0 && bounces++ < MAX_BOUNCES_A_STEP) {
                environment_emit(env, (event){&bounced_event, {(double)index, made.impact}});
            }
            cues_fire_zones(self, env, &made);
        }
    }
}

static void objects_step(void *state, environment *env) {
    objects *self = state;
    if (!self->is_busy) {
        return;
    }
    move_bodies(self, env);
    self->made.changes++;
    self->is_busy = false;
    for (size_t index = 0; index < self->count; index++) {
        object *each = &self->list[index];
        /* A step reports how it leaves a toggle, or one viewer's flood would swell everyone's
         * frames. */
        if (each->on != each->reported_on) {
            each->reported_on = each->on;
            environment_emit(env, (event){&toggled_event, {(double)index, each->on}});
        }
        handling *own = each->handling;
        if (own && own->has_trail) {
            own->trail[env->step % (TRAIL_STEPS + 1)] = each->body.at;
            own->has_trail = env->step <= own->moved_step + TRAIL_STEPS;
        }
        self->is_busy |= each->body.is_awake || (own && own->has_trail);
    }
}

static int find_value(const objects *self, const char *name) {
    for (size_t index = 0; index < self->value_count; index++) {
        if (strcmp(self->values[index].is.name.text, name) == 0) {
            return (int)index;
        }
    }
    return -1;
}

/* The index of the cue or the value that an owner's command names, or -1. */
static int find_named(const objects *self, const input *sent) {
    return sent->type == INPUT_CUE ? name_index(self->cue_names, sent->named.name)
                                   : find_value(self, sent->named.name);
}

static bool objects_know(const void *state, const input *sent) {
    return find_named(state, sent) >= 0;
}

static void objects_input(void *state, const actor_input *given) {
    objects *self = state;
    if (given->from) {
        touch_input(self, given);
        return;
    }
    int index = find_named(self, given->sent);
    if (index >= 0 && given->sent->type == INPUT_CUE) {
        cues_fire(self, given->env, (size_t)index);
    } else if (index >= 0) {
        cues_set_value(self, given->env, &self->values[index], given->sent->named.value);
    }
}

static double objects_keep_until(const void *state) {
    const objects *self = state;
    for (size_t index = 0; index < self->value_count; index++) {
        if (self->values[index].now != self->values[index].is.start) {
            return KEEP_FOREVER;
        }
    }
    double until_s = 0;
    for (const object *each = self->list; each < self->list + self->count; each++) {
        if (each->on != each->is.starts_on) {
            until_s = fmax(until_s, each->set_date_s + TOGGLE_KEPT_S);
        }
    }
    return until_s;
}

static void repair_body(objects *self, const environment *env, object *each) {
    vector moved = vector_difference(each->body.home, each->known_home);
    each->known_home = each->body.home;
    if (vector_length(moved) > 0 && !each->was_moved) {
        body_go_home(&each->body, &self->arena);
    }
    if (each->body.holder && !viewer_list_find(&env->viewers, each->body.holder)) {
        touch_drop(self, each);
    }
    body_repair(&each->body, &self->arena);
    each->handling->is_gripped = each->body.holder;
}

/* What nobody has touched follows an edit of the scene, so that its author sees the edit. */
static void objects_repair(void *state, environment *env) {
    objects *self = state;
    for (object *each = self->list; each < self->list + self->count; each++) {
        if (!each->was_set) {
            each->on = each->reported_on = each->is.starts_on;
        }
        if (each->is.is_body) {
            repair_body(self, env, each);
        }
    }
    for (room_value *each = self->values; each < self->values + self->value_count; each++) {
        each->now = each->was_set ? each->now : each->is.start;
    }
    objects_stir(self);
}

const actor_kind objects_kind = {
    .cast = {.name = "objects"},
    .wanted = objects_are_in,
    .size = sizeof(objects),
    .made_tables = objects_made_tables,
    .events = {&toggled_event, &bounced_event, &cue_event},
    .event_names = objects_event_names,
    .notes_size = sizeof(objects_notes),
    .notes = OBJECTS_NOTES_FIELDS,
    .inputs = TAKES(INPUT_POINTER) | TAKES(INPUT_NUDGE) | TAKES(INPUT_ACTIVATE) | TAKES(INPUT_CUE) |
              TAKES(INPUT_SET_VALUE),
    .hears_any_target = true,
    .start = objects_start,
    .stop = objects_stop,
    .step = objects_step,
    .input = objects_input,
    .repair = objects_repair,
    .keep_until = objects_keep_until,
    .knows = objects_know,
    .write_geography = objects_write_geography,
};
