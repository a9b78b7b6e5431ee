#include "gateway/config/access_rules.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

typedef bool item_reader(void *into, string_view item);

static bool add_network(void *set, string_view item) {
    return ip_set_add(set, item);
}

/* SCHEME://HOST[:PORT]. A slash at the end, as copied from an address bar, is forgiven. */
static bool add_origin(void *into, string_view item) {
    access_rules *self = into;
    if (item.text[item.size - 1] == '/') {
        item.size--;
    }
    string_view host = item;
    string_view scheme = string_view_take_first(&host, ':');
    bool is_origin = scheme.size && host.size > 2 && memcmp(host.text, "//", 2) == 0 &&
                     !memchr(host.text + 2, '/', host.size - 2) &&
                     !memchr(host.text, '*', host.size);
    if (!is_origin && !string_view_equals(item, "*") && !string_view_equals(item, "null")) {
        return false;
    }
    self->origins = memory_resize(self->origins, self->origin_count + 1, sizeof item);
    self->origins[self->origin_count++] = item;
    return true;
}

static bool read_list(text_list list, item_reader *add, void *into, const char *flag,
                      const char *expected, buffer *error) {
    for (size_t i = 0; i < list.count; i++) {
        for (string_view rest = string_view_of(list.items[i]); rest.size;) {
            string_view item = string_view_take_first(&rest, ',');
            if (item.size && !add(into, item)) {
                buffer_printf(error, "%s: \"%.*s\" is not %s", flag, (int)item.size, item.text,
                              expected);
                return false;
            }
        }
    }
    return true;
}

bool access_rules_read(access_rules *self, const gateway_settings *settings, buffer *error) {
    const char *network = "an address, or a network such as 10.0.0.0/8";
    *self = (access_rules){0};
    if (!settings->limit_loopback) {
        ip_set_add(&self->exempt, string_view_of("127.0.0.0/8"));
        ip_set_add(&self->exempt, string_view_of("::1"));
    }
    return read_list(settings->exempt, add_network, &self->exempt, "--exempt", network, error) &&
           read_list(settings->trusted_proxies, add_network, &self->proxies, "--trust-proxy",
                     network, error) &&
           read_list(settings->allowed_origins, add_origin, self, "--allow-origin",
                     "an origin such as https://example.org", error);
}

void access_rules_free(access_rules *self) {
    ip_set_free(&self->proxies);
    ip_set_free(&self->exempt);
    free(self->origins);
    *self = (access_rules){0};
}

/* Takes SCHEME:// off an origin, and returns the scheme. */
static string_view take_scheme(string_view *origin) {
    string_view scheme = string_view_take_first(origin, ':');
    string_view_take_first(origin, '/');
    string_view_take_first(origin, '/');
    return scheme;
}

static string_view without_usual_port(string_view authority, string_view scheme) {
    const char *usual = string_view_equals_any_case(scheme, "https") ? "443" : "80";
    string_view host = authority;
    return string_view_equals(string_view_take_last(&host, ':'), usual) ? host : authority;
}

static bool are_alike(string_view a, string_view b) {
    return a.size == b.size && strncasecmp(a.text, b.text, a.size) == 0;
}

bool access_rules_allows_origin(const access_rules *self, const char *origin, const char *host) {
    if (!origin || self->origin_count == 0) {
        return true;
    }
    string_view authority = string_view_of(origin);
    string_view scheme = take_scheme(&authority);
    authority = without_usual_port(authority, scheme);
    for (size_t i = 0; i < self->origin_count; i++) {
        string_view listed = self->origins[i];
        if (string_view_equals(listed, "*") ||
            (are_alike(take_scheme(&listed), scheme) &&
             are_alike(without_usual_port(listed, scheme), authority))) {
            return true;
        }
    }
    return authority.size && are_alike(without_usual_port(string_view_of(host), scheme), authority);
}
