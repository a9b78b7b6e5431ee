#include "gateway/moderation/question.h"

#include <inttypes.h>

#include "base/string_view.h"

static const char *const TYPES[] = {"list", "find", "send_away", "ban", "share_bans", NULL};

shared_buffer *question_write(const question *self, const char *bans) {
    buffer json = {0};
    buffer_printf(&json, "{\"ask\":\"%s\",\"scene\":", TYPES[self->type]);
    buffer_add_json_string(&json, self->room.scene);
    buffer_printf(&json, ",\"room\":\"%s\",\"viewer\":%" PRIu32 ",\"address\":%" PRIu64,
                  self->room.room, self->viewer, self->address);
    buffer_printf(&json, ",\"list\":%s}", bans ? bans : "null");
    shared_buffer *message = shared_buffer_make(json.bytes, json.size);
    buffer_free(&json);
    return message;
}

bool question_read_room(const cJSON *object, room_address *room) {
    *room = (room_address){0};
    return string_view_copy(string_view_of(json_text(object, "scene")), room->scene,
                            sizeof room->scene) &&
           string_view_copy(string_view_of(json_text(object, "room")), room->room,
                            sizeof room->room);
}

bool question_read(question *self, const cJSON *message, const cJSON **bans) {
    int type = json_choice(message, "ask", TYPES);
    uint64_t viewer;
    if (type < 0 || !question_read_room(message, &self->room) ||
        !json_whole(message, "viewer", UINT32_MAX, &viewer) ||
        !json_whole(message, "address", JSON_WHOLE_MAX, &self->address)) {
        return false;
    }
    self->type = (question_type)type;
    self->viewer = (uint32_t)viewer;
    *bans = json_member(message, "list");
    return true;
}
