/* Each dynamic feature is one small predicate, and the table in feature_table.h gathers them into
 * bit sets. A path has far fewer distinct branches than candidates, so what depends on the branch
 * alone is worked out once for each. */
#include "rank/features.h"

#include "rank/tuning.h"

#include "base/heap.h"
#include "rank/context.h"

/* Of a position */

static bool is_path_front(const struct features *features, uint32_t position)
{
    return (size_t)position * 10 < features->sets.count;
}

static bool is_path_end(const struct features *features, uint32_t position)
{
    return (features->sets.count - 1 - position) * 10 < features->sets.count;
}

static bool is_after_negated(const struct features *features, uint32_t position)
{
    const struct arrival arrival = features->arrival;
    return !arrival.diverged && position > arrival.position;
}

static bool is_near_negated(const struct features *features, uint32_t position)
{
    const int64_t distance = llabs((int64_t)position - features->arrival.position);
    return (size_t)distance * 5 <= features->sets.count;
}

/* Of a branch: on this path */

static uint32_t function_of(const struct features *features, uint32_t branch)
{
    const struct program *program = features->state->program;
    return branch < program->branch_count ? program_decision(program, branch)->function
                                          : NO_FUNCTION;
}

static uint32_t uncovered_in_function_of(const struct features *features, uint32_t branch)
{
    const struct state *state = features->state;
    const uint32_t function = function_of(features, branch);
    if (function == NO_FUNCTION)
        return 0;
    return state->program->functions.items[function].branch_count -
           state->coverage.functions[function].covered;
}

static bool is_most_frequent(const struct features *features, uint32_t branch)
{
    return features->occurrences[branch] == features->most;
}

static bool is_least_frequent(const struct features *features, uint32_t branch)
{
    return features->occurrences[branch] == features->fewest;
}

static bool is_in_least_covered(const struct features *features, uint32_t branch)
{
    return features->most_uncovered &&
           uncovered_in_function_of(features, branch) == features->most_uncovered;
}

/* Of a branch: its record */

static bool negated_over(const struct features *features, uint32_t branch, uint32_t times)
{
    return features->state->records[branch].negations > times;
}

static bool negated_in_last(const struct features *features, uint32_t branch, uint32_t executions)
{
    const uint64_t negated_at = features->state->records[branch].negated_at;
    return negated_at && features->state->coverage.executions - negated_at < executions;
}

static bool is_failed_often(const struct features *features, uint32_t branch)
{
    return features->state->records[branch].failures > 10;
}

static bool is_opposite_failed_often(const struct features *features, uint32_t branch)
{
    return is_failed_often(features, branch_opposite(branch));
}

/* Of a branch: coverage */

static bool is_newly_covered(const struct features *features, uint32_t branch)
{
    const struct coverage *coverage = &features->state->coverage;
    return coverage->covered_at[branch] == coverage->executions;
}

static bool is_opposite_uncovered(const struct features *features, uint32_t branch)
{
    return coverage_is_open(&features->state->coverage, branch);
}

static bool is_successor_uncovered(struct features *features, uint32_t branch)
{
    return frontier_has_uncovered(&features->frontier, branch_opposite(branch));
}

static bool near_unreached(struct features *features, uint32_t branch, uint32_t least_size)
{
    return frontier_unreached_size(&features->frontier, branch_opposite(branch)) >= least_size;
}

static bool is_in_newest_function(const struct features *features, uint32_t branch)
{
    const struct coverage *coverage = &features->state->coverage;
    const uint32_t function = function_of(features, branch);
    if (function == NO_FUNCTION)
        return false;
    return function == coverage->newest_function;
}

/* Of a context */

/* The greatest k for which the candidate's k-context has been seen. The shorter ones then have. */
static uint32_t longest_seen(struct features *features, uint32_t candidate)
{
    const struct contexts contexts =
        context_of(features->state->program, features->path, candidate);
    uint32_t k = MAX_CONTEXT;
    while (k > 1 && !map_find(&features->contexts, contexts.hashes[k - 1]))
        k--;
    return k;
}

/* Features that differ only in a number */

#define is_context_1_seen(features, branch) negated_over(features, branch, 0)
#define is_context_2_seen(features, longest) ((longest) >= 2)
#define is_context_3_seen(features, longest) ((longest) >= 3)
#define is_context_4_seen(features, longest) ((longest) >= 4)
#define is_context_5_seen(features, longest) ((longest) >= 5)
#define is_negated_over_10(features, branch) negated_over(features, branch, 10)
#define is_negated_over_20(features, branch) negated_over(features, branch, 20)
#define is_negated_over_30(features, branch) negated_over(features, branch, 30)
#define is_negated_in_last_10(features, branch) negated_in_last(features, branch, 10)
#define is_negated_in_last_20(features, branch) negated_in_last(features, branch, 20)
#define is_negated_in_last_30(features, branch) negated_in_last(features, branch, 30)
#define is_unreached_top_10(features, b) near_unreached(features, b, (features)->top_sizes[0])
#define is_unreached_top_20(features, b) near_unreached(features, b, (features)->top_sizes[1])
#define is_unreached_top_30(features, b) near_unreached(features, b, (features)->top_sizes[2])
#define is_unreached_over_10(features, branch) near_unreached(features, branch, 11)

