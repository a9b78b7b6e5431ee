/* Tells when scene files may have changed. It watches folders, not files: an editor that saves by
 * renaming makes a new file each time. A folder that goes is waited for, and a link, which can
 * lead anywhere by any number of steps, is polled. */
#pragma once

#include <uv.h>

#include "log/logger.h"

#define SCENE_SUFFIX ".json"

typedef struct file_watcher file_watcher;

/* `changed` is called once a burst of changes has stopped. */
file_watcher *file_watcher_create(uv_loop_t *loop, const logger *log,
                                  void (*changed)(void *context), void *context);

/* The memory goes as the loop runs out. */
void file_watcher_destroy(file_watcher *self);

void file_watcher_add_file(file_watcher *self, const char *path);

/* Adds a file that has just been read, unless it is watched already. `changed` is then called
 * once, since it may have been edited in between. */
void file_watcher_follow(file_watcher *self, const char *path);

/* Every scene in it, and the folder itself, which a deploy may replace or link elsewhere. */
void file_watcher_add_folder(file_watcher *self, const char *path);

/* Watches whatever the paths lead to now. Call it before each reading of the files. */
void file_watcher_renew(file_watcher *self);
