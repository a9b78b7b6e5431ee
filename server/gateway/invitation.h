/* How a phone on the home network finds the daemon. */
#pragma once

#include "gateway/endpoint.h"
#include "protocol/buffer.h"

/* `bound`, with this machine's likeliest address in place of "all interfaces". */
endpoint invitation_endpoint(const endpoint *bound);

/* Appends the address and its QR code, for a terminal. */
void invitation_write(const endpoint *reachable, buffer *out);
