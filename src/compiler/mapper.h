/* Writes a module's branch map. */
#pragma once

#include "base/file.h"
#include "compiler/sites.h"

/* Where a module's code comes from. */
struct provenance {
    uint64_t hash;
    const byte_array *preprocessed;
    const string_array *files;
};

/* Numbers the decisions of `functions` into `sites`, and describes them in `map`. The module must
 * be as the front end left it. */
void mapper_run(LLVMModuleRef module, const value_array *functions,
                const struct provenance *provenance, struct sites *sites, byte_array *map);
