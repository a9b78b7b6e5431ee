/* Every room that this machine has, in memory or stored, and which of them may be dropped. It
 * touches no file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

#include "base/buffer.h"
#include "feed/room_address.h"

typedef struct stored_room {
    room_address address;
    struct local_room *awake; /* NULL while it is not in memory */
    bool is_kept;             /* it holds what must not be lost; never set for a scene's `main` */
    double keep_until_s;
    buffer checkpoint; /* where there is no folder to hold it */
    TAILQ_ENTRY(stored_room) in_droppable;
} stored_room;

typedef struct stored_rooms {
    stored_room **rooms; /* in the order of their addresses */
    size_t count, capacity;
    size_t asleep_count, kept_count;     /* neither counts a scene's `main` */
    double next_expiry_s;                /* no kept room ends sooner */
    TAILQ_HEAD(, stored_room) droppable; /* asleep and not kept, the longest asleep first */
} stored_rooms;

void stored_rooms_init(stored_rooms *self);
void stored_rooms_free(stored_rooms *self);

/* Where the room is, or would go. */
size_t stored_rooms_place(const stored_rooms *self, const room_address *address);
stored_room *stored_rooms_find(const stored_rooms *self, const room_address *address);

/* Finds or adds the room, and takes it to be in memory. */
stored_room *stored_rooms_wake(stored_rooms *self, const room_address *address);

/* The room, which is in memory, is kept until this date; 0 if it is not. */
void stored_rooms_keep(stored_rooms *self, stored_room *kept, double until_s);

/* The room leaves memory. With no checkpoint it is forgotten. */
void stored_rooms_release(stored_rooms *self, stored_room *released, bool has_checkpoint);

/* Lets go of the rooms that were kept until before this date. */
void stored_rooms_expire(stored_rooms *self, double date_s);

/* If over `most_asleep` are asleep, forgets one that may be dropped, and gives its address. */
bool stored_rooms_drop_one(stored_rooms *self, size_t most_asleep, room_address *dropped);
