#include "log/metric.h"

#include <inttypes.h>

void metric_introduce(buffer *out, const char *name, const char *type, const char *help) {
    buffer_printf(out, "# HELP meadow_%s %s\n# TYPE meadow_%s %s\n", name, help, name, type);
}

void metric_write(buffer *out, const char *name, const char *type, const char *help,
                  uint64_t value) {
    metric_introduce(out, name, type, help);
    buffer_printf(out, "meadow_%s %" PRIu64 "\n", name, value);
}
