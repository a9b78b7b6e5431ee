#include "commands/scene_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/sha.h>

#include "authored/file.h"
#include "base/memory.h"
#include "commands/file_watcher.h"
#include "commands/last_good_scenes.h"
#include "room/directory.h"
#include "scene/shipped.h"

typedef struct scene_file {
    char name[FEED_NAME_MAX + 1];
    char *path;
    bool named;                           /* on the command line */
    uint8_t digest[SHA256_DIGEST_LENGTH]; /* of its bytes, as last read */
    bool looked_at;
    bool is_mistaken; /* as the log last said */
    folder others;    /* the files that it named then */

    /* What the last scan found. */
    bool gone;
    named_scene *fresh; /* at the start, if it is mistaken, its last good version */
    problems found;
} scene_file;

struct scene_files {
    scene_files_settings settings;
    scene_registry *registry;
    uv_loop_t *loop;
    file_watcher *watcher;
    uv_work_t scan;
    bool scanning, scan_again, closing;

    /* The scan's thread has these while it runs. */
    scene_file *files;
    size_t file_count, file_capacity;
    int folder_error;
};

bool scene_file_name(const char *path, char name[FEED_NAME_MAX + 1]) {
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    size_t size = strlen(base) - (name_ends_with(base, SCENE_SUFFIX) ? strlen(SCENE_SUFFIX) : 0);
    snprintf(name, FEED_NAME_MAX + 1, "%.*s", (int)size, base);
    return size > 0 && size <= FEED_NAME_MAX;
}

static scene_file *find_file(const scene_files *self, const char *path) {
    char name[FEED_NAME_MAX + 1];
    scene_file_name(path, name);
    for (size_t i = 0; i < self->file_count; i++) {
        if (strcmp(self->files[i].name, name) == 0) {
            return &self->files[i];
        }
    }
    return NULL;
}

static scene_file *add_file(scene_files *self, const char *path, bool named) {
    self->files =
        memory_grow(self->files, &self->file_capacity, self->file_count + 1, sizeof *self->files);
    scene_file *added = &self->files[self->file_count++];
    *added = (scene_file){.path = memory_copy_text(path), .named = named};
    scene_file_name(path, added->name);
    return added;
}

static void remove_file(scene_files *self, scene_file *gone) {
    free(gone->path);
    folder_free(&gone->others);
    named_scene_free(gone->fresh);
    problems_free(&gone->found);
    *gone = self->files[--self->file_count];
}

static void list_folder(scene_files *self) {
    directory_listing listing;
    self->folder_error = directory_list(self->settings.folder, SCENE_SUFFIX, &listing);
    for (size_t i = 0; i < self->file_count; i++) {
        self->files[i].gone = !self->files[i].named && !self->folder_error;
    }
    for (size_t i = 0; i < listing.count; i++) {
        const directory_entry *each = &listing.entries[i];
        if (each->name[0] != '.' && !name_ends_with(each->name, ".schema.json")) {
            scene_file *known = find_file(self, each->path);
            (known ? known : add_file(self, each->path, false))->gone = false;
        }
    }
    directory_listing_free(&listing);
}

static void read_if_changed(scene_file *file, const scene_limits *limits) {
    buffer bytes = {0};
    bool is_read = file_read(file->path, limits->file_bytes, &bytes, &file->found);
    uint8_t digest[sizeof file->digest];
    SHA256((const uint8_t *)buffer_text(&bytes), bytes.size, digest);
    if (!is_read) {
        file->looked_at = false;
    } else if (!file->looked_at || memcmp(digest, file->digest, sizeof digest) != 0 ||
               folder_has_changed(&file->others)) {
        file->looked_at = true;
        folder_free(&file->others);
        folder_open(&file->others, file->path);
        if (scene_file_name(file->path, file->name)) {
            file->fresh = named_scene_read(file->name, &file->others, bytes.bytes, bytes.size,
                                           limits, &file->found);
        } else {
            problems_add(&file->found, PROBLEM_MISTAKE, 0,
                         "a served file's name, less \".json\", is 1 to %d bytes", FEED_NAME_MAX);
        }
    }
    memcpy(file->digest, digest, sizeof digest);
    buffer_free(&bytes);
}

static void scan(uv_work_t *request) {
    scene_files *self = request->data;
    if (self->settings.folder) {
        list_folder(self);
    }
    for (size_t i = 0; i < self->file_count; i++) {
        if (self->files[i].named || !(self->files[i].gone || self->folder_error)) {
            read_if_changed(&self->files[i], &self->settings.limits);
        }
    }
    memory_give_back(); /* reading a file takes many times its size */
}

static void put_shipped(scene_files *self, const shipped_scene *shipped) {
    problems found = {0};
    scene_limits limits = scene_limits_default();
    named_scene *read = named_scene_read(shipped->name, &(folder){0}, shipped->bytes, shipped->size,
                                         &limits, &found);
    file_print_problems(shipped->name, &found);
    problems_free(&found);
    if (read) {
        scene_registry_put(self->registry, read);
    }
}

static void log_problems(const scene_files *self, const scene_file *file) {
    for (size_t i = 0; i < file->found.count; i++) {
        const problem *each = &file->found.items[i];
        log_level level = each->kind == PROBLEM_MISTAKE ? LEVEL_ERROR : LEVEL_WARNING;
        const char *path = each->file ? each->file : file->path;
        if (each->line) {
            logger_write(self->settings.log, level, "%s:%zu: %s", path, each->line, each->text);
        } else {
            logger_write(self->settings.log, level, "%s: %s", path, each->text);
        }
    }
}

