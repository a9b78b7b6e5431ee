#include "commands/lookout.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "room/folder.h"

/* An editor's save is several writes and renames. They are read once they have stopped. */
enum { SETTLE_MS = 80 };

/* How often a missing folder is looked for. */
enum { RETRY_MS = 400 };

typedef struct post {
    uv_fs_event_t watcher;
    lookout *owner;
    buffer folder; /* ends in ".", which is then the name in its own events */
    buffer name;   /* the entry that matters; empty for every scene */
    int error;     /* of the last try to watch it */
    struct post *next;
} post;

struct lookout {
    uv_timer_t timer;
    const logger *log;
    void (*changed)(void *context);
    void *context;
    post *posts;
};

static void on_settled(uv_timer_t *timer) {
    lookout *self = timer->data;
    self->changed(self->context);
}

static bool matters(const post *self, const char *name) {
    /* Kubernetes updates a mounted folder by swapping a link named "..data". */
    if (!name || strcmp(name, ".") == 0 || strncmp(name, "..", 2) == 0) {
        return true;
    }
    return self->name.size ? strcmp(name, buffer_text(&self->name)) == 0
                           : name_ends_with(name, SCENE_SUFFIX);
}

static void on_event(uv_fs_event_t *watcher, const char *name, int events, int status) {
    (void)events;
    (void)status;
    post *self = watcher->data;
    if (matters(self, name)) {
        uv_timer_start(&self->owner->timer, on_settled, SETTLE_MS, 0);
    }
}

static void renew(post *self) {
    uv_fs_event_stop(&self->watcher);
    int error = uv_fs_event_start(&self->watcher, on_event, buffer_text(&self->folder), 0);
    if (error && error != UV_ENOENT && error != self->error) {
        logger_write(self->owner->log, LEVEL_WARNING, "cannot watch %s (%s): reload with SIGHUP",
                     buffer_text(&self->folder), uv_strerror(error));
    }
    self->error = error;
}

static void on_retry(uv_timer_t *timer) {
    lookout *self = timer->data;
    for (post *each = self->posts; each; each = each->next) {
        if (each->error == UV_ENOENT) {
            renew(each);
            if (each->error != UV_ENOENT) {
                uv_timer_start(timer, on_settled, SETTLE_MS, 0);
            }
        }
    }
}

void lookout_renew(lookout *self) {
    uv_timer_stop(&self->timer);
    for (post *each = self->posts; each; each = each->next) {
        renew(each);
        if (each->error == UV_ENOENT) {
            uv_timer_start(&self->timer, on_retry, RETRY_MS, RETRY_MS);
        }
    }
}

static post *add_post(lookout *self) {
    post *added = memory_take(1, sizeof *added);
    *added = (post){.owner = self, .next = self->posts};
    uv_fs_event_init(self->timer.loop, &added->watcher);
    added->watcher.data = self->posts = added;
    return added;
}

void lookout_add_file(lookout *self, const char *path) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/') {
        end--;
    }
    size_t start = end;
    while (start > 0 && path[start - 1] != '/') {
        start--;
    }
    post *added = add_post(self);
    buffer_printf(&added->folder, "%.*s.", (int)start, path);
    buffer_add(&added->name, path + start, end - start);
}

void lookout_add_folder(lookout *self, const char *path) {
    buffer_printf(&add_post(self)->folder, "%s/.", path);
    lookout_add_file(self, path);
    self->posts->error = UV_EACCES; /* a parent that may not be listed is not worth a warning */
}

lookout *lookout_create(uv_loop_t *loop, const logger *log, void (*changed)(void *context),
                        void *context) {
    lookout *self = memory_take(1, sizeof *self);
    *self = (lookout){.log = log, .changed = changed, .context = context};
    uv_timer_init(loop, &self->timer);
    self->timer.data = self;
    return self;
}

static void on_post_closed(uv_handle_t *watcher) {
    post *self = watcher->data;
    buffer_free(&self->folder);
    buffer_free(&self->name);
    free(self);
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

void lookout_destroy(lookout *self) {
    for (post *each = self->posts; each; each = each->next) {
        uv_close((uv_handle_t *)&each->watcher, on_post_closed);
    }
    uv_close((uv_handle_t *)&self->timer, on_closed);
}
