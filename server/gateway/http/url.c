#include "gateway/http/url.h"

#include <string.h>

#include <openssl/crypto.h>

/* The byte that an escape at the start of `text` stands for, or 0. */
static char read_escape(string_view text) {
    if (text.size < 3 || text.text[0] != '%') {
        return 0;
    }
    int high = OPENSSL_hexchar2int((unsigned char)text.text[1]);
    int low = OPENSSL_hexchar2int((unsigned char)text.text[2]);
    return (char)(high < 0 || low < 0 ? 0 : high << 4 | low);
}

static void decode(string_view text, char plus, buffer *out) {
    while (text.size) {
        char escaped = read_escape(text);
        buffer_add(out, escaped ? &escaped : text.text[0] == '+' ? &plus : text.text, 1);
        size_t taken = escaped ? 3 : 1;
        text = (string_view){text.text + taken, text.size - taken};
    }
}

void url_decode(string_view text, buffer *out) {
    decode(text, '+', out);
}

/* `path` ends with a slash, and still will. */
static void drop_last_folder(buffer *path) {
    while (path->size > 1 && path->bytes[--path->size - 1] != '/') {
    }
    path->bytes[path->size] = '\0';
}

void url_normalize_path(const char *path, buffer *out) {
    buffer decoded = {0};
    url_decode(string_view_of(path), &decoded);
    buffer_add_text(out, "/");
    for (const char *rest = buffer_text(&decoded); *rest;) {
        string_view segment = {rest, strcspn(rest, "/")};
        size_t size_with_slash = segment.size + (rest[segment.size] == '/');
        if (string_view_equals(segment, "..")) {
            drop_last_folder(out);
        } else if (segment.size && !string_view_equals(segment, ".")) {
            buffer_add(out, rest, size_with_slash);
        }
        rest += size_with_slash;
    }
    buffer_free(&decoded);
}

bool url_find_parameter(const char *query, const char *key, buffer *out) {
    buffer name = {0};
    bool is_found = false;
    for (const char *rest = query; *rest && !is_found;) {
        string_view value = {rest, strcspn(rest, "&;")};
        rest += value.size + (rest[value.size] != '\0');
        buffer_clear(&name);
        url_decode(string_view_take_first(&value, '='), &name);
        is_found = value.size && strcmp(buffer_text(&name), key) == 0;
        if (is_found) {
            decode(value, ' ', out);
        }
    }
    buffer_free(&name);
    return is_found;
}
