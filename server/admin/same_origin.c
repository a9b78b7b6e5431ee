#include "admin/same_origin.h"

#include <string.h>
#include <strings.h>

#include "gateway/net/ip.h"

static string_view name_in(string_view authority) {
    if (authority.size && authority.text[0] == '[') {
        authority = (string_view){authority.text + 1, authority.size - 1};
        return string_view_take_first(&authority, ']');
    }
    return string_view_take_first(&authority, ':');
}

static bool is_listed(string_view name, const char *list) {
    for (string_view rest = string_view_of(list); rest.size;) {
        string_view each = name_in(string_view_take_first(&rest, ','));
        if (each.size == name.size && name.size && !strncasecmp(each.text, name.text, name.size)) {
            return true;
        }
    }
    return false;
}

static bool is_ours(const char *host, const char *own_host, const text_list *other_hosts) {
    string_view name = name_in(string_view_of(host));
    ip_address address;
    bool is_known =
        ip_read(&address, name) || is_listed(name, "localhost") || is_listed(name, own_host);
    for (size_t i = 0; i < other_hosts->count; i++) {
        is_known |= is_listed(name, other_hosts->items[i]);
    }
    return is_known;
}

bool same_origin_check(const request *req, const char *own_host, const text_list *other_hosts,
                       api_error *error) {
    const char *host = req->headers[HEADER_HOST], *origin = req->headers[HEADER_ORIGIN];
    if (!host || !is_ours(host, own_host, other_hosts)) {
        return api_error_set(error, 403, "host_not_allowed",
                             "Host: must be an IP address, localhost, or a name in --admin-host");
    }
    const char *authority = origin ? strstr(origin, "://") : NULL;
    return !origin || (authority && strcasecmp(authority + strlen("://"), host) == 0) ||
           api_error_set(error, 403, "origin_not_allowed",
                         "Origin: no other site may call the API");
}
