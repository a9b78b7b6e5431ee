#include "gateway/moderation/moderator.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "feed/control_port.h"
#include "gateway/moderation/question.h"

/* A node that has just started, or was cut off, has missed bans. It asks the others at once, again
 * as it comes to know them, and from then on now and then. */
enum { FIRST_ASKING_MS = 100, MOST_BETWEEN_ASKINGS_MS = 15 * 1000, MS_PER_S = 1000 };

struct moderator {
    moderator_config config;
    control_port *port;
    uv_timer_t asking;
    uint64_t wait_ms;
};

typedef struct listed_viewer {
    uint32_t id, seconds;
    bool is_active, is_hidden, has_planted;
} listed_viewer;

/* One question, on its way past every viewer. The workers share it. */
typedef struct viewer_search {
    viewer_round walk; /* first, so that it can stand for this */
    moderator_config config;
    control_job *job; /* NULL if nobody awaits a reply */
    question asked;

    uv_mutex_t lock; /* over the rest */
    listed_viewer *listed;
    size_t count, capacity; /* `count` is of those listed, found or sent away */
    address_digest found;
} viewer_search;

static void list_viewer(viewer_search *self, const session *viewer, uint64_t now_ms) {
    self->listed =
        memory_grow(self->listed, &self->capacity, self->count + 1, sizeof *self->listed);
    self->listed[self->count] = (listed_viewer){
        viewer->id, (uint32_t)((now_ms - viewer->joined_ms) / MS_PER_S),
        session_is_active(viewer, now_ms), viewer->is_hidden, session_has_planted(viewer)};
}

static bool is_meant(const viewer_search *self, const session *viewer) {
    const question *asked = &self->asked;
    if (asked->type == QUESTION_BAN) {
        return ban_list_has(self->config.bans, viewer->permit->client);
    }
    return (asked->type == QUESTION_LIST ? viewer->id > asked->viewer
                                         : viewer->id == asked->viewer) &&
           room_address_equals(viewer->room->address, &asked->room);
}

static reason visit(viewer_round *walk, const session *viewer, uint64_t now_ms) {
    viewer_search *self = (viewer_search *)walk;
    question_type type = self->asked.type;
    if (!is_meant(self, viewer)) {
        return REASON_NONE;
    }
    uv_mutex_lock(&self->lock);
    if (type == QUESTION_LIST) {
        list_viewer(self, viewer, now_ms);
    } else if (type == QUESTION_FIND) {
        self->found = address_digest_of(viewer->permit->client);
    }
    self->count++;
    uv_mutex_unlock(&self->lock);
    return type == QUESTION_BAN         ? REASON_BANNED
           : type == QUESTION_SEND_AWAY ? REASON_SENT_AWAY
                                        : REASON_NONE;
}

