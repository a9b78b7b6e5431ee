/* A load test from end to end: the ramp, the run, and the wait for the last frames. */
#pragma once

#include <stdbool.h>

#include "clients/bot/load/plan.h"
#include "clients/bot/load/report.h"
#include "clients/bot/session.h"

/* Shows progress on standard error unless `quiet`, and fills `found`. */
void load_run_execute(session *host, const plan *asked, bool quiet, report *found);
