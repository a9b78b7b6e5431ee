#include "gateway/net/certificate.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <uv.h>

#include "base/memory.h"
#include "gateway/net/ip.h"

enum { DAY_S = 24 * 60 * 60, SELF_SIGNED_LIFE_DAYS = 365, SERIAL_BITS = 127 };

/* Every worker uses the one context, and so one key for tickets: a session resumes on any of them.
 * A reload makes a new context, and the old one lasts as long as its sessions. */
struct certificate {
    const char *chain_path, *key_path;
    uv_mutex_t lock; /* over `pair` */
    SSL_CTX *pair;
};

static int choose_protocol(SSL *session, const uint8_t **chosen, uint8_t *chosen_size,
                           const uint8_t *offered, unsigned offered_size, void *context) {
    (void)session, (void)context;
    static const uint8_t SPOKEN[] = "\x08http/1.1";
    return SSL_select_next_proto((uint8_t **)chosen, chosen_size, SPOKEN, sizeof SPOKEN - 1,
                                 offered, offered_size) == OPENSSL_NPN_NEGOTIATED
               ? SSL_TLSEXT_ERR_OK
               : SSL_TLSEXT_ERR_NOACK;
}

/* Sessions resume by ticket alone, so that visitors who have gone take no memory. */
static SSL_CTX *create_context(void) {
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context) {
        abort(); /* out of memory */
    }
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF |
                                     SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA);
    SSL_CTX_set_ciphersuites(/* cheapest first */
                             context, "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_"
                                      "POLY1305_SHA256");
    SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 1); /* a second would cost as much as its use saves */
    SSL_CTX_set_alpn_select_cb(context, choose_protocol, NULL);
    return context;
}

static certificate *certificate_of(SSL_CTX *pair, const char *chain_path, const char *key_path) {
    if (!pair) {
        return NULL;
    }
    certificate *self = memory_take(1, sizeof *self);
    *self = (certificate){.chain_path = chain_path, .key_path = key_path, .pair = pair};
    uv_mutex_init(&self->lock);
    return self;
}

/* Ends `error` with OpenSSL's own words. */
static SSL_CTX *fail_with_cause(SSL_CTX *pair, buffer *error) {
    const char *cause = ERR_reason_error_string(ERR_peek_error());
    if (cause) {
        buffer_printf(error, " (%s)", cause);
    }
    ERR_clear_error();
    SSL_CTX_free(pair);
    return NULL;
}

static bool check_readable(const char *flag, const char *path, buffer *error) {
    FILE *file = fopen(path, "r");
    if (!file) {
        buffer_printf(error, "%s: cannot read %s: %s", flag, path,
                      uv_strerror(uv_translate_sys_error(errno)));
        return false;
    }
    fclose(file);
    return true;
}

static SSL_CTX *read_pair(const char *chain_path, const char *key_path, buffer *error) {
    if (!check_readable("--tls-cert", chain_path, error) ||
        !check_readable("--tls-key", key_path, error)) {
        return NULL;
    }
    SSL_CTX *pair = create_context();
    SSL_CTX_set_default_passwd_cb_userdata(pair, ""); /* or it would ask at the terminal */
    if (SSL_CTX_use_PrivateKey_file(pair, key_path, SSL_FILETYPE_PEM) != 1) {
        buffer_printf(error, "--tls-key: %s holds no PEM private key without a passphrase",
                      key_path);
        return fail_with_cause(pair, error);
    }
    if (SSL_CTX_use_certificate_chain_file(pair, chain_path) != 1) {
        buffer_printf(error, "--tls-cert: %s holds no usable PEM certificate", chain_path);
        return fail_with_cause(pair, error);
    }
    if (SSL_CTX_check_private_key(pair) != 1) {
        buffer_printf(error, "--tls-key: %s is not the key of %s", key_path, chain_path);
        ERR_clear_error();
        return fail_with_cause(pair, error);
    }
    return pair;
}

certificate *certificate_load(const char *chain_path, const char *key_path, buffer *error) {
    return certificate_of(read_pair(chain_path, key_path, error), chain_path, key_path);
}

static bool add_extension(X509 *leaf, int name, const char *value) {
    X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, NULL, name, value);
    bool added = extension && X509_add_ext(leaf, extension, -1);
    X509_EXTENSION_free(extension);
    return added;
}

/* Firefox refuses outright a second certificate with the same issuer and serial number. */
static bool set_random_serial(X509 *leaf) {
    BIGNUM *serial = BN_new();
    bool is_set = serial && BN_rand(serial, SERIAL_BITS, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
                  BN_to_ASN1_INTEGER(serial, X509_get_serialNumber(leaf));
    BN_free(serial);
    return is_set;
}

/* Phones want the names in an extension, the purpose stated, and a life of about a year at most. */
static bool fill_in(X509 *leaf, EVP_PKEY *key, const char *host) {
    ip_address address;
    buffer names = {0};
    buffer_printf(&names, "%s:%s,DNS:localhost,IP:127.0.0.1,IP:::1",
                  ip_read(&address, string_view_of(host)) ? "IP" : "DNS", host);
    X509_NAME *subject = X509_get_subject_name(leaf);
    bool is_filled =
        X509_set_version(leaf, 2) && set_random_serial(leaf) && X509_set_pubkey(leaf, key) &&
        X509_gmtime_adj(X509_getm_notBefore(leaf), -DAY_S) &&
        X509_gmtime_adj(X509_getm_notAfter(leaf), (long)SELF_SIGNED_LIFE_DAYS * DAY_S) &&
        X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC, (const uint8_t *)"Meadow", -1, -1,
                                   0) &&
        X509_set_issuer_name(leaf, subject) &&
        add_extension(leaf, NID_subject_alt_name, buffer_text(&names)) &&
        add_extension(leaf, NID_ext_key_usage, "serverAuth") && X509_sign(leaf, key, EVP_sha256());
    buffer_free(&names);
    return is_filled;
}

certificate *certificate_self_sign(const char *host, buffer *error) {
    SSL_CTX *pair = create_context();
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *leaf = X509_new();
    if (!key || !leaf || !fill_in(leaf, key, host) ||
        SSL_CTX_use_cert_and_key(pair, leaf, key, NULL, 1) != 1) {
        buffer_add_text(error, "--lan: cannot make a certificate");
        pair = fail_with_cause(pair, error);
    }
    X509_free(leaf);
    EVP_PKEY_free(key);
    return certificate_of(pair, NULL, NULL);
}

void certificate_destroy(certificate *self) {
    if (self) {
        SSL_CTX_free(self->pair);
        uv_mutex_destroy(&self->lock);
        free(self);
    }
}

bool certificate_reload(certificate *self, buffer *error) {
    if (!self->chain_path) {
        return true;
    }
    SSL_CTX *pair = read_pair(self->chain_path, self->key_path, error);
    if (!pair) {
        return false;
    }
    uv_mutex_lock(&self->lock);
    SSL_CTX_free(self->pair);
    self->pair = pair;
    uv_mutex_unlock(&self->lock);
    return true;
}

SSL *certificate_start_session(certificate *self) {
    uv_mutex_lock(&self->lock);
    SSL *session = SSL_new(self->pair);
    uv_mutex_unlock(&self->lock);
    if (!session) {
        abort(); /* out of memory */
    }
    return session;
}
