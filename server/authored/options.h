/* Command lines, for both programs. One table gives the parser, its errors and `--help`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "authored/date.h"
#include "base/buffer.h"

enum { EXIT_USAGE = 2 };

/* Borrowed strings. `{0}` is empty; free `items`. */
typedef struct text_list {
    const char **items;
    size_t count;
    size_t capacity;
} text_list;

void text_list_add(text_list *self, const char *text);

typedef enum option_type {
    OPTION_TYPE_HEADING,
    OPTION_TYPE_SWITCH,
    OPTION_TYPE_TEXT,
    OPTION_TYPE_LIST,
    OPTION_TYPE_WHOLE,
    OPTION_TYPE_NUMBER,
    OPTION_TYPE_CHOICE,
    OPTION_TYPE_DATE,
} option_type;

typedef struct option_choice {
    const char *name; /* NULL ends a list */
    unsigned value;
} option_choice;

typedef struct option {
    option_type type;
    const char *name;       /* without its dashes */
    const char *value_name; /* as in the help: "FILE" */
    const char *help;
    void *target; /* what it holds beforehand is the default, which the help shows if in range */
    size_t target_size;
    double least, most;
    const option_choice *choices;
    bool given;
} option;

/* Rows of a table. `at` points to a bool; a `const char *`; a text_list, for a flag that may be
 * repeated; an unsigned integer of 4 or 8 bytes; a double; an enum or an unsigned; and a double of
 * seconds since 1970. */
// clang-format off
#define OPTION_HEADING(text) {.type = OPTION_TYPE_HEADING, .name = "", .help = (text)}
#define OPTION_SWITCH(flag, at, text) \
    {.type = OPTION_TYPE_SWITCH, .name = (flag), .target = (at), .help = (text)}
#define OPTION_TEXT(flag, value, at, text) \
    {.type = OPTION_TYPE_TEXT, .name = (flag), .value_name = (value), .target = (at), .help = (text)}
#define OPTION_LIST(flag, value, at, text) \
    {.type = OPTION_TYPE_LIST, .name = (flag), .value_name = (value), .target = (at), .help = (text)}
#define OPTION_WHOLE(flag, value, at, low, high, text) \
    {.type = OPTION_TYPE_WHOLE, .name = (flag), .value_name = (value), .target = (at), \
     .target_size = sizeof *(at), .least = (low), .most = (high), .help = (text)}
#define OPTION_NUMBER(flag, value, at, low, high, text) \
    {.type = OPTION_TYPE_NUMBER, .name = (flag), .value_name = (value), .target = (at), \
     .least = (low), .most = (high), .help = (text)}
#define OPTION_CHOICE(flag, at, list, text) \
    {.type = OPTION_TYPE_CHOICE, .name = (flag), .target = (at), .target_size = sizeof *(at), \
     .choices = (list), .help = (text)}
#define OPTION_DATE(flag, at, text) \
    {.type = OPTION_TYPE_DATE, .name = (flag), .value_name = "DATE", .target = (at), \
     .least = DATE_FIRST_S, .most = DATE_LAST_S, .help = (text)}
// clang-format on

typedef struct command_line {
    const char *command; /* "meadowd check" */
    const char *usage;   /* what follows it: "FILE..." */
    const char *about;
    option *options;
    size_t option_count;
    size_t least_operands, most_operands;

    text_list operands; /* filled by command_line_parse; the caller frees `items` */
    int exit_status;    /* when that returns false */
} command_line;

/* Reads argv[1] onward: `--name value`, `--name=value`, operands, and `--` to end the flags.
 * Returns false, having printed the help or an error, if the command should exit instead. */
bool command_line_parse(command_line *self, int argc, char **argv);

/* Prints a usage error in the parser's own style. Returns EXIT_USAGE. */
int command_line_fail(const command_line *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* NULL if there is none; then `*nearest` is a name to suggest, or NULL. */
option *command_line_find(const command_line *self, const char *name, const char **nearest);

/* Sets an option from text, which must outlive it. False if that is not a value that it takes. */
bool option_set(option *self, const char *text);

/* Appends what it takes: "a whole number from 1 to 64". */
void option_describe(const option *self, buffer *out);
