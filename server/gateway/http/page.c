#include "gateway/http/page.h"

#include <string.h>

#include "base/string_view.h"
#include "gateway/http/url.h"

enum { MOST_SHOWN_PATH_BYTES = 200 };

static void add_escaped(buffer *out, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text) || (unsigned char)*text < ' ') {
            buffer_printf(out, "&#%d;", *text);
        } else {
            buffer_add(out, text, 1);
        }
    }
}

/* Anyone can send the header, so it may name nothing but a folder of this same host. */
static bool is_root(const char *root) {
    static const char PLAIN[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    return root && root[0] == '/' && root[strlen(root) - 1] == '/' && !strstr(root, "//") &&
           !root[strspn(root, PLAIN)];
}

/* Else relative, because a proxy may have put a prefix before the path that we never see. */
static void add_root(buffer *out, const page *self) {
    if (is_root(self->root) || self->path[0] != '/') {
        buffer_add_text(out, is_root(self->root) ? self->root : "/");
        return;
    }
    const char *slash = strchr(self->path + 1, '/');
    if (!slash) {
        buffer_add_text(out, "./");
    }
    for (; slash; slash = strchr(slash + 1, '/')) {
        buffer_add_text(out, "../");
    }
}

/* Of a long path, the end says most. */
static void add_path(buffer *out, const page *self) {
    buffer path = {0};
    if (is_root(self->root)) {
        buffer_add(&path, self->root, strlen(self->root) - 1);
    }
    url_decode(string_view_of(self->path), &path);
    const char *shown = path.size ? buffer_text(&path) : "";
    if (path.size > MOST_SHOWN_PATH_BYTES) {
        buffer_add_text(out, "&hellip;");
        shown += path.size - MOST_SHOWN_PATH_BYTES;
        while ((*shown & 0xc0) == 0x80) { /* the middle of a character */
            shown++;
        }
    }
    add_escaped(out, shown);
    buffer_free(&path);
}

static bool take_placeholder(string_view *rest, const char *placeholder) {
    size_t size = strlen(placeholder);
    if (rest->size < size || memcmp(rest->text, placeholder, size) != 0) {
        return false;
    }
    *rest = (string_view){rest->text + size, rest->size - size};
    return true;
}

static bool has_section(const page *self, string_view name) {
    return string_view_equals(name, self->scene) ||
           string_view_equals(name, self->is_missing ? ":missing" : ":front") ||
           (string_view_equals(name, ":no-path") && !self->path[0] && !is_root(self->root));
}

/* What follows "{{#": NAME}} and then, up to {{/}}, what only some pages have. */
static void enter_section(string_view *rest, const page *self) {
    bool is_kept = has_section(self, string_view_take_first(rest, '}'));
    take_placeholder(rest, "}");
    while (!is_kept && rest->size && !take_placeholder(rest, "{{/}}")) {
        *rest = (string_view){rest->text + 1, rest->size - 1};
    }
}

void page_write(const page *self, asset_body template, buffer *out) {
    string_view rest = {(const char *)template.bytes, template.size};
    while (rest.size) {
        if (take_placeholder(&rest, "{{root}}")) {
            add_root(out, self);
        } else if (take_placeholder(&rest, "{{path}}")) {
            add_path(out, self);
        } else if (take_placeholder(&rest, "{{scene}}")) {
            add_escaped(out, self->scene);
        } else if (take_placeholder(&rest, "{{room}}")) {
            add_escaped(out, self->room);
        } else if (take_placeholder(&rest, "{{home}}")) {
            add_escaped(out, self->home);
        } else if (take_placeholder(&rest, "{{#")) {
            enter_section(&rest, self);
        } else if (!take_placeholder(&rest, "{{/}}")) {
            const char *brace = memchr(rest.text + 1, '{', rest.size - 1);
            size_t plain = brace ? (size_t)(brace - rest.text) : rest.size;
            buffer_add(out, rest.text, plain);
            rest = (string_view){rest.text + plain, rest.size - plain};
        }
    }
}
