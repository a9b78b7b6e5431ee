/* What is wrong with a file that a person wrote, gathered so that all of it is told at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"

/* Later ones are counted and not kept. */
enum { PROBLEMS_MAX_KEPT = 1000 };

/* A file may draw on a few others. Their lines are numbered on from its own, so that one number
 * still says where a value was written. */
enum { PROBLEMS_MAX_FILES = 8, PROBLEMS_FILE_LINES = 1 << 26, PROBLEMS_FIRST_OTHER_LINE = 1 << 30 };

typedef enum problem_kind { PROBLEM_MISTAKE, PROBLEM_WARNING } problem_kind;

typedef struct problem {
    problem_kind kind;
    size_t line;      /* from 1; 0 for the file as a whole */
    const char *file; /* NULL, unless it is in one of the other files */
    char *text;       /* "key.path: what is wrong", on one line, with no control characters */
} problem;

/* `{0}` is an empty list. Items are in the order of their files and lines. */
typedef struct problems {
    problem *items;
    size_t count, capacity;
    size_t mistake_count, warning_count;
    char *files[PROBLEMS_MAX_FILES];
    size_t file_count;
} problems;

void problems_free(problems *self);

void problems_add(problems *self, problem_kind kind, size_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Returns what to add to the lines of another file. */
size_t problems_add_file(problems *self, const char *name);

/* The other file that a line is in, or NULL, and the line's number within its file. */
const char *problems_file_at(const problems *self, size_t line);
size_t problems_line_in_file(size_t line);

/* Whether another of this kind would only be counted, so that its text need not be worked out. */
bool problems_are_full(const problems *self, problem_kind kind);

/* Appends a line for each: "FILE:LINE: error: key.path: what is wrong". */
void problems_write(const problems *self, const char *file_name, buffer *out);
