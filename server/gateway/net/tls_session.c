#include "gateway/net/tls_session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static ssize_t pull(gnutls_transport_ptr_t session, void *bytes, size_t room) {
    tls_session *self = session;
    size_t size = room < self->input.size ? room : self->input.size;
    if (size == 0) {
        gnutls_transport_set_errno(self->library, EAGAIN);
        return -1;
    }
    memcpy(bytes, self->input.text, size);
    self->input = (string_view){self->input.text + size, self->input.size - size};
    return (ssize_t)size;
}

static ssize_t push(gnutls_transport_ptr_t output, const void *bytes, size_t size) {
    buffer_add(output, bytes, size);
    return (ssize_t)size;
}

void tls_session_begin(tls_session *self, certificate *identity, buffer *output) {
    static const gnutls_datum_t SPOKEN = {(uint8_t *)"http/1.1", sizeof "http/1.1" - 1};
    *self = (tls_session){.output = output};
    if (gnutls_init(&self->library, GNUTLS_SERVER | GNUTLS_NONBLOCK | GNUTLS_NO_AUTO_SEND_TICKET) ||
        gnutls_alpn_set_protocols(self->library, &SPOKEN, 1, 0)) {
        abort(); /* out of memory */
    }
    self->presented = certificate_present(identity, self->library);
    gnutls_handshake_set_timeout(self->library, 0); /* the request's time limit covers it */
    gnutls_transport_set_ptr2(self->library, self, output);
    gnutls_transport_set_pull_function(self->library, pull);
    gnutls_transport_set_push_function(self->library, push);
}

void tls_session_free(tls_session *self) {
    if (self->library) {
        gnutls_deinit(self->library);
        key_pair_drop(self->presented);
    }
    *self = (tls_session){0};
}

/* A wish to renegotiate ends the session too. */
static void judge_error(tls_session *self, int error) {
    if (error != GNUTLS_E_AGAIN && error != GNUTLS_E_WARNING_ALERT_RECEIVED) {
        gnutls_alert_send_appropriate(self->library, error);
        self->phase = TLS_BROKEN;
    }
}

static void shake_hands(tls_session *self) {
    int error = gnutls_handshake(self->library);
    if (error) {
        judge_error(self, error);
        return;
    }
    self->phase = TLS_ESTABLISHED;
    self->owes_ticket = gnutls_protocol_get_version(self->library) == GNUTLS_TLS1_3;
}

static size_t read_record(tls_session *self, char *text, size_t room) {
    ssize_t size = gnutls_record_recv(self->library, text, room);
    if (size == 0) {
        self->phase = TLS_CLOSED_BY_PEER;
    } else if (size < 0) {
        judge_error(self, (int)size);
    }
    return size > 0 ? (size_t)size : 0;
}

size_t tls_session_decrypt(tls_session *self, string_view input, char *text, size_t room) {
    if (self->phase == TLS_UNHEARD && input.size) {
        bool is_method = input.text[0] >= 'A' && input.text[0] <= 'Z';
        self->phase = is_method ? TLS_MISTAKEN : TLS_SHAKING_HANDS;
    }
    self->input = input;
    while (self->input.size && self->phase == TLS_SHAKING_HANDS) {
        shake_hands(self);
    }
    size_t size = 0;
    while (self->input.size && self->phase == TLS_ESTABLISHED) {
        size += read_record(self, text + size, room - size);
    }
    self->input = (string_view){0};
    return size;
}

static bool may_send(const tls_session *self) {
    return self->phase == TLS_ESTABLISHED || self->phase == TLS_CLOSED_BY_PEER;
}

/* The ticket waits for the first answer, and so needs no packet of its own. Browsers use a ticket
 * once, so a session that has resumed gets one too. */
bool tls_session_encrypt(tls_session *self, const void *text, size_t size) {
    if (!may_send(self)) {
        return false;
    }
    if (self->owes_ticket) {
        self->owes_ticket = false;
        gnutls_session_ticket_send(self->library, 1, 0);
    }
    for (size_t done = 0; done < size;) {
        ssize_t taken = gnutls_record_send(self->library, (const char *)text + done, size - done);
        if (taken < 0) {
            self->phase = TLS_BROKEN;
            return false;
        }
        done += (size_t)taken;
    }
    return true;
}

void tls_session_say_goodbye(tls_session *self) {
    if (may_send(self)) {
        gnutls_bye(self->library, GNUTLS_SHUT_WR);
    }
}
