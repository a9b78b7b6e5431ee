#include "room/room_settings.h"

#include <time.h>

static const uint64_t WARN_EVERY_NS = (uint64_t)60 * 1000 * 1000 * 1000;
enum { RELOADING_NS_PER_S = 250 * 1000 * 1000 };

double room_settings_date(const room_settings *self) {
    return (double)time(NULL) + self->date_ahead_s;
}

uint64_t room_settings_reload_until(const room_settings *self) {
    return uv_hrtime() + RELOADING_NS_PER_S / self->rate;
}

size_t room_settings_most_kept(const room_settings *self) {
    return self->most_checkpoints + self->most_rooms;
}

void room_settings_warn_full(const room_settings *self, const room_address *address,
                             uint64_t *quiet_until_ns) {
    if (uv_hrtime() >= *quiet_until_ns) {
        *quiet_until_ns = uv_hrtime() + WARN_EVERY_NS;
        logger_write(self->log, LEVEL_WARNING,
                     "the store is full: --max-checkpoints (%zu) rooms hold marks or changed "
                     "values, so other rooms, such as %s/%s, refuse marks",
                     self->most_checkpoints, address->scene, address->room);
    }
}
