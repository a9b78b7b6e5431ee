#include "world/actors/cloud/cloud.h"

#include <float.h>

#include "world/engine/viewer_list.h"

/* Bounds for a checkpoint, well beyond anything that a throw, a tilt or a pointer can give. */
#define SPEED(owner, path) REAL(owner, path, -2e6, 2e6)
#define PLACE(owner, path) REAL(owner, path, -POINTER_RANGE, POINTER_RANGE)
#define TIME(owner, path) REAL(owner, path, -DBL_MAX, DBL_MAX)
#define DEGREES(owner, path) REAL(owner, path, -180, 180)

static const char *const mood_names[] = {"calm", "happy", "petted", "dizzy", "sulking", NULL};
static const char *const wall_names[] = {"left", "right", "top", "bottom", NULL};
static const char *const axis_names[] = {"x", "y", NULL};

static const event_type throw_event = {
    "throw", {{.name = "vx", .quantum = 1.0 / 8}, {.name = "vy", .quantum = 1.0 / 8}}};

static const event_type wall_hit_event = {
    "wall_hit",
    {{.name = "wall", .type = FIELD_ENUM, .names = wall_names}, {.name = "speed", .quantum = 1}}};

static const state_field cloud_fields[] = {
    {"x", REAL(cloud, flight.at.x, CLOUD_LEFT, CLOUD_RIGHT), WIRE_LINEAR(1.0 / 8)},
    {"y", REAL(cloud, flight.at.y, CLOUD_TOP, CLOUD_BOTTOM), WIRE_LINEAR(1.0 / 8)},
    {"vx", SPEED(cloud, flight.velocity.x), SHOWN},
    {"vy", SPEED(cloud, flight.velocity.y), SHOWN},
    {"squash", REAL(cloud, squash.amount, -1, 1), WIRE_LINEAR(1.0 / 256)},
    {"axis", CHOICE(cloud, squash.axis, axis_names), WIRE},
    {"mood", CHOICE(cloud, temper.mood, mood_names), WIRE},
    {"holder", VIEWER(cloud, holder), WIRE},
    {"still", FLAG(cloud, flight.still)},
    {"squash_rate", REAL(cloud, squash.rate, -20, 20)},
    {"held_gently", FLAG(cloud, held_gently)},
    {"held_steps", WHOLE(cloud, held_steps, 0, CLOUD_HOLD_STEPS)},
    {"last_holder", VIEWER(cloud, last_holder)},
    {"released_step", STEP(cloud, released_step)},
    {"thrown", FLAG(cloud, thrown)},
    {"thrown_vx", SPEED(cloud, thrown_velocity.x)},
    {"thrown_vy", SPEED(cloud, thrown_velocity.y)},
    {"tilted_step", STEP(cloud, tilted_step)},
    {"home_x", PLACE(cloud, known_home.x)},
    {"home_y", PLACE(cloud, known_home.y)},

    {"offset_x", PLACE(cloud, grip.offset.x)},
    {"offset_y", PLACE(cloud, grip.offset.y)},
    {"down_x", PLACE(cloud, grip.down.at.x)},
    {"down_y", PLACE(cloud, grip.down.at.y)},
    {"down_t", TIME(cloud, grip.down.t_ms)},
    {"strayed", FLAG(cloud, grip.strayed)},
    {"sample_count", WHOLE(cloud, grip.count, 0, GRIP_SAMPLES)},
    {"next_sample", WHOLE(cloud, grip.next, 0, GRIP_SAMPLES - 1)},
    {0},
};

static const state_field temper_fields[] = {
    {"sulk_steps", WHOLE(cloud, temper.sulk_steps, 0, SULK_STEPS)},
    {"dizzy_steps", WHOLE(cloud, temper.dizzy_steps, 0, DIZZY_STEPS)},
    {"petted_steps", WHOLE(cloud, temper.petted_steps, 0, PETTED_STEPS)},
    {"bounces", WHOLE(cloud, temper.bounces.count, 0, STREAK_MEMORY)},
    {"bounce_1", TIME(cloud, temper.bounces.times_ms[0])},
    {"bounce_2", TIME(cloud, temper.bounces.times_ms[1])},
    {"bounce_3", TIME(cloud, temper.bounces.times_ms[2])},
    {"turns", WHOLE(cloud, temper.turns.count, 0, STREAK_MEMORY)},
    {"turn_1", TIME(cloud, temper.turns.times_ms[0])},
    {"turn_2", TIME(cloud, temper.turns.times_ms[1])},
    {"turn_3", TIME(cloud, temper.turns.times_ms[2])},
    {"heading_x", SPEED(cloud, temper.heading.x)},
    {"heading_y", SPEED(cloud, temper.heading.y)},
    {0},
};

static const state_field sample_fields[] = {
    {"x", PLACE(grip_sample, at.x)},
    {"y", PLACE(grip_sample, at.y)},
    {"t", TIME(grip_sample, t_ms)},
    {0},
};

static const state_field trail_fields[] = {
    {"x", REAL(planar, x, CLOUD_LEFT, CLOUD_RIGHT)},
    {"y", REAL(planar, y, CLOUD_TOP, CLOUD_BOTTOM)},
    {0},
};

