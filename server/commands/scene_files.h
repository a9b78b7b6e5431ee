/* Where served scenes come from: the shipped ones, a folder, and named files, each overriding the
 * one before. It fills a scene registry, and keeps it current as the files are edited. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "authored/options.h"
#include "log/logger.h"
#include "room/scene_registry.h"
#include "room/state_folder.h"

typedef struct scene_files_settings {
    text_list files;    /* paths, or shipped scenes' names */
    const char *folder; /* may be NULL */
    scene_limits limits;
    state_folder *state; /* for each scene's last good version; may be NULL */
    const logger *log;
} scene_files_settings;

typedef struct scene_files scene_files;

/* NULL, having said why, if the folder or a named file is bad. A bad file in the folder is only
 * logged and left out: one author's slip should not keep a daemon from restarting.
 * A mistaken file that has a last good version is served as that. */
scene_files *scene_files_open(uv_loop_t *loop, scene_registry *into,
                              const scene_files_settings *settings);

/* Reads the files again, off the loop's thread. */
void scene_files_reload(scene_files *self);

/* The memory goes as the loop runs out. */
void scene_files_close(scene_files *self);

/* Writes the name under which a file is served: its own, less ".json". False if it is no name. */
bool scene_file_name(const char *path, char name[FEED_NAME_MAX + 1]);
