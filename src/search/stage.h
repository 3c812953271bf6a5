/* A stage proposes what to run next. The scheduler says when, and the loop does the rest. */
#pragma once

#include "base/backoff.h"
#include "concolic/negation.h"
#include "corpus/corpus.h"
#include "corpus/windows.h"
#include "rank/feature_table.h"
#include "search/model.h"
#include "search/preset.h"
#include "search/subject.h"
#include "search/tuning.h"

/* What the stages of a trial share. */
struct search {
    struct state *state;
    const struct subject *subject;
    struct preset preset;
    struct corpus corpus;       /* If the preset has one. */
    struct model *model;        /* Likewise; or NULL. */
    bool traces_all;            /* A stage must hear of every run, so none is to be fast. */
    enum conclusion conclusion; /* To set it ends the trial. */
};

/* A negation, if that has a path; or else a batch of inputs, each of which is run. The stage keeps
 * either as it is until it hears the result, or is next asked. */
struct proposal {
    enum stage_kind stage; /* The scheduler sets this. */
    struct negation negation;
    const struct input *inputs;
    size_t count;
    struct window window;       /* For those inputs. It starts as WHOLE_INPUT. */
    const struct input *origin; /* What they were edited from, or NULL. */
    bool is_fast;               /* They are run at that speed, and give no results. */
    feature_set features;       /* Of the negation's candidate, if the stage knows them. */
    bool tests_change;          /* The old build must run them too, if there is one. */
    bool is_probe;              /* One fast run, which is always forced past checksums. */
};

/* One traced execution. */
struct result {
    const struct proposal *proposal;
    struct path *path; /* The stage that proposed it may take it, with path_swap. */
    uint32_t turn;     /* Of a negation, the candidate that took the other side; or NO_CANDIDATE. */

    /* The scheduler fills in the rest. */
    uint32_t gained; /* How many of the program's own branches are new to the trial. */
    bool is_gain;    /* One of those is, or a hidden test. */
    bool is_novel;   /* It gained, or showed feedback that the corpus had not seen. */
    bool is_usable;  /* It did not run away, so the search may go on from it. */
    double cost;     /* How many executions it counts for. */
};

/* What an episode starts from. */
struct start {
    struct seed *seed; /* It lasts for the episode. NULL if the path is no seed's. */
    struct path *path; /* For a stage that needs one, which may take it. */
};

enum stage_role {
    ROLE_REACTS,    /* It has work only after some results, and is then asked before any episode. */
    ROLE_FROM_PATH, /* The others run in episodes: from a path... */
    ROLE_FROM_SEED, /* ...from a seed's input alone... */
    ROLE_FROM_ITSELF, /* ...or from where the last one ended. */
};

/* What a stage is run for. A model can predict only the first. */
enum stage_aim { AIM_BRANCHES, AIM_FINDINGS, AIM_PROOF, AIM_CHANGE };

/* Functions that a stage has no use for are NULL. */
struct stage {
    enum stage_role role;
    enum stage_aim aim;
    void *(*create)(struct search *search);
    void (*destroy)(void *self);

    /* Whether an episode would be of any use now. */
    bool (*is_ready)(const void *self);
    /* How much it has waiting for one. */
    size_t (*backlog)(const void *self);
    /* Begins one, and gives its patience: see tuning.h. That is 0 if there is nothing to do. */
    double (*begin)(void *self, const struct start *start);
    /* False if it has nothing left. It must come to that unless something is run: a negation that
     * has no solution, or only one that was run before, is followed by another call. A stage
     * that reacts has no patience to stop it, so it must limit its own runs. */
    bool (*propose)(void *self, struct proposal *proposal);

    /* In an episode, these hear of its own proposals: of each run, and of a negation without a
     * solution. A stage that reacts has only `witness`. */
    void (*observe)(void *self, const struct result *result);
    void (*observe_failure)(void *self, enum verdict verdict);
    /* Hears of those of its fast runs that showed something new. */
    void (*observe_fast)(void *self, const struct input *input, bool has_gained);
    /* And before that, of them all. */
    void (*observe_batch)(void *self, const struct fast_batch *batch);
    /* After all that, or after it had nothing left, once the state has the work that it took. */
    void (*end_turn)(void *self);
    /* Hears of every run, before any stage may take its path. */
    void (*witness)(void *self, const struct result *result);
    /* May take the path of a reacting stage's run, during its own episode. */
    void (*adopt)(void *self, const struct result *result);
};

#define X(identifier, name, help) extern const struct stage stage_##identifier;
STAGES(X)
BASELINES(X)
#undef X

static inline bool search_may_run_fast(const struct search *search)
{
    return search->preset.has_two_speeds && search->state->runner.run_batch && !search->traces_all;
}

/* What a run earns that has shown something new. So the model learns what leads to the change. */
static inline double search_reward(const struct search *search, bool has_gained)
{
    const struct changed_code *change = &search->subject->change;
    const index_array *gained = &search->state->coverage.gained;
    bool is_near = false;
    for (size_t i = 0; has_gained && change->sites.count && i < gained->count; i++)
        is_near |= changed_code_is_near(change, gained->items[i]);
    return model_reward(search->state, has_gained) + (is_near ? CHANGED_GAIN_REWARD : 0);
}

/* For an input that comes from no path. The first of all is whole if it can be, since a proof that
 * the search is complete starts from that. */
static inline struct window search_first_window(const struct search *search,
                                                const struct input *input)
{
    const bool may_start_proof = !search->state->runs && input->count <= LONGEST_PROOF_START;
    return search->corpus.has_windows && !may_start_proof
               ? windows_nth(input, search->state->layout, 0)
               : WHOLE_INPUT;
}

/* True if the run took the other side as planned, and the search may go on from it. */
static inline bool result_succeeded(const struct result *result)
{
    return result->is_usable && result->turn != NO_CANDIDATE;
}

/* Proposes one input, and is true, unless that has been run. */
static inline bool stage_propose_new(struct state *state, const struct input *input,
                                     struct window window, struct proposal *proposal)
{
    if (!state_add_input(state, input))
        return false;
    *proposal = (struct proposal){.inputs = input, .count = 1, .window = window};
    return true;
}

/* Whether a queue of `count` inputs like this one has room for it: the longer, the fewer. */
static inline bool stage_has_room(size_t count, size_t most, const struct input *input)
{
    return count < most && count * input->count < QUEUE_BYTES;
}
