/* The default strategy: a campaign that throws nothing away.
 *
 * It is a row of short episodes. Each starts from a rare input of the stock, and goes on in one of
 * a few ways: as `learned` does; by mutation; by a siege of libc's models; or with the census. Ways
 * and kinds of start each get work by what they have lately gained for it. Whatever shows something
 * new has its leads followed first. */
#include "search/directed.h"
#include "search/stages/exhaustive.h"
#include "search/stages/flips.h"
#include "corpus/reachability.h"
#include "search/bandit.h"
#include "mutate/mutator.h"
#include "concolic/negation.h"
#include "search/stages/hill_climbing.h"

#include <math.h>

enum way { WAY_SEARCH, WAY_MUTATE, WAY_SIEGE, WAY_CENSUS, WAY_COUNT };
enum start { START_RARE_BRANCH, START_RARE_MARK, START_PROSPECT, START_COUNT };
enum author { AUTHOR_LEADS, AUTHOR_OPENING, AUTHOR_WAY, AUTHOR_CENSUS };

_Static_assert((int)WAY_COUNT <= MAX_SHARES && (int)START_COUNT <= MAX_SHARES, "each has a share");

enum { MOST_REPEATS = 8 }; /* Mutants in a row that have been run before. */

/* An episode ends after this many usual executions without a gain. */
static const double PATIENCE = 48;
static const double SIEGE_PATIENCE = 150;
/* What a run earns if it is new only by lesser marks. New coverage earns 1. */
static const double NOVELTY_GAIN = 0.05;
static const double MUTATED_OPENING_CHANCE = 0.2;

struct episode {
    enum way way;
    enum start start;
    struct seed *seed; /* NULL between episodes. */
    bool is_open;              /* Its way has had the path of that input. */
    void *learned;
    double began, ends; /* By the state's work. */
    double gain;
};

struct automatic {
    struct state *state;
    uint32_t omitted; /* A bit for each enum part. */
    struct heuristic heuristic;
    struct corpus corpus;
    struct reachability reachability;
    struct mutator mutator;
    struct leads leads;
    struct siege siege;
    struct census census;
    struct aim aim;
    struct shares ways;
    struct shares starts[WAY_COUNT]; /* Shared ones would fall into step with the ways. */
    struct episode episode;
    enum author author; /* Of the latest choice. */
    byte_array input;
};

static bool has_part(const struct automatic *self, enum part part)
{
    return !(self->omitted & 1u << part);
}

/* The ways */

static struct heuristic draw_heuristic(struct random *random)
{
    struct heuristic heuristic = {.failure_limit = heuristic_builtin.failure_limit};
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        heuristic.weights[i] = 2 * random_unit(random) - 1;
    return heuristic;
}

static bool open_search(struct automatic *self, struct path *path)
{
    struct episode *episode = &self->episode;
    struct trial trial = {.heuristic = has_part(self, PART_learning)
                                           ? self->heuristic
                                           : draw_heuristic(&self->state->random)};
    trial.heuristic.habits[HABIT_mutate] = 0; /* That is a way of its own here. */
    episode->learned = strategy_learned.create(self->state, &trial);
    strategy_learned.start(episode->learned, path);
    return true;
}

static bool choose_by_search(struct automatic *self, struct choice *choice)
{
    return strategy_learned.choose(self->episode.learned, choice);
}

static void observe_search(struct automatic *self, const struct attempt *attempt)
{
    strategy_learned.observe(self->episode.learned, attempt);
}

static bool choose_by_mutation(struct automatic *self, struct choice *choice)
{
    *choice = (struct choice){.input = &self->input, .insist = true};
    for (uint32_t i = 0; i < MOST_REPEATS; i++) {
        input_unpack(&self->input, &self->episode.seed->packed, self->state->layout);
        mutation_apply(&self->mutator, &self->input, self->episode.seed->anchor);
        if (state_add_input(self->state, &self->input))
            return true;
    }
    return false;
}

