/* Walks, distances and dominators of random programs, against the definitions over bit sets. */
#include "base/random.h"
#include "map_builder.h"
#include "program/program.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { FUNCTIONS = 6, DECISIONS = 24, BRANCHES = 2 * DECISIONS, ROUNDS = 300 };

/* Sets of nodes: the branches, then the functions. Odd functions have their addresses taken. */
struct sample {
    struct program program;
    struct cfg_walk walk;
    uint64_t edges[BRANCHES + FUNCTIONS];
    bool calls_through_pointer; /* If it does not, the pointees are callbacks. */
};

static const uint64_t ALL_BRANCHES = (UINT64_C(1) << BRANCHES) - 1;
static const uint64_t POINTEES = UINT64_C(0x2a) << BRANCHES;

static uint64_t only(uint32_t node)
{
    return UINT64_C(1) << node;
}

static struct map_range random_links(struct map_builder *builder, struct random *random,
                                     uint64_t *edges)
{
    uint32_t links[3];
    const size_t count = random_below(random, LENGTH(links) + 1);
    for (size_t i = 0; i < count; i++) {
        const uint32_t pick = (uint32_t)random_below(random, DECISIONS + FUNCTIONS + 1);
        if (pick < DECISIONS) {
            links[i] = TO_DECISION(pick);
            *edges |= UINT64_C(3) << 2 * pick;
        } else if (pick < DECISIONS + FUNCTIONS) {
            links[i] = TO_CALL(pick - DECISIONS);
            *edges |= only(BRANCHES + pick - DECISIONS);
        } else {
            links[i] = TO_INDIRECT(0);
            *edges |= POINTEES;
        }
    }
    return map_builder_links(builder, links, count);
}

static void sample_init(struct sample *sample, uint64_t random_seed)
{
    static const char *const names[FUNCTIONS] = {"main", "b", "c", "d", "e", "f"};
    struct random random = {random_seed};
    struct map_builder builder = {0};
    *sample = (struct sample){0};
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        const struct map_symbol symbol = {
            .flags = SYMBOL_DEFINED | (i % 2 ? SYMBOL_ADDRESS_TAKEN : 0),
            .entry = random_links(&builder, &random, &sample->edges[BRANCHES + i]),
        };
        map_builder_symbol(&builder, names[i], symbol);
    }
    for (uint32_t i = 0; i < DECISIONS; i++) {
        struct map_decision decision = {.function = i % FUNCTIONS};
        for (uint32_t side = 0; side < 2; side++)
            decision.next[side] = random_links(&builder, &random, &sample->edges[2 * i + side]);
        ARRAY_PUSH(builder.decisions, decision);
    }
    ARRAY_EACH(link, builder.links)
        sample->calls_through_pointer |= *link == TO_INDIRECT(0);
    byte_array maps = {0};
    struct error err;
    map_builder_finish(&builder, &maps);
    assert_true(program_load(&sample->program, &maps, &err));
    cfg_walk_init(&sample->walk, &sample->program.cfg);
    ARRAY_FREE(maps);
}

static void sample_free(struct sample *sample)
{
    cfg_walk_free(&sample->walk);
    program_free(&sample->program);
}

/* All that edges lead to from `from`, going on only from the nodes in `through`. */
static uint64_t closure(const struct sample *sample, uint64_t from, uint64_t through)
{
    uint64_t reached = 0, before;
    do {
        before = reached;
        for (uint32_t node = 0; node < BRANCHES + FUNCTIONS; node++)
            if ((from | (reached & through)) & only(node))
                reached |= sample->edges[node];
    } while (reached != before);
    return reached;
}

static uint64_t one_step(const struct sample *sample, uint64_t from)
{
    return closure(sample, from & ALL_BRANCHES, ~ALL_BRANCHES);
}

static uint64_t walked(struct sample *sample, uint32_t branch, enum direction direction,
                       uint32_t steps)
{
    cfg_walk_from(&sample->walk, branch, direction, steps);
    uint64_t set = 0;
    ARRAY_EACH(next, sample->walk.branches)
        set += only(*next);
    ARRAY_EACH(function, sample->walk.functions)
        set += only(BRANCHES + *function);
    return set;
}

