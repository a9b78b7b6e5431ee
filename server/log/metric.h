/* Prometheus's text format. A name is given without its prefix, "meadow_". */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* The two lines that stand before a metric's samples. */
void metric_introduce(buffer *out, const char *name, const char *type, const char *help);

/* A whole metric that has one sample and no labels. */
void metric_write(buffer *out, const char *name, const char *type, const char *help,
                  uint64_t value);
