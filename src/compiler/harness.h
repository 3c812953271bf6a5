/* Adapts harnesses that were written for other tools. */
#pragma once

#include "compiler/bodies.h"
#include "compiler/emitter.h"

/* If the module defines LLVMFuzzerTestOneInput, gives it a main that any other main overrides. */
void harness_add_main(LLVMModuleRef module);

/* libc has counted the arguments before a run leaves some out. So main asks the runtime. */
void harness_vary_argument_count(struct emitter *emitter, const bodies_array *all);

/* In a task of Test-Comp or SV-COMP the error is a call of reach_error, and abort() before that
 * only drops the run. This sends such calls to the runtime, which tells the two apart. */
void harness_redirect_aborts(LLVMModuleRef module);
