/* Why a request was not carried out. The names are public. */
#pragma once

#include <stdbool.h>

typedef struct api_error {
    unsigned status;
    const char *name;
    char detail[256]; /* for a person. It repeats nothing that was sent, but for plain names */
} api_error;

/* Returns false, for the caller to return in its turn. */
bool api_error_set(api_error *self, unsigned status, const char *name, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
