#include "cluster/node/bucket_sweeper.h"

#include <string.h>
#include <time.h>

#include "authored/date.h"
#include "base/string_view.h"
#include "cluster/nats/boot_clock.h"

enum {
    MOST_VALUES = 100000,
    MOST_AGE_S = 30 * 24 * 3600,
    COUNT_EVERY_MS = 10000,
    SWEEP_EVERY_MS = 60000,
    RESTART_EVERY_MS = 3600000, /* from the oldest, since what was to stay may have ended */
};

typedef enum verdict { VERDICT_STAYS, VERDICT_DROP, VERDICT_TOO_YOUNG } verdict;

void bucket_sweeper_init(bucket_sweeper *self, const bucket *in, const room_settings *settings) {
    *self = (bucket_sweeper){in, settings, .counting.context = self, .sweeping.context = self};
}

void bucket_sweeper_free(bucket_sweeper *self) {
    nats_client_cancel(self->bucket->nats, &self->counting);
    nats_client_cancel(self->bucket->nats, &self->sweeping);
}

/* A room's keys are KIND.SCENE.ROOM, and perhaps more. A value with no stamp has the age that NATS
 * gives it. */
static verdict judge(const bucket_sweeper *self, const jetstream_reply *stored) {
    string_view key = string_view_of(bucket_key_of(self->bucket, stored->subject));
    string_view kind = string_view_take_first(&key, '.');
    string_view_take_first(&key, '.');
    string_view room_name = string_view_take_first(&key, '.');
    packet value;
    store_stamp stamp = {0};
    double date_s = room_settings_date(self->settings);
    double age_s = 0;
    if (packet_read(&value, span_of(&stored->value)) && store_stamp_read(&stamp, value.head)) {
        age_s = date_s - stamp.saved_s;
    } else if (date_read(stored->time, &stamp.saved_s)) {
        age_s = (double)time(NULL) - stamp.saved_s;
    }
    if (room_name.size == 0 || string_view_equals(room_name, "main") ||
        stamp.keep_until_s >= date_s) {
        return VERDICT_STAYS;
    }
    bool is_due = age_s > MOST_AGE_S || self->value_count > MOST_VALUES;
    return is_due || string_view_equals(kind, "kept") ? VERDICT_DROP : VERDICT_TOO_YOUNG;
}

static void on_value(void *context, const jetstream_reply *reply);

static void sweep_on(bucket_sweeper *self) {
    self->sweeping.on_reply = on_value;
    bucket_get_next(self->bucket, &self->sweeping, self->revision);
}

static void on_dropped(void *context, const jetstream_reply *reply) {
    bucket_sweeper *self = context;
    if (reply->status == REPLY_OK) {
        self->value_count -= self->value_count > 0;
        bucket_sweeper_recount(self);
        sweep_on(self);
    }
}

static void on_value(void *context, const jetstream_reply *reply) {
    bucket_sweeper *self = context;
    bool is_next = reply->status == REPLY_OK && reply->revision >= self->revision;
    verdict given = is_next ? judge(self, reply) : VERDICT_TOO_YOUNG;
    if (given == VERDICT_TOO_YOUNG) {
        return;
    }
    self->revision = reply->revision + 1;
    if (given == VERDICT_STAYS) {
        sweep_on(self);
    } else {
        self->sweeping.on_reply = on_dropped;
        bucket_erase(self->bucket, &self->sweeping, bucket_key_of(self->bucket, reply->subject),
                     reply->revision);
    }
}

static void on_counted(void *context, const jetstream_reply *reply) {
    bucket_sweeper *self = context;
    uint64_t now_ns = boot_clock_now();
    if (reply->status != REPLY_OK) {
        return;
    }
    self->kept_count = reply->match_count;
    self->value_count = reply->value_count;
    if (now_ns >= self->sweep_at_ns && !self->sweeping.request_id) {
        self->sweep_at_ns = boot_clock_after(now_ns, SWEEP_EVERY_MS);
        if (now_ns >= self->restart_at_ns) {
            self->restart_at_ns = boot_clock_after(now_ns, RESTART_EVERY_MS);
            self->revision = 1;
        }
        sweep_on(self);
    }
}

void bucket_sweeper_recount(bucket_sweeper *self) {
    self->count_at_ns = 0;
}

void bucket_sweeper_update(bucket_sweeper *self) {
    if (boot_clock_now() >= self->count_at_ns && !self->counting.request_id) {
        self->count_at_ns = boot_clock_in(COUNT_EVERY_MS);
        self->counting.on_reply = on_counted;
        bucket_count(self->bucket, &self->counting, "kept.>");
    }
}
