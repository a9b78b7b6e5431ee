/* The marks that visitors leave. One is only a place and a date, from which viewers work out how it
 * has grown, so a garden costs nothing while nobody plants. */
#include "world/actors/visitors/plots.h"
#include "world/engine/environment.h"

enum {
    MOST_MARKS = 400,
    LIFE_MINUTES = 30 * 24 * 60,
    PLANTING_GAP_STEPS = 60 * STEPS_PER_SECOND,
    /* Nobody's flood of requests may swell everyone's frames. */
    REFUSAL_GAP_STEPS = STEPS_PER_SECOND / 4,
    MOST_ANSWERS_IN_A_STEP = 32,
};

typedef struct garden_settings {
    uint32_t capacity;
} garden_settings;

static const garden_settings DEFAULTS = {.capacity = 200};

static const key_rule KEYS[] = {
    {"capacity", KEY_WHOLE, offsetof(garden_settings, capacity), .min = 1, .max = MOST_MARKS,
     .doc = "How many marks it holds. When it is full, the oldest yields to a new one."},
    {0},
};

typedef struct mark {
    bool present;
    unsigned kind; /* always 0: a garden's own kind comes first in its list of names */
    place at;
    int planted_minute; /* since 1970 */
    uint32_t viewer;
    uint64_t number; /* in the order of planting */
} mark;

typedef struct garden {
    plots fit;
    size_t capacity;
    uint64_t plantings;
    uint64_t changes;
    int earliest_minute; /* no mark is older */
    double start_minute; /* the date at the room's time 0, by which viewers tell a mark's age */
    mark spare;
    mark marks[];
} garden;

typedef struct gardener {
    uint64_t may_plant_step;
    uint64_t may_be_refused_step;
} gardener;

typedef enum refusal { TOO_SOON, DAILY_LIMIT, NO_PLACE, NO_STORAGE } refusal;

static const char *const refusal_names[] = {"too_soon", "daily_limit", "no_place", "no_storage",
                                            NULL};

static const event_type planted_event = {"planted",
                                         {{.name = "viewer", .type = FIELD_ID},
                                          {.name = "x", .quantum = PLOT_WIDTH},
                                          {.name = "y", .quantum = PLOT_HEIGHT}}};

static const event_type refused_event = {
    "plant_refused",
    {{.name = "viewer", .type = FIELD_ID},
     {.name = "why", .type = FIELD_ENUM, .names = refusal_names}}};

/* The first name of a list costs no bits in a keyframe, so each view has its own order. */
static const char *const ground_kinds[] = {"flower", "lantern", NULL};
static const char *const water_kinds[] = {"lantern", "flower", NULL};

// clang-format off
#define MARK_FIELDS(kinds) {                                                          \
    {"x", REAL(mark, at.x, 0, STAGE_WIDTH), WIRE_HELD(PLOT_WIDTH)},                   \
    {"y", REAL(mark, at.y, 0, STAGE_HEIGHT), WIRE_HELD(PLOT_HEIGHT)},                 \
    {"kind", CHOICE(mark, kind, kinds), WIRE},                                        \
    {"planted", WHOLE(mark, planted_minute, -(1 << 28), 1 << 28), WIRE, .key = true}, \
    {"viewer", VIEWER(mark, viewer)},                                                 \
    {"number", STEP(mark, number)},                                                   \
    {0}}
// clang-format on

static const state_field ground_fields[] = MARK_FIELDS(ground_kinds);
static const state_field water_fields[] = MARK_FIELDS(water_kinds);

static const state_field calendar_fields[] = {
    {"start", REAL(garden, start_minute, -1e9, 1e9), WIRE_HELD(1)},
    {"plantings", STEP(garden, plantings)},
    {0},
};

static const state_field gardener_fields[] = {
    {"may_plant_step", STEP(gardener, may_plant_step)},
    {"may_be_refused_step", STEP(gardener, may_be_refused_step)},
    {0},
};

