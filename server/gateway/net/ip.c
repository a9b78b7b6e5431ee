#include "gateway/net/ip.h"

#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "base/memory.h"

enum { V4_PREFIX_BYTES = 12, V4_BITS = 32, V6_BITS = 128 };

static const ip_address V4_PREFIX = {{[10] = 0xff, [11] = 0xff}};

ip_address ip_from_socket(const struct sockaddr *address) {
    ip_address self = V4_PREFIX;
    if (address->sa_family == AF_INET6) {
        memcpy(self.bytes, &((const struct sockaddr_in6 *)address)->sin6_addr, sizeof self.bytes);
    } else {
        memcpy(self.bytes + V4_PREFIX_BYTES, &((const struct sockaddr_in *)address)->sin_addr, 4);
    }
    return self;
}

bool ip_read(ip_address *self, string_view text) {
    char copy[INET6_ADDRSTRLEN];
    *self = V4_PREFIX;
    return string_view_copy(text, copy, sizeof copy) &&
           (uv_inet_pton(AF_INET, copy, self->bytes + V4_PREFIX_BYTES) == 0 ||
            uv_inet_pton(AF_INET6, copy, self->bytes) == 0);
}

bool ip_is_v4(ip_address self) {
    return memcmp(self.bytes, V4_PREFIX.bytes, V4_PREFIX_BYTES) == 0;
}

ip_address ip_keep_prefix(ip_address self, unsigned v6_bits) {
    if (!ip_is_v4(self)) {
        memset(self.bytes + v6_bits / 8, 0, sizeof self.bytes - v6_bits / 8);
    }
    return self;
}

/* Some proxies write A.B.C.D:PORT and [IPV6]:PORT. */
static bool read_hop(ip_address *self, string_view hop) {
    if (hop.size && hop.text[0] == '[') {
        string_view_take_first(&hop, '[');
        return ip_read(self, string_view_take_first(&hop, ']'));
    }
    return ip_read(self, hop) || ip_read(self, string_view_take_first(&hop, ':'));
}

ip_address ip_client_behind(ip_address peer, const char *forwarded_for, const ip_set *proxies) {
    string_view hops = string_view_of(forwarded_for);
    while (hops.size && ip_set_has(proxies, peer)) {
        if (!read_hop(&peer, string_view_take_last(&hops, ','))) {
            return (ip_address){0};
        }
    }
    return peer;
}

bool ip_set_add(ip_set *self, string_view text) {
    bool has_bits = memchr(text.text, '/', text.size) != NULL;
    string_view base = string_view_take_first(&text, '/');
    unsigned most = memchr(base.text, ':', base.size) ? V6_BITS : V4_BITS;
    ip_network network = {.bits = most};
    if (!ip_read(&network.base, base) ||
        (has_bits && !string_view_read_number(text, most, &network.bits))) {
        return false;
    }
    network.bits += V6_BITS - most;
    self->networks = memory_resize(self->networks, self->count + 1, sizeof network);
    self->networks[self->count++] = network;
    return true;
}

static bool network_has(const ip_network *self, ip_address address) {
    unsigned whole = self->bits / 8;
    unsigned rest = self->bits % 8;
    return memcmp(self->base.bytes, address.bytes, whole) == 0 &&
           (rest == 0 || (self->base.bytes[whole] ^ address.bytes[whole]) >> (8 - rest) == 0);
}

bool ip_set_has(const ip_set *self, ip_address address) {
    for (size_t i = 0; i < self->count; i++) {
        if (network_has(&self->networks[i], address)) {
            return true;
        }
    }
    return false;
}

void ip_set_free(ip_set *self) {
    free(self->networks);
    *self = (ip_set){0};
}
