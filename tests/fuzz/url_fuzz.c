/* A URL, as the bot's and as --nats. What is accepted reads back the same. The bot's can put no
 * space or line break in a request, and what may be logged of a NATS server holds no secret. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "clients/bot/socket/address.h"
#include "cluster/nats/server_list.h"

static void check_bot_url(const char *url) {
    address first, second;
    if (address_read(&first, url)) {
        return;
    }
    buffer written = {0};
    buffer_add_text(&written, first.secure ? "wss://" : "ws://");
    address_write_authority(&first, &written);
    buffer_add_text(&written, first.path);
    /* Adding /ws can take a path past the limit, and a host such as "[a" is left to fail in DNS. */
    if (written.size < ADDRESS_PART_MAX && first.host[0] != '[') {
        assert(!address_read(&second, buffer_text(&written)));
        assert(second.secure == first.secure && second.port == first.port);
        assert(strcmp(second.host, first.host) == 0 && strcmp(second.path, first.path) == 0);
    }

    address_write_target(&first, 7, &written);
    assert(first.path[0] == '/' && strstr(buffer_text(&written), "room="));
    assert(!strpbrk(buffer_text(&written), " \r\n#"));
    buffer_free(&written);
}

static void check_nats_urls(const char *urls) {
    server_list *first = memory_take(2, sizeof *first), *second = first + 1;
    size_t count = server_list_read(first, urls) ? 0 : first->count;
    for (const server_address *each = first->items; each < first->items + count; each++) {
        assert(!server_list_read(second, each->label) && second->count == 1);
        const server_address *again = second->items;
        assert(again->port == each->port && strcmp(again->host, each->host) == 0);
        assert(!again->user[0] && !again->password[0]);
    }
    free(first);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    buffer url = {0};
    buffer_add(&url, bytes, size);
    check_bot_url(buffer_text(&url));
    check_nats_urls(buffer_text(&url));
    buffer_free(&url);
    return 0;
}
