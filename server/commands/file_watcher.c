#include "commands/file_watcher.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "room/directory.h"

/* An editor's save is several writes and renames. They are read once they have stopped. */
enum { SETTLE_MS = 80 };

/* How often a missing folder is looked for, and a link looked through. */
enum { RETRY_MS = 400 };

typedef struct watch {
    uv_fs_event_t handle;
    file_watcher *parent;
    buffer folder; /* ends in ".", which is then the name in its own events */
    buffer name;   /* the entry that matters; empty for every scene */
    int error;     /* of the last try to watch it */
    SLIST_ENTRY(watch) in_watcher;
} watch;

/* A file with another name elsewhere, whose edits its own folder does not hear of. */
typedef struct linked_file {
    uv_fs_poll_t handle;
    file_watcher *parent;
    char *path;
    bool is_wanted; /* at the last renewal */
    LIST_ENTRY(linked_file) in_watcher;
} linked_file;

struct file_watcher {
    uv_timer_t timer;
    const logger *log;
    void (*changed)(void *context);
    void *context;
    SLIST_HEAD(, watch) watches;
    LIST_HEAD(, linked_file) links;
};

static void on_settled(uv_timer_t *timer) {
    file_watcher *self = timer->data;
    self->changed(self->context);
}

static bool matters(const watch *self, const char *name) {
    /* Kubernetes updates a mounted folder by swapping a link named "..data". */
    if (!name || strcmp(name, ".") == 0 || strncmp(name, "..", 2) == 0) {
        return true;
    }
    return self->name.size ? strcmp(name, buffer_text(&self->name)) == 0
                           : name_ends_with(name, SCENE_SUFFIX);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    (void)events;
    (void)status;
    watch *self = handle->data;
    if (matters(self, name)) {
        uv_timer_start(&self->parent->timer, on_settled, SETTLE_MS, 0);
    }
}

static void renew(watch *self) {
    uv_fs_event_stop(&self->handle);
    int error = uv_fs_event_start(&self->handle, on_event, buffer_text(&self->folder), 0);
    if (error && error != UV_ENOENT && error != self->error) {
        logger_write(self->parent->log, LEVEL_WARNING, "cannot watch %s (%s): reload with SIGHUP",
                     buffer_text(&self->folder), uv_strerror(error));
    }
    self->error = error;
}

static void on_retry(uv_timer_t *timer) {
    file_watcher *self = timer->data;
    watch *each;
    SLIST_FOREACH(each, &self->watches, in_watcher) {
        if (each->error == UV_ENOENT) {
            renew(each);
            if (each->error != UV_ENOENT) {
                uv_timer_start(timer, on_settled, SETTLE_MS, 0);
            }
        }
    }
}

static void on_link_changed(uv_fs_poll_t *handle, int status, const uv_stat_t *before,
                            const uv_stat_t *now) {
    (void)status;
    (void)before;
    (void)now;
    uv_timer_start(&((linked_file *)handle->data)->parent->timer, on_settled, SETTLE_MS, 0);
}

static void poll_if_linked(file_watcher *self, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 ||
        !(S_ISLNK(status.st_mode) || (S_ISREG(status.st_mode) && status.st_nlink > 1))) {
        return;
    }
    linked_file *found = LIST_FIRST(&self->links);
    while (found && strcmp(found->path, path) != 0) {
        found = LIST_NEXT(found, in_watcher);
    }
    if (!found) {
        found = memory_take(1, sizeof *found);
        *found = (linked_file){.parent = self, .path = memory_copy_text(path)};
        LIST_INSERT_HEAD(&self->links, found, in_watcher);
        uv_fs_poll_init(self->timer.loop, &found->handle);
        found->handle.data = found;
        uv_fs_poll_start(&found->handle, on_link_changed, path, RETRY_MS);
    }
    found->is_wanted = true;
}

