#include "cluster/cluster_settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "feed/room_address.h"

static const char *check_credentials(const nats_settings *nats, const server_list *servers) {
    bool in_url = false;
    for (size_t i = 0; i < servers->count; i++) {
        in_url |= servers->items[i].user[0] != 0;
    }
    if (in_url + (nats->token != NULL) + (nats->credentials_file != NULL) > 1) {
        return "give NATS credentials one way: in the URL, as --nats-token or as --nats-creds";
    }
    if (!nats->certificate_file != !nats->key_file) {
        return "--nats-cert and --nats-key go together";
    }
    return NULL;
}

bool cluster_check_settings(const cluster_settings *settings, buffer *error) {
    const nats_settings *nats = &settings->nats;
    if (!nats->urls) {
        bool is_meant = nats->token || nats->credentials_file || nats->authority_file ||
                        nats->certificate_file || nats->key_file;
        buffer_add_text(error, is_meant ? "credentials for NATS are given, but no --nats URL" : "");
        return !is_meant;
    }
    server_list *servers = memory_take(1, sizeof *servers);
    const char *problem = server_list_read(servers, nats->urls);
    if (problem) {
        buffer_add_text(error, "--nats takes a URL such as nats://127.0.0.1:4222, but ");
    } else if (!room_name_is_valid(settings->prefix) || strlen(settings->prefix) > PREFIX_MAX) {
        problem = "--nats-prefix takes 1 to 32 of A-Z a-z 0-9 _ -";
    } else {
        problem = check_credentials(nats, servers);
    }
    free(servers);
    buffer_add_text(error, problem ? problem : "");
    return !problem;
}