static int minute_of(const environment *env) {
    return (int)clamp(floor(environment_date_s(env) / 60), -(1 << 28), 1 << 28);
}

static double start_minute_of(const environment *env) {
    return clamp(round(env->date_at_start_s / 60), -1e9, 1e9);
}

static plots free_plots(const garden *self) {
    plots open = self->fit;
    for (const mark *each = self->marks; each < self->marks + self->capacity; each++) {
        if (each->present) {
            plots_remove(&open, each->at);
        }
    }
    return open;
}

/* NULL if there are no marks. */
static mark *oldest_mark(garden *self) {
    mark *oldest = NULL;
    for (mark *each = self->marks; each < self->marks + self->capacity; each++) {
        oldest = each->present && (!oldest || each->number < oldest->number) ? each : oldest;
    }
    return oldest;
}

/* NULL if there is none. */
static mark *free_row(garden *self) {
    for (mark *each = self->marks; each < self->marks + self->capacity; each++) {
        if (!each->present) {
            return each;
        }
    }
    return NULL;
}

/* Finds a row and a place for a new mark. The oldest yields if either is lacking. */
static mark *make_way(garden *self, place wish, place *at) {
    for (;;) {
        plots open = free_plots(self);
        mark *row = free_row(self);
        if (row && plots_find_nearest(&open, wish, at)) {
            return row;
        }
        mark *oldest = plots_find_nearest(&self->fit, wish, at) ? oldest_mark(self) : NULL;
        if (!oldest) {
            return NULL;
        }
        *oldest = (mark){0};
    }
}

static void answer(environment *env, event happened) {
    if (env->event_count < MOST_ANSWERS_IN_A_STEP) {
        environment_emit(env, happened);
    }
}

static void refuse(const actor_input *given, refusal why) {
    gardener *notes = given->notes;
    if (given->env->step >= notes->may_be_refused_step) {
        notes->may_be_refused_step = given->env->step + REFUSAL_GAP_STEPS;
        answer(given->env, (event){&refused_event, {given->from->id, why}});
    }
}

static void plant(garden *self, const actor_input *given) {
    environment *env = given->env;
    gardener *notes = given->notes;
    if (env->step < notes->may_plant_step) {
        refuse(given, TOO_SOON);
        return;
    }
    if (!environment_may_keep(env)) {
        refuse(given, NO_STORAGE);
        return;
    }
    self->changes++;
    place at;
    mark *row = make_way(self, (place){given->sent->plant.x, given->sent->plant.y}, &at);
    if (!row) {
        refuse(given, NO_PLACE);
        return;
    }
    *row = (mark){.present = true,
                  .at = at,
                  .planted_minute = minute_of(env),
                  .viewer = given->from->id,
                  .number = ++self->plantings};
    self->earliest_minute = (int)fmin(self->earliest_minute, row->planted_minute);
    notes->may_plant_step = env->step + PLANTING_GAP_STEPS;
    environment_keep(env);
    answer(env, (event){&planted_event, {given->from->id, at.x, at.y}});
}

static bool is_taken_back(const mark *self, const input *sent) {
    return sent->type == INPUT_CLEAR_GARDEN ||
           (self->viewer == sent->take_back.viewer &&
            self->planted_minute >= (double)sent->take_back.since_minute);
}

static void take_back(garden *self, const actor_input *given) {
    for (mark *each = self->marks; each < self->marks + self->capacity; each++) {
        if (each->present && is_taken_back(each, given->sent)) {
            *each = (mark){0};
            self->changes++;
            environment_keep(given->env);
        }
    }
}

static void wither(garden *self, const environment *env) {
    int last_dead_minute = minute_of(env) - LIFE_MINUTES;
    if (self->earliest_minute > last_dead_minute) {
        return;
    }
    self->earliest_minute = INT32_MAX;
    self->changes++;
    for (mark *each = self->marks; each < self->marks + self->capacity; each++) {
        if (each->present && each->planted_minute > last_dead_minute) {
            self->earliest_minute = (int)fmin(self->earliest_minute, each->planted_minute);
        } else {
            *each = (mark){0};
        }
    }
}

