#include "clients/bot/socket/ending.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

ending ending_make(ending_kind kind, unsigned code, const char *reason, size_t size) {
    ending made = {.kind = kind, .code = code};
    for (size_t i = 0; i < size && i < ENDING_REASON_MAX; i++) {
        made.reason[i] = reason[i] >= ' ' && reason[i] <= '~' ? reason[i] : '?';
    }
    return made;
}

ending ending_failure(const char *format, ...) {
    char text[ENDING_REASON_MAX + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return ending_make(ENDING_FAILED, 0, text, strlen(text));
}
