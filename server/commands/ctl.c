/* `meadowd ctl`: the owner's API from a shell. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "admin/token.h"
#include "authored/options.h"
#include "authored/spelling.h"
#include "authored/unicode.h"
#include "commands/commands.h"
#include "ctl/api_client.h"
#include "ctl/table.h"

static const char ABOUT[] =
    "Gives an owner's command to a daemon that was started with --admin. The actions are:\n"
    "\n"
    "  scenes                          list the scenes, with their cues and values\n"
    "  rooms                           list the rooms, stored ones too\n"
    "  state SCENE ROOM                print a room's state\n"
    "  cue SCENE ROOM NAME             fire a cue; ROOM '*' is every room that has viewers\n"
    "  set SCENE ROOM NAME VALUE       set a value; write -- before a negative one\n"
    "  weather SCENE KIND              bring clear, rain, storm, snow or fog to all its rooms\n"
    "  reset SCENE ROOM                start a room afresh\n"
    "  clear-garden SCENE ROOM         take away all its marks\n"
    "  viewers SCENE ROOM              list a room's viewers\n"
    "  send-away SCENE ROOM ID         close a viewer's connection\n"
    "  lift-bans                       let every address in again\n"
    "  metrics                         print the daemon's counts\n"
    "\n"
    "The first three flags are also the variables MEADOW_ADMIN, MEADOW_ADMIN_TOKEN and\n"
    "MEADOW_ADMIN_TOKEN_FILE, as for the daemon.";

/* Each % of `path` takes an operand. One that is left over goes in the body. */
typedef struct action {
    const char *name, *operands;
    size_t operand_count;
    const char *method, *path;
    const char *list; /* the member of the answer that is shown as a table */
} action;

static const action ACTIONS[] = {
    {"scenes", "nothing", 0, "GET", "scenes", "scenes"},
    {"rooms", "nothing", 0, "GET", "rooms", "rooms"},
    {"state", "SCENE ROOM", 2, "GET", "rooms/%/%", NULL},
    {"cue", "SCENE ROOM NAME", 3, "POST", "rooms/%/%/cues/%", NULL},
    {"set", "SCENE ROOM NAME VALUE", 4, "PUT", "rooms/%/%/values/%", NULL},
    {"weather", "SCENE KIND", 2, "PUT", "scenes/%/weather", NULL},
    {"reset", "SCENE ROOM", 2, "DELETE", "rooms/%/%", NULL},
    {"clear-garden", "SCENE ROOM", 2, "DELETE", "rooms/%/%/garden", NULL},
    {"viewers", "SCENE ROOM", 2, "GET", "rooms/%/%/viewers", "viewers"},
    {"send-away", "SCENE ROOM ID", 3, "DELETE", "rooms/%/%/viewers/%", NULL},
    {"lift-bans", "nothing", 0, "DELETE", "bans", NULL},
    {"metrics", "nothing", 0, "GET", "metrics", NULL},
    {0},
};

typedef struct ctl_options {
    const char *admin, *token, *token_file, *key;
    const char *intensity, *seconds, *ban; /* as they were typed: the daemon checks them */
    bool as_json;
} ctl_options;

static void add_escaped(const char *text, buffer *path) {
    for (; *text; text++) {
        bool is_plain = isalnum((unsigned char)*text) || strchr("_-*", *text);
        buffer_printf(path, is_plain ? "%c" : "%%%02X", (unsigned char)*text);
    }
}

/* What is no number goes as a string, and the daemon says what the field takes. */
static void add_field(const char *key, const char *typed, buffer *body) {
    if (!typed) {
        return;
    }
    char *end;
    double number = strtod(typed, &end);
    buffer_add_json_key(body, key);
    if (*typed && !*end) {
        buffer_add_json_number(body, number);
    } else {
        buffer_add_json_string(body, typed);
    }
}

