#include "commands/serve_options.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "commands/config.h"
#include "commands/scene_argument.h"
#include "gateway/limits/capacity.h"

static const char ABOUT[] =
    "Serves living scenes that everyone on a page shares. Each FILE is served under its name less\n"
    "\".json\", beside the shipped scenes `meadow` and `404`; the first is the default.\n"
    "\n"
    "Other commands, each with its own --help:\n"
    "  meadowd new FILE                write a scene to begin from\n"
    "  meadowd check FILE...           report the mistakes in scene files\n"
    "  meadowd pose SCENE --at SECONDS print where every part is\n"
    "  meadowd simulate SCENE          run a world offline, and print its states\n"
    "  meadowd replay RECORDING        print, verify or serve a recording\n"
    "  meadowd ctl ACTION              give an owner's command to a running daemon\n"
    "  meadowd --version\n"
    "\n"
    "Every flag is also a variable (--max-rooms is MEADOW_MAX_ROOMS) and a key of --config's "
    "file.\n"
    "A flag wins over a variable, and a variable over the file.";

static const option_choice RATES[] = {{"10", 10}, {"20", 20}, {"30", 30}, {"60", 60}, {0}};
static const option_choice PACES[] = {
    {"auto", GATEWAY_PACE_AUTO}, {"1", 1}, {"2", 2}, {"4", 4}, {"8", 8}, {0}};
static const option_choice WRITE_PATHS[] = {{"auto", WRITE_PATH_AUTO},
                                            {"direct", WRITE_PATH_DIRECT},
                                            {"callback", WRITE_PATH_CALLBACK},
                                            {0}};
static const option_choice LEVELS[] = {{"debug", LEVEL_DEBUG},
                                       {"info", LEVEL_INFO},
                                       {"warning", LEVEL_WARNING},
                                       {"error", LEVEL_ERROR},
                                       {0}};

enum { MILLION = 1000000, DAY_S = 86400 };

/* Beyond 8, little is gained: the main thread alone passes every frame on. */
enum { MOST_STEP_THREADS = 64, MOST_AUTO_STEP_THREADS = 8 };

/* The options, in the order of the help. */
#define ADD_OPTIONS(table, ...) \
    buffer_add(table, (option[]){__VA_ARGS__}, sizeof((option[]){__VA_ARGS__}))

static void add_serving(serve_options *self, buffer *table) {
    gateway_settings *gateway = &self->gateway;
    ADD_OPTIONS(
        table, OPTION_HEADING("Serving:"),
        OPTION_TEXT("listen", "HOST:PORT", &gateway->listen,
                    "where to listen; port 0 picks a free one (default 127.0.0.1:8404)"),
        OPTION_TEXT("scenes", "DIR", &self->sources.folder,
                    "serve every .json file of this folder too, and follow edits to them"),
        OPTION_TEXT("default-scene", "NAME", &gateway->default_scene,
                    "the scene of an address that names none (default the first FILE, or meadow)"),
        OPTION_TEXT("home", "URL", &gateway->home, "where the 404 world's gate leads (default /)"),
        OPTION_WHOLE("seed", "N", &self->rooms.seed, 0, (double)UINT64_MAX,
                     "the seed of every new room (default a random one for each)"),
        OPTION_DATE("date", &self->date_s,
                    "start the calendar here, as " DATE_EXAMPLE " (default the machine's)"),
        OPTION_CHOICE("rate", &self->rooms.rate, RATES, "frames a second"),
        OPTION_WHOLE("step-threads", "N", &self->rooms.step_threads, 1, MOST_STEP_THREADS,
                     "the most threads that step rooms (default by the cores available)"),
        OPTION_TEXT("config", "FILE", &self->config, "a JSON file of these settings"),
        OPTION_CHOICE("log-level", &self->log.least, LEVELS, "the least that is logged"),
        OPTION_TEXT("metrics", "HOST:PORT", &gateway->metrics,
                    "serve Prometheus metrics at this address"));
}

