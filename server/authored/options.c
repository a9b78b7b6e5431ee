#include "authored/options.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "authored/spelling.h"
#include "base/memory.h"

enum { HELP_COLUMN = 32, HELP_WIDTH = 100 };

static const option_choice SWITCH_WORDS[] = {
    {"true", 1}, {"false", 0}, {"yes", 1}, {"no", 0}, {"on", 1},
    {"off", 0},  {"1", 1},     {"0", 0},   {0},
};

void text_list_add(text_list *self, const char *text) {
    self->items = memory_grow(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    self->items[self->count++] = text;
}

static void store_whole(option *self, uint64_t value) {
    if (self->target_size == sizeof value) {
        memcpy(self->target, &value, sizeof value);
    } else {
        assert(self->target_size == sizeof(uint32_t));
        memcpy(self->target, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    }
}

static uint64_t load_whole(const option *self) {
    uint64_t wide = 0;
    uint32_t narrow = 0;
    memcpy(self->target_size == sizeof wide ? (void *)&wide : &narrow, self->target,
           self->target_size);
    return wide | narrow;
}

static bool in_range(const option *self, double value) {
    return value >= self->least && value <= self->most;
}

static const option_choice *find_choice(const option_choice *choices, const char *name) {
    while (choices->name && strcasecmp(choices->name, name) != 0) {
        choices++;
    }
    return choices->name ? choices : NULL;
}

static bool set_switch(option *self, const char *text) {
    const option_choice *word = find_choice(SWITCH_WORDS, text);
    if (word) {
        *(bool *)self->target = word->value;
    }
    return word;
}

static bool set_whole(option *self, const char *text) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || !in_range(self, (double)value)) {
        return false;
    }
    store_whole(self, value);
    return true;
}

static bool set_number(option *self, const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !in_range(self, value)) {
        return false;
    }
    *(double *)self->target = value;
    return true;
}

static bool set_choice(option *self, const char *text) {
    const option_choice *choice = find_choice(self->choices, text);
    if (choice) {
        store_whole(self, choice->value);
    }
    return choice;
}

bool option_set(option *self, const char *text) {
    self->given = true;
    switch (self->type) {
    case OPTION_TYPE_SWITCH:
        return set_switch(self, text);
    case OPTION_TYPE_TEXT:
        *(const char **)self->target = text;
        return *text;
    case OPTION_TYPE_LIST:
        text_list_add(self->target, text);
        return *text;
    case OPTION_TYPE_WHOLE:
        return set_whole(self, text);
    case OPTION_TYPE_NUMBER:
        return set_number(self, text);
    case OPTION_TYPE_CHOICE:
        return set_choice(self, text);
    case OPTION_TYPE_DATE:
        return date_read(text, self->target) && in_range(self, *(double *)self->target);
    case OPTION_TYPE_HEADING:
        break;
    }
    return false;
}

static void add_value_name(const option *self, buffer *out) {
    if (self->value_name) {
        buffer_add_text(out, self->value_name);
    }
    for (const option_choice *choice = self->choices; choice && choice->name; choice++) {
        buffer_printf(out, "%s%s", choice == self->choices ? "" : "|", choice->name);
    }
}

void option_describe(const option *self, buffer *out) {
    if (self->type == OPTION_TYPE_SWITCH) {
        buffer_add_text(out, "true or false");
    } else if (self->type == OPTION_TYPE_WHOLE && self->most >= (double)UINT64_MAX) {
        buffer_printf(out, "a whole number from %.0f to 2^64 - 1", self->least);
    } else if (self->type == OPTION_TYPE_WHOLE) {
        buffer_printf(out, "a whole number from %.0f to %.0f", self->least, self->most);
    } else if (self->type == OPTION_TYPE_NUMBER) {
        buffer_printf(out, "a number from %.12g to %.12g", self->least, self->most);
    } else if (self->type == OPTION_TYPE_DATE) {
        buffer_add_text(out, "a date that exists, from 1900 to 2199, such as " DATE_EXAMPLE);
    } else {
        add_value_name(self, out);
    }
}

static void add_default(const option *self, buffer *out) {
    if (self->type == OPTION_TYPE_TEXT && *(const char **)self->target) {
        buffer_printf(out, " (default %s)", *(const char **)self->target);
    } else if (self->type == OPTION_TYPE_WHOLE && in_range(self, (double)load_whole(self))) {
        buffer_printf(out, " (default %" PRIu64 ")", load_whole(self));
    } else if (self->type == OPTION_TYPE_NUMBER && in_range(self, *(double *)self->target)) {
        buffer_printf(out, " (default %.12g)", *(double *)self->target);
    }
    for (const option_choice *choice = self->choices; choice && choice->name; choice++) {
        if (choice->value == load_whole(self) && !strstr(self->help, "default")) {
            buffer_printf(out, " (default %s)", choice->name);
        }
    }
}

