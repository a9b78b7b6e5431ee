/* The head holds the first piece. Further pieces are written before it, under keys of the writer's
 * epoch, and to one of two sets of keys in turn: the checkpoint that the head names is always
 * whole. */
#include "cluster/rooms/checkpoint_store.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_BYTES = 64 << 20, MOST_TRIES = 3, KEY_SETS = 2 };

typedef struct key_text {
    char text[SUBJECT_SIZE];
} key_text;

static key_text head_key(const checkpoint_store *self, const char *kind) {
    key_text key;
    snprintf(key.text, sizeof key.text, "%s.%s", kind, self->key);
    return key;
}

static key_text piece_key(const checkpoint_store *self, uint32_t epoch, uint64_t serial,
                          size_t offset) {
    key_text key;
    snprintf(key.text, sizeof key.text, "piece.%s.%" PRIu32 ".%u.%zu", self->key, epoch,
             (unsigned)(serial % KEY_SETS), offset);
    return key;
}

static void finish(checkpoint_store *self, checkpoint_store_outcome outcome, const char *problem) {
    if (self->is_saving) {
        buffer_free(&self->bytes);
    }
    self->finished(self->context, outcome, problem);
}

/* Returns its first piece. A value that is no head leaves one of epoch 0. */
static span note_head(checkpoint_store *self, const jetstream_reply *reply) {
    packet found;
    if (!packet_read(&found, span_of(&reply->value)) || found.type != PACKET_CHECKPOINT) {
        found = (packet){0};
    }
    self->is_head_known = true;
    self->revision = reply->revision;
    store_stamp_read(&self->head_stamp, found.head);
    self->head = found;
    self->head.head = self->head.body = (span){0};
    return found.body;
}

static void on_piece_read(void *context, const jetstream_reply *reply);

static void read_on(checkpoint_store *self) {
    if (self->bytes.size >= self->head.total) {
        finish(self, CHECKPOINT_STORE_LOADED, NULL);
        return;
    }
    self->request.on_reply = on_piece_read;
    bucket_get(self->bucket, &self->request,
               piece_key(self, self->head.epoch, self->head.serial, self->bytes.size).text);
}

static void on_piece_read(void *context, const jetstream_reply *reply) {
    checkpoint_store *self = context;
    packet piece;
    if (reply->status != REPLY_OK && reply->status != REPLY_NO_KEY) {
        finish(self, CHECKPOINT_STORE_FAILED, reply->problem);
    } else if (!packet_read(&piece, span_of(&reply->value)) || piece.body.size == 0) {
        finish(self, CHECKPOINT_STORE_DAMAGED, "a piece of it is missing");
    } else {
        buffer_add(&self->bytes, piece.body.bytes, piece.body.size);
        read_on(self);
    }
}

static void begin_save(checkpoint_store *self);

static void on_head_read(void *context, const jetstream_reply *reply) {
    checkpoint_store *self = context;
    if (reply->status != REPLY_OK && reply->status != REPLY_NO_KEY) {
        finish(self, CHECKPOINT_STORE_FAILED, reply->problem);
        return;
    }
    span first = note_head(self, reply);
    if (self->is_saving) {
        begin_save(self);
    } else if (reply->value.size > 0 && (!self->head.sender || self->head.total > MOST_BYTES)) {
        buffer_add(&self->bytes, reply->value.bytes, reply->value.size);
        finish(self, CHECKPOINT_STORE_DAMAGED, "it is damaged, or was written by a newer release");
    } else {
        buffer_add(&self->bytes, first.bytes, first.size);
        read_on(self);
    }
}

static void read_head(checkpoint_store *self) {
    self->request.on_reply = on_head_read;
    bucket_get(self->bucket, &self->request, head_key(self, "room").text);
}

void checkpoint_store_load(checkpoint_store *self) {
    buffer_free(&self->bytes);
    self->is_saving = false;
    self->marked_until_s = 0;
    read_head(self);
}

static packet next_head(const checkpoint_store *self) {
    return (packet){.type = PACKET_CHECKPOINT,
                    .sender = self->node,
                    .epoch = self->epoch,
                    .serial = self->head.serial + 1,
                    .total = self->bytes.size};
}

