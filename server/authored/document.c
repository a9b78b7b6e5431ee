#include "authored/document.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/spelling.h"
#include "authored/unicode.h"
#include "base/json.h"
#include "base/memory.h"

enum { MAX_QUOTED_BYTES = 48, MAX_MESSAGE_SIZE = 1024, MAX_LISTED_NAMES = 64 };

/* cJSON keeps no line numbers, but each item has a deprecated `valueint` with room for one. An
 * object has no use for `valuedouble`, which keeps its index as written, wherever it is moved. */
static const value_origin *attach_origins(const json_node *node, const value_origin *origin,
                                          size_t first_line) {
    cJSON *item = (cJSON *)node->value;
    item->valueint = (int)(first_line + (size_t)origin->line);
    if (cJSON_IsObject(item)) {
        item->valuedouble = (double)node->index;
    }
    if (origin->is_bare) {
        item->type = cJSON_Raw;
    }
    if (origin->has_nul) {
        json_node_mistake(node, "must not contain the character \\u0000");
    }
    origin++;
    for (json_node child = json_node_first(node); child.value; json_node_advance(&child)) {
        origin = attach_origins(&child, origin, first_line);
    }
    return origin;
}

static json_node read_from_line(const void *bytes, size_t size, const lenient_json_rules *rules,
                                size_t first_line, problems *found) {
    assert(rules->max_depth < CJSON_NESTING_LIMIT);
    buffer text = {0};
    unicode_decode(bytes, size, &text);
    strict_json strict;
    problems own = {0};
    bool is_json = lenient_json_convert(&strict, &text, rules, first_line ? &own : found);
    buffer_free(&text);
    for (const problem *each = own.items; each && each < own.items + own.count; each++) {
        problems_add(found, each->kind, first_line + each->line, "%s", each->text);
    }
    problems_free(&own);

    json_node root = {.value = is_json ? json_parse(strict.json.bytes, strict.json.size) : NULL,
                      .found = found};
    if (root.value) {
        attach_origins(&root, strict.origins, first_line);
    } else if (is_json) {
        problems_add(found, PROBLEM_MISTAKE, first_line, "there is not enough memory to read it");
    }
    strict_json_free(&strict);
    return root;
}

json_node document_read(const void *bytes, size_t size, const lenient_json_rules *rules,
                        problems *found) {
    return read_from_line(bytes, size, rules, 0, found);
}

json_node document_read_other(const char *name, const void *bytes, size_t size,
                              const lenient_json_rules *rules, problems *found) {
    assert(size < PROBLEMS_FILE_LINES - 1);
    return read_from_line(bytes, size, rules, problems_add_file(found, name), found);
}

void document_set_line(cJSON *value, size_t line) {
    value->valueint = (int)line;
    for (cJSON *child = value->child; child; child = child->next) {
        document_set_line(child, line);
    }
}

void document_stand_in(cJSON *value, const cJSON *replaced) {
    free(value->string);
    value->string = replaced->string ? memory_copy_text(replaced->string) : NULL;
    if (cJSON_IsObject(value)) {
        value->valuedouble = cJSON_IsObject(replaced) ? replaced->valuedouble : 0;
    }
}

void document_free(json_node *root) {
    cJSON_Delete((cJSON *)root->value);
    root->value = NULL;
}

json_node json_node_first(const json_node *self) {
    return (json_node){self->value ? self->value->child : NULL, self, 0, self->found};
}

void json_node_advance(json_node *self) {
    self->value = self->value->next;
    self->index++;
}

size_t json_node_line(const json_node *self) {
    return (size_t)self->value->valueint;
}

static void add_shortened(buffer *out, const char *text) {
    size_t length = unicode_prefix(text, MAX_QUOTED_BYTES);
    buffer_add(out, text, length);
    buffer_add_text(out, text[length] ? "..." : "");
}

static void write_path(const json_node *self, buffer *out) {
    if (!self->parent) {
        return;
    }
    write_path(self->parent, out);
    if (self->value->string) {
        buffer_add_text(out, out->size ? "." : "");
        add_shortened(out, self->value->string);
    } else {
        buffer_printf(out, "[%zu]",
                      cJSON_IsObject(self->value) ? (size_t)self->value->valuedouble : self->index);
    }
}

__attribute__((format(printf, 3, 0))) static void report(const json_node *self, problem_kind kind,
                                                         const char *format, va_list arguments) {
    char message[MAX_MESSAGE_SIZE] = "";
    buffer path = {0};
    if (!problems_are_full(self->found, kind)) {
        vsnprintf(message, sizeof message, format, arguments);
        write_path(self, &path);
    }
    problems_add(self->found, kind, json_node_line(self), "%s%s%s", buffer_text(&path),
                 path.size ? ": " : "", message);
    buffer_free(&path);
}

