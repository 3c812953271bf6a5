/* A context is found by looking back along the trace, and only its hash is kept. */
#include "rank/context.h"

#include "base/hash.h"

struct contexts context_of(const struct program *program, const struct path *path,
                           uint32_t candidate)
{
    const uint32_t branch = path_branch(path, candidate);
    const bool is_hidden = branch >= program->branch_count;
    const size_t end = MIN(path_condition(path, candidate)->position, path->trace.path.count);
    const size_t start = end - MIN(end, MAX_LOOK_BACK);
    struct contexts contexts = {.hashes = {hash_combine(0, branch)}};
    size_t k = 1;
    for (size_t i = end; i > start && k < MAX_CONTEXT; i--) {
        const uint32_t earlier = path->trace.path.items[i - 1];
        if (is_hidden || !dominators_test(&program->dominators, earlier, branch)) {
            contexts.hashes[k] = hash_combine(contexts.hashes[k - 1], earlier);
            k++;
        }
    }
    for (; k < MAX_CONTEXT; k++)
        contexts.hashes[k] = hash_combine(contexts.hashes[k - 1], UINT32_MAX);
    return contexts;
}
