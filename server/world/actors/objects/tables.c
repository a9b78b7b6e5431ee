#include "world/actors/objects/tables.h"

#include <float.h>
#include <stdio.h>

#include "base/memory.h"

enum { TABLES_PER_OBJECT = 4 };

#define METRES(owner, path) REAL(owner, path, -4e6, 4e6)
#define SPEED(path) REAL(object, path, -4 * BODY_TOP_SPEED, 4 * BODY_TOP_SPEED)
#define PLACE(owner, path) REAL(owner, path, -4 * POINTER_RANGE, 4 * POINTER_RANGE)
#define TIME(owner, path) REAL(owner, path, -DBL_MAX, DBL_MAX)

// clang-format off
#define TAP_FIELDS {"may_tap_step", STEP(object, may_tap_step)}

#define TOGGLE_FIELDS                           \
    {"on", FLAG(object, on), WIRE},             \
    {"reported_on", FLAG(object, reported_on)}, \
    {"was_set", FLAG(object, was_set)},         \
    {"set_date", REAL(object, set_date_s, -1e11, 1e11)}

#define BODY_FIELDS                                                   \
    {"x", METRES(object, body.at.x), WIRE_LINEAR(1.0 / 512)},         \
    {"y", METRES(object, body.at.y), WIRE_LINEAR(1.0 / 512)},         \
    {"z", METRES(object, body.at.z), WIRE_LINEAR(1.0 / 512)},         \
    {"holder", VIEWER(object, body.holder), WIRE},                    \
    {"vx", SPEED(body.velocity.x), SHOWN},                            \
    {"vy", SPEED(body.velocity.y), SHOWN},                            \
    {"vz", SPEED(body.velocity.z), SHOWN},                            \
    {"awake", FLAG(object, body.is_awake)},                           \
    {"calm_steps", WHOLE(object, body.calm_steps, 0, BODY_CALM_STEPS)}, \
    {"was_moved", FLAG(object, was_moved)},                           \
    {"home_x", METRES(object, known_home.x)},                         \
    {"home_y", METRES(object, known_home.y)},                         \
    {"home_z", METRES(object, known_home.z)}
// clang-format on

static const state_field tap_fields[] = {TAP_FIELDS, {0}};
static const state_field toggle_fields[] = {TOGGLE_FIELDS, TAP_FIELDS, {0}};
static const state_field body_fields[] = {BODY_FIELDS, TAP_FIELDS, {0}};
static const state_field toggled_body_fields[] = {TOGGLE_FIELDS, BODY_FIELDS, TAP_FIELDS, {0}};

static const state_field handling_fields[] = {
    {"has_trail", FLAG(handling, has_trail)},
    {"moved_step", STEP(handling, moved_step)},
    {"gripped", FLAG(handling, is_gripped)},
    {"hand_x", PLACE(handling, hand.x)},
    {"hand_y", PLACE(handling, hand.y)},
    {"depth", REAL(handling, depth, 0, 1e7)},
    {"offset_x", PLACE(handling, grip.offset.x)},
    {"offset_y", PLACE(handling, grip.offset.y)},
    {"down_x", PLACE(handling, grip.down.at.x)},
    {"down_y", PLACE(handling, grip.down.at.y)},
    {"down_t", TIME(handling, grip.down.t_ms)},
    {"strayed", FLAG(handling, grip.strayed)},
    {"sample_count", WHOLE(handling, grip.count, 0, GRIP_SAMPLES)},
    {"next_sample", WHOLE(handling, grip.next, 0, GRIP_SAMPLES - 1)},
    FAIR_PLAY_FIELDS(handling, turns),
    {0},
};

static const state_field trail_fields[] = {
    {"x", METRES(vector, x)},
    {"y", METRES(vector, y)},
    {"z", METRES(vector, z)},
    {0},
};

static const state_field sample_fields[] = {
    {"x", PLACE(grip_sample, at.x)},
    {"y", PLACE(grip_sample, at.y)},
    {"t", TIME(grip_sample, t_ms)},
    {0},
};

const state_field OBJECTS_NOTES_FIELDS[] = {
    {"may_hold", FLAG(objects_notes, may_hold)},
    {"pushed_step", STEP(objects_notes, pushed_step)},
    FAIR_PLAY_NOTES_FIELDS(objects_notes, turns),
    {0},
};

/* A checkpoint has it as "KIND.ID". */
static void add_table(made_tables *self, const char *kind, const char *id, made_table added) {
    snprintf(added.saved_as, sizeof added.saved_as, "%s%s%s", kind, *id ? "." : "", id);
    self->tables[self->count++] = added;
}

static void add_object(made_tables *self, object *each) {
    const char *id = each->is.id.text;
    const state_field *fields = each->is.is_body
                                    ? each->is.is_toggle ? toggled_body_fields : body_fields
                                : each->is.is_toggle ? toggle_fields
                                                     : tap_fields;
    if (object_takes_presses(each)) {
        add_table(self, "object", id,
                  (made_table){{"objects", id, .fields = fields}, .owner = each});
    }
    handling *own = each->handling;
    if (!own) {
        return;
    }
    add_table(self, "handling", id,
              (made_table){{.fields = handling_fields, .starts_zeroed = true}, .owner = own});
    add_table(self, "trail", id,
              (made_table){{.fields = trail_fields, ROWS(handling, trail)},
                           .owner = own,
                           .in_use = &own->has_trail});
    add_table(
        self, "samples", id,
        (made_table){{.fields = sample_fields, ROWS(handling, grip.samples), .starts_zeroed = true},
                     .owner = own,
                     .in_use = &own->is_gripped});
}

static void add_values(objects *self) {
    for (size_t i = 0; i < self->value_count; i++) {
        const char *name = self->values[i].is.name.text;
        self->value_fields[i] =
            (state_field){name, WHOLE(room_value, now, -VALUE_LIMIT, VALUE_LIMIT), WIRE};
        self->value_set_fields[i] = (state_field){name, FLAG(room_value, was_set)};
        self->value_fields[i].offset += i * sizeof(room_value);
        self->value_set_fields[i].offset += i * sizeof(room_value);
    }
    add_table(&self->made, "values", "",
              (made_table){{"values", .fields = self->value_fields}, .owner = self->values});
    add_table(&self->made, "values_set", "",
              (made_table){{.fields = self->value_set_fields}, .owner = self->values});
}

void tables_make(objects *self) {
    self->made.tables = memory_take(TABLES_PER_OBJECT * self->count + 2, sizeof(made_table));
    /* Bodies first: a delta pays for each slot that it skips to reach them. */
    for (int bodies = 1; bodies >= 0; bodies--) {
        for (object *each = self->list; each < self->list + self->count; each++) {
            if (each->is.is_body == bodies) {
                add_object(&self->made, each);
            }
        }
    }
    if (self->value_count > 0) {
        add_values(self);
    }
}
