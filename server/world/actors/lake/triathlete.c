/* The triathlete's round: along the front of the island by water, back over it by bicycle and on
 * foot, up the mountain and down, and to the water again. */

#include "world/engine/action.h"
#include "world/engine/geography.h"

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
/* The first visitor finds the swim this far along, and soon sees the changes. */
static const double HEAD_START_S = 20;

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

static plan plan_of(race_leg leg) {
    double trailhead = lake.trail[0].x;
    const plan plans[LEG_COUNT] = {
        [SWIM] = {lake.swim, .speed = SWIM_SPEED},
        [WADE] = {{lake.swim.to, lake.bike.from}, .speed = WADE_SPEED},
        [MOUNT] = {{lake.bike.from, lake.bike.from}, .duration_s = CHANGE_S},
        [BIKE] = {lake.bike, .speed = BIKE_SPEED},
        [DISMOUNT] = {{lake.bike.to, lake.bike.to}, .duration_s = CHANGE_S},
        [RUN] = {{lake.bike.to, trailhead}, .speed = RUN_SPEED},
        [CLIMB] = {.duration_s = CLIMB_S},
        [SUMMIT] = {.duration_s = SUMMIT_S},
        [DESCEND] = {.duration_s = DESCEND_S},
        [REST] = {{trailhead, trailhead}, .duration_s = REST_S},
        [STROLL] = {{trailhead, lake.swim.from}, .speed = STROLL_SPEED},
    };
    return plans[leg];
}

static void begin(triathlete *self, race_leg leg) {
    plan next = plan_of(leg);
    self->leg = leg;
    self->action = action_of(next.speed > 0 ? fabs(next.along.to - next.along.from) / next.speed
                                            : next.duration_s);
}

/* The place at a share of the trail's whole length. */
static place on_trail(double share) {
    double left = 0;
    for (size_t i = 1; i < TRAIL_POINTS; i++) {
        left += share * place_distance(lake.trail[i - 1], lake.trail[i]);
    }
    for (size_t i = 1; i < TRAIL_POINTS; i++) {
        double length = place_distance(lake.trail[i - 1], lake.trail[i]);
        if (left < length) {
            return place_between(lake.trail[i - 1], lake.trail[i], left / length);
        }
        left -= length;
    }
    return lake.trail[TRAIL_POINTS - 1];
}

static place position(const triathlete *self) {
    double u = action_progress(&self->action);
    if (self->leg == CLIMB || self->leg == SUMMIT || self->leg == DESCEND) {
        return on_trail(self->leg == CLIMB ? u : self->leg == SUMMIT ? 1 : 1 - u);
    }
    plan now = plan_of(self->leg);
    double whole = now.along.to - now.along.from;
    double x = now.along.from + copysign(fmin(fabs(whole), now.speed * self->action.age_s), whole);
    return (place){x, geography_ground(self->leg == SWIM ? lake.swim.from : x)};
}

static bool triathlete_start(void *state, const scene *from, random_source random) {
    (void)random;
    triathlete *self = state;
    begin(self, SWIM);
    self->action.age_s = HEAD_START_S;
    self->at = position(self);
    self->facing = -1;
    return from->cast.triathlete.present;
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
    .name = "triathlete",
    .size = sizeof(triathlete),
    .tables = {{"triathlete", .fields = fields}},
    .start = triathlete_start,
    .step = triathlete_step,
};
