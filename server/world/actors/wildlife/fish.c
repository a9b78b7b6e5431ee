/* Fish wander under a pond's surface, and come to a pointer. They live in the world, in metres.
 * Each makes up its mind a few times a second, and between those swims an arc, which is cheap to
 * step and to send. */

#include "world/actors/wildlife/habitat.h"
#include "world/engine/environment.h"

enum { MOST_FISH = 32, MOST_COLORS = 8, STEPS_A_CHOICE = 30 };

/* Lengths of its own body, a second. */
static const double CRUISING_SPEED = 0.45;
static const double EAGER_SPEED = 1.5;
static const double CRUISING_TURN_RAD_S = 0.7;
static const double EAGER_TURN_RAD_S = 1.9;
/* In lengths: this near to its goal it has arrived, or slows down for a pointer. */
static const double ARRIVED_WITHIN = 1.6;
static const double ROOM = 2;             /* lengths that it likes to have to itself */
static const double NEW_GOAL = 0.03;      /* the chance of one, at each choice */
static const double NOTICES_WITHIN = 500; /* stage units */
static const double LURED_FROM = 1.6;     /* times the pool's radii: the bank counts too */
static const double WANDERS_TO = 0.95;    /* of those radii */
static const double SMALLEST = 0.7;       /* of the longest fish */
static const double LONGEST_SHARE = 0.45; /* of the pool's lesser radius */

typedef struct fish_settings {
    uint32_t count;
    double length;
    char pond[HABITAT_NAME_SIZE];
    uint32_t colors[MOST_COLORS];
    size_t color_count;
} fish_settings;

static const fish_settings DEFAULTS = {.count = 5, .length = 0.7};

static const key_rule KEYS[] = {
    {"count", KEY_WHOLE, offsetof(fish_settings, count), .min = 1, .max = MOST_FISH,
     .doc = "How many."},
    {"colors", KEY_OTHER, .optional = true, .absent = "those of goldfish",
     .schema = "{'type': 'array', 'minItems': 1, 'maxItems': 8, 'items': {'type': 'string', "
               "'pattern': '^#([0-9a-fA-F]{3}){1,2}$'}}",
     .doc = "Up to 8 colours. Each fish has one of them in turn, with patches of the next."},
    {"length", KEY_NUMBER, offsetof(fish_settings, length), .min = 0.05, .max = 10, .unit = "m",
     .doc = "Of the longest fish. In a small pond they are shorter."},
    {"pond", KEY_TEXT, offsetof(fish_settings, pond), .size = HABITAT_NAME_SIZE, .optional = true,
     .absent = "the one that looks largest", .doc = "The `name` of the pond that they live in."},
    {0},
};

static const key_rule COLOR = {.name = "colors", .type = KEY_COLOR};

static void read_colors(void *settings, const keys_given *given) {
    fish_settings *self = settings;
    const json_node *list = keys_find(given, "colors");
    if (!list) {
        return;
    }
    int count = cJSON_IsArray(list->value) ? cJSON_GetArraySize(list->value) : 0;
    if (count < 1 || count > MOST_COLORS) {
        json_node_mistake(list, "must be a list of 1 to %d colours, such as [\"#f2602c\"]",
                          MOST_COLORS);
        return;
    }
    for (json_node each = json_node_first(list); each.value; json_node_advance(&each)) {
        key_read(&each, &COLOR, &self->colors[self->color_count++]);
    }
}

static void write_colors(const void *settings, buffer *out) {
    const fish_settings *self = settings;
    if (self->color_count == 0) {
        return;
    }
    buffer_add_json_key(out, "colors");
    buffer_add_text(out, "[");
    for (size_t i = 0; i < self->color_count; i++) {
        buffer_add_json_comma(out);
        key_write(&COLOR, &self->colors[i], out);
    }
    buffer_add_text(out, "]");
}

static void check_pond(const void *settings, const scene *from, const json_node *actor) {
    const char *name = ((const fish_settings *)settings)->pond;
    if (from->view != VIEW_MEADOW) {
        return; /* the cast has said so */
    }
    if (!habitat_has_part(from, "", true)) {
        json_node_mistake(actor, "fish need water: add a part with \"shape\": \"pond\"");
    } else if (!habitat_has_part(from, name, true)) {
        json_node_mistake(actor, "no pond has the name \"%s\"", name);
    }
}

