/* The tablet's letters come loose one by one, fall into the lake, and return when all have gone. */

#include "world/actors/lake/inscription.h"
#include "world/engine/action.h"
#include <string.h>

#include "authored/unicode.h"
#include "world/actors/lake/geography.h"

static const double LOOSENS_S[] = {1.3, 3.5};
static const double LEAP[] = {-180, -60};
static const double DRIFT[] = {10, 55};  /* sideways, of its own */
static const double POINTER_SHARE = 0.3; /* of the pointer's speed */
static const double FASTEST_SIDEWAYS = 240;
static const double FASTEST_SPIN_RAD_S = 210 * RADIANS_PER_DEGREE;
static const double GRAVITY = 900;
static const double WATER_LEAVES = 0.1; /* of the sideways speed and the spin */
static const double SINKING_SPEED = 14;
static const double SINK_S = 1.8;
static const double BARE_S = 3;
static const double RETURN_S = 1.2;
static const double KNOCKED_WITHIN = 20;

typedef enum letter_state { SET, FALLING, SINKING, GONE, RETURNING } letter_state;

typedef struct letter {
    bool present; /* a blank is not */
    letter_state state;
    action action;
    place at;
    double vx, vy;
    double angle_rad, spin_rad_s;
} letter;

typedef struct tablet {
    const geography *lake;
    double due_s; /* until the next comes loose, or all return */
    random_source random;
    letter letters[TABLET_MAX_CHARACTERS];
    letter carved[TABLET_MAX_CHARACTERS]; /* each as it stands on the stone */
    uint64_t carved_text, letters_text;   /* the hash of the text that each array belongs to */
} tablet;

/* Where a viewer's pointer was: a quick one crosses a letter between two samples. */
typedef struct track {
    bool known;
    place at;
} track;

static const event_type letter_fell = {"letter_fell",
                                       {{"vx", .quantum = 0.01}, {"vy", .quantum = 0.01}}};

static const key_rule KEYS[] = {
    {"text", KEY_OTHER, .schema = "{'type':'string','default':'404 NOT FOUND'}",
     .doc = "Up to 34 whole characters of any script."},
    {"characters", KEY_OTHER, .absent = "its whole characters",
     .schema = "{'type':'array','maxItems':34,'items':{'type':'string','minLength':1}}",
     .doc = "The text, split into the pieces that fall."},
    {0},
};

/* Appends the characters, end to end. */
static void spell(const tablet_text *self, buffer *out) {
    for (size_t i = 0; i < self->character_count; i++) {
        buffer_add_text(out, self->characters[i]);
    }
}

static bool add_character(tablet_text *self, const char *text, size_t length,
                          const json_node *from) {
    if (length >= TABLET_CHARACTER_SIZE) {
        return json_node_mistake(from, "has a character of %zu bytes, and one may have at most %d",
                                 length, TABLET_CHARACTER_SIZE - 1);
    }
    if (unicode_has_control(text, length)) {
        return json_node_mistake(from, KEY_ONE_LINE);
    }
    char *character = self->characters[self->character_count++];
    memcpy(character, text, length);
    character[length] = 0;
    return true;
}

static bool read_text(tablet_text *self, const json_node *value) {
    static const key_rule NUMBER_AS_TEXT = {.type = KEY_TEXT, .size = TABLET_CHARACTER_SIZE};
    char digits[TABLET_CHARACTER_SIZE];
    const char *text = cJSON_GetStringValue(value->value);
    if (!text && !key_read(value, &NUMBER_AS_TEXT, digits)) {
        return false;
    }
    text = text ? text : digits;
    self->character_count = 0;
    size_t ends[TABLET_MAX_CHARACTERS];
    size_t count = unicode_split(text, ends, TABLET_MAX_CHARACTERS);
    for (size_t i = 0, start = 0; i < count && i < TABLET_MAX_CHARACTERS; start = ends[i++]) {
        if (!add_character(self, text + start, ends[i] - start, value)) {
            return false;
        }
    }
    return count <= TABLET_MAX_CHARACTERS ||
           json_node_mistake(value, "must be at most %d characters, not %zu", TABLET_MAX_CHARACTERS,
                             count);
}

static bool read_characters(tablet_text *self, const json_node *list) {
    if (!cJSON_IsArray(list->value) || cJSON_GetArraySize(list->value) > TABLET_MAX_CHARACTERS) {
        return json_node_must_be(list, "a list of at most 34 characters");
    }
    self->character_count = 0;
    bool all = true;
    for (json_node item = json_node_first(list); item.value; json_node_advance(&item)) {
        const char *text = cJSON_GetStringValue(item.value);
        all &= text && *text ? add_character(self, text, strlen(text), &item)
                             : json_node_must_be(&item, "a character in double quotes");
    }
    return all;
}

/* `characters` is the canonical form's record of the split. It wins, since a later release may
 * know a later Unicode, but it must spell the text. */
