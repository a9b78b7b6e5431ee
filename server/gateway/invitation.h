/* How a phone on the home network finds the daemon. */
#pragma once

#include "base/buffer.h"
#include "gateway/endpoint.h"

/* `bound`, with this machine's likeliest address in place of "all interfaces". */
endpoint invitation_endpoint(const endpoint *bound);

/* Appends the address and its QR code, for a terminal. */
void invitation_write(const endpoint *reachable, buffer *out);
