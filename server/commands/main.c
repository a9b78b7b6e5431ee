#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/crypto.h>

#include "authored/file.h"
#include "authored/options.h"
#include "authored/spelling.h"
#include "commands/commands.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
} COMMANDS[] = {
    {"serve", serve_command},       {"replay", replay_command},
    {"check", check_command},       {"pose", pose_command},
    {"simulate", simulate_command}, {"new", new_command},
    {"ctl", ctl_command},           {0},
};

static int run(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "help") == 0) {
        return run(3,
                   (char *[]){argv[0], argc > 2 && strcmp(argv[2], "help") != 0 ? argv[2] : "serve",
                              "--help", NULL});
    }
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        puts("meadowd " MEADOW_VERSION);
        return EXIT_SUCCESS;
    }
    if (argc < 2 || argv[1][0] == '-') {
        return serve_command(argc, argv);
    }
    spelling guess = {.word = argv[1]};
    for (const struct command *each = COMMANDS; each->name; each++) {
        if (strcmp(argv[1], each->name) == 0) {
            return each->run(argc - 1, argv + 1);
        }
        spelling_offer(&guess, each->name);
    }
    const command_line line = {.command = "meadowd"};
    if (guess.nearest) {
        return command_line_fail(&line, "unknown command '%s'; did you mean '%s'?", argv[1],
                                 guess.nearest);
    }
    return command_line_fail(&line, "unknown command '%s'; a scene file is served by 'serve FILE'",
                             argv[1]);
}

int main(int argc, char **argv) {
    file_fill_standard_streams();

    /* As the process exits, nats.c frees a list of OpenSSL's, which OpenSSL would free again. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);

    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("meadowd: cannot write to standard output\n", stderr);
        return EXIT_FAILURE;
    }
    return status;
}
