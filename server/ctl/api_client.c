#include "ctl/api_client.h"

#include <stdio.h>
#include <string.h>

#include <libwebsockets.h>

#include "base/string_view.h"

#define TOKEN_FRAGMENT "#token="

enum { TIMEOUT_S = 30, READ_BYTES = 16 * 1024, MOST_ANSWER_BYTES = 64 << 20 };

static bool skip(const char **text, const char *start) {
    bool has_it = strncmp(*text, start, strlen(start)) == 0;
    *text += has_it ? strlen(start) : 0;
    return has_it;
}

bool api_server_read(api_server *self, const char *text, buffer *error) {
    self->is_secure = skip(&text, "https://");
    bool is_url = self->is_secure || skip(&text, "http://");
    buffer authority = {0};
    buffer_add(&authority, text, strcspn(text, "/?#"));
    text += authority.size;
    const char *colon = strrchr(buffer_text(&authority), ':');
    if (is_url && (!colon || strchr(colon, ']'))) {
        buffer_add_text(&authority, self->is_secure ? ":443" : ":80");
    }
    bool is_valid = endpoint_read(&self->place, buffer_text(&authority), "--admin", error);
    buffer_free(&authority);

    size_t size = strcspn(text, "?#");
    buffer_add(&self->prefix, text, size - (size && text[size - 1] == '/'));
    const char *token = strstr(text, TOKEN_FRAGMENT);
    if (token && self->token.size == 0) {
        buffer_add_text(&self->token, token + strlen(TOKEN_FRAGMENT));
    }
    return is_valid;
}

void api_server_free(api_server *self) {
    buffer_free(&self->prefix);
    buffer_free(&self->token);
}

typedef struct transfer {
    const api_server *to;
    const api_request *sent;
    buffer *body;
    unsigned status;
    bool is_complete, is_over;
    char cause[128];
} transfer;

static int add_headers(const transfer *self, struct lws *socket, uint8_t **at, size_t room) {
    buffer lines = {0};
    buffer_printf(&lines, "Authorization: Bearer %s\r\nContent-Length: %zu\r\n",
                  buffer_text(&self->to->token), strlen(self->sent->body));
    if (self->sent->key) {
        buffer_printf(&lines, "Idempotency-Key: %s\r\n", self->sent->key);
    }
    if (self->sent->body[0]) {
        buffer_add_text(&lines, "Content-Type: application/json\r\n");
        lws_client_http_body_pending(socket, 1);
        lws_callback_on_writable(socket);
    }
    bool fits = lines.size <= room;
    if (fits) {
        memcpy(*at, lines.bytes, lines.size);
        *at += lines.size;
    }
    buffer_free(&lines);
    return fits ? 0 : -1;
}

static int write_body(const transfer *self, struct lws *socket) {
    buffer padded = {0};
    buffer_extend(&padded, LWS_PRE);
    buffer_add_text(&padded, self->sent->body);
    lws_client_http_body_pending(socket, 0);
    int written =
        lws_write(socket, padded.bytes + LWS_PRE, padded.size - LWS_PRE, LWS_WRITE_HTTP_FINAL);
    buffer_free(&padded);
    return written < 0 ? -1 : 0;
}

static int read_some(struct lws *socket) {
    char bytes[LWS_PRE + READ_BYTES];
    char *at = bytes + LWS_PRE;
    int size = READ_BYTES;
    return lws_http_client_read(socket, &at, &size) < 0 ? -1 : 0;
}

static int on_event(struct lws *socket, enum lws_callback_reasons event, void *user, void *in,
                    size_t size) {
    transfer *self = user;
    switch (event) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        return add_headers(self, socket, in, size);
    case LWS_CALLBACK_CLIENT_HTTP_WRITEABLE:
        return write_body(self, socket);
    case LWS_CALLBACK_ESTABLISHED_CLIENT_HTTP:
        self->status = lws_http_client_http_response(socket);
        return 0;
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP:
        return read_some(socket);
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP_READ:
        buffer_add(self->body, in, size);
        return self->body->size > MOST_ANSWER_BYTES ? -1 : 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        snprintf(self->cause, sizeof self->cause, " (%s)", in ? (const char *)in : "it failed");
        break;
    case LWS_CALLBACK_COMPLETED_CLIENT_HTTP:
        self->is_complete = true;
        break;
    case LWS_CALLBACK_CLOSED_CLIENT_HTTP:
        break;
    default:
        return 0;
    }
    self->is_over = true;
    lws_cancel_service(lws_get_context(socket));
    return 0;
}

static void run_transfer(transfer *self, struct lws_context *context) {
    const api_server *to = self->to;
    buffer path = {0}, host = {0};
    buffer_printf(&path, "%s%s", buffer_text(&to->prefix), self->sent->path);
    bool is_v6 = strchr(to->place.host, ':') != NULL;
    buffer_printf(&host, "%s%s%s:%u", is_v6 ? "[" : "", to->place.host, is_v6 ? "]" : "",
                  to->place.port);
    bool is_running = lws_client_connect_via_info(&(struct lws_client_connect_info){
        .context = context,
        .address = to->place.host,
        .port = (int)to->place.port,
        .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (to->is_secure ? LCCSCF_USE_SSL : 0),
        .path = buffer_text(&path),
        .host = buffer_text(&host),
        .method = self->sent->method,
        .alpn = "http/1.1",
        .protocol = "api", /* without it, the library keeps the body to itself */
        .userdata = self,
    });
    while (is_running && !self->is_over) {
        is_running = lws_service(context, 0) >= 0;
    }
    buffer_free(&path);
    buffer_free(&host);
}

unsigned api_client_send(const api_server *to, const api_request *sent, buffer *body,
                         buffer *error) {
    static const struct lws_protocols PROTOCOLS[] = {{.name = "api", .callback = on_event}, {0}};
    transfer self = {to, sent, .body = body};
    lws_set_log_level(0, NULL);
    struct lws_context *context = lws_create_context(&(struct lws_context_creation_info){
        .options = to->is_secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = PROTOCOLS,
        .uid = -1,
        .gid = -1,
        .fd_limit_per_thread = 16,
        .http_proxy_address = "", /* or the token would go to $http_proxy */
        .timeout_secs = TIMEOUT_S,
        .timeout_secs_ah_idle = TIMEOUT_S,
    });
    if (context) {
        run_transfer(&self, context);
        lws_context_destroy(context);
    }
    if (!self.is_complete) {
        buffer_add_text(error, "no answer from ");
        endpoint_write_url(&to->place, to->is_secure, error);
        buffer_printf(error, "%s; is a daemon running there with --admin?", self.cause);
    }
    return self.is_complete ? self.status : 0;
}
