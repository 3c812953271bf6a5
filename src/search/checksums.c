/* A forced run says which value it found, and which it wanted. So a field is known by its value,
 * and the checksum may be any function, even a library's. */
#include "search/checksums.h"

#include "search/tuning.h"

struct repair {
    struct checksums *checksums;
    struct state *state;
    struct input *input;
    uint32_t runs_left;
};

static void announce(const struct checksums *checksums, const struct state *state)
{
    state->runner.know_checksums(state->runner.context, &checksums->known);
}

static void dismiss(struct checksums *checksums, const struct state *state, uint32_t index)
{
    struct checksum_list *known = &checksums->known;
    map_add(&checksums->dismissed, known->items[index].site);
    known->items[index] = known->items[--known->count];
    checksums->credits[index] = checksums->credits[known->count];
    announce(checksums, state);
}

void checksums_witness(struct checksums *checksums, struct state *state, const struct trace *trace)
{
    struct checksum_list *known = &checksums->known;
    for (const struct checksum *seen = trace->checksums.items;
         seen < trace->checksums.items + trace->checksums.count; seen++) {
        uint32_t index = 0;
        while (index < known->count && known->items[index].site != seen->site)
            index++;
        if (seen->has_repeated)
            map_add(&checksums->dismissed, seen->site);
        if (index < known->count && seen->has_repeated)
            dismiss(checksums, state, index);
        if (index < known->count || index == MAX_CHECKSUMS || !seen->has_held ||
            seen->size - 1u >= sizeof(uint64_t) || map_find(&checksums->dismissed, seen->site))
            continue;
        checksums->credits[known->count] = CHECKSUM_CREDIT;
        known->items[known->count++] = *seen;
        announce(checksums, state);
    }
}

static bool run(struct repair *repair)
{
    if (!repair->runs_left)
        return false;
    repair->runs_left--;
    state_run_batch(repair->state, &repair->checksums->batch);
    return repair->checksums->batch.runs.count;
}

static bool holds(const struct fast_batch *batch, size_t turn)
{
    return turn < batch->verifications.count &&
           batch->verifications.items[turn].stored == batch->verifications.items[turn].computed;
}

static void spell(uint8_t *bytes, uint64_t value, const struct checksum *checksum)
{
    for (uint32_t i = 0; i < checksum->size; i++)
        bytes[checksum->is_big_endian ? checksum->size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* Tries each place that has the stored value, until the verification of this turn holds. */
static bool rewrite_field(struct repair *repair, size_t turn, struct verification wrong)
{
    const struct checksum *checksum = &repair->checksums->known.items[wrong.index];
    const size_t size = checksum->size;
    uint8_t stored[sizeof(uint64_t)], computed[sizeof(uint64_t)];
    spell(stored, wrong.stored, checksum);
    spell(computed, wrong.computed, checksum);
    LAYOUT_EACH(source, repair->state->layout) {
        const size_t length = input_length(repair->input, source);
        uint8_t *bytes = input_open(repair->input, source, length);
        const bool may_have_nul = source->length_size || source->kind == SOURCE_VARIABLES;
        for (uint8_t *at = bytes;
             (may_have_nul || !memchr(computed, 0, size)) && repair->runs_left &&
             (at = memmem(at, (size_t)(bytes + length - at), stored, size));
             at++) {
            memcpy(at, computed, size);
            if (run(repair) && holds(&repair->checksums->batch, turn))
                return true;
            memcpy(at, stored, size);
        }
    }
    return false;
}

/* One that covers another's field is repaired again after it. */
bool checksums_repair(struct checksums *checksums, struct state *state, struct input *input,
                      uint64_t random_seed)
{
    struct repair repair = {checksums, state, input, MOST_REPAIR_RUNS};
    struct fast_batch *batch = &checksums->batch;
    batch->inputs = input;
    batch->count = 1;
    batch->random_seed = random_seed;
    batch->forced = checksums->known;
    if (!run(&repair))
        return false;
    while (batch->runs.items[0].was_forced) {
        size_t turn = 0;
        while (holds(batch, turn))
            turn++;
        if (turn == batch->verifications.count ||
            batch->verifications.items[turn].index >= checksums->known.count)
            return false;
        const struct verification wrong = batch->verifications.items[turn];
        int32_t *credit = &checksums->credits[wrong.index];
        const bool is_rewritten = rewrite_field(&repair, turn, wrong);
        *credit = MIN(*credit + (is_rewritten ? 2 : -1), CHECKSUM_CREDIT);
        if (!*credit)
            dismiss(checksums, state, wrong.index);
        if (!is_rewritten)
            return false;
    }
    return true;
}

void checksums_free(struct checksums *checksums)
{
    map_free(&checksums->dismissed);
    fast_batch_free(&checksums->batch);
}
