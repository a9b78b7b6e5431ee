/* How many frames an idle viewer gets in one write. The kernel's cost for a write hardly depends
 * on its size, so fewer writes are the only way to carry more viewers. */
#pragma once

typedef struct pacer {
    unsigned setting; /* 1, 2, 4, 8 or GATEWAY_PACE_AUTO */
    unsigned pace;
    unsigned calm_samples;
} pacer;

/* Parts of the time since the last sample, each from 0 to 1. */
typedef struct load_sample {
    double busy;    /* not waiting for events */
    double writing; /* in the fan-out; a part of `busy` */
} load_sample;

enum { PACER_SAMPLE_MS = 500 };

pacer pacer_make(unsigned setting);
void pacer_observe(pacer *self, load_sample load);

/* The pace for a room of `rate` frames a second, at which no frame waits over 350 ms. */
unsigned pacer_pace_at(const pacer *self, unsigned rate);
