/* The browser client, built into the daemon. build.js generates the table. */
#pragma once

#include <stddef.h>

#include "gateway/config/asset.h"

/* Every file of the client. The table is constant, and lasts as long as the program. */
const asset *web_assets(size_t *count);

/* Likewise, the files of the admin listener. */
const asset *console_assets(size_t *count);
