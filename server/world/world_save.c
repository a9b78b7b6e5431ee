/* A world as JSON, and back. Everything goes by name, so a later release or a changed scene takes
 * what it knows and starts the rest afresh.
 *
 *     {"clock": {"step": 180, ...}, "weather": {...}, "rhythms": {NAME: {...}},
 *      "actors": {ACTOR: {TABLE: {...} or [...]}},
 *      "viewers": [ID, ...], "ticks_left": [N, ...],
 *      "heard": [{"viewer": {...}, "notes": {ACTOR: {...}}}, ...]}
 *
 * `viewers` ascends, with `ticks_left` beside it, and `heard` runs from the earliest heard to the
 * latest. An actor that holds something worth keeping has `keep_until` beside its tables. If the
 * scene loses that actor, perhaps by a slip of its editor, the world carries it as it was saved. */
#include "world/world.h"
#include "world/world_internal.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "world/math/trig.h"

/* Of an actor that the scene has lost. */
static const double MOST_ABSENCE_S = 30 * 24 * 3600;

static const state_field clock_fields[] = {
    {"step", STEP(environment, step)},
    {"date_at_start", REAL(environment, date_at_start_s, -1e14, 1e10)},
    {0},
};
static const state_table clock_table = {.fields = clock_fields};
static const state_table rhythm_table = {.fields = rhythm_fields};

static state_table notes_table(const actor *part) {
    return (state_table){
        .fields = part->kind->notes, .offset = part->notes_offset, .starts_zeroed = true};
}

static void save_as(const char *key, const state_table *described, const void *owner, buffer *out) {
    buffer_add_json_key(out, key);
    state_table_save(described, owner, out);
}

static made_tables made_by(const actor *part) {
    return part->kind->made_tables ? *part->kind->made_tables(part->state) : (made_tables){0};
}

static double keep_until_of(const actor *part) {
    return part->kind->keep_until ? part->kind->keep_until(part->state) : 0;
}

static double saved_keep_until(const cJSON *saved) {
    double until_s = 0;
    return json_finite(saved, "keep_until", &until_s) ? until_s : 0;
}

double world_keep_until(const world *self) {
    const environment *env = &self->env;
    double latest_s = 0;
    for (const actor *each = env->actors; each < env->actors + env->actor_count; each++) {
        latest_s = fmax(latest_s, keep_until_of(each));
    }
    const cJSON *absent;
    cJSON_ArrayForEach(absent, self->absent_actors) {
        latest_s = fmax(latest_s, saved_keep_until(absent));
    }
    return latest_s;
}

static void save_absent_actors(const world *self, buffer *out) {
    const cJSON *each;
    cJSON_ArrayForEach(each, self->absent_actors) {
        char *text =
            saved_keep_until(each) > world_date_s(self) ? cJSON_PrintUnformatted(each) : NULL;
        if (text) {
            buffer_add_json_key(out, each->string);
            buffer_add_text(out, text);
        }
        cJSON_free(text);
    }
}

static void save_actors(const world *self, buffer *out) {
    const environment *env = &self->env;
    buffer_add_text(out, ",\"actors\":{");
    for (size_t index = 0; index < env->actor_count; index++) {
        const actor *part = &env->actors[index];
        if (part->kind->saved_at_top) {
            continue;
        }
        buffer_add_json_key(out, part->name);
        buffer_add_text(out, "{");
        for (const state_table *each = part->tables; each < part->tables + part->table_count;
             each++) {
            save_as(each->name, each, part->state, out);
        }
        made_tables made = made_by(part);
        for (size_t i = 0; i < made.count; i++) {
            const made_table *each = &made.tables[i];
            if (!each->in_use || *each->in_use) {
                save_as(each->saved_as, &each->table, each->owner, out);
            }
        }
        if (keep_until_of(part) > 0) {
            buffer_add_json_key(out, "keep_until");
            buffer_add_json_number(out, keep_until_of(part));
        }
        buffer_add_text(out, "}");
    }
    save_absent_actors(self, out);
    buffer_add_text(out, "}");
}

