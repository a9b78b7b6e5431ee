/* Seeded choices for property tests (SplitMix64). */
#pragma once

#include <stdint.h>

typedef struct dice {
    uint64_t state; /* starts as the seed */
} dice;

/* From 0 to `sides` - 1. */
static inline uint64_t dice_roll(dice *self, uint64_t sides) {
    uint64_t bits = self->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (bits ^ bits >> 31) % sides;
}
