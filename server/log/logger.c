#include "log/logger.h"

#include <stdarg.h>
#include <stdint.h>
#include <time.h>

#include "base/buffer.h"

static const char *const LEVEL_NAMES[] = {"debug", "info", "warning", "error"};

static void add_time(buffer *line) {
    struct timespec now;
    struct tm utc;
    char text[32];
    timespec_get(&now, TIME_UTC);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    buffer_printf(line, "%s.%03ldZ", text, now.tv_nsec / 1000000);
}

void logger_write(const logger *self, log_level level, const char *format, ...) {
    if (!self->out || level < self->least) {
        return;
    }
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    buffer line = {0};
    add_time(&line);
    buffer_printf(&line, " %s ", LEVEL_NAMES[level]);
    for (const char *c = message; *c; c++) {
        if ((uint8_t)*c < 0x20 || *c == 0x7f) {
            buffer_printf(&line, "\\x%02x", (unsigned)*c);
        } else {
            buffer_add(&line, c, 1);
        }
    }
    buffer_add_text(&line, "\n");
    fwrite(line.bytes, 1, line.size, self->out); /* one write, so threads never share a line */
    buffer_free(&line);
}
