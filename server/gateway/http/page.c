#include "gateway/http/page.h"

#include <string.h>

#include "base/string_view.h"

static void add_escaped(buffer *out, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text) || (unsigned char)*text < ' ') {
            buffer_printf(out, "&#%d;", *text);
        } else {
            buffer_add(out, text, 1);
        }
    }
}

/* Relative, because a proxy may have put a prefix before the path that we never see. */
static void add_root(buffer *out, const char *path) {
    size_t slashes = 0;
    for (; *path; path++) {
        if (*path == '/' && ++slashes > 1) {
            buffer_add_text(out, "../");
        }
    }
    if (slashes <= 1) {
        buffer_add_text(out, "./");
    }
}

static bool take_placeholder(string_view *rest, const char *placeholder) {
    size_t size = strlen(placeholder);
    if (rest->size < size || memcmp(rest->text, placeholder, size) != 0) {
        return false;
    }
    *rest = (string_view){rest->text + size, rest->size - size};
    return true;
}

void page_write(const page *self, asset_body template, buffer *out) {
    string_view rest = {(const char *)template.bytes, template.size};
    while (rest.size) {
        if (take_placeholder(&rest, "{{root}}")) {
            add_root(out, self->path);
        } else if (take_placeholder(&rest, "{{scene}}")) {
            add_escaped(out, self->scene);
        } else if (take_placeholder(&rest, "{{room}}")) {
            add_escaped(out, self->room);
        } else if (take_placeholder(&rest, "{{home}}")) {
            add_escaped(out, self->home);
        } else {
            const char *brace = memchr(rest.text + 1, '{', rest.size - 1);
            size_t plain = brace ? (size_t)(brace - rest.text) : rest.size;
            buffer_add(out, rest.text, plain);
            rest = (string_view){rest.text + plain, rest.size - plain};
        }
    }
}
