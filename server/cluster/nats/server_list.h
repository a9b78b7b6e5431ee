/* The value of --nats, taken apart, so that the secrets in it never travel with an address. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { SERVERS_MAX = 16, SERVER_HOST_SIZE = 256, SERVER_SECRET_SIZE = 1024 };

typedef struct server_address {
    char host[SERVER_HOST_SIZE];      /* with no brackets */
    char label[SERVER_HOST_SIZE + 8]; /* HOST:PORT or [IPV6]:PORT: all that may be logged */
    unsigned port;
    bool tls;
    char user[SERVER_SECRET_SIZE]; /* with no password, it is a token */
    char password[SERVER_SECRET_SIZE];
} server_address;

typedef struct server_list {
    server_address items[SERVERS_MAX];
    size_t count;
} server_list;

/* Reads `[nats://|tls://][USER[:PASSWORD]@]HOST[:PORT]`, or several with commas between.
 * Returns NULL, or what is wrong, as a constant text that repeats nothing of `urls`. */
const char *server_list_read(server_list *self, const char *urls);
