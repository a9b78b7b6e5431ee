#include "feed/control.h"

#include <string.h>

#include <openssl/sha.h>

uint64_t control_key(const char *text) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256((const uint8_t *)text, strlen(text), digest);
    return bytes_read_unsigned(digest, sizeof(uint64_t)) | 1;
}

bool control_is_for_every_room(const control_command *self) {
    return self->type == CONTROL_APPLY && strcmp(self->address.room, CONTROL_EVERY_ROOM) == 0;
}

bool control_is_well_formed(const control_command *self) {
    bool names_a_room = room_name_is_valid(self->address.room);
    switch (self->type) {
    case CONTROL_READ_STATE:
    case CONTROL_RESET:
        return names_a_room;
    case CONTROL_APPLY:
        return (names_a_room || control_is_for_every_room(self)) &&
               INPUT_KINDS[self->sent.type].server_only;
    case CONTROL_SET_WEATHER:
        return self->sent.type == INPUT_WEATHER;
    case CONTROL_LIST_ROOMS:
    case CONTROL_ASK_GATEWAYS:
        return true;
    }
    return false;
}
