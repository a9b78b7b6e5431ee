#include "cluster/dial.h"

#include <stdio.h>
#include <string.h>

#include <nats/nats.h>

#include "authored/file.h"
#include "cluster/watchdog.h"

enum { CONNECT_MS = 2000, WRITE_MS = 2000, PING_EVERY_MS = 1000, MOST_PINGS_UNANSWERED = 3 };
enum { MOST_CREDENTIALS_BYTES = 1 << 20 };

/* The library's last error on this thread, less the "(file:line): " that it starts with. */
static const char *last_error(natsStatus status) {
    const char *text = nats_GetLastError(NULL);
    const char *after_place = text ? strstr(text, "): ") : NULL;
    return after_place ? after_place + strlen("): ") : natsStatus_GetText(status);
}

static void on_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                     void *log) {
    (void)connection;
    (void)subscription;
    logger_write(log, LEVEL_WARNING, "NATS: %s", natsStatus_GetText(status));
}

/* Plain options fail only for want of memory. */
static void set_manners(natsOptions *options, const dial_settings *settings) {
    natsOptions_SetName(options, "meadowd");
    natsOptions_SetTimeout(options, CONNECT_MS);
    natsOptions_SetWriteDeadline(options, WRITE_MS);
    natsOptions_SetPingInterval(options, PING_EVERY_MS);
    natsOptions_SetMaxPingsOut(options, MOST_PINGS_UNANSWERED);
    natsOptions_SetErrorHandler(options, on_error, (void *)settings->log);
    natsOptions_SetNoEcho(options, true);

    /* Its own reconnection would save up stale frames and renewals, and send them later. */
    natsOptions_SetAllowReconnect(options, false);

    /* One thread delivers all messages, in order; otherwise each subscription gets its own. */
    natsOptions_UseGlobalMessageDelivery(options, true);
}

/* The library would send the server the first line of any file at all, as our JWT. */
static bool check_credentials_file(const char *path, buffer *problem) {
    buffer text = {0};
    problems found = {0};
    bool is_read = file_read(path, MOST_CREDENTIALS_BYTES, &text, &found);
    bool is_good = is_read && strstr(buffer_text(&text), "NATS USER JWT") &&
                   strstr(buffer_text(&text), "NKEY SEED");
    if (!is_good) {
        buffer_printf(problem, "--nats-creds: %s: %s", path,
                      is_read ? "it does not hold a user's JWT and seed" : found.items[0].text);
    }
    problems_free(&found);
    buffer_free(&text);
    return is_good;
}

/* The library puts these between quotes in its JSON as they are. The text lasts as `out` does. */
static const char *escaped(const char *text, buffer *out) {
    buffer_add_json_string(out, text);
    out->bytes[out->size - 1] = 0;
    return (const char *)out->bytes + 1;
}

static bool set_credentials(natsOptions *options, const dial_settings *settings,
                            const server_address *server, buffer *problem) {
    if (settings->credentials_file) {
        natsOptions_SetUserCredentialsFromFiles(options, settings->credentials_file, NULL);
        return check_credentials_file(settings->credentials_file, problem);
    }
    const char *token = server->user[0] ? server->user : settings->token;
    buffer name = {0};
    buffer secret = {0};
    if (server->password[0]) {
        natsOptions_SetUserInfo(options, escaped(server->user, &name),
                                escaped(server->password, &secret));
    } else if (token) {
        natsOptions_SetToken(options, escaped(token, &secret));
    }
    buffer_free(&name);
    buffer_free(&secret);
    return true;
}

static bool succeeds(natsStatus status, const char *what, buffer *problem) {
    if (status != NATS_OK) {
        buffer_printf(problem, "%s: %s", what, last_error(status));
    }
    return status == NATS_OK;
}

static bool wants_tls(const dial_settings *settings, const server_address *server) {
    return server->tls || settings->authority_file || settings->certificate_file;
}

