/* A member is credited only with what is new to the whole campaign. One that does what another has
 * done earns nothing, so those that last complement each other. */
#include "search/auto/team.h"

enum { GENERATION = 24 /* In episodes. */, STRANGER_ODDS = 5 };
static const double CHILD_SPREAD = 0.2;
static const double STRANGER_SPREAD = 0.5;

static struct heuristic offspring(struct team *team, const struct heuristic *parent)
{
    struct random *random = &team->state->random;
    const bool is_stranger = random_below(random, STRANGER_ODDS) == 0;
    struct heuristic child = is_stranger
                                 ? heuristic_vary(&heuristic_builtin, STRANGER_SPREAD, random)
                                 : heuristic_vary(parent, CHILD_SPREAD, random);
    child.habits[HABIT_mutate] = parent->habits[HABIT_mutate]; /* No episode puts it to the test. */
    return child;
}

void team_init(struct team *team, struct state *state, const struct heuristic *first, uint32_t size)
{
    *team = (struct team){.state = state, .shares.count = size};
    if (!state->team.count)
        ARRAY_PUSH(state->team, *first);
    while (state->team.count < size) {
        const struct heuristic child = offspring(team, first);
        ARRAY_PUSH(state->team, child);
    }
    state->team.count = size;
}

void team_rank(struct team *team)
{
    struct shares *shares = &team->shares;
    struct heuristic *members = team->state->team.items;
    for (uint32_t i = 1; i < shares->count; i++) {
        for (uint32_t k = i; k && shares_yield(shares, k) > shares_yield(shares, k - 1); k--) {
            SWAP(shares->items[k], shares->items[k - 1]);
            SWAP(members[k], members[k - 1]);
        }
    }
}

void team_record(struct team *team, uint32_t member, double gain, double work)
{
    const uint32_t size = team->shares.count;
    shares_record(&team->shares, member, gain, work);
    if (++team->episodes % GENERATION || size == 1)
        return;
    team_rank(team);
    struct heuristic *members = team->state->team.items;
    members[size - 1] = offspring(team, &members[random_below(&team->state->random, size / 2)]);
    shares_reset(&team->shares, size - 1);
}
