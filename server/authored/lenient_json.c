#include "authored/lenient_json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/unicode.h"
#include "base/memory.h"

enum { MAX_QUOTED_BYTES = 24, MAX_CJSON_NUMBER_LENGTH = 63 };

static const char WORD_CHARACTERS[] =
    "0123456789.-+abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_#$";

typedef struct scanner {
    const char *start, *at, *end; /* a NUL follows the end */
    int line;
    const lenient_json_rules *rules;
    strict_json *out;
    problems *found;
    bool has_nul; /* whether the last string had one */
} scanner;

/* A list or an object that is being read. */
typedef struct bracket {
    char open, close; /* `close` is 0 for a file that lacks its outer braces */
    int line;
} bracket;

static uint32_t code_at(const scanner *self, const char *at, size_t *length) {
    uint32_t code = 0;
    *length = unicode_read((const uint8_t *)at, (size_t)(self->end - at), &code);
    return *length ? code : 0;
}

/* With the invisible ones that come from web pages, byte-order marks and DOS's end of file. */
static bool is_space(uint32_t code) {
    return code == ' ' || (code >= '\t' && code <= '\r') || code == 0x1a || code == 0xa0 ||
           (code >= 0x2000 && code <= 0x200b) || code == 0x202f || code == 0x3000 || code == 0xfeff;
}

static bool is_typographic_quote(uint32_t code) {
    return (code >= 0x2018 && code <= 0x201f) || code == 0xab || code == 0xbb;
}

static void skip_line(scanner *self) {
    const char *newline = memchr(self->at, '\n', (size_t)(self->end - self->at));
    self->at = newline ? newline : self->end;
}

static const char *line_start(const scanner *self) {
    const char *at = self->at;
    while (at > self->start && at[-1] != '\n') {
        at--;
    }
    return at;
}

static void skip_block_comment(scanner *self) {
    int line = self->line;
    for (self->at += 2; self->at < self->end; self->at++) {
        self->line += *self->at == '\n';
        if (self->at[0] == '*' && self->at[1] == '/') {
            self->at += 2;
            return;
        }
    }
    problems_add(self->found, PROBLEM_MISTAKE, line, "this comment is never closed with */");
}

/* Passes spaces and comments. A # starts one, unless it looks like a colour without its quotes. */
static void skip_space(scanner *self) {
    bool starts_line = self->at == self->start;
    while (self->at < self->end) {
        size_t length;
        const char *at = self->at;
        if (is_space(code_at(self, at, &length))) {
            starts_line |= *at == '\n';
            self->line += *at == '\n';
            self->at += length;
        } else if ((at[0] == '/' && at[1] == '/') ||
                   (at[0] == '#' && (starts_line || at[1] == ' '))) {
            skip_line(self);
        } else if (at[0] == '/' && at[1] == '*') {
            skip_block_comment(self);
        } else {
            return;
        }
    }
}

/* The likely cause of a syntax error here, or "". */
static const char *hint(const scanner *self) {
    size_t length;
    for (const char *at = line_start(self); at < self->end && *at != '\n'; at++) {
        if (is_typographic_quote(code_at(self, at, &length))) {
            return "; this line has typographic quotes, and JSON needs straight ones (\")";
        }
    }
    return *self->at == '\'' ? "; JSON needs double quotes, not single ones" : "";
}

/* Reports what stands here, and returns false. */
static bool fail(const scanner *self, int line, const char *expected) {
    char seen[MAX_QUOTED_BYTES + 8] = "the end of the file";
    size_t size = 0, length;
    while (code_at(self, self->at + size, &length) >= ' ' && size + length <= MAX_QUOTED_BYTES) {
        size += length;
    }
    if (size > 0 && self->rules->has_secrets) {
        snprintf(seen, sizeof seen, "something else");
    } else if (size > 0) {
        snprintf(seen, sizeof seen, "`%.*s`", (int)size, self->at);
    } else if (self->at < self->end && *self->at == '\n') {
        snprintf(seen, sizeof seen, "the end of the line");
    } else if (self->at < self->end) {
        snprintf(seen, sizeof seen, "the byte 0x%02x", (uint8_t)*self->at);
    }
    problems_add(self->found, PROBLEM_MISTAKE, line, "%s, but found %s%s", expected, seen,
                 hint(self));
    return false;
}