static void add_network(serve_options *self, buffer *table) {
    gateway_settings *gateway = &self->gateway;
    ADD_OPTIONS(
        table, OPTION_HEADING("Network:"),
        OPTION_TEXT("tls-cert", "FILE", &gateway->tls_certificate,
                    "serve HTTPS with this PEM certificate chain"),
        OPTION_TEXT("tls-key", "FILE", &gateway->tls_key, "and this PEM key"),
        OPTION_SWITCH(
            "lan", &gateway->lan,
            "serve HTTPS on all interfaces with a self-signed certificate, and print a QR "
            "code for a phone"),
        OPTION_LIST(
            "allow-origin", "ORIGIN", &gateway->allowed_origins,
            "let only pages of this origin, and our own, connect; repeatable (default any)"),
        OPTION_LIST("trust-proxy", "ADDRESS", &gateway->trusted_proxies,
                    "believe the X-Forwarded-For of this address or network; repeatable"),
        OPTION_WHOLE("workers", "N", &gateway->workers, 1, GATEWAY_MAX_WORKERS,
                     "threads that serve viewers (default by the cores available)"),
        OPTION_CHOICE("pace", &gateway->pace, PACES, "frames in each write to an idle viewer"),
        OPTION_WHOLE("idle-after", "MS", &gateway->idle_ms, 1, DAY_S * 1000,
                     "how long without input makes a viewer idle"),
        OPTION_CHOICE("write-path", &gateway->write_path, WRITE_PATHS,
                      "write frames at once, or from the library's writable callback"));
}

static void add_admin(serve_options *self, buffer *table) {
    admin_settings *admin = &self->admin;
    ADD_OPTIONS(
        table, OPTION_HEADING("The owner's API:"),
        OPTION_TEXT("admin", "HOST:PORT", &admin->listen,
                    "serve the API and the console at this address, such as 127.0.0.1:8405"),
        OPTION_TEXT("default-admin", "HOST:PORT", &admin->default_listen,
                    "the same, if there is no --admin; a free port if that one is taken"),
        OPTION_TEXT("admin-token", "TOKEN", &admin->token,
                    "what callers must show (default a random one, printed in the console's link)"),
        OPTION_TEXT("admin-token-file", "FILE", &admin->token_file, "or the file that holds it"),
        OPTION_LIST("admin-host", "NAME", &admin->hosts,
                    "answer to this name too, beside localhost and IP addresses; repeatable"),
        OPTION_TEXT("admin-site", "URL", &admin->site,
                    "where the console's live look finds the daemon (default where it listens)"));
}

static void add_storage(serve_options *self, buffer *table) {
    ADD_OPTIONS(table, OPTION_HEADING("Storage:"),
                OPTION_TEXT("state", "DIR", &self->state_folder,
                            "keep each room's checkpoint here, and go on from it after a restart"),
                OPTION_TEXT("default-state", "DIR", &self->default_state_folder,
                            "the same, if there is no --state or --nats and the folder is free"),
                OPTION_NUMBER("checkpoint-every", "SECONDS", &self->rooms.checkpoint_s, 0.05, 3600,
                              "the time between a room's checkpoints"),
                OPTION_WHOLE("max-checkpoints", "N", &self->rooms.most_checkpoints, 0, MILLION,
                             "rooms stored beside those in memory, and rooms that may hold marks"),
                OPTION_TEXT("record", "DIR", &self->record_folder,
                            "record every room here, visitors' inputs included"),
                OPTION_WHOLE("max-record-bytes", "N", &self->most_record_bytes, 1, 1e15,
                             "stop recording when the folder holds this much"));
}

