#include "room/recorder.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "room/directory.h"
#include "room/file_writer.h"
#include "room/recorded_scenes.h"
#include "world/world.h"

struct recording_files {
    const char *folder;
    const logger *log;
    int lock;
    file_writer *writer;
    uint64_t most_bytes;
    uint64_t files;
    atomic_uint_least64_t used_bytes;
    atomic_bool full;
};

struct recorder {
    recording_files *recordings;
    buffer path;
    buffer gathered;
    buffer scratch;
    uint64_t flushed_bytes;
    bool has_stopped; /* the folder is full */
};

/* Returns how many there are. */
static size_t count_files(recording_files *self, const char *suffix) {
    directory_listing found;
    directory_list(self->folder, suffix, &found);
    for (size_t i = 0; i < found.count; i++) {
        self->used_bytes += found.entries[i].size;
    }
    size_t count = found.count;
    directory_listing_free(&found);
    return count;
}

recording_files *recording_files_open(const char *folder, uint64_t most_bytes, const logger *log,
                                      buffer *error) {
    int lock = directory_lock(folder, "record.lock", error);
    if (lock < 0) {
        return NULL;
    }
    recording_files *self = memory_take(1, sizeof *self);
    *self = (recording_files){.folder = folder, .log = log, .lock = lock, .most_bytes = most_bytes};
    self->writer = file_writer_create(log, NULL);
    self->files = count_files(self, RECORDING_SUFFIX);
    count_files(self, RECORDED_SCENE_SUFFIX);
    return self;
}

void recording_files_close(recording_files *self) {
    file_writer_destroy(self->writer);
    close(self->lock);
    free(self);
}

uint64_t recording_files_failures(recording_files *self) {
    return file_writer_failures(self->writer);
}

static bool reserve(recording_files *self, size_t size) {
    bool fits = atomic_fetch_add(&self->used_bytes, size) + size <= self->most_bytes;
    if (!fits && !atomic_exchange(&self->full, true)) {
        logger_write(self->log, LEVEL_WARNING,
                     "recording has stopped: %s has reached --max-record-bytes (%" PRIu64
                     "); move recordings out of it and restart",
                     self->folder, self->most_bytes);
    }
    return fits;
}

static void write_about(const room_address *address, const struct tm *started, buffer *out) {
    char time_text[32];
    strftime(time_text, sizeof time_text, "%Y-%m-%dT%H:%M:%SZ", started);
    buffer_printf(out,
                  "{\"simulation\":%d,\"started\":\"%s\",\"room\":\"%s\",\"scene\":", WORLD_VERSION,
                  time_text, address->room);
    buffer_add_json_string(out, address->scene);
    buffer_add_text(out, "}");
}

recorder *recorder_start(recording_files *into, const room_address *address) {
    if (!into || into->full) {
        return NULL;
    }
    recorder *self = memory_take(1, sizeof *self);
    self->recordings = into;

    struct tm started;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &started));
    buffer_printf(&self->path, "%s/%s.%s.%s-%" PRIu64 RECORDING_SUFFIX, into->folder,
                  address->scene, address->room, stamp, ++into->files);

    recording_write_signature(&self->gathered);
    reserve(into, self->gathered.size); /* if that fails, so does the next, which takes it back */
    write_about(address, &started, &self->scratch);
    recorder_add(self, RECORD_ABOUT, self->scratch.bytes, self->scratch.size);
    return self;
}

void recorder_add(recorder *self, record_type type, const void *bytes, size_t size) {
    if (!self || self->has_stopped) {
        return;
    }
    size_t before = self->gathered.size;
    recording_write(&(record){.type = type, .bytes = bytes, .size = size}, &self->gathered);
    if (!reserve(self->recordings, self->gathered.size - before)) {
        self->has_stopped = true;
        self->gathered.size = self->flushed_bytes ? before : 0; /* an opening is whole or absent */
    }
}

/* It is looked for each time, since someone may have moved it out with the older recordings. */
static void store_scene(recording_files *self, const char *name, const shared_buffer *json) {
    buffer path = {0};
    buffer_printf(&path, "%s/%s", self->folder, name);
    if (!file_writer_has(self->writer, buffer_text(&path)) && reserve(self, json->size)) {
        buffer bytes = {0};
        buffer_add(&bytes, json->bytes, json->size);
        file_writer_replace(self->writer, buffer_text(&path), &bytes, (write_receipt){0});
    }
    buffer_free(&path);
}

void recorder_add_scene(recorder *self, const scene_asset *opened) {
    if (opened->json->size <= MOST_EMBEDDED_SCENE_BYTES) {
        recorder_add(self, RECORD_SCENE, opened->json->bytes, opened->json->size);
    } else if (self) {
        char name[RECORDED_SCENE_NAME_SIZE];
        recorded_scene_name(opened, name);
        store_scene(self->recordings, name, opened->json);
        recorder_add(self, RECORD_SCENE_NAME, name, strlen(name));
    }
}

void recorder_add_update(recorder *self, const room_update *update) {
    if (self) {
        buffer_clear(&self->scratch);
        buffer_add_unsigned(&self->scratch, update->viewer, sizeof update->viewer);
        if (update->type == UPDATE_INPUT) {
            input_write_binary(&update->sent, &self->scratch);
        }
        recorder_add(self, (record_type)update->type, self->scratch.bytes, self->scratch.size);
    }
}

void recorder_flush(recorder *self) {
    if (self && self->gathered.size > 0) {
        uint64_t offset = self->flushed_bytes;
        self->flushed_bytes += self->gathered.size;
        file_writer_append(self->recordings->writer, buffer_text(&self->path), offset,
                           &self->gathered);
    }
}

void recorder_finish(recorder *self) {
    if (self) {
        recorder_flush(self);
        buffer_free(&self->path);
        buffer_free(&self->gathered);
        buffer_free(&self->scratch);
        free(self);
    }
}
