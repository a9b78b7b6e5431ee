/* Where an owner's commands enter the feed. Every call and callback is on the thread of the port's
 * loop, which may be any, and none waits. */
#pragma once

#include <uv.h>

#include "feed/control.h"
#include "feed/feed.h"

enum { CONTROL_MOST_UNANSWERED = 4096 };

typedef struct control_port control_port;

/* The answer is borrowed. */
typedef void control_done(void *context, const control_answer *answer);

control_port *control_port_open(feed *from, uv_loop_t *loop);

/* Before feed_destroy. What is unanswered gets CONTROL_UNAVAILABLE, from inside this call. The
 * memory goes as the loops run out. */
void control_port_close(control_port *self);

/* It copies the command, and holds its message. `done` comes once, and not from inside this call.
 * False, with no `done`, if CONTROL_MOST_UNANSWERED are under way. */
bool control_port_send(control_port *self, const control_command *command, control_done *done,
                       void *context);
