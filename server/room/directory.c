#include "room/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <unistd.h>

#include <uv.h>

#include "base/memory.h"

/* A failure shows when the lock is opened. */
static void make_with_parents(const char *path) {
    char *prefix = memory_copy_text(path);
    for (char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(prefix, 0777);
        *slash = '/';
    }
    mkdir(prefix, 0777);
    free(prefix);
}

int directory_lock(const char *path, const char *lock_name, buffer *error) {
    make_with_parents(path);
    int cause = errno == EEXIST ? 0 : errno;
    buffer lock_path = {0};
    buffer_printf(&lock_path, "%s/%s", path, lock_name);
    int lock = open(buffer_text(&lock_path), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        cause = errno == ENOENT && cause ? cause : errno;
        buffer_printf(error, "cannot use the folder %s: %s", path, strerror(cause));
    } else if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        buffer_printf(error, "cannot use the folder %s: %s", path,
                      errno == EWOULDBLOCK ? "it is in use by another meadowd" : strerror(errno));
        close(lock);
        lock = -1;
    }
    buffer_free(&lock_path);
    return lock;
}

bool name_ends_with(const char *name, const char *suffix) {
    size_t size = strlen(name);
    return size > strlen(suffix) && strcasecmp(name + size - strlen(suffix), suffix) == 0;
}

static void add_if_regular(directory_listing *self, const char *folder, const char *name) {
    buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, name);
    uv_fs_t request;
    if (uv_fs_stat(NULL, &request, buffer_text(&path), NULL) == 0 &&
        S_ISREG(request.statbuf.st_mode)) {
        uv_timespec_t modified = request.statbuf.st_mtim;
        char *kept = memory_copy_text(buffer_text(&path));
        self->entries =
            memory_grow(self->entries, &self->capacity, self->count + 1, sizeof *self->entries);
        self->entries[self->count++] = (directory_entry){
            .path = kept,
            .name = kept + strlen(folder) + 1,
            .size = request.statbuf.st_size,
            .modified_s = (double)modified.tv_sec + (double)modified.tv_nsec / 1e9,
        };
    }
    uv_fs_req_cleanup(&request);
    buffer_free(&path);
}

static int by_age(const void *a, const void *b) {
    double difference =
        ((const directory_entry *)a)->modified_s - ((const directory_entry *)b)->modified_s;
    return (difference > 0) - (difference < 0);
}

int directory_list(const char *path, const char *suffix, directory_listing *out) {
    *out = (directory_listing){0};
    DIR *folder = opendir(path);
    if (!folder) {
        return errno;
    }
    for (const struct dirent *each = readdir(folder); each; each = readdir(folder)) {
        if (name_ends_with(each->d_name, suffix)) {
            add_if_regular(out, path, each->d_name);
        }
    }
    closedir(folder);
    if (out->count > 1) {
        qsort(out->entries, out->count, sizeof *out->entries, by_age);
    }
    return 0;
}

void directory_listing_free(directory_listing *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->entries[i].path);
    }
    free(self->entries);
    *self = (directory_listing){0};
}
