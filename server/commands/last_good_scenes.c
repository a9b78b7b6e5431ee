#include "commands/last_good_scenes.h"

static const char *path_of(state_folder *state, const char *name) {
    return state_folder_file(state, "%s.scene", name);
}

void last_good_scenes_save(state_folder *state, const named_scene *good) {
    if (state) {
        buffer json = {0};
        buffer_add(&json, good->asset.json->bytes, good->asset.json->size);
        file_writer_replace(state->writer, path_of(state, good->name), &json, (write_receipt){0});
    }
}

void last_good_scenes_forget(state_folder *state, const char *name) {
    if (state) {
        file_writer_remove(state->writer, path_of(state, name));
    }
}

named_scene *last_good_scenes_load(state_folder *state, const char *name) {
    const scene_limits limits = scene_limits_widest();
    buffer json = {0};
    problems found = {0};
    named_scene *good = NULL;
    if (state &&
        file_writer_read(state->writer, path_of(state, name), SCENE_MAX_BYTES, &json) == 0) {
        good = named_scene_read(name, &(folder){0}, json.bytes, json.size, &limits, &found);
    }
    problems_free(&found);
    buffer_free(&json);
    return good;
}
