/* A certificate that vouches for itself, for --lan. */
#pragma once

#include <stdbool.h>

#include <gnutls/x509.h>

/* For `host` and for loopback. The caller frees both, even on failure: they start as NULL. */
bool self_signed_make(const char *host, gnutls_x509_privkey_t *key, gnutls_x509_crt_t *leaf);