typedef struct fish {
    vector at;          /* the point of the surface above it */
    double heading_rad; /* from +x toward +z */
    double turn_rad_s;
    double speed; /* lengths a second */
    double length;
    vector goal;
    bool is_lured;
} fish;

typedef struct shoal {
    camera lens;
    pool water; /* less room for a nose or a tail */
    double longest;
    random_source random;
    size_t count;
    fish rows[];
} shoal;

/* 0 in the middle of the pool, and 1 at its edge. */
static inline double reach_of(const pool *water, vector point) {
    vector away = vector_difference(point, water->centre);
    return trig_length(vector_dot(away, water->axes[0]) / water->radii[0],
                       vector_dot(away, water->axes[1]) / water->radii[1]);
}

static vector kept_within(const pool *water, vector point, double most) {
    double reach = reach_of(water, point);
    if (reach > most * (1 + 1e-9)) {
        point = vector_along(water->centre, vector_difference(point, water->centre), most / reach);
    }
    point.y = water->centre.y;
    return point;
}

/* If it can, one that is on the stage. */
static vector somewhere(shoal *self) {
    vector point = self->water.centre;
    for (int tries = 0; tries < 8; tries++) {
        double reach = WANDERS_TO * random_between(&self->random, 0.5, 1);
        sine_cosine way = trig_sincos(random_between(&self->random, 0, TAU));
        const pool *water = &self->water;
        point = vector_along(water->centre, water->axes[0], reach * way.cos * water->radii[0]);
        point = vector_along(point, water->axes[1], reach * way.sin * water->radii[1]);
        place at = camera_project(&self->lens, point);
        if (at.x > 0 && at.x < STAGE_WIDTH && at.y > 0 && at.y < STAGE_HEIGHT) {
            break;
        }
    }
    return point;
}

static bool find_lure(const shoal *self, const fish *each, const environment *env, vector *lure) {
    place at = camera_project(&self->lens, each->at);
    const pointer *hand = environment_nearest_pointer(env, at.x, at.y, NOTICES_WITHIN);
    return hand && camera_find_level(&self->lens, (place){hand->x, hand->y}, each->at.y, lure) &&
           reach_of(&self->water, *lure) <= LURED_FROM;
}

/* The way to its goal, bent away from any fish that is close. */
static vector way_for(const shoal *self, const fish *each) {
    vector way = vector_unit(vector_difference(each->goal, each->at));
    for (const fish *other = self->rows; other < self->rows + self->count; other++) {
        vector away = vector_difference(each->at, other->at);
        double crowding = 1 - vector_length(away) / (ROOM * self->longest);
        if (crowding > 0) {
            way = vector_along(way, vector_unit(away), (each->is_lured ? 0.5 : 2) * crowding);
        }
    }
    return way;
}

/* Fish that come to one pointer each make for their own side of it, so they do not pile up. */
static void choose(shoal *self, fish *each, const environment *env) {
    vector lure;
    each->is_lured = find_lure(self, each, env, &lure);
    bool is_near =
        vector_length(vector_difference(each->goal, each->at)) < ARRIVED_WITHIN * each->length;
    if (each->is_lured) {
        sine_cosine side = trig_sincos(TAU * (double)(each - self->rows) / (double)self->count);
        lure = vector_along(lure, (vector){side.cos, 0, side.sin}, 0.8 * self->longest);
        each->goal = kept_within(&self->water, lure, 1);
    } else if (random_chance(&self->random, NEW_GOAL) || is_near) {
        each->goal = somewhere(self);
    }
    vector way = way_for(self, each);
    double off_rad = trig_wrap(trig_atan2(way.z, way.x) - each->heading_rad + PI) - PI;
    double most_rad_s = each->is_lured ? EAGER_TURN_RAD_S : CRUISING_TURN_RAD_S;
    each->turn_rad_s = fabs(off_rad) < 0.1 ? 0 : clamp(1.2 * off_rad, -most_rad_s, most_rad_s);
    double wish = each->is_lured && !is_near && fabs(off_rad) < 1 ? EAGER_SPEED : CRUISING_SPEED;
    each->speed += (wish - each->speed) / 2;
}

