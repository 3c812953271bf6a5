/* Finds out what the confinement refuses the program, which may be why it goes wrong. */
#pragma once

#include "protocol/refusal.h"
#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

/* From now on, `latest` gets each call that is refused. This traps calls, which ends a program that
 * this one starts if it makes one. So it is for a run whose outcome does not count. */
void refusal_watch(struct refusal *latest);

#pragma GCC visibility pop
