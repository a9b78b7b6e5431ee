#include "gateway/http/http_server.h"

#include <stdlib.h>
#include <sys/queue.h>

#include <http_parser.h>

#include "base/memory.h"

/* The oldest client makes way for a new one, so none needs a timer. */
enum { MOST_CLIENTS = 8, BACKLOG = 64, MOST_HEAD_BYTES = 8192 };

typedef struct http_client {
    uv_tcp_t socket;
    http_server *server;
    TAILQ_ENTRY(http_client) link;
    http_parser parser;
    uv_write_t writing;
    response reply;
    size_t size;
    size_t url_start, url_end; /* in `received` */
    char received[MOST_HEAD_BYTES];
} http_client;

struct http_server {
    uv_tcp_t listener;
    http_handler *handler;
    void *context;
    TAILQ_HEAD(, http_client) clients;
    unsigned client_count;
};

static void free_client(uv_handle_t *socket) {
    http_client *self = socket->data;
    response_free(&self->reply);
    free(self);
}

static void close_client(http_client *self) {
    if (!uv_is_closing((uv_handle_t *)&self->socket)) {
        TAILQ_REMOVE(&self->server->clients, self, link);
        self->server->client_count--;
        uv_close((uv_handle_t *)&self->socket, free_client);
    }
}

static void on_written(uv_write_t *writing, int status) {
    (void)status;
    close_client(writing->handle->data);
}

static int on_url(http_parser *parser, const char *text, size_t size) {
    http_client *self = parser->data;
    size_t start = (size_t)(text - self->received);
    self->url_start = self->url_end ? self->url_start : start;
    self->url_end = start + size;
    return 0;
}

static int on_headers_complete(http_parser *parser) {
    http_parser_pause(parser, 1);
    return 0;
}

static void answer(http_client *self, enum http_errno status) {
    bool is_head = self->parser.method == HTTP_HEAD;
    char *url = self->received + self->url_start;
    struct http_parser_url parts = {0};
    if (status == HPE_INVALID_METHOD || (self->parser.method != HTTP_GET && !is_head)) {
        response_refuse(&self->reply, REASON_METHOD_NOT_ALLOWED);
    } else if (status != HPE_PAUSED ||
               http_parser_parse_url(url, self->url_end - self->url_start, 0, &parts) != 0) {
        response_begin(&self->reply, 400);
        response_end_with_text(&self->reply, "text/plain", "the request is not valid HTTP\n");
    } else {
        char *path = url + parts.field_data[UF_PATH].off;
        path[parts.field_data[UF_PATH].len] = '\0';
        request req = {.method = is_head ? METHOD_HEAD : METHOD_GET, .path = path};
        self->server->handler(self->server->context, &req, &self->reply);
    }
    if (is_head) {
        response_drop_body(&self->reply);
    }
}

static void on_allocate(uv_handle_t *socket, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    http_client *self = socket->data;
    *space = uv_buf_init(self->received + self->size, (unsigned)(MOST_HEAD_BYTES - self->size));
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *space) {
    static const http_parser_settings CALLBACKS = {.on_url = on_url,
                                                   .on_headers_complete = on_headers_complete};
    http_client *self = socket->data;
    if (size < 0) { /* a request that is too long included */
        close_client(self);
    }
    if (size <= 0) {
        return;
    }
    self->size += (size_t)size;
    http_parser_execute(&self->parser, &CALLBACKS, space->base, (size_t)size);
    if (HTTP_PARSER_ERRNO(&self->parser) != HPE_OK) {
        uv_read_stop(socket);
        answer(self, HTTP_PARSER_ERRNO(&self->parser));
        uv_buf_t all = uv_buf_init((char *)self->reply.head.bytes, (unsigned)self->reply.head.size);
        if (uv_write(&self->writing, socket, &all, 1, on_written) != 0) {
            close_client(self);
        }
    }
}

static void on_connection(uv_stream_t *listener, int status) {
    http_server *self = listener->data;
    if (status < 0) {
        return;
    }
    if (self->client_count == MOST_CLIENTS) {
        close_client(TAILQ_FIRST(&self->clients));
    }
    http_client *client = memory_take(1, sizeof *client);
    client->server = self;
    uv_tcp_init(listener->loop, &client->socket);
    http_parser_init(&client->parser, HTTP_REQUEST);
    client->socket.data = client->parser.data = client;
    TAILQ_INSERT_TAIL(&self->clients, client, link);
    self->client_count++;
    if (uv_accept(listener, (uv_stream_t *)&client->socket) != 0 ||
        uv_read_start((uv_stream_t *)&client->socket, on_allocate, on_read) != 0) {
        close_client(client);
    }
}

http_server *http_server_open(uv_loop_t *loop, int listener, http_handler *handler, void *context) {
    http_server *self = memory_take(1, sizeof *self);
    *self = (http_server){.handler = handler, .context = context};
    TAILQ_INIT(&self->clients);
    uv_tcp_init(loop, &self->listener);
    self->listener.data = self;
    uv_tcp_open(&self->listener, listener);
    uv_listen((uv_stream_t *)&self->listener, BACKLOG, on_connection);
    return self;
}

static void free_server(uv_handle_t *listener) {
    free(listener->data);
}

void http_server_close(http_server *self) {
    while (self->client_count) {
        close_client(TAILQ_FIRST(&self->clients));
    }
    uv_close((uv_handle_t *)&self->listener, free_server);
}
