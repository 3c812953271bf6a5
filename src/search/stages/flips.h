/* Goes through each path that showed something new, for branches whose other side is uncovered,
 * and for letters of keywords that no run has matched. */
#pragma once

#include "corpus/corpus.h"
#include "corpus/trace_cache.h"
#include "search/strategy.h"

struct lead_record {
    uint32_t sightings; /* Paths on which it could be tried. */
    uint32_t blocked;   /* Those on which its prefix forbade that. */
    uint64_t serial;    /* Of the path on which it was last considered. */
};

enum correction_kind { CORRECTION_OVERWRITE, CORRECTION_INSERT, CORRECTION_END_WORD };

/* An edit at the letter that a test wanted. */
struct correction {
    enum correction_kind kind;
    uint32_t offset;
    uint8_t letter;
};

struct leads {
    struct state *state;
    const struct corpus *corpus;
    struct trace_cache trace_cache;
    ARRAY(struct cached_trace *) waiting; /* The newest last. */
    struct path path;
    ARRAY(struct choice) choices;         /* On that path; the next one last. */
    ARRAY(struct correction) corrections; /* Likewise. */
    struct map misses;                    /* A mark -> how many paths have just missed it. */
    struct map endings;                   /* A mark -> on how many a match has stopped with it. */
    byte_array input;
    struct lead_record *records; /* For each branch. */
};

void leads_init(struct leads *leads, const struct corpus *corpus);
void leads_free(struct leads *leads);

void leads_add(struct leads *leads, const struct path *path);
/* False if no lead is waiting. */
bool leads_choose(struct leads *leads, struct choice *choice);
