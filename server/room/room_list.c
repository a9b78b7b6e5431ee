#include "room/room_list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"

room_list room_list_start(const control_command *asked) {
    bool is_within = asked->limit > 0 && asked->limit < CONTROL_MOST_LISTED;
    size_t limit = is_within ? asked->limit : CONTROL_MOST_LISTED;
    return (room_list){asked->address, limit, .rooms = memory_take(limit + 1, sizeof(listed_room))};
}

void room_list_free(room_list *self) {
    free(self->rooms);
    self->rooms = NULL;
}

void room_list_add(room_list *self, const listed_room *added) {
    if (room_address_compare(&added->address, &self->after) <= 0) {
        return;
    }
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        listed_room *met = &self->rooms[middle];
        int order = room_address_compare(&met->address, &added->address);
        if (order == 0) {
            met->viewers += added->viewers;
            met->is_awake |= added->is_awake;
            return;
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    memmove(self->rooms + low + 1, self->rooms + low, (self->count - low) * sizeof *added);
    self->rooms[low] = *added;
    self->has_more |= self->count == self->limit;
    self->count += self->count < self->limit;
}

void room_list_write(const room_list *self, buffer *out) {
    buffer_add_text(out, "{\"rooms\":[");
    for (const listed_room *each = self->rooms; each < self->rooms + self->count; each++) {
        buffer_add_json_comma(out);
        buffer_add_text(out, "{\"scene\":");
        buffer_add_json_string(out, each->address.scene);
        buffer_printf(out, ",\"room\":\"%s\",\"viewers\":%" PRIu64 ",\"awake\":%s}",
                      each->address.room, each->viewers, each->is_awake ? "true" : "false");
    }
    buffer_printf(out, "],\"more\":%s}", self->has_more ? "true" : "false");
}

void room_list_read(room_list *self, const void *json, size_t size) {
    cJSON *tree = json_parse(json, size);
    const cJSON *rooms = json_member(tree, "rooms");
    const cJSON *each;
    cJSON_ArrayForEach(each, rooms) {
        const char *scene_name = json_text(each, "scene");
        const char *room_name = json_text(each, "room");
        listed_room read = {.is_awake = cJSON_IsTrue(json_member(each, "awake"))};
        if (scene_name && room_name && room_name_is_valid(room_name) &&
            json_whole(each, "viewers", UINT32_MAX, &read.viewers)) {
            snprintf(read.address.scene, sizeof read.address.scene, "%s", scene_name);
            snprintf(read.address.room, sizeof read.address.room, "%s", room_name);
            room_list_add(self, &read);
        }
    }
    self->has_more |= cJSON_IsTrue(json_member(tree, "more"));
    cJSON_Delete(tree);
}
