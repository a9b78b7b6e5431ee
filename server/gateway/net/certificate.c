#include "gateway/net/certificate.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include <gnutls/x509.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <uv.h>

#include "base/memory.h"
#include "gateway/net/self_signed.h"

/* The library's usual choice, less what is old: TLS before 1.2, key exchanges without an elliptic
 * curve, SHA-1, and ciphers that do not authenticate. The cheapest come first.
 * What a certificate may be used for is the client's to judge. */
static const char PRIORITIES[] =
    "NORMAL:%SERVER_PRECEDENCE:%DEBUG_ALLOW_KEY_USAGE_VIOLATIONS"
    ":-VERS-TLS1.0:-VERS-TLS1.1:-RSA:-DHE-RSA:-SIGN-RSA-SHA1:-SIGN-ECDSA-SHA1"
    ":-CIPHER-ALL:+AES-128-GCM:+AES-256-GCM:+CHACHA20-POLY1305"
    ":-GROUP-ALL:+GROUP-X25519:+GROUP-SECP256R1:+GROUP-SECP384R1:+GROUP-SECP521R1";

/* Sessions resume by ticket alone, so that visitors who have gone take no memory. Every worker
 * uses the one key for tickets, so a session resumes on any of them. */
struct key_pair {
    atomic_uint holders;
    gnutls_certificate_credentials_t credentials;
    gnutls_priority_t priorities;
    gnutls_datum_t ticket_key;
};

/* A reload makes a new pair, and the old one lasts as long as its sessions. */
struct certificate {
    const char *chain_path, *key_path;
    uv_mutex_t lock; /* over `pair` */
    key_pair *pair;
};

/* What a pair is made from. */
typedef struct makings {
    gnutls_x509_privkey_t key;
    gnutls_x509_crt_t *chain;
    unsigned chain_length;
} makings;

static void makings_free(makings *self) {
    gnutls_x509_privkey_deinit(self->key);
    for (unsigned i = 0; i < self->chain_length; i++) {
        gnutls_x509_crt_deinit(self->chain[i]);
    }
    free(self->chain);
}

void key_pair_drop(key_pair *self) {
    if (atomic_fetch_sub(&self->holders, 1) == 1) {
        gnutls_certificate_free_credentials(self->credentials);
        gnutls_priority_deinit(self->priorities);
        gnutls_memset(self->ticket_key.data, 0, self->ticket_key.size);
        gnutls_free(self->ticket_key.data);
        free(self);
    }
}

/* Copies the key and the chain. Returns the library's error, or 0. */
static int create_pair(const makings *from, key_pair **created) {
    key_pair *self = memory_take(1, sizeof *self);
    atomic_init(&self->holders, 1);
    if (gnutls_certificate_allocate_credentials(&self->credentials) ||
        gnutls_priority_init(&self->priorities, PRIORITIES, NULL) ||
        gnutls_session_ticket_key_generate(&self->ticket_key)) {
        abort(); /* out of memory */
    }
    int failure = gnutls_certificate_set_x509_key(self->credentials, from->chain,
                                                  (int)from->chain_length, from->key);
    if (failure) {
        key_pair_drop(self);
    } else {
        *created = self;
    }
    return failure;
}

static certificate *certificate_of(key_pair *pair, const char *chain_path, const char *key_path) {
    if (!pair) {
        return NULL;
    }
    certificate *self = memory_take(1, sizeof *self);
    *self = (certificate){.chain_path = chain_path, .key_path = key_path, .pair = pair};
    uv_mutex_init(&self->lock);
    return self;
}

static FILE *open_file(const char *flag, const char *path, buffer *error) {
    FILE *file = fopen(path, "r");
    if (!file) {
        buffer_printf(error, "%s: cannot read %s: %s", flag, path,
                      uv_strerror(uv_translate_sys_error(errno)));
    }
    return file;
}

/* OpenSSL reads the files, since its tools write them, in more forms than GnuTLS takes. These two
 * pass on what it has read in the one usual form. */

static bool take_certificate(makings *self, const X509 *read) {
    gnutls_datum_t der = {0};
    int size = i2d_X509(read, &der.data);
    der.size = (unsigned)size;
    self->chain = memory_resize(self->chain, self->chain_length + 1, sizeof(gnutls_x509_crt_t));
    bool is_taken =
        size > 0 && gnutls_x509_crt_init(&self->chain[self->chain_length]) == 0 &&
        gnutls_x509_crt_import(self->chain[self->chain_length++], &der, GNUTLS_X509_FMT_DER) == 0;
    OPENSSL_free(der.data);
    return is_taken;
}

