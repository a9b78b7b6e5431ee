#include "lake_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/file.h"
#include "world/actor_kinds.h"
#include "world/actors/lake/inscription.h"

scene lake_scene(const char *names) {
    static scene made;
    scene_free(&made);
    made = scene_default(VIEW_404);
    for (const cast_kind *const *each = ACTOR_KINDS; *each; each++) {
        const cast_kind *kind = *each;
        if (strstr(names, kind->state_name ? kind->state_name : kind->name)) {
            cast_add(&made.cast, kind, kind->name, VIEW_404);
        }
    }
    return made;
}

void *lake_settings(const scene *self, const char *name) {
    return cast_find(&self->cast, name)->settings;
}

scene lake_shipped(void) {
    buffer text = {0};
    scene read;
    scene_limits limits = scene_limits_default();
    problems found = {0};
    assert_true(file_read("tests/scenes/404.json", limits.file_bytes, &text, &found));
    assert_true(scene_read(&read, text.bytes, text.size, ACTOR_KINDS, &limits, &found));
    buffer_free(&text);
    problems_free(&found);
    return read;
}

void lake_carve(scene *self, const char *characters) {
    tablet_text *tablet = lake_settings(self, "tablet");
    for (tablet->character_count = 0; *characters; characters += *characters == '|') {
        int size = (int)strcspn(characters, "|");
        assert_true(tablet->character_count < TABLET_MAX_CHARACTERS);
        snprintf(tablet->characters[tablet->character_count++], TABLET_CHARACTER_SIZE, "%.*s", size,
                 characters);
        characters += size;
    }
}

world *lake_open(const scene *from) {
    world *made = world_create(from, LAKE_SEED);
    world_join(made, 1);
    world_join(made, 2);
    return made;
}

world *lake_with(const char *names) {
    scene from = lake_scene(names);
    return lake_open(&from);
}

world *lake_reopen(world *old, const scene *from, world_viewers viewers) {
    buffer text = {0};
    world_save(old, viewers, &text);
    world_destroy(old);
    cJSON *saved = cJSON_Parse(buffer_text(&text));
    world *made = world_create(from, LAKE_SEED + 1);
    assert_null(world_restore(made, saved, viewers));
    cJSON_Delete(saved);
    buffer_free(&text);
    return made;
}

typedef struct found_member {
    const state_field *state_field;
    void *value;
} found_member;

static found_member find(world *self, const char *path, size_t row, state_field_type type) {
    size_t size = strcspn(path, ".");
    for (size_t i = 0; i < self->env.actor_count; i++) {
        const actor *part = &self->env.actors[i];
        const state_table *first = &part->tables[0];
        if (strncmp(part->name, path, size) != 0 || part->name[size]) {
            continue;
        }
        for (const state_field *each = first->fields; each->name; each++) {
            if (each->type == type && strcmp(each->name, path + size + 1) == 0) {
                char *record = (char *)part->state + first->offset + row * first->stride;
                return (found_member){each, record + each->offset};
            }
        }
    }
    print_error("there is no %s\n", path);
    abort();
}

double *lake_real(world *self, const char *path) {
    return lake_row_real(self, path, 0);
}

double *lake_row_real(world *self, const char *path, size_t row) {
    return find(self, path, row, STATE_REAL).value;
}

int *lake_whole(world *self, const char *path) {
    return find(self, path, 0, STATE_WHOLE).value;
}

bool *lake_row_flag(world *self, const char *path, size_t row) {
    return find(self, path, row, STATE_FLAG).value;
}

const char *lake_choice(world *self, const char *path) {
    return lake_row_choice(self, path, 0);
}

const char *lake_row_choice(world *self, const char *path, size_t row) {
    found_member found = find(self, path, row, STATE_CHOICE);
    return found.state_field->names[*(unsigned *)found.value];
}

bool lake_is(world *self, const char *path, const char *name) {
    return strcmp(lake_choice(self, path), name) == 0;
}

static double *real_of(world *self, const char *owner, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%s.%s", owner, name);
    return lake_real(self, path);
}

place lake_place(world *self, const char *owner) {
    return (place){*real_of(self, owner, "x"), *real_of(self, owner, "y")};
}

double lake_progress(world *self, const char *owner) {
    return *real_of(self, owner, "age") / *real_of(self, owner, "duration");
}

void lake_run(world *self, double seconds) {
    for (long left = lround(seconds / DT); left > 0; left--) {
        world_step(self);
    }
}

double lake_until(world *self, const char *path, const char *name) {
    found_member found = find(self, path, 0, STATE_CHOICE);
    int steps = 0;
    for (; strcmp(found.state_field->names[*(unsigned *)found.value], name) != 0; steps++) {
        if (steps == THREE_MINUTES) {
            fail_msg("%s never became %s (seed %d)", path, name, LAKE_SEED);
        }
        world_step(self);
    }
    return steps * DT;
}

void lake_hurry(world *self, const char *owner) {
    *real_of(self, owner, "age") = *real_of(self, owner, "duration");
    world_step(self);
}

const event *lake_await(world *self, const char *kind) {
    for (int steps = 0; steps < THREE_MINUTES; steps++) {
        world_step(self);
        const event *found = event_named(self, kind);
        if (found) {
            return found;
        }
    }
    fail_msg("no %s came (seed %d)", kind, LAKE_SEED);
    abort();
}

double lake_field(const event *happened, const char *name) {
    for (size_t i = 0; happened && happened->type->fields[i].name; i++) {
        if (strcmp(happened->type->fields[i].name, name) == 0) {
            return happened->values[i];
        }
    }
    fail_msg("there is no event with a %s", name);
    return NAN;
}

void lake_point(world *self, uint32_t viewer_id, pointer_phase phase, place at) {
    input sent = {INPUT_POINTER, .pointer = {phase, at.x, at.y, self->env.time_s * 1000, 0}};
    world_input(self, viewer_id, &sent);
}

void lake_check_hop(world *self, const char *owner, place from, place to, double height) {
    double u = lake_progress(self, owner);
    place at = lake_place(self, owner);
    assert_near(at.x, (1 - u) * from.x + u * to.x, 1e-9);
    assert_near(at.y, (1 - u) * from.y + u * to.y - 4 * height * u * (1 - u), 1e-9);
}

void lake_check_share(int hits, int draws, double probability) {
    double share = (double)hits / draws;
    if (!(fabs(share - probability) <= 4 * sqrt(probability * (1 - probability) / draws))) {
        fail_msg("%d of %d is no share of %g (seed %d)", hits, draws, probability, LAKE_SEED);
    }
}
