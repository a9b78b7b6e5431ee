#include "world/math/random.h"

#include <math.h>

#include "world/math/trig.h"

random_source random_seeded(uint64_t seed, const char *name) {
    random_source source = {seed};
    for (const char *letter = name; *letter; letter++) {
        source.state = random_bits(&source) ^ (unsigned char)*letter;
    }
    return (random_source){random_bits(&source)};
}

double random_between(random_source *self, double low, double high) {
    return low + (high - low) * random_uniform(self);
}

int random_below(random_source *self, int count) {
    return (int)(random_uniform(self) * count);
}

bool random_chance(random_source *self, double probability) {
    return random_uniform(self) < probability;
}

/* Box and Muller's transform. Its second value is let go, so that the state stays one word. */
double random_normal(random_source *self) {
    double radius = sqrt(-2 * trig_log(1 - random_uniform(self)));
    return radius * trig_cos(TAU * random_uniform(self));
}
