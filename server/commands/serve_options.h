/* Everything that `serve` can be told, from its flags, its variables and its configuration file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "admin/admin_settings.h"
#include "cluster/cluster.h"
#include "commands/scene_files.h"
#include "gateway/gateway.h"
#include "room/room.h"

typedef struct serve_options {
    gateway_settings gateway;
    admin_settings admin;
    room_settings rooms;
    cluster_settings cluster;
    scene_files_settings sources;
    logger log;
    const char *config;
    double date_s;
    const char *state_folder, *default_state_folder;
    const char *record_folder;
    uint64_t most_record_bytes;

    char first_scene[FEED_NAME_MAX + 1];
    text_list owned;
} serve_options;

/* Returns false, having printed the help or an error, if the command should exit with
 * `*exit_status` instead. Free it either way. It points into itself, so it must not be moved. */
bool serve_options_read(serve_options *self, int argc, char **argv, int *exit_status);
void serve_options_free(serve_options *self);
