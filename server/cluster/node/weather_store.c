#include "cluster/node/weather_store.h"

#include "cluster/nats/boot_clock.h"

#define KEY "weather"
enum { READ_EVERY_MS = 5000 }; /* in case the news of a change was lost */

void weather_store_init(weather_store *self, const bucket *in, const peers *others,
                        const room_settings *settings) {
    *self = (weather_store){in, others, settings, .request.context = self};
    TAILQ_INIT(&self->waiting);
    TAILQ_INIT(&self->writing);
}

void weather_store_free(weather_store *self) {
    nats_client_cancel(self->bucket->nats, &self->request);
    control_jobs_finish(&self->writing, CONTROL_UNAVAILABLE);
    control_jobs_finish(&self->waiting, CONTROL_UNAVAILABLE);
    weather_overrides_free(&self->weathers);
    buffer_free(&self->written);
}

static void on_written(void *context, const jetstream_reply *reply) {
    weather_store *self = context;
    if (reply->status == REPLY_OK) {
        self->revision = reply->revision;
        weather_overrides_read(&self->weathers, self->written.bytes, self->written.size);
        peers_send_to_all(self->peers, (packet){.type = PACKET_STORE_CHANGED});
    }
    if (reply->status == REPLY_CONFLICT) {
        TAILQ_CONCAT(&self->writing, &self->waiting, in_list);
        TAILQ_CONCAT(&self->waiting, &self->writing, in_list);
    } else {
        control_jobs_finish(&self->writing,
                            reply->status == REPLY_OK ? CONTROL_OK : CONTROL_UNAVAILABLE);
    }
    weather_store_update(self);
}

static void write_waiting(weather_store *self, const jetstream_reply *stored) {
    weather_overrides changed = {0};
    weather_overrides_read(&changed, stored->value.bytes, stored->value.size);
    TAILQ_CONCAT(&self->writing, &self->waiting, in_list);
    const control_job *each;
    TAILQ_FOREACH(each, &self->writing, in_list) {
        weather_overrides_set(&changed, &each->command, room_settings_date(self->settings));
    }
    buffer_clear(&self->written);
    weather_overrides_write(&changed, &self->written);
    weather_overrides_free(&changed);
    self->request.on_reply = on_written;
    bucket_put(self->bucket, &self->request, KEY, span_of(&self->written), &stored->revision);
}

static void on_read(void *context, const jetstream_reply *reply) {
    weather_store *self = context;
    if (reply->status != REPLY_OK && reply->status != REPLY_NO_KEY) {
        self->read_at_ns = 0;
        control_jobs_finish(&self->waiting, CONTROL_UNAVAILABLE);
        return;
    }
    if (reply->revision != self->revision) {
        self->revision = reply->revision;
        weather_overrides_read(&self->weathers, reply->value.bytes, reply->value.size);
    }
    if (!TAILQ_EMPTY(&self->waiting)) {
        write_waiting(self, reply);
    }
}

void weather_store_set(weather_store *self, control_job *job) {
    TAILQ_INSERT_TAIL(&self->waiting, job, in_list);
    weather_store_update(self);
}

void weather_store_refresh(weather_store *self) {
    self->read_at_ns = 0;
    weather_store_update(self);
}

void weather_store_update(weather_store *self) {
    bool is_due = boot_clock_now() >= self->read_at_ns || !TAILQ_EMPTY(&self->waiting);
    if (is_due && !self->request.request_id) {
        self->read_at_ns = boot_clock_in(READ_EVERY_MS);
        self->request.on_reply = on_read;
        bucket_get(self->bucket, &self->request, KEY);
    }
}
