/* Writes a module's branch map. */
#pragma once

#include "base/file.h"
#include "compiler/sites.h"

/* Numbers the decisions of `functions` into `sites`, and describes them in `map`. The module must
 * be as the front end left it; `hash` identifies its code, which comes from `files`. */
void mapper_run(LLVMModuleRef module, const value_array *functions, uint64_t hash,
                const string_array *files, struct sites *sites, byte_array *map);
