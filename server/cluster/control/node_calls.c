#include "cluster/control/node_calls.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cluster/control/asked_job.h"
#include "cluster/control/control_packet.h"
#include "cluster/control/stored_list.h"
#include "cluster/nats/boot_clock.h"

enum { SEND_EVERY_MS = 1000, ANSWER_WITHIN_MS = 10000 };

typedef struct node_call {
    node_calls *parent;
    control_job *job;
    uint64_t serial;
    uint64_t send_at_ns, deadline_ns;
    uint64_t *awaited; /* nodes, this one among them */
    size_t awaited_count;
    room_list page;       /* CONTROL_LIST_ROOMS */
    stored_list *listing; /* while the bucket's part of that is awaited */
    TAILQ_ENTRY(node_call) in_calls;
} node_call;

void node_calls_init(node_calls *self, room_calls *to_rooms) {
    *self = (node_calls){to_rooms, .node = to_rooms->rooms->node};
    TAILQ_INIT(&self->calls);
}

static void fail(node_call *call, control_status status) {
    if (status > call->job->answer.status) {
        call->job->answer.status = status;
    }
}

static void finish(node_call *call) {
    control_job *job = call->job;
    control_answer *answer = &job->answer;
    if (job->command.type == CONTROL_LIST_ROOMS) {
        room_list_write(&call->page, &answer->body);
    } else if (job->command.type == CONTROL_ASK_GATEWAYS) {
        buffer_add_text(&answer->body, "]");
    } else if (!answer->status && !answer->applied && !answer->repeated) {
        answer->status = room_check_command(call->parent->node->scenes, &job->command);
    }
    if (call->listing) {
        stored_list_cancel(call->listing);
    }
    TAILQ_REMOVE(&call->parent->calls, call, in_calls);
    room_list_free(&call->page);
    free(call->awaited);
    free(call);
    control_job_finish(job, answer->status);
}

static void finish_if_answered(node_call *call) {
    if (call->awaited_count == 0 && !call->listing) {
        finish(call);
    }
}

void node_calls_free(node_calls *self) {
    for (node_call *each = TAILQ_FIRST(&self->calls), *next; each; each = next) {
        next = TAILQ_NEXT(each, in_calls);
        fail(each, CONTROL_UNAVAILABLE);
        finish(each);
    }
    buffer_free(&self->scratch);
}

static bool stop_awaiting(node_call *call, uint64_t node) {
    for (size_t i = 0; i < call->awaited_count; i++) {
        if (call->awaited[i] == node) {
            call->awaited[i] = call->awaited[--call->awaited_count];
            return true;
        }
    }
    return false;
}

void node_calls_receive_answer(node_calls *self, const packet *heard) {
    node_call *call = TAILQ_FIRST(&self->calls);
    while (call && call->serial != heard->serial) {
        call = TAILQ_NEXT(call, in_calls);
    }
    control_answer share;
    if (!call || !control_packet_read_answer(heard, &share) ||
        !stop_awaiting(call, heard->sender)) {
        return;
    }
    control_answer *whole = &call->job->answer;
    fail(call, share.status);
    whole->applied += share.applied;
    whole->repeated += share.repeated;
    if (call->job->command.type == CONTROL_LIST_ROOMS) {
        room_list_read(&call->page, heard->body.bytes, heard->body.size);
    } else if (heard->body.size > 0) {
        buffer_add_json_comma(&whole->body);
        buffer_add(&whole->body, heard->body.bytes, heard->body.size);
    }
    finish_if_answered(call);
}

/* A node speaks for its own viewers, and so for rooms whose owner is changing. */
static void list_own_rooms(const room_table *table, control_job *job) {
    room_list page = room_list_start(&job->command);
    for (size_t i = 0; i < table->count; i++) {
        const cluster_room *each = table->rooms[i];
        if (each->relay.channel || (each->owner.room && !owner_is_unused(&each->owner))) {
            room_list_add(&page, &(listed_room){each->link.address,
                                                each->relay.reporter.viewers.count, true});
        }
    }
    room_list_write(&page, &job->answer.body);
    room_list_free(&page);
    control_job_finish(job, CONTROL_OK);
}

