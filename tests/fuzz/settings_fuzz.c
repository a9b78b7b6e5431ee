/* The same bytes as a command line (a word on each line), as variables, and as a configuration
 * file. Whatever is accepted is within its option's range, and a flag wins over both others. */
#include <assert.h>

#include "commands/config.h"
#include "lines.h"
#include "scratch.h"

extern char **environ;

/* One option of each type. */
typedef struct values {
    bool lan;
    const char *listen;
    text_list exempt;
    unsigned workers;
    uint64_t seed;
    double linger_s;
    unsigned pace;
} values;

enum { FLAG_WORKERS = 7 };

typedef bool source_reader(command_line *line, const uint8_t *bytes, size_t size, lines *words,
                           text_list *owned);

static bool read_flags(command_line *line, const uint8_t *bytes, size_t size, lines *words,
                       text_list *owned) {
    return command_line_parse(line, words->count, words->at);
}

static void give_workers_as_flag(command_line *line) {
    assert(command_line_parse(line, 2, (char *[]){"fuzz", "--workers=7"}));
}

static bool read_variables(command_line *line, const uint8_t *bytes, size_t size, lines *words,
                           text_list *owned) {
    char *variables[MOST_LINES + 1] = {0};
    memcpy(variables, words->at, sizeof words->at);
    char **real = environ;
    give_workers_as_flag(line);
    environ = variables;
    bool is_read = config_read_environment(line);
    environ = real;
    return is_read;
}

static bool read_file(command_line *line, const uint8_t *bytes, size_t size, lines *words,
                      text_list *owned) {
    scratch files = scratch_open();
    give_workers_as_flag(line);
    bool is_read = config_read_file(line, scratch_write(&files, "config.json", bytes, size), owned);
    scratch_remove(&files);
    return is_read;
}

static void check_ranges(const values *set) {
    assert(set->listen[0] && set->workers >= 1 && set->workers <= 64);
    assert(set->linger_s >= 0.5 && set->linger_s <= 3600 && (set->pace == 0 || set->pace == 8));
    for (size_t i = 0; i < set->exempt.count; i++) {
        assert(set->exempt.items[i][0]);
    }
}

static void check_source(source_reader *read_source, const uint8_t *bytes, size_t size) {
    static const option_choice PACES[] = {{"auto", 0}, {"8", 8}, {0}};
    values set = {.listen = "8404", .workers = 1, .linger_s = 30};
    option options[] = {
        OPTION_HEADING("Serving"),
        OPTION_SWITCH("lan", &set.lan, "a switch"),
        OPTION_TEXT("listen", "HOST:PORT", &set.listen, "a text"),
        OPTION_LIST("exempt", "ADDRESS", &set.exempt, "a list"),
        OPTION_WHOLE("workers", "N", &set.workers, 1, 64, "a small whole number"),
        OPTION_WHOLE("seed", "N", &set.seed, 0, (double)UINT64_MAX, "a large one"),
        OPTION_NUMBER("room-linger", "SECONDS", &set.linger_s, 0.5, 3600, "a number"),
        OPTION_CHOICE("pace", &set.pace, PACES, "a choice"),
    };
    command_line line = {"fuzz", "[FILE...]", "", options, sizeof options / sizeof *options, 0, 2};
    lines words = lines_split(bytes, size);
    text_list owned = {0};
    if (read_source(&line, bytes, size, &words, &owned)) {
        check_ranges(&set);
        assert(line.operands.count <= line.most_operands);
    }
    assert(read_source == read_flags || set.workers == FLAG_WORKERS);

    for (size_t i = 0; i < owned.count; i++) {
        free((void *)owned.items[i]);
    }
    free(owned.items);
    free(set.exempt.items);
    free(line.operands.items);
    buffer_free(&words.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    check_source(read_flags, bytes, size);
    check_source(read_variables, bytes, size);
    check_source(read_file, bytes, size);
    return 0;
}
