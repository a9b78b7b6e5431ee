/* The jay waits on a perch, then hops to another or flies off for a while. */

#include "world/actors/wildlife/habitat.h"
#include "world/engine/action.h"

static const double PERCHED_S[] = {4, 11};
static const double HOP_S = 0.7;
static const double LEAST_LIFT = 6;
static const double LIFT_PER_UNIT = 0.2;
static const double MOST_LIFT = 40;
static const double EASY_HOP = 220;
static const double FLIES_OFF = 0.3;
static const double FLIGHT_S = 2.6;
static const double AWAY_S[] = {4, 9};
static const double FLIGHT_ACROSS[] = {300, 600};
static const double OUT_OF_SIGHT_Y = -90;

typedef struct jay_settings {
    uint32_t perch;
    double offset;
    char on[HABITAT_NAME_SIZE];
} jay_settings;

static const jay_settings DEFAULTS = {0};

static const key_rule KEYS[] = {
    {"perch", KEY_WHOLE, offsetof(jay_settings, perch), .max = PERCH_COUNT - 1, .optional = true,
     .doc = "The perch that it starts on."},
    {"offset", KEY_NUMBER, offsetof(jay_settings, offset), .min = -30, .max = 30, .optional = true,
     .doc =
         "How far to the right of each perch it sits, in stage units, so that two can share one."},
    {"on", KEY_TEXT, offsetof(jay_settings, on), .size = HABITAT_NAME_SIZE, .optional = true,
     .absent = "any that suit it",
     .doc = "In the meadow view, the `name` of the parts that it perches on, or of their group."},
    {0},
};

static void check_perches(const void *settings, const scene *from, const json_node *actor) {
    const char *name = ((const jay_settings *)settings)->on;
    if (*name && from->view != VIEW_MEADOW) {
        json_node_mistake(actor, "\"on\" is for the meadow view: this one has perches of its own");
    } else if (*name && !habitat_has_part(from, name, false)) {
        json_node_mistake(actor, "no part has the name \"%s\", for it to perch on", name);
    }
}

typedef enum jay_state { PERCHED, HOPPING, LEAVING, AWAY, RETURNING } jay_state;

typedef struct jay {
    place perches[PERCH_COUNT];
    jay_state state;
    action action;
    place at;
    place other; /* where it came from, or where it is flying off to */
    int perch;   /* that it is on, has left, or is bound for */
    int facing;
    bool just_flew;
    random_source random;

    /* For the meadow view. A depth is in metres ahead of the eye. */
    double perch_depths[PERCH_COUNT];
    double depth, other_depth;
    spot rest; /* `perch`, where a still picture shows it */
} jay;

static const event_type jay_hop = {"jay_hop",
                                   {{"distance", .quantum = 0.01}, {"lift", .quantum = 0.01}}};

static double lift_over(double distance) {
    return fmin(MOST_LIFT, LEAST_LIFT + LIFT_PER_UNIT * distance);
}

static void stay(jay *self, jay_state state, const double range_s[2]) {
    self->state = state;
    self->action = action_of(random_between(&self->random, range_s[0], range_s[1]));
}

static void set_off(jay *self, jay_state state, double duration_s, double toward_x) {
    self->state = state;
    self->action = action_of(duration_s);
    self->facing = toward_x < self->at.x ? -1 : 1;
}

/* Any other perch, or the nearest if that one is too far for a hop. */
static int choose_perch(jay *self) {
    int chosen = (self->perch + 1 + random_below(&self->random, PERCH_COUNT - 1)) % PERCH_COUNT;
    if (place_distance(self->at, self->perches[chosen]) <= EASY_HOP) {
        return chosen;
    }
    for (int i = 0; i < PERCH_COUNT; i++) {
        if (i != self->perch && place_distance(self->at, self->perches[i]) <
                                    place_distance(self->at, self->perches[chosen])) {
            chosen = i;
        }
    }
    return chosen;
}

static place somewhere_above(jay *self, place perch) {
    double across = random_between(&self->random, FLIGHT_ACROSS[0], FLIGHT_ACROSS[1]);
    return (place){perch.x + (random_chance(&self->random, 0.5) ? across : -across),
                   OUT_OF_SIGHT_Y};
}

/* It never flies off twice running, so that a hop is never long in coming. */
static void leave_perch(jay *self, environment *env) {
    self->other_depth = self->depth;
    self->just_flew = !self->just_flew && random_chance(&self->random, FLIES_OFF);
    if (self->just_flew) {
        self->other = somewhere_above(self, self->at);
        set_off(self, LEAVING, FLIGHT_S, self->other.x);
        return;
    }
    self->other = self->at;
    self->perch = choose_perch(self);
    set_off(self, HOPPING, HOP_S, self->perches[self->perch].x);
    double distance = place_distance(self->at, self->perches[self->perch]);
    environment_emit(env, (event){&jay_hop, {distance, lift_over(distance)}});
}

