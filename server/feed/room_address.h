/* The name of a room, and the reasons for which a request for one is refused. */
#pragma once

#include <stdbool.h>

enum { FEED_NAME_MAX = 64 };

typedef struct room_address {
    char scene[FEED_NAME_MAX + 1];
    char room[FEED_NAME_MAX + 1];
} room_address;

/* Whether `name` can name a room: 1 to 64 of A-Z a-z 0-9 _ -. */
bool room_name_is_valid(const char *name);
bool room_address_equals(const room_address *a, const room_address *b);

/* By scene, and then by room, as strcmp orders. */
int room_address_compare(const room_address *a, const room_address *b);

/* Whether it is its scene's default room, which always has a place, in memory and in the store. */
bool room_address_is_main(const room_address *self);

/* Why a channel could not open, or cannot go on. */
typedef enum feed_refusal {
    FEED_ACCEPTED,
    FEED_UNKNOWN_SCENE,
    FEED_TOO_MANY_ROOMS,
} feed_refusal;
