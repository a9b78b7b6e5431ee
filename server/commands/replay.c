/* `meadowd replay`: prints, verifies or serves a recording. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "authored/file.h"
#include "authored/options.h"
#include "commands/commands.h"
#include "commands/process.h"
#include "room/replay_rooms.h"

static const char ABOUT[] =
    "Prints the states of a recording that --record made, a line for each frame. One that was cut\n"
    "short plays up to the cut.";

static int fail(const char *path, const char *why) {
    fprintf(stderr, "%s: error: %s\n", path, why);
    return EXIT_FAILURE;
}

/* Reads the recording through, printing its states if asked. */
static int play(const buffer *bytes, recorded_scenes *beside, bool verify, bool print) {
    const char *path = beside->recording_path;
    playback playing;
    buffer line = {0};
    bool opened = playback_open(&playing, bytes->bytes, bytes->size, beside, verify);
    playback_status status = opened ? PLAYBACK_OPENED : PLAYBACK_FAILED;
    while (status == PLAYBACK_OPENED || status == PLAYBACK_FRAME) {
        status = playback_next(&playing);
        if (status == PLAYBACK_FRAME && print) {
            buffer_clear(&line);
            stream_write_json(&playing.stream, &line);
            puts(buffer_text(&line));
        }
    }
    int exit_status = EXIT_SUCCESS;
    if (status == PLAYBACK_FAILED) {
        exit_status = fail(path, buffer_text(&playing.error));
    } else if (playing.frames == 0) {
        exit_status = fail(path, "it is cut short before its first frame");
    } else if (status == PLAYBACK_CUT) {
        fprintf(stderr, "%s: warning: it is cut short after step %" PRIu64 "\n", path,
                playing.stream.step);
    }
    if (verify && exit_status == EXIT_SUCCESS) {
        printf("%s: verified: the simulation gives all %" PRIu64 " frames\n", path, playing.frames);
    }
    buffer_free(&line);
    playback_free(&playing);
    return exit_status;
}

/* The recording has been read through, so it has a first frame. */
static int show(const buffer *bytes, recorded_scenes *beside, gateway_settings *settings) {
    logger log = {.least = LEVEL_INFO};
    process server;
    if (!process_open(&server, &log)) {
        return EXIT_FAILURE;
    }
    playback sample;
    playback_open(&sample, bytes->bytes, bytes->size, beside, false);
    while (sample.frames == 0) {
        playback_next(&sample);
    }
    settings->default_scene = sample.address.scene;
    replay_rooms *source = replay_rooms_create(&server.loop, server.feed, &sample);
    bool served = process_run(&server, settings);

    feed_destroy(server.feed);
    replay_rooms_destroy(source);
    process_close(&server);
    playback_free(&sample);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int replay(const char *path, bool verify, gateway_settings *settings) {
    buffer bytes = {0};
    recorded_scenes beside = {.recording_path = path};
    problems found = {0};
    int status = EXIT_FAILURE;
    if (file_read(path, SIZE_MAX - 1, &bytes, &found)) {
        status = play(&bytes, &beside, verify, !verify && !settings->listen);
    }
    file_print_problems(path, &found);
    if (status == EXIT_SUCCESS && settings->listen) {
        status = show(&bytes, &beside, settings);
    }
    problems_free(&found);
    recorded_scenes_free(&beside);
    buffer_free(&bytes);
    return status;
}

int replay_command(int argc, char **argv) {
    bool verify = false;
    gateway_settings settings = gateway_default_settings();
    option options[] = {
        OPTION_SWITCH("verify", &verify,
                      "instead, simulate again from the recorded inputs and compare every frame"),
        OPTION_TEXT("listen", "HOST:PORT", &settings.listen,
                    "instead, show it to browsers at this address, over and over"),
    };
    command_line line = {
        .command = "meadowd replay",
        .usage = "RECORDING [--verify] [--listen HOST:PORT]",
        .about = ABOUT,
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .least_operands = 1,
        .most_operands = 1,
    };
    if (!command_line_parse(&line, argc, argv)) {
        return line.exit_status;
    }
    buffer error = {0};
    int status = gateway_check_settings(&settings, &error)
                     ? replay(line.operands.items[0], verify, &settings)
                     : command_line_fail(&line, "%s", buffer_text(&error));
    buffer_free(&error);
    free(line.operands.items);
    return status;
}
