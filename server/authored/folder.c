#include "authored/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "authored/file.h"
#include "base/memory.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

enum { MAX_FILES = 256 }; /* that are watched, which is more than a good scene can name */

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

void folder_open(folder *self, const char *file_path) {
    struct stat status;
    bool is_link = lstat(file_path, &status) == 0 && S_ISLNK(status.st_mode);
    char *target = is_link ? realpath(file_path, NULL) : NULL;
    *self = (folder){.first = target ? target : memory_copy_text(file_path)};

    buffer text = {0};
    buffer_printf(&text, "%.*s.", folder_length(self->first), self->first);
    char *root = realpath(buffer_text(&text), NULL);
    if (root) {
        buffer_clear(&text);
        buffer_printf(&text, "%s%s", root, root[1] ? "/" : "");
        self->root = memory_copy_text(buffer_text(&text));
    }
    free(root);
    buffer_free(&text);
}

void folder_free(folder *self) {
    for (size_t i = 0; i < self->file_count; i++) {
        free(self->files[i].path);
    }
    free(self->files);
    free(self->first);
    free(self->root);
    *self = (folder){0};
}

static folder_file stamped(char *path) {
    struct stat now;
    if (stat(path, &now) != 0) {
        return (folder_file){.path = path};
    }
    return (folder_file){path, {now.st_ino, now.st_size, now.st_ctim.tv_sec, now.st_ctim.tv_nsec}};
}

static void remember(folder *self, const char *path) {
    for (size_t i = 0; i < self->file_count; i++) {
        if (strcmp(self->files[i].path, path) == 0) {
            return;
        }
    }
    if (self->file_count < MAX_FILES) {
        self->files = memory_grow(self->files, &self->file_capacity, self->file_count + 1,
                                  sizeof *self->files);
        self->files[self->file_count++] = stamped(memory_copy_text(path));
    }
}

bool folder_has_changed(const folder *self) {
    for (size_t i = 0; i < self->file_count; i++) {
        folder_file now = stamped(self->files[i].path);
        if (memcmp(now.stamp, self->files[i].stamp, sizeof now.stamp) != 0) {
            return true;
        }
    }
    return false;
}

static bool check_inside(folder *self, const json_node *name, const char *path) {
    char *real = realpath(path, NULL);
    if (!real) {
        return json_node_mistake(name, "cannot read %s: %s", path, strerror(errno));
    }
    bool is_inside = strncmp(real, self->root, strlen(self->root)) == 0;
    if (is_inside) {
        remember(self, real);
    }
    free(real);
    return is_inside ||
           json_node_mistake(name, "%s leads outside the scene's folder: copy the file into %s",
                             path, self->root);
}

bool folder_locate(folder *self, const json_node *name, buffer *path) {
    const char *text = cJSON_GetStringValue(name->value);
    if (!text || !*text) {
        return json_node_must_be(name, "a file's name in double quotes");
    }
    if (!self->root) {
        return json_node_mistake(name, "names a file, but this scene has no folder to look in");
    }
    if (*text == '/' || *text == '\\' || text[strcspn(text, ":/")] == ':') {
        return json_node_must_be(name, "a path within the scene's folder, relative to this file");
    }
    const char *other = problems_file_at(name->found, json_node_line(name));
    const char *beside = other ? other : self->first;
    buffer_printf(path, "%.*s", folder_length(beside), beside);
    for (; *text; text++) {
        buffer_add(path, *text == '\\' ? "/" : text, 1); /* as it is typed on Windows */
    }
    remember(self, buffer_text(path));
    return check_inside(self, name, buffer_text(path));
}

bool folder_read(const json_node *name, const char *path, size_t max_bytes, buffer *out) {
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        return json_node_mistake(name, "%s is not an ordinary file", path);
    }
    problems failure = {0};
    bool is_read = file_read(path, max_bytes, out, &failure) ||
                   json_node_mistake(name, "%s: %s", path, failure.items[0].text);
    problems_free(&failure);
    return is_read &&
           (out->size <= max_bytes ||
            json_node_mistake(name, "%s is too large: the limit is %zu bytes, or %.3g MiB", path,
                              max_bytes, (double)max_bytes / (1024 * 1024)));
}

bool folder_is_same_file(const char *a, const char *b) {
    struct stat one, other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
