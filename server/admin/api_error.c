#include "admin/api_error.h"

#include <stdarg.h>
#include <stdio.h>

bool api_error_set(api_error *self, unsigned status, const char *name, const char *format, ...) {
    self->status = status;
    self->name = name;
    va_list values;
    va_start(values, format);
    vsnprintf(self->detail, sizeof self->detail, format, values);
    va_end(values);
    return false;
}
