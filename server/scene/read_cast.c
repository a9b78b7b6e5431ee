#include <float.h>
#include <string.h>

#include "authored/unicode.h"
#include "scene/format.h"

#define AT(owner, member) .offset = offsetof(owner, member)
#define RANGE(least, most, in) .min = (least), .max = (most), .unit = (in)

static const key_rule FIREFLIES_KEYS[] = {
    {"count", KEY_WHOLE, AT(cast_fireflies, count), RANGE(0, CAST_MAX_FIREFLIES, NULL),
     .doc = "How many."},
    {0},
};

/* The two numbers of `home` have different ranges, which its reader checks. */
static const key_rule CLOUD_KEYS[] = {
    {"home", KEY_NUMBERS, AT(cast_cloud, home), RANGE(-DBL_MAX, DBL_MAX, NULL), .size = 2,
     .absent = "[800, 300], or [330, 230] in the 404 view",
     .schema = "{'items':[{'type':'number','minimum':90,'maximum':1510},{'type':'number','minimum':"
               "55,'maximum':945}]}",
     .doc = "Where it starts on the stage."},
    {0},
};

static const key_rule TABLET_KEYS[] = {
    {"text", KEY_OTHER, .schema = "{'type':'string','default':'404 NOT FOUND'}",
     .doc = "Up to 34 whole characters of any script."},
    {"characters", KEY_OTHER, .absent = "its whole characters",
     .schema = "{'type':'array','maxItems':34,'items':{'type':'string','minLength':1}}",
     .doc = "The text, split into the pieces that fall."},
    {0},
};

static const key_rule ANGLER_KEYS[] = {
    {"mean_wait", KEY_NUMBER, AT(cast_angler, mean_wait_s), RANGE(0.1, 3600, "s"),
     .doc = "The mean wait for a bite."},
    {0},
};

static const key_rule NO_KEYS[] = {{0}};

const key_rule CAST_KEYS[] = {
    {"fireflies", KEY_OTHER, AT(scene_cast, fireflies), .keys = FIREFLIES_KEYS,
     .doc = "Lights that gather at a pointer."},
    {"cloud", KEY_OTHER, AT(scene_cast, cloud), .keys = CLOUD_KEYS,
     .doc = "The cloud that anyone can throw."},
    {"tablet", KEY_OTHER, AT(scene_cast, tablet), .keys = TABLET_KEYS,
     .doc = "404 view: the stone whose letters fall."},
    {"aircraft", KEY_OTHER, AT(scene_cast, aircraft), .keys = NO_KEYS,
     .doc = "404 view: jets and propeller planes."},
    {"jay", KEY_OTHER, AT(scene_cast, jay), .keys = NO_KEYS, .doc = "404 view: the jay."},
    {"angler", KEY_OTHER, AT(scene_cast, angler), .keys = ANGLER_KEYS,
     .doc = "404 view: the angler in a boat."},
    {"cat", KEY_OTHER, AT(scene_cast, cat), .keys = NO_KEYS, .doc = "404 view: the cat."},
    {"triathlete", KEY_OTHER, AT(scene_cast, triathlete), .keys = NO_KEYS,
     .doc = "404 view: the triathlete."},
    {"pet", KEY_OTHER, AT(scene_cast, pet), .keys = NO_KEYS,
     .doc = "404 view: the pet on the keystone. Needs the gate."},
    {"gate", KEY_OTHER, AT(scene_cast, gate), .keys = NO_KEYS,
     .doc = "404 view: the ring of stones that leads home."},
    {"rope", KEY_OTHER, AT(scene_cast, rope), .keys = NO_KEYS,
     .doc = "404 view: the rope. Needs the gate."},
    {"stick", KEY_OTHER, AT(scene_cast, stick), .keys = NO_KEYS,
     .doc = "404 view: the child with a stick. Needs the gate."},
    {0},
};

static const key_rule HOME_AXES[] = {
    {.type = KEY_NUMBER, .min = CLOUD_LEFT, .max = CLOUD_RIGHT},
    {.type = KEY_NUMBER, .min = CLOUD_TOP, .max = CLOUD_BOTTOM},
};

static const char *const GATE_CREW[] = {"pet", "rope", "stick"};

static void check_home(cast_cloud *cloud, const node *list) {
    if (!list || !cJSON_IsArray(list->value) || cJSON_GetArraySize(list->value) != 2) {
        return;
    }
    for (node item = node_first(list); item.value; node_advance(&item)) {
        double number;
        if (node_number(&item, &number) && number == cloud->home[item.index]) {
            key_read(&item, &HOME_AXES[item.index], &number);
        }
    }
}

