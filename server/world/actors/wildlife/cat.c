#include "world/actors/wildlife/cat.h"

#include "world/actors/lake/angler.h"
#include "world/actors/lake/gate.h"
#include "world/actors/wildlife/gait.h"

static const double WALK_SPEED = 12;
static const double LONGEST_SPAN = 1.96 * GAIT_BONE;
static const double SLOPE_FOLLOWED = 0.85;
static const double STANDING_HEIGHT = 38;
static const double LYING_HEIGHT = 12;
static const place MOUTH = {42, -6}; /* from the trunk, facing right */

static const double LYING_S[] = {12, 35};
static const double STANDING_S[] = {2, 5};
static const double RISE_S = 1.1;
static const double EAT_S = 4;
static const double WALKS_ON = 0.35;

static const double NOTICES_WITHIN = 150;
static const double STROKED_WITHIN = 45;
static const double FASTEST_STROKE = 600;
static const double PURR_S = 1.5;

/* In the meadow view the ground is level, and the cat's size follows from its depth. */
static const geography LEVEL_GROUND = {0};
static const double UNITS_PER_METRE = 130;
static const double SCALES[] = {0.4, 1.5};
static const double NOSE = 50; /* ahead of its trunk */

/* It stops only where all four feet are down, so a walk is a whole number of these paces. */
static const double PACE = GAIT_STRIDE / (double)GAIT_LEGS;
enum { FEWEST_PACES = 4, MOST_PACES = 14 };

typedef struct surroundings {
    bool gate_is_hot, fish_is_coming, fish_is_here;
} surroundings;

typedef struct cat_settings {
    double range[2]; /* zeros: the bank */
} cat_settings;

static const cat_settings DEFAULTS = {{0, 0}};

static const key_rule KEYS[] = {
    {"range", KEY_NUMBERS, offsetof(cat_settings, range), .min = 150, .max = 1450, .size = 2,
     .optional = true, .absent = "the left bank, or a meadow's most open ground",
     .doc =
         "The left and right ends of the ground that it lives on, at least 104 stage units apart."},
    {0},
};

static void check_range(void *settings, const keys_given *given) {
    const double *range = ((cat_settings *)settings)->range;
    double least = 2 * FEWEST_PACES * PACE;
    if (range[0] > 0 && range[1] > 0 && range[1] - range[0] < least) {
        json_node_mistake(keys_find(given, "range"), "must be [left, right], at least %g apart",
                          least);
    }
}

static place cat_mouth(const void *state) {
    const cat *self = state;
    return (place){self->at.x + self->facing * MOUTH.x, self->at.y + MOUTH.y};
}

static void begin(cat *self, cat_state state, double duration_s) {
    self->state = state;
    self->action = action_of(duration_s);
}

static void stay(cat *self, cat_state state, const double range_s[2]) {
    begin(self, state, random_between(&self->random, range_s[0], range_s[1]));
}

static double nearest_stop(const cat *self, double x) {
    double pace = PACE * self->scale;
    return pace *
           clamp(round(x / pace), -floor(-self->range.from / pace), floor(self->range.to / pace));
}

static int paces_ahead(const cat *self) {
    double end = nearest_stop(self, self->facing > 0 ? self->range.to : self->range.from);
    return (int)round(fabs(end - self->at.x) / (PACE * self->scale));
}

static void begin_walk(cat *self) {
    if (paces_ahead(self) < FEWEST_PACES) {
        self->facing = -self->facing;
    }
    int wish = FEWEST_PACES + random_below(&self->random, MOST_PACES - FEWEST_PACES + 1);
    begin(self, CAT_WALKING, fmin(wish, paces_ahead(self)) * PACE / WALK_SPEED);
}

static void walk(cat *self, bool over, bool wants_to_stop) {
    self->at.x += self->facing * WALK_SPEED * STEP_S * self->scale;
    double stop = nearest_stop(self, self->at.x);
    bool at_stop = fabs(self->at.x - stop) < WALK_SPEED * STEP_S * self->scale / 2;
    if (over || (at_stop && (wants_to_stop || paces_ahead(self) == 0))) {
        self->at.x = stop;
        stay(self, CAT_STANDING, STANDING_S);
    }
}

static void end_standing(cat *self, surroundings around) {
    if (around.fish_is_coming) {
        return;
    }
    if (around.gate_is_hot || random_chance(&self->random, WALKS_ON)) {
        begin_walk(self);
    } else {
        begin(self, CAT_SETTLING, RISE_S);
    }
}

