/* The head holds the first piece. Further pieces are written before it, under keys of the writer's
 * epoch, and to one of two banks in turn: the checkpoint that the head names is always whole. */
#include "cluster/vault.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_BYTES = 64 << 20, MOST_TRIES = 3, BANKS = 2 };

typedef struct key_text {
    char text[SUBJECT_SIZE];
} key_text;

static key_text head_key(const vault *self, const char *kind) {
    key_text key;
    snprintf(key.text, sizeof key.text, "%s.%s", kind, self->key);
    return key;
}

static key_text piece_key(const vault *self, uint32_t epoch, uint64_t serial, size_t offset) {
    key_text key;
    snprintf(key.text, sizeof key.text, "piece.%s.%" PRIu32 ".%u.%zu", self->key, epoch,
             (unsigned)(serial % BANKS), offset);
    return key;
}

static void finish(vault *self, vault_outcome outcome, const char *problem) {
    if (self->task == VAULT_SAVE) {
        buffer_free(&self->bytes);
    }
    self->finished(self->context, outcome, problem);
}

/* Returns its first piece. A value that is no head leaves one of epoch 0. */
static span note_head(vault *self, const answer *given) {
    packet found;
    if (!packet_read(&found, span_of(&given->value)) || found.type != PACKET_CHECKPOINT) {
        found = (packet){0};
    }
    self->is_head_known = true;
    self->revision = given->revision;
    self->head = found;
    self->head.head = self->head.body = (span){0};
    return found.body;
}

static void on_piece_read(void *context, const answer *given);

static void read_on(vault *self) {
    if (self->bytes.size >= self->head.total) {
        finish(self, VAULT_LOADED, NULL);
        return;
    }
    self->call.answered = on_piece_read;
    bucket_get(self->bucket, &self->call,
               piece_key(self, self->head.epoch, self->head.serial, self->bytes.size).text);
}

static void on_piece_read(void *context, const answer *given) {
    vault *self = context;
    packet piece;
    if (given->status != ANSWER_OK && given->status != ANSWER_NO_KEY) {
        finish(self, VAULT_FAILED, given->problem);
    } else if (!packet_read(&piece, span_of(&given->value)) || piece.body.size == 0) {
        finish(self, VAULT_DAMAGED, "a piece of it is missing");
    } else {
        buffer_add(&self->bytes, piece.body.bytes, piece.body.size);
        read_on(self);
    }
}

static void on_head_read(void *context, const answer *given) {
    vault *self = context;
    if (given->status != ANSWER_OK && given->status != ANSWER_NO_KEY) {
        finish(self, VAULT_FAILED, given->problem);
        return;
    }
    span first = note_head(self, given);
    if (given->value.size > 0 && (!self->head.sender || self->head.total > MOST_BYTES)) {
        buffer_add(&self->bytes, given->value.bytes, given->value.size);
        finish(self, VAULT_DAMAGED, "it is damaged, or was written by a newer release");
        return;
    }
    buffer_add(&self->bytes, first.bytes, first.size);
    read_on(self);
}

void vault_load(vault *self) {
    buffer_free(&self->bytes);
    self->task = VAULT_LOAD;
    self->call.answered = on_head_read;
    bucket_get(self->bucket, &self->call, head_key(self, "room").text);
}

static void begin_save(vault *self);

static packet next_head(const vault *self) {
    return (packet){.type = PACKET_CHECKPOINT,
                    .sender = self->node,
                    .epoch = self->epoch,
                    .serial = self->head.serial + 1,
                    .total = self->bytes.size};
}

static void on_head_written(void *context, const answer *given) {
    vault *self = context;
    if (given->status == ANSWER_OK) {
        self->is_head_known = true;
        self->revision = given->revision;
        self->head = next_head(self);
        finish(self, VAULT_SAVED, NULL);
    } else if (given->status == ANSWER_CONFLICT && ++self->tries < MOST_TRIES) {
        begin_save(self);
    } else {
        finish(self, VAULT_FAILED, given->problem);
    }
}

static void on_piece_written(void *context, const answer *given);

static void write_on(vault *self) {
    packet value = next_head(self);
    self->offset += PACKET_PIECE_BYTES;
    if (self->offset < self->bytes.size) {
        key_text key = piece_key(self, self->epoch, value.serial, self->offset);
        value.type = PACKET_PIECE;
        value.offset = self->offset;
        value.body = span_piece(span_of(&self->bytes), self->offset);
        self->call.answered = on_piece_written;
        bucket_put_packet(self->bucket, &self->call, key.text, &value, NULL);
    } else {
        value.body = span_piece(span_of(&self->bytes), 0);
        self->is_head_known = false;
        self->call.answered = on_head_written;
        bucket_put_packet(self->bucket, &self->call, head_key(self, "room").text, &value,
                          &self->revision);
    }
}

static void on_piece_written(void *context, const answer *given) {
    if (given->status == ANSWER_OK) {
        write_on(context);
    } else {
        finish(context, VAULT_FAILED, given->problem);
    }
}

static void on_head_checked(void *context, const answer *given) {
    vault *self = context;
    if (given->status == ANSWER_OK || given->status == ANSWER_NO_KEY) {
        note_head(self, given);
        begin_save(self);
    } else {
        finish(self, VAULT_FAILED, given->problem);
    }
}

static void begin_save(vault *self) {
    if (!self->is_head_known) {
        self->call.answered = on_head_checked;
        bucket_get(self->bucket, &self->call, head_key(self, "room").text);
    } else if (self->head.epoch > self->epoch ||
               (self->head.epoch == self->epoch && self->head.sender != self->node)) {
        finish(self, VAULT_OUTRANKED, NULL);
    } else {
        self->offset = 0;
        write_on(self);
    }
}

void vault_save(vault *self, uint32_t epoch, buffer *bytes) {
    buffer_free(&self->bytes);
    self->task = VAULT_SAVE;
    self->bytes = *bytes;
    *bytes = (buffer){0};
    self->epoch = epoch;
    self->tries = 0;
    begin_save(self);
}

void vault_set_aside(vault *self) {
    if (self->bytes.size > 0) {
        bucket_put(self->bucket, &self->call, head_key(self, "damaged").text,
                   span_piece(span_of(&self->bytes), 0), NULL);
        broker_cancel(self->bucket->broker, &self->call);
    }
}

void vault_init(vault *self, const bucket *in, const char *key, uint64_t node,
                void (*finished)(void *context, vault_outcome outcome, const char *problem),
                void *context) {
    *self = (vault){in, key, node, finished, context, .call.context = self};
}

void vault_abandon(vault *self) {
    broker_cancel(self->bucket->broker, &self->call);
    buffer_free(&self->bytes);
}

bool vault_is_busy(const vault *self) {
    return self->call.ticket;
}