bool json_node_mistake(const json_node *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(self, PROBLEM_MISTAKE, format, arguments);
    va_end(arguments);
    return false;
}

void json_node_warning(const json_node *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(self, PROBLEM_WARNING, format, arguments);
    va_end(arguments);
}

static void describe(const cJSON *value, buffer *out) {
    if (cJSON_IsString(value)) {
        const char *text = value->valuestring;
        buffer_add_text(out, "\"");
        add_shortened(out, text);
        bool has_comma = strchr(text, ',') && !text[strspn(text, "0123456789-.,")];
        buffer_add_text(out, has_comma ? "\" (a number has no commas: write 1.5 or 1500)" : "\"");
    } else if (cJSON_IsRaw(value)) {
        add_shortened(out, value->valuestring);
        buffer_add_text(out, " without quotes");
    } else if (cJSON_IsNumber(value) && isfinite(value->valuedouble)) {
        buffer_add_json_number(out, value->valuedouble);
    } else if (cJSON_IsNumber(value)) {
        buffer_add_text(out, "a number too large to be finite");
    } else if (cJSON_IsArray(value)) {
        buffer_printf(out, "a list of %d", cJSON_GetArraySize(value));
    } else if (cJSON_IsBool(value)) {
        buffer_add_text(out, cJSON_IsTrue(value) ? "true" : "false");
    } else {
        buffer_add_text(out, cJSON_IsObject(value) ? "an object" : "null");
    }
}

bool json_node_must_be(const json_node *self, const char *allowed) {
    buffer actual = {0};
    describe(self->value, &actual);
    json_node_mistake(self, "must be %s, not %s", allowed, buffer_text(&actual));
    buffer_free(&actual);
    return false;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool json_node_unknown(const json_node *self, const char *what, const char *name,
                       const char *const *names, size_t count) {
    buffer text = {0};
    if (!problems_are_full(self->found, PROBLEM_MISTAKE)) {
        buffer_printf(&text, "unknown %s \"", what);
        add_shortened(&text, name);
        spelling guess = {.word = name};
        for (size_t i = 0; i < count; i++) {
            spelling_offer(&guess, names[i]);
        }
        buffer_printf(&text, guess.nearest ? "\"; did you mean \"%s\"?" : "\".", guess.nearest);
        buffer_add_text(&text, count ? " Allowed: " : " There are none here");
        for (size_t i = 0; i < count && i < MAX_LISTED_NAMES; i++) {
            buffer_printf(&text, "%s%s", i ? ", " : "", names[i]);
        }
    }
    json_node_mistake(self, "%s", buffer_text(&text));
    buffer_free(&text);
    return false;
}

bool json_node_number(const json_node *self, double *number) {
    if (cJSON_IsNumber(self->value)) {
        *number = self->value->valuedouble;
        return true;
    }
    if (!cJSON_IsString(self->value)) {
        return false;
    }
    const char *text = self->value->valuestring + strspn(self->value->valuestring, " \t");
    size_t length = strcspn(text, " \t");
    return !text[length + strspn(text + length, " \t")] &&
           lenient_json_number(text, length, number);
}

bool json_node_bool(const json_node *self, bool *value) {
    if (cJSON_IsString(self->value) || cJSON_IsRaw(self->value)) {
        *value = document_names_match(self->value->valuestring, "true");
        return *value || document_names_match(self->value->valuestring, "false");
    }
    *value = cJSON_IsTrue(self->value);
    return cJSON_IsBool(self->value);
}

bool json_node_color(const json_node *self, uint32_t *color) {
    const char *text = cJSON_IsString(self->value) ? self->value->valuestring : "";
    text += strspn(text, " ");
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[1 + digits + strspn(text + 1 + digits, " ")]) {
        return false;
    }
    uint32_t hex = (uint32_t)strtoul(text + 1, NULL, 16);
    *color = digits == 6 ? hex : ((hex & 0xf00) << 8 | (hex & 0xf0) << 4 | (hex & 0xf)) * 0x11;
    return true;
}

static const char *skip_separators(const char *text) {
    while (*text == ' ' || *text == '-' || *text == '_') {
        text++;
    }
    return text;
}

bool document_names_match(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_separators(a);
        b = skip_separators(b);
        if (!*a || lower(*a) != lower(*b)) {
            return *a == *b;
        }
    }
}