static void behave(cat *self, surroundings around) {
    bool over = action_advance(&self->action);
    switch (self->state) {
    case CAT_LYING:
        if (over || around.gate_is_hot || around.fish_is_coming) {
            begin(self, CAT_RISING, RISE_S);
        }
        break;
    case CAT_RISING:
        if (over && around.fish_is_coming) {
            stay(self, CAT_STANDING, STANDING_S);
        } else if (over) {
            begin_walk(self);
        }
        break;
    case CAT_WALKING:
        walk(self, over, around.fish_is_coming || self->purr_s > 0);
        break;
    case CAT_STANDING:
        if (around.fish_is_here) {
            begin(self, CAT_EATING, EAT_S);
        } else if (over) {
            end_standing(self, around);
        }
        break;
    case CAT_EATING:
        /* Or a generous angler could keep it on the spot for ever. */
        if (over) {
            begin_walk(self);
        }
        break;
    case CAT_SETTLING:
        if (over) {
            stay(self, CAT_LYING, LYING_S);
        }
        break;
    }
}

static double rise_of(const cat *self) {
    double eased = smooth(0, 1, action_progress(&self->action));
    if (self->state == CAT_RISING || self->state == CAT_SETTLING) {
        return self->state == CAT_RISING ? eased : 1 - eased;
    }
    return self->state != CAT_LYING;
}

/* Where a leg would over-reach, y is raised by the excess: on screen the body dips to that foot. */
static void take_pose(cat *self) {
    self->rise = rise_of(self);
    if (self->posed.x == self->at.x && self->posed.rise == self->rise &&
        self->posed.facing == self->facing) {
        return;
    }
    self->posed = (cat_stance){self->at.x, self->rise, self->facing};
    place trunk = {self->at.x / self->scale, 0};
    double left = geography_ground(self->land, trunk.x - GAIT_HALF_TRUNK);
    double right = geography_ground(self->land, trunk.x + GAIT_HALF_TRUNK);
    self->tilt_rad = SLOPE_FOLLOWED * trig_atan2(right - left, 2 * GAIT_HALF_TRUNK);
    trunk.y = (left + right) / 2 - LYING_HEIGHT - (STANDING_HEIGHT - LYING_HEIGHT) * self->rise;

    double excess = 0;
    for (int i = 0; i < GAIT_LEGS; i++) {
        leg limb = gait_leg(self->land, trunk, self->tilt_rad, self->facing, i);
        double across = limb.foot.x - limb.root.x;
        double longest_drop = sqrt(LONGEST_SPAN * LONGEST_SPAN - across * across);
        excess = fmax(excess, limb.foot.y - limb.root.y - longest_drop);
    }
    self->at.y = self->floor + (trunk.y + excess) * self->scale;
}

static void take_ground(cat *self) {
    bool is_level = self->land == &LEVEL_GROUND;
    double seen = self->home.units_per_metre / UNITS_PER_METRE;
    self->scale = is_level ? round(64 * clamp(seen, SCALES[0], SCALES[1])) / 64 : 1;
    self->floor = self->home.y;
    self->depth = self->home.depth;
}

/* Its nose and tail stay on the lane too, if that leaves it room to walk. */
static void settle_in_meadow(cat *self, const actor_setup *given, const double range[2]) {
    stretch within = range[1] > 0 ? (stretch){range[0], range[1]} : (stretch){0, STAGE_WIDTH};
    self->land = &LEVEL_GROUND;
    self->home =
        habitat_find_lane(given->scene, within, UNITS_PER_METRE, given->env->acting->ordinal);
    take_ground(self);
    stretch along = self->home.along;
    double spare = along.to - along.from - 2 * FEWEST_PACES * PACE * self->scale;
    double margin = clamp(spare / 2, 0, NOSE * self->scale);
    self->range = (stretch){along.from + margin, along.to - margin};
}

static void cat_start(void *state, const actor_setup *given) {
    cat *self = state;
    const double *range = ((const cat_settings *)given->settings)->range;
    if (given->geography) {
        self->land = given->geography;
        self->range = range[1] > 0 ? (stretch){range[0], range[1]} : self->land->bank;
        take_ground(self);
    } else {
        settle_in_meadow(self, given, range);
    }
    self->random = given->random;
    self->facing = 1;
    self->at.x = nearest_stop(self, self->range.from + (self->range.to - self->range.from) / 4);
    begin(self, CAT_LYING, LYING_S[0] / 2);
    take_pose(self);
}

