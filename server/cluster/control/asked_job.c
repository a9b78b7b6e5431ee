#include "cluster/control/asked_job.h"

#include "cluster/control/control_packet.h"

typedef struct asked_job {
    control_job job;
    asker from;
} asked_job;

static void on_finished(control_job *job) {
    const asker *from = &((asked_job *)job)->from;
    buffer scratch = {0};
    packet answer = control_packet_of_answer(&job->answer, from->serial, &scratch);
    if (from->node == from->here->id) {
        answer.sender = from->node;
        from->receive(from->context, &answer);
    } else {
        peers_send(&from->here->peers, from->node, answer);
    }
    buffer_free(&scratch);
    control_job_destroy(job);
}

control_job *asked_job_create(const control_command *command, asker from) {
    asked_job *self = control_job_create(sizeof *self, command, on_finished, NULL);
    self->from = from;
    return &self->job;
}
