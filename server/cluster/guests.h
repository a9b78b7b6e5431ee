/* The viewers that one node has in one room, in the order of their ids. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct guest {
    uint32_t id;

    /* Kept by the viewer's own node. */
    uint8_t reduced_motion; /* an input_switch */
    bool has_acted;         /* so the world may hold a pointer, a tilt or the cloud for it */

    /* Kept by the owner. */
    bool is_in_doubt; /* a roll has begun, and has not named it yet */
} guest;

/* `{0}` is an empty list. */
typedef struct guest_list {
    guest *items;
    size_t count, capacity;
} guest_list;

void guest_list_free(guest_list *self);

/* NULL if it is not there. Valid until the list next changes. */
guest *guest_list_find(const guest_list *self, uint32_t id);

/* Each returns whether that changed the list. */
bool guest_list_add(guest_list *self, uint32_t id);
bool guest_list_remove(guest_list *self, uint32_t id);