static bool open_siege(struct automatic *self, struct path *path)
{
    return siege_begin(&self->siege, path);
}

static bool choose_by_siege(struct automatic *self, struct choice *choice)
{
    return siege_choose(&self->siege, choice);
}

static void observe_siege(struct automatic *self, const struct attempt *attempt)
{
    siege_observe(&self->siege, attempt);
}

static bool choose_by_census(struct automatic *self, struct choice *choice)
{
    return census_choose(&self->census, choice);
}

static void observe_census(struct automatic *self, const struct attempt *attempt)
{
    census_observe(&self->census, attempt);
}

static const struct {
    /* If set, the episode's input is run first, and this gets its path. False ends the episode. */
    bool (*open)(struct automatic *self, struct path *path);
    bool (*choose)(struct automatic *self, struct choice *choice);
    void (*observe)(struct automatic *self, const struct attempt *attempt);
} ways[WAY_COUNT] = {
    [WAY_SEARCH] = {open_search, choose_by_search, observe_search},
    [WAY_MUTATE] = {NULL, choose_by_mutation, NULL},
    [WAY_SIEGE] = {open_siege, choose_by_siege, observe_siege},
    [WAY_CENSUS] = {NULL, choose_by_census, observe_census},
};

/* Episodes */

/* The work of a usual execution, choosing and solving included. */
static double usual_work(const struct state *state)
{
    return state->work / (double)state->coverage.executions;
}

static void prolong(struct automatic *self)
{
    const double patience = self->episode.way == WAY_SIEGE ? SIEGE_PATIENCE : PATIENCE;
    self->episode.ends = self->state->work + patience * usual_work(self->state);
}

static struct seed *draw_start(struct automatic *self, enum start start)
{
    struct corpus *corpus = &self->corpus;
    struct seed *seed;
    if (self->state->goals->count && random_below(&self->state->random, 2))
        seed = corpus_draw_rare(corpus, aim_approaches(&self->aim), NULL);
    else if (!has_part(self, PART_seed_choice))
        seed = NULL;
    else if (start == START_PROSPECT)
        seed = reachability_draw(&self->reachability, corpus);
    else
        seed = corpus_draw_rare(
            corpus, start == START_RARE_BRANCH ? &corpus->branches : &corpus->others, NULL);
    return seed ? seed : corpus_draw_any(corpus);
}

static void begin_episode(struct automatic *self)
{
    self->ways.items[WAY_CENSUS].is_closed = self->census.stage > CENSUS_COUNTING;
    struct episode *episode = &self->episode;
    const enum way way = shares_next(&self->ways);
    *episode = (struct episode){
        .way = way,
        .start = shares_next(&self->starts[way]),
        .began = self->state->work,
    };
    episode->seed = draw_start(self, episode->start);
    prolong(self);
}

static void end_episode(struct automatic *self)
{
    struct episode *episode = &self->episode;
    if (!episode->seed)
        return;
    const double usual = usual_work(self->state);
    const double work = fmax(self->state->work - episode->began, usual);
    const double gain = log2(1 + episode->gain);
    shares_record(&self->ways, episode->way, gain, work);
    if (episode->way != WAY_CENSUS) {
        shares_record(&self->starts[episode->way], episode->start, gain, work);
        episode->seed->waste = (episode->seed->waste + work / usual) / (1 + gain);
    }
    if (episode->learned) {
        strategy_learned.destroy(episode->learned);
        state_forget_some(self->state);
    }
    corpus_release(&self->corpus, episode->seed);
    episode->seed = NULL;
}

static bool choose_in_episode(struct automatic *self, struct choice *choice)
{
    const struct episode *episode = &self->episode;
    if (!episode->seed || self->state->work >= episode->ends)
        return false;
    self->author = ways[episode->way].open && !episode->is_open ? AUTHOR_OPENING : AUTHOR_WAY;
    if (self->author == AUTHOR_WAY)
        return ways[episode->way].choose(self, choice);
    input_unpack(&self->input, &episode->seed->packed, self->state->layout);
    if (has_part(self, PART_mutation) && random_unit(&self->state->random) < MUTATED_OPENING_CHANCE)
        mutation_apply(&self->mutator, &self->input, episode->seed->anchor);
    *choice = (struct choice){.input = &self->input, .insist = true};
    return true;
}

