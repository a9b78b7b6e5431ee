#include "gateway/http/response.h"

#include <string.h>
#include <sys/socket.h>
#include <time.h>

#include <http_parser.h>

static const char *headers_for(reason why) {
    unsigned status = reason_describe(why)->http_status;
    switch (why) {
    case REASON_BAD_HANDSHAKE:
        return "Sec-WebSocket-Version: 13\r\n";
    case REASON_METHOD_NOT_ALLOWED:
        return "Allow: GET, HEAD\r\n";
    case REASON_UPGRADE_REQUIRED:
        return "Upgrade: websocket\r\n";
    default:
        return status == 429 || status == 503 ? "Retry-After: 5\r\n" : "";
    }
}

void response_free(response *self) {
    buffer_free(&self->head);
    shared_buffer_drop(self->held);
    *self = (response){0};
}

void response_begin(response *self, unsigned status) {
    self->status = status;
}

void response_end(response *self, const char *content_type, size_t content_length) {
    buffer_printf(&self->head, "Content-Type: %s\r\nContent-Length: %zu\r\n", content_type,
                  content_length);
}

void response_end_with_text(response *self, const char *content_type, const char *text) {
    self->held = shared_buffer_make(text, strlen(text));
    self->body = self->held->bytes;
    self->body_size = self->held->size;
    buffer_add_text(&self->head, "Cache-Control: no-cache\r\n");
    response_end(self, content_type, self->body_size);
}

void response_begin_refusal(response *self, reason why) {
    const reason_facts *facts = reason_describe(why);
    response_begin(self, facts->http_status);
    buffer_printf(&self->head,
                  "%s" REASON_HEADER ": %s\r\nAccess-Control-Allow-Origin: *\r\n"
                  "Access-Control-Expose-Headers: " REASON_HEADER "\r\n",
                  headers_for(why), facts->name);
}

void response_refuse(response *self, reason why) {
    const reason_facts *facts = reason_describe(why);
    buffer text = {0};
    buffer_printf(&text, "%s: %s\n", facts->name, facts->meaning);
    response_begin_refusal(self, why);
    response_end_with_text(self, "text/plain; charset=utf-8", buffer_text(&text));
    buffer_free(&text);
}

void response_write_head(const response *self, unsigned idle_s, buffer *out) {
    char date[sizeof "Thu, 01 Jan 1970 00:00:00 GMT"] = "";
    struct tm parts;
    time_t now = time(NULL);
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&now, &parts));
    buffer_printf(out, "HTTP/1.1 %u %s\r\nDate: %s\r\nX-Content-Type-Options: nosniff\r\n",
                  self->status, http_status_str(self->status), date);
    if (idle_s) {
        buffer_printf(out, "Keep-Alive: timeout=%u\r\n", idle_s);
    } else {
        buffer_add_text(out, "Connection: close\r\n");
    }
    buffer_add(out, self->head.bytes, self->head.size);
    buffer_add_text(out, "\r\n");
}

void response_send_refusal(int socket, reason why) {
    /* Closing on an unread request would send a reset, which can overtake the answer. */
    char unread[4096];
    recv(socket, unread, sizeof unread, MSG_DONTWAIT);
    response refusal = {0};
    buffer whole = {0};
    response_refuse(&refusal, why);
    response_write_head(&refusal, 0, &whole);
    buffer_add(&whole, refusal.body, refusal.body_size);
    send(socket, whole.bytes, whole.size, MSG_DONTWAIT);
    buffer_free(&whole);
    response_free(&refusal);
}
