/* The API's routes, and a request read by them. protocol/openapi.json describes the same. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "admin/api_error.h"
#include "base/buffer.h"
#include "feed/control.h"
#include "gateway/http/request.h"

enum { API_MOST_BODY_BYTES = 4096 };

typedef enum api_action {
    API_DESCRIBE,
    API_READ_METRICS,
    API_LIST_SCENES,
    API_SET_WEATHER,
    API_LIST_ROOMS,
    API_READ_STATE,
    API_RESET,
    API_FIRE_CUE,
    API_SET_VALUE,
    API_CLEAR_GARDEN,
    API_LIST_VIEWERS,
    API_SEND_AWAY,
    API_LIFT_BANS,
} api_action;

/* All of it has been checked. What a route does not take is zero. */
typedef struct api_call {
    api_action action;
    control_command command; /* for rooms and weather, whole; for viewers, its `address` */
    uint32_t viewer;         /* the one to send away, or the one that a list begins after */
    unsigned ban_s;
} api_call;

/* `path` is the request's, normalized. */
bool api_call_read(api_call *self, const request *req, const char *path, api_error *error);

/* Appends the methods that `path` takes, as an Allow header has them. */
void api_call_write_methods(const char *path, buffer *out);