static void find_links(const watch *self) {
    DIR *folder = opendir(buffer_text(&self->folder));
    if (!folder) {
        return;
    }
    buffer path = {0};
    for (const struct dirent *each = readdir(folder); each; each = readdir(folder)) {
        if (matters(self, each->d_name)) {
            buffer_clear(&path);
            buffer_printf(&path, "%s/%s", buffer_text(&self->folder), each->d_name);
            poll_if_linked(self->parent, buffer_text(&path));
        }
    }
    buffer_free(&path);
    closedir(folder);
}

static void on_link_closed(uv_handle_t *handle) {
    linked_file *self = handle->data;
    free(self->path);
    free(self);
}

/* Closes the links that are not wanted, and leaves the rest to be wanted again. */
static void sweep_links(file_watcher *self) {
    for (linked_file *each = LIST_FIRST(&self->links), *next; each; each = next) {
        next = LIST_NEXT(each, in_watcher);
        if (!each->is_wanted) {
            LIST_REMOVE(each, in_watcher);
            uv_close((uv_handle_t *)&each->handle, on_link_closed);
        }
        each->is_wanted = false;
    }
}

void file_watcher_renew(file_watcher *self) {
    uv_timer_stop(&self->timer);
    watch *each;
    SLIST_FOREACH(each, &self->watches, in_watcher) {
        renew(each);
        find_links(each);
        if (each->error == UV_ENOENT) {
            uv_timer_start(&self->timer, on_retry, RETRY_MS, RETRY_MS);
        }
    }
    sweep_links(self);
}

static watch *add_watch(file_watcher *self) {
    watch *added = memory_take(1, sizeof *added);
    added->parent = self;
    SLIST_INSERT_HEAD(&self->watches, added, in_watcher);
    uv_fs_event_init(self->timer.loop, &added->handle);
    added->handle.data = added;
    return added;
}

void file_watcher_add_file(file_watcher *self, const char *path) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/') {
        end--;
    }
    size_t start = end;
    while (start > 0 && path[start - 1] != '/') {
        start--;
    }
    watch *added = add_watch(self);
    buffer_printf(&added->folder, "%.*s.", (int)start, path);
    buffer_add(&added->name, path + start, end - start);
}

void file_watcher_follow(file_watcher *self, const char *path) {
    const char *slash = strrchr(path, '/');
    size_t start = slash ? (size_t)(slash - path) + 1 : 0;
    watch *each;
    SLIST_FOREACH(each, &self->watches, in_watcher) {
        if (each->folder.size == start + 1 && memcmp(each->folder.bytes, path, start) == 0 &&
            strcmp(buffer_text(&each->name), path + start) == 0) {
            return;
        }
    }
    if (path[start]) {
        file_watcher_add_file(self, path);
        uv_timer_start(&self->timer, on_settled, SETTLE_MS, 0);
    }
}

void file_watcher_add_folder(file_watcher *self, const char *path) {
    buffer_printf(&add_watch(self)->folder, "%s/.", path);
    file_watcher_add_file(self, path);
    /* A parent that may not be listed is not worth a warning. */
    SLIST_FIRST(&self->watches)->error = UV_EACCES;
}

file_watcher *file_watcher_create(uv_loop_t *loop, const logger *log,
                                  void (*changed)(void *context), void *context) {
    file_watcher *self = memory_take(1, sizeof *self);
    *self = (file_watcher){.log = log, .changed = changed, .context = context};
    uv_timer_init(loop, &self->timer);
    self->timer.data = self;
    return self;
}

static void on_watch_closed(uv_handle_t *handle) {
    watch *self = handle->data;
    buffer_free(&self->folder);
    buffer_free(&self->name);
    free(self);
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

void file_watcher_destroy(file_watcher *self) {
    sweep_links(self);
    watch *each;
    SLIST_FOREACH(each, &self->watches, in_watcher) {
        uv_close((uv_handle_t *)&each->handle, on_watch_closed);
    }
    uv_close((uv_handle_t *)&self->timer, on_closed);
}
