/* The public listener's answers to plain HTTP, by path. */
#pragma once

#include "feed/feed.h"
#include "gateway/http/admission.h"
#include "gateway/http/request.h"
#include "gateway/http/response.h"

typedef struct routes {
    admission admission;
    feed *rooms;
} routes;

/* Fills an empty response, for any request at all. Returns why it was refused, if it was. */
reason routes_answer(const routes *self, const request *req, const permit *held, response *out);
