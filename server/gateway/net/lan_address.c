#include "gateway/net/lan_address.h"

#include <stdbool.h>
#include <stdio.h>

#include <qrencode.h>
#include <uv.h>

enum { QUIET_MODULES = 4 };

/* Home routers hand out 192.168, then 10; containers and tunnels favour the rest. */
static int likelihood(const uv_interface_address_t *interface) {
    const struct sockaddr_in *address = &interface->address.address4;
    if (interface->is_internal || address->sin_family != AF_INET) {
        return 0;
    }
    const uint8_t *bytes = (const uint8_t *)&address->sin_addr;
    if (bytes[0] == 192 && bytes[1] == 168) {
        return 3;
    }
    return bytes[0] == 10 ? 2 : 1;
}

endpoint lan_address_find(const endpoint *bound) {
    if (!endpoint_is_all_interfaces(bound)) {
        return *bound;
    }
    endpoint reachable = {"127.0.0.1", bound->port};
    uv_interface_address_t *interfaces = NULL;
    int count = 0;
    if (uv_interface_addresses(&interfaces, &count) != 0) {
        return reachable;
    }
    for (int i = 0, best = 0; i < count; i++) {
        if (likelihood(&interfaces[i]) > best) {
            best = likelihood(&interfaces[i]);
            uv_ip4_name(&interfaces[i].address.address4, reachable.host, sizeof reachable.host);
        }
    }
    uv_free_interface_addresses(interfaces, count);
    return reachable;
}

static bool is_dark(const QRcode *code, int x, int y) {
    return x >= 0 && y >= 0 && x < code->width && y < code->width &&
           (code->data[y * code->width + x] & 1);
}

/* Two rows to a line, black on white whatever the terminal's own colours. */
static void write_code(const QRcode *code, buffer *out) {
    static const char *const BLOCKS[2][2] = {{" ", "▄"}, {"▀", "█"}};
    for (int y = -QUIET_MODULES; y < code->width + QUIET_MODULES; y += 2) {
        buffer_add_text(out, "\033[30;107m");
        for (int x = -QUIET_MODULES; x < code->width + QUIET_MODULES; x++) {
            buffer_add_text(out, BLOCKS[is_dark(code, x, y)][is_dark(code, x, y + 1)]);
        }
        buffer_add_text(out, "\033[0m\n");
    }
}

void lan_address_write(const endpoint *reachable, buffer *out) {
    buffer url = {0};
    endpoint_write_url(reachable, true, &url);
    buffer_printf(out, "on a phone, open %s and accept the certificate\n", buffer_text(&url));
    QRcode *code = QRcode_encodeString(buffer_text(&url), 0, QR_ECLEVEL_M, QR_MODE_8, 1);
    if (code) {
        write_code(code, out);
        QRcode_free(code);
    }
    buffer_free(&url);
}
