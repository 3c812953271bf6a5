#include "search/examples.h"

#include <math.h>

enum { MOST_BEHIND = 64, USUAL_LEVEL = 3, USUAL_MEMORY = 1024, OLDEST_LEVEL = 7 };

/* The first levels of the predictor `feedback`, and the pairs of `target`. */
enum site_kind { SITE_OWN, SITE_LIBC, SITE_CHECK, SITE_OTHER };

void describer_init(struct describer *describer, const struct corpus *corpus)
{
    *describer =
        (struct describer){corpus, .size = NAN, .steps = NAN, .coverage = NAN, .nodes = NAN};
    cfg_walk_init(&describer->walk, &corpus->state->program->cfg);
}

void describer_free(struct describer *describer)
{
    cfg_walk_free(&describer->walk);
}

static int32_t level_beside(float *usual, uint64_t count, float levels_a_doubling)
{
    const float value = log2f((float)count + 1);
    *usual = isnan(*usual) ? value : *usual + (value - *usual) / USUAL_MEMORY;
    return USUAL_LEVEL + (int32_t)lroundf((value - *usual) * levels_a_doubling);
}

static int32_t level_of_age(const struct state *state, double found_at)
{
    return MIN(OLDEST_LEVEL, OLDEST_LEVEL + 1 + ilogb(fmax(1 - found_at / state->work, 1e-6)));
}

static enum site_kind kind_of_site(const struct program *program, uint32_t branch)
{
    if (branch < program->branch_count)
        return SITE_OWN;
    return branch < path_first_check(program) ? SITE_LIBC : SITE_CHECK;
}

static void describe_feedback(const struct corpus *corpus, uint32_t feedback,
                              struct example *example)
{
    EXAMPLE_ADD(example, usage, level_of_count((uint64_t)corpus_usage(corpus, feedback)) / 2);
    EXAMPLE_ADD(example, age, level_of_age(corpus->state, corpus->records[feedback].found_at));
}

static void describe_function(const struct state *state, uint32_t branch, struct example *example)
{
    const uint32_t function = program_decision(state->program, branch)->function;
    const uint32_t uncovered = state->program->functions.items[function].branch_count -
                               state->coverage.functions[function].covered;
    EXAMPLE_ADD(example, uncovered, level_of_count(uncovered / 2));
    example_add_weight(example, weight_of_function(function));
}

static void describe_behind(struct describer *describer, uint32_t first, uint32_t last,
                            struct example *example)
{
    const uint64_t *covered = describer->corpus->state->coverage.branches;
    EXAMPLE_ADD(
        example, behind,
        level_of_count(cfg_count_unknown(&describer->walk, first, last, covered, MOST_BEHIND)));
}

void describe_seed(struct describer *describer, uint32_t feedback, struct example *example)
{
    const struct state *state = describer->corpus->state;
    const struct program *program = state->program;
    const struct seed *seed = describer->corpus->records[feedback].shortest;
    const size_t limit = path_branch_limit(program);
    EXAMPLE_ADD(example, feedback,
                feedback < limit ? (int32_t)kind_of_site(program, feedback)
                                 : SITE_OTHER + (int32_t)((feedback - limit) >> HASH_BITS));
    describe_feedback(describer->corpus, feedback, example);
    EXAMPLE_ADD(example, seed_age, level_of_age(state, seed->found_at));
    EXAMPLE_ADD(example, seed_size, level_beside(&describer->size, seed->input.count, 1));
    EXAMPLE_ADD(example, seed_steps, level_beside(&describer->steps, seed->steps, 1));
    EXAMPLE_ADD(example, seed_coverage, level_beside(&describer->coverage, seed->branch_count, 2));
    EXAMPLE_ADD(example, seed_gain, level_of_count(seed->gained));
    EXAMPLE_ADD(example, seed_novelty, (level_of_count(seed->novelties) + 1) / 2);
    EXAMPLE_ADD(example, seed_turns, level_of_count(seed->turns));
    EXAMPLE_ADD(example, seed_waste, level_of_count((uint64_t)(seed->wasted_work / 8)));
    const uint32_t branch = feedback < program->branch_count ? feedback : seed->branch;
    if (branch >= program->branch_count)
        return;
    describe_function(state, branch, example);
    describe_behind(describer, program_first_test(program, branch) - 1, branch | 1, example);
}

static void describe_condition(const struct node *nodes, const struct node *node,
                               struct example *example)
{
    enum { VALUE, NO_COMPARISON, TWO_INPUTS, EQUALITY, ORDER };
    if (node->op < OP_EQ || node->op > OP_SLE) {
        EXAMPLE_ADD(example, comparison, node->width > 1 ? VALUE : NO_COMPARISON);
    } else {
        const struct node *a = &nodes[node->a], *b = &nodes[node->b];
        const int32_t with_constant = node->op <= OP_NE ? EQUALITY : ORDER;
        EXAMPLE_ADD(example, comparison,
                    a->op == OP_CONST || b->op == OP_CONST ? with_constant : TWO_INPUTS);
        node = a->op == OP_CONST ? b : a;
    }
    while (node->op == OP_ZEXT || node->op == OP_SEXT)
        node = &nodes[node->a];
    EXAMPLE_ADD(example, width, level_of_count(node->width / 8));
}

static int32_t level_of_solving(const struct negation *negation)
{
    enum { OVERWRITES, OPTIMISTIC, INSERTS, SHIFTS };
    if (negation->solving == SOLVING_OPTIMISTIC)
        return OPTIMISTIC;
    if (negation->alterations & ALTER_INSERT)
        return INSERTS;
    return negation->alterations & ALTER_SHIFT ? SHIFTS : OVERWRITES;
}

void describe_negation(struct describer *describer, const struct negation *negation,
                       feature_set features, struct example *example)
{
    const struct state *state = describer->corpus->state;
    const struct program *program = state->program;
    const struct path *path = negation->path;
    const uint32_t candidate = negation->candidate, branch = path_branch(path, candidate);
    const struct branch_record *record = &state->records[branch];
    const struct node *nodes = path->trace.nodes.items;
    const bool is_open = coverage_is_open(&state->coverage, branch);
    const enum site_kind kind =
        path_is_concretisation(path, candidate) ? SITE_OTHER : kind_of_site(program, branch);
    EXAMPLE_ADD(example, target, 2 * (int32_t)kind + is_open);
    EXAMPLE_ADD(example, solving, level_of_solving(negation));
    if (is_open)
        EXAMPLE_ADD(example, flip_tries, level_of_count(record->tries));
    else
        EXAMPLE_ADD(example, repeat_tries, level_of_count(record->tries));
    EXAMPLE_ADD(example, unsolved, level_of_count(record->unsolved));
    describe_condition(nodes, &nodes[path_condition(path, candidate)->expr], example);
    EXAMPLE_ADD(example, depth, (int32_t)(5 * (uint64_t)candidate / path_length(path)));
    EXAMPLE_ADD(example, path_size, level_beside(&describer->nodes, path->trace.nodes.count, 1));
    describe_feedback(describer->corpus, branch, example);
    example_add_weight(example, weight_of_branch(program, branch));
    if (kind != SITE_OWN)
        return;
    features |= program_decision(program, branch)->features[branch % 2];
    for (; features; features &= features - 1)
        example_add_weight(example, FIRST_FEATURE_WEIGHT + (uint32_t)__builtin_ctzll(features));
    describe_function(state, branch, example);
    if (is_open)
        describe_behind(describer, branch_opposite(branch), branch_opposite(branch), example);
}
