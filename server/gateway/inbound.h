/* What a viewer sends, on its way from the socket to the room. Whatever is wrong with it closes
 * that viewer alone. */
#pragma once

#include <stdbool.h>

#include "gateway/connection.h"

void inbound_piece(connection *from, piece next, bool is_binary);
void inbound_pong(connection *from);
