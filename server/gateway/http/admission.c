#include "gateway/http/admission.h"

#include <string.h>

reason admission_find_room(const gateway_settings *settings, scene_cache *scenes,
                           const request *req, room_address *room) {
    *room = (room_address){.room = "main"};
    string_view scene = string_view_of(req->scene ? req->scene : settings->default_scene);
    if (!string_view_copy(scene, room->scene, sizeof room->scene) ||
        !scene_cache_find_name(scenes, room->scene, NULL)) {
        return REASON_UNKNOWN_SCENE;
    }
    if (req->room) {
        if (!room_name_is_valid(req->room) ||
            strlen(req->room) > settings->limits.room_name_length) {
            return REASON_INVALID_ROOM;
        }
        strncpy(room->room, req->room, FEED_NAME_MAX); /* zeroes the rest */
    }
    return REASON_NONE;
}

/* The client's first choice that we speak, which is also what libwebsockets will answer. */
static bool choose_form(const char *subprotocols, message_form *form) {
    *form = FORM_JSON;
    for (string_view rest = string_view_of(subprotocols); rest.size;) {
        string_view offered = string_view_take_first(&rest, ',');
        if (string_view_equals(offered, SUBPROTOCOL_BINARY)) {
            *form = FORM_BINARY;
            return true;
        }
        if (string_view_equals(offered, SUBPROTOCOL_JSON)) {
            return true;
        }
    }
    return subprotocols == NULL;
}

reason admission_check(const admission *self, const request *req, permit *held,
                       room_address *room) {
    if (!req->host || !req->websocket_key ||
        !string_view_equals(string_view_of(req->websocket_version), "13")) {
        return REASON_BAD_HANDSHAKE;
    }
    if (!access_rules_allows_origin(self->rules, req->origin, req->host)) {
        return REASON_ORIGIN_NOT_ALLOWED;
    }
    message_form form;
    if (!choose_form(req->subprotocols, &form)) {
        return REASON_UNKNOWN_SUBPROTOCOL;
    }
    reason why = admission_find_room(self->settings, self->scenes, req, room);
    if (why != REASON_NONE) {
        return why;
    }
    ip_address client = ip_client_behind(held->peer, req->forwarded_for, &self->rules->proxies);
    return limiter_admit_viewer(self->limiter, held, client, room, form);
}
