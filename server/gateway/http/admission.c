#include "gateway/http/admission.h"

#include <string.h>

#include "gateway/http/url.h"

enum { MOST_KEY_BYTES = 127 }; /* libwebsockets' limit; a proper key has 24 */

/* False if the value is too long for a name. Zeroes the rest of `name`. */
static bool read_name(const request *req, const char *key, const char *usual,
                      char name[FEED_NAME_MAX + 1]) {
    buffer value = {0};
    const char *text = url_find_parameter(req->query, key, &value) ? buffer_text(&value) : usual;
    memset(name, 0, FEED_NAME_MAX + 1);
    bool fits = string_view_copy(string_view_of(text), name, FEED_NAME_MAX + 1);
    buffer_free(&value);
    return fits;
}

bool admission_find_scene(const admission *self, const request *req, char name[FEED_NAME_MAX + 1]) {
    return read_name(req, "scene", self->settings->default_scene, name) &&
           scene_cache_find_name(self->scenes, name, NULL);
}

static reason find_room(const admission *self, const request *req, room_address *room) {
    if (!admission_find_scene(self, req, room->scene)) {
        return REASON_UNKNOWN_SCENE;
    }
    bool is_valid = read_name(req, "room", "main", room->room) && room_name_is_valid(room->room) &&
                    (strlen(room->room) <= self->settings->limits.room_name_length ||
                     strcmp(room->room, "main") == 0);
    return is_valid ? REASON_NONE : REASON_INVALID_ROOM;
}

/* The client's first choice that we speak. */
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

bool admission_is_handshake(const request *req) {
    if (req->fault != REASON_NONE || req->method != METHOD_GET ||
        !string_view_equals_any_case(string_view_of(req->headers[HEADER_UPGRADE]), "websocket")) {
        return false;
    }
    buffer path = {0};
    url_normalize_path(req->path, &path);
    bool is_ours = strcmp(buffer_text(&path), ADMISSION_PATH) == 0;
    buffer_free(&path);
    return is_ours;
}

/* The key is all of the request that libwebsockets will see. */
static bool is_key(const char *key) {
    static const char BASE64[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_=";
    return key && strlen(key) <= MOST_KEY_BYTES && !key[strspn(key, BASE64)];
}

static bool allows_origin(const admission *self, const request *req) {
    return access_rules_allows_origin(self->rules, req->headers[HEADER_ORIGIN],
                                      req->headers[HEADER_HOST]);
}

static ip_address client_of(const admission *self, const request *req, const permit *held) {
    return ip_client_behind(held->peer, req->headers[HEADER_FORWARDED_FOR], &self->rules->proxies);
}

reason admission_admit(const admission *self, const request *req, permit *held,
                       room_address *room) {
    if (!req->asks_upgrade || !req->headers[HEADER_HOST] ||
        !is_key(req->headers[HEADER_WEBSOCKET_KEY]) ||
        !string_view_equals(string_view_of(req->headers[HEADER_WEBSOCKET_VERSION]), "13")) {
        return REASON_BAD_HANDSHAKE;
    }
    if (!allows_origin(self, req)) {
        return REASON_ORIGIN_NOT_ALLOWED;
    }
    message_form form;
    if (!choose_form(req->headers[HEADER_SUBPROTOCOLS], &form)) {
        return REASON_UNKNOWN_SUBPROTOCOL;
    }
    reason why = find_room(self, req, room);
    if (why != REASON_NONE) {
        return why;
    }
    return limiter_admit_viewer(self->limiter, held, client_of(self, req, held), room, form);
}

reason admission_foretell(const admission *self, const request *req, const permit *held) {
    room_address room;
    reason why = allows_origin(self, req) ? find_room(self, req, &room) : REASON_ORIGIN_NOT_ALLOWED;
    if (why != REASON_NONE) {
        return why;
    }
    return limiter_check_viewer(self->limiter, held, client_of(self, req, held), &room,
                                FORM_BINARY);
}
