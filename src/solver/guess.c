/* The order also favours models that change little: one byte, then the bytes of the goal, and only
 * then any byte of the slice. */
#include "solver/guess.h"

#include "solver/descent.h"
#include "solver/invert.h"
#include "solver/lengths.h"

enum { EARLY_ATTEMPTS = 2, ALL_ATTEMPTS = 12, FEW_VARIABLES = 2 };

static bool vary_each_byte(struct guesser *guesser, struct slice *slice)
{
    slice_restart(slice);
    return enumerate_each_byte(&guesser->enumerator, slice);
}

static bool invert(struct guesser *guesser, struct slice *slice, uint32_t first, uint32_t end)
{
    for (uint32_t attempt = first; attempt < end && slice->fuel > 0; attempt++) {
        slice_restart(slice);
        if (invert_repair(slice, &guesser->bounds, attempt))
            return true;
    }
    return false;
}

static enum verdict vary_together(struct guesser *guesser, struct slice *slice, size_t count)
{
    slice_restart(slice);
    return enumerate_together(&guesser->enumerator, slice, count);
}

static enum verdict guess(struct guesser *guesser, struct slice *slice)
{
    if (!slice_evaluate(slice))
        return VERDICT_SAT;
    if (!bounds_compute(slice, &guesser->bounds))
        return VERDICT_UNSAT;
    const bool is_small = slice->variables.count <= FEW_VARIABLES;
    if ((is_small && vary_each_byte(guesser, slice)) || invert(guesser, slice, 0, EARLY_ATTEMPTS) ||
        (!is_small && vary_each_byte(guesser, slice)) || descent_search(slice))
        return VERDICT_SAT;

    enum verdict verdict = vary_together(guesser, slice, slice->goal_variables);
    if (verdict == VERDICT_UNKNOWN && slice->goal_variables < slice->variables.count)
        verdict = vary_together(guesser, slice, slice->variables.count);
    if (verdict == VERDICT_UNKNOWN && invert(guesser, slice, EARLY_ATTEMPTS, ALL_ATTEMPTS))
        return VERDICT_SAT;
    return verdict;
}

/* What is impossible at about the present lengths may be possible at others. */
enum verdict guess_slice(struct guesser *guesser, struct slice *slice)
{
    struct pins pins;
    if (lengths_pin(slice, &pins)) {
        const int64_t spared = slice->fuel / 2;
        slice->fuel -= spared;
        const enum verdict verdict = guess(guesser, slice);
        slice->fuel += spared;
        lengths_unpin(slice, &pins);
        if (verdict == VERDICT_SAT)
            return verdict;
    }
    return guess(guesser, slice);
}

void guess_free(struct guesser *guesser)
{
    ARRAY_FREE(guesser->bounds);
    enumerate_free(&guesser->enumerator);
}
