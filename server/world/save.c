/* A world as JSON, and back. Everything goes by name, so a later release or a changed scene takes
 * what it knows and starts the rest afresh.
 *
 *     {"clock": {"step": 180}, "weather": {...}, "rhythms": {NAME: {...}},
 *      "actors": {ACTOR: {TABLE: {...} or [...]}},
 *      "viewers": [ID, ...], "heard": [{"viewer": {...}, "notes": {ACTOR: {...}}}, ...]}
 *
 * `viewers` ascends, and `heard` runs from the earliest heard to the latest. */
#include "world/anatomy.h"

#include <inttypes.h>

#include "base/json.h"

static const member clock_members[] = {{"step", STEP(stage, step)}, {0}};
static const table clock_table = {.members = clock_members};
static const table rhythm_table = {.members = rhythm_members};

static table notes_table(const role *part) {
    return (table){
        .members = part->actor->notes, .offset = part->notes_offset, .starts_zeroed = true};
}

static void save_as(const char *key, const table *described, const void *owner, buffer *out) {
    buffer_add_json_key(out, key);
    table_save(described, owner, out);
}

static void save_actors(const stage *on, buffer *out) {
    buffer_add_text(out, ",\"actors\":{");
    for (size_t index = 0; index < on->role_count; index++) {
        const role *part = &on->roles[index];
        buffer_add_json_key(out, part->actor->name);
        buffer_add_text(out, "{");
        for (const table *each = part->tables; each < part->tables + part->table_count; each++) {
            save_as(each->name, each, part->state, out);
        }
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "}");
}

static void save_record(const stage *on, const viewer *record, buffer *out) {
    buffer_add_json_comma(out);
    buffer_add_text(out, "{");
    save_as("viewer", &viewer_table, record, out);
    buffer_add_text(out, ",\"notes\":{");
    for (size_t index = 0; index < on->role_count; index++) {
        const role *part = &on->roles[index];
        if (part->actor->notes) {
            table notes = notes_table(part);
            save_as(part->actor->name, &notes, record->notes, out);
        }
    }
    buffer_add_text(out, "}}");
}

static void save_crowd(const world *self, buffer *out) {
    buffer_add_text(out, ",\"viewers\":[");
    for (size_t place = 0; place < self->crowd.count; place++) {
        buffer_printf(out, "%s%" PRIu32, place ? "," : "", self->crowd.ids[place]);
    }
    buffer_add_text(out, "],\"heard\":[");
    const viewer *record = self->crowd.latest;
    while (record && record->earlier) {
        record = record->earlier;
    }
    for (; record; record = record->later) {
        save_record(&self->stage, record, out);
    }
    buffer_add_text(out, "]");
}

void world_save(const world *self, world_viewers viewers, buffer *out) {
    const stage *on = &self->stage;
    buffer_add_text(out, "{");
    save_as("clock", &clock_table, on, out);
    save_as("weather", &weather_table, &self->weather, out);
    buffer_add_text(out, ",\"rhythms\":{");
    for (size_t index = 0; index < on->rhythm_count; index++) {
        save_as(on->rhythms[index].name, &rhythm_table, &on->rhythms[index], out);
    }
    buffer_add_text(out, "}");
    save_actors(on, out);
    if (viewers == WORLD_KEEP_VIEWERS) {
        save_crowd(self, out);
    }
    buffer_add_text(out, "}");
}

static bool is_object_or_missing(const cJSON *value) {
    return !value || cJSON_IsObject(value);
}

static bool is_array_or_missing(const cJSON *value) {
    return !value || cJSON_IsArray(value);
}

static bool restore_rhythms(stage *on, const cJSON *saved) {
    for (size_t index = 0; index < on->rhythm_count; index++) {
        rhythm *each = &on->rhythms[index];
        if (!table_restore(&rhythm_table, each, json_member(saved, each->name))) {
            return false;
        }
        rhythm_mend(each);
    }
    return is_object_or_missing(saved);
}

static bool restore_role(const role *part, const cJSON *saved) {
    for (const table *each = part->tables; each < part->tables + part->table_count; each++) {
        if (!table_restore(each, part->state, json_member(saved, each->name))) {
            return false;
        }
    }
    return is_object_or_missing(saved);
}

static bool restore_actors(const stage *on, const cJSON *saved) {
    for (size_t index = 0; index < on->role_count; index++) {
        if (!restore_role(&on->roles[index], json_member(saved, on->roles[index].actor->name))) {
            return false;
        }
    }
    return is_object_or_missing(saved);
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

static bool restore_record(world *self, const cJSON *saved) {
    const cJSON *own = json_member(saved, "viewer");
    const cJSON *all_notes = json_member(saved, "notes");
    viewer *record = crowd_hear(&self->crowd, read_id(json_member(own, "id")), 0);
    if (!record || !table_restore(&viewer_table, record, own)) {
        return false;
    }
    for (size_t index = 0; index < self->stage.role_count; index++) {
        const role *part = &self->stage.roles[index];
        table notes = notes_table(part);
        if (notes.members &&
            !table_restore(&notes, record->notes, json_member(all_notes, part->actor->name))) {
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
    stage *on = &self->stage;
    if (!json_member(saved, "clock") ||
        !table_restore(&clock_table, on, json_member(saved, "clock"))) {
        return "the world's clock is missing or damaged";
    }
    if (!table_restore(&weather_table, &self->weather, json_member(saved, "weather"))) {
        return "the weather is damaged";
    }
    if (!restore_rhythms(on, json_member(saved, "rhythms"))) {
        return "a rhythm is damaged";
    }
    if (!restore_actors(on, json_member(saved, "actors"))) {
        return "an actor is damaged";
    }
    if (!restore_viewers(self, json_member(saved, "viewers")) ||
        !restore_heard(self, json_member(saved, "heard"))) {
        return "the list of viewers is damaged";
    }
    return NULL;
}

const char *world_restore(world *self, const cJSON *saved, world_viewers viewers) {
    const char *damage = restore_tables(self, saved);
    if (damage) {
        return damage;
    }
    stage *on = &self->stage;
    on->time_s = (double)on->step / STEPS_PER_SECOND;
    on->cover = weather_cover(&self->weather, on->time_s);
    for (size_t index = 0; index < on->role_count; index++) {
        const role *part = &on->roles[index];
        if (part->actor->mend) {
            part->actor->mend(part->state, on);
        }
    }
    while (viewers == WORLD_DROP_VIEWERS && self->crowd.count) {
        world_leave(self, self->crowd.ids[self->crowd.count - 1]);
    }
    return NULL;
}