static void fish_step(void *state, environment *env) {
    shoal *self = state;
    for (size_t i = 0; i < self->count; i++) {
        fish *each = &self->rows[i];
        if ((env->step + 7 * i) % STEPS_A_CHOICE == 0) {
            choose(self, each, env);
        }
        each->heading_rad = trig_wrap(each->heading_rad + each->turn_rad_s * STEP_S);
        sine_cosine way = trig_sincos(each->heading_rad);
        vector next = vector_along(each->at, (vector){way.cos, 0, way.sin},
                                   each->speed * each->length * STEP_S);
        each->at = kept_within(&self->water, next, 1);
    }
}

/* The pond may have moved, or the fish been given another length. */
static void fish_repair(void *state, environment *env) {
    (void)env;
    shoal *self = state;
    for (size_t i = 0; i < self->count; i++) {
        fish *each = &self->rows[i];
        each->length = self->longest * (1 - (1 - SMALLEST) * (double)(3 * i % 5) / 4);
        each->at = kept_within(&self->water, each->at, 1);
        each->goal = kept_within(&self->water, each->goal, 1);
    }
}

static size_t fish_count(const void *settings) {
    return ((const fish_settings *)settings)->count;
}

static void fish_start(void *state, const actor_setup *given) {
    shoal *self = state;
    const fish_settings *settings = given->settings;
    self->random = given->random;
    self->count = settings->count;
    self->lens = camera_of(given->scene);
    self->water = habitat_find_pool(given->scene, &self->lens, settings->pond);
    double *radii = self->water.radii;
    self->longest = fmin(settings->length, LONGEST_SHARE * fmin(radii[0], radii[1]));
    for (size_t axis = 0; axis < 2; axis++) {
        radii[axis] = fmax(1e-6, radii[axis] - self->longest / 2);
    }
    for (fish *each = self->rows; each < self->rows + self->count; each++) {
        each->at = somewhere(self);
        each->goal = somewhere(self);
        each->heading_rad = random_between(&self->random, 0, TAU);
        each->speed = CRUISING_SPEED;
    }
    fish_repair(self, given->env);
}

static const state_field fish_fields[] = {
    {"x", REAL(fish, at.x, -1e6, 1e6), WIRE_LINEAR(1.0 / 512)},
    {"y", REAL(fish, at.y, -1e6, 1e6), WIRE_HELD(1.0 / 512)},
    {"z", REAL(fish, at.z, -1e6, 1e6), WIRE_LINEAR(1.0 / 512)},
    {"heading", REAL(fish, heading_rad, 0, TAU), WIRE_ANGLE(8, PREDICT_LINEAR)},
    {"length", REAL(fish, length, 0, 10), WIRE_HELD(1.0 / 256)},
    {"lured", FLAG(fish, is_lured), WIRE},
    {"turn", REAL(fish, turn_rad_s, -2, 2)},
    {"speed", REAL(fish, speed, 0, 2)},
    {"goal_x", REAL(fish, goal.x, -1e6, 1e6)},
    {"goal_z", REAL(fish, goal.z, -1e6, 1e6)},
    {0},
};

static const state_field shoal_fields[] = {{"random", RANDOM(shoal, random)}, {0}};

const actor_kind fish_kind = {
    .cast = {.name = "fish",
             .doc = "Fish that swim in a pond, and come to a pointer.",
             .views = IN_MEADOW,
             .many = true,
             .keys = KEYS,
             .size = sizeof(fish_settings),
             .defaults = &DEFAULTS,
             .read = read_colors,
             .write = write_colors,
             .check = check_pond},
    .size = sizeof(shoal),
    .tables = {{"fish", .fields = fish_fields, OPEN_ROWS(shoal, rows), .count_rows = fish_count},
               {"shoal", .fields = shoal_fields}},
    .start = fish_start,
    .step = fish_step,
    .repair = fish_repair,
};
