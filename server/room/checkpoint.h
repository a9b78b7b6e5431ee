/* A room, written down. docs/reference/stored-formats.md has the format. */
#pragma once

#include <stdint.h>

#include <cjson/cJSON.h>

#include "base/buffer.h"
#include "world/world.h"

enum { CHECKPOINT_FORMAT = 1 };

typedef struct checkpoint {
    uint32_t epoch;
    unsigned
        simulation; /* the version to restore it under: the newest, unless a caller changes it */
    uint64_t seed;  /* for any actor that a changed scene adds */
    double keep_until_s; /* as world_keep_until gave it */
    const char *keys;    /* of the last commands; may be NULL */
    const cJSON *world;
    cJSON *tree;
} checkpoint;

/* `keys` is the text of a command_keys. */
void checkpoint_write(uint32_t epoch, uint64_t seed, const char *keys, const world *saved,
                      world_viewers viewers, buffer *out);

/* Returns NULL, or why the bytes are not a checkpoint that this release can open. */
const char *checkpoint_read(checkpoint *self, const uint8_t *bytes, size_t size);
void checkpoint_free(checkpoint *self);

/* A new world of `from`, with whatever of the checkpoint fits it. NULL, with `*error`, if the
 * checkpoint's world is damaged. */
world *checkpoint_restore(const checkpoint *self, const scene *from, world_viewers viewers,
                          const char **error);
