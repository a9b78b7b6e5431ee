#include "gateway/phrase.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static phrase trimmed(const char *text, size_t size) {
    while (size && is_blank(text[0])) {
        text++;
        size--;
    }
    while (size && is_blank(text[size - 1])) {
        size--;
    }
    return (phrase){text, size};
}

phrase phrase_of(const char *text) {
    return text ? (phrase){text, strlen(text)} : (phrase){"", 0};
}

phrase phrase_take_first(phrase *self, char separator) {
    const char *found = memchr(self->text, separator, self->size);
    size_t size = found ? (size_t)(found - self->text) : self->size;
    phrase first = trimmed(self->text, size);
    size_t taken = found ? size + 1 : size;
    *self = (phrase){self->text + taken, self->size - taken};
    return first;
}

phrase phrase_take_last(phrase *self, char separator) {
    size_t start = self->size;
    while (start && self->text[start - 1] != separator) {
        start--;
    }
    phrase last = trimmed(self->text + start, self->size - start);
    self->size = start ? start - 1 : 0;
    return last;
}

bool phrase_is(phrase self, const char *text) {
    return strlen(text) == self.size && memcmp(self.text, text, self.size) == 0;
}

bool phrase_is_any_case(phrase self, const char *text) {
    return strlen(text) == self.size && strncasecmp(self.text, text, self.size) == 0;
}

bool phrase_copy(phrase self, char *out, size_t capacity) {
    if (self.size >= capacity) {
        return false;
    }
    memcpy(out, self.text, self.size);
    out[self.size] = '\0';
    return true;
}

bool phrase_read_number(phrase self, unsigned most, unsigned *number) {
    uint64_t value = 0;
    for (size_t i = 0; i < self.size; i++) {
        if (self.text[i] < '0' || self.text[i] > '9') {
            return false;
        }
        value = value * 10 + (unsigned)(self.text[i] - '0');
        if (value > most) {
            return false;
        }
    }
    *number = (unsigned)value;
    return self.size > 0;
}
