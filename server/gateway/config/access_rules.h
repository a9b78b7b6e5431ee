/* Trusted proxies, addresses exempt from limits, and allowed origins. Constant once read, so any
 * thread may use it. */
#pragma once

#include <stdbool.h>

#include "gateway/config/settings.h"
#include "gateway/net/ip.h"

typedef struct access_rules {
    ip_set proxies;
    ip_set exempt;
    string_view *origins; /* these point into the settings */
    size_t origin_count;
} access_rules;

/* On failure appends why to `error`. Free the rules either way. */
bool access_rules_read(access_rules *self, const gateway_settings *settings, buffer *error);
void access_rules_free(access_rules *self);

/* `origin` and `host` are the request's headers, or NULL. Our own page is always allowed, and so is
 * a client that sends no origin: it is no browser, and could have sent any. */
bool access_rules_allows_origin(const access_rules *self, const char *origin, const char *host);
