/* Why a connection is over. */
#pragma once

#include <stddef.h>

enum { ENDING_REASON_MAX = 127 };

typedef enum ending_kind {
    ENDING_LEFT,    /* we chose to */
    ENDING_REFUSED, /* the server answered the handshake with a no */
    ENDING_CLOSED,  /* the server sent a Close frame */
    ENDING_FAILED,  /* the network, TLS or the protocol broke */
} ending_kind;

typedef struct ending {
    ending_kind kind;
    unsigned code;                      /* an HTTP status, a close code, or 0 */
    char reason[ENDING_REASON_MAX + 1]; /* printable ASCII, whatever the peer sent */
} ending;

ending ending_make(ending_kind kind, unsigned code, const char *reason, size_t size);
ending ending_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));