/* Prints `text` from HELP_COLUMN on, breaking it between words. */
static void print_wrapped(const char *text, int column) {
    while (*text) {
        int size = (int)strcspn(text, " ");
        if (column + 1 + size > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", gap, "", size, text);
        text += size + (text[size] == ' ');
    }
    putchar('\n');
}

static void print_option(const option *self) {
    if (self->type == OPTION_TYPE_HEADING) {
        printf("\n%s\n", self->help);
        return;
    }
    buffer text = {0};
    add_value_name(self, &text);
    int column = printf("  --%s %s", self->name, buffer_text(&text));
    buffer_clear(&text);
    buffer_add_text(&text, self->help);
    if (!strstr(self->help, "(default")) {
        add_default(self, &text);
    }
    print_wrapped(buffer_text(&text), column + 2 > HELP_COLUMN ? HELP_WIDTH : column);
    buffer_free(&text);
}

static void print_help(const command_line *self) {
    printf("usage: %s %s\n\n%s\n", self->command, self->usage, self->about);
    if (self->option_count > 0 && self->options[0].type != OPTION_TYPE_HEADING) {
        putchar('\n');
    }
    for (size_t i = 0; i < self->option_count; i++) {
        print_option(&self->options[i]);
    }
}

int command_line_fail(const command_line *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", self->command);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nSee '%s --help'.\n", self->command);
    va_end(arguments);
    return EXIT_USAGE;
}

option *command_line_find(const command_line *self, const char *name, const char **nearest) {
    spelling guess = {.word = name};
    for (size_t i = 0; i < self->option_count; i++) {
        if (*name && strcmp(self->options[i].name, name) == 0) {
            return &self->options[i];
        }
        spelling_offer(&guess, self->options[i].name);
    }
    *nearest = guess.nearest;
    return NULL;
}

/* Reads the flag at argv[*at], and its value. Returns 0 or EXIT_USAGE. */
static int parse_flag(command_line *self, int argc, char **argv, int *at) {
    const char *flag = argv[*at];
    const char *start = flag + strspn(flag, "-");
    size_t size = strcspn(start, "=");
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)size, start);

    const char *nearest = NULL;
    option *found = command_line_find(self, name, &nearest);
    if (!found) {
        int shown = (int)strcspn(flag, "="); /* the value may be a secret */
        return nearest ? command_line_fail(self, "unknown flag %.*s; did you mean --%s?", shown,
                                           flag, nearest)
                       : command_line_fail(self, "unknown flag %.*s", shown, flag);
    }
    const char *value = start[size] ? start + size + 1 : NULL;
    if (!value && found->type == OPTION_TYPE_SWITCH) {
        value = "true";
    } else if (!value && *at + 1 < argc && strncmp(argv[*at + 1], "--", 2) != 0) {
        value = argv[++*at];
    }
    if (value && option_set(found, value)) {
        return 0;
    }
    buffer takes = {0};
    option_describe(found, &takes);
    if (value) {
        buffer_printf(&takes, ", not '%s'", value);
    }
    command_line_fail(self, "--%s takes %s", name, buffer_text(&takes));
    buffer_free(&takes);
    return EXIT_USAGE;
}

static int parse_words(command_line *self, int argc, char **argv) {
    bool flags_ended = false;
    for (int at = 1; at < argc; at++) {
        if (flags_ended || argv[at][0] != '-' || !argv[at][1]) {
            text_list_add(&self->operands, argv[at]);
        } else if (strcmp(argv[at], "--") == 0) {
            flags_ended = true;
        } else if (parse_flag(self, argc, argv, &at) != 0) {
            return EXIT_USAGE;
        }
    }
    if (self->operands.count < self->least_operands) {
        return command_line_fail(self, "expected %s", self->usage);
    }
    if (self->operands.count > self->most_operands) {
        return command_line_fail(self, "unexpected '%s'",
                                 self->operands.items[self->most_operands]);
    }
    return 0;
}

bool command_line_parse(command_line *self, int argc, char **argv) {
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++) {
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0) {
            print_help(self);
            self->exit_status = EXIT_SUCCESS;
            return false;
        }
    }
    self->exit_status = parse_words(self, argc, argv);
    if (self->exit_status != 0) {
        free(self->operands.items);
        self->operands = (text_list){0};
    }
    return self->exit_status == 0;
}