static void save_record(const environment *env, const viewer *record, buffer *out) {
    buffer_add_json_comma(out);
    buffer_add_text(out, "{");
    save_as("viewer", &viewer_table, record, out);
    buffer_add_text(out, ",\"notes\":{");
    for (size_t index = 0; index < env->actor_count; index++) {
        const actor *part = &env->actors[index];
        if (part->kind->notes) {
            state_table notes = notes_table(part);
            save_as(part->name, &notes, record->notes, out);
        }
    }
    buffer_add_text(out, "}}");
}

static void save_viewers(const world *self, buffer *out) {
    buffer_add_text(out, ",\"viewers\":[");
    for (size_t place = 0; place < self->env.viewers.count; place++) {
        buffer_printf(out, "%s%" PRIu32, place ? "," : "", self->env.viewers.ids[place]);
    }
    buffer_add_text(out, "],\"ticks_left\":[");
    for (size_t place = 0; place < self->env.viewers.count; place++) {
        buffer_printf(out, "%s%d", place ? "," : "", self->env.viewers.ticks_left[place]);
    }
    buffer_add_text(out, "],\"heard\":[");
    const viewer *record;
    TAILQ_FOREACH_REVERSE(record, &self->env.viewers.heard, heard_viewers, link) {
        save_record(&self->env, record, out);
    }
    buffer_add_text(out, "]");
}

void world_save(const world *self, world_viewers viewers, buffer *out) {
    const environment *env = &self->env;
    buffer_add_text(out, "{");
    save_as("clock", &clock_table, env, out);
    for (const actor *each = env->actors; each < env->actors + env->actor_count; each++) {
        if (each->kind->saved_at_top) {
            save_as(each->name, each->tables, each->state, out);
        }
    }
    buffer_add_text(out, ",\"rhythms\":{");
    for (size_t index = 0; index < env->rhythm_count; index++) {
        save_as(env->rhythms[index].name, &rhythm_table, &env->rhythms[index], out);
    }
    buffer_add_text(out, "}");
    save_actors(self, out);
    if (viewers == WORLD_KEEP_VIEWERS) {
        save_viewers(self, out);
    }
    buffer_add_text(out, "}");
}

static bool is_object_or_missing(const cJSON *value) {
    return !value || cJSON_IsObject(value);
}

static bool is_array_or_missing(const cJSON *value) {
    return !value || cJSON_IsArray(value);
}

static bool restore_rhythms(environment *env, const cJSON *saved) {
    for (size_t index = 0; index < env->rhythm_count; index++) {
        rhythm *each = &env->rhythms[index];
        if (!state_table_restore(&rhythm_table, each, json_member(saved, each->name))) {
            return false;
        }
        rhythm_repair(each);
    }
    return is_object_or_missing(saved);
}

static bool restore_actor(const actor *part, const cJSON *saved) {
    made_tables made = made_by(part);
    for (size_t i = 0; i < made.count; i++) {
        const made_table *each = &made.tables[i];
        if (!state_table_restore(&each->table, each->owner, json_member(saved, each->saved_as))) {
            return false;
        }
    }
    for (const state_table *each = part->tables; each < part->tables + part->table_count; each++) {
        if (!state_table_restore(each, part->state, json_member(saved, each->name))) {
            return false;
        }
    }
    return is_object_or_missing(saved);
}

static bool restore_actors(const environment *env, const cJSON *top) {
    const cJSON *saved = json_member(top, "actors");
    for (const actor *each = env->actors; each < env->actors + env->actor_count; each++) {
        if (!restore_actor(each, each->kind->saved_at_top ? top : json_member(saved, each->name))) {
            return false;
        }
    }
    return is_object_or_missing(saved);
}

static bool has_actor(const environment *env, const char *name) {
    const actor *each = env->actors;
    while (each < env->actors + env->actor_count && strcmp(each->name, name) != 0) {
        each++;
    }
    return each < env->actors + env->actor_count;
}

static void carry_absent_actors(world *self, const cJSON *saved) {
    const cJSON *each;
    cJSON_ArrayForEach(each, saved) {
        double until_s = fmin(saved_keep_until(each), world_date_s(self) + MOST_ABSENCE_S);
        if (saved_keep_until(each) > 0 && !has_actor(&self->env, each->string)) {
            cJSON *copy = cJSON_Duplicate(each, true);
            cJSON_ReplaceItemInObjectCaseSensitive(copy, "keep_until", cJSON_CreateNumber(until_s));
            self->absent_actors = self->absent_actors ? self->absent_actors : cJSON_CreateObject();
            cJSON_AddItemToObject(self->absent_actors, each->string, copy);
        }
    }
}

