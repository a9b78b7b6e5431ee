/* Whom the operator trusts, exempts and lets in. Constant once read, so any thread may use it. */
#pragma once

#include <stdbool.h>

#include "gateway/gateway.h"
#include "gateway/ip.h"

typedef struct policy {
    ip_set proxies;
    ip_set exempt;
    phrase *origins; /* these point into the settings */
    size_t origin_count;
} policy;

/* On failure appends why to `error`. Free the policy either way. */
bool policy_read(policy *self, const gateway_settings *settings, buffer *error);
void policy_free(policy *self);

/* `origin` and `host` are the request's headers, or NULL. Our own page is always allowed, and so is
 * a client that sends no origin: it is no browser, and could have sent any. */
bool policy_allows_origin(const policy *self, const char *origin, const char *host);
