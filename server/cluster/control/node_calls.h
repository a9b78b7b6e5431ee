/* Commands in which every node has a share: a list of rooms, a command to every room with viewers,
 * and a message to the gateways. Each is sent until all nodes have answered or fallen silent. */
#pragma once

#include "cluster/control/room_calls.h"

/* It points into itself, so it must not be moved. */
typedef struct node_calls {
    room_calls *room_calls;
    cluster_node *node;
    TAILQ_HEAD(, node_call) calls;
    buffer scratch;
} node_calls;

void node_calls_init(node_calls *self, room_calls *to_rooms);

/* After the room calls. What is unanswered gets CONTROL_UNAVAILABLE. */
void node_calls_free(node_calls *self);

void node_calls_start(node_calls *self, control_job *job);

void node_calls_receive_command(node_calls *self, const packet *heard);
void node_calls_receive_answer(node_calls *self, const packet *heard);

/* Call several times a second. */
void node_calls_update(node_calls *self);