static void check_walks(struct sample *sample)
{
    uint64_t predecessors[BRANCHES] = {0};
    for (uint32_t branch = 0; branch < BRANCHES; branch++) {
        const uint64_t first = one_step(sample, only(branch));
        assert_int_equal(walked(sample, branch, DIRECTION_FORWARD, 1), first);
        assert_int_equal(walked(sample, branch, DIRECTION_FORWARD, 2),
                         first | one_step(sample, first));
        for (uint32_t next = 0; next < BRANCHES; next++)
            predecessors[next] |= first & only(next) ? only(branch) : 0;
    }
    for (uint32_t branch = 0; branch < BRANCHES; branch++)
        assert_int_equal(walked(sample, branch, DIRECTION_BACKWARD, 1) & ALL_BRANCHES,
                         predecessors[branch]);
}

static void check_distances(struct sample *sample)
{
    uint32_t goals[] = {3, 20}, distances[BRANCHES];
    cfg_distances(&sample->walk, &(index_array){.items = goals, .count = LENGTH(goals)}, distances);
    for (uint32_t branch = 0; branch < BRANCHES; branch++) {
        uint32_t steps = 0;
        for (uint64_t at = only(branch); steps < BRANCHES && !(at & (only(3) | only(20))); steps++)
            at = one_step(sample, at);
        assert_int_equal(distances[branch], steps < BRANCHES ? steps : CFG_FAR);
    }
}

static void check_unknown(struct sample *sample)
{
    const uint64_t known = hash_mix(sample->edges[0]) & hash_mix(sample->edges[1]) & ALL_BRANCHES;
    for (uint32_t first = 0; first < BRANCHES; first += 4) {
        const uint64_t starts = (UINT64_C(0xf) << first) & ~known;
        const uint64_t reached = (starts | closure(sample, starts, ~known)) & ALL_BRANCHES & ~known;
        const uint32_t count = (uint32_t)__builtin_popcountll(reached);
        assert_int_equal(cfg_count_unknown(&sample->walk, first, first + 3, &known, 100), count);
        assert_int_equal(cfg_count_unknown(&sample->walk, first, first + 3, &known, 5),
                         MIN(count, 5));
    }
}

/* Main, then what has no caller, then any function, then any branch, each if still out of reach. */
static uint64_t entries(const struct sample *sample)
{
    const uint64_t functions = only(BRANCHES + FUNCTIONS) - only(BRANCHES);
    uint64_t roots = only(BRANCHES) | (functions & ~closure(sample, UINT64_MAX, 0));
    if (!sample->calls_through_pointer)
        roots |= POINTEES;
    for (uint32_t i = 0; i < BRANCHES + FUNCTIONS; i++)
        roots |=
            only((BRANCHES + i) % (BRANCHES + FUNCTIONS)) & ~closure(sample, roots, UINT64_MAX);
    return roots;
}

static void check_dominators(struct sample *sample)
{
    const uint64_t roots = entries(sample);
    for (uint32_t above = 0; above < BRANCHES; above++) {
        const uint64_t without = roots | closure(sample, roots & ~only(above), ~only(above));
        for (uint32_t node = 0; node < BRANCHES; node++)
            assert_int_equal(dominators_test(&sample->program.dominators, above, node),
                             node != above && !(without & only(node)));
    }
}

static void check_samples(void (*check)(struct sample *sample))
{
    for (uint64_t random_seed = 0; random_seed < ROUNDS; random_seed++) {
        struct sample sample;
        sample_init(&sample, random_seed);
        check(&sample);
        sample_free(&sample);
    }
}

static void walks_match_the_reference(void **unused)
{
    (void)unused;
    check_samples(check_walks);
}

static void distances_match_the_reference(void **unused)
{
    (void)unused;
    check_samples(check_distances);
}

static void dominators_match_the_reference(void **unused)
{
    (void)unused;
    check_samples(check_dominators);
}

static void counts_of_unknown_branches(void **unused)
{
    (void)unused;
    check_samples(check_unknown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_of_unknown_branches),
        cmocka_unit_test(walks_match_the_reference),
        cmocka_unit_test(distances_match_the_reference),
        cmocka_unit_test(dominators_match_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
