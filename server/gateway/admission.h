/* Whether a request may join a room, and which. */
#pragma once

#include "gateway/request.h"
#include "gateway/service.h"

#define ADMISSION_PATH "/ws"

/* The room that the query names. Every byte of `*room` is set, so that it can be hashed. */
reason admission_find_room(const service *shared, const request *asked, room_address *room);

/* Judges a WebSocket handshake. On REASON_NONE, `*held` has become a viewer's ticket. */
reason admission_judge(const service *shared, const request *asked, ticket *held,
                       room_address *room);