/* A room with viewers on several nodes gets the command from each, with the same key. */
static void command_own_rooms(node_calls *self, control_job *job) {
    const room_table *table = self->room_calls->rooms;
    for (size_t i = 0; i < table->count; i++) {
        const cluster_room *each = table->rooms[i];
        if (each->relay.channel &&
            strcmp(each->link.address.scene, job->command.address.scene) == 0) {
            room_calls_start(self->room_calls, control_job_branch(job, &each->link.address));
        }
    }
    control_job_join(job);
}

static void on_own_answer(void *context, const packet *answer) {
    node_calls_receive_answer(context, answer);
}

static void do_share(node_calls *self, const control_command *command, uint64_t node,
                     uint64_t serial) {
    control_job *job =
        asked_job_create(command, (asker){self->node, node, serial, on_own_answer, self});
    if (command->type == CONTROL_LIST_ROOMS) {
        list_own_rooms(self->room_calls->rooms, job);
    } else if (command->type == CONTROL_ASK_GATEWAYS) {
        feed_ask_gateway(self->node->feed, job);
    } else if (control_is_for_every_room(command)) {
        command_own_rooms(self, job);
    } else {
        control_job_finish(job, CONTROL_UNKNOWN_ROOM);
    }
}

void node_calls_receive_command(node_calls *self, const packet *heard) {
    control_command command;
    if (control_packet_read_command(heard, &command)) {
        do_share(self, &command, heard->sender, heard->serial);
        shared_buffer_drop(command.message);
    } else {
        self->node->counters.bad_packets++;
    }
}

static void publish(node_calls *self, node_call *call) {
    call->send_at_ns = boot_clock_in(SEND_EVERY_MS);
    peers_send_to_all(&self->node->peers,
                      control_packet_of_command(&call->job->command, call->serial, &self->scratch));
}

static void on_listed(void *context, const room_list *stored) {
    node_call *call = context;
    call->listing = NULL;
    if (stored) {
        for (size_t i = 0; i < stored->count; i++) {
            room_list_add(&call->page, &stored->rooms[i]);
        }
        call->page.has_more |= stored->has_more;
    } else {
        fail(call, CONTROL_UNAVAILABLE);
    }
    finish_if_answered(call);
}

void node_calls_start(node_calls *self, control_job *job) {
    cluster_node *node = self->node;
    const control_command *command = &job->command;
    node_call *call = memory_take(1, sizeof *call);
    *call =
        (node_call){self, job, ++node->last_call, .deadline_ns = boot_clock_in(ANSWER_WITHIN_MS),
                    .awaited = memory_take(node->peers.count + 1, sizeof(uint64_t))};
    call->awaited[call->awaited_count++] = node->id;
    for (size_t i = 0; i < node->peers.count; i++) {
        call->awaited[call->awaited_count++] = node->peers.items[i].node;
    }
    if (command->type == CONTROL_LIST_ROOMS) {
        call->page = room_list_start(command);
        call->listing =
            command->awake_only ? NULL : stored_list_start(node, command, on_listed, call);
    } else if (command->type == CONTROL_ASK_GATEWAYS) {
        buffer_add_text(&job->answer.body, "[");
    }
    if (!node->nats->is_up) {
        fail(call, CONTROL_UNAVAILABLE); /* this node still does its share */
    }
    TAILQ_INSERT_TAIL(&self->calls, call, in_calls);
    publish(self, call);
    do_share(self, command, node->id, call->serial);
}

void node_calls_update(node_calls *self) {
    const cluster_node *node = self->node;
    for (node_call *each = TAILQ_FIRST(&self->calls), *next; each; each = next) {
        next = TAILQ_NEXT(each, in_calls);
        for (size_t i = each->awaited_count; i-- > 0;) {
            if (each->awaited[i] != node->id && !peers_has(&node->peers, each->awaited[i])) {
                stop_awaiting(each, each->awaited[i]);
            }
        }
        if (boot_clock_now() > each->deadline_ns || !node->nats->is_up) {
            fail(each, CONTROL_UNAVAILABLE);
            finish(each);
        } else if (each->awaited_count > 0 && boot_clock_now() >= each->send_at_ns) {
            publish(self, each);
        } else {
            finish_if_answered(each);
        }
    }
}
