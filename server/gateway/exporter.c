#include "gateway/exporter.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "gateway/chain.h"
#include "gateway/phrase.h"
#include "gateway/response.h"

/* The oldest scrape makes way for a new one, so none needs a timer. */
enum { MOST_SCRAPES = 8, BACKLOG = 64, MOST_REQUEST_BYTES = 8192 };

struct exporter {
    uv_tcp_t listener;
    void (*write)(void *context, buffer *out);
    void *context;
    chain scrapes;
    unsigned scrape_count;
};

typedef struct scrape {
    uv_tcp_t socket;
    exporter *owner;
    chain link;
    uv_write_t writing;
    response reply;
    size_t size;
    char request[MOST_REQUEST_BYTES + 1];
} scrape;

static void free_scrape(uv_handle_t *socket) {
    scrape *self = OWNER_OF(socket, scrape, socket);
    response_free(&self->reply);
    free(self);
}

static void end_scrape(scrape *self) {
    if (chain_is_linked(&self->link)) {
        chain_remove(&self->link);
        self->owner->scrape_count--;
        uv_close((uv_handle_t *)&self->socket, free_scrape);
    }
}

static void on_written(uv_write_t *writing, int status) {
    (void)status;
    end_scrape(OWNER_OF(writing, scrape, writing));
}

static void compose(scrape *self) {
    phrase line = phrase_of(self->request);
    phrase method = phrase_take_first(&line, ' ');
    phrase target = phrase_take_first(&line, ' ');
    if (!phrase_is(method, "GET") && !phrase_is(method, "HEAD")) {
        response_refuse(&self->reply, REASON_METHOD_NOT_ALLOWED);
    } else if (!phrase_is(phrase_take_first(&target, '?'), "/metrics")) {
        response_begin(&self->reply, 404);
        response_end_with_text(&self->reply, "text/plain", "the metrics are at /metrics\n");
    } else {
        buffer page = {0};
        self->owner->write(self->owner->context, &page);
        response_begin(&self->reply, 200);
        response_end_with_text(&self->reply, "text/plain; version=0.0.4; charset=utf-8",
                               buffer_text(&page));
        buffer_free(&page);
    }
    if (phrase_is(method, "HEAD")) {
        response_drop_body(&self->reply);
    }
}

static void lend_space(uv_handle_t *socket, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    scrape *self = OWNER_OF(socket, scrape, socket);
    *space = uv_buf_init(self->request + self->size, (unsigned)(MOST_REQUEST_BYTES - self->size));
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *space) {
    (void)space;
    scrape *self = OWNER_OF(socket, scrape, socket);
    if (size < 0) { /* a request that is too long included */
        end_scrape(self);
        return;
    }
    self->size += (size_t)size;
    if (strstr(self->request, "\r\n\r\n")) {
        uv_read_stop(socket);
        compose(self);
        uv_buf_t all = uv_buf_init((char *)self->reply.head.bytes, (unsigned)self->reply.head.size);
        if (uv_write(&self->writing, socket, &all, 1, on_written) != 0) {
            end_scrape(self);
        }
    }
}

static void end_oldest(exporter *self) {
    end_scrape(OWNER_OF(self->scrapes.next, scrape, link));
}

static void on_connection(uv_stream_t *listener, int status) {
    exporter *self = OWNER_OF(listener, exporter, listener);
    if (status < 0) {
        return;
    }
    if (self->scrape_count == MOST_SCRAPES) {
        end_oldest(self);
    }
    scrape *fresh = memory_take(1, sizeof *fresh);
    fresh->owner = self;
    uv_tcp_init(listener->loop, &fresh->socket);
    chain_append(&self->scrapes, &fresh->link);
    self->scrape_count++;
    if (uv_accept(listener, (uv_stream_t *)&fresh->socket) != 0 ||
        uv_read_start((uv_stream_t *)&fresh->socket, lend_space, on_read) != 0) {
        end_scrape(fresh);
    }
}

exporter *exporter_open(uv_loop_t *loop, int listener, void (*write)(void *context, buffer *out),
                        void *context) {
    exporter *self = memory_take(1, sizeof *self);
    *self = (exporter){.write = write, .context = context};
    chain_init(&self->scrapes);
    uv_tcp_init(loop, &self->listener);
    uv_tcp_open(&self->listener, listener);
    uv_listen((uv_stream_t *)&self->listener, BACKLOG, on_connection);
    return self;
}

static void free_exporter(uv_handle_t *listener) {
    free(OWNER_OF(listener, exporter, listener));
}

void exporter_close(exporter *self) {
    while (self->scrape_count) {
        end_oldest(self);
    }
    uv_close((uv_handle_t *)&self->listener, free_exporter);
}
