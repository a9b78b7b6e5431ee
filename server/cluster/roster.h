/* A node's account of its viewers in one room, as numbered batches for the owner. It tells only
 * what changes, so idle viewers cost nothing; asked for a roll, it tells of everyone. */
#pragma once

#include <stdint.h>

#include "cluster/guests.h"
#include "cluster/packet.h"

/* Start with `{0}`, and begin a roll before anything else. */
typedef struct roster {
    guest_list guests;
    buffer entries; /* not yet sent */
    size_t taken;   /* of those bytes, by roster_take_batch */
    uint64_t serial;
} roster;

void roster_free(roster *self);

void roster_join(roster *self, uint32_t viewer);
void roster_input(roster *self, uint32_t viewer, const input *sent);
void roster_leave(roster *self, uint32_t viewer);

/* Replaces all that is unsent by a roll of the viewers and their settings. */
void roster_begin_roll(roster *self);

bool roster_has_news(const roster *self);

/* The next batch, less its sender: empty if there is no news, and one piece of it if there is much.
 * Its body lasts until the next call on the roster. */
packet roster_take_batch(roster *self);
