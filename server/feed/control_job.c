#include "feed/control_job.h"

#include <stdlib.h>

#include "base/memory.h"

void *control_job_create(size_t size, const control_command *command,
                         void (*finished)(control_job *self), void *context) {
    control_job *self = memory_take(1, size);
    *self = (control_job){*command, .finished = finished, .context = context, .branches = 1};
    if (command->message) {
        shared_buffer_hold(command->message);
    }
    return self;
}

void control_job_destroy(control_job *self) {
    shared_buffer_drop(self->command.message);
    buffer_free(&self->answer.body);
    free(self);
}

void control_job_finish(control_job *self, control_status status) {
    self->answer.status = status;
    self->finished(self);
}

void control_jobs_finish(control_jobs *list, control_status status) {
    control_job *each = TAILQ_FIRST(list);
    TAILQ_INIT(list);
    for (control_job *next; each; each = next) {
        next = TAILQ_NEXT(each, in_list);
        control_job_finish(each, status);
    }
}

static void on_branch_finished(control_job *branch) {
    control_job *whole = branch->context;
    whole->answer.applied += branch->answer.applied;
    whole->answer.repeated += branch->answer.repeated;
    if (branch->answer.status > whole->answer.status) {
        whole->answer.status = branch->answer.status;
    }
    control_job_destroy(branch);
    control_job_join(whole);
}

control_job *control_job_branch(control_job *self, const room_address *address) {
    control_job *branch =
        control_job_create(sizeof *branch, &self->command, on_branch_finished, self);
    branch->command.address = *address;
    self->branches++;
    return branch;
}

void control_job_join(control_job *self) {
    if (--self->branches == 0) {
        self->finished(self);
    }
}
