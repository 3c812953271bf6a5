/* Parts a sequence into those of its calls that belong together. */
#pragma once

#include "unit/rig.h"

/* Calls do if they share an object, or are of one function. `script` is the sequence's own. */
void split_sequence(sequence_array *parts, const byte_array *bytes, const struct script *script);
