#include "feed/room_address.h"

#include <string.h>

bool room_name_is_valid(const char *name) {
    size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return size > 0 && size <= FEED_NAME_MAX && !name[size];
}

bool room_address_equals(const room_address *a, const room_address *b) {
    return strcmp(a->room, b->room) == 0 && strcmp(a->scene, b->scene) == 0;
}

int room_address_compare(const room_address *a, const room_address *b) {
    int order = strcmp(a->scene, b->scene);
    return order ? order : strcmp(a->room, b->room);
}

bool room_address_is_main(const room_address *self) {
    return strcmp(self->room, "main") == 0;
}
