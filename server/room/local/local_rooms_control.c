#include "room/local/local_rooms_internal.h"

#include <errno.h>
#include <string.h>

#include "room/room_list.h"

#define WEATHER_FILE "scenes.weather"
enum { MOST_WEATHER_BYTES = 1 << 20 };

typedef struct local_rooms local_rooms;

static void list_rooms(const local_rooms *self, control_job *job) {
    const stored_rooms *all = &self->store.rooms;
    room_list page = room_list_start(&job->command);
    for (size_t i = stored_rooms_place(all, &page.after); i < all->count && !page.has_more; i++) {
        const local_room *awake = all->rooms[i]->awake;
        if (awake || !job->command.awake_only) {
            room_list_add(&page, &(listed_room){all->rooms[i]->address,
                                                awake ? awake->viewer_count : 0, awake != NULL});
        }
    }
    room_list_write(&page, &job->answer.body);
    room_list_free(&page);
    control_job_finish(job, CONTROL_OK);
}

/* Returns whether the job now waits for the room to be saved. */
static bool obey(local_rooms *self, local_room *target, control_job *job) {
    local_rooms_refresh(self, target);
    uint32_t epoch = room_epoch(target->room);
    if (!room_obey(target->room, job, self->scenes, local_room_has_place(target))) {
        return false;
    }
    uint64_t due_ns = step_timer_start(&self->timer);
    if (target->channel && room_epoch(target->room) != epoch) {
        room_announce(target->room, target->channel, due_ns);
    }
    save_schedule_await(&target->schedule, job);
    return true;
}

static void control_one_room(local_rooms *self, control_job *job) {
    const room_address *address = &job->command.address;
    if (job->command.type == CONTROL_READ_STATE && !room_address_is_main(address) &&
        !stored_rooms_find(&self->store.rooms, address)) {
        bool has_scene = scene_registry_find(self->scenes, address->scene);
        control_job_finish(job, has_scene ? CONTROL_UNKNOWN_ROOM : CONTROL_UNKNOWN_SCENE);
        return;
    }
    local_room *target;
    feed_refusal refusal = local_rooms_wake(self, address, &target);
    if (refusal) {
        control_job_finish(job, refusal == FEED_UNKNOWN_SCENE ? CONTROL_UNKNOWN_SCENE
                                                              : CONTROL_TOO_MANY_ROOMS);
    } else if (obey(self, target, job)) {
        local_room_save_if_due(target);
    }
}

static void control_every_room(local_rooms *self, control_job *job) {
    bool has_rooms = false;
    local_room *each;
    TAILQ_FOREACH(each, &self->rooms, in_rooms) {
        const room_address *address = &each->entry->address;
        if (each->channel && strcmp(address->scene, job->command.address.scene) == 0) {
            has_rooms = true;
            obey(self, each, control_job_branch(job, address));
        }
    }
    if (!has_rooms) {
        job->answer.status = room_check_command(self->scenes, &job->command);
    }
    control_job_join(job);
}

static void on_weather_saved(void *job, bool worked) {
    control_job_finish(job, worked ? CONTROL_OK : CONTROL_NOT_SAVED);
}

static void set_weather(local_rooms *self, control_job *job) {
    state_folder *folder = self->store.folder;
    control_status status = weather_overrides_check(self->scenes, &job->command);
    if (!status) {
        weather_overrides_set(&self->weathers, &job->command,
                              room_settings_date(&self->store.settings));
    }
    if (status || !folder) {
        control_job_finish(job, status);
        return;
    }
    buffer json = {0};
    weather_overrides_write(&self->weathers, &json);
    file_writer_replace(folder->writer, state_folder_file(folder, WEATHER_FILE), &json,
                        (write_receipt){on_weather_saved, job, .is_urgent = true});
}

void local_rooms_load_weathers(local_rooms *self) {
    state_folder *folder = self->store.folder;
    const char *path = state_folder_file(folder, WEATHER_FILE);
    buffer json = {0};
    int error = file_writer_read(folder->writer, path, MOST_WEATHER_BYTES, &json);
    if (error ? error != ENOENT : !weather_overrides_read(&self->weathers, json.bytes, json.size)) {
        logger_write(folder->log, LEVEL_WARNING, "cannot read %s: %s; set the weather again", path,
                     error ? strerror(error) : "it is damaged");
    }
    buffer_free(&json);
}

static void on_gateway_replied(control_job *question) {
    control_job *job = question->context;
    buffer_printf(&job->answer.body, "[%s]", buffer_text(&question->answer.body));
    control_job_destroy(question);
    control_job_finish(job, CONTROL_OK);
}

void local_rooms_control(void *source, control_job *job) {
    local_rooms *self = source;
    const control_command *command = &job->command;
    if (command->type == CONTROL_LIST_ROOMS) {
        list_rooms(self, job);
    } else if (command->type == CONTROL_SET_WEATHER) {
        set_weather(self, job);
    } else if (command->type == CONTROL_ASK_GATEWAYS) {
        feed_ask_gateway(self->feed,
                         control_job_create(sizeof *job, command, on_gateway_replied, job));
    } else if (control_is_for_every_room(command)) {
        control_every_room(self, job);
    } else {
        control_one_room(self, job);
    }
}
