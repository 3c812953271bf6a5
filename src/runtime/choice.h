/* Fixes a value that the input picks from a table: the target of a call, or an automaton's state.
 *
 * That is a switch in all but name, and the search should try each outcome once. A concretisation
 * would only let it ask for "any other". So the table's values are halved until one is left, each
 * time with a hidden branch of its own: an outcome that never came lies behind a branch that was
 * never taken. */
#pragma once

#include "runtime/term.h"

/* Goes on with the value of a symbolic `term`. It is concretised unless it is one of a few entries.
 */
__attribute__((visibility("hidden"))) uint64_t choice_fix(uint32_t site, struct term term);
