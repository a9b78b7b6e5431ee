#include "world/engine/rhythm.h"

#include <string.h>

#include "protocol/message.h"
#include "world/math/trig.h"

const state_field rhythm_fields[] = {
    {"phase", REAL(rhythm, phase_rad, 0, TAU), WIRE_ANGLE(20, PREDICT_LINEAR)},
    {"shift", REAL(rhythm, included_shift_rad, 0, TAU)},
    {0},
};

rhythm rhythm_start(const scene_rhythm *from) {
    rhythm self = {.shift_rad = trig_wrap(from->phase_rad),
                   .step_rad = TAU * (1.0 / STEPS_PER_SECOND) / from->period_s};
    memcpy(self.name, from->name, sizeof self.name);
    self.phase_rad = self.included_shift_rad = self.shift_rad;
    if (from->wavelength > 0) {
        /* Scaled first, so that no direction is too short or too long to square. */
        const double *toward = from->direction;
        double scale = fmax(fabs(toward[0]), fmax(fabs(toward[1]), fabs(toward[2])));
        double x = toward[0] / scale;
        double y = toward[1] / scale;
        double length = trig_length(trig_length(x, y), toward[2] / scale);
        self.lag_x = TAU / from->wavelength * x / length;
        self.lag_y = TAU / from->wavelength * y / length;
    }
    return self;
}

void rhythm_step(rhythm *self) {
    self->phase_rad = trig_wrap(self->phase_rad + self->step_rad);
}

double rhythm_at(const rhythm *self, double x_m, double y_m) {
    return trig_sin(self->phase_rad - self->lag_x * x_m - self->lag_y * y_m);
}

void rhythm_repair(rhythm *self) {
    self->phase_rad = trig_wrap(self->phase_rad + (self->shift_rad - self->included_shift_rad));
    self->included_shift_rad = self->shift_rad;
}
