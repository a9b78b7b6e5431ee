/* One page of the answer to CONTROL_LIST_ROOMS, gathered from rooms that come in any order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "feed/control.h"

typedef struct listed_room {
    room_address address;
    uint64_t viewers;
    bool is_awake;
} listed_room;

typedef struct room_list {
    room_address after;
    size_t limit;
    listed_room *rooms; /* in order */
    size_t count;
    bool has_more;
} room_list;

room_list room_list_start(const control_command *asked);
void room_list_free(room_list *self);

/* A room that is added again has the viewers of both. */
void room_list_add(room_list *self, const listed_room *added);

void room_list_write(const room_list *self, buffer *out);

/* Adds what room_list_write wrote for the same command. It passes over nonsense. */
void room_list_read(room_list *self, const void *json, size_t size);
