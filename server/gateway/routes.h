/* What each address answers to plain HTTP. */
#pragma once

#include "gateway/request.h"
#include "gateway/response.h"
#include "gateway/service.h"

/* Fills an empty response. Returns why the request was refused, if it was. */
reason routes_answer(const service *shared, const request *asked, response *out);
