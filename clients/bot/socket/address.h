/* Where a WebSocket is, worked out from an address as someone would paste it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum { ADDRESS_HOST_MAX = 255, ADDRESS_PART_MAX = 1023 };

typedef struct address {
    bool secure;
    char host[ADDRESS_HOST_MAX + 1]; /* an IPv6 address has no brackets here */
    uint16_t port;
    char path[ADDRESS_PART_MAX + 1];  /* the socket's own: it starts with a slash */
    char query[ADDRESS_PART_MAX + 1]; /* less its question mark */
} address;

/* Reads the socket's address, ws(s)://HOST/PREFIX/ws, or the page's, http(s)://HOST/PREFIX/, with
 * or without a query. With no scheme it is http. Returns NULL, or what is wrong. */
const char *address_read(address *self, const char *url);

/* Appends HOST:PORT, as a Host header has it. */
void address_write_authority(const address *self, buffer *out);

/* Appends the path and query to ask for. A `room_number` above 0 goes after the room's name, which
 * makes `main` into `main-7`. */
void address_write_target(const address *self, unsigned room_number, buffer *out);
