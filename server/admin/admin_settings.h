/* What the operator can set in the admin listener. */
#pragma once

#include <stdbool.h>

#include "authored/options.h"
#include "base/buffer.h"

enum { ADMIN_MOST_CLIENTS = 128 };

/* All borrowed. Any of the texts may be NULL. */
typedef struct admin_settings {
    const char *listen;         /* HOST:PORT */
    const char *default_listen; /* without `listen`; if its port is taken, a free one is picked */
    const char *token, *token_file; /* with neither, a token is made */
    text_list hosts;                /* the other names that it may be called by */
    const char *site;               /* where visitors reach the daemon, if not where it listens */
} admin_settings;

bool admin_settings_are_on(const admin_settings *self);

/* Without touching a socket or a file. Appends what is wrong to `error`. */
bool admin_settings_check(const admin_settings *self, buffer *error);
