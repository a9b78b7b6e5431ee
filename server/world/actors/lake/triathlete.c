/* The triathlete's round: along the front of the island by water, back over it by bicycle and on
 * foot, up the mountain and down, and to the water again. */

#include "world/actors/lake/geography.h"
#include "world/engine/action.h"

static const double SWIM_SPEED = 36;
static const double WADE_SPEED = 24;
static const double BIKE_SPEED = 120;
static const double RUN_SPEED = 60;
static const double STROLL_SPEED = 30;
static const double CHANGE_S = 1.5;
static const double CLIMB_S = 40;
static const double SUMMIT_S = 2;
static const double DESCEND_S = 11;
static const double REST_S = 8;

typedef struct triathlete_settings {
    double head_start_s;
} triathlete_settings;

/* The first visitor finds the swim half done, and soon sees the changes. */
static const triathlete_settings DEFAULTS = {.head_start_s = 20};

static const key_rule KEYS[] = {
    {"head_start", KEY_NUMBER, offsetof(triathlete_settings, head_start_s), .max = 40, .unit = "s",
     .optional = true, .doc = "How far into the swim it is when a room begins."},
    {0},
};

typedef enum race_leg {
    SWIM,
    WADE,
    MOUNT,
    BIKE,
    DISMOUNT,
    RUN,
    CLIMB,
    SUMMIT,
    DESCEND,
    REST,
    STROLL,
    LEG_COUNT,
} race_leg;

typedef struct triathlete {
    const geography *lake;
    race_leg leg;
    action action;
    place at;
    int facing;
} triathlete;

/* A leg goes along x at a speed, or else takes a time. */
typedef struct plan {
    stretch along;
    double speed, duration_s;
} plan;

static plan plan_of(const triathlete *self, race_leg leg) {
    double trailhead = self->lake->trail[0].x;
    const plan plans[LEG_COUNT] = {
        [SWIM] = {self->lake->swim, .speed = SWIM_SPEED},
        [WADE] = {{self->lake->swim.to, self->lake->bike.from}, .speed = WADE_SPEED},
        [MOUNT] = {{self->lake->bike.from, self->lake->bike.from}, .duration_s = CHANGE_S},
        [BIKE] = {self->lake->bike, .speed = BIKE_SPEED},
        [DISMOUNT] = {{self->lake->bike.to, self->lake->bike.to}, .duration_s = CHANGE_S},
        [RUN] = {{self->lake->bike.to, trailhead}, .speed = RUN_SPEED},
        [CLIMB] = {.duration_s = CLIMB_S},
        [SUMMIT] = {.duration_s = SUMMIT_S},
        [DESCEND] = {.duration_s = DESCEND_S},
        [REST] = {{trailhead, trailhead}, .duration_s = REST_S},
        [STROLL] = {{trailhead, self->lake->swim.from}, .speed = STROLL_SPEED},
    };
    return plans[leg];
}

static void begin(triathlete *self, race_leg leg) {
    plan next = plan_of(self, leg);
    self->leg = leg;
    self->action = action_of(next.speed > 0 ? fabs(next.along.to - next.along.from) / next.speed
                                            : next.duration_s);
}

/* The place at a share of the trail's whole length. */
static place on_trail(const triathlete *self, double share) {
    double left = 0;
    for (size_t i = 1; i < TRAIL_POINTS; i++) {
        left += share * place_distance(self->lake->trail[i - 1], self->lake->trail[i]);
    }
    for (size_t i = 1; i < TRAIL_POINTS; i++) {
        double length = place_distance(self->lake->trail[i - 1], self->lake->trail[i]);
        if (left < length) {
            return place_between(self->lake->trail[i - 1], self->lake->trail[i], left / length);
        }
        left -= length;
    }
    return self->lake->trail[TRAIL_POINTS - 1];
}

static place position(const triathlete *self) {
    double u = action_progress(&self->action);
    if (self->leg == CLIMB || self->leg == SUMMIT || self->leg == DESCEND) {
        return on_trail(self, self->leg == CLIMB ? u : self->leg == SUMMIT ? 1 : 1 - u);
    }
    plan now = plan_of(self, self->leg);
    double whole = now.along.to - now.along.from;
    double x = now.along.from + copysign(fmin(fabs(whole), now.speed * self->action.age_s), whole);
    return (place){x, geography_ground(self->lake, self->leg == SWIM ? self->lake->swim.from : x)};
}

static void triathlete_start(void *state, const actor_setup *given) {
    triathlete *self = state;
    self->lake = given->geography;
    begin(self, SWIM);
    self->action.age_s = ((const triathlete_settings *)given->settings)->head_start_s;
    self->at = position(self);
    self->facing = -1;
}

static void triathlete_step(void *state, environment *env) {
    (void)env;
    triathlete *self = state;
    if (action_advance(&self->action)) {
        begin(self, (self->leg + 1) % LEG_COUNT);
    }
    place at = position(self);
    if (at.x != self->at.x) {
        self->facing = at.x < self->at.x ? -1 : 1;
    }
    self->at = at;
}

static const char *const legs[] = {"swim",  "wade",   "mount",   "bike", "dismount", "run",
                                   "climb", "summit", "descend", "rest", "stroll",   NULL};

static const state_field fields[] = {
    {"leg", CHOICE(triathlete, leg, legs), WIRE, .key = true},
    ACTION_FIELDS(triathlete, 60),
    PLACE_FIELDS(triathlete),
    {"facing", WHOLE(triathlete, facing, -1, 1), WIRE},
    {0},
};

const actor_kind triathlete_kind = {
    .cast = {.name = "triathlete",
             .doc = "A triathlete who swims, cycles and climbs the mountain.",
             .views = IN_404,
             .default_views = IN_404,
             .many = true,
             .keys = KEYS,
             .size = sizeof(triathlete_settings),
             .defaults = &DEFAULTS},
    .size = sizeof(triathlete),
    .tables = {{"triathlete", .fields = fields}},
    .start = triathlete_start,
    .step = triathlete_step,
};
