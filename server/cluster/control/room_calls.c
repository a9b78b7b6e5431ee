#include "cluster/control/room_calls.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cluster/control/asked_job.h"
#include "cluster/control/control_packet.h"
#include "cluster/nats/boot_clock.h"

enum {
    SEND_EVERY_MS = 250,
    ANSWER_WITHIN_MS = 8000, /* time for a takeover, and for another */
    MOST_CALLS = 16384,
};

typedef struct room_call {
    control_job *job;
    uint64_t serial;
    uint64_t send_at_ns, deadline_ns;
    bool is_obeyed_here;    /* and waits for the save */
    control_status failure; /* to give at the deadline */
    TAILQ_ENTRY(room_call) in_calls;
} room_call;

void room_calls_init(room_calls *self, room_table *rooms) {
    *self = (room_calls){.rooms = rooms};
    TAILQ_INIT(&self->calls);
}

static void finish(room_calls *self, room_call *call, control_status status) {
    control_job *job = call->job;
    TAILQ_REMOVE(&self->calls, call, in_calls);
    self->count--;
    free(call);
    control_job_finish(job, status);
}

void room_calls_free(room_calls *self) {
    for (room_call *each = TAILQ_FIRST(&self->calls), *next; each; each = next) {
        next = TAILQ_NEXT(each, in_calls);
        finish(self, each, CONTROL_UNAVAILABLE);
    }
    buffer_free(&self->scratch);
}

void room_calls_receive_answer(room_calls *self, const packet *heard) {
    room_call *call = TAILQ_FIRST(&self->calls);
    while (call && call->serial != heard->serial) {
        call = TAILQ_NEXT(call, in_calls);
    }
    control_answer answer;
    if (!call || !control_packet_read_answer(heard, &answer)) {
        return;
    }
    if (answer.status >= CONTROL_NOT_SAVED) {
        call->is_obeyed_here = false;
        call->failure = answer.status;
        call->send_at_ns = boot_clock_in(SEND_EVERY_MS);
        return;
    }
    call->job->answer = answer;
    if (heard->body.size > 0) {
        buffer_add(&call->job->answer.body, heard->body.bytes, heard->body.size);
    }
    finish(self, call, answer.status);
}

static void on_own_answer(void *context, const packet *answer) {
    room_calls_receive_answer(context, answer);
}

static void obey(room_calls *self, cluster_room *to, const control_command *command, uint64_t node,
                 uint64_t serial) {
    owner_obey(&to->owner, asked_job_create(command, (asker){self->rooms->node, node, serial,
                                                             on_own_answer, self}));
}

void room_calls_receive_command(room_calls *self, cluster_room *to, const packet *heard) {
    control_command command;
    if (!control_packet_read_command(heard, &command)) {
        self->rooms->node->counters.bad_packets++;
        return;
    }
    bool is_for_a_room = command.type == CONTROL_READ_STATE || command.type == CONTROL_APPLY ||
                         command.type == CONTROL_RESET;
    owner_refresh(&to->owner);
    if (is_for_a_room && owner_takes_commands(&to->owner)) {
        obey(self, to, &command, heard->sender, heard->serial);
    }
    shared_buffer_drop(command.message);
}

static void publish(room_calls *self, room_call *call) {
    room_link link = {.node = self->rooms->node};
    room_link_write_key(&call->job->command.address, link.key);
    packet sent = control_packet_of_command(&call->job->command, call->serial, &self->scratch);
    sent.sender = link.node->id;
    room_link_publish(&link, SUBJECT_OF_INPUTS, &sent);
    call->send_at_ns = boot_clock_in(SEND_EVERY_MS);
}

/* It may finish the call. With no place for the room here, another node may still own it. */
static void attempt(room_calls *self, room_call *call) {
    cluster_room *target = NULL;
    feed_refusal refusal = room_table_take(self->rooms, &call->job->command.address, &target);
    if (refusal == FEED_UNKNOWN_SCENE) {
        finish(self, call, CONTROL_UNKNOWN_SCENE);
        return;
    }
    if (target) {
        target->owner.commanded_ns = boot_clock_now();
        owner_refresh(&target->owner);
    }
    bool is_due = boot_clock_now() >= call->send_at_ns;
    if (target && owner_takes_commands(&target->owner)) {
        if (!call->is_obeyed_here && (is_due || call->failure != CONTROL_NOT_SAVED)) {
            call->is_obeyed_here = true;
            obey(self, target, &call->job->command, self->rooms->node->id, call->serial);
        }
    } else if (is_due) {
        publish(self, call);
    }
}

void room_calls_start(room_calls *self, control_job *job) {
    cluster_node *node = self->rooms->node;
    if (self->count >= MOST_CALLS) {
        control_job_finish(job, CONTROL_UNAVAILABLE);
        return;
    }
    room_call *call = memory_take(1, sizeof *call);
    *call = (room_call){job, ++node->last_call, .deadline_ns = boot_clock_in(ANSWER_WITHIN_MS),
                        .failure = CONTROL_UNAVAILABLE};
    TAILQ_INSERT_TAIL(&self->calls, call, in_calls);
    self->count++;
    attempt(self, call);
}

void room_calls_update(room_calls *self) {
    /* An attempt can end a room, which answers other calls, but only in ways that keep them. */
    for (room_call *each = TAILQ_FIRST(&self->calls), *next; each; each = next) {
        next = TAILQ_NEXT(each, in_calls);
        if (boot_clock_now() > each->deadline_ns) {
            finish(self, each, each->failure);
        } else {
            attempt(self, each);
        }
    }
}
