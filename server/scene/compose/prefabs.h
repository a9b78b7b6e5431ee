/* `prefabs` and `use`: parts that are written once, in the scene or in the shipped kit. */
#pragma once

#include "authored/document.h"

/* Replaces each `use` in the top `nesting` levels of parts with what it stands for, and adds the
 * kit's rhythms that those need. False if some could not be, which has been reported. */
bool prefabs_expand(const json_node *root, size_t nesting);
