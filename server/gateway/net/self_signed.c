#include "gateway/net/self_signed.h"

#include <stdint.h>
#include <string.h>
#include <time.h>

#include <gnutls/crypto.h>

#include "gateway/net/ip.h"

enum { DAY_S = 24 * 60 * 60, LIFE_DAYS = 365, SERIAL_BYTES = 16, V4_BYTES = 4 };

/* These return the library's way: nonzero for a failure. */

static int add_name(gnutls_x509_crt_t leaf, const char *name) {
    ip_address address;
    if (!ip_read(&address, string_view_of(name))) {
        return gnutls_x509_crt_set_subject_alt_name(leaf, GNUTLS_SAN_DNSNAME, name,
                                                    (unsigned)strlen(name), GNUTLS_FSAN_APPEND);
    }
    unsigned size = ip_is_v4(address) ? V4_BYTES : sizeof address.bytes;
    const uint8_t *bytes = address.bytes + sizeof address.bytes - size;
    return gnutls_x509_crt_set_subject_alt_name(leaf, GNUTLS_SAN_IPADDRESS, bytes, size,
                                                GNUTLS_FSAN_APPEND);
}

/* Firefox refuses outright a second certificate with the same issuer and serial number. */
static int set_random_serial(gnutls_x509_crt_t leaf) {
    uint8_t serial[SERIAL_BYTES] = {1}; /* so that it is positive, and has no leading zero */
    return gnutls_rnd(GNUTLS_RND_NONCE, serial + 1, sizeof serial - 1) ||
           gnutls_x509_crt_set_serial(leaf, serial, sizeof serial);
}

/* Phones want the names in an extension, the purpose stated, and a life of about a year at most. */
static int fill_in(gnutls_x509_crt_t leaf, const char *host) {
    time_t now = time(NULL);
    return gnutls_x509_crt_set_version(leaf, 3) || set_random_serial(leaf) ||
           gnutls_x509_crt_set_activation_time(leaf, now - DAY_S) ||
           gnutls_x509_crt_set_expiration_time(leaf, now + (time_t)LIFE_DAYS * DAY_S) ||
           gnutls_x509_crt_set_dn(leaf, "CN=Meadow", NULL) || add_name(leaf, host) ||
           add_name(leaf, "localhost") || add_name(leaf, "127.0.0.1") || add_name(leaf, "::1") ||
           gnutls_x509_crt_set_key_purpose_oid(leaf, GNUTLS_KP_TLS_WWW_SERVER, false);
}

bool self_signed_make(const char *host, gnutls_x509_privkey_t *key, gnutls_x509_crt_t *leaf) {
    const unsigned curve = GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1);
    return !(gnutls_x509_privkey_init(key) || gnutls_x509_crt_init(leaf) ||
             gnutls_x509_privkey_generate(*key, GNUTLS_PK_ECDSA, curve, 0) ||
             gnutls_x509_crt_set_key(*leaf, *key) || fill_in(*leaf, host) ||
             gnutls_x509_crt_sign2(*leaf, *leaf, *key, GNUTLS_DIG_SHA256, 0));
}
