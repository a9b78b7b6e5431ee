#include "room/command_keys.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { DIGITS = 16, MOST_DIGITS = DIGITS * COMMAND_KEYS_MOST };

void command_keys_restore(command_keys *self, const char *saved) {
    size_t size = saved ? strspn(saved, "0123456789abcdef") / DIGITS * DIGITS : 0;
    size_t excess = size > MOST_DIGITS ? size - MOST_DIGITS : 0;
    if (size > 0) {
        buffer_add(&self->text, saved + excess, size - excess);
    }
}

void command_keys_free(command_keys *self) {
    buffer_free(&self->text);
}

bool command_keys_has(const command_keys *self, uint64_t key) {
    char digits[DIGITS + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, key);
    for (size_t at = 0; at < self->text.size; at += DIGITS) {
        if (memcmp(self->text.bytes + at, digits, DIGITS) == 0) {
            return true;
        }
    }
    return false;
}

void command_keys_add(command_keys *self, uint64_t key) {
    if (self->text.size == MOST_DIGITS) {
        self->text.size -= DIGITS;
        memmove(self->text.bytes, self->text.bytes + DIGITS, self->text.size);
    }
    buffer_printf(&self->text, "%016" PRIx64, key);
}
