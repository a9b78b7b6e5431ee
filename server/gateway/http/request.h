/* An HTTP request that has been read. All of it is untrusted. */
#pragma once

#include <stdbool.h>

#include "base/string_view.h"
#include "protocol/reason.h"

enum { REQUEST_MOST_HEAD_BYTES = 16 * 1024 }; /* a site's cookies come to us too */

typedef enum request_method {
    METHOD_OTHER,
    METHOD_GET,
    METHOD_HEAD,
    METHOD_POST,
    METHOD_PUT,
    METHOD_DELETE,
    METHOD_OPTIONS,
} request_method;

/* The headers that are kept. request_parser.c has their names. */
typedef enum request_header {
    HEADER_ACCEPT_ENCODING,
    HEADER_ACCEPT_LANGUAGE,
    HEADER_AUTHORIZATION,
    HEADER_CONTENT_TYPE,
    HEADER_EXPECT,
    HEADER_FORWARDED_FOR,
    HEADER_HOST,
    HEADER_IDEMPOTENCY_KEY,
    HEADER_IF_NONE_MATCH,
    HEADER_ORIGIN,
    HEADER_ROOT,
    HEADER_SUBPROTOCOLS,
    HEADER_UPGRADE,
    HEADER_WEBSOCKET_KEY,
    HEADER_WEBSOCKET_VERSION,
    HEADER_COUNT,
} request_header;

typedef struct request {
    /* Why it must be refused, if it must. The rest is then as much as could be read. */
    reason fault;

    request_method method;
    const char *path, *query; /* as they were sent, for url.h to decode; either may be "" */

    /* NULL if missing or empty. One that was repeated has its values with commas between. */
    const char *headers[HEADER_COUNT];
    string_view body;

    bool asks_upgrade; /* by both its Connection and its Upgrade header */
    bool keeps_alive;  /* another request may follow it */
} request;
