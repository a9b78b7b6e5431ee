/* The pet on the keystone. It visits the ridge, and dives after whoever enters the gate. */

#include "world/actors/lake/gate.h"
#include "world/actors/lake/geography.h"
#include "world/engine/action.h"

static const double LEAVING_HEIGHT = 90;
static const double RETURNING_HEIGHT = 80;
static const double ARRIVING_HEIGHT = 60;
static const double ARRIVING_HEIGHT_PER_UNIT = 0.2;
static const double DIVING_HEIGHT = 70;
static const double DIVE_SHRINKS = 0.85;
static const double DIVE_TURNS = 2.5;
static const double HOP_S = 1.1;
static const double DIVE_S = 1.2;
static const double SEATED_S[] = {25, 60};
static const double VISIT_S[] = {8, 18};
static const double GONE_S[] = {3, 6};
static const double SIGHT = 4096;

typedef enum pet_state { SEATED, LEAVING, VISITING, RETURNING, DIVING, GONE, ARRIVING } pet_state;

typedef struct pet {
    const geography *lake;
    pet_state state;
    action action;
    place at, from;
    double height; /* of this hop */
    int facing;
    double scale, spin_rad;
    bool watching;
    double gaze_rad;
    random_source random;
} pet;

static const event_type pet_hop = {"pet_hop",
                                   {{"distance", .quantum = 0.01}, {"lift", .quantum = 0.01}}};

static place destination(const pet *self, pet_state state) {
    if (state == LEAVING || state == VISITING) {
        return self->lake->lookout;
    }
    return state == DIVING || state == GONE ? self->lake->gate : self->lake->seat;
}

static void stay(pet *self, pet_state state, const double range_s[2]) {
    self->state = state;
    self->action = action_of(random_between(&self->random, range_s[0], range_s[1]));
}

static void leap(pet *self, pet_state state, double height, double duration_s) {
    self->state = state;
    self->action = action_of(duration_s);
    self->from = self->at;
    self->height = height;
    self->facing = destination(self, state).x < self->at.x ? -1 : 1;
}

static void hop(pet *self, environment *env, pet_state state, double height) {
    leap(self, state, height, HOP_S);
    environment_emit(
        env, (event){&pet_hop, {place_distance(self->at, destination(self, state)), height}});
}

static void move_on(pet *self, environment *env) {
    self->at = destination(self, self->state);
    switch (self->state) {
    case SEATED:
        hop(self, env, LEAVING, LEAVING_HEIGHT);
        break;
    case LEAVING:
        stay(self, VISITING, VISIT_S);
        break;
    case VISITING:
        hop(self, env, RETURNING, RETURNING_HEIGHT);
        break;
    case DIVING:
        stay(self, GONE, GONE_S);
        break;
    case GONE:
        hop(self, env, ARRIVING,
            ARRIVING_HEIGHT +
                ARRIVING_HEIGHT_PER_UNIT * place_distance(self->at, self->lake->seat));
        break;
    case RETURNING:
    case ARRIVING:
        stay(self, SEATED, SEATED_S);
        break;
    }
}

static bool is_still(const pet *self) {
    return self->state == SEATED || self->state == VISITING || self->state == GONE;
}

static void take_pose(pet *self) {
    double u = action_progress(&self->action);
    place to = destination(self, self->state);
    self->at = is_still(self) ? to : place_on_hop(self->from, to, self->height, u);
    double depth = self->state == DIVING     ? u
                   : self->state == ARRIVING ? 1 - u
                                             : self->state == GONE;
    self->scale = 1 - DIVE_SHRINKS * depth * depth;
    self->spin_rad = self->state == DIVING ? DIVE_TURNS * TAU * u : 0;
}

static void watch(pet *self, const environment *env) {
    const pointer *seen = NULL;
    if (self->state == SEATED || self->state == VISITING) {
        seen = environment_nearest_pointer(env, self->at.x, self->at.y, SIGHT);
    }
    self->watching = seen != NULL;
    if (seen) {
        self->gaze_rad = trig_wrap(trig_atan2(seen->y - self->at.y, seen->x - self->at.x));
        self->facing = seen->x < self->at.x ? -1 : 1;
    }
}

static void pet_start(void *state, const actor_setup *given) {
    pet *self = state;
    self->lake = given->geography;
    self->random = given->random;
    self->facing = 1;
    stay(self, SEATED, SEATED_S);
    take_pose(self);
}

static void pet_step(void *state, environment *env) {
    pet *self = state;
    const gate *rift = environment_find(env, &gate_kind);
    if (rift && rift->mode == GATE_ENTERED && self->state != DIVING && self->state != GONE) {
        leap(self, DIVING, DIVING_HEIGHT, DIVE_S);
    } else if (action_advance(&self->action)) {
        move_on(self, env);
    }
    take_pose(self);
    watch(self, env);
}

static const char *const states[] = {"seated", "leaving", "visiting", "returning",
                                     "diving", "gone",    "arriving", NULL};

static const state_field fields[] = {
    {"state", CHOICE(pet, state, states), WIRE, .key = true},
    ACTION_FIELDS(pet, 60),
    PLACE_FIELDS(pet),
    {"facing", WHOLE(pet, facing, -1, 1), WIRE},
    {"scale", REAL(pet, scale, 0, 1), WIRE_LINEAR(0.005)},
    {"spin", REAL(pet, spin_rad, 0, 16), WIRE_LINEAR(0.01)},
    {"watching", FLAG(pet, watching), WIRE},
    {"gaze", REAL(pet, gaze_rad, 0, TAU), WIRE_ANGLE(7, PREDICT_HELD)},
    {"from_x", REAL(pet, from.x, -4096, 4096)},
    {"from_y", REAL(pet, from.y, -4096, 4096)},
    {"height", REAL(pet, height, 0, 400)},
    {"random", RANDOM(pet, random)},
    {0},
};

const actor_kind pet_kind = {
    .cast = {.name = "pet",
             .doc = "The pet on the keystone.",
             .views = IN_404,
             .default_views = IN_404,
             .needs = "gate"},
    .layer = LAYER_ON_SCENERY,
    .size = sizeof(pet),
    .tables = {{"pet", .fields = fields}},
    .events = {&pet_hop},
    .start = pet_start,
    .step = pet_step,
};
