/* The certificate and key that TLS presents. Handshakes on any thread use whichever pair is
 * current, so a reload disturbs no connection. */
#pragma once

#include <stdbool.h>

#include <gnutls/gnutls.h>

#include "base/buffer.h"

typedef struct certificate certificate;
typedef struct key_pair key_pair;

/* From PEM files; the first may hold a chain. On failure returns NULL and appends why to `error`.
 * The paths are borrowed. */
certificate *certificate_load(const char *chain_path, const char *key_path, buffer *error);

/* A self-signed one for `host` and for loopback. Its key never leaves memory. */
certificate *certificate_self_sign(const char *host, buffer *error);

/* NULL is allowed. */
void certificate_destroy(certificate *self);

/* Reads the files again, if it came from any. On failure nothing changes. */
bool certificate_reload(certificate *self, buffer *error);

/* Gives a new session the current pair, and the ciphers. Drop the pair after the session. */
key_pair *certificate_present(certificate *self, gnutls_session_t session);
void key_pair_drop(key_pair *self);
