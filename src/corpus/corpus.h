/* The inputs that are worth starting from: for each mark, the shortest that has shown it. */
#pragma once

#include "mutate/mutator.h"

struct seed {
    byte_array packed; /* By input_pack. */
    uint32_t anchor;   /* Of the rarest branch that it was kept for. */
    uint32_t holders;  /* The marks whose shortest input it is, and the caller if drawn. */
    uint32_t place;    /* In the stock's list. */
    double waste;      /* The work spent on it since that last paid, in usual executions. */
};

struct mark_record {
    struct seed *shortest; /* NULL until a run that ended well has shown the mark. */
    uint32_t size;             /* Of that input, packed. */
    uint32_t runs;             /* That have shown it. */
};

struct corpus {
    struct state *state;
    struct mark_record *records;
    index_array branches, others; /* The marks that have an input: coverage, and the rest. */
    ARRAY(struct seed *) seeds;
    size_t room; /* The bytes that are left for inputs that only add lesser marks. */
    index_array marks;
};

void corpus_init(struct corpus *corpus, struct state *state);
void corpus_free(struct corpus *corpus);

/* Counts a run's marks, and keeps its input if need be. True if one of them was new. */
bool corpus_add(struct corpus *corpus, const struct trace *trace);

/* An input with one of `marks` that few runs have shown, and that has not had much work lately.
 * `worths`, unless NULL, says for each mark how many times more it may have had. NULL if there is
 * no input. Give it back with stock_release. */
struct seed *corpus_draw_rare(struct corpus *corpus, const index_array *marks,
                                 const float *worths);
/* The same, for any input. */
struct seed *corpus_draw_any(struct corpus *corpus);
/* From any input, until the next change. There must be one. */
struct text corpus_borrow(void *context, const struct source *source);
void corpus_release(struct corpus *corpus, struct seed *seed);
