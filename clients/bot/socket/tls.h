/* TLS for a client, between buffers: the caller does the I/O. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <openssl/ssl.h>

#include "base/buffer.h"
#include "clients/bot/socket/ending.h"

typedef struct tls_trust {
    const char *ca_file; /* trusted in place of the system's authorities; may be NULL */
    bool insecure;       /* accept any certificate */
} tls_trust;

/* NULL if the file holds no certificate. Release with SSL_CTX_free. */
SSL_CTX *tls_create_context(const tls_trust *trust);

/* A session that insists on a certificate for `host`. Appends its first bytes for the server to
 * `wire`. Release with SSL_free. */
SSL *tls_begin(SSL_CTX *context, const char *host, buffer *wire);

/* Takes bytes from the server. Appends what they say to `plain`, and any reply to `wire`. Returns
 * false, having filled `why`, when the session is broken. */
bool tls_receive(SSL *self, const uint8_t *bytes, size_t size, buffer *plain, buffer *wire,
                 ending *why);

/* Whether the server has been checked, so that tls_send may be called. */
bool tls_is_ready(const SSL *self);

void tls_send(SSL *self, const buffer *plain, buffer *wire);
