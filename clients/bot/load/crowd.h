/* A load test from end to end: the ramp, the run, and the wait for the last frames. */
#pragma once

#include <stdbool.h>

#include "clients/bot/load/plan.h"
#include "clients/bot/load/tally.h"
#include "clients/bot/session.h"

/* Shows progress on standard error unless `quiet`, and fills `found`. */
void crowd_run(session *host, const plan *asked, bool quiet, tally *found);
