/* Reads the Accept-Language header. */
#pragma once

#include <stdbool.h>

#include "base/string_view.h"

typedef struct language_wish {
    char language[4]; /* two or three small letters, without any region or script; or "*" */
    unsigned weight;  /* from 1 to 1000 */
} language_wish;

/* Cuts the next wish off `rest`, passing over any that is malformed or has no weight. False if
 * there are no more. */
bool accept_language_take(string_view *rest, language_wish *out);
