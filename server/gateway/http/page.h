/* The daemon's own page, from its template. Every value goes in as text. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "gateway/config/asset.h"

typedef struct page {
    const char *path; /* the request's, as it was sent; "" if it could not be read */
    const char *root; /* where a proxy says that it serves us, such as "/meadow/"; may be NULL */
    const char *scene, *room, *home;
    bool is_missing; /* else it is the front page */
} page;

void page_write(const page *self, asset_body template, buffer *out);
