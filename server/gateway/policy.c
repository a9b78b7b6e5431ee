#include "gateway/policy.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef bool item_reader(void *into, phrase item);

static bool add_network(void *set, phrase item) {
    return ip_set_add(set, item);
}

/* SCHEME://HOST[:PORT]. A slash at the end, as copied from an address bar, is forgiven. */
static bool add_origin(void *into, phrase item) {
    policy *self = into;
    if (item.text[item.size - 1] == '/') {
        item.size--;
    }
    phrase host = item;
    phrase scheme = phrase_take_first(&host, ':');
    bool is_origin = scheme.size && host.size > 2 && memcmp(host.text, "//", 2) == 0 &&
                     !memchr(host.text + 2, '/', host.size - 2) &&
                     !memchr(host.text, '*', host.size);
    if (!is_origin && !phrase_is(item, "*") && !phrase_is(item, "null")) {
        return false;
    }
    self->origins = memory_resize(self->origins, self->origin_count + 1, sizeof item);
    self->origins[self->origin_count++] = item;
    return true;
}

static bool read_list(text_list list, item_reader *add, void *into, const char *flag,
                      const char *expected, buffer *error) {
    for (size_t i = 0; i < list.count; i++) {
        for (phrase rest = phrase_of(list.items[i]); rest.size;) {
            phrase item = phrase_take_first(&rest, ',');
            if (item.size && !add(into, item)) {
                buffer_printf(error, "%s: \"%.*s\" is not %s", flag, (int)item.size, item.text,
                              expected);
                return false;
            }
        }
    }
    return true;
}

bool policy_read(policy *self, const gateway_settings *settings, buffer *error) {
    const char *network = "an address, or a network such as 10.0.0.0/8";
    *self = (policy){0};
    if (!settings->limit_loopback) {
        ip_set_add(&self->exempt, phrase_of("127.0.0.0/8"));
        ip_set_add(&self->exempt, phrase_of("::1"));
    }
    return read_list(settings->exempt, add_network, &self->exempt, "--exempt", network, error) &&
           read_list(settings->trusted_proxies, add_network, &self->proxies, "--trust-proxy",
                     network, error) &&
           read_list(settings->allowed_origins, add_origin, self, "--allow-origin",
                     "an origin such as https://example.org", error);
}

void policy_free(policy *self) {
    ip_set_free(&self->proxies);
    ip_set_free(&self->exempt);
    free(self->origins);
    *self = (policy){0};
}

bool policy_allows_origin(const policy *self, const char *origin, const char *host) {
    if (!origin || self->origin_count == 0) {
        return true;
    }
    for (size_t i = 0; i < self->origin_count; i++) {
        if (phrase_is(self->origins[i], "*") || phrase_is_any_case(self->origins[i], origin)) {
            return true;
        }
    }
    const char *slashes = strstr(origin, "://");
    return host && slashes && phrase_is_any_case(phrase_of(slashes + strlen("://")), host);
}
