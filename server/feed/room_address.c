#include "feed/room_address.h"

#include <string.h>

bool room_name_is_valid(const char *name) {
    size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return size > 0 && size <= FEED_NAME_MAX && !name[size];
}

bool room_address_equals(const room_address *a, const room_address *b) {
    return strcmp(a->room, b->room) == 0 && strcmp(a->scene, b->scene) == 0;
}
