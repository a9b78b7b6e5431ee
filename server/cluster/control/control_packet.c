#include "cluster/control/control_packet.h"

#include <string.h>

enum { COMMAND_BYTES = 1 + 8 + 4 + 1, ANSWER_BYTES = 1 + 4 + 4 };

packet control_packet_of_command(const control_command *command, uint64_t serial, buffer *scratch) {
    buffer_clear(scratch);
    buffer_add_unsigned(scratch, command->type, 1);
    buffer_add_unsigned(scratch, command->key, 8);
    buffer_add_unsigned(scratch, command->limit, 4);
    buffer_add_unsigned(scratch, command->awake_only, 1);
    buffer_add(scratch, command->address.scene, strlen(command->address.scene) + 1);
    buffer_add(scratch, command->address.room, strlen(command->address.room) + 1);
    if (command->type == CONTROL_APPLY) {
        input_write_binary(&command->sent, scratch);
    }
    const shared_buffer *message = command->message;
    return (packet){PACKET_COMMAND, .serial = serial, .head = span_of(scratch),
                    .body = message ? (span){message->bytes, message->size} : (span){0}};
}

packet control_packet_of_answer(const control_answer *answer, uint64_t serial, buffer *scratch) {
    bool fits = answer->body.size <= CONTROL_MOST_BYTES;
    buffer_clear(scratch);
    buffer_add_unsigned(scratch, fits ? answer->status : CONTROL_TOO_LARGE, 1);
    buffer_add_unsigned(scratch, answer->applied, 4);
    buffer_add_unsigned(scratch, answer->repeated, 4);
    return (packet){PACKET_ANSWER, .serial = serial, .head = span_of(scratch),
                    .body = fits ? span_of(&answer->body) : (span){0}};
}

static bool take_name(span *rest, char name[FEED_NAME_MAX + 1]) {
    size_t size = strnlen((const char *)rest->bytes, rest->size) + 1;
    if (size > rest->size || size > FEED_NAME_MAX + 1) {
        return false;
    }
    memcpy(name, rest->bytes, size);
    *rest = (span){rest->bytes + size, rest->size - size};
    return true;
}

bool control_packet_read_command(const packet *heard, control_command *command) {
    span rest = heard->head;
    if (rest.size < COMMAND_BYTES) {
        return false;
    }
    *command = (control_command){.type = (control_type)span_take(&rest, 1)};
    command->key = span_take(&rest, 8);
    command->limit = (unsigned)span_take(&rest, 4);
    command->awake_only = span_take(&rest, 1);
    if (!take_name(&rest, command->address.scene) || !take_name(&rest, command->address.room) ||
        (command->type == CONTROL_APPLY &&
         (rest.size == 0 || input_read_trusted(&command->sent, &rest.bytes, &rest.size))) ||
        !control_is_well_formed(command)) {
        return false;
    }
    if (heard->body.size > 0) {
        command->message = shared_buffer_make(heard->body.bytes, heard->body.size);
    }
    return true;
}

bool control_packet_read_answer(const packet *heard, control_answer *answer) {
    span rest = heard->head;
    if (rest.size < ANSWER_BYTES || rest.bytes[0] > CONTROL_UNAVAILABLE) {
        return false;
    }
    *answer = (control_answer){.status = (control_status)span_take(&rest, 1)};
    answer->applied = (uint32_t)span_take(&rest, 4);
    answer->repeated = (uint32_t)span_take(&rest, 4);
    return true;
}
