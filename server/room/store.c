#include "room/store.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "room/folder.h"
#include "room/scribe.h"

#define SUFFIX ".checkpoint"
enum { MOST_CHECKPOINT_BYTES = 64 << 20 };

struct store {
    const char *folder;
    const logger *log;
    int lock;
    scribe *scribe;
    char **resting; /* paths, oldest first */
    size_t resting_count, resting_capacity, most_resting;
    buffer path; /* scratch */
};

/* A room's name has no dot or slash, and a scene's was a file's name already. */
static const char *path_of(store *self, const room_address *address) {
    buffer_clear(&self->path);
    buffer_printf(&self->path, "%s/%s.%s" SUFFIX, self->folder, address->scene, address->room);
    return buffer_text(&self->path);
}

static void add_resting(store *self, const char *path) {
    self->resting = memory_grow(self->resting, &self->resting_capacity, self->resting_count + 1,
                                sizeof *self->resting);
    self->resting[self->resting_count++] = memory_copy_text(path);
}

static void drop_resting(store *self, size_t index) {
    free(self->resting[index]);
    self->resting_count--;
    memmove(&self->resting[index], &self->resting[index + 1],
            (self->resting_count - index) * sizeof *self->resting);
}

static bool set_aside(const store *self, const char *path, const char *why) {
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

static store_result load(const store *self, const char *path, checkpoint *out) {
    buffer bytes = {0};
    int error = scribe_read(self->scribe, path, MOST_CHECKPOINT_BYTES, &bytes);
    const char *damage = error ? NULL : checkpoint_read(out, bytes.bytes, bytes.size);
    buffer_free(&bytes);
    if (damage || error == EFBIG) {
        bool moved = set_aside(self, path, damage ? damage : "it is too large");
        return moved ? STORE_NONE : STORE_UNREADABLE;
    }
    if (error && error != ENOENT) {
        logger_write(self->log, LEVEL_ERROR,
                     "cannot read %s: %s; the room starts afresh, and will not be saved over it",
                     path, strerror(error));
        return STORE_UNREADABLE;
    }
    return error ? STORE_NONE : STORE_FOUND;
}

/* Every checkpoint is opened now, while someone is reading the log, and so that a damaged one is
 * never deleted for its age. */
static void survey(store *self) {
    folder_listing found;
    folder_list(self->folder, SUFFIX ".new", &found); /* drafts that a crash left */
    for (size_t i = 0; i < found.count; i++) {
        unlink(found.entries[i].path);
    }
    folder_listing_free(&found);

    folder_list(self->folder, SUFFIX, &found);
    for (size_t i = 0; i < found.count; i++) {
        checkpoint saved;
        if (load(self, found.entries[i].path, &saved) == STORE_FOUND) {
            add_resting(self, found.entries[i].path);
            checkpoint_free(&saved);
        }
    }
    folder_listing_free(&found);
}

store *store_open(const char *folder, size_t most_resting, const logger *log, buffer *error) {
    int lock = folder_claim(folder, "state.lock", error);
    if (lock < 0) {
        return NULL;
    }
    store *self = memory_take(1, sizeof *self);
    *self = (store){.folder = folder, .log = log, .lock = lock, .most_resting = most_resting};
    self->scribe = scribe_create(log);
    survey(self);
    return self;
}

bool store_close(store *self) {
    bool worked = scribe_destroy(self->scribe);
    close(self->lock);
    while (self->resting_count > 0) {
        drop_resting(self, self->resting_count - 1);
    }
    free(self->resting);
    buffer_free(&self->path);
    free(self);
    return worked;
}

store_result store_load(store *self, const room_address *address, checkpoint *out) {
    const char *path = path_of(self, address);
    for (size_t i = 0; i < self->resting_count; i++) {
        if (strcmp(self->resting[i], path) == 0) {
            drop_resting(self, i);
            break;
        }
    }
    return load(self, path, out);
}

bool store_set_aside(store *self, const room_address *address, const char *why) {
    return set_aside(self, path_of(self, address), why);
}

void store_save(store *self, const room_address *address, buffer *bytes) {
    scribe_replace(self->scribe, path_of(self, address), bytes);
}

void store_rest(store *self, const room_address *address) {
    add_resting(self, path_of(self, address));
}

void store_trim(store *self, size_t spare) {
    while (self->resting_count > self->most_resting + spare) {
        scribe_remove(self->scribe, self->resting[0]);
        drop_resting(self, 0);
    }
}

uint64_t store_failures(store *self) {
    return scribe_failures(self->scribe);
}