static void write_request(const action *chosen, const char **operands, const ctl_options *options,
                          buffer *path, buffer *body) {
    buffer_add_text(path, "/api/");
    for (const char *at = chosen->path; *at; at++) {
        if (*at == '%') {
            add_escaped(*operands++, path);
        } else {
            buffer_add(path, at, 1);
        }
    }
    if (options->ban) {
        buffer_add_text(path, "?ban=");
        add_escaped(options->ban, path);
    }
    if (strcmp(chosen->method, "PUT") == 0) {
        buffer_add_text(body, "{");
        add_field(strcmp(chosen->name, "set") == 0 ? "value" : "kind", *operands, body);
        add_field("intensity", options->intensity, body);
        add_field("seconds", options->seconds, body);
        buffer_add_text(body, "}");
    }
}

/* NULL, having appended why to `error`, unless it was carried out. */
static cJSON *call(const api_server *server, const api_request *sent, buffer *error) {
    buffer body = {0};
    unsigned status = api_client_send(server, sent, &body, error);
    cJSON *answer = json_parse(buffer_text(&body), body.size);
    buffer_free(&body);
    if (status == 200 && cJSON_IsObject(answer)) {
        return answer;
    }
    if (json_text(answer, "error") && json_text(answer, "detail")) {
        buffer_printf(error, "%s (%s)", json_text(answer, "detail"), json_text(answer, "error"));
    } else if (status) {
        buffer_printf(error, "what answered, with status %u, is not the address of --admin",
                      status);
    }
    cJSON_Delete(answer);
    return NULL;
}

static void add_cursor(const cJSON *last, buffer *path) {
    const char *scene = json_text(last, "scene"), *room = json_text(last, "room");
    double id = 0;
    buffer_add_text(path, "?after=");
    if (scene && room) {
        add_escaped(scene, path);
        buffer_add_text(path, "/");
        add_escaped(room, path);
    } else if (json_finite(last, "id", &id)) {
        buffer_printf(path, "%.0f", id);
    }
}

/* The same, with all the pages of a list in one. */
static cJSON *call_for_all(const api_server *server, const api_request *sent, const char *list,
                           buffer *error) {
    cJSON *whole = call(server, sent, error);
    cJSON *rows = list ? cJSON_GetObjectItem(whole, list) : NULL;
    for (bool has_more = cJSON_IsTrue(json_member(whole, "more"));
         has_more && rows && rows->child;) {
        buffer path = {0};
        buffer_add_text(&path, sent->path);
        add_cursor(rows->child->prev, &path);
        cJSON *page = call(server, &(api_request){"GET", buffer_text(&path), "", NULL}, error);
        buffer_free(&path);
        if (!page) {
            cJSON_Delete(whole);
            return NULL;
        }
        cJSON *others = cJSON_GetObjectItem(page, list);
        for (cJSON *row; (row = cJSON_DetachItemFromArray(others, 0));) {
            cJSON_AddItemToArray(rows, row);
        }
        has_more = cJSON_IsTrue(json_member(page, "more"));
        cJSON_Delete(page);
    }
    cJSON_DeleteItemFromObject(rows ? whole : NULL, "more");
    return whole;
}

static void print_answer(const cJSON *answer, const action *chosen, bool as_json) {
    buffer text = {0};
    const cJSON *rows = chosen->list ? json_member(answer, chosen->list) : NULL;
    if (as_json) {
        char *json = cJSON_PrintUnformatted(answer);
        buffer_printf(&text, "%s\n", json);
        cJSON_free(json);
    } else if (cJSON_IsArray(rows)) {
        table_write_rows(rows, &text);
    } else {
        table_write_members(answer, &text);
    }
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
}

static const char *variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static bool find_server(const ctl_options *options, api_server *server, buffer *error) {
    const char *address = options->admin ? options->admin : variable("MEADOW_ADMIN", "8405");
    if (!token_read(options->token, options->token_file, &server->token, error) ||
        !api_server_read(server, address, error) ||
        (!server->token.size &&
         !token_read(variable("MEADOW_ADMIN_TOKEN", NULL),
                     variable("MEADOW_ADMIN_TOKEN_FILE", NULL), &server->token, error))) {
        return false;
    }
    if (!server->token.size) {
        buffer_add_text(error,
                        "no token: give --admin-token-file, or the console's link as --admin");
    }
    return server->token.size > 0;
}

