/* Lines: an address to listen on, --trust-proxy, --allow-origin, and the headers X-Forwarded-For,
 * Origin and Host. What is accepted reads back the same, and a visitor cannot choose its own
 * address by what it writes in a header. */
#include <arpa/inet.h>
#include <assert.h>

#include "gateway/config/access_rules.h"
#include "gateway/net/endpoint.h"
#include "lines.h"

enum { LISTEN, PROXIES, ORIGINS, FORWARDED_FOR, ORIGIN, HOST };

static bool is_same(ip_address a, ip_address b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static void check_endpoint(const char *text) {
    endpoint first, second;
    buffer error = {0}, written = {0};
    bool is_read = endpoint_read(&first, text, "--listen", &error);
    assert(is_read == (error.size == 0));
    if (is_read) {
        buffer_printf(&written, "[%s]:%u", first.host, first.port);
        assert(first.port <= UINT16_MAX && first.host[0]);
        assert(endpoint_read(&second, buffer_text(&written), "--listen", &error));
        assert(second.port == first.port && strcmp(second.host, first.host) == 0);
    }
    buffer_free(&error);
    buffer_free(&written);
}

static void check_networks(const ip_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        ip_address base = set->networks[i].base, again;
        char text[INET6_ADDRSTRLEN];
        inet_ntop(AF_INET6, base.bytes, text, sizeof text);
        assert(ip_read(&again, string_view_of(text)) && is_same(again, base));
        assert(set->networks[i].bits <= 8 * sizeof base.bytes && ip_set_has(set, base));
    }
}

static void check_forwarding(const ip_set *proxies, const char *forwarded_for) {
    ip_address visitor;
    ip_read(&visitor, string_view_of("192.0.2.7"));
    if (proxies->count == 0 || ip_set_has(proxies, visitor)) {
        return;
    }
    ip_address proxy = proxies->networks[0].base;
    ip_client_behind(proxy, forwarded_for, proxies);
    assert(is_same(ip_client_behind(visitor, forwarded_for, proxies), visitor));

    buffer appended = {0};
    buffer_printf(&appended, "%s, 192.0.2.7", forwarded_for);
    assert(is_same(ip_client_behind(proxy, buffer_text(&appended), proxies), visitor));
    buffer_free(&appended);
}

static void check_origins(const access_rules *rules, const char *origin, const char *host) {
    bool allows_all = rules->origin_count == 0;
    for (size_t i = 0; i < rules->origin_count; i++) {
        buffer listed = {0};
        buffer_add(&listed, rules->origins[i].text, rules->origins[i].size);
        assert(access_rules_allows_origin(rules, buffer_text(&listed), NULL));
        allows_all |= string_view_equals(rules->origins[i], "*");
        buffer_free(&listed);
    }
    assert(access_rules_allows_origin(rules, origin, host) || !allows_all);
    assert(access_rules_allows_origin(rules, "https://un\nlisted", host) == allows_all);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    lines given = lines_split(bytes, size);
    check_endpoint(given.at[LISTEN]);

    gateway_settings settings = {
        .trusted_proxies = {(const char **)&given.at[PROXIES], 1},
        .allowed_origins = {(const char **)&given.at[ORIGINS], 1},
    };
    access_rules rules;
    buffer error = {0};
    bool is_read = access_rules_read(&rules, &settings, &error);
    assert(is_read == (error.size == 0));
    check_networks(&rules.proxies);
    check_forwarding(&rules.proxies, given.at[FORWARDED_FOR]);
    check_origins(&rules, given.at[ORIGIN], given.at[HOST]);
    access_rules_free(&rules);
    buffer_free(&error);
    buffer_free(&given.text);
    return 0;
}
