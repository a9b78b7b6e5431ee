#include "room/checkpoint_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "room/directory.h"
#include "room/file_writer.h"

#define SUFFIX ".checkpoint"
enum { MOST_CHECKPOINT_BYTES = 64 << 20 };

struct checkpoint_files {
    const char *folder;
    const logger *log;
    int lock;
    file_writer *writer;
    char **unloaded; /* paths, oldest first */
    size_t unloaded_count, unloaded_capacity, most_unloaded;
    buffer path; /* scratch */
};

/* A room's name has no dot or slash, and a scene's was a file's name already. */
static const char *path_of(checkpoint_files *self, const room_address *address) {
    buffer_clear(&self->path);
    buffer_printf(&self->path, "%s/%s.%s" SUFFIX, self->folder, address->scene, address->room);
    return buffer_text(&self->path);
}

static void add_unloaded(checkpoint_files *self, const char *path) {
    self->unloaded = memory_grow(self->unloaded, &self->unloaded_capacity, self->unloaded_count + 1,
                                 sizeof *self->unloaded);
    self->unloaded[self->unloaded_count++] = memory_copy_text(path);
}

static void drop_unloaded(checkpoint_files *self, size_t index) {
    free(self->unloaded[index]);
    self->unloaded_count--;
    memmove(&self->unloaded[index], &self->unloaded[index + 1],
            (self->unloaded_count - index) * sizeof *self->unloaded);
}

static bool set_aside(const checkpoint_files *self, const char *path, const char *why) {
    buffer aside = {0};
    unsigned number = 0;
    do {
        buffer_clear(&aside);
        buffer_printf(&aside, "%s.damaged-%u", path, ++number);
    } while (access(buffer_text(&aside), F_OK) == 0);

    bool moved = rename(path, buffer_text(&aside)) == 0;
    logger_write(self->log, LEVEL_ERROR, "cannot open the checkpoint %s: %s; %s %s", path, why,
                 moved ? "the room starts afresh, and the damaged file is set aside as"
                       : "the room starts afresh and will not be saved, as renaming failed:",
                 moved ? buffer_text(&aside) : strerror(errno));
    buffer_free(&aside);
    return moved;
}

static load_result load(const checkpoint_files *self, const char *path, checkpoint *out) {
    buffer bytes = {0};
    int error = file_writer_read(self->writer, path, MOST_CHECKPOINT_BYTES, &bytes);
    const char *damage = error ? NULL : checkpoint_read(out, bytes.bytes, bytes.size);
    buffer_free(&bytes);
    if (damage || error == EFBIG) {
        bool moved = set_aside(self, path, damage ? damage : "it is too large");
        return moved ? LOAD_NONE : LOAD_UNREADABLE;
    }
    if (error && error != ENOENT) {
        logger_write(self->log, LEVEL_ERROR,
                     "cannot read %s: %s; the room starts afresh, and will not be saved over it",
                     path, strerror(error));
        return LOAD_UNREADABLE;
    }
    return error ? LOAD_NONE : LOAD_FOUND;
}

/* Every checkpoint is opened now, while someone is reading the log, and so that a damaged one is
 * never deleted for its age. */
static void check_all(checkpoint_files *self) {
    directory_listing found;
    directory_list(self->folder, SUFFIX ".new", &found); /* drafts that a crash left */
    for (size_t i = 0; i < found.count; i++) {
        unlink(found.entries[i].path);
    }
    directory_listing_free(&found);

    directory_list(self->folder, SUFFIX, &found);
    for (size_t i = 0; i < found.count; i++) {
        checkpoint saved;
        if (load(self, found.entries[i].path, &saved) == LOAD_FOUND) {
            add_unloaded(self, found.entries[i].path);
            checkpoint_free(&saved);
        }
    }
    directory_listing_free(&found);
}

checkpoint_files *checkpoint_files_open(const char *folder, size_t most_unloaded, const logger *log,
                                        buffer *error) {
    int lock = directory_lock(folder, "state.lock", error);
    if (lock < 0) {
        return NULL;
    }
    checkpoint_files *self = memory_take(1, sizeof *self);
    *self = (checkpoint_files){
        .folder = folder, .log = log, .lock = lock, .most_unloaded = most_unloaded};
    self->writer = file_writer_create(log);
    check_all(self);
    return self;
}

bool checkpoint_files_close(checkpoint_files *self) {
    bool worked = file_writer_destroy(self->writer);
    close(self->lock);
    while (self->unloaded_count > 0) {
        drop_unloaded(self, self->unloaded_count - 1);
    }
    free(self->unloaded);
    buffer_free(&self->path);
    free(self);
    return worked;
}

load_result checkpoint_files_load(checkpoint_files *self, const room_address *address,
                                  checkpoint *out) {
    const char *path = path_of(self, address);
    for (size_t i = 0; i < self->unloaded_count; i++) {
        if (strcmp(self->unloaded[i], path) == 0) {
            drop_unloaded(self, i);
            break;
        }
    }
    return load(self, path, out);
}

bool checkpoint_files_set_aside(checkpoint_files *self, const room_address *address,
                                const char *why) {
    return set_aside(self, path_of(self, address), why);
}

void checkpoint_files_save(checkpoint_files *self, const room_address *address, buffer *bytes) {
    file_writer_replace(self->writer, path_of(self, address), bytes);
}

void checkpoint_files_release(checkpoint_files *self, const room_address *address) {
    add_unloaded(self, path_of(self, address));
}

void checkpoint_files_trim(checkpoint_files *self, size_t spare) {
    while (self->unloaded_count > self->most_unloaded + spare) {
        file_writer_remove(self->writer, self->unloaded[0]);
        drop_unloaded(self, 0);
    }
}

uint64_t checkpoint_files_failures(checkpoint_files *self) {
    return file_writer_failures(self->writer);
}
