/* The viewers that one node has in one room, in the order of their ids. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cluster/nats/packet.h"

typedef struct viewer_entry {
    uint32_t id;

    uint8_t reduced_motion; /* an input_switch */
    bool has_acted;         /* so the world may hold a pointer, a tilt or the cloud for it */
    bool is_unconfirmed;    /* on the owner: a full list has begun, and has not named it yet */
} viewer_entry;

/* `{0}` is an empty set. */
typedef struct viewer_set {
    viewer_entry *items;
    size_t count, capacity;
} viewer_set;

void viewer_set_free(viewer_set *self);

/* NULL if it is not there. Valid until the set next changes. */
viewer_entry *viewer_set_find(const viewer_set *self, uint32_t id);

/* Each returns whether that changed the set. */
bool viewer_set_add(viewer_set *self, uint32_t id);
bool viewer_set_remove(viewer_set *self, uint32_t id);

/* Remembers what a full list must say of an input's viewer. False if that is not in the set. */
bool viewer_set_note_input(viewer_set *self, const room_update *update);

/* Appends the entries of a full list. */
void viewer_set_write_list(const viewer_set *self, buffer *out);
