/* `extends` and `without`: a scene that starts from a shipped one, or from another file. */
#pragma once

#include "authored/folder.h"

/* Merges into `root` all that it extends, and removes both keys. Each other file is read by
 * `rules`, and may have `max_bytes`. False if one could not be read, which has been reported. */
bool extends_apply(const json_node *root, folder *files, const lenient_json_rules *rules,
                   size_t max_bytes);
