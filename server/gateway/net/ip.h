/* Internet addresses and sets of them. IPv4 is kept in its IPv6 form, ::ffff:A.B.C.D. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>

#include "base/string_view.h"

typedef struct ip_address {
    uint8_t bytes[16];
} ip_address;

typedef struct ip_network {
    ip_address base;
    unsigned bits;
} ip_network;

/* `{0}` is an empty set. */
typedef struct ip_set {
    ip_network *networks;
    size_t count;
} ip_set;

ip_address ip_from_socket(const struct sockaddr *address);
bool ip_read(ip_address *self, string_view text);

bool ip_is_v4(ip_address self);

/* The first `v6_bits` of an IPv6 address, in whole bytes, or all of an IPv4 one. */
ip_address ip_keep_prefix(ip_address self, unsigned v6_bits);

/* The client behind `peer`: the last address in X-Forwarded-For that is not itself one of
 * `proxies`. Only proxies are believed, and what is no address counts as the one address "::". */
ip_address ip_client_behind(ip_address peer, const char *forwarded_for, const ip_set *proxies);

/* Adds an address, or a network such as 10.0.0.0/8. False if `text` is neither. */
bool ip_set_add(ip_set *self, string_view text);
bool ip_set_has(const ip_set *self, ip_address address);
void ip_set_free(ip_set *self);