static void add_cluster(serve_options *self, buffer *table) {
    nats_settings *nats = &self->cluster.nats;
    ADD_OPTIONS(
        table, OPTION_HEADING("Cluster:"),
        OPTION_TEXT("nats", "URL", &nats->urls,
                    "share rooms with every node on this NATS: nats://[USER:PASSWORD@]HOST[:PORT] "
                    "or tls://..., with commas between several servers"),
        OPTION_TEXT("nats-token", "TOKEN", &nats->token, "sign in to NATS with this token"),
        OPTION_TEXT("nats-creds", "FILE", &nats->credentials_file, "or with this .creds file"),
        OPTION_TEXT("nats-ca", "FILE", &nats->authority_file,
                    "use TLS to NATS, and trust this PEM authority"),
        OPTION_TEXT("nats-cert", "FILE", &nats->certificate_file,
                    "show NATS this PEM client certificate"),
        OPTION_TEXT("nats-key", "FILE", &nats->key_file, "with this PEM key"),
        OPTION_TEXT("nats-prefix", "NAME", &self->cluster.prefix,
                    "start every subject and bucket with this, so that clusters can share a NATS"),
        OPTION_WHOLE("nats-replicas", "N", &self->cluster.replicas, 1, 5,
                     "NATS servers that keep each bucket, if this node is the one to make it"),
        OPTION_SWITCH("no-balancing", &self->cluster.no_balancing,
                      "neither give nor take rooms to even them out among the nodes"));
}

static void add_limits(serve_options *self, buffer *table) {
    gateway_limits *most = &self->gateway.limits;
    ADD_OPTIONS(
        table, OPTION_HEADING("Limits:"),
        OPTION_WHOLE("max-viewers", "N", &most->viewers, 1, 10 * MILLION,
                     "viewers, if the descriptor limit allows as many"),
        OPTION_WHOLE("max-json-viewers", "N", &most->json_viewers, 0, MILLION,
                     "viewers on the JSON subprotocol"),
        OPTION_WHOLE("max-rooms", "N", &self->rooms.most_rooms, 1, MILLION, "rooms in memory"),
        OPTION_NUMBER("room-linger", "SECONDS", &self->rooms.linger_s, 0, DAY_S,
                      "how long an empty room stays in memory"),
        OPTION_WHOLE("max-room-name", "N", &most->room_name_length, 1, FEED_NAME_MAX,
                     "characters in a room's name"),
        OPTION_WHOLE("max-requests", "N", &most->requests, 1, MILLION,
                     "connections that are not yet viewers"),
        OPTION_WHOLE("max-viewers-per-address", "N", &most->viewers_per_address, 1, 10 * MILLION,
                     "viewers from one address"),
        OPTION_WHOLE("max-json-viewers-per-address", "N", &most->json_viewers_per_address, 0,
                     MILLION, "JSON viewers from one address"),
        OPTION_WHOLE("max-rooms-per-address", "N", &most->rooms_per_address, 1, MILLION,
                     "rooms that one address is in at once"),
        OPTION_WHOLE("max-new-rooms-per-address", "N", &most->new_rooms_per_address, 1, MILLION,
                     "different rooms that one address enters in a minute"),
        OPTION_WHOLE("max-plantings-per-address", "N", &most->plantings_per_address, 1, MILLION,
                     "plantings by one address in one room in a day"),
        OPTION_WHOLE("max-requests-per-address", "N", &most->requests_per_address, 1, MILLION,
                     "connections from one address that are not yet viewers"),
        OPTION_LIST("exempt", "ADDRESS", &self->gateway.exempt,
                    "free this address or network, like loopback, of those six; repeatable"),
        OPTION_SWITCH("limit-loopback", &self->gateway.limit_loopback,
                      "hold loopback to those four too"),
        OPTION_WHOLE("max-message-bytes", "N", &most->message_bytes, 1, MILLION,
                     "bytes in one message from a viewer"),
        OPTION_WHOLE("max-message-rate", "N", &most->messages_per_s, 1, MILLION,
                     "messages a second from one viewer"),
        OPTION_WHOLE("max-message-burst", "N", &most->message_burst, 1, MILLION,
                     "messages at once from one viewer"),
        OPTION_WHOLE("handshake-timeout", "SECONDS", &most->handshake_s, 1, DAY_S,
                     "the time to complete a request"),
        OPTION_WHOLE("silence-timeout", "SECONDS", &most->silence_s, 1, DAY_S,
                     "how long a peer may answer nothing"),
        SCENE_LIMIT_OPTIONS(&self->sources.limits));
}

