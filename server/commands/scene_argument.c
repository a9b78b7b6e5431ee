#include "commands/scene_argument.h"

#include <stdio.h>
#include <string.h>

#include "authored/file.h"
#include "scene/shipped.h"
#include "world/actor_kinds.h"

static void list_shipped_scenes(void) {
    fputs("A scene is a file, or one of the shipped scenes:", stderr);
    for (const shipped_scene *each = SHIPPED_SCENES; each->name; each++) {
        fprintf(stderr, " %s%s", each->name, each[1].name ? "," : "\n");
    }
}

bool scene_argument_read(scene *self, const char *file_or_name, const scene_limits *limits) {
    *self = scene_default(VIEW_MEADOW);
    const shipped_scene *shipped = shipped_scene_meant_by(file_or_name);
    problems found = {0};
    buffer bytes = {0};
    folder files = {0};
    if (shipped) {
        buffer_add(&bytes, shipped->bytes, shipped->size);
    } else {
        folder_open(&files, file_or_name);
    }
    bool is_found = shipped || file_read(file_or_name, limits->file_bytes, &bytes, &found);
    bool is_read = is_found && scene_read_in(self, &files, bytes.bytes, bytes.size, ACTOR_KINDS,
                                             limits, &found);
    file_print_problems(file_or_name, &found);
    if (!is_found && !strpbrk(file_or_name, "./")) {
        list_shipped_scenes();
    }
    folder_free(&files);
    buffer_free(&bytes);
    problems_free(&found);
    return is_read;
}
