#include "clients/bot/socket/tls.h"

#include <stdlib.h>

#include <openssl/err.h>
#include <openssl/x509v3.h>

enum { RECORD_MAX_BYTES = 16 * 1024 };

SSL_CTX *tls_create_context(const tls_trust *trust) {
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    if (!context) {
        abort(); /* out of memory, as in base/memory.h */
    }
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS); /* or each viewer holds 34 kB of them */
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_verify(context, trust->insecure ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, NULL);
    if (!trust->ca_file) {
        SSL_CTX_set_default_verify_paths(context);
    } else if (!SSL_CTX_load_verify_locations(context, trust->ca_file, NULL)) {
        SSL_CTX_free(context);
        return NULL;
    }
    return context;
}

static void take_outgoing(SSL *self, buffer *wire) {
    BIO *outgoing = SSL_get_wbio(self);
    size_t size = BIO_ctrl_pending(outgoing);
    if (size > 0) {
        BIO_read(outgoing, buffer_extend(wire, size), (int)size);
    }
}

SSL *tls_begin(SSL_CTX *context, const char *host, buffer *wire) {
    SSL *self = SSL_new(context);
    BIO *incoming = BIO_new(BIO_s_mem());
    BIO *outgoing = BIO_new(BIO_s_mem());
    if (!self || !incoming || !outgoing) {
        abort();
    }
    SSL_set_bio(self, incoming, outgoing);
    bool is_number = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(self), host);
    if (!is_number) {
        SSL_set1_host(self, host);
        SSL_set_tlsext_host_name(self, host);
    }
    SSL_connect(self);
    take_outgoing(self, wire);
    return self;
}

static ending describe_failure(const SSL *self) {
    long verdict = SSL_get_verify_result(self);
    if (SSL_get_verify_mode(self) != SSL_VERIFY_NONE && verdict != X509_V_OK) {
        return ending_failure("the certificate is not trusted: %s (see --ca and --insecure)",
                              X509_verify_cert_error_string(verdict));
    }
    const char *cause = ERR_reason_error_string(ERR_peek_last_error());
    return ending_failure("TLS failed: %s%s", cause ? cause : "no reason given",
                          tls_is_ready(self) ? "" : "; if the server has no TLS, use http://");
}

bool tls_receive(SSL *self, const uint8_t *bytes, size_t size, buffer *plain, buffer *wire,
                 ending *why) {
    ERR_clear_error();
    BIO_write(SSL_get_rbio(self), bytes, (int)size);
    uint8_t record[RECORD_MAX_BYTES];
    int result;
    while ((result = SSL_read(self, record, sizeof record)) > 0) {
        buffer_add(plain, record, (size_t)result);
    }
    take_outgoing(self, wire);
    int error = SSL_get_error(self, result);
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_ZERO_RETURN) {
        return true; /* after an orderly end, the socket's own end follows */
    }
    *why = describe_failure(self);
    return false;
}

bool tls_is_ready(const SSL *self) {
    return SSL_is_init_finished(self);
}

void tls_send(SSL *self, const buffer *plain, buffer *wire) {
    SSL_write(self, plain->bytes, (int)plain->size); /* memory takes all of it */
    take_outgoing(self, wire);
}
