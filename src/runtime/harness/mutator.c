#include "runtime/harness/mutator.h"

#include "runtime/harness/harness.h"
#include "runtime/kernel.h"
#include "runtime/server.h"

#include "runtime/sanitizers.h"
#include <stdlib.h>

EXPORT __attribute__((weak)) size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room,
                                                            unsigned seed);
EXPORT __attribute__((weak)) size_t LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_size,
                                                              const uint8_t *other,
                                                              size_t other_size, uint8_t *child,
                                                              size_t room, unsigned seed);

enum { CROSSOVER_SHARE = 4 }; /* One mutant in so many, if the harness can do both. */

bool mutator_exists(void)
{
    return LLVMFuzzerCustomMutator || LLVMFuzzerCustomCrossOver;
}

/* `mutant` is a block of the heap, so that a sanitizer sees a step past its end. */
static size_t mutate(const uint8_t *inputs, const struct batch_run *run, uint8_t *mutant,
                     uint32_t seed)
{
    const size_t room = runtime.order.mutant_room;
    sanitizers_initialise(mutant, room);
    sanitizers_initialise_arguments(7);
    if (LLVMFuzzerCustomCrossOver && (!LLVMFuzzerCustomMutator || seed % CROSSOVER_SHARE == 0))
        return LLVMFuzzerCustomCrossOver(inputs + run[0].offset, run[0].size,
                                         inputs + run[1].offset, run[1].size, mutant, room, seed);
    bytes_copy(mutant, inputs + run->offset, run->size);
    return LLVMFuzzerCustomMutator(mutant, run->size, room, seed);
}

void mutator_serve(struct channel *channel)
{
    uint8_t *mutant = malloc(runtime.order.mutant_room);
    if (!mutant || !mutator_exists())
        kernel_exit(0);
    for (uint32_t i = 0; i + 1 < runtime.order.batch_size; i += 2) {
        struct batch_run *run = &channel->batch[i];
        const uint32_t seed =
            (uint32_t)((runtime.order.random_seed + i) * 0x9e3779b97f4a7c15 >> 32);
        const size_t size = mutate(channel->input, run, mutant, seed);
        run->size = (uint32_t)MIN(size, runtime.order.mutant_room);
        bytes_copy(channel->input + run->offset, mutant, run->size);
        counters_collect(channel->counters, runtime.branch_count, channel->batch_hits);
        channel->tally.batch_done++;
    }
    free(mutant);
}

/* Custom mutators call this for the usual edits, which the engine makes. Elsewhere it does nothing.
 */
HARNESS(size_t, LLVMFuzzerMutate, (uint8_t * data, size_t size, size_t room))
{
    if (!runtime.order.mutant_room || size > MAX_INPUT_SIZE)
        return MIN(size, room);
    struct mutation *mutation = &runtime.channel->mutation;
    mutation->size = (uint32_t)size;
    mutation->room = (uint32_t)MIN(room, MAX_INPUT_SIZE);
    bytes_copy(mutation->bytes, data, size);
    server_pause(REPLY_MUTATE);
    size = MIN(mutation->size, room);
    bytes_copy(data, mutation->bytes, size);
    sanitizers_initialise(data, size);
    return size;
}