static int compare_ids(const void *a, const void *b) {
    uint32_t first = ((const listed_viewer *)a)->id, second = ((const listed_viewer *)b)->id;
    return (first > second) - (first < second);
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void write_viewers(viewer_search *self, buffer *out) {
    if (self->count) {
        qsort(self->listed, self->count, sizeof *self->listed, compare_ids);
    }
    buffer_printf(out, "\"count\":%zu,\"viewers\":[", self->count);
    for (size_t i = 0; i < self->count && i < QUESTION_MOST_VIEWERS; i++) {
        const listed_viewer *each = &self->listed[i];
        buffer_add_json_comma(out);
        buffer_printf(out,
                      "{\"id\":%" PRIu32 ",\"seconds\":%" PRIu32
                      ",\"active\":%s,\"hidden\":%s,\"planted\":%s}",
                      each->id, each->seconds, truth(each->is_active), truth(each->is_hidden),
                      truth(each->has_planted));
    }
    buffer_add_text(out, "]");
}

static void write_reply(viewer_search *self, buffer *out) {
    const question *asked = &self->asked;
    planting_log *plantings = self->config.plantings;
    buffer_add_text(out, "{");
    if (asked->type == QUESTION_LIST) {
        write_viewers(self, out);
    } else if (asked->type != QUESTION_FIND) {
        buffer_printf(out, "\"sent_away\":%zu", self->count);
    } else if (self->count ||
               planting_log_find(plantings, &asked->room, asked->viewer, &self->found)) {
        buffer_printf(out, "\"address\":%" PRIu64, self->found);
    }
    if (asked->type == QUESTION_BAN) {
        buffer_add_json_key(out, "planters");
        planting_log_write(plantings, asked->address, out);
    }
    buffer_add_text(out, "}");
}

/* On the thread of the worker that was last. */
static void finish(viewer_round *walk) {
    viewer_search *self = (viewer_search *)walk;
    if (self->job) {
        buffer reply = {0};
        write_reply(self, &reply);
        feed_reply(self->config.rooms, self->job, reply.bytes, reply.size);
        buffer_free(&reply);
    }
    uv_mutex_destroy(&self->lock);
    free(self->listed);
    free(self);
}

static void search(const moderator *self, const question *asked, control_job *job) {
    viewer_search *begun = memory_take(1, sizeof *begun);
    *begun = (viewer_search){.walk = {.visit = visit, .finish = finish},
                             .config = self->config,
                             .job = job,
                             .asked = *asked};
    uv_mutex_init(&begun->lock);
    workers_start_round(self->config.workers, self->config.worker_count, &begun->walk);
}

static void on_question(void *context, control_job *job) {
    const moderator *self = context;
    cJSON *message = json_parse(job->command.message->bytes, job->command.message->size);
    question asked;
    const cJSON *bans;
    if (!question_read(&asked, message, &bans)) {
        feed_reply(self->config.rooms, job, NULL, 0);
    } else if (asked.type == QUESTION_SHARE_BANS) {
        buffer reply = {0};
        ban_list_write(self->config.bans, &reply);
        feed_reply(self->config.rooms, job, reply.bytes, reply.size);
        buffer_free(&reply);
    } else {
        ban_list_merge(self->config.bans, bans);
        search(self, &asked, job);
    }
    cJSON_Delete(message);
}

static void ask_for_bans(uv_timer_t *timer);

static void on_bans(void *context, const control_answer *answer) {
    moderator *self = context;
    if (uv_is_closing((uv_handle_t *)&self->asking)) {
        return;
    }
    cJSON *lists = json_parse(buffer_text(&answer->body), answer->body.size);
    bool has_news = false;
    const cJSON *each;
    cJSON_ArrayForEach(each, lists) {
        has_news |= ban_list_merge(self->config.bans, each);
    }
    cJSON_Delete(lists);
    if (has_news) {
        search(self, &(question){.type = QUESTION_BAN}, NULL);
    }
    uv_timer_start(&self->asking, ask_for_bans, self->wait_ms, 0);
    self->wait_ms =
        2 * self->wait_ms < MOST_BETWEEN_ASKINGS_MS ? 2 * self->wait_ms : MOST_BETWEEN_ASKINGS_MS;
}

static void ask_for_bans(uv_timer_t *timer) {
    moderator *self = timer->data;
    shared_buffer *message = question_write(&(question){.type = QUESTION_SHARE_BANS}, NULL);
    control_port_send(self->port, &(control_command){CONTROL_ASK_GATEWAYS, .message = message},
                      on_bans, self);
    shared_buffer_drop(message);
}

moderator *moderator_create(uv_loop_t *loop, const moderator_config *config) {
    moderator *self = memory_take(1, sizeof *self);
    *self = (moderator){.config = *config, .wait_ms = FIRST_ASKING_MS};
    uv_timer_init(loop, &self->asking);
    self->asking.data = self;
    feed_attach_gateway(config->rooms, on_question, self);
    if (config->has_peers) {
        self->port = control_port_open(config->rooms, loop);
        ask_for_bans(&self->asking);
    }
    return self;
}

static void free_moderator(uv_handle_t *asking) {
    free(asking->data);
}

void moderator_close(moderator *self) {
    feed_attach_gateway(self->config.rooms, NULL, NULL);
    uv_close((uv_handle_t *)&self->asking, free_moderator);
    if (self->port) {
        control_port_close(self->port);
    }
}
