/* Any bytes are either a scene or a reported mistake. A scene's canonical form reads back to
 * itself, and its poses and bodies are finite. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "scene/scene.h"
#include "world/actor_kinds.h"
#include "world/parts/pose.h"
#include "world/world.h"

static void check_pose(void *context, const pose *each) {
    const transform *m = &each->matrix;
    assert(isfinite(vector_dot(m->origin, m->x) + vector_dot(m->y, m->z) + each->brightness));
    ++*(size_t *)context;
}

static void check_objects(const scene *read) {
    world *made = world_create(read, 1);
    world_join(made, 1);
    for (size_t i = 0; i < read->objects.count; i++) {
        input tap = {.type = INPUT_ACTIVATE};
        memcpy(tap.focus.target, read->objects.list[i]->id.text, OBJECT_NAME_SIZE);
        world_input(made, 1, &tap);
    }
    for (int step = 0; step < 30; step++) {
        world_step(made);
    }
    buffer state = {0};
    world_write_state(made, &(buffer){0}, &state);
    assert(!strstr(buffer_text(&state), "\"y\":null")); /* as what is not finite is written */
    buffer_free(&state);
    world_destroy(made);
}

static void check_scene(const scene *read, scene_limits limits) {
    buffer once = {0}, twice = {0};
    problems found = {0};
    scene again;
    scene_write(read, &once);
    bool reads_back = scene_read(&again, once.bytes, once.size, ACTOR_KINDS, &limits, &found);
    assert(reads_back);
    scene_write(&again, &twice);
    assert(strcmp(buffer_text(&once), buffer_text(&twice)) == 0);

    size_t posed = 0;
    pose_scene(read, 12.5, check_pose, &posed);
    assert(posed <= read->placed_count && read->placed_count <= limits.parts);
    if (read->objects.count > 0) {
        check_objects(read);
    }
    scene_free(&again);
    problems_free(&found);
    buffer_free(&once);
    buffer_free(&twice);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    scene_limits limits = scene_limits_default();
    limits.parts = 300; /* keeps each run short */
    problems found = {0};
    scene read;
    bool is_read = scene_read(&read, bytes, size, ACTOR_KINDS, &limits, &found);
    assert(is_read == (found.mistake_count == 0));
    if (is_read) {
        check_scene(&read, limits);
    }
    /* Only a failed allocation has no line: cJSON takes whatever our own pass let through. */
    assert(found.count == 0 || found.items[0].line > 0);
    scene_free(&read);
    problems_free(&found);
    return 0;
}
