/* The viewers whom everyone sees as wisps, whether or not they have a pointer: a finger has none
 * between touches. A row says where its wisp rests, and the pointers say where it flies. */
#include "world/engine/environment.h"

enum { WISP_COUNT = 16 };

typedef struct wisp {
    bool present;
    uint32_t viewer;
    double x, y; /* where its pointer last left the stage; both 0 if it never has */
} wisp;

typedef struct wisps {
    uint64_t changes;
    wisp rows[WISP_COUNT];
} wisps;

static const state_field wisp_fields[] = {
    {"viewer", VIEWER(wisp, viewer), WIRE, .key = true},
    {"x", REAL(wisp, x, 0, STAGE_WIDTH), WIRE_HELD(1)},
    {"y", REAL(wisp, y, 0, STAGE_HEIGHT), WIRE_HELD(1)},
    {0},
};

static wisp *find_wisp(wisps *self, uint32_t viewer_id) {
    for (wisp *each = self->rows; each < self->rows + WISP_COUNT; each++) {
        if (each->viewer == viewer_id) {
            return each;
        }
    }
    return NULL;
}

static void wisps_input(void *state, const actor_input *given) {
    wisps *self = state;
    const pointer *hand = &given->from->pointer;
    wisp *own = hand->present ? NULL : find_wisp(self, given->from->id);
    if (own) {
        self->changes++;
        own->x = clamp(hand->x, 0, STAGE_WIDTH);
        own->y = clamp(hand->y, 0, STAGE_HEIGHT);
    }
}

static void wisps_repair(void *state, environment *env) {
    wisps *self = state;
    self->changes++;
    for (wisp *each = self->rows; each < self->rows + WISP_COUNT; each++) {
        if (!each->present || !viewer_list_has(&env->viewers, each->viewer) ||
            find_wisp(self, each->viewer) != each) {
            *each = (wisp){0};
        }
    }
}

/* Free rows go to those who came last. */
static void wisps_step(void *state, environment *env) {
    if (!env->viewers_changed) {
        return;
    }
    wisps_repair(state, env);
    wisp *free_row = find_wisp(state, 0);
    for (size_t index = env->viewers.count; free_row && index-- > 0;) {
        if (!find_wisp(state, env->viewers.ids[index])) {
            *free_row = (wisp){.present = true, .viewer = env->viewers.ids[index]};
            free_row = find_wisp(state, 0);
        }
    }
}

const actor_kind wisps_kind = {
    .cast = {.name = "wisps"},
    .since_version = 2,
    .layer = LAYER_RESTING,
    .size = sizeof(wisps),
    .tables = {{.name = "wisps",
                .fields = wisp_fields,
                ROWS(wisps, rows),
                SPARSE(wisp),
                .starts_zeroed = true,
                COUNTED(wisps)}},
    .inputs = TAKES(INPUT_POINTER),
    .step = wisps_step,
    .input = wisps_input,
    .repair = wisps_repair,
};
