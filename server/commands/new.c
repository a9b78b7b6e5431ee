#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/options.h"
#include "commands/commands.h"
#include "scene/shipped.h"

static int write_starter(const char *path) {
    FILE *file = fopen(path, "wbx");
    if (!file) {
        fprintf(stderr, "%s: %s\n", path,
                errno == EEXIST ? "it already exists, and is left as it is" : strerror(errno));
        return EXIT_FAILURE;
    }
    bool is_written = fwrite(SHIPPED_STARTER.bytes, SHIPPED_STARTER.size, 1, file) == 1;
    if (fclose(file) != 0 || !is_written) {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
        remove(path);
        return EXIT_FAILURE;
    }
    printf("Wrote %s. To see it change as you edit it: meadowd serve %s\n", path, path);
    return EXIT_SUCCESS;
}

int new_command(int argc, char **argv) {
    command_line line = {
        .command = "meadowd new",
        .usage = "FILE",
        .about = "Writes a short scene to begin from, but never over a file. \"-\" prints it.",
        .least_operands = 1,
        .most_operands = 1,
    };
    if (!command_line_parse(&line, argc, argv)) {
        return line.exit_status;
    }
    const char *path = line.operands.items[0];
    free(line.operands.items);
    if (strcmp(path, "-") != 0) {
        return write_starter(path);
    }
    fwrite(SHIPPED_STARTER.bytes, SHIPPED_STARTER.size, 1, stdout);
    return EXIT_SUCCESS;
}
