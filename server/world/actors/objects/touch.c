#include "world/actors/objects/touch.h"

#include "world/actors/objects/cues.h"

/* In stage units. A press may miss by this much, which allows for a finger, and for the parallax
 * that the server cannot know. */
static const double PRESS_SLACK = 24;

static const double KICK_SPEED = 3.5, KICK_LIFT = 2.6; /* m/s */
static const double NUDGE_SPEED = 2.5;
static const double NUDGE_TOP_SPEED = 8;
/* A kick goes away from where the ball was tapped. One in the very middle goes away from the
 * viewer. */
static const double KICK_AWAY = 0.3;
static const double THROW_SPAN_S = 0.005; /* over which a throw is carried into the world */

enum {
    TAP_PAUSE_STEPS = STEPS_PER_SECOND / 2,
    PUSHES_A_SECOND = 5,
    PUSH_STEPS = STEPS_PER_SECOND / PUSHES_A_SECOND,
};

void touch_start_trail(object *self, uint64_t step) {
    handling *own = self->handling;
    for (size_t i = 0; !own->has_trail && i <= TRAIL_STEPS; i++) {
        own->trail[i] = self->body.at;
    }
    own->has_trail = true;
    own->moved_step = step;
}

/* Viewers see the past, and aim at what they see. */
static vector seen_centre(const object *self, uint64_t seen_step, uint64_t step) {
    if (!self->handling->has_trail || seen_step == 0 || seen_step >= step) {
        return self->body.at;
    }
    uint64_t trusted = step - seen_step > TRAIL_STEPS ? step - TRAIL_STEPS : seen_step;
    return self->handling->trail[trusted % (TRAIL_STEPS + 1)];
}

/* How well a press fits an object. */
typedef struct aim {
    object *at;
    double miss; /* in stage units; 0 for a hit */
    double depth;
} aim;

static aim aim_at(const objects *self, object *each, const pointer_input *down, uint64_t step) {
    if (!each->is.is_body) {
        const stage_box *box = &each->seen;
        return (aim){each,
                     trig_length(down->x - clamp(down->x, box->left, box->right),
                                 down->y - clamp(down->y, box->top, box->bottom)),
                     each->depth};
    }
    vector centre = seen_centre(each, down->seen_step, step);
    double depth = camera_depth(&self->camera, centre);
    double apart = place_distance(camera_project(&self->camera, centre), (place){down->x, down->y});
    return (aim){each,
                 depth > 0 ? fmax(0, apart - each->body.radius * self->camera.focal / depth) : 0,
                 depth};
}

/* Bodies come first, so that a ball can be fetched from behind anything. */
static bool is_better(aim one, aim other) {
    if (!other.at) {
        return true;
    }
    if (one.at->is.is_body != other.at->is.is_body) {
        return one.at->is.is_body;
    }
    return one.miss != other.miss ? one.miss < other.miss : one.depth < other.depth;
}

static object *find_pressed(objects *self, const pointer_input *down, uint64_t step) {
    aim best = {0};
    for (object *each = self->list; each < self->list + self->count; each++) {
        if (object_takes_presses(each)) {
            aim own = aim_at(self, each, down, step);
            best = own.depth > 0 && own.miss <= PRESS_SLACK && is_better(own, best) ? own : best;
        }
    }
    return best.at;
}

/* A viewer has five kicks and nudges a second, which may come together. */
static bool spend_push(objects_notes *notes, uint64_t step) {
    uint64_t paid_step = notes->pushed_step > step ? notes->pushed_step : step;
    if (paid_step + PUSH_STEPS > step + STEPS_PER_SECOND) {
        return false;
    }
    notes->pushed_step = paid_step + PUSH_STEPS;
    return true;
}

/* The unit vector along the ground for a direction on the stage, where down is toward the viewer.
 */
static vector along_ground(const objects *self, place way) {
    return vector_unit(
        vector_along(vector_scaled(self->camera.right, way.x), walls_away(&self->camera), -way.y));
}

static void launch(objects *self, object *ball, vector velocity) {
    body_launch(&ball->body, velocity);
    ball->was_moved = true;
    objects_stir(self);
}

static void nudge(objects *self, const actor_input *given, object *ball) {
    vector way = along_ground(self, (place){given->sent->nudge.x, given->sent->nudge.y});
    if (ball->body.holder || vector_length(way) == 0 ||
        !spend_push(given->notes, given->env->step)) {
        return;
    }
    vector pushed = vector_along(ball->body.velocity, way, NUDGE_SPEED);
    double limit = fmax(NUDGE_TOP_SPEED, vector_length(ball->body.velocity));
    launch(self, ball, vector_scaled(pushed, limit / fmax(limit, vector_length(pushed))));
}

/* `off_centre` leads from the tap to a body's centre, in its radii. */
static void tap(objects *self, const actor_input *given, object *tapped, place off_centre) {
    environment *env = given->env;
    if (tapped->is.is_body && !tapped->body.holder && spend_push(given->notes, env->step)) {
        vector way = along_ground(self, (place){off_centre.x, off_centre.y - KICK_AWAY});
        launch(self, tapped, vector_along((vector){.y = KICK_LIFT}, way, KICK_SPEED));
    }
    if (tapped->is.is_toggle) {
        cues_set_toggle(self, env, tapped, !tapped->on);
    }
    if (*tapped->is.tap_cue.text && env->step >= tapped->may_tap_step) {
        tapped->may_tap_step = env->step + TAP_PAUSE_STEPS;
        cues_fire(self, env, (size_t)name_index(self->cue_names, tapped->is.tap_cue.text));
    }
}

