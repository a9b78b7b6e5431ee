/* Why a viewer was refused or closed. The names are public: they lead the text of a Close frame and
 * the body of a refusal, fill the Meadow-Reason header, and label metrics. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define REASON_HEADER "Meadow-Reason"

typedef enum reason {
    REASON_NONE,

    /* The viewer's own doing: counted, never sent. */
    REASON_LEFT,
    REASON_LOST,

    /* In a Close frame. */
    REASON_SHUTTING_DOWN,
    REASON_PROTOCOL_ERROR,
    REASON_INVALID_TEXT,
    REASON_MALFORMED_MESSAGE,
    REASON_MESSAGE_TOO_BIG,
    REASON_TOO_MANY_MESSAGES,
    REASON_INTERNAL_ERROR,
    REASON_SILENT,
    REASON_STALLED,
    REASON_TOO_MANY_ROOMS,
    REASON_SENT_AWAY,
    REASON_UNKNOWN_SCENE, /* either way */
    REASON_BANNED,        /* either way */

    /* In an HTTP answer. */
    REASON_BAD_HANDSHAKE,
    REASON_UNKNOWN_SUBPROTOCOL,
    REASON_INVALID_ROOM,
    REASON_ORIGIN_NOT_ALLOWED,
    REASON_METHOD_NOT_ALLOWED,
    REASON_HANDSHAKE_TIMEOUT,
    REASON_UPGRADE_REQUIRED,
    REASON_TOO_MANY_VIEWERS,
    REASON_TOO_MANY_JSON_VIEWERS,
    REASON_TOO_MANY_REQUESTS,
    REASON_OUT_OF_DESCRIPTORS,
    REASON_ADDRESS_VIEWERS,
    REASON_ADDRESS_JSON_VIEWERS,
    REASON_ADDRESS_ROOMS,
    REASON_ADDRESS_REQUESTS,
    REASON_ADDRESS_NEW_ROOMS,
    REASON_BAD_REQUEST,
    REASON_HTTPS_REQUIRED,
    REASON_BODY_TOO_BIG,
    REASON_HEADERS_TOO_BIG,

    REASON_COUNT,
} reason;

typedef struct reason_facts {
    const char *name;
    unsigned close_code;  /* 0 if it is never in a Close frame */
    unsigned http_status; /* 0 if it is never in an HTTP answer */
    const char *meaning;  /* for a person; short enough for a Close frame */
} reason_facts;

const reason_facts *reason_describe(reason self);

/* The reason whose name is all of `text`, or leads it as in "silent: ..."; else REASON_NONE. */
reason reason_read(const char *text, size_t size);
