#include "gateway/net/endpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "base/string_view.h"

enum { MOST_PORT = 65535, BACKLOG = 65535 /* the kernel lowers it to its own most */ };

bool endpoint_read(endpoint *self, const char *text, const char *flag, buffer *error) {
    string_view host = string_view_of(text);
    string_view port = string_view_take_last(&host, ':');
    bool bracketed = host.size > 2 && host.text[0] == '[' && host.text[host.size - 1] == ']';
    if (bracketed) {
        host = (string_view){host.text + 1, host.size - 2};
    } else if (host.size == 0) {
        host = string_view_of(text[0] == ':' ? "0.0.0.0" : "127.0.0.1");
    }
    if (string_view_read_number(port, MOST_PORT, &self->port) &&
        string_view_copy(host, self->host, sizeof self->host) &&
        (bracketed || !strpbrk(self->host, ":/[]"))) {
        return true;
    }
    buffer_printf(error, "%s: \"%s\" is not HOST:PORT, such as 127.0.0.1:8404 or [::1]:8404", flag,
                  text);
    return false;
}

static void write_authority(const endpoint *self, buffer *out) {
    bool is_v6 = strchr(self->host, ':') != NULL;
    buffer_printf(out, "%s%s%s:%u", is_v6 ? "[" : "", self->host, is_v6 ? "]" : "", self->port);
}

static int fail(const endpoint *self, const char *cause, buffer *error) {
    buffer_add_text(error, "cannot listen on ");
    write_authority(self, error);
    buffer_printf(error, ": %s", cause);
    return -1;
}

/* Returns the socket, or a libuv error. */
static int listen_at(const struct addrinfo *address) {
    int listener = socket(address->ai_family, SOCK_STREAM, 0);
    if (listener < 0) {
        return uv_translate_sys_error(errno);
    }
    const int yes = 1;
    const int no = 0;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (address->ai_family == AF_INET6) {
        setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof no);
    }
    if (fcntl(listener, F_SETFD, FD_CLOEXEC) != 0 || fcntl(listener, F_SETFL, O_NONBLOCK) != 0 ||
        bind(listener, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(listener, BACKLOG) != 0) {
        int failure = uv_translate_sys_error(errno);
        close(listener);
        return failure;
    }
    return listener;
}

static unsigned bound_port(int listener) {
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    getsockname(listener, (struct sockaddr *)&bound, &size);
    return ntohs(bound.ss_family == AF_INET6 ? ((struct sockaddr_in6 *)&bound)->sin6_port
                                             : ((struct sockaddr_in *)&bound)->sin_port);
}

int endpoint_listen(endpoint *self, buffer *error) {
    char port[8];
    snprintf(port, sizeof port, "%u", self->port);
    struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(self->host, port, &hints, &found);
    if (failure) {
        return fail(self, gai_strerror(failure), error);
    }

    /* Of a name's addresses, IPv4 is the one that every client tries. */
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next) {
        chosen = chosen->ai_next;
    }
    int listener = listen_at(chosen);
    freeaddrinfo(found);
    if (listener < 0) {
        return fail(self, uv_strerror(listener), error);
    }
    self->port = bound_port(listener);
    return listener;
}

bool endpoint_is_all_interfaces(const endpoint *self) {
    return strcmp(self->host, "0.0.0.0") == 0 || strcmp(self->host, "::") == 0;
}

void endpoint_write_url(const endpoint *self, bool secure, buffer *out) {
    buffer_add_text(out, secure ? "https://" : "http://");
    write_authority(self, out);
    buffer_add_text(out, "/");
}
