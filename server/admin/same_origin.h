/* Keeps other sites' pages from using the owner's browser to reach the admin listener. */
#pragma once

#include <stdbool.h>

#include "admin/api_error.h"
#include "authored/options.h"
#include "gateway/http/request.h"

/* A site can point its own name at this machine, and its pages are then of our origin (DNS
 * rebinding). So Host must be an IP address, localhost, `own_host` or one of `other_hosts`, whose
 * items may have commas. Origin, if there is one, must be that same host and port. */
bool same_origin_check(const request *req, const char *own_host, const text_list *other_hosts,
                       api_error *error);
