/* First visits over TLS, as fast as the server takes them. visitor.js makes the same visit, but at
 * several times a server's cost, so on one core it cannot keep a server busy.
 *
 * It joins the viewers who are held, and then prints the number of visits so far for each line on
 * standard input. The first line starts the visitors. To spare this core, frames are thrown away
 * without being decrypted. */
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

#include <gnutls/gnutls.h>
#include <http_parser.h>
#include <uv.h>

#include "base/buffer.h"
#include "base/memory.h"

enum { VISITORS_AT_ONCE = 32, MOST_FILES = 6, STAY_MS = 2000, DRAIN_MS = 500, NS_PER_MS = 1000000 };

static const char USAGE[] = "usage: bench_arrivals PORT HELD HELLO_BYTES PAGE FILE...";
static const char LIKE_A_BROWSER[] = "NORMAL:-CIPHER-ALL:+AES-128-GCM:-GROUP-ALL:+GROUP-X25519";
static const char UPGRADE[] = "Connection: Upgrade\r\nUpgrade: websocket\r\n"
                              "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: meadow.v1\r\n"
                              "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

typedef struct site {
    struct sockaddr_in address;
    size_t hello_bytes;
    const char *page;
    char **files;
    int file_count;
    gnutls_certificate_credentials_t credentials;
    gnutls_priority_t priorities;
    atomic_ulong visits;
} site;

typedef struct stay {
    STAILQ_ENTRY(stay) link;
    gnutls_session_t session;
    uint64_t until_ns;
} stay;

static void require(bool is_so, const char *otherwise) {
    if (!is_so) {
        fprintf(stderr, "%s\n", otherwise);
        _exit(EXIT_FAILURE);
    }
}

/* With no ticket, it is a full handshake. */
static gnutls_session_t dial(const site *self, gnutls_datum_t ticket) {
    const int yes = 1;
    int stream = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(stream, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    require(connect(stream, (const struct sockaddr *)&self->address, sizeof self->address) == 0,
            "cannot connect");
    gnutls_session_t session;
    gnutls_init(&session, GNUTLS_CLIENT | GNUTLS_NO_SIGNAL);
    gnutls_priority_set(session, self->priorities);
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, self->credentials);
    gnutls_transport_set_int(session, stream);
    gnutls_handshake_set_timeout(session, 0);
    if (ticket.size) {
        gnutls_session_set_data(session, ticket.data, ticket.size);
    }
    require(gnutls_handshake(session) == 0, "a handshake failed");
    require(!ticket.size || gnutls_session_is_resumed(session), "a session did not resume");
    return session;
}

static void hang_up(gnutls_session_t session) {
    close(gnutls_transport_get_int(session));
    gnutls_deinit(session);
}

static void ask(gnutls_session_t session, const char *path, const char *headers) {
    buffer request = {0};
    buffer_printf(&request, "GET %s HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: br, gzip\r\n%s\r\n",
                  path, headers);
    require(gnutls_record_send(session, request.bytes, request.size) > 0, "cannot send");
    buffer_free(&request);
}

static size_t receive(gnutls_session_t session, char *bytes, size_t room) {
    ssize_t size;
    do {
        size = gnutls_record_recv(session, bytes, room);
    } while (size == GNUTLS_E_AGAIN); /* that was a ticket */
    require(size > 0, "an answer was cut short");
    return (size_t)size;
}

static int note_end(http_parser *parser) {
    *(bool *)parser->data = true;
    return 0;
}

/* Reads an answer, and at least `bytes_after` more. */
static void await(gnutls_session_t session, unsigned status, size_t bytes_after) {
    static const http_parser_settings CALLBACKS = {.on_message_complete = note_end};
    bool has_ended = false;
    http_parser parser = {.data = &has_ended};
    http_parser_init(&parser, HTTP_RESPONSE);
    char bytes[16 * 1024];
    for (size_t after = 0; !has_ended || after < bytes_after;) {
        size_t size = receive(session, bytes, sizeof bytes);
        after += size - (has_ended ? 0 : http_parser_execute(&parser, &CALLBACKS, bytes, size));
        require(parser.http_errno == HPE_OK, "an answer was not HTTP");
    }
    require(parser.status_code == status, "a request was refused");
}

