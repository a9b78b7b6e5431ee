/* The pointers that everyone sees. All of them act on the world, but only a few have a slot on the
 * wire, so that a frame's size does not grow with the crowd. */
#include "world/engine/environment.h"

enum { SLOT_COUNT = 16, REST_STEPS = 2 * STEPS_PER_SECOND };

typedef struct slot {
    bool present;
    uint32_t viewer; /* 0 while it is free */
    double x, y;
    uint64_t moved_step;
} slot;

typedef struct pointers {
    uint64_t changes;
    slot slots[SLOT_COUNT];
} pointers;

static const state_field slot_fields[] = {
    {"viewer", VIEWER(slot, viewer), WIRE, .key = true},
    {"x", REAL(slot, x, -POINTER_RANGE, POINTER_RANGE), WIRE_LINEAR(0.5)},
    {"y", REAL(slot, y, -POINTER_RANGE, POINTER_RANGE), WIRE_LINEAR(0.5)},
    {"moved_step", STEP(slot, moved_step)},
    {0},
};

static slot *find_slot(pointers *self, uint32_t viewer_id) {
    for (slot *each = self->slots; each < self->slots + SLOT_COUNT; each++) {
        if (each->viewer == viewer_id) {
            return each;
        }
    }
    return NULL;
}

static slot showing(const pointer *shown) {
    if (!shown->present) {
        return (slot){0};
    }
    return (slot){true, shown->viewer, shown->x, shown->y, shown->moved_step};
}

static void show(pointers *self, slot *in, const pointer *shown) {
    *in = showing(shown);
    self->changes++;
}

static void pointers_input(void *state, const actor_input *given) {
    slot *own = find_slot(state, given->from->id);
    own = own ? own : find_slot(state, 0);
    if (own) {
        show(state, own, &given->from->pointer);
    }
}

static bool has_rested(uint64_t moved_step, const environment *env) {
    return env->step > moved_step + REST_STEPS;
}

/* A free slot, or else the one that has rested longest, or else NULL. */
static slot *find_opening(pointers *self, const environment *env) {
    slot *stillest = self->slots;
    for (slot *each = self->slots; each < self->slots + SLOT_COUNT; each++) {
        if (!each->present) {
            return each;
        }
        stillest = each->moved_step < stillest->moved_step ? each : stillest;
    }
    return has_rested(stillest->moved_step, env) ? stillest : NULL;
}

/* Seats those who wait. One that is itself at rest takes only a free slot. */
static void pointers_step(void *state, environment *env) {
    slot *opening = env->pointer_count > 0 ? find_opening(state, env) : NULL;
    for (size_t index = 0; opening && index < env->pointer_count; index++) {
        const pointer *each = &env->pointers[index];
        if ((!opening->present || !has_rested(each->moved_step, env)) &&
            !find_slot(state, each->viewer)) {
            show(state, opening, each);
            opening = find_opening(state, env);
        }
    }
}

static void pointers_repair(void *state, environment *env) {
    pointers *self = state;
    for (slot *each = self->slots; each < self->slots + SLOT_COUNT; each++) {
        const viewer *owner = viewer_list_find(&env->viewers, each->viewer);
        bool sound = owner && find_slot(self, each->viewer) == each;
        *each = sound ? showing(&owner->pointer) : (slot){0};
    }
}

const actor_kind pointers_kind = {
    .cast = {.name = "pointers"},
    .layer = LAYER_AIR,
    .size = sizeof(pointers),
    .tables = {{.name = "pointers",
                .fields = slot_fields,
                ROWS(pointers, slots),
                SPARSE(slot),
                .starts_zeroed = true,
                COUNTED(pointers)}},
    .inputs = TAKES(INPUT_POINTER),

    .step = pointers_step,
    .input = pointers_input,
    .repair = pointers_repair,
};