static void tablet_read(void *settings, const keys_given *given) {
    tablet_text *self = settings;
    const json_node *text = keys_find(given, "text"), *characters = keys_find(given, "characters");
    if (!characters) {
        if (text) {
            read_text(self, text);
        }
        return;
    }
    if (!read_characters(self, characters) || !text) {
        return;
    }
    buffer spelled = {0};
    spell(self, &spelled);
    if (!cJSON_IsString(text->value) ||
        strcmp(buffer_text(&spelled), text->value->valuestring) != 0) {
        json_node_mistake(characters,
                          "does not spell \"text\"; leave it out, and the text is split for you");
    }
    buffer_free(&spelled);
}

static void tablet_write(const void *settings, buffer *out) {
    const tablet_text *self = settings;
    buffer spelled = {0};
    spell(self, &spelled);
    buffer_add_json_key(out, "text");
    buffer_add_json_string(out, buffer_text(&spelled));
    buffer_free(&spelled);
    buffer_add_text(out, ",\"characters\":[");
    for (size_t i = 0; i < self->character_count; i++) {
        buffer_add_json_comma(out);
        buffer_add_json_string(out, self->characters[i]);
    }
    buffer_add_text(out, "]");
}

static int count_in(const tablet *self, letter_state state) {
    int count = 0;
    for (size_t i = 0; i < TABLET_MAX_CHARACTERS; i++) {
        count += self->letters[i].present && self->letters[i].state == state;
    }
    return count;
}

static void begin(letter *self, letter_state state, double duration_s) {
    self->state = state;
    self->action = action_of(duration_s);
}

static void loosen(tablet *self, environment *env, letter *loose, double pointer_vx) {
    double drift = random_between(&self->random, DRIFT[0], DRIFT[1]);
    bool leftward = pointer_vx == 0 ? random_chance(&self->random, 0.5) : pointer_vx < 0;
    loose->vx = clamp((leftward ? -drift : drift) + POINTER_SHARE * pointer_vx, -FASTEST_SIDEWAYS,
                      FASTEST_SIDEWAYS);
    loose->vy = random_between(&self->random, LEAP[0], LEAP[1]);
    loose->spin_rad_s = random_between(&self->random, -FASTEST_SPIN_RAD_S, FASTEST_SPIN_RAD_S);
    begin(loose, FALLING, 0);
    environment_emit(env, (event){&letter_fell, {loose->vx, loose->vy}});
}

static void loosen_any(tablet *self, environment *env) {
    int skipped = random_below(&self->random, count_in(self, SET));
    for (size_t i = 0; i < TABLET_MAX_CHARACTERS; i++) {
        letter *each = &self->letters[i];
        if (each->present && each->state == SET && skipped-- == 0) {
            loosen(self, env, each, 0);
        }
    }
}

static void move(letter *self) {
    self->at.x += self->vx * STEP_S;
    self->at.y += self->vy * STEP_S;
    self->angle_rad += self->spin_rad_s * STEP_S;
}

static void fall(letter *self, double water) {
    self->vy += GRAVITY * STEP_S;
    move(self);
    if (self->at.y >= water) {
        self->at.y = water;
        self->vx *= WATER_LEAVES;
        self->spin_rad_s *= WATER_LEAVES;
        self->vy = SINKING_SPEED;
        begin(self, SINKING, SINK_S);
    }
}

static void letter_step(letter *self, const letter *carved, double water) {
    if (self->state == FALLING) {
        fall(self, water);
    } else if (self->state == SINKING) {
        move(self);
        if (action_advance(&self->action)) {
            *self = *carved;
            self->state = GONE;
        }
    } else if (self->state == RETURNING && action_advance(&self->action)) {
        *self = *carved;
    }
}

static void wait_to_loosen(tablet *self) {
    self->due_s = random_between(&self->random, LOOSENS_S[0], LOOSENS_S[1]);
}

static void bring_back(tablet *self) {
    for (size_t i = 0; i < TABLET_MAX_CHARACTERS; i++) {
        self->letters[i] = self->carved[i];
        if (self->letters[i].present) {
            begin(&self->letters[i], RETURNING, RETURN_S);
        }
    }
}

static void tablet_step(void *state, environment *env) {
    tablet *self = state;
    bool any_set = false;
    bool any_moving = false;
    for (size_t i = 0; i < TABLET_MAX_CHARACTERS; i++) {
        letter *each = &self->letters[i];
        if (each->present) {
            letter_step(each, &self->carved[i], self->lake->water);
            any_set |= each->state == SET;
            any_moving |= each->state != SET && each->state != GONE;
        }
    }
    if (any_moving && !any_set) {
        self->due_s = BARE_S;
        return;
    }
    self->due_s -= STEP_S;
    if (self->due_s <= 0) {
        if (any_set) {
            loosen_any(self, env);
        } else {
            bring_back(self);
        }
        wait_to_loosen(self);
    }
}

