/* One-line logs with levels, on standard error. Any thread may use a logger, and none waits for
 * whoever reads the log: a thread of its own writes the lines, and drops those that pile up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum log_level { LEVEL_DEBUG, LEVEL_INFO, LEVEL_WARNING, LEVEL_ERROR } log_level;

typedef struct logger {
    log_level least;
    struct log_queue *queue; /* until it is started, nothing is logged */
} logger;

/* False if no thread can be had. */
bool logger_start(logger *self);

/* Each waits until the lines so far are written, but for a second at most. */
void logger_flush(const logger *self);
void logger_stop(logger *self);

/* Writes `TIME LEVEL message`. Control characters are escaped, so no text can forge a line. */
void logger_write(const logger *self, log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

uint64_t logger_dropped_lines(const logger *self);
