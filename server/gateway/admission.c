#include "gateway/admission.h"

#include <string.h>

reason admission_find_room(const service *shared, const request *asked, room_address *room) {
    const gateway_settings *settings = &shared->settings;
    *room = (room_address){.room = "main"};
    phrase scene = phrase_of(asked->scene ? asked->scene : settings->default_scene);
    if (!phrase_copy(scene, room->scene, sizeof room->scene) ||
        !scene_cache_find_name(feed_scene_cache(shared->rooms), room->scene, NULL)) {
        return REASON_UNKNOWN_SCENE;
    }
    if (asked->room) {
        if (!room_name_is_valid(asked->room) ||
            strlen(asked->room) > settings->limits.room_name_length) {
            return REASON_INVALID_ROOM;
        }
        strncpy(room->room, asked->room, FEED_NAME_MAX); /* zeroes the rest */
    }
    return REASON_NONE;
}

/* The client's first choice that we speak, which is also what libwebsockets will answer. */
static bool choose_form(const char *subprotocols, message_form *form) {
    *form = FORM_JSON;
    for (phrase rest = phrase_of(subprotocols); rest.size;) {
        phrase offered = phrase_take_first(&rest, ',');
        if (phrase_is(offered, SUBPROTOCOL_BINARY)) {
            *form = FORM_BINARY;
            return true;
        }
        if (phrase_is(offered, SUBPROTOCOL_JSON)) {
            return true;
        }
    }
    return subprotocols == NULL;
}

reason admission_judge(const service *shared, const request *asked, ticket *held,
                       room_address *room) {
    if (!asked->host || !asked->websocket_key ||
        !phrase_is(phrase_of(asked->websocket_version), "13")) {
        return REASON_BAD_HANDSHAKE;
    }
    if (!policy_allows_origin(&shared->rules, asked->origin, asked->host)) {
        return REASON_ORIGIN_NOT_ALLOWED;
    }
    message_form form;
    if (!choose_form(asked->subprotocols, &form)) {
        return REASON_UNKNOWN_SUBPROTOCOL;
    }
    reason why = admission_find_room(shared, asked, room);
    if (why != REASON_NONE) {
        return why;
    }
    ip_address client = ip_behind(held->peer, asked->forwarded_for, &shared->rules.proxies);
    return census_seat(shared->census, held, client, room, form);
}
