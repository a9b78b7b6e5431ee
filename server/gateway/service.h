/* What all of a gateway's threads share. The struct is constant while they run. */
#pragma once

#include <stdbool.h>

#include "feed/feed.h"
#include "gateway/census.h"
#include "gateway/certificate.h"
#include "gateway/gateway.h"
#include "gateway/policy.h"

typedef struct service {
    gateway_settings settings;
    policy rules;
    feed *rooms;
    census *census;
    certificate *certificate; /* NULL without TLS */
    bool writes_directly;
} service;
