/* The address at which a phone on the local network reaches the daemon, and its QR code. */
#pragma once

#include "base/buffer.h"
#include "gateway/net/endpoint.h"

/* `bound`, with this machine's likeliest address in place of "all interfaces". */
endpoint lan_address_find(const endpoint *bound);

/* Appends the address and its QR code, for a terminal. */
void lan_address_write(const endpoint *reachable, buffer *out);
