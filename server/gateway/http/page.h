/* The daemon's own page, from its template. */
#pragma once

#include "base/buffer.h"
#include "gateway/config/asset.h"

typedef struct page {
    const char *path; /* the request's, from which {{root}} is worked out */
    const char *scene, *room, *home;
} page;

void page_write(const page *self, asset_body template, buffer *out);
