/* The tablet's letters come loose one by one, fall into the lake, and return when all have gone. */

#include "world/actors/lake/inscription.h"
#include "world/engine/action.h"
#include "world/engine/geography.h"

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
    letter letters[TABLET_MAX_CHARACTERS];
    letter carved[TABLET_MAX_CHARACTERS]; /* each as it stands on the stone */
    uint64_t carved_text, letters_text;   /* the hash of the text that each array belongs to */
    double due_s;                         /* until the next comes loose, or all return */
    random_source random;
} tablet;

/* Where a viewer's pointer was: a quick one crosses a letter between two samples. */
typedef struct track {
    bool known;
    place at;
} track;

static const event_type letter_fell = {"letter_fell",
                                       {{"vx", .quantum = 0.01}, {"vy", .quantum = 0.01}}};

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

static void fall(letter *self) {
    self->vy += GRAVITY * STEP_S;
    move(self);
    if (self->at.y >= lake.water) {
        self->at.y = lake.water;
        self->vx *= WATER_LEAVES;
        self->spin_rad_s *= WATER_LEAVES;
        self->vy = SINKING_SPEED;
        begin(self, SINKING, SINK_S);
    }
}

static void letter_step(letter *self, const letter *carved) {
    if (self->state == FALLING) {
        fall(self);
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

static void letters_step(void *state, environment *env) {
    tablet *self = state;
    bool any_set = false;
    bool any_moving = false;
    for (size_t i = 0; i < TABLET_MAX_CHARACTERS; i++) {
        letter *each = &self->letters[i];
        if (each->present) {
            letter_step(each, &self->carved[i]);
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

static void letters_input(void *state, const actor_input *given) {
    if (given->sent->type != INPUT_POINTER) {
        return;
    }
    track *last = given->notes;
    const pointer *hand = &given->from->pointer;
    pointer_phase phase = given->sent->pointer.phase;
    place to = {hand->x, hand->y};
    place from = last->known && phase == POINTER_MOVE ? last->at : to;
    *last = (track){phase == POINTER_MOVE || phase == POINTER_DOWN, to};

    bool near = distance_from_path(lake.tablet, from, to) < lake.tablet_width / 2 + KNOCKED_WITHIN;
    letter *struck = last->known && near && !hand->taken ? letter_in_path(state, from, to) : NULL;
    if (struck) {
        loosen(state, given->env, struck, hand->vx);
    }
}

static bool letters_start(void *state, const scene *from, random_source random) {
    tablet *self = state;
    inscription text;
    inscription_lay_out(&text, &from->cast.tablet, lake.tablet_width, lake.tablet_height);
    sine_cosine turn = trig_sincos(lake.tablet_angle_rad);
    for (size_t i = 0; i < text.count; i++) {
        const glyph *each = &text.glyphs[i];
        self->carved_text = random_seeded(self->carved_text, each->text).state;
        if (!each->blank) {
            place at = {lake.tablet.x + each->x * turn.cos - each->y * turn.sin,
                        lake.tablet.y + each->x * turn.sin + each->y * turn.cos};
            self->carved[i] =
                (letter){.present = true, .at = at, .angle_rad = lake.tablet_angle_rad};
            self->letters[i] = self->carved[i];
        }
    }
    self->letters_text = self->carved_text;
    self->random = random;
    self->due_s = LOOSENS_S[1];
    return from->cast.tablet.present;
}

/* A new text starts whole. */
static void letters_repair(void *state, const environment *env) {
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

const actor_kind letters_kind = {
    .name = "letters",
    .size = sizeof(tablet),
    .tables = {{"letters", .fields = letter_fields, ROWS(tablet, letters), SPARSE(letter)},
               {"tablet", .fields = tablet_fields}},
    .events = {&letter_fell},
    .notes_size = sizeof(track),
    .notes = track_fields,
    .start = letters_start,
    .step = letters_step,
    .input = letters_input,
    .repair = letters_repair,
};
