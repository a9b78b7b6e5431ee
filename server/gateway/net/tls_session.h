/* The server's side of one TLS session, by GnuTLS. It has no socket: it turns bytes into bytes, so
 * that however many records there are, they take one system call each way. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <gnutls/gnutls.h>

#include "base/buffer.h"
#include "base/string_view.h"
#include "gateway/net/certificate.h"

enum { TLS_RECORD_BYTES = 16 * 1024 }; /* the most text in one record */

typedef enum tls_phase {
    TLS_UNHEARD,
    TLS_SHAKING_HANDS,
    TLS_ESTABLISHED,
    TLS_CLOSED_BY_PEER,
    TLS_BROKEN,
    TLS_MISTAKEN, /* the peer began with plain HTTP */
} tls_phase;

/* `{0}` is no session. One that has begun must not move. */
typedef struct tls_session {
    gnutls_session_t library;
    buffer *output;
    tls_phase phase;
    bool owes_ticket;
    string_view input; /* during a decryption, what is left */
    key_pair *presented;
} tls_session;

/* Any of these calls may append to `output` what must go to the peer. */
void tls_session_begin(tls_session *self, certificate *identity, buffer *output);
void tls_session_free(tls_session *self);

/* Takes all of `input`, and returns how much text that gave. Part of a record may be left from the
 * call before, so `room` must be TLS_RECORD_BYTES more than the input. Look at the phase after. */
size_t tls_session_decrypt(tls_session *self, string_view input, char *text, size_t room);

/* False if it cannot be, as before the handshake is over. */
bool tls_session_encrypt(tls_session *self, const void *text, size_t size);

/* Tells the peer that no more will come. */
void tls_session_say_goodbye(tls_session *self);
