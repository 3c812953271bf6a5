/* Everything that can propose an input. */
#pragma once

#include <stdint.h>

/* X(identifier, name, what it runs). stages/IDENTIFIER.c defines stage_IDENTIFIER. `auto` has them
 * all, and asks those that react in this order. */
#define STAGES(X)                                                                             \
    X(assumptions, "assumptions", "solutions of the assumption that a run broke")             \
    X(keywords, "keywords", "the next letter of a word that the program compares itself")     \
    X(flips, "flips", "the uncovered sides of the branches of each novel path")               \
    X(overruns, "overruns", "the accesses of each novel path, made to leave their objects")   \
    X(failures, "failures", "the calls of each path that --fail names, made to fail")         \
    X(ranked, "ranked", "negations of the branch that scores highest under a heuristic")      \
    X(expansion, "expansion", "many negations of one path at once, untraced")                 \
    X(havoc, "havoc", "random edits of a seed")                                               \
    X(lengths, "lengths", "insertions and deletions that keep length fields right")           \
    X(custom, "custom", "what a libFuzzer harness's own mutator makes of a seed")             \
    X(hill_climbing, "hill-climbing", "longer numbers, longer words and further options")     \
    X(exhaustive, "exhaustive", "every path once, while it can prove that it misses none")    \
    X(trimming, "trimming", "ever smaller inputs that still come to what --diff changes")     \
    X(boundaries, "boundaries", "the boundary values of the comparisons that --diff changes") \
    X(disagreements, "disagreements",                                                         \
      "inputs on which the build of --against decides or prints otherwise")

/* The paper's, in baselines/. Each is a strategy of one stage. X(identifier, name, what it negates)
 */
#define BASELINES(X)                                                                    \
    X(cfds, "cfds", "the branch nearest to uncovered code in the control-flow graph")   \
    X(cgs, "cgs", "branches in new contexts, breadth first")                            \
    X(random_branch, "random-branch", "a random branch of the latest path")             \
    X(generational, "generational", "every branch of the path that newly covered most") \
    X(dfs, "dfs", "branches depth first")

/* These have no code of their own, and are only counted. */
#define ORIGINS(X)                                                \
    X(initial, "initial", "the inputs of -i")                     \
    X(imported, "imported", "those of other workers and fuzzers") \
    X(random, "random", "random inputs, to start from")           \
    X(against, "against", "any of these again, on the old build")

enum stage_kind {
#define X(identifier, name, help) STAGE_##identifier,
    STAGES(X) BASELINES(X) ORIGINS(X)
#undef X
        STAGE_COUNT
};

#define X(identifier, name, help) 0,
enum { SEARCH_STAGE_COUNT = sizeof((char[]){STAGES(X)}) }; /* Those of `auto`. */
#undef X

typedef uint32_t stage_set;
#define STAGE_BIT(identifier) ((stage_set)1 << STAGE_##identifier)
_Static_assert(STAGE_COUNT <= 32, "a set has a bit for each stage");

const char *stage_name(enum stage_kind kind);
