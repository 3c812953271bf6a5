/* Contexts are the costly features, so a candidate waits in the queue under the best score that
 * they could give it, and they are worked out only if it comes to the top. Candidates that the
 * solver rules out at sight never enter the queue. Those of them that outrank the one that is run
 * would have been tried first, and so count as failures all the same. */
#include "rank/ranking.h"

#include "rank/tuning.h"

#include "concolic/negation.h"

/* A key is a score, a candidate, and a last bit that is set while the score is only a bound. */
enum { KEY_IS_BOUND = 1 };

/* Each context feature implies the one before it, so they add one of only five sums. */
static void find_context_range(struct ranking *ranking)
{
    feature_set set = 0;
    ranking->context_best = ranking->context_worst = 0;
    for (int32_t feature = FEATURE_context_2_seen; feature <= FEATURE_context_5_seen; feature++) {
        set |= (feature_set)1 << feature;
        ranking->context_best = MAX(ranking->context_best, score_of(&ranking->scorer, set));
        ranking->context_worst = MIN(ranking->context_worst, score_of(&ranking->scorer, set));
    }
}

void ranking_init(struct ranking *ranking, struct state *state, const struct heuristic *heuristic)
{
    *ranking = (struct ranking){.state = state, .failure_limit = heuristic->failure_limit};
    features_init(&ranking->features, state);
    score_init(&ranking->scorer, heuristic);
    features_want(&ranking->features, ranking->scorer.weighted);
    find_context_range(ranking);
}

void ranking_free(struct ranking *ranking)
{
    features_free(&ranking->features);
    ARRAY_FREE(ranking->queue);
    ARRAY_FREE(ranking->hopeless);
}

static uint64_t make_key(int32_t score, uint32_t candidate)
{
    return heap_key((uint32_t)score ^ UINT32_C(0x80000000), candidate << 1);
}

static uint32_t key_candidate(uint64_t key)
{
    return (uint32_t)key >> 1;
}

static int32_t score_without_context(const struct ranking *ranking, uint32_t candidate)
{
    return score_of(&ranking->scorer, ranking->features.sets.items[candidate]);
}

static uint64_t first_key(const struct ranking *ranking, uint32_t candidate)
{
    const int32_t score = score_without_context(ranking, candidate);
    const bool context_matters =
        ranking->scorer.weighted & CONTEXT_FEATURES &&
        ranking->features.sets.items[candidate] & FEATURE_BIT(context_1_seen);
    return context_matters ? make_key(score + ranking->context_best, candidate) | KEY_IS_BOUND
                           : make_key(score, candidate);
}

static uint64_t exact_key(struct ranking *ranking, uint32_t candidate)
{
    const feature_set context = features_of_context(&ranking->features, candidate);
    return make_key(score_without_context(ranking, candidate) + score_of(&ranking->scorer, context),
                    candidate);
}

static bool is_dropped(const struct ranking *ranking, uint32_t candidate)
{
    const struct branch_record *record =
        &ranking->state->records[path_branch(ranking->path, candidate)];
    return ranking->failure_limit &&
           record->failures - record->failures_at_reset >= ranking->failure_limit;
}

void ranking_survey(struct ranking *ranking, const struct path *path, struct arrival arrival)
{
    ranking->path = path;
    features_survey(&ranking->features, path, arrival);
    ranking->queue.count = ranking->hopeless.count = 0;
    for (uint32_t i = 0; i < path_length(path); i++) {
        if (is_dropped(ranking, i))
            continue;
        if (negation_is_hopeless(ranking->state, path, i))
            ARRAY_PUSH(ranking->hopeless, first_key(ranking, i));
        else
            ARRAY_PUSH(ranking->queue, first_key(ranking, i));
    }
    heap_build(&ranking->queue);
}

static bool outranks(struct ranking *ranking, uint64_t key, uint64_t rival)
{
    if (key < rival || !(key & KEY_IS_BOUND))
        return key > rival;
    const uint32_t candidate = key_candidate(key);
    const int32_t worst = score_without_context(ranking, candidate) + ranking->context_worst;
    return make_key(worst, candidate) > rival || exact_key(ranking, candidate) > rival;
}

static void count_failures_above(struct ranking *ranking, uint64_t rival)
{
    size_t kept = 0;
    ARRAY_EACH(key, ranking->hopeless) {
        const uint32_t candidate = key_candidate(*key);
        if (!outranks(ranking, *key, rival))
            ranking->hopeless.items[kept++] = *key;
        else if (!is_dropped(ranking, candidate))
            state_add_failure(ranking->state, path_branch(ranking->path, candidate));
    }
    ranking->hopeless.count = kept;
}

/* In a long loop every context has been seen, and to pop each candidate costs more than this. */
static void sharpen_keys(struct ranking *ranking, uint64_t least)
{
    ARRAY_EACH(key, ranking->queue)
        if (*key & KEY_IS_BOUND && *key > least)
            *key = exact_key(ranking, key_candidate(*key));
    heap_build(&ranking->queue);
}

uint32_t ranking_next(struct ranking *ranking)
{
    uint64_t best = 0;
    for (uint32_t put_back = 0; ranking->queue.count;) {
        const uint64_t key = heap_pop(&ranking->queue);
        const uint32_t candidate = key_candidate(key);
        if (is_dropped(ranking, candidate))
            continue;
        ranking->chosen = key & KEY_IS_BOUND ? exact_key(ranking, candidate) : key;
        if (!ranking->queue.count || ranking->chosen > ranking->queue.items[0])
            return candidate;
        heap_push(&ranking->queue, ranking->chosen);
        best = MAX(best, ranking->chosen);
        if (++put_back == MOST_PUT_BACK)
            sharpen_keys(ranking, best);
    }
    count_failures_above(ranking, 0);
    return NO_CANDIDATE;
}

void ranking_add_negation(struct ranking *ranking)
{
    count_failures_above(ranking, ranking->chosen);
    features_add_negation(&ranking->features, key_candidate(ranking->chosen));
}

void ranking_reset_failures(struct ranking *ranking)
{
    struct state *state = ranking->state;
    for (size_t branch = 0; branch < path_branch_limit(state->program); branch++)
        state->records[branch].failures_at_reset = state->records[branch].failures;
}
