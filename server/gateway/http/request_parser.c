#include "gateway/http/request_parser.h"

#include <string.h>
#include <strings.h>

static const char *const HEADER_NAMES[HEADER_COUNT] = {
    [HEADER_ACCEPT_ENCODING] = "Accept-Encoding",
    [HEADER_ACCEPT_LANGUAGE] = "Accept-Language",
    [HEADER_AUTHORIZATION] = "Authorization",
    [HEADER_CONTENT_TYPE] = "Content-Type",
    [HEADER_EXPECT] = "Expect",
    [HEADER_FORWARDED_FOR] = "X-Forwarded-For",
    [HEADER_HOST] = "Host",
    [HEADER_IDEMPOTENCY_KEY] = "Idempotency-Key",
    [HEADER_IF_NONE_MATCH] = "If-None-Match",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_ROOT] = "Meadow-Root",
    [HEADER_SUBPROTOCOLS] = "Sec-WebSocket-Protocol",
    [HEADER_UPGRADE] = "Upgrade",
    [HEADER_WEBSOCKET_KEY] = "Sec-WebSocket-Key",
    [HEADER_WEBSOCKET_VERSION] = "Sec-WebSocket-Version",
};

enum { GO_ON = 0, STOP = -1 };

static int on_url(http_parser *parser, const char *text, size_t size) {
    request_parser *self = parser->data;
    buffer_add(&self->target, text, size);
    return GO_ON;
}

static int on_header_field(http_parser *parser, const char *text, size_t size) {
    request_parser *self = parser->data;
    if (self->has_head) { /* trailers, which must not pass for headers */
        return GO_ON;
    }
    if (self->is_in_value) {
        self->is_in_value = false;
        buffer_clear(&self->name);
    }
    buffer_add(&self->name, text, size);
    return GO_ON;
}

static buffer *find_header(request_parser *self, const char *name) {
    for (size_t i = 0; i < HEADER_COUNT; i++) {
        if (strcasecmp(name, HEADER_NAMES[i]) == 0) {
            return &self->headers[i];
        }
    }
    return NULL;
}

static int on_header_value(http_parser *parser, const char *text, size_t size) {
    request_parser *self = parser->data;
    if (self->has_head) {
        return GO_ON;
    }
    if (!self->is_in_value) {
        self->is_in_value = true;
        self->value = find_header(self, buffer_text(&self->name));
        if (self->value && self->value->size) {
            buffer_add_text(self->value, ",");
        }
    }
    if (self->value) {
        buffer_add(self->value, text, size);
    }
    return GO_ON;
}

static int on_headers_complete(http_parser *parser) {
    request_parser *self = parser->data;
    self->has_head = true;
    if ((parser->flags & F_CONTENTLENGTH) && parser->content_length > self->most_body_bytes) {
        request_parser_fail(self, REASON_BODY_TOO_BIG);
        return STOP;
    }
    return GO_ON;
}

static int on_body(http_parser *parser, const char *bytes, size_t size) {
    request_parser *self = parser->data;
    if (size > self->most_body_bytes - self->body.size) {
        request_parser_fail(self, REASON_BODY_TOO_BIG);
        return STOP;
    }
    buffer_add(&self->body, bytes, size);
    return GO_ON;
}

static int on_message_complete(http_parser *parser) {
    request_parser *self = parser->data;
    self->is_done = true;
    http_parser_pause(parser, 1); /* what follows belongs to the next request */
    return GO_ON;
}

void request_parser_init(request_parser *self, size_t most_body_bytes) {
    *self = (request_parser){.most_body_bytes = most_body_bytes, .parser.data = self};
    http_parser_init(&self->parser, HTTP_REQUEST);
}

void request_parser_free(request_parser *self) {
    buffer_free(&self->target);
    buffer_free(&self->name);
    buffer_free(&self->body);
    for (size_t i = 0; i < HEADER_COUNT; i++) {
        buffer_free(&self->headers[i]);
    }
}

void request_parser_fail(request_parser *self, reason why) {
    self->fault = why;
    self->is_done = true;
}