/* The host is named outright: whether the library checks it unasked depends on how it was built.
 * The files are read at each attempt, so a renewed certificate needs no restart. */
static bool set_tls(natsOptions *options, const dial_settings *settings,
                    const server_address *server, buffer *problem) {
    const char *authority = settings->authority_file;
    const char *certificate = settings->certificate_file;
    natsStatus status = natsOptions_SetExpectedHostname(options, server->host);
    if (!succeeds(status == NATS_OK ? natsOptions_SetSecure(options, true) : status, "TLS",
                  problem)) {
        return false;
    }
    status = authority ? natsOptions_LoadCATrustedCertificates(options, authority) : NATS_OK;
    if (!succeeds(status, "--nats-ca", problem)) {
        return false;
    }
    return !certificate ||
           succeeds(natsOptions_LoadCertificatesChain(options, certificate, settings->key_file),
                    "--nats-cert and --nats-key", problem);
}

static bool configure(natsOptions *options, const dial_settings *settings,
                      const server_address *server, buffer *problem) {
    char url[sizeof "nats://" + sizeof server->label];
    snprintf(url, sizeof url, "nats://%s", server->label);
    natsOptions_SetURL(options, url);
    set_manners(options, settings);
    return set_credentials(options, settings, server, problem) &&
           (!wants_tls(settings, server) || set_tls(options, settings, server, problem));
}

static dial_result explain(natsStatus status, const char *label, bool is_tls, buffer *problem) {
    const char *error = status == NATS_TIMEOUT ? "" : last_error(status);
    if (status == NATS_CONNECTION_AUTH_FAILED) {
        buffer_printf(problem, "NATS at %s rejects our credentials: %s", label, error);
    } else if (status == NATS_SECURE_CONNECTION_WANTED) {
        buffer_printf(problem, "NATS at %s does not offer TLS", label);
    } else if (status == NATS_SSL_ERROR || strstr(error, "SSL_")) {
        buffer_printf(problem, "TLS with NATS at %s fails: %s", label, error);
    } else if (is_tls && (status == NATS_CONNECTION_CLOSED || strstr(error, "Expected 'PONG'"))) {
        /* Under TLS 1.3 the server judges our certificate after the handshake seems to be over. */
        buffer_printf(problem, "TLS with NATS at %s fails: it hangs up; see --nats-cert", label);
    } else if (status == NATS_PROTOCOL_ERROR || status == NATS_TIMEOUT) {
        buffer_printf(problem, "cannot reach NATS at %s: no answer, or not that of a NATS server",
                      label);
        return DIAL_UNREACHABLE;
    } else {
        buffer_printf(problem, "cannot reach NATS at %s: %s", label,
                      status == NATS_NO_SERVER ? "the host is unknown, or nothing listens there"
                                               : error);
        return DIAL_UNREACHABLE;
    }
    return DIAL_REJECTED;
}

static natsStatus connect_in_time(natsOptions *options, const server_address *server,
                                  natsConnection **made) {
    watchdog guard;
    watchdog_start(&guard, server->port, CONNECT_MS);
    natsStatus status = natsConnection_Connect(made, options);
    if (watchdog_stop(&guard) && status != NATS_OK) {
        return NATS_TIMEOUT; /* whatever the library made of the cut */
    }
    return status;
}

dial_result dial(const dial_settings *settings, const server_address *server, natsConnection **made,
                 buffer *problem) {
    natsOptions *options = NULL;
    dial_result result = DIAL_REJECTED;
    if (succeeds(natsOptions_Create(&options), "NATS", problem) &&
        configure(options, settings, server, problem)) {
        natsStatus status = connect_in_time(options, server, made);
        result = status == NATS_OK
                     ? DIAL_CONNECTED
                     : explain(status, server->label, wants_tls(settings, server), problem);
    }
    natsOptions_Destroy(options);
    return result;
}
