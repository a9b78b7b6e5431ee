#include "authored/problems.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/unicode.h"
#include "base/memory.h"

enum { MAX_TEXT_SIZE = 2048 };

void problems_free(problems *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->items[i].text);
    }
    for (size_t i = 0; i < self->file_count; i++) {
        free(self->files[i]);
    }
    free(self->items);
    *self = (problems){0};
}

/* Each kind has its own allowance, so that warnings never crowd out a mistake. */
bool problems_are_full(const problems *self, problem_kind kind) {
    size_t so_far = kind == PROBLEM_MISTAKE ? self->mistake_count : self->warning_count;
    return so_far >= PROBLEMS_MAX_KEPT;
}

/* The text quotes the file, and goes to terminals and logs. */
static char *copy_escaped(const char *text) {
    buffer out = {0};
    buffer_extend(&out, 0);
    for (const char *c = text; *c; c++) {
        if (unicode_has_control(c, 1)) {
            buffer_printf(&out, "\\u%04x", (unsigned)*c);
        } else {
            buffer_add(&out, c, 1);
        }
    }
    return (char *)out.bytes;
}

size_t problems_add_file(problems *self, const char *name) {
    assert(self->file_count < PROBLEMS_MAX_FILES);
    self->files[self->file_count] = memory_copy_text(name);
    return PROBLEMS_FIRST_OTHER_LINE + self->file_count++ * PROBLEMS_FILE_LINES;
}

const char *problems_file_at(const problems *self, size_t line) {
    size_t index = (line - PROBLEMS_FIRST_OTHER_LINE) / PROBLEMS_FILE_LINES;
    return line >= PROBLEMS_FIRST_OTHER_LINE && index < self->file_count ? self->files[index]
                                                                         : NULL;
}

size_t problems_line_in_file(size_t line) {
    return line < PROBLEMS_FIRST_OTHER_LINE ? line : line % PROBLEMS_FILE_LINES;
}

static bool comes_after(const problem *one, const problem *other) {
    int order = strcmp(one->file ? one->file : "", other->file ? other->file : "");
    return order > 0 || (order == 0 && one->line > other->line);
}

void problems_add(problems *self, problem_kind kind, size_t line, const char *format, ...) {
    bool is_full = problems_are_full(self, kind);
    self->mistake_count += kind == PROBLEM_MISTAKE;
    self->warning_count += kind == PROBLEM_WARNING;
    if (is_full) {
        return;
    }
    char text[MAX_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    self->items = memory_grow(self->items, &self->capacity, self->count + 1, sizeof(problem));
    problem added = {kind, problems_line_in_file(line), problems_file_at(self, line),
                     copy_escaped(text)};
    size_t place = self->count++;
    for (; place > 0 && comes_after(&self->items[place - 1], &added); place--) {
        self->items[place] = self->items[place - 1];
    }
    self->items[place] = added;
}

void problems_write(const problems *self, const char *file_name, buffer *out) {
    for (size_t i = 0; i < self->count; i++) {
        const problem *item = &self->items[i];
        buffer_add_text(out, item->file ? item->file : file_name);
        if (item->line > 0) {
            buffer_printf(out, ":%zu", item->line);
        }
        buffer_printf(out, ": %s: %s\n", item->kind == PROBLEM_MISTAKE ? "error" : "warning",
                      item->text);
    }
    size_t untold = self->mistake_count + self->warning_count - self->count;
    if (untold > 0) {
        buffer_printf(out, "%s: and %zu more\n", file_name, untold);
    }
}