static const state_field handler_fields[] = {
    {"may_take_step", STEP(handler, may_take_step)},
    {"may_nudge_1", STEP(handler, may_nudge_steps[0])},
    {"may_nudge_2", STEP(handler, may_nudge_steps[1])},
    {"may_nudge_3", STEP(handler, may_nudge_steps[2])},
    {"may_nudge_4", STEP(handler, may_nudge_steps[3])},
    {"may_nudge_5", STEP(handler, may_nudge_steps[4])},
    {"stroking", FLAG(handler, stroke.touching)},
    {"stroke_x", PLACE(handler, stroke.at.x)},
    {"stroke_y", PLACE(handler, stroke.at.y)},
    {"stroke_length", REAL(handler, stroke.length, 0, CLOUD_WIDTH)},
    {"tilting", FLAG(handler, tilt.on)},
    {"level_beta", DEGREES(handler, tilt.level.beta_deg)},
    {"level_gamma", DEGREES(handler, tilt.level.gamma_deg)},
    {"changed_beta", DEGREES(handler, tilt.changed.beta_deg)},
    {"changed_gamma", DEGREES(handler, tilt.changed.gamma_deg)},
    {"changed_step", STEP(handler, tilt.changed_step)},
    {"sampled_step", STEP(handler, tilt.sampled_step)},
    {"pull_x", REAL(handler, tilt.pull.x, -2 * TILT_PULL, 2 * TILT_PULL)},
    {"pull_y", REAL(handler, tilt.pull.y, -2 * TILT_PULL, 2 * TILT_PULL)},
    {0},
};

static void go_home(cloud *self) {
    flight_place(&self->flight, self->flight.home.x, self->flight.home.y);
    for (size_t index = 0; index <= CLOUD_TRAIL_STEPS; index++) {
        self->trail[index] = self->flight.at;
    }
}

static bool cloud_start(void *state, const scene *from, random_source random) {
    (void)random;
    cloud *self = state;
    self->flight.home = (planar){from->cast.cloud.home[0], from->cast.cloud.home[1]};
    self->known_home = self->flight.home;
    go_home(self);
    return from->cast.cloud.present;
}

/* The mean pull of those who tilt. Returns false if nobody does. */
static bool gather_pull(const cloud *self, const environment *env, planar *mean) {
    planar sum = {0, 0};
    int count = 0;
    for (viewer *each = env->step <= self->tilted_step ? env->viewers->latest : NULL;
         each && env->step <= each->heard_step + TILT_SILENCE_STEPS; each = each->earlier) {
        const handler *notes = environment_notes(env, &cloud_kind, each);
        if (tilt_counts(&notes->tilt, env->step)) {
            sum = (planar){sum.x + notes->tilt.pull.x, sum.y + notes->tilt.pull.y};
            count++;
        }
    }
    if (count) {
        *mean = (planar){sum.x / count, sum.y / count};
    }
    return count > 0;
}

static void fly(cloud *self, environment *env) {
    planar pull;
    wall_hit hits[2];
    size_t count = flight_step(&self->flight, gather_pull(self, env, &pull) ? &pull : NULL, hits);
    for (const wall_hit *hit = hits; hit < hits + count; hit++) {
        squash_hit(&self->squash, *hit);
        temper_hit(&self->temper, hit->speed, env->time_s);
        environment_emit(env, (event){&wall_hit_event, {hit->wall, hit->speed}});
    }
}

static void cloud_step(void *state, environment *env) {
    cloud *self = state;
    if (self->thrown) {
        environment_emit(env,
                         (event){&throw_event, {self->thrown_velocity.x, self->thrown_velocity.y}});
        self->thrown = false;
    }
    squash_step(&self->squash);
    if (self->holder) {
        cloud_bear_holding(self, env);
    } else {
        fly(self, env);
    }
    planar velocity = self->flight.velocity;
    temper_step(&self->temper, self->holder != 0, trig_length(velocity.x, velocity.y));
    self->trail[env->step % (CLOUD_TRAIL_STEPS + 1)] = self->flight.at;
}

static bool cloud_covers(const void *state, double x, double y) {
    const cloud *self = state;
    return flight_covers(self->flight.at, x, y);
}

/* A cloud at rest moves to a new home at once, so that its author sees the edit. One in flight or
 * in a hand goes on, and comes to rest at the new height. */
static void cloud_repair(void *state, const environment *env) {
    cloud *self = state;
    if (self->holder && !viewer_list_find(env->viewers, self->holder)) {
        cloud_drop(self, env);
    }
    planar home = self->flight.home;
    bool moved = home.x != self->known_home.x || home.y != self->known_home.y;
    if (moved && self->flight.still && !self->holder) {
        go_home(self);
    }
    self->known_home = home;
}

const actor_kind cloud_kind = {
    .name = "cloud",
    .size = sizeof(cloud),
    .tables = {{.name = "cloud", .fields = cloud_fields},
               {.name = "temper", .fields = temper_fields},
               {.name = "trail", .fields = trail_fields, ROWS(cloud, trail)},
               {.name = "samples",
                .fields = sample_fields,
                ROWS(cloud, grip.samples),
                .starts_zeroed = true}},
    .events = {&throw_event, &wall_hit_event},
    .notes_size = sizeof(handler),
    .notes = handler_fields,
    .start = cloud_start,
    .step = cloud_step,
    .input = cloud_input,
    .covers = cloud_covers,
    .repair = cloud_repair,
};