/* Where a held ball would be, to be seen at `hand`: as far off as when it was taken, or nearer if
 * that would be under the ground. */
static vector in_hand(const objects *self, const object *held, place hand) {
    const camera *view = &self->camera;
    vector at = vector_along(view->eye, camera_ray(view, hand), held->handling->depth);
    if (at.y < held->body.radius && !camera_find_level(view, hand, held->body.radius, &at)) {
        at.y = held->body.radius;
    }
    return at;
}

static void carry(objects *self, environment *env, object *held) {
    touch_start_trail(held, env->step);
    journey made = body_carry(&held->body, &self->arena, in_hand(self, held, held->handling->hand));
    cues_fire_zones(self, env, &made);
}

static fair_play_notes *turns_of(const environment *env, uint32_t viewer_id) {
    viewer *found = viewer_id ? viewer_list_find(&env->viewers, viewer_id) : NULL;
    return found ? &((objects_notes *)environment_notes(env, found))->turns : NULL;
}

static void take(objects *self, const actor_input *given, object *ball) {
    const pointer_input *down = &given->sent->pointer;
    objects_notes *notes = given->notes;
    handling *own = ball->handling;
    uint64_t step = given->env->step;
    if (!fair_play_take(&own->turns, &notes->turns, turns_of(given->env, ball->body.holder),
                        step)) {
        return;
    }
    vector centre = seen_centre(ball, down->seen_step, step);
    own->hand = camera_project(&self->camera, centre);
    own->depth = camera_depth(&self->camera, centre);
    own->is_gripped = notes->may_hold = true;
    grip_take(&own->grip, down, own->hand);
    ball->body.holder = given->from->id;
    launch(self, ball, (vector){0});
}

void touch_drop(objects *self, object *held) {
    held->body.holder = 0;
    held->handling->is_gripped = false;
    launch(self, held, (vector){0});
}

void touch_hold(objects *self, environment *env, object *held) {
    handling *own = held->handling;
    fair_play_hold(&own->turns, turns_of(env, held->body.holder), env->step);
    carry(self, env, held);
    if (held->body.holder && env->step >= own->turns.taken_step + HOLD_STEPS) {
        touch_drop(self, held);
    }
}

static void release(objects *self, const actor_input *given, object *held) {
    const pointer_input *up = &given->sent->pointer;
    const handling *own = held->handling;
    carry(self, given->env, held); /* its last moves may have come since the last step */
    if (!held->body.holder) {
        return; /* it reached a zone whose cue reset it */
    }
    touch_drop(self, held);
    planar swing;
    if (grip_is_pat(&own->grip, up)) {
        double radius = held->body.radius * self->camera.focal / fmax(own->depth, 1e-6);
        tap(self, given, held, (place){own->grip.offset.x / radius, own->grip.offset.y / radius});
    } else if (grip_throw(&own->grip, up, &swing)) {
        place ahead = {own->hand.x + swing.x * THROW_SPAN_S, own->hand.y + swing.y * THROW_SPAN_S};
        vector moved =
            vector_difference(in_hand(self, held, ahead), in_hand(self, held, own->hand));
        launch(self, held, vector_scaled(moved, 1 / THROW_SPAN_S));
    }
}

static object *find_held(objects *self, const actor_input *given) {
    objects_notes *notes = given->notes;
    for (size_t i = 0; notes->may_hold && i < self->count; i++) {
        if (self->list[i].body.holder == given->from->id) {
            return &self->list[i];
        }
    }
    notes->may_hold = false;
    return NULL;
}

static void follow_pointer(objects *self, const actor_input *given) {
    const pointer_input *sample = &given->sent->pointer;
    object *held = find_held(self, given);
    if (held && sample->phase == POINTER_MOVE) {
        handling *own = held->handling;
        grip_move(&own->grip, sample);
        own->hand = (place){sample->x + own->grip.offset.x, sample->y + own->grip.offset.y};
    } else if (held && sample->phase == POINTER_UP) {
        release(self, given, held);
    } else if (held) { /* a second `down` too, whose `up` was lost */
        touch_drop(self, held);
    }
    if (sample->phase != POINTER_DOWN || given->from->pointer.taken) {
        return;
    }
    object *pressed = find_pressed(self, sample, given->env->step);
    given->from->pointer.taken = pressed;
    if (pressed && pressed->is.is_body) {
        take(self, given, pressed);
    } else if (pressed) {
        tap(self, given, pressed, (place){0});
    }
}

void touch_input(objects *self, const actor_input *given) {
    if (given->sent->type == INPUT_POINTER) {
        follow_pointer(self, given);
        return;
    }
    int index = name_index(self->ids, input_target(given->sent));
    if (index >= 0 && given->sent->type == INPUT_ACTIVATE) {
        tap(self, given, &self->list[index], (place){0});
    } else if (index >= 0 && self->list[index].is.is_body) {
        nudge(self, given, &self->list[index]);
    }
}
