/* The HTTP part of a connection's life: one request, and then an answer or a seat. */
#pragma once

#include <stdbool.h>

#include "gateway/connection.h"

/* A request asks to change protocol. If this returns false, go on as if it had not asked. */
bool exchange_allows_upgrade(connection *self, const char *protocol);

/* The library has sent its half of the handshake. */
void exchange_seat(connection *self);

/* These two return false when the connection should close, the answer being out. */
bool exchange_answer(connection *self);
bool exchange_continue(connection *self);