/* The strategy */

/* A new episode that has nothing to run asks for a random input, so the choices do run out. */
static bool choose(void *context, struct choice *choice)
{
    struct automatic *self = context;
    self->author = AUTHOR_LEADS;
    if (leads_choose(&self->leads, choice) || choose_in_episode(self, choice))
        return true;
    end_episode(self);
    if (!self->corpus.seeds.count) { /* No run has ended well. */
        self->author = AUTHOR_CENSUS;
        return census_choose(&self->census, choice);
    }
    begin_episode(self);
    return choose_in_episode(self, choice);
}

static void observe(void *context, const struct attempt *attempt)
{
    struct automatic *self = context;
    struct episode *episode = &self->episode;
    if (self->author == AUTHOR_WAY && ways[episode->way].observe)
        ways[episode->way].observe(self, attempt);
    if (self->author == AUTHOR_CENSUS)
        census_observe(&self->census, attempt);
    if (self->author != AUTHOR_OPENING)
        return;
    episode->is_open = attempt->usable && ways[episode->way].open(self, attempt->path);
    if (!episode->is_open)
        end_episode(self);
}

static void witness(void *context, const struct path *path, bool is_own)
{
    struct automatic *self = context;
    const bool gained = self->state->coverage.gained.count > 0;
    const bool is_novel = corpus_add(&self->corpus, &path->trace);
    census_witness(&self->census, path, is_novel);
    if (is_novel && (!outcome_ran_away(path->trace.outcome) || !self->corpus.seeds.count))
        leads_add(&self->leads, path);
    if (is_own && is_novel)
        self->episode.gain += gained ? 1 : NOVELTY_GAIN;
    if (is_own && gained)
        prolong(self);
    if (gained && aim_is_met(&self->aim))
        self->state->conclusion = CONCLUSION_reached;
    else if (self->census.stage == CENSUS_COMPLETE)
        self->state->conclusion = CONCLUSION_exhausted;
}

/* The stock has already seen it. */
static void start(void *context, struct path *path)
{
    (void)context, (void)path;
}

static void *create(struct state *state, const struct trial *trial)
{
    struct automatic *self = memory_new(1, sizeof *self);
    self->state = self->siege.state = state;
    self->omitted = trial->omitted;
    self->heuristic = trial->heuristic;
    self->mutator = (struct mutator){state, corpus_borrow, .donors = &self->corpus};
    const bool is_even = !has_part(self, PART_learning);
    self->ways = (struct shares){.count = WAY_COUNT, .is_even = is_even};
    self->ways.items[WAY_MUTATE].is_closed = !has_part(self, PART_mutation);
    for (size_t way = 0; way < WAY_COUNT; way++)
        self->starts[way] = (struct shares){.count = START_COUNT, .is_even = is_even};
    corpus_init(&self->corpus, state);
    reachability_init(&self->reachability, state);
    leads_init(&self->leads, &self->corpus);
    census_init(&self->census, state);
    aim_init(&self->aim, state);
    return self;
}

static void destroy(void *context)
{
    struct automatic *self = context;
    end_episode(self);
    aim_free(&self->aim);
    census_free(&self->census);
    siege_free(&self->siege);
    reachability_free(&self->reachability);
    leads_free(&self->leads);
    mutation_free(&self->mutator);
    corpus_free(&self->corpus);
    ARRAY_FREE(self->input);
    free(self);
}

const struct strategy strategy_automatic = {
    .create = create,
    .destroy = destroy,
    .start = start,
    .choose = choose,
    .observe = observe,
    .witness = witness,
};
