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

/* Why a channel could not open, or cannot go on. */
typedef enum feed_refusal {
    FEED_ACCEPTED,
    FEED_UNKNOWN_SCENE,
    FEED_TOO_MANY_ROOMS,
} feed_refusal;
