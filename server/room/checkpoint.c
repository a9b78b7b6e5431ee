#include "room/checkpoint.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <zlib.h>

#include "base/json.h"

/* The text opens with a checksum of all that follows it: a flipped digit is still good JSON. */
#define SEAL_FORMAT "{\"crc32\":\"%08lx\","
enum { SEAL_SIZE = 20 };

static void make_seal(const uint8_t *bytes, size_t size, char seal[SEAL_SIZE + 1]) {
    unsigned long crc = crc32_z(0, bytes + SEAL_SIZE, size - SEAL_SIZE) & 0xffffffffU;
    snprintf(seal, SEAL_SIZE + 1, SEAL_FORMAT, crc);
}

void checkpoint_write(uint32_t epoch, uint64_t seed, const char *keys, const world *saved,
                      world_viewers viewers, buffer *out) {
    size_t start = out->size;
    buffer_extend(out, SEAL_SIZE);
    buffer_printf(out,
                  "\"format\":%d,\"simulation\":%d,\"epoch\":%" PRIu32 ",\"seed\":\"%" PRIu64
                  "\",\"world\":",
                  CHECKPOINT_FORMAT, WORLD_VERSION, epoch, seed);
    world_save(saved, viewers, out);
    if (world_keep_until(saved) > 0) {
        buffer_add_json_key(out, "keep_until");
        buffer_add_json_number(out, world_keep_until(saved));
    }
    if (*keys) {
        buffer_add_text(out, ",\"keys\":\"");
        buffer_add_text(out, keys);
        buffer_add_text(out, "\"");
    }
    buffer_add_text(out, "}\n");

    char seal[SEAL_SIZE + 1];
    make_seal(out->bytes + start, out->size - start, seal);
    memcpy(out->bytes + start, seal, SEAL_SIZE);
}

static const char *read_members(checkpoint *self) {
    uint64_t format = 0;
    uint64_t epoch = 0;
    const char *seed = json_text(self->tree, "seed");
    self->world = json_member(self->tree, "world");
    if (json_whole(self->tree, "format", JSON_WHOLE_MAX, &format) && format > CHECKPOINT_FORMAT) {
        return "it was written by a newer release";
    }
    if (!format || !seed || !self->world || !json_whole(self->tree, "epoch", UINT32_MAX, &epoch)) {
        return "it lacks its format, epoch, seed or world";
    }
    json_finite(self->tree, "keep_until", &self->keep_until_s);
    self->keys = json_text(self->tree, "keys");
    self->epoch = (uint32_t)epoch;
    self->simulation = WORLD_VERSION;
    self->seed = strtoull(seed, NULL, 10);
    return NULL;
}

const char *checkpoint_read(checkpoint *self, const uint8_t *bytes, size_t size) {
    *self = (checkpoint){0};
    if (size <= SEAL_SIZE) {
        return "it is cut short";
    }
    char seal[SEAL_SIZE + 1];
    make_seal(bytes, size, seal);
    if (memcmp(seal, bytes, SEAL_SIZE) != 0) {
        return "its checksum does not match";
    }
    self->tree = json_parse(bytes, size);
    const char *error = self->tree ? read_members(self) : "it is not JSON";
    if (error) {
        checkpoint_free(self);
    }
    return error;
}

void checkpoint_free(checkpoint *self) {
    cJSON_Delete(self->tree);
    *self = (checkpoint){0};
}

world *checkpoint_restore(const checkpoint *self, const scene *from, world_viewers viewers,
                          const char **error) {
    world *restored = world_create_under(self->simulation, from, self->seed);
    *error = world_restore(restored, self->world, viewers);
    if (*error) {
        world_destroy(restored);
        return NULL;
    }
    return restored;
}
