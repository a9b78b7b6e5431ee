#include "gateway/viewers/pacer.h"

#include <stdbool.h>

#include "gateway/config/settings.h"

enum { MOST_PACE = 8, MOST_DELAY_MS = 350, CALM_MS = 3000 };

/* The pace rises only under load, when a batch also waits for its turn to be written. */
enum { WRITING_MS = 50 };

/* The gap between these two keeps the pace from swinging. */
static const double OVERLOADED = 0.8;
static const double COMFORTABLE = 0.65;

/* With less writing than this the load is something else, such as one peer's flood. Pacing would
 * delay everyone and save nothing. */
static const double WORTH_SAVING = 0.15;
static const double NEGLIGIBLE = 0.05;

pacer pacer_make(unsigned setting) {
    return (pacer){.setting = setting, .pace = setting == GATEWAY_PACE_AUTO ? 1 : setting};
}

void pacer_observe(pacer *self, load_sample load) {
    if (self->setting != GATEWAY_PACE_AUTO) {
        return;
    }
    if (load.busy > OVERLOADED && load.writing > WORTH_SAVING && self->pace < MOST_PACE) {
        self->pace *= 2;
    }

    /* Half the pace is at most twice the writing. */
    bool has_room = load.busy + load.writing < COMFORTABLE || load.writing < NEGLIGIBLE;
    self->calm_samples = has_room && self->pace > 1 ? self->calm_samples + 1 : 0;
    if (self->calm_samples * PACER_SAMPLE_MS >= CALM_MS) {
        self->pace /= 2;
        self->calm_samples = 0;
    }
}

unsigned pacer_pace_at(const pacer *self, unsigned rate) {
    unsigned pace = self->pace;
    if (self->setting == GATEWAY_PACE_AUTO) {
        unsigned most = 1 + (MOST_DELAY_MS - WRITING_MS) * rate / 1000;
        return pace < most ? pace : most;
    }
    while ((pace - 1) * 1000 > MOST_DELAY_MS * rate) {
        pace /= 2;
    }
    return pace;
}
