/* The clock of the cluster's deadlines, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <time.h>

#include <uv.h>

/* Unlike uv_hrtime(), it also runs while the machine is suspended, as the server's clock does. */
static inline uint64_t boot_clock_now(void) {
#ifdef CLOCK_BOOTTIME
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
#else
    return uv_hrtime();
#endif
}

static inline uint64_t boot_clock_after(uint64_t from_ns, uint64_t delay_ms) {
    return from_ns + delay_ms * 1000000;
}

static inline uint64_t boot_clock_in(uint64_t delay_ms) {
    return boot_clock_after(boot_clock_now(), delay_ms);
}
