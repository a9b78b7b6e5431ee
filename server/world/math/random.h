/* A seeded generator (SplitMix64). Each actor has its own, so that adding an actor to a scene
 * changes nothing that the others draw. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Every state is a good one. C does not order the operands of an expression or an initialiser, so
 * draw once in each statement, or two compilers will disagree. */
typedef struct random_source {
    uint64_t state;
} random_source;

/* The generator that belongs to `name` in the world of `seed`. */
random_source random_seeded(uint64_t seed, const char *name);

static inline uint64_t random_bits(random_source *self) {
    self->state += 0x9e3779b97f4a7c15U;
    uint64_t mixed = self->state;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

/* Uniform on [0, 1). */
static inline double random_uniform(random_source *self) {
    return (double)(int64_t)(random_bits(self) >> 11) * 0x1p-53;
}

double random_between(random_source *self, double low, double high);

/* One of 0 to `count` - 1. */
int random_below(random_source *self, int count);

bool random_chance(random_source *self, double probability);

/* Standard normal. Always within +-8.6. */
double random_normal(random_source *self);
