/* An owner's command while it is being carried out. Whoever is given a job finishes it, once, on
 * the feed's thread. */
#pragma once

#include <sys/queue.h>

#include "feed/control.h"

typedef struct control_job {
    control_command command; /* it holds the message */
    control_answer answer;
    void (*finished)(struct control_job *self); /* frees it, then or later */
    void *context;
    unsigned branches;                /* not yet finished */
    TAILQ_ENTRY(control_job) in_list; /* for whoever has it now */
} control_job;

typedef TAILQ_HEAD(control_jobs, control_job) control_jobs;

/* A zeroed struct of `size` bytes, whose first member is the job. */
void *control_job_create(size_t size, const control_command *command,
                         void (*finished)(control_job *self), void *context);
void control_job_destroy(control_job *self);

void control_job_finish(control_job *self, control_status status);

/* Empties the list. */
void control_jobs_finish(control_jobs *list, control_status status);

/* The same command, for one of several rooms. Make every branch, and then call control_job_join:
 * the job finishes with the last of them, with their counts, and fails if any did. */
control_job *control_job_branch(control_job *self, const room_address *address);
void control_job_join(control_job *self);
