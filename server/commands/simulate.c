/* meadowd simulate: runs a world with no network and no clock, and prints it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "authored/options.h"
#include "authored/script.h"
#include "commands/commands.h"
#include "commands/scene_argument.h"
#include "protocol/message.h"
#include "world/world.h"

static const double MOST_SECONDS = 1e9;
static const double UNSCRIPTED_S = 10;
static const double AFTERMATH_S = 5; /* how long to go on after a script's last input */

typedef struct simulation {
    uint64_t seed;
    double seconds; /* negative until it is known */
    double date_s;
    const char *script_path;
    uint64_t every;
    bool events_only;
    scene_limits limits;
} simulation;

/* How many steps have ended by then. A time such as 2.05 is a whole number of steps, though its
 * product with 60 falls just short of one. */
static double steps_ended_by(double time_s) {
    return floor(time_s * STEPS_PER_SECOND + 1e-6);
}

/* Sends the entries from `next` on that belong to the coming step, and returns the one after. */
static size_t send_inputs(world *simulated, const script *inputs, size_t next) {
    double ended = (double)world_step_count(simulated);
    for (; next < inputs->count && steps_ended_by(inputs->entries[next].at_s) <= ended; next++) {
        const script_entry *entry = &inputs->entries[next];
        /* To a world, viewer 0 is nobody. */
        uint32_t viewer = entry->viewer ? entry->viewer : SCRIPT_MAX_VIEWER + 1;
        if (!INPUT_KINDS[entry->sent.type].server_only) {
            world_join(simulated, viewer);
        }
        world_input(simulated, viewer, &entry->sent);
    }
    return next;
}

static void print_and_clear(buffer *text) {
    fputs(buffer_text(text), stdout);
    buffer_clear(text);
}

static void simulation_run(const simulation *self, world *simulated, const script *inputs) {
    buffer events = {0};
    buffer line = {0};
    size_t next = 0;
    uint64_t steps = (uint64_t)steps_ended_by(self->seconds);
    for (uint64_t step = 1; step <= steps && !ferror(stdout); step++) {
        next = send_inputs(simulated, inputs, next);
        world_step(simulated);
        world_write_events(simulated, &events);
        if (self->events_only) {
            print_and_clear(&events);
        } else if (step % self->every == 0) {
            world_write_state(simulated, &events, &line);
            buffer_add_text(&line, "\n");
            print_and_clear(&line);
            buffer_clear(&events);
        }
    }
    buffer_free(&events);
    buffer_free(&line);
}

static int simulation_start(simulation *self, const char *scene_name) {
    scene chosen;
    if (!scene_argument_read(&chosen, scene_name, &self->limits)) {
        return EXIT_FAILURE;
    }
    script inputs = {0};
    bool loaded = !self->script_path || script_load(&inputs, self->script_path);
    if (loaded) {
        if (self->seconds < 0) {
            double last_s = inputs.count ? inputs.entries[inputs.count - 1].at_s : 0;
            self->seconds = fmin(MOST_SECONDS, fmax(UNSCRIPTED_S, last_s + AFTERMATH_S));
        }
        world *simulated = world_create(&chosen, self->seed);
        world_input(simulated, 0, &(input){INPUT_DATE, .date.unix_s = self->date_s});
        simulation_run(self, simulated, &inputs);
        world_destroy(simulated);
    }
    script_free(&inputs);
    scene_free(&chosen);
    return loaded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int simulate_command(int argc, char **argv) {
    simulation self = {.seed = 1,
                       .seconds = -1,
                       .date_s = WORLD_DEFAULT_DATE_S,
                       .every = 1,
                       .limits = scene_limits_default()};
    option options[] = {
        OPTION_WHOLE("seed", "N", &self.seed, 0, 0x1p64, "the same seed gives the same world"),
        OPTION_NUMBER("seconds", "S", &self.seconds, 0, MOST_SECONDS,
                      "how long to run; by default 10, or until 5 after the script's end"),
        OPTION_DATE("date", &self.date_s,
                    "the calendar at the start (default 2027-06-21T12:00:00Z)"),
        OPTION_TEXT("script", "FILE", &self.script_path,
                    "inputs as JSON, one to a line; - is standard input"),
        OPTION_WHOLE("every", "STEPS", &self.every, 1, 1e12,
                     "print one step in so many, with all the events since the last"),
        OPTION_SWITCH("events", &self.events_only, "print only the events, one to a line"),
        SCENE_LIMIT_OPTIONS(&self.limits),
    };
    command_line line = {
        .command = "meadowd simulate",
        .usage = "SCENE [FLAGS]",
        .about = "Runs a scene offline, and prints its state as a line of JSON after each step of\n"
                 "1/60 s. SCENE is a file, or a shipped scene's name, such as meadow.",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .least_operands = 1,
        .most_operands = 1,
    };
    int status = command_line_parse(&line, argc, argv)
                     ? simulation_start(&self, line.operands.items[0])
                     : line.exit_status;
    free(line.operands.items);
    return status;
}
