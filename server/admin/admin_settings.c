#include "admin/admin_settings.h"

#include <string.h>

#include "gateway/net/endpoint.h"

bool admin_settings_are_on(const admin_settings *self) {
    return self->listen || self->default_listen;
}

static bool is_web_address(const char *text) {
    return strncmp(text, "http://", strlen("http://")) == 0 ||
           strncmp(text, "https://", strlen("https://")) == 0;
}

bool admin_settings_check(const admin_settings *self, buffer *error) {
    if (self->site && !is_web_address(self->site)) {
        buffer_add_text(error, "--admin-site takes an address such as https://example.org/meadow/");
        return false;
    }
    for (size_t i = 0; i < self->hosts.count; i++) {
        if (strchr(self->hosts.items[i], '/')) {
            buffer_add_text(error, "--admin-host takes a name alone, such as admin.example.org");
            return false;
        }
    }
    endpoint place;
    return (!self->listen || endpoint_read(&place, self->listen, "--admin", error)) &&
           (!self->default_listen ||
            endpoint_read(&place, self->default_listen, "--default-admin", error));
}
