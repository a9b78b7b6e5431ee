/* Lines: cpu.max, the two files of cgroup v1, and then the list of the process's groups. The quota
 * is always a finite number of cores, or 0 for none. */
#include <assert.h>
#include <math.h>

#include "gateway/limits/capacity.h"
#include "lines.h"
#include "scratch.h"

static const char *const FILES[] = {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"};
enum { FILE_COUNT = sizeof FILES / sizeof *FILES };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    lines given = lines_split(bytes, size);
    buffer groups = {0};
    for (int i = FILE_COUNT; i < given.count; i++) {
        buffer_printf(&groups, "%s\n", given.at[i]);
    }
    if (!strstr(buffer_text(&groups), "..")) { /* which would lead out of the scratch folder */
        scratch files = scratch_open();
        for (int i = 0; i < FILE_COUNT; i++) {
            scratch_write(&files, FILES[i], given.at[i], strlen(given.at[i]));
        }
        const char *list = scratch_write(&files, "cgroup", buffer_text(&groups), groups.size);
        double cores = capacity_quota(list, files.folder);
        assert(isfinite(cores) && cores >= 0 && (groups.size > 0 || cores == 0));
        scratch_remove(&files);
    }
    buffer_free(&groups);
    buffer_free(&given.text);
    return 0;
}
