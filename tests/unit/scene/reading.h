/* Reads scenes from a test's text, in which ' stands for ". The caller frees what these return. */
#pragma once

#include "scene/scene.h"

/* These two fail the test if the scene has a mistake. */
scene scene_of(const char *text);
buffer canonical_of(const char *text);

/* The mistakes and warnings, as printed for a file named "s". NULL means the default limits. */
buffer report_on(const char *text, const scene_limits *limits);

/* Fails unless the report is one line that holds `expected`. */
void expect_report(const char *text, const char *expected);
