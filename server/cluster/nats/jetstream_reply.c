#include "cluster/nats/jetstream_reply.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include <openssl/evp.h>

#include "base/json.h"

/* JetStream's `err_code`s. */
enum {
    ERROR_NO_MESSAGE = 10037,
    ERROR_NO_STREAM = 10059,
    ERROR_WRONG_SEQUENCE = 10071,
    ERROR_WRONG_SEQUENCE_YET = 10164, /* newer servers, while another write is under way */
};

static reply_status read_error(const cJSON *error) {
    uint64_t code = 0;
    json_whole(error, "err_code", UINT32_MAX, &code);
    switch (code) {
    case ERROR_NO_MESSAGE:
        return REPLY_NO_KEY;
    case ERROR_NO_STREAM:
        return REPLY_NO_BUCKET;
    case ERROR_WRONG_SEQUENCE:
    case ERROR_WRONG_SEQUENCE_YET:
        return REPLY_CONFLICT;
    default:
        return REPLY_FAILED;
    }
}

static bool read_base64(const char *text, buffer *out) {
    size_t size = strlen(text);
    if (size == 0 || size % 4 != 0 || size > INT_MAX) {
        return size == 0;
    }
    int decoded = EVP_DecodeBlock(buffer_extend(out, size), (const uint8_t *)text, (int)size);
    int padding = (text[size - 1] == '=') + (text[size - 2] == '=');
    out->size = decoded >= padding ? (size_t)(decoded - padding) : 0;
    return decoded >= padding;
}

static void copy_text(const cJSON *object, const char *key, char *out, size_t size) {
    const char *text = json_text(object, key);
    snprintf(out, size, "%s", text ? text : "");
}

static void read_bucket(jetstream_reply *self, const cJSON *tree) {
    const cJSON *config = json_member(tree, "config");
    json_whole(config, "max_age", JSON_WHOLE_MAX, &self->max_age_ns);
    json_whole(json_member(tree, "state"), "messages", JSON_WHOLE_MAX, &self->value_count);
    json_whole(tree, "total", JSON_WHOLE_MAX, &self->match_count);
    char *text = config ? cJSON_PrintUnformatted(config) : NULL;
    buffer_add_text(&self->value, text ? text : "");
    cJSON_free(text);
}

static bool read_success(jetstream_reply *self, const cJSON *tree) {
    const cJSON *stored = json_member(tree, "message");
    const char *data = json_text(stored, "data");
    json_whole(stored ? stored : tree, "seq", JSON_WHOLE_MAX, &self->revision);
    copy_text(stored, "subject", self->subject, sizeof self->subject);
    copy_text(stored, "time", self->time, sizeof self->time);
    if (!stored && json_member(tree, "config")) {
        read_bucket(self, tree);
    }
    return cJSON_IsObject(tree) && (!data || read_base64(data, &self->value));
}

jetstream_reply jetstream_reply_read(span json) {
    jetstream_reply self = {0};
    cJSON *tree = json_parse(json.bytes, json.size);
    const cJSON *error = json_member(tree, "error");
    if (error) {
        self.status = read_error(error);
    } else if (!read_success(&self, tree)) {
        self.status = REPLY_FAILED;
    }
    const char *description = json_text(error, "description");
    snprintf(self.problem, sizeof self.problem, "%s",
             description ? description : "JetStream's answer makes no sense");
    cJSON_Delete(tree);
    return self;
}
