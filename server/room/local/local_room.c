#include "room/local/local_room.h"

#include <stdlib.h>

#include "base/memory.h"
#include "room/local/checkpoint_files.h"

static load_result load(local_room *self, checkpoint *saved) {
    if (self->store->folder) {
        return checkpoint_files_load(self->store->folder, &self->entry->address, saved);
    }
    buffer *held = &self->entry->checkpoint;
    bool is_found = held->size > 0 && !checkpoint_read(saved, held->bytes, held->size);
    buffer_free(held);
    return is_found ? LOAD_FOUND : LOAD_NONE;
}

/* The room as its checkpoint left it; NULL if it has none that can be opened. */
static room *restore(local_room *self, const named_scene *from) {
    local_store *store = self->store;
    const room_address *address = &self->entry->address;
    checkpoint saved;
    room *restored = NULL;
    load_result result = load(self, &saved);
    if (result == LOAD_FOUND) {
        const char *error;
        restored = room_restore(&store->settings, address, from, saved.epoch + 1, &saved, &error);
        if (error && store->folder && !checkpoint_files_set_aside(store->folder, address, error)) {
            result = LOAD_UNREADABLE;
        }
        checkpoint_free(&saved);
    }
    self->is_unwritable = result == LOAD_UNREADABLE;
    return restored;
}

local_room *local_room_create(local_store *store, const room_address *address,
                              const named_scene *from) {
    local_room *self = memory_take(1, sizeof *self);
    *self = (local_room){store, .entry = stored_rooms_wake(&store->rooms, address)};
    self->entry->awake = self;
    self->room = restore(self, from);
    self->has_checkpoint = self->room;
    logger_write(store->settings.log, LEVEL_DEBUG, "room %s/%s %s", address->scene, address->room,
                 self->room ? "goes on from its checkpoint" : "starts");
    if (!self->room) {
        self->room = room_create(&store->settings, address, from, 1);
    }
    save_schedule_init(&self->schedule, &store->settings, address, self->has_checkpoint,
                       store->rooms_started++);
    local_room_save_if_due(self);
    return self;
}

static bool has_place(const local_room *self, size_t most_kept) {
    return self->schedule.is_main || self->entry->is_kept ||
           self->store->rooms.kept_count < most_kept;
}

bool local_room_has_place(const local_room *self) {
    return has_place(self, room_settings_most_kept(&self->store->settings));
}

void local_room_follow_store(local_room *self) {
    local_store *store = self->store;
    bool is_full = !has_place(self, store->settings.most_checkpoints);
    if (room_refuse_marks(self->room,
                          is_full || self->schedule.has_failed || self->is_unwritable) &&
        is_full) {
        room_settings_warn_full(&store->settings, &self->entry->address, &store->quiet_until_ns);
    }
}

static void on_saved(void *context, bool worked) {
    local_room *self = context;
    if (!self->room) {
        free(self);
        return;
    }
    save_schedule_end(&self->schedule, worked);
    local_room_save_if_due(self);
}

static void note_keeping(local_room *self) {
    double until_s = local_room_has_place(self) ? room_keep_until(self->room) : 0;
    stored_rooms_keep(&self->store->rooms, self->entry, until_s);
}

static void write_checkpoint(local_room *self, write_receipt receipt) {
    buffer bytes = {0};
    note_keeping(self);
    room_write_checkpoint(self->room, &bytes);
    checkpoint_files_save(self->store->folder, &self->entry->address, &bytes, receipt);
    self->has_checkpoint = true;
}

static void save(local_room *self) {
    save_schedule_begin(&self->schedule);
    if (self->store->folder && !self->is_unwritable) {
        write_checkpoint(self, (write_receipt){on_saved, self,
                                               .is_urgent = self->schedule.saving == CHANGE_KEPT});
        return;
    }
    if (!self->is_unwritable) {
        note_keeping(self);
    }
    save_schedule_end(&self->schedule, !self->is_unwritable);
}

void local_room_save_if_due(local_room *self) {
    save_schedule_note(&self->schedule, room_take_change(self->room));
    if (save_schedule_take_turn(&self->schedule, &self->store->hurried_left)) {
        save(self);
    }
}

static bool has_unsaved(local_room *self) {
    save_schedule_note(&self->schedule, room_take_change(self->room));
    return save_schedule_has_unsaved(&self->schedule);
}

void local_room_save_if_changed(local_room *self) {
    if (has_unsaved(self) && !self->schedule.saving) {
        save(self);
    }
}

bool local_room_may_be_destroyed(local_room *self) {
    save_schedule_note(&self->schedule, room_take_change(self->room));
    return !save_schedule_is_at_risk(&self->schedule) || self->is_unwritable;
}

void local_room_destroy(local_room *self) {
    local_store *store = self->store;
    if (!store->folder) {
        note_keeping(self);
        self->has_checkpoint = self->entry->keep_until_s > 0 || room_has_command_keys(self->room);
        if (self->has_checkpoint) {
            room_write_checkpoint(self->room, &self->entry->checkpoint);
        }
    } else if (has_unsaved(self) && !self->is_unwritable) {
        write_checkpoint(self, (write_receipt){0});
    }
    logger_write(store->settings.log, LEVEL_DEBUG, "room %s/%s is freed",
                 self->entry->address.scene, self->entry->address.room);
    stored_rooms_release(&store->rooms, self->entry, self->has_checkpoint);
    save_schedule_free(&self->schedule);
    room_destroy(self->room);
    self->room = NULL;
    if (!self->schedule.saving) {
        free(self);
    }
}

void local_store_trim(local_store *self, size_t spare) {
    stored_rooms_expire(&self->rooms, room_settings_date(&self->settings));
    room_address dropped;
    while (stored_rooms_drop_one(&self->rooms, self->settings.most_checkpoints + spare, &dropped)) {
        logger_write(self->settings.log, LEVEL_DEBUG, "room %s/%s is dropped from the store",
                     dropped.scene, dropped.room);
        if (self->folder) {
            checkpoint_files_remove(self->folder, &dropped);
        }
    }
}
