/* One worker's libwebsockets, and the callback through which it tells us of each socket. */
#pragma once

#include <stdbool.h>

#include <openssl/ssl.h>

#include "base/buffer.h"

struct worker;

typedef struct library {
    struct lws_context *context;
    struct lws_vhost *host;
    SSL_CTX *unused_client;
} library;

/* The library has unguarded globals. Make these two calls while no worker is running. */
bool library_open(library *self, struct worker *owner, buffer *error);
void library_close(library *self, struct worker *owner);

/* Whether `version`, such as "4.1.6", is one whose source is known to allow the direct write. */
bool library_allows_direct_write(const char *version);

const char *library_version(void);
