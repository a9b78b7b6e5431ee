#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/file.h"
#include "authored/options.h"
#include "clients/bot/commands.h"

static const char USAGE[] =
    "usage: meadow-bot COMMAND URL ...\n"
    "\n"
    "A Meadow viewer without a screen.\n"
    "\n"
    "  watch URL             print each state of a room, as a line of JSON\n"
    "  play URL SCRIPT       send a script's inputs to a room\n"
    "  load URL --viewers N  connect a crowd, and report loss and latency\n"
    "  --version\n"
    "\n"
    "URL is the page's address, such as 'http://127.0.0.1:8404/?scene=meadow&room=main'.\n"
    "Each command has its own --help.\n";

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} COMMANDS[] = {{"watch", watch_command}, {"play", play_command}, {"load", load_command}};

int main(int argc, char **argv) {
    file_fill_standard_streams();
    if (argc < 2) {
        fputs(USAGE, stderr);
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        if (strcmp(argv[1], COMMANDS[i].name) == 0) {
            return COMMANDS[i].run(argc - 1, argv + 1);
        }
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        fputs(USAGE, stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("meadow-bot " MEADOW_VERSION);
        return EXIT_SUCCESS;
    }
    fprintf(stderr, "meadow-bot: '%s' is not a command: use watch, play or load\n", argv[1]);
    return EXIT_USAGE;
}
