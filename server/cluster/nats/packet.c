#include "cluster/nats/packet.h"

enum { HEADER_BYTES = 1 + 1 + 8 + 4 + 8 + 8 + 4, ENTRY_BYTES = 1 + 4, BUNDLED_SIZE_BYTES = 4 };

span span_piece(span whole, size_t offset) {
    size_t left = whole.size - offset;
    return (span){whole.bytes + offset, left < PACKET_PIECE_BYTES ? left : PACKET_PIECE_BYTES};
}

uint64_t span_take(span *rest, size_t size) {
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
    if (bytes.size < HEADER_BYTES || span_take(&bytes, 1) != PACKET_VERSION) {
        return false;
    }
    self->type = (packet_type)span_take(&bytes, 1);
    self->sender = span_take(&bytes, 8);
    self->epoch = (uint32_t)span_take(&bytes, 4);
    self->serial = span_take(&bytes, 8);
    self->total = span_take(&bytes, 8);
    size_t head_size = (size_t)span_take(&bytes, 4);

    /* There must always be a higher epoch to go on to. */
    if (head_size > bytes.size || self->sender == 0 || self->epoch > INT32_MAX) {
        return false;
    }
    self->head = (span){bytes.bytes, head_size};
    self->body = (span){bytes.bytes + head_size, bytes.size - head_size};
    return true;
}

void packet_bundle_add(buffer *bundle, const packet *added) {
    buffer_add_unsigned(bundle, HEADER_BYTES + added->head.size + added->body.size,
                        BUNDLED_SIZE_BYTES);
    packet_write(added, bundle);
}

bool packet_bundle_take(span *rest, packet *taken) {
    if (rest->size < BUNDLED_SIZE_BYTES) {
        return false;
    }
    size_t size = (size_t)span_take(rest, BUNDLED_SIZE_BYTES);
    if (size > rest->size) {
        return false;
    }
    span first = {rest->bytes, size};
    *rest = (span){rest->bytes + size, rest->size - size};
    return packet_read(taken, first);
}

void store_stamp_write(const store_stamp *self, buffer *out) {
    buffer_add_double(out, self->saved_s);
    buffer_add_double(out, self->keep_until_s);
}

bool store_stamp_read(store_stamp *self, span head) {
    *self = (store_stamp){0};
    if (head.size < 2 * sizeof(double)) {
        return false;
    }
    *self = (store_stamp){bytes_read_double(head.bytes),
                          bytes_read_double(head.bytes + sizeof(double))};
    return true;
}

void batch_entry_write(const batch_entry *self, buffer *out) {
    const room_update *update = &self->update;
    buffer_add_unsigned(
        out, self->type == ENTRY_UPDATE ? (uint8_t)update->type : (uint8_t)self->type, 1);
    buffer_add_unsigned(out, update->viewer, 4);
    if (update->type == UPDATE_INPUT) {
        input_write_binary(&update->sent, out);
    }
}

bool batch_entry_read(batch_entry *self, span *rest) {
    if (rest->size < ENTRY_BYTES) {
        return false;
    }
    uint64_t type = span_take(rest, 1);
    uint32_t viewer = (uint32_t)span_take(rest, 4);
    if (type == ENTRY_LIST_BEGINS || type == ENTRY_LIST_ENDS) {
        *self = (batch_entry){.type = (entry_type)type};
        return true;
    }
    *self = (batch_entry){ENTRY_UPDATE, {(update_type)type, .viewer = viewer}};
    if (type == UPDATE_INPUT) {
        return rest->size > 0 &&
               !input_read_trusted(&self->update.sent, &rest->bytes, &rest->size) &&
               self->update.sent.type != INPUT_PING;
    }
    return (type == UPDATE_JOIN || type == UPDATE_LEAVE) && viewer != 0;
}
