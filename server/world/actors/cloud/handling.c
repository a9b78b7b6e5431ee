/* What viewers do to the cloud: take it, carry it, throw it, pet it, nudge it and tilt it. */
#include "world/actors/cloud/cloud.h"

#include "world/engine/viewer_list.h"

enum {
    BAN_STEPS = 2 * STEPS_PER_SECOND,
    /* Taking it back sooner than this gives nobody else a chance, so the hold's time runs on. */
    REGRAB_STEPS = STEPS_PER_SECOND / 4,
};

static const double STILL_NUDGE = 40; /* units, for a viewer who wants reduced motion */

void cloud_drop(cloud *self, const environment *env) {
    self->last_holder = self->holder;
    self->released_step = env->step;
    self->holder = 0;
    self->grip = (grip){0};
    self->flight.still = self->held_gently;
}

void cloud_bear_holding(cloud *self, const environment *env) {
    self->held_steps += self->held_steps < CLOUD_HOLD_STEPS;
    if (self->held_steps == CLOUD_HOLD_STEPS) {
        handler *notes =
            environment_notes(env, &cloud_kind, viewer_list_find(env->viewers, self->holder));
        notes->may_take_step = env->step + BAN_STEPS;
        cloud_drop(self, env);
    }
}

/* Viewers see the past, and aim at what they see. */
static planar seen_centre(const cloud *self, uint64_t seen_step, uint64_t step) {
    if (seen_step == 0 || seen_step >= step) {
        return self->flight.at;
    }
    uint64_t trusted = step - seen_step > CLOUD_TRAIL_STEPS ? step - CLOUD_TRAIL_STEPS : seen_step;
    return self->trail[trusted % (CLOUD_TRAIL_STEPS + 1)];
}

static void press(cloud *self, const actor_input *given) {
    const pointer_input *down = &given->sent->pointer;
    const handler *notes = given->notes;
    uint64_t step = given->env->step;
    planar centre = seen_centre(self, down->seen_step, step);
    if (!flight_covers(centre, down->x, down->y)) {
        return;
    }
    given->from->pointer.taken = true; /* even from one who comes too late to hold it */
    if (self->holder || step < notes->may_take_step) {
        return;
    }
    if (given->from->id != self->last_holder || step >= self->released_step + REGRAB_STEPS) {
        self->held_steps = 0;
    }
    self->holder = given->from->id;
    grip_take(&self->grip, down, centre);
    flight_place(&self->flight, centre.x, centre.y);
    temper_grab(&self->temper);
}

static void carry(cloud *self, const actor_input *given) {
    const pointer_input *move = &given->sent->pointer;
    const pointer *hand = &given->from->pointer;
    grip_move(&self->grip, move);
    flight_place(&self->flight, move->x + self->grip.offset.x, move->y + self->grip.offset.y);
    temper_shake(&self->temper, (planar){hand->vx, hand->vy}, move->t_ms);
}

static void release(cloud *self, const actor_input *given) {
    const pointer_input *up = &given->sent->pointer;
    if (grip_is_pat(&self->grip, up)) {
        temper_pet(&self->temper);
    }
    planar velocity;
    bool thrown = !self->held_gently && grip_throw(&self->grip, up, &velocity);
    cloud_drop(self, given->env);
    if (thrown) {
        flight_launch(&self->flight, velocity);
        temper_throw(&self->temper, trig_length(velocity.x, velocity.y));
        self->thrown = true;
        self->thrown_velocity = velocity;
    }
}

static void follow_stroke(cloud *self, const actor_input *given) {
    const pointer *hand = &given->from->pointer;
    handler *notes = given->notes;
    bool touching = given->sent->pointer.phase == POINTER_MOVE && self->holder != hand->viewer &&
                    flight_covers(self->flight.at, hand->x, hand->y);
    double speed = trig_length(hand->vx, hand->vy);
    if (stroke_follow(&notes->stroke, touching, (planar){hand->x, hand->y}, speed)) {
        temper_pet(&self->temper);
    }
}

static void follow_pointer(cloud *self, const actor_input *given) {
    pointer_phase phase = given->sent->pointer.phase;
    if (self->holder == given->from->id) {
        if (phase == POINTER_MOVE) {
            carry(self, given);
        } else if (phase == POINTER_UP) {
            release(self, given);
        } else { /* a second `down` too, whose `up` was lost */
            cloud_drop(self, given->env);
        }
    }
    if (phase == POINTER_DOWN) {
        press(self, given);
    }
    follow_stroke(self, given);
}

/* Each of a viewer's nudges can be used again a second later. */
static bool spend_nudge(handler *notes, uint64_t step) {
    for (int index = 0; index < CLOUD_NUDGES_A_SECOND; index++) {
        if (step >= notes->may_nudge_steps[index]) {
            notes->may_nudge_steps[index] = step + STEPS_PER_SECOND;
            return true;
        }
    }
    return false;
}

static void nudge(cloud *self, const actor_input *given) {
    double length = trig_length(given->sent->nudge.x, given->sent->nudge.y);
    if (self->holder || length == 0 || !spend_nudge(given->notes, given->env->step)) {
        return;
    }
    planar direction = {given->sent->nudge.x / length, given->sent->nudge.y / length};
    if (given->from->reduced_motion) {
        planar at = self->flight.at;
        flight_place(&self->flight, at.x + STILL_NUDGE * direction.x,
                     at.y + STILL_NUDGE * direction.y);
    } else {
        flight_nudge(&self->flight, direction);
    }
}

void cloud_input(void *state, const actor_input *given) {
    cloud *self = state;
    handler *notes = given->notes;
    input_type type = given->sent->type;
    if (type == INPUT_POINTER) {
        follow_pointer(self, given);
    } else if (type == INPUT_NUDGE && input_targets(given->sent, "cloud")) {
        nudge(self, given);
    } else if (type == INPUT_PET ||
               (type == INPUT_ACTIVATE && input_targets(given->sent, "cloud"))) {
        temper_pet(&self->temper);
    } else if (given->from->reduced_motion) {
        notes->tilt = (tilt){0};
    } else if (type == INPUT_TILT) {
        tilt_follow(&notes->tilt, &given->sent->tilt, given->env->step);
        self->tilted_step = given->env->step + TILT_SILENCE_STEPS;
    }
    if (self->holder == given->from->id) {
        self->held_gently = given->from->reduced_motion;
    }
}
