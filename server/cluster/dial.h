/* One attempt to connect to one NATS server, with credentials and TLS. It blocks. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "cluster/servers.h"
#include "log/logger.h"

/* Any text but `urls` may be NULL. */
typedef struct dial_settings {
    const char *urls;
    const char *token;
    const char *credentials_file;
    const char *authority_file, *certificate_file, *key_file;
    const logger *log;
} dial_settings;

typedef enum dial_result {
    DIAL_CONNECTED,
    DIAL_UNREACHABLE,
    DIAL_REJECTED, /* by the server, by its certificate, or by a file of ours */
} dial_result;

/* The library's own name for natsConnection, so that its header stays out of this one. */
struct __natsConnection;

/* On failure appends why to `problem`, which never holds a secret. */
dial_result dial(const dial_settings *settings, const server_address *server,
                 struct __natsConnection **made, buffer *problem);
