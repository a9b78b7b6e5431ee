/* Puts one request together from its bytes, within limits. http-parser does the parsing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <http_parser.h>

#include "base/buffer.h"
#include "gateway/http/request.h"

typedef struct request_parser {
    http_parser parser;
    size_t most_body_bytes;
    size_t head_size; /* so far */
    bool has_head, is_done;
    reason fault;

    buffer target, name, body;
    buffer headers[HEADER_COUNT];
    buffer *value; /* where the header that is being read goes; NULL if it is not kept */
    bool is_in_value;
} request_parser;

/* It must not move afterwards. */
void request_parser_init(request_parser *self, size_t most_body_bytes);
void request_parser_free(request_parser *self);

/* Returns how many bytes it took: all of them, unless it is now done. */
size_t request_parser_add(request_parser *self, const char *bytes, size_t size);

/* Makes it done, with this fault. */
void request_parser_fail(request_parser *self, reason why);

/* Whether the client has sent its headers, and awaits "100 Continue" before its body. */
bool request_parser_awaits_continue(const request_parser *self);

/* Call once, when it is done. The request's strings are the parser's. */
request request_parser_finish(request_parser *self);
