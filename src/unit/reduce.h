/* Makes a sequence short and readable: fewer calls, shorter and printable text, small numbers. */
#pragma once

#include "unit/rig.h"

/* Whether the rig's latest run is still what is wanted. */
typedef bool run_property(const struct rig *rig, const void *context);

/* It does what the rig has time for. */
void reduce(struct rig *rig, enum rig_manner manner, byte_array *bytes, run_property *holds,
            const void *context);
