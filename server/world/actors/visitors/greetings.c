/* Signs that viewers make to each other. They go out a few at a time, and those that a crowd makes
 * beyond that are dropped, so that a frame's size does not grow with the crowd. A page shows its
 * own viewer's sign without waiting to hear of it. */
#include <string.h>

#include "world/engine/environment.h"

enum { GREETING_GAP_STEPS = STEPS_PER_SECOND, MOST_WAITING = 32, MOST_IN_A_STEP = 2 };

typedef struct greeting {
    uint32_t viewer; /* 0 past the end of the queue */
    greeting_sign sign;
} greeting;

typedef struct greetings {
    greeting queue[MOST_WAITING];
} greetings;

typedef struct greeter {
    uint64_t may_greet_step;
} greeter;

static const event_type greeted_event = {
    "greeted",
    {{.name = "viewer", .type = FIELD_ID},
     {.name = "sign", .type = FIELD_ENUM, .names = SIGN_NAMES}}};

static const state_field greeting_fields[] = {
    {"viewer", VIEWER(greeting, viewer)},
    {"sign", CHOICE(greeting, sign, SIGN_NAMES)},
    {0},
};

static const state_field greeter_fields[] = {
    {"may_greet_step", STEP(greeter, may_greet_step)},
    {0},
};

static void greetings_input(void *state, const actor_input *given) {
    greetings *self = state;
    greeter *notes = given->notes;
    if (given->env->step < notes->may_greet_step || self->queue[MOST_WAITING - 1].viewer) {
        return;
    }
    notes->may_greet_step = given->env->step + GREETING_GAP_STEPS;
    greeting *last = self->queue;
    while (last->viewer) {
        last++;
    }
    *last = (greeting){given->from->id, given->sent->greet.sign};
}

static void greetings_step(void *state, environment *env) {
    greetings *self = state;
    for (int sent = 0; sent < MOST_IN_A_STEP && self->queue[0].viewer; sent++) {
        greeting first = self->queue[0];
        environment_emit(env, (event){&greeted_event, {first.viewer, first.sign}});
        memmove(self->queue, self->queue + 1, sizeof self->queue - sizeof first);
        self->queue[MOST_WAITING - 1] = (greeting){0};
    }
}

const actor_kind greetings_kind = {
    .cast = {.name = "greetings"},
    .since_version = 2,
    .layer = LAYER_RESTING,
    .size = sizeof(greetings),
    .tables = {{.name = "queue",
                .fields = greeting_fields,
                ROWS(greetings, queue),
                .starts_zeroed = true}},
    .events = {&greeted_event},
    .inputs = TAKES(INPUT_GREET),
    .notes_size = sizeof(greeter),
    .notes = greeter_fields,
    .step = greetings_step,
    .input = greetings_input,
};