static bool take_key(makings *self, EVP_PKEY *read) {
    if (EVP_PKEY_is_a(read, "EC")) {
        EVP_PKEY_set_utf8_string_param(read, OSSL_PKEY_PARAM_EC_ENCODING, "named_curve");
        EVP_PKEY_set_utf8_string_param(read, OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT,
                                       "uncompressed");
        EVP_PKEY_set_int_param(read, OSSL_PKEY_PARAM_EC_INCLUDE_PUBLIC, 1);
    }
    gnutls_datum_t der = {0};
    int size = i2d_PrivateKey(read, &der.data);
    der.size = (unsigned)size;
    bool is_taken = size > 0 && gnutls_x509_privkey_init(&self->key) == 0 &&
                    gnutls_x509_privkey_import(self->key, &der, GNUTLS_X509_FMT_DER) == 0;
    OPENSSL_clear_free(der.data, der.size);
    return is_taken;
}

static bool read_chain(makings *self, const char *path, buffer *error) {
    FILE *file = open_file("--tls-cert", path, error);
    if (!file) {
        return false;
    }
    bool is_sound = true;
    for (X509 *read; is_sound && (read = PEM_read_X509_AUX(file, NULL, NULL, ""));
         X509_free(read)) {
        is_sound = take_certificate(self, read);
    }
    bool is_at_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
    ERR_clear_error();
    fclose(file);
    if (!is_sound || !is_at_end || self->chain_length == 0) {
        buffer_printf(error, "--tls-cert: %s holds no usable PEM certificate", path);
        return false;
    }
    return true;
}

static bool read_key(makings *self, const char *path, buffer *error) {
    FILE *file = open_file("--tls-key", path, error);
    if (!file) {
        return false;
    }
    EVP_PKEY *read =
        PEM_read_PrivateKey(file, NULL, NULL, ""); /* or it would ask at the terminal */
    bool is_taken = read && take_key(self, read);
    EVP_PKEY_free(read);
    ERR_clear_error();
    fclose(file);
    if (!is_taken) {
        buffer_printf(error, "--tls-key: %s holds no PEM private key without a passphrase", path);
    }
    return is_taken;
}

static key_pair *read_pair(const char *chain_path, const char *key_path, buffer *error) {
    makings found = {0};
    key_pair *pair = NULL;
    if (read_chain(&found, chain_path, error) && read_key(&found, key_path, error)) {
        int failure = create_pair(&found, &pair);
        if (failure) {
            buffer_printf(error, "--tls-key: %s is not the key of %s (%s)", key_path, chain_path,
                          gnutls_strerror(failure));
        }
    }
    makings_free(&found);
    return pair;
}

certificate *certificate_load(const char *chain_path, const char *key_path, buffer *error) {
    return certificate_of(read_pair(chain_path, key_path, error), chain_path, key_path);
}

certificate *certificate_self_sign(const char *host, buffer *error) {
    gnutls_x509_crt_t leaf = NULL;
    makings made = {.chain = &leaf, .chain_length = 1};
    key_pair *pair = NULL;
    if (!self_signed_make(host, &made.key, &leaf) || create_pair(&made, &pair) != 0) {
        buffer_add_text(error, "--lan: cannot make a certificate");
    }
    gnutls_x509_crt_deinit(leaf);
    gnutls_x509_privkey_deinit(made.key);
    return certificate_of(pair, NULL, NULL);
}

void certificate_destroy(certificate *self) {
    if (self) {
        key_pair_drop(self->pair);
        uv_mutex_destroy(&self->lock);
        free(self);
    }
}

bool certificate_reload(certificate *self, buffer *error) {
    if (!self->chain_path) {
        return true;
    }
    key_pair *pair = read_pair(self->chain_path, self->key_path, error);
    if (!pair) {
        return false;
    }
    uv_mutex_lock(&self->lock);
    key_pair_drop(self->pair);
    self->pair = pair;
    uv_mutex_unlock(&self->lock);
    return true;
}

key_pair *certificate_present(certificate *self, gnutls_session_t session) {
    uv_mutex_lock(&self->lock);
    key_pair *pair = self->pair;
    atomic_fetch_add(&pair->holders, 1);
    uv_mutex_unlock(&self->lock);
    if (gnutls_priority_set(session, pair->priorities) ||
        gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, pair->credentials) ||
        gnutls_session_ticket_enable_server(session, &pair->ticket_key)) {
        abort(); /* out of memory */
    }
    return pair;
}
