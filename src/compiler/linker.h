/* Links a program or a library with the runtime. */
#pragma once

#include "compiler/job.h"

/* Every source among the arguments must have been replaced by its object. Gives an exit status. */
int linker_run(struct job *job);
