/* The calls about viewers, which go to every node's gateway. Each ends its exchange in time. */
#pragma once

#include "admin/exchange.h"

void viewer_calls_list(exchange *call);

/* A ban has three steps: find the viewer's address, tell every node, and take back the marks of the
 * planters that they name. If any fails, the whole may be sent again. */
void viewer_calls_send_away(exchange *call);

void viewer_calls_lift_bans(exchange *call);
