#include "room/local/checkpoint_files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/string_view.h"
#include "room/directory.h"

#define SUFFIX ".checkpoint"
enum { MOST_CHECKPOINT_BYTES = 64 << 20 };

/* A room's name has no dot or slash, and a scene's was a file's name already. */
static const char *path_of(state_folder *self, const room_address *address) {
    return state_folder_file(self, "%s.%s" SUFFIX, address->scene, address->room);
}

static bool read_address(const char *file_name, room_address *address) {
    string_view scene_name = {file_name, strlen(file_name) - strlen(SUFFIX)};
    string_view room_name = string_view_take_last(&scene_name, '.');
    return scene_name.size > 0 &&
           string_view_copy(scene_name, address->scene, sizeof address->scene) &&
           string_view_copy(room_name, address->room, sizeof address->room) &&
           room_name_is_valid(address->room);
}

static bool set_aside(const state_folder *self, const char *path, const char *why) {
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

static load_result load(const state_folder *self, const char *path, checkpoint *out) {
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

/* Every checkpoint is opened now, while someone is reading the log, and so that neither a damaged
 * one nor one that is kept is deleted for its age. */
void checkpoint_files_scan(state_folder *folder, stored_rooms *into) {
    directory_listing found;
    directory_list(folder->path, SUFFIX, &found);
    for (size_t i = 0; i < found.count; i++) {
        room_address address;
        checkpoint saved;
        if (read_address(found.entries[i].name, &address) &&
            load(folder, found.entries[i].path, &saved) == LOAD_FOUND) {
            stored_room *added = stored_rooms_wake(into, &address);
            stored_rooms_keep(into, added, saved.keep_until_s);
            stored_rooms_release(into, added, true);
            checkpoint_free(&saved);
        }
    }
    directory_listing_free(&found);
}

load_result checkpoint_files_load(state_folder *folder, const room_address *address,
                                  checkpoint *out) {
    return load(folder, path_of(folder, address), out);
}

bool checkpoint_files_set_aside(state_folder *folder, const room_address *address,
                                const char *why) {
    return set_aside(folder, path_of(folder, address), why);
}

void checkpoint_files_save(state_folder *folder, const room_address *address, buffer *bytes,
                           write_receipt receipt) {
    file_writer_replace(folder->writer, path_of(folder, address), bytes, receipt);
}

void checkpoint_files_remove(state_folder *folder, const room_address *address) {
    file_writer_remove(folder->writer, path_of(folder, address));
}
