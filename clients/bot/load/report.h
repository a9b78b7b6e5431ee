/* A load test's findings, for people and for programs. */
#pragma once

#include "base/buffer.h"
#include "clients/bot/load/plan.h"
#include "clients/bot/load/tally.h"

/* Prints one line on standard error. `run_s` is NaN during the ramp. */
void report_progress(const plan *asked, const tally *found, double run_s);

void report_write_text(const plan *asked, const tally *found, buffer *out);

/* One object, on one line. */
void report_write_json(const plan *asked, const tally *found, buffer *out);
