#include "admin/viewer_calls.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "gateway/moderation/question.h"

/* A world hears of the date now and then, and nodes' clocks differ a little. */
enum { MINUTE_S = 60, CALENDAR_SLACK_MINUTES = 2 };

static void ask(exchange *self, question asked, const char *bans, control_done *done) {
    asked.room = self->call.command.address;
    asked.viewer = self->call.viewer;
    shared_buffer *message = question_write(&asked, bans);
    exchange_send(self, &(control_command){CONTROL_ASK_GATEWAYS, .message = message}, done);
    shared_buffer_drop(message);
}

/* The nodes' replies, as an array. NULL, having ended the exchange, if any is missing. */
static cJSON *read_replies(exchange *self, const control_answer *answer) {
    cJSON *replies = answer->status ? NULL : json_parse(answer->body.bytes, answer->body.size);
    if (!replies) {
        exchange_end_with_status(self, answer->status ? answer->status : CONTROL_UNAVAILABLE);
    }
    return replies;
}

static uint64_t add_up(const cJSON *replies, const char *key) {
    uint64_t total = 0, part;
    const cJSON *each;
    cJSON_ArrayForEach(each, replies) {
        total += json_whole(each, key, UINT32_MAX, &part) ? part : 0;
    }
    return total;
}

static int compare_ids(const void *a, const void *b) {
    double first = 0, second = 0;
    json_finite(*(const cJSON *const *)a, "id", &first);
    json_finite(*(const cJSON *const *)b, "id", &second);
    return (first > second) - (first < second);
}

/* Appends the first by id of all the nodes' viewers, and returns how many those are. */
static size_t write_first_viewers(const cJSON *replies, buffer *out) {
    size_t count = 0, capacity = 0;
    const cJSON **viewers = memory_grow(NULL, &capacity, 1, sizeof(cJSON *));
    const cJSON *reply, *each;
    cJSON_ArrayForEach(reply, replies) {
        const cJSON *listed = json_member(reply, "viewers");
        cJSON_ArrayForEach(each, listed) {
            viewers = memory_grow((void *)viewers, &capacity, count + 1, sizeof(cJSON *));
            viewers[count++] = each;
        }
    }
    qsort((void *)viewers, count, sizeof(cJSON *), compare_ids);
    count = count < QUESTION_MOST_VIEWERS ? count : QUESTION_MOST_VIEWERS;
    for (size_t i = 0; i < count; i++) {
        char *text = cJSON_PrintUnformatted(viewers[i]);
        buffer_add_json_comma(out);
        buffer_add_text(out, text);
        cJSON_free(text);
    }
    free((void *)viewers);
    return count;
}

static void on_listed(void *context, const control_answer *answer) {
    cJSON *replies = read_replies(context, answer);
    if (replies) {
        buffer json = {0};
        buffer_add_text(&json, "{\"viewers\":[");
        bool has_more = write_first_viewers(replies, &json) < add_up(replies, "count");
        buffer_printf(&json, "],\"more\":%s}", has_more ? "true" : "false");
        exchange_end(context, buffer_text(&json));
        buffer_free(&json);
        cJSON_Delete(replies);
    }
}

void viewer_calls_list(exchange *call) {
    ask(call, (question){.type = QUESTION_LIST}, NULL, on_listed);
}

static void end_with_count(exchange *self) {
    char json[64];
    snprintf(json, sizeof json, "{\"sent_away\":%" PRIu64 "}", self->sent_away);
    exchange_end(self, json);
}

static void end_with_unknown_viewer(exchange *self) {
    exchange_end_with_error(self,
                            &(api_error){404, "unknown_viewer", "no such viewer is in the room"});
}

static void on_sent_away(void *context, const control_answer *answer) {
    exchange *self = context;
    cJSON *replies = read_replies(self, answer);
    if (!replies) {
        return;
    }
    self->sent_away = add_up(replies, "sent_away");
    cJSON_Delete(replies);
    if (self->sent_away) {
        end_with_count(self);
    } else {
        end_with_unknown_viewer(self);
    }
}

/* A scene or a garden that has gone since has no marks to take back. */
static void on_taken_back(void *context, const control_answer *answer) {
    exchange *self = context;
    if (answer->status > CONTROL_NOT_IN_SCENE && answer->status > self->worst) {
        self->worst = answer->status;
    }
    if (--self->awaited > 0) {
        return;
    }
    if (self->worst) {
        exchange_end_with_status(self, self->worst);
    } else {
        end_with_count(self);
    }
}

static void take_back(exchange *self, const cJSON *planter) {
    control_command command = {CONTROL_APPLY, .sent.type = INPUT_TAKE_BACK};
    uint64_t since_s;
    if (question_read_room(planter, &command.address) &&
        json_whole(planter, "viewer", UINT32_MAX, &command.sent.take_back.viewer) &&
        json_whole(planter, "since", JSON_WHOLE_MAX, &since_s)) {
        double minute = ((double)since_s + self->date_ahead_s) / MINUTE_S - CALENDAR_SLACK_MINUTES;
        command.sent.take_back.since_minute = (uint64_t)fmax(minute, 0);
        self->awaited++;
        exchange_send(self, &command, on_taken_back);
    }
}

static void on_banned(void *context, const control_answer *answer) {
    exchange *self = context;
    cJSON *replies = read_replies(self, answer);
    if (!replies) {
        return;
    }
    self->sent_away = add_up(replies, "sent_away");
    self->awaited = 1; /* so that it cannot end before all have been sent */
    const cJSON *reply, *each;
    cJSON_ArrayForEach(reply, replies) {
        const cJSON *planters = json_member(reply, "planters");
        cJSON_ArrayForEach(each, planters) {
            take_back(self, each);
        }
    }
    cJSON_Delete(replies);
    on_taken_back(self, &(control_answer){.status = CONTROL_OK});
}

static void on_found(void *context, const control_answer *answer) {
    exchange *self = context;
    cJSON *replies = read_replies(self, answer);
    if (!replies) {
        return;
    }
    question asked = {.type = QUESTION_BAN};
    const cJSON *reply = replies->child;
    while (reply && !json_whole(reply, "address", JSON_WHOLE_MAX, &asked.address)) {
        reply = reply->next;
    }
    if (reply) {
        buffer bans = {0};
        ban_list_write_ban(asked.address, self->call.ban_s, &bans);
        ask(self, asked, buffer_text(&bans), on_banned);
        buffer_free(&bans);
    } else {
        end_with_unknown_viewer(self);
    }
    cJSON_Delete(replies);
}

void viewer_calls_send_away(exchange *call) {
    if (call->call.ban_s) {
        ask(call, (question){.type = QUESTION_FIND}, NULL, on_found);
    } else {
        ask(call, (question){.type = QUESTION_SEND_AWAY}, NULL, on_sent_away);
    }
}

static void on_lifted(void *context, const control_answer *answer) {
    if (answer->status) {
        exchange_end_with_status(context, answer->status);
    } else {
        exchange_end(context, "{}");
    }
}

void viewer_calls_lift_bans(exchange *call) {
    buffer bans = {0};
    ban_list_write_lifting(&bans);
    ask(call, (question){.type = QUESTION_BAN}, buffer_text(&bans), on_lifted);
    buffer_free(&bans);
}
