/* The floor: one send() to each socket, 20 times a second, and nothing else. It reads nothing after
 * the handshake, and never notices a failure. Usage: bench_bare PAYLOAD_BYTES */
#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <openssl/sha.h>

#include "clients/bot/session.h"

enum { RATE = 20, MAX_SOCKETS = 1 << 20, MAX_PAYLOAD_BYTES = 125, FINAL_BINARY_FRAME = 0x82 };

static const char KEY_HEADER[] = "Sec-WebSocket-Key: ";
static const char KEY_SUFFIX[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

static int listen_on_loopback(void) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof place;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&place, size) || listen(listener, SOMAXCONN) ||
        getsockname(listener, (struct sockaddr *)&place, &size)) {
        perror("bench_bare");
        exit(EXIT_FAILURE);
    }
    printf("listening on http://127.0.0.1:%u/\n", (unsigned)ntohs(place.sin_port));
    fflush(stdout);
    return listener;
}

/* Trusts that the request comes whole and at once, as the sink's does. */
static int admit(int listener) {
    int viewer = accept(listener, NULL, NULL);
    char request[1024] = "";
    const char *key =
        read(viewer, request, sizeof request - 1) > 0 ? strstr(request, KEY_HEADER) : NULL;
    if (!key) {
        perror("bench_bare: no handshake");
        exit(EXIT_FAILURE);
    }
    key += strlen(KEY_HEADER);
    buffer answer = {0};
    uint8_t digest[SHA_DIGEST_LENGTH], accept_key[2 * SHA_DIGEST_LENGTH];
    buffer_printf(&answer, "%.*s%s", (int)strcspn(key, "\r"), key, KEY_SUFFIX);
    EVP_EncodeBlock(accept_key, SHA1(answer.bytes, answer.size, digest), sizeof digest);
    buffer_clear(&answer);
    buffer_printf(&answer,
                  "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\n"
                  "Upgrade: websocket\r\nSec-WebSocket-Accept: %s\r\n\r\n",
                  accept_key);
    setsockopt(viewer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    send(viewer, answer.bytes, answer.size, MSG_NOSIGNAL);
    buffer_free(&answer);
    return viewer;
}

int main(int argc, char **argv) {
    size_t payload_bytes = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (payload_bytes == 0 || payload_bytes > MAX_PAYLOAD_BYTES) {
        fprintf(stderr, "usage: bench_bare PAYLOAD_BYTES (1 to %d)\n", MAX_PAYLOAD_BYTES);
        return EXIT_USAGE;
    }
    uint8_t frame[2 + MAX_PAYLOAD_BYTES] = {FINAL_BINARY_FRAME, (uint8_t)payload_bytes};
    static int viewers[MAX_SOCKETS];
    size_t count = 0;

    struct pollfd listener = {.fd = listen_on_loopback(), .events = POLLIN};
    double due_s = session_now_s();
    for (;;) {
        int wait_ms = (int)((due_s - session_now_s()) * 1000);
        if (poll(&listener, 1, wait_ms > 0 ? wait_ms : 0) > 0 && count < MAX_SOCKETS) {
            viewers[count++] = admit(listener.fd);
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            send(viewers[i], frame, 2 + payload_bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
        }
        /* A late tick is not made up for, as with the other peers' timers. */
        due_s = fmax(due_s + 1.0 / RATE, session_now_s());
    }
}
