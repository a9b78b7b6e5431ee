#include "world/parts/pose.h"

#include <stdio.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "commands/scene_argument.h"

#define LATEST_S 1e12

typedef struct printer {
    buffer name;
    bool has_printed;
} printer;

static void print_column(vector column, const char *rest) {
    printf("%.15g,%.15g,%.15g,%s", column.x + 0.0, column.y + 0.0, column.z + 0.0,
           rest); /* no -0 */
}

static void print_pose(void *context, const pose *each) {
    printer *self = context;
    buffer_clear(&self->name);
    buffer_add_json_string(&self->name, each->part->name);
    printf("%s{\"name\":%s,\"matrix\":[", self->has_printed ? "," : "", buffer_text(&self->name));
    print_column(each->matrix.x, "0,");
    print_column(each->matrix.y, "0,");
    print_column(each->matrix.z, "0,");
    print_column(each->matrix.origin, "1]");
    printf(",\"brightness\":%.15g", each->brightness);
    if (each->part->scatter) {
        printf(",\"copy\":%u,\"tint\":%.15g", (unsigned)each->copy, each->tint);
    }
    putchar('}');
    self->has_printed = true;
}

int pose_command(int argc, char **argv) {
    scene_limits limits = scene_limits_default();
    double at_s = 0;
    option options[] = {
        OPTION_NUMBER("at", "SECONDS", &at_s, 0, LATEST_S, "the moment, from the scene's start"),
        OPTION_HEADING("Limits"),
        SCENE_LIMIT_OPTIONS(&limits),
    };
    command_line line = {
        .command = "meadowd pose",
        .usage = "SCENE",
        .about = "Prints each part's matrix and brightness as JSON, children and scattered copies\n"
                 "included. SCENE is a file, or a shipped scene's name, such as meadow.",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .least_operands = 1,
        .most_operands = 1,
    };
    if (!command_line_parse(&line, argc, argv)) {
        return line.exit_status;
    }
    scene posed;
    bool is_read = scene_argument_read(&posed, line.operands.items[0], &limits);
    free(line.operands.items);
    if (!is_read) {
        return EXIT_FAILURE;
    }
    printer output = {0};
    fputs("{\"parts\":[", stdout);
    pose_scene(&posed, at_s, print_pose, &output);
    puts("]}");
    buffer_free(&output.name);
    scene_free(&posed);
    return EXIT_SUCCESS;
}
