#include "lakeside.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/file.h"

scene lakeside_scene(const char *names) {
    scene made = scene_default(VIEW_404);
    scene_cast *cast = &made.cast;
    cast->fireflies.present = strstr(names, "fireflies") != NULL;
    cast->cloud.present = strstr(names, "cloud") != NULL;
    cast->tablet.present = strstr(names, "letters") != NULL;
    cast->angler.present = strstr(names, "angler") != NULL;
    cast->aircraft.present = strstr(names, "aircraft") != NULL;
    cast->jay.present = strstr(names, "jay") != NULL;
    cast->cat.present = strstr(names, "cat") != NULL;
    cast->triathlete.present = strstr(names, "triathlete") != NULL;
    cast->pet.present = strstr(names, "pet") != NULL;
    cast->gate.present = strstr(names, "gate") != NULL;
    cast->rope.present = strstr(names, "rope") != NULL;
    cast->stick.present = strstr(names, "stick") != NULL;
    return made;
}

scene lakeside_shipped(void) {
    buffer text = {0};
    scene read;
    scene_limits limits = scene_limits_default();
    problems found = {0};
    assert_true(file_read("deploy/scenes/404.json", limits.file_bytes, &text, &found));
    assert_true(scene_read(&read, text.bytes, text.size, &limits, &found));
    buffer_free(&text);
    problems_free(&found);
    return read;
}

void lakeside_carve(scene *self, const char *characters) {
    cast_tablet *tablet = &self->cast.tablet;
    for (tablet->character_count = 0; *characters; characters += *characters == '|') {
        int size = (int)strcspn(characters, "|");
        assert_true(tablet->character_count < TABLET_MAX_CHARACTERS);
        snprintf(tablet->characters[tablet->character_count++], TABLET_CHARACTER_SIZE, "%.*s", size,
                 characters);
        characters += size;
    }
}

world *lakeside_open(const scene *from) {
    world *made = world_create(from, LAKESIDE_SEED);
    world_join(made, 1);
    world_join(made, 2);
    return made;
}

world *lakeside_with(const char *names) {
    scene from = lakeside_scene(names);
    return lakeside_open(&from);
}

world *lakeside_reopen(world *old, const scene *from, world_viewers viewers) {
    buffer text = {0};
    world_save(old, viewers, &text);
    world_destroy(old);
    cJSON *saved = cJSON_Parse(buffer_text(&text));
    world *made = world_create(from, LAKESIDE_SEED + 1);
    assert_null(world_restore(made, saved, viewers));
    cJSON_Delete(saved);
    buffer_free(&text);
    return made;
}

typedef struct found_member {
    const member *member;
    void *value;
} found_member;

static found_member find(world *self, const char *path, size_t row, member_type type) {
    size_t size = strcspn(path, ".");
    for (size_t i = 0; i < self->stage.role_count; i++) {
        const role *part = &self->stage.roles[i];
        const table *first = &part->tables[0];
        if (strncmp(part->actor->name, path, size) != 0 || part->actor->name[size]) {
            continue;
        }
        for (const member *each = first->members; each->name; each++) {
            if (each->type == type && strcmp(each->name, path + size + 1) == 0) {
                char *record = (char *)part->state + first->offset + row * first->stride;
                return (found_member){each, record + each->offset};
            }
        }
    }
    print_error("there is no %s\n", path);
    abort();
}

double *lakeside_real(world *self, const char *path) {
    return lakeside_row_real(self, path, 0);
}

double *lakeside_row_real(world *self, const char *path, size_t row) {
    return find(self, path, row, MEMBER_REAL).value;
}

int *lakeside_whole(world *self, const char *path) {
    return find(self, path, 0, MEMBER_WHOLE).value;
}

bool *lakeside_row_flag(world *self, const char *path, size_t row) {
    return find(self, path, row, MEMBER_FLAG).value;
}

const char *lakeside_choice(world *self, const char *path) {
    return lakeside_row_choice(self, path, 0);
}

const char *lakeside_row_choice(world *self, const char *path, size_t row) {
    found_member found = find(self, path, row, MEMBER_CHOICE);
    return found.member->names[*(unsigned *)found.value];
}

bool lakeside_is(world *self, const char *path, const char *name) {
    return strcmp(lakeside_choice(self, path), name) == 0;
}

static double *real_of(world *self, const char *owner, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%s.%s", owner, name);
    return lakeside_real(self, path);
}

place lakeside_place(world *self, const char *owner) {
    return (place){*real_of(self, owner, "x"), *real_of(self, owner, "y")};
}

double lakeside_progress(world *self, const char *owner) {
    return *real_of(self, owner, "age") / *real_of(self, owner, "duration");
}

void lakeside_run(world *self, double seconds) {
    for (long left = lround(seconds / DT); left > 0; left--) {
        world_step(self);
    }
}

double lakeside_until(world *self, const char *path, const char *name) {
    found_member found = find(self, path, 0, MEMBER_CHOICE);
    int steps = 0;
    for (; strcmp(found.member->names[*(unsigned *)found.value], name) != 0; steps++) {
        if (steps == THREE_MINUTES) {
            fail_msg("%s never became %s (seed %d)", path, name, LAKESIDE_SEED);
        }
        world_step(self);
    }
    return steps * DT;
}

void lakeside_hurry(world *self, const char *owner) {
    *real_of(self, owner, "age") = *real_of(self, owner, "duration");
    world_step(self);
}

const event *lakeside_await(world *self, const char *kind) {
    for (int steps = 0; steps < THREE_MINUTES; steps++) {
        world_step(self);
        const event *found = event_named(self, kind);
        if (found) {
            return found;
        }
    }
    fail_msg("no %s came (seed %d)", kind, LAKESIDE_SEED);
    abort();
}

double lakeside_field(const event *happened, const char *name) {
    for (size_t i = 0; happened && happened->type->fields[i].name; i++) {
        if (strcmp(happened->type->fields[i].name, name) == 0) {
            return happened->values[i];
        }
    }
    fail_msg("there is no event with a %s", name);
    return NAN;
}

void lakeside_point(world *self, uint32_t viewer_id, pointer_phase phase, place at) {
    input sent = {INPUT_POINTER, .pointer = {phase, at.x, at.y, self->stage.time_s * 1000, 0}};
    world_input(self, viewer_id, &sent);
}

void lakeside_check_hop(world *self, const char *owner, place from, place to, double height) {
    double u = lakeside_progress(self, owner);
    place at = lakeside_place(self, owner);
    assert_near(at.x, (1 - u) * from.x + u * to.x, 1e-9);
    assert_near(at.y, (1 - u) * from.y + u * to.y - 4 * height * u * (1 - u), 1e-9);
}

void lakeside_check_share(int hits, int draws, double probability) {
    double share = (double)hits / draws;
    if (!(fabs(share - probability) <= 4 * sqrt(probability * (1 - probability) / draws))) {
        fail_msg("%d of %d is no share of %g (seed %d)", hits, draws, probability, LAKESIDE_SEED);
    }
}
