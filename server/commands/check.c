#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "commands/scene_argument.h"

static void print_canonical(const scene *checked) {
    buffer text = {0};
    scene_write(checked, &text);
    puts(buffer_text(&text));
    buffer_free(&text);
}

static void print_summary(const char *file, const scene *checked) {
    printf("%s: ok (%zu part%s, %zu rhythm%s)\n", file, checked->placed_count,
           checked->placed_count == 1 ? "" : "s", checked->rhythm_count,
           checked->rhythm_count == 1 ? "" : "s");
    fflush(stdout); /* keeps it in order with the next file's mistakes */
}

int check_command(int argc, char **argv) {
    scene_limits limits = scene_limits_default();
    bool canonical = false;
    option options[] = {
        OPTION_SWITCH("canonical", &canonical, "print each scene with its defaults filled in"),
        OPTION_HEADING("Limits"),
        SCENE_LIMIT_OPTIONS(&limits),
    };
    command_line line = {
        .command = "meadowd check",
        .usage = "FILE...",
        .about =
            "Checks scene files and reports all their mistakes. Exits with 1 if there are any.",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .least_operands = 1,
        .most_operands = SIZE_MAX,
    };
    if (!command_line_parse(&line, argc, argv)) {
        return line.exit_status;
    }
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < line.operands.count; i++) {
        scene checked;
        if (!scene_argument_read(&checked, line.operands.items[i], &limits)) {
            status = EXIT_FAILURE;
        } else if (canonical) {
            print_canonical(&checked);
        } else {
            print_summary(line.operands.items[i], &checked);
        }
        scene_free(&checked);
    }
    free(line.operands.items);
    return status;
}