/* The value of the \uXXXX at `at`, or 0. */
static unsigned long escaped_unit(const char *at) {
    char digits[5] = {0};
    if (at[0] != '\\' || at[1] != 'u') {
        return 0;
    }
    for (size_t i = 0; i < 4; i++) {
        digits[i] = at[2 + i];
        if (!digits[i] || !strchr("0123456789abcdefABCDEF", digits[i])) {
            return 0;
        }
    }
    return strtoul(digits, NULL, 16);
}

static bool is_escaped_nul(const char *at) {
    return strncmp(at, "\\u0000", 6) == 0;
}

/* 0 for a bad one, which half a surrogate pair is. */
static size_t escape_length(const char *at) {
    if (at[1] && strchr("\"\\/bfnrt", at[1])) {
        return 2;
    }
    unsigned long unit = escaped_unit(at);
    if (unit >> 10 == 0xd800 >> 10) {
        return escaped_unit(at + 6) >> 10 == 0xdc00 >> 10 ? 12 : 0;
    }
    return (unit == 0 && !is_escaped_nul(at)) || unit >> 10 == 0xdc00 >> 10 ? 0 : 6;
}

static bool scan_string(scanner *self) {
    const char *start = self->at++;
    while (*self->at != '"') {
        size_t length;
        uint32_t code = code_at(self, self->at, &length);
        if (length == 0 && self->at < self->end) {
            return fail(self, self->line, "expected UTF-8 (save the file in that encoding)");
        }
        if (code < ' ' && code != '\t') {
            return fail(self, self->line, "expected a closing quote");
        }
        length = code == '\\' ? escape_length(self->at) : length;
        if (length == 0) {
            return fail(self, self->line,
                        "expected the escape of a whole character (a backslash itself is \\\\)");
        }
        self->has_nul |= is_escaped_nul(self->at);
        self->at += length;
    }
    self->at++;
    buffer_add(&self->out->json, start, (size_t)(self->at - start));
    return true;
}

bool lenient_json_number(const char *text, size_t length, double *number) {
    if (length == 0 || strspn(text, "0123456789.-+eE") < length) {
        return false; /* strtod alone would also take "nan" and "0x10" */
    }
    char *end;
    *number = strtod(text, &end);
    return end == text + length;
}

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && memcmp(at, word, length) == 0;
}

/* A number, true, false or null. Any other word is kept, for the reader of its key to explain. */
static bool scan_word(scanner *self) {
    const char *word = self->at;
    size_t length = strspn(word, WORD_CHARACTERS);
    buffer *json = &self->out->json;
    double number;
    if (length == 0) {
        return fail(self, self->line, "expected a value");
    }
    self->at += length;
    bool is_number = lenient_json_number(word, length, &number);
    if (is_number && (*word == '+' || *word == '.' || length > MAX_CJSON_NUMBER_LENGTH)) {
        buffer_printf(json, isfinite(number) ? "%.17g" : "1e999", number);
    } else if (is_number || is_word(word, length, "true") || is_word(word, length, "false") ||
               is_word(word, length, "null")) {
        buffer_add(json, word, length);
    } else {
        buffer_printf(json, "\"%.*s\"", (int)length, word);
        self->out->origins[self->out->origin_count - 1].is_bare = true;
    }
    return true;
}

static void note_origin(scanner *self, int line) {
    strict_json *out = self->out;
    out->origins = memory_grow(out->origins, &out->origin_capacity, out->origin_count + 1,
                               sizeof(value_origin));
    out->origins[out->origin_count++] = (value_origin){.line = line, .has_nul = self->has_nul};
    self->has_nul = false;
}

static bool scan_value(scanner *self, int line, size_t depth);

static bool scan_member(scanner *self, bracket inside, size_t depth) {
    int line = self->line;
    if (*self->at != '"') {
        /* In a sequence, a brace here starts the next line's object: the fault is in this one. */
        bool is_next = self->rules->is_sequence && *self->at == '{';
        return fail(self, is_next ? inside.line : line, "expected a key in double quotes");
    }
    if (!scan_string(self)) {
        return false;
    }
    skip_space(self);
    if (*self->at != ':') {
        return fail(self, line, "expected a colon after the key");
    }
    buffer_add(&self->out->json, self->at++, 1);
    skip_space(self);
    return scan_value(self, line, depth);
}

static bool is_closed(const scanner *self, bracket inside) {
    return inside.close ? *self->at == inside.close : self->at == self->end;
}

static bool fail_unclosed(const scanner *self, bracket inside, int line) {
    char expected[96] = "expected a comma";
    if (inside.close) {
        snprintf(expected, sizeof expected, "expected a comma, or %c to close the %c of line %d",
                 inside.close, inside.open, inside.line);
    }
    return fail(self, line, expected);
}

