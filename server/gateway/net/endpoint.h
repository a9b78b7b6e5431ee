/* An address to listen on. The socket is ours, not libwebsockets', which would go on as if nothing
 * had happened when it cannot bind. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum { ENDPOINT_HOST_SIZE = 256 };

typedef struct endpoint {
    char host[ENDPOINT_HOST_SIZE]; /* a name or an address, with no brackets */
    unsigned port;
} endpoint;

/* Reads HOST:PORT, [IPV6]:PORT, :PORT for all interfaces, or PORT for loopback. On failure appends
 * why to `error`, naming `flag`. */
bool endpoint_read(endpoint *self, const char *text, const char *flag, buffer *error);

/* Returns a listening socket that does not block, and sets `port` to the one that was bound. On
 * failure returns -1 and appends why to `error`. */
int endpoint_listen(endpoint *self, buffer *error);

bool endpoint_is_all_interfaces(const endpoint *self);

/* Appends SCHEME://HOST:PORT/. */
void endpoint_write_url(const endpoint *self, bool secure, buffer *out);
