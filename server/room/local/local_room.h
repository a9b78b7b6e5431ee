/* One room in memory on a single machine: it is restored from the store, and saved to it. */
#pragma once

#include "room/local/stored_rooms.h"
#include "room/save_schedule.h"
#include "room/state_folder.h"

/* What all of the machine's rooms share. */
typedef struct local_store {
    room_settings settings;
    state_folder *folder; /* if NULL, what must not be lost stays in memory while the daemon runs */
    stored_rooms rooms;
    unsigned hurried_left;
    uint64_t rooms_started;
    uint64_t quiet_until_ns; /* about a full store */
} local_store;

typedef struct local_room {
    local_store *store;
    stored_room *entry;
    room *room; /* NULL once it has been freed with a save under way */
    save_schedule schedule;
    bool has_checkpoint;
    bool is_unwritable; /* a file that cannot be read is in the way */

    /* Its keeper's. */
    struct local_rooms *keeper;
    channel *channel; /* NULL while it is empty */
    uint64_t viewer_count;
    uint64_t emptied_ns;
    TAILQ_ENTRY(local_room) in_rooms, in_empty_rooms;
} local_room;

/* It goes on from its checkpoint, if it has one. */
local_room *local_room_create(local_store *store, const room_address *address,
                              const named_scene *from);

/* Saves it if it has changed, and leaves it to the store. */
void local_room_destroy(local_room *self);

/* False while that would lose a mark or a command. */
bool local_room_may_be_destroyed(local_room *self);

/* Tells its world whether there is a place for a new mark. Call it before each input. */
void local_room_follow_store(local_room *self);

/* Whether the store has a place for whatever a command may change. */
bool local_room_has_place(const local_room *self);

/* Each begins a save, unless one is under way. */
void local_room_save_if_due(local_room *self);
void local_room_save_if_changed(local_room *self);

/* Drops the oldest checkpoints that may be dropped, down to the limit and `spare` more. */
void local_store_trim(local_store *self, size_t spare);
