#include "world/actors/cloud/cloud.h"

#include <float.h>

enum {
    FAIR_PLAY_VERSION = 2, /* of the simulation */
    BAN_STEPS = 2 * STEPS_PER_SECOND,
    /* Taking it back sooner than this gives nobody else a chance, so the hold's time runs on. */
    REGRAB_STEPS = STEPS_PER_SECOND / 4,
};

static const double STILL_NUDGE = 40; /* units, for a viewer who wants reduced motion */

typedef struct cloud_settings {
    double home[2];
    uint32_t color;
} cloud_settings;

enum { USUAL_COLOR = 0xe4c6d8 };

static const cloud_settings DEFAULTS = {{800, 300}, USUAL_COLOR};
static const cloud_settings LAKE_DEFAULTS = {{330, 230},
                                             USUAL_COLOR}; /* the gate has the middle of the sky */

/* The two numbers of `home` have different ranges, which check_home checks. */
static const key_rule KEYS[] = {
    {"home", KEY_NUMBERS, offsetof(cloud_settings, home), .min = -DBL_MAX, .max = DBL_MAX,
     .size = 2,
     .schema = "{'items':[{'type':'number','minimum':90,'maximum':1510},{'type':'number','minimum':"
               "55,'maximum':945}]}",
     .doc = "Where it starts on the stage."},
    {"color", KEY_COLOR, offsetof(cloud_settings, color), .optional = true,
     .doc = "Its colour, from which its lights and shades are mixed."},
    {0},
};

static const key_rule HOME_AXES[] = {
    {.type = KEY_NUMBER, .min = CLOUD_LEFT, .max = CLOUD_RIGHT},
    {.type = KEY_NUMBER, .min = CLOUD_TOP, .max = CLOUD_BOTTOM},
};

static void check_home(void *settings, const keys_given *given) {
    const double *home = ((cloud_settings *)settings)->home;
    const json_node *list = keys_find(given, "home");
    if (!list || !cJSON_IsArray(list->value) || cJSON_GetArraySize(list->value) != 2) {
        return;
    }
    for (json_node item = json_node_first(list); item.value; json_node_advance(&item)) {
        double number;
        if (json_node_number(&item, &number) && number == home[item.index]) {
            key_read(&item, &HOME_AXES[item.index], &number);
        }
    }
}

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
    FAIR_PLAY_FIELDS(cloud, turns),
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

static const state_field notes_fields[] = {
    {"may_take_step", STEP(cloud_notes, may_take_step)},
    {"may_nudge_1", STEP(cloud_notes, may_nudge_steps[0])},
    {"may_nudge_2", STEP(cloud_notes, may_nudge_steps[1])},
    {"may_nudge_3", STEP(cloud_notes, may_nudge_steps[2])},
    {"may_nudge_4", STEP(cloud_notes, may_nudge_steps[3])},
    {"may_nudge_5", STEP(cloud_notes, may_nudge_steps[4])},
    {"stroking", FLAG(cloud_notes, stroke.touching)},
    {"stroke_x", PLACE(cloud_notes, stroke.at.x)},
    {"stroke_y", PLACE(cloud_notes, stroke.at.y)},
    {"stroke_length", REAL(cloud_notes, stroke.length, 0, CLOUD_WIDTH)},
    {"tilting", FLAG(cloud_notes, tilt.on)},
    {"level_beta", DEGREES(cloud_notes, tilt.level.beta_deg)},
    {"level_gamma", DEGREES(cloud_notes, tilt.level.gamma_deg)},
    {"changed_beta", DEGREES(cloud_notes, tilt.changed.beta_deg)},
    {"changed_gamma", DEGREES(cloud_notes, tilt.changed.gamma_deg)},
    {"changed_step", STEP(cloud_notes, tilt.changed_step)},
    {"sampled_step", STEP(cloud_notes, tilt.sampled_step)},
    {"pull_x", REAL(cloud_notes, tilt.pull.x, -2 * TILT_PULL, 2 * TILT_PULL)},
    {"pull_y", REAL(cloud_notes, tilt.pull.y, -2 * TILT_PULL, 2 * TILT_PULL)},
    FAIR_PLAY_NOTES_FIELDS(cloud_notes, turns),
    {0},
};

/* Lets it go with no throw. */
static void cloud_drop(cloud *self, const environment *env) {
    self->last_holder = self->holder;
    self->released_step = env->step;
    self->holder = 0;
    self->grip = (grip){0};
    self->flight.still = self->held_gently;
}

static cloud_notes *notes_on_holder(const cloud *self, const environment *env) {
    return environment_notes(env, viewer_list_find(&env->viewers, self->holder));
}

