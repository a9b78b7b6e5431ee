/* A file of the browser client, built into the daemon. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct asset_body {
    const uint8_t *bytes; /* NULL if there is none in this encoding */
    size_t size;
} asset_body;

/* `path` has no leading slash:
 *   assets/NAME-HASH.EXT  immutable
 *   embed.js              revalidated, by `hash`
 *   page.html             a template, never served by this name. The gateway fills in {{root}} (the
 *                         way back up to the server's root, such as "./" or "../../"), {{path}},
 *                         {{scene}}, {{room}} and {{home}}, each escaped for HTML. A section
 *                         {{#NAME}}...{{/}} stays if NAME is the scene's, or one of :front,
 *                         :missing and :no-path that is true of the page.
 *   page-LANGUAGE.html    the same in another language, such as "de" */
typedef struct asset {
    const char *path;
    const char *content_type;
    const char *hash;
    asset_body plain, gzip, brotli;
} asset;