/* After an item. A forgotten comma is reported, and the reading goes on. */
static bool scan_separator(scanner *self, bracket inside) {
    int line = self->line;
    skip_space(self);
    if (*self->at == ',') {
        self->at++;
        skip_space(self);
    } else if (*self->at == '"' || (inside.open == '[' && *self->at == '{')) {
        problems_add(self->found, PROBLEM_MISTAKE, line, "a comma is missing after this value");
    } else if (!is_closed(self, inside)) {
        bool stays = self->at == self->end || self->rules->is_sequence;
        return fail_unclosed(self, inside, stays ? line : self->line);
    }
    return true;
}

static bool scan_items(scanner *self, bracket inside, size_t depth) {
    buffer *json = &self->out->json;
    buffer_add(json, &inside.open, 1);
    skip_space(self);
    while (!is_closed(self, inside)) {
        if (self->at == self->end) {
            return fail_unclosed(self, inside, inside.line);
        }
        buffer_add_json_comma(json);
        bool is_read = inside.open == '{' ? scan_member(self, inside, depth)
                                          : scan_value(self, self->line, depth);
        if (!is_read || !scan_separator(self, inside)) {
            return false;
        }
    }
    self->at += inside.close != 0;
    buffer_add_text(json, inside.open == '{' ? "}" : "]");
    return true;
}

static bool scan_value(scanner *self, int line, size_t depth) {
    note_origin(self, line);
    char first = *self->at;
    if (first != '{' && first != '[') {
        bool is_read = first == '"' ? scan_string(self) : scan_word(self);
        self->out->origins[self->out->origin_count - 1].has_nul |= self->has_nul;
        self->has_nul = false;
        return is_read;
    }
    if (depth >= self->rules->max_depth) {
        const char *why = self->rules->too_deep;
        problems_add(self->found, PROBLEM_MISTAKE, self->line, "%s",
                     why ? why : "brackets and braces are nested too deeply");
        return false;
    }
    self->at++;
    return scan_items(self, (bracket){first, first == '{' ? '}' : ']', self->line}, depth + 1);
}

static bool scan_single(scanner *self) {
    skip_space(self);
    if (self->at == self->end) {
        problems_add(self->found, PROBLEM_MISTAKE, 1, "the file is empty; it needs at least {}");
        return false;
    }
    if (*self->at == '"') {
        problems_add(self->found, PROBLEM_MISTAKE, self->line,
                     "this is a fragment that lacks the outer braces: "
                     "put { before it and } after it");
        note_origin(self, self->line);
        return scan_items(self, (bracket){'{', 0, self->line}, 1);
    }
    if (*self->at != '{' && *self->at != '[') {
        return fail(self, self->line, "expected JSON that starts with {");
    }
    if (!scan_value(self, self->line, 0)) {
        return false;
    }
    skip_space(self);
    if (self->at < self->end) {
        fail(self, self->line, "there is text after the end: expected nothing more");
    }
    return true;
}

/* A value that cannot be read is left out, and the reading goes on from the next line. */
static void scan_sequence(scanner *self) {
    strict_json *out = self->out;
    note_origin(self, 1);
    buffer_add_text(&out->json, "[");
    for (skip_space(self); self->at < self->end; skip_space(self)) {
        size_t json_size = out->json.size, origin_count = out->origin_count;
        int line = self->line;
        buffer_add_json_comma(&out->json);
        bool opens = *self->at == '{' || *self->at == '[';
        if (opens ? scan_value(self, line, 0) : fail(self, line, "expected an object, from {")) {
            self->at += *self->at == ',';
            continue;
        }
        out->json.size = json_size;
        out->origin_count = origin_count;
        if (self->line == line || *self->at != '{') {
            skip_line(self);
        }
    }
    buffer_add_text(&out->json, "]");
}

bool lenient_json_convert(strict_json *self, const buffer *text, const lenient_json_rules *rules,
                          problems *found) {
    *self = (strict_json){0};
    const char *start = buffer_text(text);
    if (strncmp(start, "\xef\xbb\xbf", 3) == 0) {
        start += 3;
    }
    scanner scan = {start, start, buffer_text(text) + text->size, 1, rules, self, found, false};
    if (rules->is_sequence) {
        scan_sequence(&scan);
        return true;
    }
    return scan_single(&scan);
}

void strict_json_free(strict_json *self) {
    buffer_free(&self->json);
    free(self->origins);
    *self = (strict_json){0};
}
