/* What we need of an HTTP request. All of it is untrusted. */
#pragma once

typedef enum request_method { METHOD_OTHER, METHOD_GET, METHOD_HEAD } request_method;

/* What the request lacks is NULL. */
typedef struct request {
    request_method method;
    const char *path; /* percent-decoded, without the query */
    const char *scene, *room;
    const char *host, *origin, *forwarded_for;
    const char *accept_encoding, *if_none_match;
    const char *websocket_key, *websocket_version, *subprotocols;
} request;

enum { REQUEST_MOST_BYTES = 16 * 1024 }; /* a site's cookies come to us too */
