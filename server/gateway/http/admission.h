/* Whether a request may join a room, and which. */
#pragma once

#include "feed/feed.h"
#include "gateway/http/request.h"
#include "gateway/limits/limiter.h"

#define ADMISSION_PATH "/ws"

typedef struct admission {
    const gateway_settings *settings;
    const access_rules *rules;
    scene_cache *scenes;
    limiter *limiter;
} admission;

/* The room that the query names. Every byte of `*room` is set, so that it can be hashed and
 * compared. */
reason admission_find_room(const gateway_settings *settings, scene_cache *scenes,
                           const request *req, room_address *room);

/* Checks a WebSocket handshake. On REASON_NONE, `*held` has become a viewer's permit. */
reason admission_check(const admission *self, const request *req, permit *held, room_address *room);
