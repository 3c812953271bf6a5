/* What a test could assert after a call, for the transcript. */
#pragma once

#include "arguments.h"

/* The first few members that are not zero. */
void unit_observe_members(const struct unit_objects *objects, int32_t number);

/* Notes what the library may write to, and then tells of what it has. */
void unit_observe_loans(struct unit_loans *loans, bool tells);
