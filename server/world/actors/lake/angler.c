#include "world/actors/lake/angler.h"

typedef struct angler_settings {
    double mean_wait_s;
    double offset;
} angler_settings;

static const angler_settings DEFAULTS = {.mean_wait_s = 16};

static const key_rule KEYS[] = {
    {"mean_wait", KEY_NUMBER, offsetof(angler_settings, mean_wait_s), .min = 0.1, .max = 3600,
     .unit = "s", .doc = "The mean wait for a bite."},
    {"offset", KEY_NUMBER, offsetof(angler_settings, offset), .min = -200, .max = 900,
     .optional = true,
     .doc = "How far to the right of its usual place the boat lies, in stage units."},
    {0},
};

static const double MISSES = 0.25;
static const double WEIGHT_SPREAD = 0.9;
static const double HEAVY_LB = 2.2;
static const double HEAVY_ESCAPES = 0.8;
static const double LIGHT_ESCAPES = 0.08;
static const double SHORTEST_FIGHT_S = 2.5;
static const double FIGHT_S_PER_LB = 2.2;
static const double LONGEST_FIGHT_S = 16;
static const double SWING_RAD_S = 1.1;
static const double SWING_RAD_S_LB = 0.8;
static const double SWING_PER_LB = 6;
static const double WIDEST_SWING_LB = 3;
static const double SWING_TIRES = 0.8;
static const double SMALL_LB = 1.5;
static const double TOSSED = 0.75; /* of small fish */
static const double TOSS_HEIGHT = 50;
static const double TOSS_HEIGHT_PER_UNIT = 0.2;

static const double BAIT_S = 2.5;
static const double CAST_S = 1.1;
static const double STRIKE_S = 0.6;
static const double LAND_S = 2.4; /* time enough for the cat to get to its feet */
static const double LOSE_S = 2;
static const double TOSS_S = 0.9;
static const double RELEASE_S = 0.7;
static const double CAST_HEIGHT = 110;
static const double BITE_DEPTH = 7;
static const double RELEASE_HEIGHT = 24;
static const double LIFTED_BY = 0.35; /* of the landing; the rest is for showing the fish off */

/* From the middle of the boat. */
static const place IN_HAND = {25, -38};
static const place HELD_UP = {45, -55};
static const place ALONGSIDE = {108, 0};

static const event_type bite = {"bite", {{"waited", .quantum = 0.001}}};
static const event_type strike_missed = {.name = "strike_missed"};
static const event_type hooked = {"hooked",
                                  {{"weight", .quantum = 0.001}, {"escapes", .type = FIELD_BOOL}}};
static const event_type splash = {
    "splash", {{"x", .quantum = 0.5}, {"y", .quantum = 0.5}, {"size", .quantum = 0.05}}};

static place by_boat(const angler *self, place offset) {
    return (place){self->boat.x + offset.x, self->boat.y + offset.y};
}

static void begin(angler *self, angler_state state, double duration_s, place to) {
    self->state = state;
    self->action = action_of(duration_s);
    self->from = self->at;
    self->to = to;
}

static void make_splash(const angler *self, environment *env, double size) {
    environment_emit(env, (event){&splash, {self->at.x, self->at.y, size}});
}

static double fish_splash(const angler *self) {
    return 0.6 + 0.4 * fmin(self->weight_lb, WIDEST_SWING_LB);
}

static void begin_wait(angler *self) {
    double wait_s = -trig_log(1 - random_uniform(&self->random)) * self->mean_wait_s;
    begin(self, ANGLER_WAIT, wait_s, self->at);
}

static void end_strike(angler *self, environment *env) {
    if (random_chance(&self->random, MISSES)) {
        environment_emit(env, (event){.type = &strike_missed});
        begin_wait(self);
        return;
    }
    self->weight_lb = trig_exp(WEIGHT_SPREAD * random_normal(&self->random));
    self->escapes =
        random_chance(&self->random, self->weight_lb > HEAVY_LB ? HEAVY_ESCAPES : LIGHT_ESCAPES);
    environment_emit(env, (event){&hooked, {self->weight_lb, self->escapes}});
    make_splash(self, env, fish_splash(self));
    double fight_s = fmin(LONGEST_FIGHT_S, SHORTEST_FIGHT_S + FIGHT_S_PER_LB * self->weight_lb);
    begin(self, ANGLER_FIGHT, fight_s, by_boat(self, ALONGSIDE));
}

static void end_fight(angler *self, environment *env) {
    make_splash(self, env, fish_splash(self));
    if (self->escapes) {
        begin(self, ANGLER_LOSE, LOSE_S, by_boat(self, IN_HAND));
        return;
    }
    bool generous = random_chance(&self->random, TOSSED);
    place mouth;
    self->for_cat = generous && self->weight_lb < SMALL_LB && environment_find_catcher(env, &mouth);
    begin(self, ANGLER_LAND, LAND_S, by_boat(self, HELD_UP));
}

static void end_landing(angler *self, const environment *env) {
    place mouth;
    if (self->for_cat && environment_find_catcher(env, &mouth)) {
        begin(self, ANGLER_TOSS, TOSS_S, mouth);
    } else {
        begin(self, ANGLER_RELEASE, RELEASE_S, by_boat(self, ALONGSIDE));
    }
}

