#include "base/string_view.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static string_view trimmed(const char *text, size_t size) {
    while (size && is_blank(text[0])) {
        text++;
        size--;
    }
    while (size && is_blank(text[size - 1])) {
        size--;
    }
    return (string_view){text, size};
}

string_view string_view_of(const char *text) {
    return text ? (string_view){text, strlen(text)} : (string_view){"", 0};
}

string_view string_view_take_first(string_view *self, char separator) {
    const char *found = memchr(self->text, separator, self->size);
    size_t size = found ? (size_t)(found - self->text) : self->size;
    string_view first = trimmed(self->text, size);
    size_t taken = found ? size + 1 : size;
    *self = (string_view){self->text + taken, self->size - taken};
    return first;
}

string_view string_view_take_last(string_view *self, char separator) {
    size_t start = self->size;
    while (start && self->text[start - 1] != separator) {
        start--;
    }
    string_view last = trimmed(self->text + start, self->size - start);
    self->size = start ? start - 1 : 0;
    return last;
}

bool string_view_equals(string_view self, const char *text) {
    return strlen(text) == self.size && memcmp(self.text, text, self.size) == 0;
}

bool string_view_equals_any_case(string_view self, const char *text) {
    return strlen(text) == self.size && strncasecmp(self.text, text, self.size) == 0;
}

bool string_view_copy(string_view self, char *out, size_t capacity) {
    if (self.size >= capacity) {
        return false;
    }
    memcpy(out, self.text, self.size);
    out[self.size] = '\0';
    return true;
}

bool string_view_read_number(string_view self, unsigned most, unsigned *number) {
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
