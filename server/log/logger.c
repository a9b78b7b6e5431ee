#include "log/logger.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <uv.h>

#include "base/buffer.h"
#include "base/memory.h"

enum { MOST_WAITING_BYTES = 256 << 10, FLUSH_WITHIN_NS = 1000000000 };

static const char *const LEVEL_NAMES[] = {"debug", "info", "warning", "error"};

typedef struct log_queue {
    uv_thread_t thread;
    uv_mutex_t lock; /* for all that follows */
    uv_cond_t changed;
    buffer waiting;
    bool is_writing, is_stopping;
    uint64_t dropped_lines;
} log_queue;

static void add_line(log_level level, const char *message, buffer *out) {
    struct timespec now;
    struct tm utc;
    char text[32];
    timespec_get(&now, TIME_UTC);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    buffer_printf(out, "%s.%03ldZ %s ", text, now.tv_nsec / 1000000, LEVEL_NAMES[level]);
    for (const char *c = message; *c; c++) {
        if ((uint8_t)*c < 0x20 || *c == 0x7f) {
            buffer_printf(out, "\\x%02x", (unsigned)*c);
        } else {
            buffer_add(out, c, 1);
        }
    }
    buffer_add_text(out, "\n");
}

/* A write for each line, so that processes which share a log never share a line. */
static void write_lines(const char *rest) {
    while (*rest) {
        ssize_t count = write(STDERR_FILENO, rest, strcspn(rest, "\n") + 1);
        if (count >= 0) {
            rest += count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void run_queue(void *context) {
    log_queue *self = context;
    uint64_t reported_lines = 0;
    uv_mutex_lock(&self->lock);
    while (self->waiting.size > 0 || !self->is_stopping) {
        if (self->waiting.size == 0) {
            uv_cond_wait(&self->changed, &self->lock);
            continue;
        }
        buffer lines = self->waiting;
        uint64_t dropped = self->dropped_lines - reported_lines;
        self->waiting = (buffer){0};
        self->is_writing = true;
        uv_mutex_unlock(&self->lock);

        if (dropped > 0) {
            char message[96];
            snprintf(message, sizeof message,
                     "%" PRIu64 " lines were dropped: the log was not read", dropped);
            add_line(LEVEL_WARNING, message, &lines);
            reported_lines += dropped;
        }
        write_lines(buffer_text(&lines));
        buffer_free(&lines);

        uv_mutex_lock(&self->lock);
        self->is_writing = false;
        uv_cond_broadcast(&self->changed);
    }
    uv_mutex_unlock(&self->lock);
}

bool logger_start(logger *self) {
    log_queue *queue = memory_take(1, sizeof *queue);
    if (uv_mutex_init(&queue->lock) != 0 || uv_cond_init(&queue->changed) != 0 ||
        uv_thread_create(&queue->thread, run_queue, queue) != 0) {
        free(queue);
        return false;
    }
    self->queue = queue;
    return true;
}

static bool wait_until_written(log_queue *self) {
    uint64_t deadline_ns = uv_hrtime() + FLUSH_WITHIN_NS;
    uv_mutex_lock(&self->lock);
    for (uint64_t now_ns = uv_hrtime();
         (self->is_writing || self->waiting.size > 0) && now_ns < deadline_ns;
         now_ns = uv_hrtime()) {
        (void)uv_cond_timedwait(&self->changed, &self->lock, deadline_ns - now_ns);
    }
    bool is_written = !self->is_writing && self->waiting.size == 0;
    uv_mutex_unlock(&self->lock);
    return is_written;
}

void logger_flush(const logger *self) {
    if (self->queue) {
        wait_until_written(self->queue);
    }
}

/* A thread that is stuck in a write keeps its queue, and ends with the process. */
void logger_stop(logger *self) {
    log_queue *queue = self->queue;
    if (!queue || !wait_until_written(queue)) {
        return;
    }
    self->queue = NULL;
    uv_mutex_lock(&queue->lock);
    queue->is_stopping = true;
    uv_cond_broadcast(&queue->changed);
    uv_mutex_unlock(&queue->lock);
    uv_thread_join(&queue->thread);
    uv_cond_destroy(&queue->changed);
    uv_mutex_destroy(&queue->lock);
    free(queue);
}

void logger_write(const logger *self, log_level level, const char *format, ...) {
    log_queue *queue = self->queue;
    if (!queue || level < self->least) {
        return;
    }
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    uv_mutex_lock(&queue->lock);
    if (queue->waiting.size < MOST_WAITING_BYTES) {
        add_line(level, message, &queue->waiting);
        uv_cond_broadcast(&queue->changed);
    } else {
        queue->dropped_lines++;
    }
    uv_mutex_unlock(&queue->lock);
}

uint64_t logger_dropped_lines(const logger *self) {
    if (!self->queue) {
        return 0;
    }
    uv_mutex_lock(&self->queue->lock);
    uint64_t count = self->queue->dropped_lines;
    uv_mutex_unlock(&self->queue->lock);
    return count;
}
