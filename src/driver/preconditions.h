/* A call that breaks what the library asserts of its caller is misuse, and no crash.
 *
 * Such an assertion is one in the called function itself, or one that only asks whether something
 * is set. Any other fails as it always does. */
#pragma once

#include "table.h"

/* Makes the call. False if it was cut short so. */
bool unit_call_if_allowed(const struct unit_function *function, union unit_value *values);
