#include "world/actors/objects/cues.h"

#include "world/actors/gusts.h"

/* A gust with no `at` starts here, and crosses most of the stage. */
static const place GUST_START = {150, 760};

const event_type cue_event = {"cue", {{.name = "name", .type = FIELD_ENUM}}};

void cues_set_value(objects *self, environment *env, room_value *value, double number) {
    int next = (int)round(clamp(number, -VALUE_LIMIT, VALUE_LIMIT));
    value->was_set = true;
    if (next != value->now) {
        value->now = next;
        objects_stir(self);
        environment_keep(env);
    }
}

void cues_set_toggle(objects *self, environment *env, object *toggle, bool on) {
    if (on != toggle->on) {
        toggle->on = on;
        toggle->was_set = true;
        toggle->set_date_s = environment_date_s(env);
        objects_stir(self);
        environment_keep(env);
    }
}

static void reset(objects *self, environment *env, object *subject) {
    if (subject->is.is_toggle) {
        cues_set_toggle(self, env, subject, subject->is.starts_on);
        subject->was_set = false;
    }
    if (subject->is.is_body) {
        body_go_home(&subject->body, &self->arena);
        subject->was_moved = false;
        subject->handling->is_gripped = false;
        subject->handling->has_trail = false; /* or a late press could take it where it was */
        objects_stir(self);
    }
}

static place place_of(const objects *self, const object *subject) {
    if (subject->is.is_body) {
        return camera_project(&self->camera, subject->body.at);
    }
    const stage_box *box = &subject->seen;
    return (place){(box->left + box->right) / 2, (box->top + box->bottom) / 2};
}

static void act(objects *self, environment *env, const cue_action *action) {
    int subject = action->subject;
    switch (action->type) {
    case ACTION_ADD:
        cues_set_value(self, env, &self->values[subject],
                       self->values[subject].now + action->amount);
        break;
    case ACTION_SET_VALUE:
        cues_set_value(self, env, &self->values[subject], action->amount);
        break;
    case ACTION_SET_TOGGLE:
        cues_set_toggle(self, env, &self->list[subject], action->amount != 0);
        break;
    case ACTION_RESET:
        reset(self, env, &self->list[subject]);
        break;
    case ACTION_GUST:
        gusts_raise(env, subject < 0 ? GUST_START : place_of(self, &self->list[subject]), 0,
                    action->amount);
        break;
    case ACTION_BURST: /* a browser shows it on hearing of the cue */
        break;
    }
}

void cues_fire(objects *self, environment *env, size_t index) {
    const scene_cue *cue = &self->cues[index];
    environment_emit(env, (event){&cue_event, {(double)index}});
    for (size_t i = 0; i < cue->action_count; i++) {
        act(self, env, &cue->actions[i]);
    }
}

void cues_fire_zones(objects *self, environment *env, const journey *made) {
    for (size_t zone = 0; zone < self->arena.zone_count; zone++) {
        if (made->entered[zone]) {
            cues_fire(self, env, self->zone_cues[zone]);
        }
    }
}