/* A URL that has strayed from its flag may hold a password, so no message may name it as a file. */
static bool has_url_as_file(const command_line *line) {
    for (size_t i = 0; i < line->operands.count; i++) {
        if (strstr(line->operands.items[i], "://")) {
            return true;
        }
    }
    return false;
}

static int read_all_sources(serve_options *self, command_line *line) {
    if (has_url_as_file(line)) {
        return command_line_fail(line,
                                 "a FILE cannot be a URL; those of NATS all go in one --nats");
    }
    if (!config_read_environment(line)) {
        return EXIT_USAGE;
    }
    if (self->config && !config_read_file(line, self->config, &self->owned)) {
        return EXIT_FAILURE;
    }
    const char *nearest;
    self->rooms.seeded = command_line_find(line, "seed", &nearest)->given;
    if (command_line_find(line, "date", &nearest)->given) {
        self->rooms.date_ahead_s = self->date_s - (double)time(NULL);
    }
    if (!self->rooms.step_threads) {
        unsigned cores = capacity_cores();
        self->rooms.step_threads = cores < MOST_AUTO_STEP_THREADS ? cores : MOST_AUTO_STEP_THREADS;
    }
    if (line->operands.count > 0) {
        scene_file_name(line->operands.items[0], self->first_scene);
        self->gateway.default_scene = command_line_find(line, "default-scene", &nearest)->given
                                          ? self->gateway.default_scene
                                          : self->first_scene;
    }
    self->gateway.has_peers = self->cluster.nats.urls != NULL;
    self->gateway.other_descriptors =
        admin_settings_are_on(&self->admin) ? 1 + ADMIN_MOST_CLIENTS : 0;
    buffer error = {0};
    int status = gateway_check_settings(&self->gateway, &error) &&
                         admin_settings_check(&self->admin, &error) &&
                         cluster_check_settings(&self->cluster, &error)
                     ? EXIT_SUCCESS
                     : command_line_fail(line, "%s", buffer_text(&error));
    buffer_free(&error);
    return status;
}

bool serve_options_read(serve_options *self, int argc, char **argv, int *exit_status) {
    *self = (serve_options){
        .gateway = gateway_default_settings(),
        .rooms = {.rate = 20,
                  .most_rooms = 1000,
                  .most_checkpoints = 1000,
                  .linger_s = 30,
                  .checkpoint_s = 5},
        .cluster = {.prefix = "meadow", .replicas = 1},
        .sources.limits = scene_limits_default(),
        .log = {.least = LEVEL_INFO},
        .most_record_bytes = 1 << 30,
    };
    self->rooms.log = self->cluster.nats.log = self->sources.log = &self->log;

    buffer table = {0};
    add_serving(self, &table);
    add_network(self, &table);
    add_admin(self, &table);
    add_storage(self, &table);
    add_cluster(self, &table);
    add_limits(self, &table);
    command_line line = {
        .command = "meadowd",
        .usage = "[serve [FILE...]] [FLAGS]",
        .about = ABOUT,
        .options = (option *)table.bytes,
        .option_count = table.size / sizeof(option),
        .most_operands = SIZE_MAX,
    };
    bool parsed = command_line_parse(&line, argc, argv);
    self->sources.files = line.operands;
    *exit_status = parsed ? read_all_sources(self, &line) : line.exit_status;
    buffer_free(&table);
    return parsed && *exit_status == EXIT_SUCCESS;
}

void serve_options_free(serve_options *self) {
    for (size_t i = 0; i < self->owned.count; i++) {
        free((void *)self->owned.items[i]);
    }
    free(self->owned.items);
    free(self->sources.files.items);
    free(self->gateway.allowed_origins.items);
    free(self->gateway.trusted_proxies.items);
    free(self->gateway.exempt.items);
    free(self->admin.hosts.items);
}
