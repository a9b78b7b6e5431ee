#include "world_fixture.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "world/actor_kinds.h"

enum { RANDOM_VIEWERS = 5 };

world *world_of(const char *text, uint64_t seed) {
    return world_under(WORLD_VERSION, text, seed);
}

world *world_under(unsigned version, const char *text, uint64_t seed) {
    scene read;
    scene_limits limits = scene_limits_default();
    problems found = {0};
    assert_true(scene_read(&read, text, strlen(text), ACTOR_KINDS, &limits, &found));
    problems_free(&found);
    world *made = world_create_under(version, &read, seed);
    scene_free(&read);
    return made;
}

int cloud_world_setup(void **state) {
    *state = world_of(CLOUD_SCENE, 1);
    world_join(*state, 1);
    world_join(*state, 2);
    return 0;
}

int world_teardown(void **state) {
    world_destroy(*state);
    return 0;
}

void run_steps(world *self, int steps) {
    for (int step = 0; step < steps; step++) {
        world_step(self);
    }
}

void point(world *self, uint32_t viewer_id, pointer_phase phase, double x, double y, double t_ms) {
    input sent = {.type = INPUT_POINTER, .pointer = {.phase = phase, .x = x, .y = y, .t_ms = t_ms}};
    world_join(self, viewer_id);
    world_input(self, viewer_id, &sent);
}

void send_json(world *self, uint32_t viewer_id, const char *json) {
    input sent;
    assert_null(input_read_text(&sent, (const uint8_t *)json, strlen(json), 0));
    world_join(self, viewer_id);
    world_input(self, viewer_id, &sent);
}

void *state_of(const world *self, const actor_kind *wanted) {
    for (size_t i = 0; i < self->env.actor_count; i++) {
        if (self->env.actors[i].kind == wanted) {
            return self->env.actors[i].state;
        }
    }
    return NULL;
}

cloud *cloud_of(world *self) {
    return state_of(self, &cloud_kind);
}

const event *event_named(const world *self, const char *name) {
    for (size_t index = 0; index < self->last_event_count; index++) {
        if (strcmp(self->last_events[index].type->name, name) == 0) {
            return &self->last_events[index];
        }
    }
    return NULL;
}

void write_last_state(const world *self, buffer *out) {
    buffer events = {0};
    world_write_events(self, &events);
    world_write_state(self, &events, out);
    buffer_free(&events);
}

void save_all(const world *self, buffer *out) {
    world_save(self, WORLD_KEEP_VIEWERS, out);
}

static uint64_t mix(uint64_t hash, const void *value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)value)[i]) * 0x100000001b3U;
    }
    return hash;
}

static uint64_t mix_table(uint64_t hash, const state_table *table, const void *owner) {
    static const size_t SIZES[] = {
        [STATE_REAL] = 8,   [STATE_WHOLE] = 4, [STATE_FLAG] = 1, [STATE_CHOICE] = 4,
        [STATE_VIEWER] = 4, [STATE_STEP] = 8,  [STATE_BITS] = 8, [STATE_DERIVED] = 0};
    for (size_t row = 0; table->fields && row < (table->stride ? table->rows : 1); row++) {
        const char *record = (const char *)owner + table->offset + row * table->stride;
        hash = mix(hash, record + table->present_offset, table->sparse);
        for (const state_field *each = table->fields; each->name; each++) {
            /* The hashes of version 1 were pinned before there was fair play. */
            bool is_fair_play = strncmp(each->name, "fair_", strlen("fair_")) == 0;
            hash = mix(hash, record + each->offset, is_fair_play ? 0 : SIZES[each->type]);
        }
    }
    return hash;
}

uint64_t hash_events(uint64_t hash, const world *self) {
    for (size_t i = 0; i < self->last_event_count; i++) {
        hash = mix(hash, &self->env.step, sizeof self->env.step);
        hash = mix(hash, self->last_events[i].values, sizeof self->last_events[i].values);
    }
    return hash;
}

uint64_t hash_state(uint64_t hash, const world *self) {
    const environment *env = &self->env;
    hash = mix(hash, &env->cover, sizeof env->cover);
    for (size_t i = 0; i < env->rhythm_count; i++) {
        hash = mix_table(hash, &(state_table){.fields = rhythm_fields}, &env->rhythms[i]);
    }
    const viewer *heard;
    TAILQ_FOREACH(heard, &env->viewers.heard, link) {
        hash = mix_table(hash, &viewer_table, heard);
        for (const actor *owner = env->actors; owner < env->actors + env->actor_count; owner++) {
            state_table notes = {.fields = owner->kind->notes, .offset = owner->notes_offset};
            hash = mix_table(hash, &notes, heard->notes);
        }
    }

    for (const actor *each = env->actors; each < env->actors + env->actor_count; each++) {
        for (size_t i = 0; i < each->table_count; i++) {
            hash = mix_table(hash, &each->tables[i], each->state);
        }
    }
    return hash;
}

static cJSON *as_json(const world *self, void (*write)(const world *, buffer *)) {
    buffer text = {0};
    write(self, &text);
    cJSON *json = cJSON_Parse(buffer_text(&text));
    buffer_free(&text);
    assert_non_null(json);
    return json;
}

cJSON *state_as_json(const world *self) {
    return as_json(self, write_last_state);
}

cJSON *saved_as_json(const world *self) {
    return as_json(self, save_all);
}

world *carry_over(const world *original, const char *text, world_viewers viewers) {
    cJSON *saved = saved_as_json(original);
    world *restored = world_of(text, 987654321);
    assert_null(world_restore(restored, saved, viewers));
    cJSON_Delete(saved);
    return restored;
}