/* 0 if it is no viewer's id. */
static uint32_t read_id(const cJSON *saved) {
    double id = cJSON_GetNumberValue(saved);
    return id >= 1 && id <= UINT32_MAX ? (uint32_t)id : 0;
}

static bool restore_viewers(world *self, const cJSON *saved) {
    uint32_t previous = 0;
    const cJSON *each;
    cJSON_ArrayForEach(each, saved) {
        uint32_t id = read_id(each);
        if (id <= previous) {
            return false;
        }
        world_join(self, id);
        previous = id;
    }
    return is_array_or_missing(saved);
}

static bool restore_newcomers(viewer_list *viewers, const cJSON *saved) {
    const cJSON *each = saved ? saved->child : NULL;
    for (size_t place = 0; place < viewers->count; place++, each = each ? each->next : NULL) {
        viewers->ticks_left[place] = (uint8_t)clamp(cJSON_GetNumberValue(each), 0, UINT8_MAX);
    }
    return is_array_or_missing(saved);
}

static bool restore_record(world *self, const cJSON *saved) {
    const cJSON *own = json_member(saved, "viewer");
    const cJSON *all_notes = json_member(saved, "notes");
    viewer *record = viewer_list_hear(&self->env.viewers, read_id(json_member(own, "id")), 0);
    if (!record || !state_table_restore(&viewer_table, record, own)) {
        return false;
    }
    for (size_t index = 0; index < self->env.actor_count; index++) {
        const actor *part = &self->env.actors[index];
        state_table notes = notes_table(part);
        if (notes.fields &&
            !state_table_restore(&notes, record->notes, json_member(all_notes, part->name))) {
            return false;
        }
    }
    return is_object_or_missing(all_notes);
}

static bool restore_heard(world *self, const cJSON *saved) {
    const cJSON *each;
    cJSON_ArrayForEach(each, saved) {
        if (!restore_record(self, each)) {
            return false;
        }
    }
    return is_array_or_missing(saved);
}

static const char *restore_tables(world *self, const cJSON *saved) {
    environment *env = &self->env;
    if (!json_member(saved, "clock") ||
        !state_table_restore(&clock_table, env, json_member(saved, "clock"))) {
        return "the world's clock is missing or damaged";
    }

    if (!restore_rhythms(env, json_member(saved, "rhythms"))) {
        return "a rhythm is damaged";
    }
    if (!restore_actors(env, saved)) {
        return "the weather or an actor is damaged";
    }
    if (!restore_viewers(self, json_member(saved, "viewers")) ||
        !restore_newcomers(&env->viewers, json_member(saved, "ticks_left")) ||
        !restore_heard(self, json_member(saved, "heard"))) {
        return "the list of viewers is damaged";
    }
    return NULL;
}

static void repair(environment *env) {
    env->time_s = (double)env->step / STEPS_PER_SECOND;
    for (size_t index = 0; index < env->actor_count; index++) {
        const actor *part = env->acting = &env->actors[index];
        if (part->kind->repair) {
            part->kind->repair(part->state, env);
        }
    }
}

void world_skip(world *self, uint64_t steps) {
    environment *env = &self->env;
    env->step += steps;
    env->date_at_start_s -= (double)steps / STEPS_PER_SECOND;
    for (rhythm *each = env->rhythms; each < env->rhythms + env->rhythm_count; each++) {
        each->phase_rad = trig_wrap(each->phase_rad + (double)steps * each->step_rad);
    }
    repair(env);
}

const char *world_restore(world *self, const cJSON *saved, world_viewers viewers) {
    const char *damage = restore_tables(self, saved);
    if (damage) {
        return damage;
    }
    repair(&self->env);
    carry_absent_actors(self, json_member(saved, "actors"));
    while (viewers == WORLD_DROP_VIEWERS && self->env.viewers.count) {
        world_leave(self, self->env.viewers.ids[self->env.viewers.count - 1]);
    }
    return NULL;
}
