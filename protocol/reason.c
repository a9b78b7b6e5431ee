#include "protocol/reason.h"

#include <assert.h>
#include <string.h>

/* Close codes 1012 to 1014 would suit some of these, but libwebsockets takes them for errors. */
static const reason_facts FACTS[REASON_COUNT] = {
    [REASON_NONE] = {"none", 0, 0, "nothing is wrong"},
    [REASON_LEFT] = {"left", 0, 0, "the viewer sent a Close"},
    [REASON_LOST] = {"lost", 0, 0, "the connection ended with no Close"},
    [REASON_SHUTTING_DOWN] = {"shutting_down", 1001, 0, "the server is stopping"},
    [REASON_PROTOCOL_ERROR] = {"protocol_error", 1002, 0, "a frame broke the WebSocket protocol"},
    [REASON_INVALID_TEXT] = {"invalid_text", 1007, 0, "a text message was not UTF-8"},
    [REASON_MALFORMED_MESSAGE] = {"malformed_message", 1008, 0, "a message was not an input"},
    [REASON_MESSAGE_TOO_BIG] = {"message_too_big", 1009, 0, "a message was over the size limit"},
    [REASON_TOO_MANY_MESSAGES] = {"too_many_messages", 1008, 0, "messages came too fast"},
    [REASON_INTERNAL_ERROR] = {"internal_error", 1011, 0, "the server could not follow the room"},
    [REASON_SILENT] = {"silent", 4000, 0, "the viewer answered no ping"},
    [REASON_STALLED] = {"stalled", 4001, 0, "the viewer stopped reading"},
    [REASON_TOO_MANY_ROOMS] = {"too_many_rooms", 4002, 0, "the server can open no more rooms"},
    [REASON_UNKNOWN_SCENE] = {"unknown_scene", 4003, 404, "there is no such scene"},
    [REASON_SENT_AWAY] = {"sent_away", 4004, 0, "the site's owner sent this viewer away"},
    [REASON_BANNED] = {"banned", 4005, 403, "the site's owner keeps this address out for a time"},
    [REASON_BAD_HANDSHAKE] =
        {"bad_handshake", 0, 400,
         "a handshake needs Connection: Upgrade, a Host, a key and version 13"},
    [REASON_UNKNOWN_SUBPROTOCOL] = {"unknown_subprotocol", 0, 400,
                                    "offer meadow.v1, meadow.v1.json or no subprotocol"},
    [REASON_INVALID_ROOM] = {"invalid_room", 0, 400,
                             "a room's name is too long, or not of A-Z a-z 0-9 _ -"},
    [REASON_ORIGIN_NOT_ALLOWED] = {"origin_not_allowed", 0, 403,
                                   "pages of this origin may not join"},
    [REASON_METHOD_NOT_ALLOWED] = {"method_not_allowed", 0, 405, "only GET and HEAD are served"},
    [REASON_HANDSHAKE_TIMEOUT] = {"handshake_timeout", 0, 408, "the request took too long to come"},
    [REASON_UPGRADE_REQUIRED] = {"upgrade_required", 0, 426, "this address is for WebSockets"},
    [REASON_TOO_MANY_VIEWERS] = {"too_many_viewers", 0, 503, "the server is full"},
    [REASON_TOO_MANY_JSON_VIEWERS] = {"too_many_json_viewers", 0, 503,
                                      "every place for a JSON viewer is taken"},
    [REASON_TOO_MANY_REQUESTS] = {"too_many_requests", 0, 503, "too many requests are under way"},
    [REASON_OUT_OF_DESCRIPTORS] = {"out_of_descriptors", 0, 503,
                                   "the server can open no more connections"},
    [REASON_ADDRESS_VIEWERS] = {"address_viewers", 0, 429, "this address has too many viewers"},
    [REASON_ADDRESS_JSON_VIEWERS] = {"address_json_viewers", 0, 429,
                                     "this address has too many JSON viewers"},
    [REASON_ADDRESS_ROOMS] = {"address_rooms", 0, 429, "this address is in too many rooms"},
    [REASON_ADDRESS_REQUESTS] = {"address_requests", 0, 429,
                                 "this address has too many requests under way"},
    [REASON_ADDRESS_NEW_ROOMS] = {"address_new_rooms", 0, 429,
                                  "this address has entered too many rooms in the last minute"},
    [REASON_BAD_REQUEST] = {"bad_request", 0, 400, "the request is not valid HTTP"},
    [REASON_HTTPS_REQUIRED] = {"https_required", 0, 400,
                               "this port speaks TLS: begin the address with https://"},
    [REASON_BODY_TOO_BIG] = {"body_too_big", 0, 413, "the request's body is over the size limit"},
    [REASON_HEADERS_TOO_BIG] = {"headers_too_big", 0, 431,
                                "the request's address and headers are over the size limit"},
};

const reason_facts *reason_describe(reason self) {
    assert(self < REASON_COUNT);
    return &FACTS[self];
}

reason reason_read(const char *text, size_t size) {
    const char *colon = size ? memchr(text, ':', size) : NULL;
    size_t length = colon ? (size_t)(colon - text) : size;
    for (reason each = REASON_NONE; each < REASON_COUNT; each++) {
        if (strlen(FACTS[each].name) == length && memcmp(FACTS[each].name, text, length) == 0) {
            return each;
        }
    }
    return REASON_NONE;
}