static void put_stamped(checkpoint_store *self, const char *key, packet value,
                        const uint64_t *expected_revision) {
    buffer stamp = {0};
    store_stamp_write(&self->stamp, &stamp);
    value.head = span_of(&stamp);
    bucket_put_packet(self->bucket, &self->request, key, &value, expected_revision);
    buffer_free(&stamp);
}

/* Nothing is lost if one of these fails, so none is waited for. The `kept` keys are for counting.
 */
static void tidy_after_save(checkpoint_store *self) {
    nats_client *nats = self->bucket->nats;
    if (self->head.total > PACKET_PIECE_BYTES && self->head.epoch != self->epoch) {
        key_text pieces;
        snprintf(pieces.text, sizeof pieces.text, "piece.%s.%" PRIu32 ".>", self->key,
                 self->head.epoch);
        bucket_erase(self->bucket, &self->request, pieces.text, self->revision);
        nats_client_cancel(nats, &self->request);
    }
    if (self->stamp.keep_until_s > 0 && self->stamp.keep_until_s != self->marked_until_s) {
        put_stamped(self, head_key(self, "kept").text, (packet){PACKET_KEPT, .sender = self->node},
                    NULL);
    } else if (self->stamp.keep_until_s == 0 && self->head_stamp.keep_until_s > 0) {
        bucket_erase(self->bucket, &self->request, head_key(self, "kept").text, self->revision);
    }
    nats_client_cancel(nats, &self->request);
    self->marked_until_s = self->stamp.keep_until_s;
}

static void on_head_written(void *context, const jetstream_reply *reply) {
    checkpoint_store *self = context;
    if (reply->status == REPLY_OK) {
        self->is_head_known = true;
        self->revision = reply->revision;
        tidy_after_save(self);
        self->head_stamp = self->stamp;
        self->head = next_head(self);
        finish(self, CHECKPOINT_STORE_SAVED, NULL);
    } else if (reply->status == REPLY_CONFLICT && ++self->tries < MOST_TRIES) {
        begin_save(self);
    } else {
        finish(self, CHECKPOINT_STORE_FAILED, reply->problem);
    }
}

static void on_piece_written(void *context, const jetstream_reply *reply);

static void write_on(checkpoint_store *self) {
    packet value = next_head(self);
    self->offset += PACKET_PIECE_BYTES;
    if (self->offset < self->bytes.size) {
        key_text key = piece_key(self, self->epoch, value.serial, self->offset);
        value.type = PACKET_PIECE;
        value.offset = self->offset;
        value.body = span_piece(span_of(&self->bytes), self->offset);
        self->request.on_reply = on_piece_written;
        put_stamped(self, key.text, value, NULL);
    } else {
        value.body = span_piece(span_of(&self->bytes), 0);
        self->is_head_known = false;
        self->request.on_reply = on_head_written;
        put_stamped(self, head_key(self, "room").text, value, &self->revision);
    }
}

static void on_piece_written(void *context, const jetstream_reply *reply) {
    if (reply->status == REPLY_OK) {
        write_on(context);
    } else {
        finish(context, CHECKPOINT_STORE_FAILED, reply->problem);
    }
}

static void begin_save(checkpoint_store *self) {
    if (!self->is_head_known) {
        read_head(self);
    } else if (self->head.epoch > self->epoch ||
               (self->head.epoch == self->epoch && self->head.sender != self->node)) {
        finish(self, CHECKPOINT_STORE_SUPERSEDED, NULL);
    } else {
        self->offset = 0;
        write_on(self);
    }
}

void checkpoint_store_save(checkpoint_store *self, uint32_t epoch, store_stamp stamp,
                           buffer *bytes) {
    buffer_free(&self->bytes);
    self->is_saving = true;
    self->bytes = *bytes;
    *bytes = (buffer){0};
    self->epoch = epoch;
    self->stamp = stamp;
    self->tries = 0;
    begin_save(self);
}

void checkpoint_store_set_aside(checkpoint_store *self) {
    if (self->bytes.size > 0) {
        bucket_put(self->bucket, &self->request, head_key(self, "damaged").text,
                   span_piece(span_of(&self->bytes), 0), NULL);
        nats_client_cancel(self->bucket->nats, &self->request);
    }
}

void checkpoint_store_abandon(checkpoint_store *self) {
    nats_client_cancel(self->bucket->nats, &self->request);
    buffer_free(&self->bytes);
}

bool checkpoint_store_is_busy(const checkpoint_store *self) {
    return self->request.request_id;
}