static bool add_character(cast_tablet *tablet, const char *text, size_t length, const node *from) {
    if (length >= TABLET_CHARACTER_SIZE) {
        return node_mistake(from, "has a character of %zu bytes, and one may have at most %d",
                            length, TABLET_CHARACTER_SIZE - 1);
    }
    if (unicode_has_control(text, length)) {
        return node_mistake(from, KEY_ONE_LINE);
    }
    char *character = tablet->characters[tablet->character_count++];
    memcpy(character, text, length);
    character[length] = 0;
    return true;
}

static bool read_text(cast_tablet *tablet, const node *value) {
    static const key_rule NUMBER_AS_TEXT = {.type = KEY_TEXT, .size = TABLET_CHARACTER_SIZE};
    char digits[TABLET_CHARACTER_SIZE];
    const char *text = cJSON_GetStringValue(value->value);
    if (!text && !key_read(value, &NUMBER_AS_TEXT, digits)) {
        return false;
    }
    text = text ? text : digits;
    tablet->character_count = 0;
    size_t ends[TABLET_MAX_CHARACTERS];
    size_t count = unicode_split(text, ends, TABLET_MAX_CHARACTERS);
    for (size_t i = 0, start = 0; i < count && i < TABLET_MAX_CHARACTERS; start = ends[i++]) {
        if (!add_character(tablet, text + start, ends[i] - start, value)) {
            return false;
        }
    }
    return count <= TABLET_MAX_CHARACTERS ||
           node_mistake(value, "must be at most %d characters, not %zu", TABLET_MAX_CHARACTERS,
                        count);
}

static bool read_characters(cast_tablet *tablet, const node *list) {
    if (!cJSON_IsArray(list->value) || cJSON_GetArraySize(list->value) > TABLET_MAX_CHARACTERS) {
        return node_must_be(list, "a list of at most 34 characters");
    }
    tablet->character_count = 0;
    bool all = true;
    for (node item = node_first(list); item.value; node_advance(&item)) {
        const char *text = cJSON_GetStringValue(item.value);
        all &= text && *text ? add_character(tablet, text, strlen(text), &item)
                             : node_must_be(&item, "a character in double quotes");
    }
    return all;
}

/* `characters` is the canonical form's record of the split. It wins, since a later release may
 * know a later Unicode, but it must spell the text. */
static void read_tablet(cast_tablet *tablet, const keys_given *given) {
    const node *text = keys_find(given, "text"), *characters = keys_find(given, "characters");
    if (!characters) {
        if (text) {
            read_text(tablet, text);
        }
        return;
    }
    if (!read_characters(tablet, characters) || !text) {
        return;
    }
    char spelled[TABLET_TEXT_SIZE];
    cast_tablet_text(tablet, spelled);
    if (!cJSON_IsString(text->value) || strcmp(spelled, text->value->valuestring) != 0) {
        node_mistake(characters,
                     "does not spell \"text\"; leave it out, and the text is split for you");
    }
}

/* An actor is its settings, or true for its defaults, or false. */
static void read_actor(scene *into, const key_rule *rule, const node *member) {
    scene_cast *cast = &into->cast;
    void *settings = (char *)cast + rule->offset;
    bool *present = settings;
    *present = false;
    if (!member || (node_bool(member, present) && !*present)) {
        return;
    }
    if (into->view != VIEW_404 && settings != &cast->fireflies && settings != &cast->cloud) {
        node_mistake(member, "belongs to \"view\": \"404\"; a meadow may have fireflies and cloud");
    }
    if (*present) {
        return;
    }
    *present = true;
    keys_given given;
    keys_read(member, rule->keys, settings, &given);
    if (settings == &cast->cloud) {
        check_home(&cast->cloud, keys_find(&given, "home"));
    } else if (settings == &cast->tablet) {
        read_tablet(&cast->tablet, &given);
    }
}

static void check_crew(const keys_given *given) {
    for (size_t i = 0; i < sizeof GATE_CREW / sizeof *GATE_CREW; i++) {
        const node *member = keys_find(given, GATE_CREW[i]);
        bool wanted;
        if (member && (!node_bool(member, &wanted) || wanted)) {
            node_mistake(member, "needs the gate: add \"gate\": {} to the cast");
        }
    }
}

void cast_read(scene *into, const node *object) {
    into->cast = scene_default(into->view).cast;
    keys_given given;
    if (!object || !keys_read(object, CAST_KEYS, &into->cast, &given)) {
        return;
    }
    for (const key_rule *rule = CAST_KEYS; rule->name; rule++) {
        read_actor(into, rule, keys_find(&given, rule->name));
    }
    if (into->view == VIEW_404 && !into->cast.gate.present) {
        check_crew(&given);
    }
}
