/* An owner's command and its answer, as they travel between nodes. */
#pragma once

#include "cluster/nats/packet.h"
#include "feed/control.h"

/* Each writer gives a packet with no sender, whose spans point into `scratch` and its subject. */
packet control_packet_of_command(const control_command *command, uint64_t serial, buffer *scratch);
packet control_packet_of_answer(const control_answer *answer, uint64_t serial, buffer *scratch);

/* False if it is no well-formed command. Otherwise drop `command->message`. */
bool control_packet_read_command(const packet *heard, control_command *command);

/* False if it is malformed. It leaves out the body, which is the packet's. */
bool control_packet_read_answer(const packet *heard, control_answer *answer);
