/* Flags given another way: as MEADOW_* variables, or as the keys of a configuration file. A flag on
 * the command line wins over a variable, and a variable over the file. */
#pragma once

#include <stdbool.h>

#include "authored/options.h"

/* Sets the options that are not yet given. Returns false, having printed why, on a bad value. */
bool config_read_environment(command_line *line);

/* Likewise, printing all of the file's mistakes. The options' texts are added to `owned`, for the
 * caller to free after their last use. */
bool config_read_file(command_line *line, const char *path, text_list *owned);