/* Counts a step in the holder's hand, and takes the cloud away when the time is up. */
static void count_held_step(cloud *self, const environment *env) {
    cloud_notes *notes = notes_on_holder(self, env);
    if (env->version >= FAIR_PLAY_VERSION) {
        fair_play_hold(&self->turns, &notes->turns, env->step);
    }
    self->held_steps += self->held_steps < CLOUD_HOLD_STEPS;
    if (self->held_steps == CLOUD_HOLD_STEPS) {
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

static bool wins_it(cloud *self, const actor_input *given) {
    const environment *env = given->env;
    cloud_notes *notes = given->notes;
    if (env->step < notes->may_take_step) {
        return false;
    }
    if (env->version < FAIR_PLAY_VERSION) {
        return !self->holder;
    }
    const fair_play_notes *holder = self->holder ? &notes_on_holder(self, env)->turns : NULL;
    return fair_play_take(&self->turns, &notes->turns, holder, env->step);
}

static void press(cloud *self, const actor_input *given) {
    const pointer_input *down = &given->sent->pointer;
    uint64_t step = given->env->step;
    planar centre = seen_centre(self, down->seen_step, step);
    if (!flight_covers(centre, down->x, down->y)) {
        return;
    }
    given->from->pointer.taken = true; /* even from one who comes too late to hold it */
    if (!wins_it(self, given)) {
        return;
    }
    if (self->holder) {
        cloud_drop(self, given->env);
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
    cloud_notes *notes = given->notes;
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
static bool spend_nudge(cloud_notes *notes, uint64_t step) {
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

static void cloud_input(void *state, const actor_input *given) {
    cloud *self = state;
    cloud_notes *notes = given->notes;
    input_type type = given->sent->type;
    if (type == INPUT_POINTER) {
        follow_pointer(self, given);
    } else if (type == INPUT_NUDGE && input_targets(given->sent, "cloud")) {
        nudge(self, given);
    } else if (type == INPUT_PET || type == INPUT_ACTIVATE) {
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

static void go_home(cloud *self) {
    flight_place(&self->flight, self->flight.home.x, self->flight.home.y);
    for (size_t index = 0; index <= CLOUD_TRAIL_STEPS; index++) {
        self->trail[index] = self->flight.at;
    }
}

static void cloud_start(void *state, const actor_setup *given) {
    cloud *self = state;
    const cloud_settings *settings = given->settings;
    self->flight.home = (planar){settings->home[0], settings->home[1]};
    self->known_home = self->flight.home;
    go_home(self);
}

/* The mean pull of those who tilt. Returns false if nobody does. */
static bool gather_pull(const cloud *self, const environment *env, planar *mean) {
    planar sum = {0, 0};
    int count = 0;
    for (viewer *each = env->step <= self->tilted_step ? TAILQ_FIRST(&env->viewers.heard) : NULL;
         each && env->step <= each->heard_step + TILT_SILENCE_STEPS;
         each = TAILQ_NEXT(each, link)) {
        const cloud_notes *notes = environment_notes(env, each);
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
        count_held_step(self, env);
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
static void cloud_repair(void *state, environment *env) {
    cloud *self = state;
    if (self->holder && !viewer_list_find(&env->viewers, self->holder)) {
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
    .cast = {.name = "cloud",
             .doc = "The cloud that anyone can throw.",
             .views = IN_MEADOW | IN_404,
             .default_views = IN_404,
             .keys = KEYS,
             .size = sizeof(cloud_settings),
             .defaults = &DEFAULTS,
             .view_defaults = {[VIEW_404] = &LAKE_DEFAULTS},
             .read = check_home},
    .layer = LAYER_FRONT,
    .size = sizeof(cloud),
    .tables = {{.name = "cloud", .fields = cloud_fields},
               {.name = "temper", .fields = temper_fields},
               {.name = "trail", .fields = trail_fields, ROWS(cloud, trail)},
               {.name = "samples",
                .fields = sample_fields,
                ROWS(cloud, grip.samples),
                .starts_zeroed = true}},
    .events = {&throw_event, &wall_hit_event},
    .notes_size = sizeof(cloud_notes),
    .notes = notes_fields,
    .inputs = TAKES(INPUT_POINTER) | TAKES(INPUT_NUDGE) | TAKES(INPUT_PET) | TAKES(INPUT_ACTIVATE) |
              TAKES(INPUT_TILT) | TAKES(INPUT_VIEWER),
    .start = cloud_start,
    .step = cloud_step,
    .input = cloud_input,
    .covers = cloud_covers,
    .repair = cloud_repair,
};
