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

/* The scene that the query names, or the default. False if there is no such scene. */
bool admission_find_scene(const admission *self, const request *req, char name[FEED_NAME_MAX + 1]);

/* Whether it is meant as a WebSocket handshake, right or wrong. */
bool admission_is_handshake(const request *req);

/* Checks a handshake. On REASON_NONE, `*held` has become a viewer's permit, and every byte of
 * `*room` is set, so that it can be hashed and compared. */
reason admission_admit(const admission *self, const request *req, permit *held, room_address *room);

/* Why a browser's handshake with this query and origin would be refused, if it would. A browser
 * hides that from the page, which can ask in this way. */
reason admission_foretell(const admission *self, const request *req, const permit *held);