static size_t parse(request_parser *self, const char *bytes, size_t size) {
    static const http_parser_settings CALLBACKS = {
        .on_url = on_url,
        .on_header_field = on_header_field,
        .on_header_value = on_header_value,
        .on_headers_complete = on_headers_complete,
        .on_body = on_body,
        .on_message_complete = on_message_complete,
    };
    size_t taken = http_parser_execute(&self->parser, &CALLBACKS, bytes, size);
    enum http_errno error = HTTP_PARSER_ERRNO(&self->parser);
    if (!self->is_done && (error != HPE_OK || taken < size)) {
        request_parser_fail(self, error == HPE_INVALID_METHOD ? REASON_METHOD_NOT_ALLOWED
                                                              : REASON_BAD_REQUEST);
    }
    return taken;
}

size_t request_parser_add(request_parser *self, const char *bytes, size_t size) {
    size_t taken = 0;
    while (taken < size && !self->is_done) {
        if (self->has_head) {
            taken += parse(self, bytes + taken, size - taken);
        } else if (self->head_size < REQUEST_MOST_HEAD_BYTES) {
            size_t room = REQUEST_MOST_HEAD_BYTES - self->head_size;
            size_t part = parse(self, bytes + taken, size - taken < room ? size - taken : room);
            self->head_size += part;
            taken += part;
        } else {
            request_parser_fail(self, REASON_HEADERS_TOO_BIG);
        }
    }
    return taken;
}

bool request_parser_awaits_continue(const request_parser *self) {
    return self->has_head && !self->is_done &&
           strcasecmp(buffer_text(&self->headers[HEADER_EXPECT]), "100-continue") == 0;
}

/* Ends one part of the target with a NUL, where the character that followed it was. */
static const char *cut_part(buffer *target, const struct http_parser_url *parts, int part) {
    if (!(parts->field_set & (1 << part))) {
        return "";
    }
    char *text = (char *)target->bytes + parts->field_data[part].off;
    text[parts->field_data[part].len] = '\0';
    return text;
}

/* A target such as http://host/path stands in for the Host header (RFC 9112, 3.2.2). */
static void take_host(request_parser *self, const struct http_parser_url *parts) {
    const char *authority = strstr(buffer_text(&self->target), "//");
    if ((parts->field_set & (1 << UF_SCHEMA)) && authority) {
        authority += strlen("//");
        buffer_clear(&self->headers[HEADER_HOST]);
        buffer_add(&self->headers[HEADER_HOST], authority, strcspn(authority, "/?#"));
    }
}

static const char *without_end_blanks(buffer *value) {
    while (value->size && strchr(" \t", value->bytes[value->size - 1])) {
        value->bytes[--value->size] = '\0';
    }
    return value->size ? buffer_text(value) : NULL;
}

static request_method method_of(const http_parser *parser) {
    static const request_method KNOWN[] = {
        [HTTP_GET] = METHOD_GET, [HTTP_HEAD] = METHOD_HEAD,     [HTTP_POST] = METHOD_POST,
        [HTTP_PUT] = METHOD_PUT, [HTTP_DELETE] = METHOD_DELETE, [HTTP_OPTIONS] = METHOD_OPTIONS,
    };
    return parser->method < sizeof KNOWN / sizeof *KNOWN ? KNOWN[parser->method] : METHOD_OTHER;
}

request request_parser_finish(request_parser *self) {
    const http_parser *parser = &self->parser;
    request req = {.fault = self->fault,
                   .method = self->target.size ? method_of(parser) : METHOD_OTHER,
                   .path = "",
                   .query = "",
                   .body = {buffer_text(&self->body), self->body.size},
                   .asks_upgrade = parser->upgrade};
    struct http_parser_url parts = {0};
    if (http_parser_parse_url(buffer_text(&self->target), self->target.size,
                              parser->method == HTTP_CONNECT, &parts) == 0) {
        take_host(self, &parts);
        req.path = cut_part(&self->target, &parts, UF_PATH);
        req.query = cut_part(&self->target, &parts, UF_QUERY);
    } else if (req.fault == REASON_NONE) {
        req.fault = REASON_BAD_REQUEST;
    }
    if (req.fault == REASON_NONE && parser->http_major > 1) {
        req.fault = REASON_BAD_REQUEST;
    }
    for (size_t i = 0; i < HEADER_COUNT; i++) {
        req.headers[i] = without_end_blanks(&self->headers[i]);
    }

    /* After an upgrade that is not granted, the client may already be sending another protocol. */
    req.keeps_alive = req.fault == REASON_NONE && parser->http_minor == 1 &&
                      http_should_keep_alive(parser) && !parser->upgrade &&
                      !req.headers[HEADER_UPGRADE];
    return req;
}