static void withdraw(scene_files *self, scene_file *file) {
    const shipped_scene *shipped = shipped_scene_find(file->name);
    logger_write(self->settings.log, LEVEL_INFO, "%s is gone: scene %s is %s", file->path,
                 file->name,
                 shipped ? "the shipped one again" : "withdrawn, and its open rooms go on");
    last_good_scenes_forget(self->settings.state, file->name);
    if (shipped) {
        put_shipped(self, shipped);
    } else {
        scene_registry_withdraw(self->registry, file->name);
    }
    remove_file(self, file);
}

static void apply_file(scene_files *self, scene_file *file) {
    for (size_t i = 0; i < file->others.file_count; i++) {
        file_watcher_follow(self->watcher, file->others.files[i].path);
    }
    log_problems(self, file);
    const logger *log = self->settings.log;
    if (file->found.mistake_count > 0) {
        file->is_mistaken = true;
        if (file->fresh) {
            scene_registry_put(self->registry, file->fresh);
        }
        const char *served =
            scene_registry_find(self->registry, file->name) ? "stays as it was" : "is not served";
        logger_write(log, LEVEL_WARNING, "scene %s %s", file->name,
                     file->fresh ? "is served as it was before the mistake" : served);
    } else if (file->fresh) {
        if (file->is_mistaken) {
            logger_write(log, LEVEL_INFO, "%s is mended", file->path);
        }
        file->is_mistaken = false;
        last_good_scenes_save(self->settings.state, file->fresh);
        if (scene_registry_put(self->registry, file->fresh)) {
            logger_write(log, LEVEL_INFO, "scene %s is loaded from %s", file->name, file->path);
        }
    }
    problems_free(&file->found);
    file->fresh = NULL;
}

static void apply(scene_files *self) {
    if (self->folder_error) {
        logger_write(self->settings.log, LEVEL_ERROR,
                     "cannot read the folder %s: %s; its scenes stay as they were",
                     self->settings.folder, strerror(self->folder_error));
    }
    for (size_t i = self->file_count; i-- > 0;) {
        (self->files[i].gone ? withdraw : apply_file)(self, &self->files[i]);
    }
}

static void free_when_quiet(scene_files *self) {
    if (self->scanning) {
        return;
    }
    while (self->file_count > 0) {
        remove_file(self, &self->files[self->file_count - 1]);
    }
    free(self->files);
    free(self);
}

static void on_scanned(uv_work_t *request, int status) {
    (void)status;
    scene_files *self = request->data;
    self->scanning = false;
    if (self->closing) {
        free_when_quiet(self);
        return;
    }
    apply(self);
    if (self->scan_again) {
        scene_files_reload(self);
    }
}

void scene_files_reload(scene_files *self) {
    self->scan_again = self->scanning;
    if (!self->scanning) {
        self->scanning = true;
        file_watcher_renew(self->watcher);
        uv_queue_work(self->loop, &self->scan, scan, on_scanned);
    }
}

static void on_changed(void *context) {
    scene_files_reload(context);
}

static bool add_named(scene_files *self, const char *path) {
    if (shipped_scene_meant_by(path)) {
        return true;
    }
    const scene_file *twin = find_file(self, path);
    if (twin) {
        fprintf(stderr, "%s and %s would both be served as '%s': rename one\n", twin->path, path,
                twin->name);
        return false;
    }
    add_file(self, path, true);
    file_watcher_add_file(self->watcher, path);
    return true;
}

static bool load_first(scene_files *self) {
    bool valid = true;
    for (size_t i = 0; i < self->settings.files.count; i++) {
        valid &= add_named(self, self->settings.files.items[i]);
    }
    if (self->settings.folder) {
        file_watcher_add_folder(self->watcher, self->settings.folder);
    }
    file_watcher_renew(self->watcher);
    scan(&self->scan);
    for (size_t i = 0; i < self->file_count; i++) {
        scene_file *each = &self->files[i];
        if (!each->fresh && (each->looked_at || !each->named)) {
            each->fresh = last_good_scenes_load(self->settings.state, each->name);
        }
        if (each->named && !each->fresh) {
            file_print_problems(each->path, &each->found);
            valid = false;
        }
    }
    if (self->folder_error) {
        fprintf(stderr, "cannot read the folder %s: %s\n", self->settings.folder,
                strerror(self->folder_error));
    }
    return valid && !self->folder_error;
}

scene_files *scene_files_open(uv_loop_t *loop, scene_registry *into,
                              const scene_files_settings *settings) {
    scene_files *self = memory_take(1, sizeof *self);
    *self = (scene_files){.settings = *settings, .registry = into, .loop = loop, .scan.data = self};
    self->watcher = file_watcher_create(loop, settings->log, on_changed, self);
    if (!load_first(self)) {
        scene_files_close(self);
        return NULL;
    }
    for (const shipped_scene *each = SHIPPED_SCENES; each->name; each++) {
        put_shipped(self, each);
    }
    apply(self);
    return self;
}

void scene_files_close(scene_files *self) {
    self->closing = true;
    file_watcher_destroy(self->watcher);
    free_when_quiet(self);
}