static void follow_calendar(garden *self, const environment *env) {
    self->start_minute = start_minute_of(env);
    wither(self, env);
}

static void garden_input(void *state, const actor_input *given) {
    input_type type = given->sent->type;
    if (type == INPUT_PLANT) {
        plant(state, given);
    } else if (type == INPUT_PLANT_DENIED) {
        refuse(given, DAILY_LIMIT);
    } else if (type == INPUT_DATE) {
        follow_calendar(state, given->env);
    } else {
        take_back(state, given);
    }
}

static void garden_step(void *state, environment *env) {
    if (env->step % STEPS_PER_SECOND == 0) {
        wither(state, env);
    }
}

static size_t garden_count(const void *settings) {
    return ((const garden_settings *)settings)->capacity;
}

static const state_field *garden_fields(const scene *from) {
    return from->view == VIEW_404 ? water_fields : ground_fields;
}

static void garden_start(void *state, const actor_setup *given) {
    garden *self = state;
    self->fit = plots_of_scene(given->scene);
    self->capacity = garden_count(given->settings);
    self->earliest_minute = INT32_MIN;
    follow_calendar(self, given->env);
}

/* An edit has made the garden smaller: the newest marks stay. */
static void garden_take_spare(void *state) {
    garden *self = state;
    mark *row = free_row(self);
    row = row ? row : oldest_mark(self);
    if (self->spare.present && (!row->present || row->number < self->spare.number)) {
        *row = self->spare;
    }
    self->spare = (mark){0};
}

/* A mark on which an edited scene has put something moves aside, if there is anywhere to go. */
static void garden_repair(void *state, environment *env) {
    garden *self = state;
    self->earliest_minute = INT32_MIN;
    self->start_minute = start_minute_of(env);
    plots open = free_plots(self);
    for (mark *each = self->marks; each < self->marks + self->capacity; each++) {
        each->kind = 0;
        if (each->present && !plots_have(&self->fit, each->at) &&
            plots_find_nearest(&open, each->at, &each->at)) {
            plots_remove(&open, each->at);
        }
    }
}

static double garden_keep_until(const void *state) {
    const garden *self = state;
    double until_s = 0;
    for (const mark *each = self->marks; each < self->marks + self->capacity; each++) {
        until_s = fmax(until_s, each->present ? 60.0 * (each->planted_minute + LIFE_MINUTES) : 0);
    }
    return until_s;
}

const actor_kind garden_kind = {
    .cast = {.name = "garden",
             .doc = "What visitors leave for 30 days: flowers on open ground, or in the 404 view "
                    "lanterns on the lake.",
             .views = IN_MEADOW | IN_404 | IN_STRIP,
             .keys = KEYS,
             .size = sizeof(garden_settings),
             .defaults = &DEFAULTS},
    .layer = LAYER_RESTING,
    .size = sizeof(garden),
    .tables = {{.name = "garden_calendar", .fields = calendar_fields},
               {.name = "garden",
                .fields = ground_fields,
                .choose_fields = garden_fields,
                OPEN_ROWS(garden, marks),
                .count_rows = garden_count,
                SPARSE(mark),
                .starts_zeroed = true,
                COUNTED(garden),
                .take_spare = garden_take_spare,
                .spare_offset = offsetof(garden, spare)}},
    .events = {&planted_event, &refused_event},
    .inputs = TAKES(INPUT_PLANT) | TAKES(INPUT_PLANT_DENIED) | TAKES(INPUT_CLEAR_GARDEN) |
              TAKES(INPUT_TAKE_BACK) | TAKES(INPUT_DATE),
    .notes_size = sizeof(gardener),
    .notes = gardener_fields,
    .start = garden_start,
    .step = garden_step,
    .input = garden_input,
    .repair = garden_repair,
    .keep_until = garden_keep_until,
};
