#include "gateway/http/response.h"

#include <string.h>
#include <sys/socket.h>

#include <http_parser.h>

static const char *headers_for(unsigned status) {
    switch (status) {
    case 400:
        return "Sec-WebSocket-Version: 13\r\n";
    case 405:
        return "Allow: GET, HEAD\r\n";
    case 426:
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
    buffer_printf(&self->head,
                  "HTTP/1.1 %u %s\r\nConnection: close\r\nX-Content-Type-Options: nosniff\r\n%s",
                  status, http_status_str(status), headers_for(status));
}

void response_end(response *self, const char *content_type, size_t content_length) {
    buffer_printf(&self->head, "Content-Type: %s\r\nContent-Length: %zu\r\n\r\n", content_type,
                  content_length);
}

void response_end_with_text(response *self, const char *content_type, const char *text) {
    buffer_add_text(&self->head, "Cache-Control: no-cache\r\n");
    response_end(self, content_type, strlen(text));
    buffer_add_text(&self->head, text);
}

void response_refuse(response *self, reason why) {
    const reason_facts *facts = reason_describe(why);
    buffer text = {0};
    buffer_printf(&text, "%s: %s\n", facts->name, facts->meaning);
    response_begin(self, facts->http_status);
    buffer_printf(&self->head, REASON_HEADER ": %s\r\n", facts->name);
    response_end_with_text(self, "text/plain; charset=utf-8", buffer_text(&text));
    buffer_free(&text);
}

void response_send_refusal(int socket, reason why) {
    /* Closing on an unread request would send a reset, which can overtake the answer. */
    char unread[4096];
    recv(socket, unread, sizeof unread, MSG_DONTWAIT);
    response refusal = {0};
    response_refuse(&refusal, why);
    send(socket, refusal.head.bytes, refusal.head.size, MSG_DONTWAIT);
    response_free(&refusal);
}

void response_drop_body(response *self) {
    const char *head = buffer_text(&self->head);
    self->head.size = (size_t)(strstr(head, "\r\n\r\n") - head) + strlen("\r\n\r\n");
    self->body_size = 0;
}
