/* What a room is told from outside. It has this one shape in the feed, between nodes, and in a
 * recording. */
#pragma once

#include <stdint.h>

#include "protocol/input.h"

/* The values are the bytes that stand for them in a batch and in a recording. */
typedef enum update_type {
    UPDATE_JOIN = 'J',
    UPDATE_INPUT = 'I',
    UPDATE_LEAVE = 'L',
} update_type;

typedef struct room_update {
    update_type type;
    uint32_t viewer;
    input sent; /* UPDATE_INPUT */
} room_update;
