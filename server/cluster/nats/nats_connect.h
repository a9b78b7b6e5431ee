/* One attempt to connect to one NATS server, with credentials and TLS. It blocks. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "cluster/nats/server_list.h"
#include "log/logger.h"

/* Any text but `urls` may be NULL. */
typedef struct nats_settings {
    const char *urls;
    const char *token;
    const char *credentials_file;
    const char *authority_file, *certificate_file, *key_file;
    const logger *log;
} nats_settings;

typedef enum connect_result {
    CONNECT_OK,
    CONNECT_UNREACHABLE,
    CONNECT_REJECTED, /* by the server, by its certificate, or by a file of ours */
} connect_result;

/* The library's own name for natsConnection, so that its header stays out of this one. */
struct __natsConnection;

/* On failure appends why to `problem`, which never holds a secret. */
connect_result nats_connect(const nats_settings *settings, const server_address *server,
                            struct __natsConnection **made, buffer *problem);
