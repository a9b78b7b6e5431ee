#include "room/file_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

#include <uv.h>

#include "authored/file.h"
#include "base/memory.h"

/* Appends beyond this backlog are lost. Replacements need no bound: one waits for each path. */
enum { MOST_WAITING_BYTES = 64 << 20 };

typedef enum job_type { JOB_REPLACE, JOB_APPEND, JOB_REMOVE } job_type;

typedef struct job {
    job_type type;
    char *path;
    uint64_t offset;
    buffer bytes;
    bool is_urgent;
    buffer receipts; /* its own, and those of the jobs that it has superseded */
    TAILQ_ENTRY(job) in_queue;
} job;

struct file_writer {
    const logger *log;
    mailbox *receipts;
    uv_thread_t thread;
    uv_mutex_t lock; /* for all that follows */
    uv_cond_t has_work, is_idle;
    TAILQ_HEAD(, job) jobs; /* the first stays in the queue while it is being done */
    size_t waiting_bytes;
    bool stopping, failing;
    uint64_t failures;
};

static int write_all(int file, const buffer *bytes) {
    for (size_t done = 0; done < bytes->size;) {
        ssize_t count = write(file, bytes->bytes + done, bytes->size - done);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

/* Until then, a power cut can undo a rename. Some file systems refuse, and need none. */
static void sync_folder(const char *path) {
    char *copy = memory_copy_text(path);
    int folder = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(copy);
}

static int replace(const job *task) {
    buffer draft = {0};
    buffer_printf(&draft, "%s.new", task->path);
    int file = open(buffer_text(&draft), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    int error = file < 0 ? errno : write_all(file, &task->bytes);
    if (!error && (fsync(file) != 0 || rename(buffer_text(&draft), task->path) != 0)) {
        error = errno;
    }
    if (file >= 0) {
        close(file);
    }
    if (error) {
        unlink(buffer_text(&draft));
    } else if (task->is_urgent) {
        sync_folder(task->path);
    }
    buffer_free(&draft);
    return error;
}

/* An append that follows a lost piece is neither done nor a new failure. */
enum { SKIPPED = -1 };

static int append(const job *task) {
    int create = task->offset == 0 ? O_CREAT | O_EXCL : 0;
    int file = open(task->path, O_WRONLY | O_APPEND | O_CLOEXEC | create, 0640);
    if (file < 0) {
        return !create && errno == ENOENT ? SKIPPED : errno;
    }
    struct stat status;
    bool in_place = fstat(file, &status) == 0 && (uint64_t)status.st_size == task->offset;
    int error = in_place ? write_all(file, &task->bytes) : SKIPPED;
    close(file);
    return error;
}

static int perform(const job *task) {
    if (task->type == JOB_REMOVE) {
        return unlink(task->path) == 0 || errno == ENOENT ? SKIPPED : errno;
    }
    return task->type == JOB_REPLACE ? replace(task) : append(task);
}

static void note_outcome(file_writer *self, const char *path, int error) {
    if (error == SKIPPED) {
        return;
    }
    if (error && !self->failing) {
        logger_write(self->log, LEVEL_ERROR, "cannot write %s: %s; serving goes on", path,
                     uv_strerror(uv_translate_sys_error(error)));
    } else if (!error && self->failing) {
        logger_write(self->log, LEVEL_INFO, "writing works again: %s", path);
    }
    self->failing = error != 0;
    self->failures += error != 0;
}

static void post_receipts(file_writer *self, const job *task, int error) {
    for (size_t i = 0; i < task->receipts.size / sizeof(write_receipt); i++) {
        write_receipt receipt = ((const write_receipt *)task->receipts.bytes)[i];
        receipt.worked = error <= 0;
        mailbox_post(self->receipts, &receipt);
        mailbox_wake(self->receipts);
    }
}

static void work(void *argument) {
    file_writer *self = argument;
    uv_mutex_lock(&self->lock);
    while (!TAILQ_EMPTY(&self->jobs) || !self->stopping) {
        job *task = TAILQ_FIRST(&self->jobs);
        if (!task) {
            uv_cond_signal(&self->is_idle);
            uv_cond_wait(&self->has_work, &self->lock);
            continue;
        }
        uv_mutex_unlock(&self->lock);
        int error = perform(task);
        uv_mutex_lock(&self->lock);

        note_outcome(self, task->path, error);
        post_receipts(self, task, error);
        TAILQ_REMOVE(&self->jobs, task, in_queue);
        buffer_free(&task->receipts);
        self->waiting_bytes -= task->bytes.size;
        buffer_free(&task->bytes);
        free(task->path);
        free(task);
    }
    uv_mutex_unlock(&self->lock);
}

file_writer *file_writer_create(const logger *log, mailbox *receipts) {
    file_writer *self = memory_take(1, sizeof *self);
    self->log = log;
    self->receipts = receipts;
    TAILQ_INIT(&self->jobs);
    if (uv_mutex_init(&self->lock) != 0 || uv_cond_init(&self->has_work) != 0 ||
        uv_cond_init(&self->is_idle) != 0 || uv_thread_create(&self->thread, work, self) != 0) {
        logger_write(log, LEVEL_ERROR, "cannot start a thread");
        logger_flush(log);
        abort();
    }
    return self;
}

void file_writer_drain(file_writer *self) {
    uv_mutex_lock(&self->lock);
    while (!TAILQ_EMPTY(&self->jobs)) {
        uv_cond_wait(&self->is_idle, &self->lock);
    }
    uv_mutex_unlock(&self->lock);
}

void file_writer_destroy(file_writer *self) {
    uv_mutex_lock(&self->lock);
    self->stopping = true;
    uv_cond_signal(&self->has_work);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);

    uv_cond_destroy(&self->is_idle);
    uv_cond_destroy(&self->has_work);
    uv_mutex_destroy(&self->lock);
    free(self);
}

static job *last_job_for(job *from, const char *path) {
    job *found = NULL;
    for (job *each = from; each; each = TAILQ_NEXT(each, in_queue)) {
        found = strcmp(each->path, path) == 0 ? each : found;
    }
    return found;
}

static job *enqueue(file_writer *self, const char *path) {
    job *task = memory_take(1, sizeof *task);
    task->path = memory_copy_text(path);
    TAILQ_INSERT_TAIL(&self->jobs, task, in_queue);
    return task;
}

/* It goes behind the running job and the other urgent ones. */
static void hurry(file_writer *self, job *task) {
    job *ahead = TAILQ_FIRST(&self->jobs);
    task->is_urgent = true;
    while (ahead != task && TAILQ_NEXT(ahead, in_queue)->is_urgent) {
        ahead = TAILQ_NEXT(ahead, in_queue);
    }
    if (ahead != task) {
        TAILQ_REMOVE(&self->jobs, task, in_queue);
        TAILQ_INSERT_AFTER(&self->jobs, ahead, task, in_queue);
    }
}

static void submit(file_writer *self, job_type type, const char *path, uint64_t offset,
                   buffer *bytes, write_receipt receipt) {
    uv_mutex_lock(&self->lock);
    if (type == JOB_APPEND && self->waiting_bytes > MOST_WAITING_BYTES) {
        note_outcome(self, path, ENOBUFS);
        buffer_free(bytes);
    } else {
        /* A replacement or removal supersedes a job on the same file that has not begun. */
        const job *running = TAILQ_FIRST(&self->jobs);
        job *task = type != JOB_APPEND && running
                        ? last_job_for(TAILQ_NEXT(running, in_queue), path)
                        : NULL;
        task = task ? task : enqueue(self, path);
        self->waiting_bytes += bytes->size - task->bytes.size;
        buffer_free(&task->bytes);
        task->type = type;
        task->offset = offset;
        task->bytes = *bytes;
        *bytes = (buffer){0};
        if (receipt.done) {
            buffer_add(&task->receipts, &receipt, sizeof receipt);
        }
        if (receipt.is_urgent) {
            hurry(self, task);
        }
        uv_cond_signal(&self->has_work);
    }
    uv_mutex_unlock(&self->lock);
}

void file_writer_replace(file_writer *self, const char *path, buffer *bytes,
                         write_receipt receipt) {
    submit(self, JOB_REPLACE, path, 0, bytes, receipt);
}

void file_writer_append(file_writer *self, const char *path, uint64_t offset, buffer *bytes) {
    submit(self, JOB_APPEND, path, offset, bytes, (write_receipt){0});
}

void file_writer_remove(file_writer *self, const char *path) {
    submit(self, JOB_REMOVE, path, 0, &(buffer){0}, (write_receipt){0});
}

bool file_writer_has(file_writer *self, const char *path) {
    uv_mutex_lock(&self->lock);
    const job *task = last_job_for(TAILQ_FIRST(&self->jobs), path);
    bool is_coming = task && task->type != JOB_REMOVE;
    uv_mutex_unlock(&self->lock);
    return task ? is_coming : access(path, F_OK) == 0;
}

static int read_from_disk(const char *path, size_t most_bytes, buffer *out) {
    if (access(path, R_OK) != 0) {
        return errno;
    }
    problems found = {0};
    bool read = file_read(path, most_bytes, out, &found);
    problems_free(&found);
    return !read ? EIO : out->size > most_bytes ? EFBIG : 0;
}

int file_writer_read(file_writer *self, const char *path, size_t most_bytes, buffer *out) {
    uv_mutex_lock(&self->lock);
    const job *task = last_job_for(TAILQ_FIRST(&self->jobs), path);
    int error = task && task->type == JOB_REMOVE ? ENOENT : 0;
    if (task) {
        buffer_add(out, task->bytes.bytes, task->bytes.size);
    }
    uv_mutex_unlock(&self->lock);
    return task ? error : read_from_disk(path, most_bytes, out);
}

uint64_t file_writer_failures(file_writer *self) {
    uv_mutex_lock(&self->lock);
    uint64_t failures = self->failures;
    uv_mutex_unlock(&self->lock);
    return failures;
}
