/* How many came today and yesterday, by the calendar in UTC. A viewer counts once it has stayed
 * 5 s, unless it has said that it resumes a visit that was counted before. */
#include "world/engine/environment.h"

enum { SECONDS_PER_DAY = 24 * 60 * 60, MOST_VISITS = 1000000000, MOST_DAYS = 100000 };

typedef struct visits {
    int today, yesterday;
    int day; /* which one today is, from 1970 */
} visits;

static const state_field visits_fields[] = {
    {"today", WHOLE(visits, today, 0, MOST_VISITS), WIRE},
    {"yesterday", WHOLE(visits, yesterday, 0, MOST_VISITS), WIRE},
    {"day", WHOLE(visits, day, -MOST_DAYS, MOST_DAYS)},
    {0},
};

/* A clock that is put back across midnight keeps its counts. */
static void follow_calendar(visits *self, const environment *env) {
    int day = (int)clamp(floor(environment_date_s(env) / SECONDS_PER_DAY), -MOST_DAYS, MOST_DAYS);
    bool is_put_back = day == self->day - 1 && self->today + self->yesterday > 0;
    if (day != self->day && !is_put_back) {
        *self = (visits){.yesterday = day == self->day + 1 ? self->today : 0, .day = day};
    }
}

static void visits_input(void *state, const actor_input *given) {
    if (given->sent->type == INPUT_DATE) {
        follow_calendar(state, given->env);
    } else {
        viewer_list_settle(&given->env->viewers, given->from->id);
    }
}

static void visits_step(void *state, environment *env) {
    visits *self = state;
    if (env->step % NEWCOMER_TICK_STEPS == 0) {
        follow_calendar(self, env);
        double stayed = (double)viewer_list_tick(&env->viewers);
        self->today = (int)fmin(self->today + stayed, MOST_VISITS);
    }
}

const actor_kind visits_kind = {
    .cast = {.name = "visits"},
    .since_version = 2,
    .layer = LAYER_RESTING,
    .size = sizeof(visits),
    .tables = {{.name = "visits", .fields = visits_fields}},
    .inputs = TAKES(INPUT_RESUME) | TAKES(INPUT_DATE),
    .step = visits_step,
    .input = visits_input,
};
