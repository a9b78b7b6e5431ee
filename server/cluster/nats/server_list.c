#include "cluster/nats/server_list.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum { DEFAULT_PORT = 4222, MOST_PORT = 65535 };

static const char HOST_CHARACTERS[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.-_";

/* Undoes %XX. A percent sign that starts no such escape stands for itself. */
static bool read_secret(char out[SERVER_SECRET_SIZE], const char *text) {
    size_t size = 0;
    for (; *text && size + 1 < SERVER_SECRET_SIZE; size++) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) &&
            isxdigit((unsigned char)text[2])) {
            out[size] = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 3;
        } else {
            out[size] = *text++;
        }
    }
    out[size] = 0;
    return !*text;
}

static const char *read_credentials(server_address *self, char *text) {
    char *colon = strchr(text, ':');
    if (colon) {
        *colon = 0;
    }
    if (!read_secret(self->user, text) || !read_secret(self->password, colon ? colon + 1 : "")) {
        return "its user or password is too long";
    }
    return self->user[0] ? NULL : "it has no user or token before the @";
}

static const char *read_host(server_address *self, const char *text) {
    bool bracketed = text[0] == '[';
    text += bracketed;
    size_t size = strspn(text, bracketed ? "0123456789abcdefABCDEF:." : HOST_CHARACTERS);
    if (size == 0 || size >= SERVER_HOST_SIZE || (bracketed && text[size] != ']')) {
        return "its host is missing or is no host's name";
    }
    memcpy(self->host, text, size);

    const char *rest = text + size + bracketed;
    unsigned long port = DEFAULT_PORT;
    if (rest[0] == ':') {
        port = strtoul(rest + 1, NULL, 10);
        rest += 1 + strspn(rest + 1, "0123456789");
        if (port == 0 || port > MOST_PORT || !isdigit((unsigned char)rest[-1])) {
            return "its port is not a number from 1 to 65535";
        }
    }
    if (rest[0] && strcmp(rest, "/") != 0) {
        return "something follows its host and port";
    }
    self->port = (unsigned)port;
    snprintf(self->label, sizeof self->label, "%s%.*s%s:%u", bracketed ? "[" : "", (int)size, text,
             bracketed ? "]" : "", self->port);
    return NULL;
}

static const char *read_server(server_address *self, char *text, bool is_one_of_several) {
    text += strspn(text, " ");
    char *after_scheme = strstr(text, "://");
    self->tls = strncasecmp(text, "tls://", strlen("tls://")) == 0;
    if (after_scheme && !self->tls && strncasecmp(text, "nats://", strlen("nats://")) != 0) {
        return "it starts with neither nats:// nor tls://";
    }
    /* Otherwise the halves of a password with a comma could pass for hosts, and be logged. */
    if (!after_scheme && is_one_of_several) {
        return "each URL of a list needs its nats:// or tls://, and a comma in a password is %2C";
    }
    text = after_scheme ? after_scheme + strlen("://") : text;

    char *at = strrchr(text, '@');
    if (!at) {
        return read_host(self, text);
    }
    *at = 0;
    const char *problem = read_credentials(self, text);
    return problem ? problem : read_host(self, at + 1);
}

const char *server_list_read(server_list *self, const char *urls) {
    memset(self, 0, sizeof *self);
    char *copy = memory_copy_text(urls);
    const char *problem = NULL;
    for (char *each = copy; each && !problem;) {
        char *comma = strchr(each, ',');
        if (comma) {
            *comma = 0;
        }
        problem = self->count == SERVERS_MAX
                      ? "it names more than 16 servers"
                      : read_server(&self->items[self->count++], each, comma || each != copy);
        each = comma ? comma + 1 : NULL;
    }
    free(copy);
    return problem;
}
