#include "cluster/nats/nats_connect.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <nats/nats.h>
#include <uv.h>

#include "authored/file.h"

enum { CONNECT_MS = 2000, WRITE_MS = 2000, PING_EVERY_MS = 1000, MOST_PINGS_UNANSWERED = 3 };
enum { MOST_CREDENTIALS_BYTES = 1 << 20, NS_PER_MS = 1000000 };
enum {
    LOOK_AGAIN_MS = 250,        /* for the socket: the library may have been looking the host up */
    MOST_DESCRIPTORS = 1 << 20, /* the limit can be a billion until the gateway has set it */
};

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
static void set_general_options(natsOptions *options, const nats_settings *settings) {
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

static bool set_credentials(natsOptions *options, const nats_settings *settings,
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

static bool wants_tls(const nats_settings *settings, const server_address *server) {
    return server->tls || settings->authority_file || settings->certificate_file;
}

/* The host is named outright: whether the library checks it unasked depends on how it was built.
 * The files are read at each attempt, so a renewed certificate needs no restart. */
static bool set_tls(natsOptions *options, const nats_settings *settings,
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

static bool configure(natsOptions *options, const nats_settings *settings,
                      const server_address *server, buffer *problem) {
    char url[sizeof "nats://" + sizeof server->label];
    snprintf(url, sizeof url, "nats://%s", server->label);
    natsOptions_SetURL(options, url);
    set_general_options(options, settings);
    return set_credentials(options, settings, server, problem) &&
           (!wants_tls(settings, server) || set_tls(options, settings, server, problem));
}

static connect_result explain(natsStatus status, const char *label, bool is_tls, buffer *problem) {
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
        return CONNECT_UNREACHABLE;
    } else {
        buffer_printf(problem, "cannot reach NATS at %s: %s", label,
                      status == NATS_NO_SERVER ? "the host is unknown, or nothing listens there"
                                               : error);
        return CONNECT_UNREACHABLE;
    }
    return CONNECT_REJECTED;
}

/* A time limit on one attempt to connect, for the two places where nats.c 3.4 has none. It blocks
 * for ever in a TLS handshake; and when no reply comes to its sign-in it spins, taking memory.
 * Only the end of the socket stops either, so a thread stands by to shut that down. */
typedef struct watchdog {
    unsigned port;   /* the server's */
    uv_mutex_t lock; /* over the rest */
    uv_cond_t called_off;
    bool is_called_off, has_cut;
} watchdog;

/* The library does not say which socket is its own. A viewer's could come from the same port, but
 * is not set to linger, unless it is being dropped anyway. */
static bool is_to_nats(int socket, unsigned port) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } peer = {0};
    struct linger linger = {0};
    if (getpeername(socket, &peer.any, &(socklen_t){sizeof peer}) != 0 ||
        getsockopt(socket, SOL_SOCKET, SO_LINGER, &linger, &(socklen_t){sizeof linger}) != 0) {
        return false;
    }
    bool is_v4 = peer.any.sa_family == AF_INET;
    return linger.l_onoff && (is_v4 || peer.any.sa_family == AF_INET6) &&
           ntohs(is_v4 ? peer.v4.sin_port : peer.v6.sin6_port) == port;
}

/* By way of a copy, since at any moment the number may be closed and given to a viewer. */
static bool cut(int socket, unsigned port) {
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) {
        return false;
    }
    bool is_cut = is_to_nats(copy, port) && shutdown(copy, SHUT_RDWR) == 0;
    close(copy);
    return is_cut;
}

static bool find_and_cut(unsigned port) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    for (int each = 0; each < MOST_DESCRIPTORS && (rlim_t)each < limit.rlim_cur; each++) {
        if (is_to_nats(each, port)) {
            return cut(each, port);
        }
    }
    return false;
}

static void run_watchdog(void *context) {
    watchdog *self = context;
    uv_mutex_lock(&self->lock);
    for (uint64_t wait_ms = CONNECT_MS; !self->is_called_off && !self->has_cut;) {
        if (uv_cond_timedwait(&self->called_off, &self->lock, wait_ms * NS_PER_MS) != 0) {
            self->has_cut = !self->is_called_off && find_and_cut(self->port);
            wait_ms = LOOK_AGAIN_MS;
        }
    }
    uv_mutex_unlock(&self->lock);
}

/* The process must have no other connection to NATS. */
static natsStatus connect_in_time(natsOptions *options, const server_address *server,
                                  natsConnection **made) {
    watchdog guard = {.port = server->port};
    uv_thread_t thread;
    uv_mutex_init(&guard.lock);
    uv_cond_init(&guard.called_off);
    bool is_guarded = uv_thread_create(&thread, run_watchdog, &guard) == 0;

    natsStatus status = natsConnection_Connect(made, options);

    uv_mutex_lock(&guard.lock);
    guard.is_called_off = true;
    uv_cond_signal(&guard.called_off);
    uv_mutex_unlock(&guard.lock);
    if (is_guarded) {
        uv_thread_join(&thread);
    }
    uv_cond_destroy(&guard.called_off);
    uv_mutex_destroy(&guard.lock);

    /* After a cut, the library's own error would mislead. */
    return guard.has_cut && status != NATS_OK ? NATS_TIMEOUT : status;
}

connect_result nats_connect(const nats_settings *settings, const server_address *server,
                            natsConnection **made, buffer *problem) {
    natsOptions *options = NULL;
    connect_result result = CONNECT_REJECTED;
    if (succeeds(natsOptions_Create(&options), "NATS", problem) &&
        configure(options, settings, server, problem)) {
        natsStatus status = connect_in_time(options, server, made);
        result = status == NATS_OK
                     ? CONNECT_OK
                     : explain(status, server->label, wants_tls(settings, server), problem);
    }
    natsOptions_Destroy(options);
    return result;
}