static double distance_from_path(place at, place from, place to) {
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    double along = ((at.x - from.x) * dx + (at.y - from.y) * dy) / fmax(dx * dx + dy * dy, 1e-9);
    return place_distance(at, place_between(from, to, clamp(along, 0, 1)));
}

static letter *letter_in_path(tablet *self, place from, place to) {
    letter *found = NULL;
    double nearest = KNOCKED_WITHIN;
    for (size_t i = 0; i < TABLET_MAX_CHARACTERS; i++) {
        letter *each = &self->letters[i];
        double distance =
            each->present && each->state == SET ? distance_from_path(each->at, from, to) : nearest;
        if (distance < nearest) {
            nearest = distance;
            found = each;
        }
    }
    return found;
}

static void tablet_input(void *state, const actor_input *given) {
    tablet *self = state;
    track *last = given->notes;
    const pointer *hand = &given->from->pointer;
    pointer_phase phase = given->sent->pointer.phase;
    place to = {hand->x, hand->y};
    place from = last->known && phase == POINTER_MOVE ? last->at : to;
    *last = (track){phase == POINTER_MOVE || phase == POINTER_DOWN, to};

    bool near = distance_from_path(self->lake->tablet, from, to) <
                self->lake->tablet_width / 2 + KNOCKED_WITHIN;
    letter *struck = last->known && near && !hand->taken ? letter_in_path(self, from, to) : NULL;
    if (struck) {
        loosen(self, given->env, struck, hand->vx);
    }
}

static void tablet_start(void *state, const actor_setup *given) {
    tablet *self = state;
    self->lake = given->geography;
    inscription text;
    inscription_lay_out(&text, given->settings, self->lake->tablet_width,
                        self->lake->tablet_height);
    sine_cosine turn = trig_sincos(self->lake->tablet_angle_rad);
    for (size_t i = 0; i < text.count; i++) {
        const glyph *each = &text.glyphs[i];
        self->carved_text = random_seeded(self->carved_text, each->text).state;
        if (!each->blank) {
            place at = {self->lake->tablet.x + each->x * turn.cos - each->y * turn.sin,
                        self->lake->tablet.y + each->x * turn.sin + each->y * turn.cos};
            self->carved[i] =
                (letter){.present = true, .at = at, .angle_rad = self->lake->tablet_angle_rad};
            self->letters[i] = self->carved[i];
        }
    }
    self->letters_text = self->carved_text;
    self->random = given->random;
    self->due_s = LOOSENS_S[1];
}

/* A new text starts whole. */
static void tablet_repair(void *state, environment *env) {
    (void)env;
    tablet *self = state;
    bool same_text = self->letters_text == self->carved_text;
    for (size_t i = 0; i < TABLET_MAX_CHARACTERS; i++) {
        letter *each = &self->letters[i];
        if (!same_text || !each->present || !self->carved[i].present || each->state == SET) {
            *each = self->carved[i];
        }
    }
    self->letters_text = self->carved_text;
}

static const char *const states[] = {"set", "falling", "sinking", "gone", "returning", NULL};

static const state_field letter_fields[] = {
    {"state", CHOICE(letter, state, states), WIRE, .key = true},
    ACTION_FIELDS(letter, 2),
    PLACE_FIELDS(letter),
    {"angle", REAL(letter, angle_rad, -20, 20), WIRE_LINEAR(0.005)},
    {"vx", REAL(letter, vx, -240, 240), SHOWN},
    {"vy", REAL(letter, vy, -180, 1000), SHOWN},
    {"spin", REAL(letter, spin_rad_s, -4, 4), SHOWN},
    {0},
};

static const state_field tablet_fields[] = {
    {"text", BITS(tablet, letters_text)},
    {"due", REAL(tablet, due_s, 0, 4)},
    {"random", RANDOM(tablet, random)},
    {0},
};

static const state_field track_fields[] = {
    {"known", FLAG(track, known)},
    {"x", REAL(track, at.x, -4096, 4096)},
    {"y", REAL(track, at.y, -4096, 4096)},
    {0},
};

const actor_kind tablet_kind = {
    .cast = {.name = "tablet",
             .state_name = "letters",
             .doc = "The stone whose letters fall.",
             .views = IN_404,
             .default_views = IN_404,
             .keys = KEYS,
             .size = sizeof(tablet_text),
             .defaults = &TABLET_DEFAULT_TEXT,
             .read = tablet_read,
             .write = tablet_write},
    .size = sizeof(tablet),
    .tables = {{"letters", .fields = letter_fields, ROWS(tablet, letters), SPARSE(letter)},
               {"tablet", .fields = tablet_fields}},
    .events = {&letter_fell},
    .notes_size = sizeof(track),
    .notes = track_fields,
    .inputs = TAKES(INPUT_POINTER),
    .start = tablet_start,
    .step = tablet_step,
    .input = tablet_input,
    .repair = tablet_repair,
};
