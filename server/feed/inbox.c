#include "feed/inbox.h"

#include <stdlib.h>

void notice_finish(const notice *self) {
    shared_buffer_drop(self->content);
    if (self->type == NOTICE_RELEASED) {
        free(self->to);
    }
}

void inbox_drop(inbox *self) {
    if (atomic_fetch_sub(&self->holders, 1) == 1) {
        size_t count;
        const notice *unread = mailbox_collect(&self->notices, &count);
        for (size_t i = 0; i < count; i++) {
            notice_finish(&unread[i]);
        }
        mailbox_free(&self->notices);
        free(self);
    }
}
