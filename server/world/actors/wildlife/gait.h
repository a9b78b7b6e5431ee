/* The cat's legs, as a function of where its trunk is. The browser has a twin of this. */
#pragma once

#include "world/actors/lake/geography.h"

enum { GAIT_LEGS = 4, GAIT_BONE = 22, GAIT_STRIDE = 52, GAIT_HALF_TRUNK = 22 };

typedef struct leg {
    place root; /* a hip or a shoulder */
    place knee, foot;
} leg;

/* Near hind, near fore, far hind, far fore: `index` quarter cycles behind the first. `trunk` is
 * midway between hips and shoulders, and `facing` is 1 or -1. All four feet are down wherever its
 * x is a multiple of a quarter stride. */
leg gait_leg(const geography *land, place trunk, double tilt_rad, int facing, int index);