static gnutls_session_t join(const site *self, gnutls_datum_t ticket) {
    gnutls_session_t session = dial(self, ticket);
    ask(session, "/ws", UPGRADE);
    await(session, HTTP_STATUS_SWITCHING_PROTOCOLS, self->hello_bytes);
    return session;
}

static void drain(gnutls_session_t session) {
    ssize_t size = recv(gnutls_transport_get_int(session), NULL, 1 << 20, MSG_TRUNC | MSG_DONTWAIT);
    require(size > 0 || (size < 0 && errno == EAGAIN), "a viewer was lost");
}

static void leave(gnutls_session_t session) {
    static const uint8_t CLOSE[] = {0x88, 0x80, 0, 0, 0, 0};
    drain(session);
    gnutls_record_send(session, CLOSE, sizeof CLOSE);
    hang_up(session);
}

/* The first file takes the page's connection, and each other has its own. */
static gnutls_session_t visit(const site *self) {
    gnutls_datum_t ticket = {0};
    gnutls_session_t sessions[MOST_FILES] = {dial(self, ticket)};
    ask(sessions[0], self->page, "");
    await(sessions[0], HTTP_STATUS_OK, 0);
    gnutls_session_get_data2(sessions[0], &ticket);
    for (int i = 0; i < self->file_count; i++) {
        sessions[i] = i ? dial(self, ticket) : sessions[0];
        ask(sessions[i], self->files[i], "");
    }
    for (int i = 0; i < self->file_count; i++) {
        await(sessions[i], HTTP_STATUS_OK, 0);
        hang_up(sessions[i]);
    }
    gnutls_session_t viewer = join(self, ticket);
    gnutls_free(ticket.data);
    return viewer;
}

static void keep_visiting(void *context) {
    site *self = context;
    STAILQ_HEAD(, stay) stays = STAILQ_HEAD_INITIALIZER(stays);
    for (;; self->visits++) {
        stay *added = memory_take(1, sizeof *added);
        added->session = visit(self);
        added->until_ns = uv_hrtime() + (uint64_t)STAY_MS * NS_PER_MS;
        STAILQ_INSERT_TAIL(&stays, added, link);
        for (stay *first; (first = STAILQ_FIRST(&stays)) && first->until_ns < uv_hrtime();) {
            STAILQ_REMOVE_HEAD(&stays, link);
            leave(first->session);
            free(first);
        }
    }
}

static void hold_until_asked(gnutls_session_t *held, size_t count) {
    struct pollfd orders = {STDIN_FILENO, POLLIN, 0};
    do {
        for (size_t i = 0; i < count; i++) {
            drain(held[i]);
        }
    } while (poll(&orders, 1, DRAIN_MS) == 0);
    char order;
    require(read(STDIN_FILENO, &order, 1) == 1, "no more orders");
}

int main(int argc, char **argv) {
    require(argc > 5 && argc <= 5 + MOST_FILES, USAGE);
    site self = {.hello_bytes = strtoul(argv[3], NULL, 10),
                 .page = argv[4],
                 .files = argv + 5,
                 .file_count = argc - 5};
    uv_ip4_addr("127.0.0.1", (int)strtol(argv[1], NULL, 10), &self.address);
    gnutls_certificate_allocate_credentials(&self.credentials);
    gnutls_priority_init(&self.priorities, LIKE_A_BROWSER, NULL);

    size_t count = strtoul(argv[2], NULL, 10);
    gnutls_session_t *held = memory_take(count, sizeof(gnutls_session_t));
    for (size_t i = 0; i < count; i++) {
        held[i] = join(&self, (gnutls_datum_t){0});
    }
    for (bool has_begun = false;; has_begun = true) {
        hold_until_asked(held, count);
        for (int i = 0; !has_begun && i < VISITORS_AT_ONCE; i++) {
            uv_thread_t visitor;
            require(uv_thread_create(&visitor, keep_visiting, &self) == 0, "cannot start a thread");
        }
        printf("%lu\n", atomic_load(&self.visits));
        fflush(stdout);
    }
}
