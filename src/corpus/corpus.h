/* The seeds: for each piece of feedback, the shortest input that has shown it. In `auto`, a slow
 * run makes an input count as longer. */
#pragma once

#include "corpus/focus.h"
#include "corpus/trace_cache.h"
#include "mutate/mutator.h"

enum { NO_BRANCH = INT32_MAX };

struct seed {
    struct input input;
    /* NULL until its path is first wanted, unless it gained coverage. */
    struct cached_trace *trace;
    uint32_t turn;         /* The candidate that was negated to get it, or NO_CANDIDATE. */
    uint32_t branch;       /* The rarest that it was kept for, or NO_BRANCH. */
    uint32_t anchor;       /* Of that branch; or until that is known, where it was last edited. */
    bool is_traced;        /* Some run of it has been. */
    uint32_t holders;      /* The feedback whose shortest input it is, and who has drawn it. */
    uint32_t index;        /* In the corpus. */
    uint64_t steps;        /* Of its run... */
    uint32_t branch_count; /* ...and how many different branches that took. */
    uint32_t gained, novelties; /* The branches that it was first to show, and all such feedback. */
    uint32_t turns;             /* The episodes that have started from it. */
    float found_at;             /* The state's work. */
    double wasted_work; /* The work spent on it since that last paid, in usual executions. */
};

struct feedback_record {
    struct seed *shortest; /* NULL until a run that ended well has shown it. */
    uint32_t bulk;         /* That seed's size, and in `auto` more for a long run. */
    uint32_t runs;         /* That have shown it: traced ones... */
    float fast_runs;       /* ...and others. */
    float found_at;        /* The state's work when it got its first seed. */
    uint32_t traced_steps; /* The fewest of a traced run. */
};

struct corpus {
    struct state *state;
    enum feedback_level level;
    struct feedback_record *records;
    index_array branches, others; /* The feedback that has a seed: coverage, and the rest. */
    index_array outside;          /* Branches that have one, but lie out of the scope. */
    index_array untraced[2];      /* The same, of what fast runs were first to show. */
    struct focus focus;           /* Its feedback is in neither of the first two. */
    bool has_windows;             /* Long seeds are traced in parts. */
    ARRAY(struct seed *) seeds;
    size_t size; /* Of their inputs, in bytes. */
    struct trace_cache traces;
    index_array latest;     /* The feedback of the latest run. */
    index_array sifted;     /* That of the focus, for the fast run that was last sifted. */
    ARRAY(branch_hit) hits; /* Room for those of a traced run. */
    bool was_new_path;      /* Some was new which the branches that it took decide. */
};

void corpus_init(struct corpus *corpus, struct state *state, enum feedback_level level);
void corpus_free(struct corpus *corpus);

/* What makes one seed shorter than another. Where work is the budget, a slow run is as bad as a
 * long input. */
uint32_t corpus_bulk(const struct corpus *corpus, const struct input *input, uint64_t steps);

/* Counts the feedback of a run, which the coverage has taken in, and keeps its input if need be.
 * True if some was new. */
bool corpus_add(struct corpus *corpus, const struct path *path, uint32_t turn);

enum novelty { NOVELTY_NONE, NOVELTY_LESSER, NOVELTY_BRANCH };

/* Counts the feedback of a fast run. */
enum novelty corpus_sift(struct corpus *corpus, const struct fast_batch *batch, size_t index,
                         bool *is_shorter);
/* Then keeps its input, for the feedback that is new, or that only longer ones have shown. */
void corpus_keep(struct corpus *corpus, const struct fast_batch *batch, size_t index,
                 const struct input *input, uint32_t anchor);

/* The seed for the newest feedback that only fast runs have shown: for a branch, or else for any,
 * also if they have only shown it much quicker. NULL if there is none. It lasts until the corpus
 * changes. */
const struct seed *corpus_take_untraced(struct corpus *corpus, bool is_branch);

/* The part of a seed to trace: mostly that of its anchor. */
struct window corpus_draw_window(struct corpus *corpus, const struct seed *seed);

/* Finds up to `count` pieces of `feedback` that have a seed, that few runs have shown, and whose
 * seeds have not had much work lately. `weights`, unless NULL, says for each how many times more it
 * may have had. Gives how many it found. */
size_t corpus_find_rare(struct corpus *corpus, const index_array *feedback, const float *weights,
                        uint32_t *found, size_t count);
double corpus_usage(const struct corpus *corpus, uint32_t feedback);

/* The seed of `feedback`, which must have one. Give it back with corpus_release. */
struct seed *corpus_lend(struct corpus *corpus, uint32_t feedback);
/* The same, for any seed. */
struct seed *corpus_draw_any(struct corpus *corpus);
void corpus_release(struct corpus *corpus, struct seed *seed);

/* Swaps a seed's path into `path`. That may take a run, outside the budget. */
void corpus_take_path(struct corpus *corpus, struct seed *seed, struct path *path);

/* One whose pieces come from the seeds, of which there must be one by then, and from the program.
 */
struct mutator corpus_mutator(struct corpus *corpus);