static void come_back(jay *self) {
    self->perch = random_below(&self->random, PERCH_COUNT);
    self->other_depth = self->perch_depths[self->perch];
    self->at = self->other = somewhere_above(self, self->perches[self->perch]);
    set_off(self, RETURNING, FLIGHT_S, self->perches[self->perch].x);
}

static place position(const jay *self) {
    place perch = self->perches[self->perch];
    if (self->state == PERCHED || self->state == AWAY) {
        return self->state == PERCHED ? perch : self->other;
    }
    /* A flight is slow near the perch. */
    double u = action_progress(&self->action);
    double out = self->state == LEAVING ? u : 1 - u;
    place at =
        place_between(perch, self->other, self->state == HOPPING ? out : out * (1 + out) / 2);
    at.y -= trig_sin(PI * u) * lift_over(place_distance(perch, self->other));
    return at;
}

static void take_place(jay *self) {
    self->at = position(self);
    self->rest = (spot){self->perches[self->perch], self->perch_depths[self->perch]};
    double to_go = self->state == HOPPING ? 1 - action_progress(&self->action) : 0;
    self->depth = self->rest.depth + (self->other_depth - self->rest.depth) * to_go;
}

static void jay_start(void *state, const actor_setup *given) {
    jay *self = state;
    const jay_settings *settings = given->settings;
    spot found[PERCH_COUNT] = {0};
    size_t ordinal = given->geography ? 0 : given->env->acting->ordinal;
    if (!given->geography) {
        habitat_find_perches(given->scene, settings->on, ordinal, found);
    }
    for (int i = 0; i < PERCH_COUNT; i++) {
        self->perches[i] = given->geography ? given->geography->perches[i] : found[i].at;
        self->perch_depths[i] = found[i].depth;
        self->perches[i].x += settings->offset;
    }
    self->perch = (int)((settings->perch + ordinal) % PERCH_COUNT);
    self->random = given->random;
    self->facing = -1;
    stay(self, PERCHED, PERCHED_S);
    take_place(self);
}

static void jay_step(void *state, environment *env) {
    jay *self = state;
    if (action_advance(&self->action)) {
        switch (self->state) {
        case PERCHED:
            leave_perch(self, env);
            break;
        case LEAVING:
            stay(self, AWAY, AWAY_S);
            break;
        case AWAY:
            come_back(self);
            break;
        case HOPPING:
        case RETURNING:
            stay(self, PERCHED, PERCHED_S);
            break;
        }
    }
    take_place(self);
}

static const char *const states[] = {"perched", "hopping", "leaving", "away", "returning", NULL};

/* Only the meadow view has the first few. */
enum { DEPTH_FIELDS = 5 };

static const state_field fields[] = {
    {"depth", REAL(jay, depth, 0, 1e6), WIRE_LINEAR(1.0 / 64)},
    {"rest_x", REAL(jay, rest.at.x, -4096, 4096), WIRE_HELD(0.1)},
    {"rest_y", REAL(jay, rest.at.y, -4096, 4096), WIRE_HELD(0.1)},
    {"rest_depth", REAL(jay, rest.depth, 0, 1e6), WIRE_HELD(1.0 / 64)},
    {"other_depth", REAL(jay, other_depth, 0, 1e6)},
    {"state", CHOICE(jay, state, states), WIRE, .key = true},
    ACTION_FIELDS(jay, 11),
    PLACE_FIELDS(jay),
    {"facing", WHOLE(jay, facing, -1, 1), WIRE},
    {"perch", WHOLE(jay, perch, 0, PERCH_COUNT - 1)},
    {"other_x", REAL(jay, other.x, -4096, 4096)},
    {"other_y", REAL(jay, other.y, -4096, 4096)},
    {"just_flew", FLAG(jay, just_flew)},
    {"random", RANDOM(jay, random)},
    {0},
};

static const state_field *fields_for(const scene *from) {
    return from->view == VIEW_MEADOW ? fields : fields + DEPTH_FIELDS;
}

const actor_kind jay_kind = {
    .cast = {.name = "jay",
             .doc = "A jay that hops from perch to perch.",
             .views = IN_MEADOW | IN_404,
             .default_views = IN_404,
             .many = true,
             .keys = KEYS,
             .size = sizeof(jay_settings),
             .defaults = &DEFAULTS,
             .check = check_perches},
    .size = sizeof(jay),
    .tables = {{"jay", .fields = fields, .choose_fields = fields_for}},
    .events = {&jay_hop},
    .start = jay_start,
    .step = jay_step,
};