/* Gathering. Each of these functions expands the table, and keeps the lines of one scope. */

#define GATHER(name, scope, help) scope(name)
#define SKIP(name)
#define TEST(name, argument)                  \
    if (features->wanted & FEATURE_BIT(name)) \
        set |= (feature_set)is_##name(features, argument) << FEATURE_##name;

static feature_set static_set(const struct program *program, uint32_t branch)
{
    if (branch >= program->branch_count)
        return FEATURE_BIT(external_call);
    return program_decision(program, branch)->features[branch % 2];
}

#define BRANCH(name) TEST(name, branch)
#define POSITION SKIP
#define CONTEXT SKIP
static feature_set branch_set(struct features *features, uint32_t branch)
{
    feature_set set = static_set(features->state->program, branch);
    DYNAMIC_FEATURES(GATHER)
    return set;
}

#undef BRANCH
#undef POSITION
#define BRANCH SKIP
#define POSITION(name) TEST(name, position)
static feature_set position_set(const struct features *features, uint32_t position)
{
    feature_set set = 0;
    DYNAMIC_FEATURES(GATHER)
    return set;
}

#undef POSITION
#undef CONTEXT
#define POSITION SKIP
#define CONTEXT(name) TEST(name, longest)
feature_set features_of_context(struct features *features, uint32_t candidate)
{
    const uint32_t longest = longest_seen(features, candidate);
    feature_set set = 0;
    DYNAMIC_FEATURES(GATHER)
    return set;
}

/* Surveying a path */

static void count_occurrences(struct features *features)
{
    ARRAY_EACH(branch, features->branches)
        features->occurrences[*branch] = 0;
    features->branches.count = 0;
    ARRAY_EACH(candidate, features->path->candidates)
        if (features->occurrences[candidate->branch]++ == 0)
            ARRAY_PUSH(features->branches, candidate->branch);
}

static void find_extremes(struct features *features)
{
    features->most = features->most_uncovered = 0;
    features->fewest = UINT32_MAX;
    ARRAY_EACH(branch, features->branches) {
        const uint32_t uncovered = uncovered_in_function_of(features, *branch);
        features->most = MAX(features->most, features->occurrences[*branch]);
        features->fewest = MIN(features->fewest, features->occurrences[*branch]);
        features->most_uncovered = MAX(features->most_uncovered, uncovered);
    }
}

void features_survey(struct features *features, const struct path *path, struct arrival arrival)
{
    features->path = path;
    features->arrival = arrival;
    count_occurrences(features);
    find_extremes(features);
    ARRAY_EACH(branch, features->branches)
        features->branch_sets[*branch] = branch_set(features, *branch);
    ARRAY_RESIZE(features->sets, path->candidates.count);
    const struct features fixed = *features; /* The compiler can keep a copy in registers. */
    for (uint32_t i = 0; i < fixed.sets.count; i++)
        fixed.sets.items[i] = fixed.branch_sets[path_branch(path, i)] | position_set(&fixed, i);
}

void features_add_negation(struct features *features, uint32_t candidate)
{
    if (!(features->wanted & CONTEXT_FEATURES))
        return;
    if (features->contexts.used >= MAX_CONTEXTS_REMEMBERED)
        map_clear(&features->contexts);
    const struct contexts contexts =
        context_of(features->state->program, features->path, candidate);
    for (size_t k = 2; k <= MAX_CONTEXT; k++)
        map_add(&features->contexts, contexts.hashes[k - 1]);
}

/* Functions without branches are not ranked, since no execution is ever seen to reach them. */
static void find_top_sizes(struct features *features)
{
    key_heap sizes = {0};
    ARRAY_EACH(function, features->state->program->functions)
        if (function->branch_count)
            ARRAY_PUSH(sizes, function->branch_count);
    heap_build(&sizes);
    const size_t count = sizes.count;
    uint32_t size = UINT32_MAX;
    for (size_t tenths = 1; tenths <= LENGTH(features->top_sizes); tenths++) {
        while ((count - sizes.count) * 10 < count * tenths)
            size = (uint32_t)heap_pop(&sizes);
        features->top_sizes[tenths - 1] = size;
    }
    ARRAY_FREE(sizes);
}

void features_init(struct features *features, struct state *state)
{
    const size_t limit = path_branch_limit(state->program);
    *features = (struct features){
        .state = state,
        .occurrences = memory_new(limit, sizeof *features->occurrences),
        .branch_sets = memory_new(limit, sizeof *features->branch_sets),
    };
    frontier_init(&features->frontier, &state->coverage);
    find_top_sizes(features);
}

void features_want(struct features *features, feature_set wanted)
{
    features->wanted = wanted & CONTEXT_FEATURES ? wanted | FEATURE_BIT(context_1_seen) : wanted;
}

void features_free(struct features *features)
{
    map_free(&features->contexts);
    frontier_free(&features->frontier);
    ARRAY_FREE(features->branches);
    ARRAY_FREE(features->sets);
    free(features->occurrences);
    free(features->branch_sets);
}
