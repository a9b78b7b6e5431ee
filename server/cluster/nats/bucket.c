#include "cluster/nats/bucket.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"

/* A bucket is the stream KV_NAME, and a key is its subject $KV.NAME.KEY. Frees `json`. */
static void ask_about_stream(const bucket *self, nats_request *request, const char *verb,
                             buffer *json) {
    char subject[SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "$JS.API.STREAM.%s.KV_%s", verb, self->name);
    nats_client_request(self->nats, request, subject, span_of(json), NULL);
    buffer_free(json);
}

void bucket_inspect(const bucket *self, nats_request *request) {
    ask_about_stream(self, request, "INFO", &(buffer){0});
}

void bucket_create(const bucket *self, nats_request *request) {
    buffer json = {0};
    buffer_printf(&json,
                  "{\"name\":\"KV_%s\",\"subjects\":[\"$KV.%s.>\"],\"max_msgs_per_subject\":1,"
                  "\"storage\":\"%s\",\"max_age\":%" PRIu64 ",\"max_msgs\":-1,"
                  "\"num_replicas\":%u,\"discard\":\"old\",\"allow_rollup_hdrs\":true,"
                  "\"deny_delete\":true}",
                  self->name, self->name, self->is_on_disk ? "file" : "memory",
                  self->max_age_ms * 1000000, self->replicas);
    ask_about_stream(self, request, "CREATE", &json);
}

void bucket_lift_limits(const bucket *self, nats_request *request, const buffer *config) {
    cJSON *tree = json_parse(config->bytes, config->size);
    cJSON_DeleteItemFromObjectCaseSensitive(tree, "max_age");
    cJSON_DeleteItemFromObjectCaseSensitive(tree, "max_msgs");
    char *text = cJSON_PrintUnformatted(tree);
    buffer json = {0};
    buffer_add_text(&json, text ? text : "");
    cJSON_free(text);
    cJSON_Delete(tree);
    ask_about_stream(self, request, "UPDATE", &json);
}

static void ask_about_keys(const bucket *self, nats_request *request, const char *filter,
                           int offset) {
    buffer json = {0};
    buffer_printf(&json, "{\"subjects_filter\":\"$KV.%s.%s\",\"offset\":%d}", self->name, filter,
                  offset);
    ask_about_stream(self, request, "INFO", &json);
}

/* A page past the end has the total and no keys. */
void bucket_count(const bucket *self, nats_request *request, const char *filter) {
    ask_about_keys(self, request, filter, INT32_MAX);
}

void bucket_list(const bucket *self, nats_request *request, const char *filter) {
    ask_about_keys(self, request, filter, 0);
}

const char *bucket_key_of(const bucket *self, const char *subject) {
    char root[BUCKET_NAME_SIZE + sizeof "$KV.."];
    size_t size = (size_t)snprintf(root, sizeof root, "$KV.%s.", self->name);
    return strncmp(subject, root, size) == 0 ? subject + size : "";
}

void bucket_get_next(const bucket *self, nats_request *request, uint64_t revision) {
    buffer json = {0};
    buffer_printf(&json, "{\"seq\":%" PRIu64 ",\"next_by_subj\":\"$KV.%s.>\"}", revision,
                  self->name);
    ask_about_stream(self, request, "MSG.GET", &json);
}

/* Asked this way, the stream's leader answers, and never a replica that lags. */
void bucket_get(const bucket *self, nats_request *request, const char *key) {
    buffer json = {0};
    buffer_printf(&json, "{\"last_by_subj\":\"$KV.%s.%s\"}", self->name, key);
    ask_about_stream(self, request, "MSG.GET", &json);
}

void bucket_put(const bucket *self, nats_request *request, const char *key, span value,
                const uint64_t *expected_revision) {
    char subject[SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "$KV.%s.%s", self->name, key);
    nats_client_request(self->nats, request, subject, value, expected_revision);
}

void bucket_put_packet(const bucket *self, nats_request *request, const char *key,
                       const packet *value, const uint64_t *expected_revision) {
    buffer bytes = {0};
    packet_write(value, &bytes);
    bucket_put(self, request, key, span_of(&bytes), expected_revision);
    buffer_free(&bytes);
}

/* The usual delete leaves a marker, whose revision the next writer would have to look up. */
void bucket_erase(const bucket *self, nats_request *request, const char *key, uint64_t revision) {
    buffer json = {0};
    buffer_printf(&json, "{\"filter\":\"$KV.%s.%s\",\"seq\":%" PRIu64 "}", self->name, key,
                  revision + 1);
    ask_about_stream(self, request, "PURGE", &json);
}