static int carry_out(const action *chosen, const char **operands, const ctl_options *options) {
    api_server server = {0};
    buffer path = {0}, body = {0}, error = {0}, shown = {0};
    write_request(chosen, operands, options, &path, &body);
    api_request sent = {chosen->method, buffer_text(&path), buffer_text(&body), options->key};
    cJSON *answer = find_server(options, &server, &error)
                        ? call_for_all(&server, &sent, chosen->list, &error)
                        : NULL;
    int status = answer ? EXIT_SUCCESS : EXIT_FAILURE;
    if (answer) {
        print_answer(answer, chosen, options->as_json);
    } else {
        table_write_text(buffer_text(&error), &shown);
        fprintf(stderr, "meadowd ctl: %s\n", buffer_text(&shown));
    }
    cJSON_Delete(answer);
    api_server_free(&server);
    buffer_free(&path);
    buffer_free(&body);
    buffer_free(&error);
    buffer_free(&shown);
    return status;
}

/* Such an operand would make the path that of another route. */
static bool is_no_name(const char *operand) {
    return strchr(operand, '/') || !operand[strspn(operand, ".")];
}

static int check_and_carry_out(const command_line *line, const action *chosen,
                               const ctl_options *options) {
    const char **operands = line->operands.items + 1;
    if (line->operands.count != 1 + chosen->operand_count) {
        return command_line_fail(line, "%s takes %s", chosen->name, chosen->operands);
    }
    for (size_t i = 0; i < chosen->operand_count; i++) {
        if (is_no_name(operands[i])) {
            return command_line_fail(line, "%s takes %s, and '%s' is no name", chosen->name,
                                     chosen->operands, operands[i]);
        }
    }
    if ((options->intensity || options->seconds) && strcmp(chosen->name, "weather") != 0) {
        return command_line_fail(line, "--intensity and --seconds are for weather");
    }
    if (options->ban && strcmp(chosen->name, "send-away") != 0) {
        return command_line_fail(line, "--ban is for send-away");
    }
    if (options->key && unicode_has_control(options->key, strlen(options->key))) {
        return command_line_fail(line, "--key takes one line of text");
    }
    return carry_out(chosen, operands, options);
}

static int choose_action(const command_line *line, const ctl_options *options) {
    spelling guess = {.word = line->operands.items[0]};
    for (const action *each = ACTIONS; each->name; each++) {
        if (strcmp(each->name, guess.word) == 0) {
            return check_and_carry_out(line, each, options);
        }
        spelling_offer(&guess, each->name);
    }
    return guess.nearest ? command_line_fail(line, "unknown action '%s'; did you mean '%s'?",
                                             guess.word, guess.nearest)
                         : command_line_fail(line, "unknown action '%s'", guess.word);
}

int ctl_command(int argc, char **argv) {
    ctl_options given = {0};
    option options[] = {
        OPTION_TEXT("admin", "ADDRESS", &given.admin,
                    "HOST:PORT, or the console's link with its token (default 127.0.0.1:8405)"),
        OPTION_TEXT("admin-token", "TOKEN", &given.token, "the daemon's token"),
        OPTION_TEXT("admin-token-file", "FILE", &given.token_file, "or the file that holds it"),
        OPTION_SWITCH("json", &given.as_json, "print the answer as JSON"),
        OPTION_TEXT("key", "TEXT", &given.key, "a room obeys only one command with this key"),
        OPTION_TEXT("intensity", "N", &given.intensity, "of the weather, 0 to 1 (default 0.6)"),
        OPTION_TEXT("seconds", "N", &given.seconds,
                    "how long the weather lasts; 0 leaves it to chance again (default 3600)"),
        OPTION_TEXT("ban", "SECONDS", &given.ban,
                    "with send-away: keep the viewer's address out, and take back its marks"),
    };
    command_line line = {.command = "meadowd ctl",
                         .usage = "ACTION [NAME...] [FLAGS]",
                         .about = ABOUT,
                         .options = options,
                         .option_count = sizeof options / sizeof *options,
                         .least_operands = 1,
                         .most_operands = SIZE_MAX};
    int status =
        command_line_parse(&line, argc, argv) ? choose_action(&line, &given) : line.exit_status;
    free(line.operands.items);
    return status;
}
