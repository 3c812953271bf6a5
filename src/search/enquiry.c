#include "search/enquiry.h"

#include "corpus/anchor.h"

void enquiry_trace(struct search *search, struct seed *seed, struct path *path)
{
    const struct window window = corpus_draw_window(&search->corpus, seed);
    state_run(search->state, &seed->input, random_next(&search->state->random), window, path);
    uint32_t seen = 0, chosen = NO_BRANCH;
    ARRAY_EACH(branch, path->trace.covered)
        if (changed_code_site(&search->subject->change, *branch) &&
            random_below(&search->state->random, ++seen) == 0)
            chosen = *branch;
    const uint32_t anchor = seen ? anchor_of(&path->trace, chosen) : NO_ANCHOR;
    if (anchor != NO_ANCHOR)
        seed->anchor = anchor;
}

void enquiry_begin(struct enquiry *enquiry)
{
    map_clear(&enquiry->uses);
    enquiry->open.count = 0;
    for (uint32_t i = 0; i < path_length(&enquiry->derived); i++)
        ARRAY_PUSH(enquiry->open, i);
}

static uint32_t draw(struct enquiry *enquiry)
{
    uint32_t *open = enquiry->open.items;
    uint32_t *drawn = &open[random_below(&enquiry->state->random, enquiry->open.count)];
    const uint32_t candidate = *drawn;
    *drawn = open[--enquiry->open.count];
    return candidate;
}

static enum verdict ask(struct enquiry *enquiry, uint32_t candidate, enum solving solving)
{
    const struct negation negation = {&enquiry->derived, candidate, .solving = solving};
    return negation_solve(enquiry->state, &negation, &enquiry->solution);
}

static bool solve(struct enquiry *enquiry, uint32_t candidate)
{
    const uint32_t key = path_branch(&enquiry->derived, candidate);
    if (*map_insert(&enquiry->uses, key) >= QUESTIONS_A_KEY ||
        negation_is_ruled_out(enquiry->state, &enquiry->derived, candidate))
        return false;
    ++*map_insert(&enquiry->uses, key);
    if (!backoff_is_due(++*map_insert(&enquiry->misses, key), QUESTIONS_A_DOUBLING))
        return false;
    enum verdict verdict = ask(enquiry, candidate, SOLVING_QUICK);
    if (verdict == VERDICT_UNKNOWN && backoff_is_due(++*map_insert(&enquiry->unknowns, key), 1))
        verdict = ask(enquiry, candidate, SOLVING_FIRM);
    if (verdict == VERDICT_SAT)
        *map_insert(&enquiry->misses, key) = 0;
    return verdict == VERDICT_SAT;
}

bool enquiry_propose(struct enquiry *enquiry, struct proposal *proposal)
{
    while (enquiry->open.count) {
        if (solve(enquiry, draw(enquiry)) &&
            stage_propose_new(enquiry->state, &enquiry->solution, enquiry->derived.trace.window,
                              proposal)) {
            proposal->tests_change = true;
            return true;
        }
    }
    return false;
}

void enquiry_free(struct enquiry *enquiry)
{
    path_free(&enquiry->derived);
    ARRAY_FREE(enquiry->open);
    map_free(&enquiry->uses);
    map_free(&enquiry->misses);
    map_free(&enquiry->unknowns);
    ARRAY_FREE(enquiry->solution);
}
