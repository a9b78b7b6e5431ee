#include "clients/bot/socket/address.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { PORT_PLAIN = 80, PORT_SECURE = 443 };

static const char SOCKET_PATH[] = "/ws";
static const char ROOM_KEY[] = "room=";
static const char DEFAULT_ROOM[] = "main";

static const char *read_scheme(address *self, const char **cursor) {
    static const struct {
        const char *prefix;
        bool secure;
    } schemes[] = {{"http://", false}, {"ws://", false}, {"https://", true}, {"wss://", true}};

    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        size_t size = strlen(schemes[i].prefix);
        if (strncasecmp(*cursor, schemes[i].prefix, size) == 0) {
            self->secure = schemes[i].secure;
            *cursor += size;
            return NULL;
        }
    }
    bool has_scheme = strncmp(*cursor + strcspn(*cursor, ":/?#"), "://", 3) == 0;
    return has_scheme ? "it must start with http://, https://, ws:// or wss://" : NULL;
}

static const char *read_host(address *self, const char **cursor) {
    if ((*cursor)[strcspn(*cursor, "@/?#")] == '@') {
        return "it cannot carry a user name or a password";
    }
    bool bracketed = **cursor == '[';
    const char *host = *cursor + bracketed;
    size_t size = strcspn(host, bracketed ? "]/?#" : ":/?#");
    if (bracketed && host[size] != ']') {
        return "its IPv6 address lacks the closing bracket";
    }
    if (!bracketed && host[size] == ':' &&
        host[size + 1 + strcspn(host + size + 1, ":/?#")] == ':') {
        return "an IPv6 address goes in brackets, as in http://[::1]:8404/";
    }
    if (size == 0 || size > ADDRESS_HOST_MAX) {
        return size == 0 ? "it names no host" : "its host name is too long";
    }
    memcpy(self->host, host, size);
    *cursor = host + size + bracketed;
    return NULL;
}

static const char *read_port(address *self, const char **cursor) {
    unsigned port = self->secure ? PORT_SECURE : PORT_PLAIN;
    if (**cursor == ':') {
        port = 0;
        for (++*cursor; isdigit((unsigned char)**cursor) && port <= UINT16_MAX; ++*cursor) {
            port = port * 10 + (unsigned)(**cursor - '0');
        }
    }
    if (port == 0 || port > UINT16_MAX || strcspn(*cursor, "/?#") > 0) {
        return "its port must be a number from 1 to 65535";
    }
    self->port = (uint16_t)port;
    return NULL;
}

static const char *read_target(address *self, const char **cursor) {
    const char *path = *cursor;
    size_t path_size = strcspn(path, "?#");
    const char *query = path + path_size + (path[path_size] == '?');
    size_t query_size = strcspn(query, "#");
    if (path_size + strlen(SOCKET_PATH) > ADDRESS_PART_MAX || query_size > ADDRESS_PART_MAX) {
        return "it is too long";
    }
    while (path_size > 0 && path[path_size - 1] == '/') {
        path_size--;
    }
    memcpy(self->path, path, path_size);
    const char *last_name = strrchr(self->path, '/');
    if (!last_name || strcmp(last_name, SOCKET_PATH) != 0) {
        memcpy(self->path + path_size, SOCKET_PATH, sizeof SOCKET_PATH);
    }
    memcpy(self->query, query, query_size);
    return NULL;
}

const char *address_read(address *self, const char *url) {
    *self = (address){0};
    for (const char *c = url; *c; c++) {
        if ((unsigned char)*c <= ' ' || *c == 0x7f) {
            return "it has a space or a control character in it";
        }
    }
    const char *problem = read_scheme(self, &url);
    problem = problem ? problem : read_host(self, &url);
    problem = problem ? problem : read_port(self, &url);
    return problem ? problem : read_target(self, &url);
}

void address_write_authority(const address *self, buffer *out) {
    buffer_printf(out, strchr(self->host, ':') ? "[%s]" : "%s", self->host);
    if (self->port != (self->secure ? PORT_SECURE : PORT_PLAIN)) {
        buffer_printf(out, ":%u", (unsigned)self->port);
    }
}

void address_write_target(const address *self, unsigned room_number, buffer *out) {
    buffer_add_text(out, self->path);
    const char *room = DEFAULT_ROOM;
    size_t room_size = strlen(DEFAULT_ROOM);
    const size_t key_size = strlen(ROOM_KEY);
    char separator = '?';
    for (const char *pair = self->query; *pair;) {
        size_t size = strcspn(pair, "&");
        if (room_number == 0 || strncmp(pair, ROOM_KEY, key_size) != 0) {
            buffer_printf(out, "%c%.*s", separator, (int)size, pair);
            separator = '&';
        } else if (size > key_size) {
            room = pair + key_size;
            room_size = size - key_size;
        }
        pair += size + (pair[size] == '&');
    }
    if (room_number > 0) {
        buffer_printf(out, "%c%s%.*s-%u", separator, ROOM_KEY, (int)room_size, room, room_number);
    }
}
