/* WebSocket frames as a server sends them (RFC 6455, section 5.2). They carry no mask, so one frame
 * suits every viewer, and several can go in one write. libwebsockets would frame each again. */
#pragma once

#include <stddef.h>

#include "base/buffer.h"
#include "protocol/message.h"
#include "protocol/reason.h"

void websocket_add_message(buffer *out, message_form form, const void *bytes, size_t size);
void websocket_add_ping(buffer *out);

/* The text is the reason's name, a colon and `detail`; NULL stands for the reason's meaning. */
void websocket_add_close(buffer *out, reason why, const char *detail);
