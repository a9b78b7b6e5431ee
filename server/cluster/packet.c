#include "cluster/packet.h"

enum { HEADER_BYTES = 1 + 1 + 8 + 4 + 8 + 8 + 4, ENTRY_BYTES = 1 + 4 };

span span_piece(span whole, size_t offset) {
    size_t left = whole.size - offset;
    return (span){whole.bytes + offset, left < PACKET_PIECE_BYTES ? left : PACKET_PIECE_BYTES};
}

/* The caller has checked that there is as much. */
static uint64_t take(span *rest, size_t size) {
    uint64_t value = bytes_read_unsigned(rest->bytes, size);
    *rest = (span){rest->bytes + size, rest->size - size};
    return value;
}

void packet_write(const packet *self, buffer *out) {
    buffer_add_unsigned(out, PACKET_VERSION, 1);
    buffer_add_unsigned(out, self->type, 1);
    buffer_add_unsigned(out, self->sender, 8);
    buffer_add_unsigned(out, self->epoch, 4);
    buffer_add_unsigned(out, self->serial, 8);
    buffer_add_unsigned(out, self->total, 8);
    buffer_add_unsigned(out, self->head.size, 4);
    buffer_add(out, self->head.bytes, self->head.size);
    buffer_add(out, self->body.bytes, self->body.size);
}

bool packet_read(packet *self, span bytes) {
    *self = (packet){0};
    if (bytes.size < HEADER_BYTES || take(&bytes, 1) != PACKET_VERSION) {
        return false;
    }
    self->type = (packet_type)take(&bytes, 1);
    self->sender = take(&bytes, 8);
    self->epoch = (uint32_t)take(&bytes, 4);
    self->serial = take(&bytes, 8);
    self->total = take(&bytes, 8);
    size_t head_size = (size_t)take(&bytes, 4);

    /* There must always be a higher epoch to go on to. */
    if (head_size > bytes.size || self->sender == 0 || self->epoch > INT32_MAX) {
        return false;
    }
    self->head = (span){bytes.bytes, head_size};
    self->body = (span){bytes.bytes + head_size, bytes.size - head_size};
    return true;
}

void batch_entry_write(const batch_entry *self, buffer *out) {
    buffer_add_unsigned(out, self->type, 1);
    buffer_add_unsigned(out, self->viewer, 4);
    if (self->type == ENTRY_INPUT) {
        input_write_binary(&self->sent, out);
    }
}

bool batch_entry_read(batch_entry *self, span *rest) {
    if (rest->size < ENTRY_BYTES) {
        return false;
    }
    self->type = (entry_type)take(rest, 1);
    self->viewer = (uint32_t)take(rest, 4);
    switch (self->type) {
    case ENTRY_INPUT:
        return rest->size > 0 && !input_read_trusted(&self->sent, &rest->bytes, &rest->size) &&
               self->sent.type != INPUT_PING;
    case ENTRY_JOIN:
    case ENTRY_LEAVE:
        return self->viewer != 0;
    case ENTRY_ROLL_BEGINS:
    case ENTRY_ROLL_ENDS:
        return true;
    }
    return false;
}