/* In eighths, from -`reach` to `reach`. */
static double roll_within(dice *choices, int reach) {
    return (double)dice_roll(choices, (uint64_t)reach * 16 + 1) / 8 - reach;
}

static double roll_time_ms(dice *choices, double honest_ms) {
    const double strange_ms[] = {0, -DBL_MAX, DBL_MAX, 1e-300, honest_ms - 500, honest_ms + 1e9};
    uint64_t face = dice_roll(choices, 60);
    return face < 6 ? strange_ms[face] : honest_ms;
}

/* Mostly near the cloud, the gate or the tablet, where it has an effect. */
static pointer_input roll_pointer(const world *self, dice *choices) {
    const cloud *sky = state_of(self, &cloud_kind);
    const planar aims[] = {sky->flight.at, sky->flight.at, {800, 440}, {805, 786}, {0, 0}};
    uint64_t aim = dice_roll(choices, 5);
    int reach = aim == 4 ? POINTER_RANGE : 100;
    uint64_t phase = dice_roll(choices, 16);
    pointer_input sample = {.phase = phase <= POINTER_LEAVE ? (pointer_phase)phase : POINTER_MOVE};
    sample.x = round(aims[aim].x) + roll_within(choices, reach);
    sample.y = round(aims[aim].y) + roll_within(choices, reach);
    sample.t_ms = roll_time_ms(choices, self->env.time_s * 1000);
    sample.seen_step = dice_roll(choices, 2) ? 0 : self->env.step + 20 - dice_roll(choices, 120);
    return sample;
}

static input roll_input(const world *self, dice *choices) {
    uint64_t face = dice_roll(choices, 60);
    input sent = {.type =
                      face >= INPUT_TILT && face <= INPUT_PING ? (input_type)face : INPUT_POINTER};
    if (sent.type == INPUT_POINTER) {
        sent.pointer = roll_pointer(self, choices);
    } else if (sent.type == INPUT_TILT) {
        sent.tilt.on = dice_roll(choices, 4) > 0;
        sent.tilt.beta_deg = 15 * round(roll_within(choices, 12));
        sent.tilt.gamma_deg = 15 * round(roll_within(choices, 12));
        sent.tilt.angle_deg = roll_within(choices, 180);
    } else if (sent.type == INPUT_NUDGE) {
        sent.nudge.x = roll_within(choices, 1);
        sent.nudge.y = roll_within(choices, 1);
    } else if (sent.type == INPUT_VIEWER) {
        sent.viewer.reduced_motion = (input_switch)dice_roll(choices, 3);
        sent.viewer.hidden = (input_switch)dice_roll(choices, 3);
    } else if (sent.type == INPUT_FOCUS || sent.type == INPUT_ACTIVATE) {
        const char *target = dice_roll(choices, 2) ? "cloud" : "gate";
        memcpy(sent.focus.target, target, strlen(target));
        sent.focus.on = dice_roll(choices, 2);
    }
    return sent;
}

void step_with_random_inputs(world *self, dice *choices) {
    /* Lulls let the cloud fly and the gate cool. */
    bool lull = self->env.step % 900 >= 500;
    for (uint64_t left = lull ? 0 : dice_roll(choices, 4); left > 0; left--) {
        uint32_t viewer_id = (uint32_t)dice_roll(choices, RANDOM_VIEWERS + 1);
        if (cloud_of(self)->holder && dice_roll(choices, 3)) {
            viewer_id = cloud_of(self)->holder;
        }
        uint64_t face = dice_roll(choices, 200);
        if (face == 0) {
            world_leave(self, viewer_id);
        } else if (face < 20) {
            world_join(self, viewer_id);
        } else {
            input sent = roll_input(self, choices);
            world_input(self, viewer_id, &sent);
        }
    }
    world_step(self);
}

static buffer describe(const world *self) {
    buffer text = {0};
    save_all(self, &text);
    buffer no_events = {0};
    world_write_state(self, &no_events, &text);
    size_t count = world_layout(self)->slot_count;
    int32_t *slots = memory_take(count, sizeof *slots);
    world_quantise(self, slots);
    for (size_t index = 0; index < count; index++) {
        buffer_printf(&text, " %d", slots[index]);
    }
    free(slots);
    return text;
}

bool worlds_agree(const world *one, const world *other) {
    buffer texts[] = {describe(one), describe(other)};
    const char *left = buffer_text(&texts[0]);
    const char *right = buffer_text(&texts[1]);
    size_t same = 0;
    while (left[same] && left[same] == right[same]) {
        same++;
    }
    bool agree = left[same] == right[same];
    if (!agree) {
        size_t from = same > 200 ? same - 200 : 0;
        print_error("%.240s\ndiffers from\n%.240s\n", left + from, right + from);
    }
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return agree;
}

static bool table_is_finite(const state_table *described, const char *owner) {
    for (size_t row = 0; row < (described->stride ? described->rows : 1); row++) {
        const char *record = owner + described->offset + row * described->stride;
        for (const state_field *each = described->fields; each->name; each++) {
            if (each->type == STATE_REAL && !isfinite(*(const double *)(record + each->offset))) {
                print_error("%s.%s is not finite\n", described->name, each->name);
                return false;
            }
        }
    }
    return true;
}

bool world_is_sound(const world *self) {
    bool sound = true;
    for (size_t index = 0; index < self->env.actor_count; index++) {
        const actor *part = &self->env.actors[index];
        for (size_t place = 0; place < part->table_count; place++) {
            sound = sound && table_is_finite(&part->tables[place], part->state);
        }
    }
    const cloud *sky = state_of(self, &cloud_kind);
    planar at = sky->flight.at;
    return sound && at.x >= 90 && at.x <= 1510 && at.y >= 55 && at.y <= 945;
}
