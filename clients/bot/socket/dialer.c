#include "clients/bot/socket/dialer.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include <openssl/rand.h>

#include "base/memory.h"

enum {
    SPARE_DESCRIPTORS = 32,

    /* Linux has 28,000 ports for each address, and searches slowly once half of them are taken. */
    CONNECTIONS_PER_SOURCE = 8000,
    LOOPBACK_NETWORK = 127,
};

dialer *dialer_create(uv_loop_t *loop, const address *server, const char *subprotocol,
                      const tls_trust *trust, buffer *problem) {
    char port[sizeof "65535"];
    snprintf(port, sizeof port, "%u", (unsigned)server->port);
    uv_getaddrinfo_t lookup;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    int error = uv_getaddrinfo(loop, &lookup, NULL, server->host, port, &hints);
    if (error) {
        buffer_printf(problem, "cannot find the host %s: %s", server->host, uv_strerror(error));
        return NULL;
    }
    dialer *self = memory_take(1, sizeof *self);
    self->loop = loop;
    self->server = *server;
    self->subprotocol = subprotocol;
    self->route = self->routes = lookup.addrinfo;
    self->tls = server->secure ? tls_create_context(trust) : NULL;
    if (server->secure && !self->tls) {
        buffer_printf(problem, "cannot read a PEM certificate from %s", trust->ca_file);
        dialer_destroy(self);
        return NULL;
    }
    return self;
}

void dialer_destroy(dialer *self) {
    SSL_CTX_free(self->tls);
    uv_freeaddrinfo(self->routes);
    free(self->sources);
    buffer_free(&self->decrypted);
    buffer_free(&self->composed);
    buffer_free(&self->framed);
    buffer_free(&self->encrypted);
    free(self);
}

bool dialer_add_source(dialer *self, const char *ip) {
    struct sockaddr_storage source;
    if (uv_ip4_addr(ip, 0, (struct sockaddr_in *)&source) &&
        uv_ip6_addr(ip, 0, (struct sockaddr_in6 *)&source)) {
        return false;
    }
    self->sources = memory_resize(self->sources, self->source_count + 1, sizeof source);
    self->sources[self->source_count++] = source;
    return true;
}

/* Linux answers on all of 127.0.0.0/8; other systems, on 127.0.0.1 alone. */
static bool has_spare_loopback_addresses(const dialer *self) {
#ifdef __linux__
    const struct sockaddr_in *server = (const struct sockaddr_in *)self->route->ai_addr;
    return self->route->ai_family == AF_INET &&
           ntohl(server->sin_addr.s_addr) >> 24 == LOOPBACK_NETWORK;
#else
    (void)self;
    return false;
#endif
}

static size_t raise_descriptor_limit(size_t needed) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed) {
        return needed;
    }
    struct rlimit raised = {needed < limit.rlim_max ? needed : limit.rlim_max, limit.rlim_max};
    return (size_t)(setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur);
}

size_t dialer_make_room(dialer *self, size_t count) {
    if (self->source_count == 0 && count > CONNECTIONS_PER_SOURCE &&
        has_spare_loopback_addresses(self)) {
        for (unsigned i = 0; i * CONNECTIONS_PER_SOURCE < count; i++) {
            char ip[INET_ADDRSTRLEN];
            snprintf(ip, sizeof ip, "127.0.0.%u", (uint8_t)(i + 1));
            dialer_add_source(self, ip);
        }
    }
    size_t descriptors = raise_descriptor_limit(count + SPARE_DESCRIPTORS);
    return descriptors > SPARE_DESCRIPTORS ? descriptors - SPARE_DESCRIPTORS : 0;
}

int dialer_bind(dialer *self, uv_tcp_t *socket) {
    if (self->source_count == 0) {
        return 0;
    }
#ifdef IP_BIND_ADDRESS_NO_PORT
    /* Leave the port to connect(), which can reuse one that has only just closed. */
    uv_os_fd_t descriptor;
    if (uv_fileno((uv_handle_t *)socket, &descriptor) == 0) {
        setsockopt(descriptor, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &(int){1}, sizeof(int));
    }
#endif
    const struct sockaddr_storage *source = &self->sources[self->dialed++ % self->source_count];
    return uv_tcp_bind(socket, (const struct sockaddr *)source, 0);
}

const uint8_t *dialer_random(dialer *self, size_t size) {
    if (self->random_left < size) {
        RAND_bytes(self->random, sizeof self->random);
        self->random_left = sizeof self->random;
    }
    self->random_left -= size;
    return self->random + self->random_left;
}
