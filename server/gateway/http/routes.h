/* The public listener's answers to plain HTTP, by path. */
#pragma once

#include "feed/feed.h"
#include "gateway/config/settings.h"
#include "gateway/http/request.h"
#include "gateway/http/response.h"

typedef struct routes {
    const gateway_settings *settings;
    feed *rooms;
} routes;

/* Fills an empty response. Returns why the request was refused, if it was. */
reason routes_answer(const routes *self, const request *req, response *out);
