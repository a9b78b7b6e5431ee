/* Commands to one room. Each is sent until the room's owner answers, and meanwhile this node tries
 * to become the owner. Each has a key, so that no owner obeys it twice. */
#pragma once

#include "cluster/rooms/room_table.h"

/* It points into itself, so it must not be moved. */
typedef struct room_calls {
    room_table *rooms;
    TAILQ_HEAD(, room_call) calls;
    size_t count;
    buffer scratch;
} room_calls;

void room_calls_init(room_calls *self, room_table *rooms);

/* After the rooms. What is unanswered gets CONTROL_UNAVAILABLE. */
void room_calls_free(room_calls *self);

void room_calls_start(room_calls *self, control_job *job);

/* Takes another node's PACKET_COMMAND, which the room obeys if this node owns it. */
void room_calls_receive_command(room_calls *self, cluster_room *to, const packet *heard);
void room_calls_receive_answer(room_calls *self, const packet *heard);

/* Call it at each tick, while `count` is above 0. */
void room_calls_update(room_calls *self);
