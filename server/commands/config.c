#include "commands/config.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/document.h"
#include "authored/file.h"
#include "authored/spelling.h"
#include "base/json.h"
#include "base/memory.h"

#define PREFIX "MEADOW_"
enum { PREFIX_SIZE = sizeof PREFIX - 1, MOST_FILE_BYTES = 1 << 20, MOST_NESTING = 8 };

extern char **environ;

static option *find_option(const command_line *line, const char *name, spelling *guess) {
    for (size_t i = 0; i < line->option_count; i++) {
        option *each = &line->options[i];
        if (each->type != OPTION_TYPE_HEADING && document_names_match(each->name, name)) {
            return each;
        }
        spelling_offer(guess, each->name);
    }
    return NULL;
}

static bool read_variable(command_line *line, const char *name, const char *value) {
    spelling guess = {.word = name + PREFIX_SIZE};
    option *found = find_option(line, guess.word, &guess);
    if (!found && guess.nearest) {
        fprintf(stderr, "%s: warning: %s is ignored; did you mean " PREFIX, line->command, name);
        for (const char *c = guess.nearest; *c; c++) {
            fputc(*c == '-' ? '_' : toupper((unsigned char)*c), stderr);
        }
        fputs("?\n", stderr);
    }
    if (!found || found->given || !*value || option_set(found, value)) {
        return true;
    }
    buffer takes = {0};
    option_describe(found, &takes);
    command_line_fail(line, "%s takes %s, not '%s'", name, buffer_text(&takes), value);
    buffer_free(&takes);
    return false;
}

bool config_read_environment(command_line *line) {
    bool valid = true;
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals && strncmp(*entry, PREFIX, PREFIX_SIZE) == 0) {
            char name[64];
            snprintf(name, sizeof name, "%.*s", (int)(equals - *entry), *entry);
            valid &= read_variable(line, name, equals + 1);
        }
    }
    return valid;
}

/* Appends a number as a flag would have it. False if a double may not hold what was written. */
static bool spell_number(const option *into, double number, buffer *out) {
    if (into->type != OPTION_TYPE_WHOLE || number != floor(number)) {
        buffer_add_json_number(out, number);
    } else if (number < (double)JSON_WHOLE_MAX || number > into->most) {
        buffer_printf(out, "%.0f", number);
    } else {
        return false;
    }
    return true;
}

static void read_value(option *into, const json_node *value, text_list *owned) {
    buffer text = {0};
    const char *quoted = cJSON_GetStringValue(value->value);
    bool is_text = quoted && (into->type == OPTION_TYPE_TEXT || into->type == OPTION_TYPE_LIST ||
                              !quoted[strspn(quoted, "0123456789")]);
    bool truth;
    double number;
    if (into->type == OPTION_TYPE_TEXT && cJSON_IsRaw(value->value)) {
        json_node_mistake(value, "must be in double quotes"); /* not repeated: it may be a secret */
        return;
    }
    if (into->type == OPTION_TYPE_SWITCH && json_node_bool(value, &truth)) {
        buffer_add_text(&text, truth ? "true" : "false");
    } else if (is_text || !json_node_number(value, &number)) {
        buffer_add_text(&text, quoted ? quoted : "");
    } else if (!spell_number(into, number, &text)) {
        json_node_mistake(value, "write a number this large as digits in quotes, or it loses some");
        return;
    }
    char *kept = memory_copy_text(buffer_text(&text));
    text_list_add(owned, kept);
    if (!option_set(into, kept)) {
        buffer_clear(&text);
        option_describe(into, &text);
        json_node_must_be(value, buffer_text(&text));
    }
    buffer_free(&text);
}

static void read_setting(option *into, const json_node *value, text_list *owned) {
    /* An overridden key is still checked, so that its mistake does not wait for another day. */
    union {
        text_list list;
        uint64_t whole;
        double number;
    } ignored = {0};
    option overridden = *into;
    if (into->given) {
        overridden.target = &ignored;
        into = &overridden;
    }
    if (into->type == OPTION_TYPE_LIST && cJSON_IsArray(value->value)) {
        for (json_node item = json_node_first(value); item.value; json_node_advance(&item)) {
            read_value(into, &item, owned);
        }
    } else if (!cJSON_IsNull(value->value)) {
        read_value(into, value, owned);
    }
    if (into->type == OPTION_TYPE_LIST) {
        free(ignored.list.items);
    }
}

static void read_members(command_line *line, const json_node *root, text_list *owned) {
    bool *seen = memory_take(line->option_count, sizeof *seen);
    for (json_node member = json_node_first(root); member.value; json_node_advance(&member)) {
        spelling guess = {.word = member.value->string};
        option *found = find_option(line, guess.word, &guess);
        if (!found && guess.nearest) {
            json_node_mistake(&member, "unknown key; did you mean \"%s\"?", guess.nearest);
        } else if (!found || strcmp(found->name, "config") == 0) {
            json_node_mistake(&member, "unknown key; the keys are the other flags of '%s --help'",
                              line->command);
        } else if (seen[found - line->options]) {
            json_node_mistake(&member, "this key is repeated");
        } else {
            seen[found - line->options] = true;
            read_setting(found, &member, owned);
        }
    }
    free(seen);
}

bool config_read_file(command_line *line, const char *path, text_list *owned) {
    problems found = {0};
    buffer bytes = {0};
    if (file_read(path, MOST_FILE_BYTES, &bytes, &found) && bytes.size > MOST_FILE_BYTES) {
        problems_add(&found, PROBLEM_MISTAKE, 0, "a configuration file is at most 1 MiB");
    }
    if (found.mistake_count == 0) {
        lenient_json_rules rules = {.max_depth = MOST_NESTING, .has_secrets = true};
        json_node root = document_read(bytes.bytes, bytes.size, &rules, &found);
        if (cJSON_IsObject(root.value)) {
            read_members(line, &root, owned);
        } else if (root.value) {
            json_node_must_be(&root,
                              "an object of settings, such as {\"listen\": \"0.0.0.0:8404\"}");
        }
        document_free(&root);
    }
    file_print_problems(path, &found);
    bool valid = found.mistake_count == 0;
    problems_free(&found);
    buffer_free(&bytes);
    return valid;
}
