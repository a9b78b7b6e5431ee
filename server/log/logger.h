/* One-line logs with levels. A logger is constant once made, so any thread may use it. */
#pragma once

#include <stdio.h>

typedef enum log_level { LEVEL_DEBUG, LEVEL_INFO, LEVEL_WARNING, LEVEL_ERROR } log_level;

typedef struct logger {
    FILE *out; /* NULL logs nothing */
    log_level least;
} logger;

/* Writes `TIME LEVEL message`. Control characters are escaped, so no text can forge a line. */
void logger_write(const logger *self, log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
