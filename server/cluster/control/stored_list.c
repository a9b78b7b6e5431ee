#include "cluster/control/stored_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "cluster/rooms/room_link.h"

#define KIND "room."

struct stored_list {
    uv_loop_t *loop;
    bucket bucket;
    stored_list_done *done; /* NULL once it is cancelled */
    void *context;
    nats_request request;
    uv_work_t reading;

    /* The pool's thread has these while it reads. */
    buffer json;
    room_list page;
    bool is_read;
};

static void end(stored_list *self) {
    if (self->done) {
        self->done(self->context, self->is_read ? &self->page : NULL);
    }
    buffer_free(&self->json);
    room_list_free(&self->page);
    free(self);
}

static void read_keys(uv_work_t *reading) {
    stored_list *self = reading->data;
    cJSON *tree = json_parse(self->json.bytes, self->json.size);
    const cJSON *state = json_member(tree, "state");
    const cJSON *subjects = json_member(state, "subjects");
    self->is_read = state != NULL;
    for (const cJSON *each = cJSON_IsObject(subjects) ? subjects->child : NULL; each;
         each = each->next) {
        const char *key = bucket_key_of(&self->bucket, each->string);
        listed_room stored = {0};
        if (strncmp(key, KIND, strlen(KIND)) == 0 &&
            room_link_read_key(key + strlen(KIND), &stored.address)) {
            room_list_add(&self->page, &stored);
        }
    }
    cJSON_Delete(tree);
}

static void on_read(uv_work_t *reading, int status) {
    (void)status;
    end(reading->data);
}

static void on_reply(void *context, const jetstream_reply *reply) {
    stored_list *self = context;
    if (reply->status == REPLY_OK) {
        buffer_add(&self->json, reply->value.bytes, reply->value.size);
        uv_queue_work(self->loop, &self->reading, read_keys, on_read);
    } else {
        end(self);
    }
}

stored_list *stored_list_start(const cluster_node *node, const control_command *asked,
                               stored_list_done *done, void *context) {
    stored_list *self = memory_take(1, sizeof *self);
    *self = (stored_list){node->loop,
                          node->checkpoints,
                          done,
                          context,
                          .request = {on_reply, self, .is_raw = true},
                          .reading.data = self,
                          .page = room_list_start(asked)};
    bucket_list(&self->bucket, &self->request, KIND ">");
    return self;
}

void stored_list_cancel(stored_list *self) {
    self->done = NULL;
    if (self->request.request_id) {
        nats_client_cancel(self->bucket.nats, &self->request);
        end(self);
    }
}
