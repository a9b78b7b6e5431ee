/* `meadowd serve`: puts the parts together, and takes them apart in the opposite order. */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "commands/process.h"
#include "commands/serve_options.h"
#include "log/metric.h"
#include "room/local/local_rooms.h"

typedef struct daemon_parts {
    serve_options options;
    process process;
    scene_registry scenes;
    scene_files *sources;
    state_folder *state; /* may be NULL */
    local_rooms *local;  /* one of these two is the feed's source */
    cluster *cluster;
} daemon_parts;

static void write_metrics(void *context, buffer *out) {
    const daemon_parts *self = context;
    recording_files *recordings = self->options.rooms.recordings;
    if (self->cluster) {
        cluster_write_metrics(self->cluster, out);
    } else {
        local_rooms_write_metrics(self->local, out);
    }
    metric_introduce(out, "disk_failures_total", "counter",
                     "Writes that failed, by what was written.");
    buffer_printf(out,
                  "meadow_disk_failures_total{file=\"checkpoint\"} %" PRIu64 "\n"
                  "meadow_disk_failures_total{file=\"recording\"} %" PRIu64 "\n",
                  self->state ? file_writer_failures(self->state->writer) : 0,
                  recordings ? recording_files_failures(recordings) : 0);
    metric_write(out, "log_dropped_lines_total", "counter",
                 "Lines of the log that were dropped because it was not read.",
                 logger_dropped_lines(&self->options.log));
}

static void reload(void *context) {
    scene_files_reload(((daemon_parts *)context)->sources);
}

static void prepare_to_stop(void *context) {
    const daemon_parts *self = context;
    if (self->cluster) {
        cluster_resign(self->cluster);
    } else {
        local_rooms_note_stop(self->local);
    }
}

/* A second daemon from the same source tree should still start. */
static state_folder *open_default_state(daemon_parts *self) {
    const serve_options *options = &self->options;
    const char *path = options->default_state_folder;
    buffer error = {0};
    state_folder *opened = state_folder_open(&self->process.loop, path, &options->log, &error);
    if (opened) {
        logger_write(&options->log, LEVEL_INFO, "the worlds are kept in %s", path);
    } else {
        logger_write(&options->log, LEVEL_WARNING, "%s; the worlds will not be kept",
                     buffer_text(&error));
    }
    buffer_free(&error);
    return opened;
}

static bool open_folders(daemon_parts *self) {
    serve_options *options = &self->options;
    buffer error = {0};
    if (options->state_folder && options->cluster.nats.urls) {
        logger_write(&options->log, LEVEL_WARNING,
                     "--state is not used with --nats: checkpoints are kept in NATS");
    } else if (options->state_folder) {
        self->state =
            state_folder_open(&self->process.loop, options->state_folder, &options->log, &error);
    } else if (options->default_state_folder && !options->cluster.nats.urls) {
        self->state = open_default_state(self);
    }
    options->sources.state = self->state;
    if (options->record_folder && error.size == 0) {
        options->rooms.recordings = recording_files_open(
            options->record_folder, options->most_record_bytes, &options->log, &error);
    }
    bool opened = error.size == 0;
    if (!opened) {
        logger_write(&options->log, LEVEL_ERROR, "%s", buffer_text(&error));
    }
    buffer_free(&error);
    return opened;
}

static void close_folders(const daemon_parts *self) {
    if (self->options.rooms.recordings) {
        recording_files_close(self->options.rooms.recordings);
    }
    if (self->state) {
        state_folder_close(self->state);
    }
}

static bool start_source(daemon_parts *self) {
    const serve_options *options = &self->options;
    process *in = &self->process;
    if (!options->cluster.nats.urls) {
        self->local =
            local_rooms_create(&in->loop, in->feed, &self->scenes, &options->rooms, self->state);
        return true;
    }
    self->cluster =
        cluster_create(&in->loop, in->feed, &self->scenes, &options->rooms, &options->cluster);
    return cluster_connect(self->cluster);
}

static bool serve(daemon_parts *self) {
    serve_options *options = &self->options;
    self->scenes.scene_cache = feed_scene_cache(self->process.feed);
    if (!open_folders(self)) {
        return false;
    }
    self->sources = scene_files_open(&self->process.loop, &self->scenes, &options->sources);
    if (!self->sources) {
        return false;
    }
    if (!scene_registry_find(&self->scenes, options->gateway.default_scene)) {
        logger_write(&options->log, LEVEL_ERROR, "--default-scene: no scene is named '%s'",
                     options->gateway.default_scene);
        return false;
    }
    if (!start_source(self)) {
        return false;
    }
    self->process.reload = reload;
    self->process.stopping = prepare_to_stop;
    self->process.context = options->gateway.metrics_context = self;
    options->gateway.write_metrics = write_metrics;
    self->process.admin_config = (admin_config){&options->admin, .scenes = &self->scenes,
                                                .date_ahead_s = options->rooms.date_ahead_s};
    return process_run(&self->process, &options->gateway);
}

/* False if any room was not saved. */
static bool take_apart(daemon_parts *self) {
    feed_destroy(self->process.feed);
    bool saved = true;
    if (self->local) {
        saved = local_rooms_destroy(self->local);
    } else if (self->cluster) {
        saved = cluster_destroy(self->cluster);
    }
    if (!saved) {
        logger_write(&self->options.log, LEVEL_ERROR, "the last checkpoints could not be written");
    }
    close_folders(self);
    if (self->sources) {
        scene_files_close(self->sources);
    }
    scene_registry_free(&self->scenes);
    process_close(&self->process);
    return saved;
}

int serve_command(int argc, char **argv) {
    daemon_parts self = {0};
    int status;
    if (serve_options_read(&self.options, argc, argv, &status)) {
        status = EXIT_FAILURE;
        if (process_open(&self.process, &self.options.log)) {
            bool served = serve(&self);
            status = take_apart(&self) && served ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    serve_options_free(&self.options);
    return status;
}
