/* A libFuzzer harness, run on one batch of inputs after another. Nothing is restored in between. */
#pragma once

#include "runtime/rescue.h"

/* The process ends with the first run that neither ends well nor is abandoned, and leaves that in
 * the tally and the counters as any run would. */
__attribute__((visibility("hidden"))) _Noreturn void batch_serve(batch_call *call);
