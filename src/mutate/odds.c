#include "mutate/odds.h"

#include "mutate/tuning.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *choice;
    double share;
} options[] = {
#define X(choice, option, share) {#choice, share},
    MUTATION_OPTIONS(X)
#undef X
};

const char *const mutation_option_names[MUTATION_OPTION_COUNT] = {
#define X(choice, option, share) #choice "/" #option,
    MUTATION_OPTIONS(X)
#undef X
};

static size_t end_of_choice(size_t first)
{
    size_t end = first + 1;
    while (end < MUTATION_OPTION_COUNT && strcmp(options[end].choice, options[first].choice) == 0)
        end++;
    return end;
}

/* An option's yield is drawn towards that of the whole choice while it has had few rewards. */
static void adapt_choice(struct odds *odds, size_t first, size_t end)
{
    double tries = 1, rewards = ODDS_DOUBT, merits[MUTATION_OPTION_COUNT], total = 0;
    for (size_t i = first; i < end; i++) {
        tries += odds->tries[i];
        rewards += odds->rewards[i];
    }
    for (size_t i = first; i < end; i++) {
        const double expected = odds->tries[i] * rewards / tries;
        const double yield = (odds->rewards[i] + ODDS_DOUBT) / (expected + ODDS_DOUBT);
        merits[i] = total += options[i].share * (LEAST_MERIT + pow(yield, ODDS_POWER));
    }
    for (size_t i = first; i < end; i++)
        odds->bounds[i] = (float)(merits[i] / total);
}

void odds_adapt(struct odds *odds)
{
    const float rewards =
        odds->rewards[CHOOSE_style_shifting] + odds->rewards[CHOOSE_style_in_place];
    const float kept = (float)fmin(ODDS_MEMORY / (rewards + 1), 1);
    for (size_t i = 0; i < MUTATION_OPTION_COUNT; i++) {
        odds->tries[i] *= kept;
        odds->rewards[i] *= kept;
    }
    for (size_t first = 0; first < MUTATION_OPTION_COUNT; first = end_of_choice(first))
        adapt_choice(odds, first, end_of_choice(first));
}

void odds_init(struct odds *odds)
{
    *odds = (struct odds){0};
    odds_adapt(odds);
}

void odds_count_try(struct odds *odds, recipe_set recipe)
{
    for (; recipe; recipe &= recipe - 1)
        odds->tries[__builtin_ctzll(recipe)]++;
}

void odds_reward(struct odds *odds, recipe_set recipe, double reward)
{
    for (; recipe; recipe &= recipe - 1)
        odds->rewards[__builtin_ctzll(recipe)] += (float)reward;
}
