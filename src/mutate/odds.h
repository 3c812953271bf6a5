/* The choices that go into a mutant, and odds for each that follow what has paid. Text gains from
 * insertions and splices, and a format with offsets from edits that move nothing. */
#pragma once

#include "base/random.h"

/* X(choice, option, its share at first) */
// clang-format off
#define MUTATION_OPTIONS(X)                                                                        \
    X(style, shifting, 1)       X(style, in_place, 1)                                              \
    X(edits, one, 3)            X(edits, two, 2)        X(edits, few, 1)    X(edits, many, 0.3)    \
    X(piece, nothing, 2)        X(piece, byte, 3)       X(piece, number, 1) X(piece, token, 2)     \
    X(piece, own, 2)            X(piece, run, 1)        X(piece, other, 5)                         \
    X(start, anchor, 8)         X(start, edge, 1)       X(start, any, 7)                           \
    X(replaces, rest, 1)        X(replaces, some, 2)    X(replaces, as_much, 2)                    \
    X(replaces, nothing, 3)                                                                        \
    X(overwrites, one, 2)       X(overwrites, two, 2)   X(overwrites, few, 2)                      \
    X(overwrites, many, 1)                                                                         \
    X(value, byte, 3)           X(value, bit, 2)        X(value, step, 3)   X(value, number, 2)    \
    X(value, small, 2)          X(value, token, 1)      X(value, own, 2)    X(value, other, 1)     \
    X(value, aligned, 1)                                                                           \
    X(spot, anchor, 1)          X(spot, any, 2)         X(spot, early, 1)                          \
    X(replay, none, 8)          X(replay, alone, 1)     X(replay, first, 0.5)            \
    X(heritage, unused, 9.5)    X(heritage, replayed, 4)
// clang-format on

enum mutation_option {
#define X(choice, option, share) CHOOSE_##choice##_##option,
    MUTATION_OPTIONS(X)
#undef X
        MUTATION_OPTION_COUNT
};

/* The options that made a mutant: a bit for each. */
typedef uint64_t recipe_set;
_Static_assert(MUTATION_OPTION_COUNT <= 64, "a recipe has a bit for each option");

struct odds {
    float bounds[MUTATION_OPTION_COUNT]; /* Within a choice they rise to 1. */
    float tries[MUTATION_OPTION_COUNT], rewards[MUTATION_OPTION_COUNT];
};

/* "CHOICE/OPTION". */
extern const char *const mutation_option_names[MUTATION_OPTION_COUNT];

void odds_init(struct odds *odds);

/* Draws an option of the choice that starts with `first`, and adds it to the recipe. */
static inline enum mutation_option odds_draw(const struct odds *odds, enum mutation_option first,
                                             struct random *random, recipe_set *recipe)
{
    const float draw = (float)(random_next(random) >> 40) * 0x1p-24f;
    while (draw >= odds->bounds[first])
        first++;
    *recipe |= UINT64_C(1) << first;
    return first;
}

void odds_count_try(struct odds *odds, recipe_set recipe);
void odds_reward(struct odds *odds, recipe_set recipe, double reward);
/* Brings the odds up to date with those. */
void odds_adapt(struct odds *odds);