static void cat_step(void *state, environment *env) {
    cat *self = state;
    const gate *rift = environment_find(env, &gate_kind);
    const angler *friend = environment_find(env, &angler_kind);
    behave(self, (surroundings){.gate_is_hot = rift && rift->mode != GATE_IDLE,
                                .fish_is_coming = friend && friend->for_cat,
                                .fish_is_here = friend && friend->served});
    take_pose(self);

    self->purr_s = fmax(0, self->purr_s - STEP_S);
    if (self->purr_s > 0) {
        self->mood = CAT_PURRING;
    } else {
        bool near =
            environment_nearest_pointer(env, self->at.x, self->at.y, NOTICES_WITHIN) != NULL;
        self->mood = near ? CAT_WATCHFUL : CAT_CALM;
    }
}

static void cat_input(void *state, const actor_input *given) {
    cat *self = state;
    const pointer *hand = &given->from->pointer;
    if (given->sent->pointer.phase == POINTER_MOVE && !hand->taken &&
        trig_length(hand->vx, hand->vy) <= FASTEST_STROKE &&
        place_distance(self->at, (place){hand->x, hand->y}) <= STROKED_WITHIN * self->scale) {
        self->purr_s = PURR_S;
    }
}

static void cat_repair(void *state, environment *env) {
    (void)env;
    cat *self = state;
    take_ground(self);
    self->posed = (cat_stance){0};
    self->facing = self->facing < 0 ? -1 : 1;
    self->at.x = clamp(self->at.x, self->range.from, self->range.to);
}

static double derive_span(const void *record, double time_s) {
    (void)time_s;
    const cat *self = record;
    place trunk = {self->at.x / self->scale, (self->at.y - self->floor) / self->scale};
    double longest = 0;
    for (int i = 0; i < GAIT_LEGS; i++) {
        leg limb = gait_leg(self->land, trunk, self->tilt_rad, self->facing, i);
        longest = fmax(longest, place_distance(limb.root, limb.foot));
    }
    return longest;
}

static const char *const states[] = {"lying",  "rising",   "walking", "standing",
                                     "eating", "settling", NULL};
static const char *const moods[] = {"calm", "watchful", "purring", NULL};

/* Only the meadow view has the first few. They come from the scene, so a repair sets them again. */
enum { DEPTH_FIELDS = 3 };

static const state_field fields[] = {
    {"ground", REAL(cat, floor, 0, STAGE_HEIGHT), WIRE_HELD(0.1)},
    {"scale", REAL(cat, scale, 0.25, 2), WIRE_HELD(1.0 / 64)},
    {"depth", REAL(cat, depth, 0, 1e6), WIRE_HELD(1.0 / 64)},
    {"state", CHOICE(cat, state, states), WIRE, .key = true},
    ACTION_FIELDS(cat, 35),
    PLACE_FIELDS(cat),
    {"facing", WHOLE(cat, facing, -1, 1), WIRE},
    {"tilt", REAL(cat, tilt_rad, -1, 1), WIRE_LINEAR(0.002)},
    {"rise", REAL(cat, rise, 0, 1), WIRE_LINEAR(0.005)},
    {"mood", CHOICE(cat, mood, moods), WIRE},
    {"span", DERIVED(derive_span)},
    {"purr", REAL(cat, purr_s, 0, 2)},
    {"random", RANDOM(cat, random)},
    {0},
};

static const state_field *fields_for(const scene *from) {
    return from->view == VIEW_MEADOW ? fields : fields + DEPTH_FIELDS;
}

const actor_kind cat_kind = {
    .cast = {.name = "cat",
             .doc = "A cat that dozes, strolls, and purrs when stroked.",
             .views = IN_MEADOW | IN_404,
             .default_views = IN_404,
             .many = true,
             .keys = KEYS,
             .size = sizeof(cat_settings),
             .defaults = &DEFAULTS,
             .read = check_range},
    .size = sizeof(cat),
    .tables = {{"cat", .fields = fields, .choose_fields = fields_for}},
    .inputs = TAKES(INPUT_POINTER),
    .start = cat_start,
    .step = cat_step,
    .input = cat_input,
    .repair = cat_repair,
    .catches_at = cat_mouth,
};
