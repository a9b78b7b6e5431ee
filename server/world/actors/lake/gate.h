/* The ring of stones and its rift, which stirs when a viewer points at it. */
#pragma once

#include "world/actors/lake/geography.h"
#include "world/engine/environment.h"

typedef enum gate_mode { GATE_IDLE, GATE_HOT, GATE_ENTERED } gate_mode;

typedef struct gate {
    const geography *lake;
    gate_mode mode;
    double rate_deg_s;
    double heat; /* 0 to 1 */
    double inflow;
    double wheel_rad, sink_rad; /* the sums of rate and inflow, geared down, for the rift's motes */
    int attending;              /* viewers who point at the opening or have it focused */
    int entered_steps;          /* still to go */
} gate;

extern const actor_kind gate_kind;

/* How fast the rift turns at `radius` from its centre. */
double gate_orbit_rad_s(const gate *self, double radius);