static void begin_baiting(angler *self) {
    self->for_cat = false;
    self->at = by_boat(self, IN_HAND);
    begin(self, ANGLER_BAIT, BAIT_S, self->at);
}

static void move_on(angler *self, environment *env) {
    switch (self->state) {
    case ANGLER_BAIT:
        begin(self, ANGLER_CAST, CAST_S,
              (place){random_between(&self->random, self->fishing.from, self->fishing.to),
                      self->boat.y});
        break;
    case ANGLER_CAST:
        make_splash(self, env, 0.4);
        begin_wait(self);
        break;
    case ANGLER_WAIT:
        environment_emit(env, (event){&bite, {self->action.duration_s}});
        begin(self, ANGLER_STRIKE, STRIKE_S, self->at);
        break;
    case ANGLER_STRIKE:
        end_strike(self, env);
        break;
    case ANGLER_FIGHT:
        end_fight(self, env);
        break;
    case ANGLER_LAND:
        end_landing(self, env);
        break;
    case ANGLER_RELEASE:
        make_splash(self, env, fish_splash(self));
        begin_baiting(self);
        break;
    case ANGLER_TOSS:
    case ANGLER_LOSE:
        self->served = self->state == ANGLER_TOSS;
        begin_baiting(self);
        break;
    }
}

static place fighting_fish(const angler *self, double u) {
    double rate_rad_s = SWING_RAD_S + SWING_RAD_S_LB / self->weight_lb;
    double amplitude =
        SWING_PER_LB * fmin(self->weight_lb, WIDEST_SWING_LB) * (1 - SWING_TIRES * u);
    place at = place_between(self->from, self->to, u);
    at.x += amplitude * trig_sin(rate_rad_s * self->action.age_s);
    return at;
}

static place position(const angler *self) {
    double u = action_progress(&self->action);
    switch (self->state) {
    case ANGLER_CAST:
        return place_on_hop(self->from, self->to, CAST_HEIGHT, u);
    case ANGLER_STRIKE:
        return place_on_hop(self->from, self->to, -BITE_DEPTH, u);
    case ANGLER_FIGHT:
        return fighting_fish(self, u);
    case ANGLER_LAND:
        return place_between(self->from, self->to, smooth(0, LIFTED_BY, u));
    case ANGLER_LOSE:
        return place_between(self->from, self->to, smooth(0.5, 1, u));
    case ANGLER_TOSS:
        return place_on_hop(
            self->from, self->to,
            TOSS_HEIGHT + TOSS_HEIGHT_PER_UNIT * place_distance(self->from, self->to), u);
    case ANGLER_RELEASE:
        return place_on_hop(self->from, self->to, RELEASE_HEIGHT, u);
    default:
        return self->to;
    }
}

static void angler_start(void *state, const actor_setup *given) {
    angler *self = state;
    const angler_settings *settings = given->settings;
    const geography *lake = given->geography;
    self->boat = (place){lake->boat.x + settings->offset, lake->boat.y};
    self->fishing =
        (stretch){lake->fishing.from + settings->offset, lake->fishing.to + settings->offset};
    self->random = given->random;
    self->mean_wait_s = settings->mean_wait_s;
    self->weight_lb = 1;
    begin_baiting(self);
}

static void angler_step(void *state, environment *env) {
    angler *self = state;
    self->served = false;
    bool over = action_advance(&self->action);
    self->at = position(self);
    if (over) {
        move_on(self, env);
    }
}

/* A wait that this scene's mean could not have drawn, as after an edit, ends at once. */
static void angler_repair(void *state, environment *env) {
    (void)env;
    angler *self = state;
    double longest_s =
        self->state == ANGLER_WAIT ? -trig_log(0x1p-53) * self->mean_wait_s + 1 : LONGEST_FIGHT_S;
    if (self->action.duration_s > longest_s) {
        self->action = action_of(0);
    }
}

static const char *const states[] = {"bait", "cast", "wait", "strike",  "fight",
                                     "land", "lose", "toss", "release", NULL};

/* The weight's range holds all that random_normal can give. */
static const state_field fields[] = {
    {"state", CHOICE(angler, state, states), WIRE, .key = true},
    ACTION_FIELDS(angler, 1e6),
    PLACE_FIELDS(angler),
    {"weight", REAL(angler, weight_lb, 1e-4, 1e4), WIRE_HELD(0.001)},
    {"from_x", REAL(angler, from.x, -2048, 2048)},
    {"from_y", REAL(angler, from.y, -2048, 2048)},
    {"to_x", REAL(angler, to.x, -2048, 2048)},
    {"to_y", REAL(angler, to.y, -2048, 2048)},
    {"escapes", FLAG(angler, escapes)},
    {"for_cat", FLAG(angler, for_cat)},
    {"random", RANDOM(angler, random)},
    {0},
};

const actor_kind angler_kind = {
    .cast = {.name = "angler",
             .doc = "An angler in a boat.",
             .views = IN_404,
             .default_views = IN_404,
             .many = true,
             .keys = KEYS,
             .size = sizeof(angler_settings),
             .defaults = &DEFAULTS},
    .size = sizeof(angler),
    .tables = {{"angler", .fields = fields}},
    .events = {&bite, &strike_missed, &hooked, &splash},
    .start = angler_start,
    .step = angler_step,
    .repair = angler_repair,
};
