/* Any bytes are either refused, or a world that steps, stays finite and can be saved again. */
#include <assert.h>

#include <zlib.h>

#include "room/checkpoint.h"
#include "world/actor_kinds.h"

enum { SEAL_SIZE = 20, STEPS = 30 };

/* The fuzzer cannot guess checksums, so it is given the right one. */
static buffer reseal(const uint8_t *bytes, size_t size) {
    buffer sealed = {0};
    if (size > SEAL_SIZE) {
        buffer_printf(&sealed, "{\"crc32\":\"%08lx\",",
                      crc32_z(0, bytes + SEAL_SIZE, size - SEAL_SIZE));
        buffer_add(&sealed, bytes + SEAL_SIZE, size - SEAL_SIZE);
    }
    return sealed;
}

static void check_world(world *restored, const scene *lake) {
    for (int i = 0; i < STEPS; i++) {
        world_step(restored);
    }
    buffer text = {0};
    checkpoint again;
    checkpoint_write(1, 1, "", restored, WORLD_KEEP_VIEWERS, &text);
    const char *error = checkpoint_read(&again, text.bytes, text.size);
    assert(!error);
    world *reloaded = checkpoint_restore(&again, lake, WORLD_KEEP_VIEWERS, &error);
    assert(reloaded);
    world_destroy(reloaded);
    checkpoint_free(&again);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    buffer sealed = reseal(bytes, size);
    checkpoint saved;
    if (!checkpoint_read(&saved, sealed.bytes, sealed.size)) {
        scene lake = scene_default(VIEW_404);
        cast_read(&lake.cast, NULL, ACTOR_KINDS, VIEW_404);
        const char *error;
        world *restored = checkpoint_restore(
            &saved, &lake, size % 2 ? WORLD_KEEP_VIEWERS : WORLD_DROP_VIEWERS, &error);
        if (restored) {
            check_world(restored, &lake);
            world_destroy(restored);
        }
        scene_free(&lake);
    }
    checkpoint_free(&saved);
    buffer_free(&sealed);
    return 0;
}
