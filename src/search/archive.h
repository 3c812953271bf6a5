/* The paths that covered something new, for a search that wants to go back to one. */
#pragma once

#include "rank/features.h"
#include "corpus/trace_cache.h"

struct archived {
    struct cached_trace *item;
    struct arrival arrival;
    index_array leads; /* Its branches that could be negated, and whose opposites are uncovered. */
    uint32_t gained, visits;
    double expense; /* How many executions one run of it counts for. */
    size_t covered; /* How many of the program's branches it takes. */
};

struct archive {
    struct trace_cache trace_cache;
    ARRAY(struct archived) entries;
};

void archive_init(struct archive *archive, struct state *state);
void archive_free(struct archive *archive);

/* Takes over `leads`. */
void archive_add(struct archive *archive, const struct path *path, struct arrival arrival,
                 uint32_t gained, double expense, index_array leads);

/* The entry with the most leads for the visits that it has had, or NULL if none is promising. */
struct archived *archive_best_lead(struct archive *archive);
/* A random entry, more likely one that gained much and was seldom visited. NULL if there is none.
 */
struct archived *archive_draw(struct archive *archive);
/* A random entry: a late one that gained one of the program's own branches, or one of those that
 * cover most. NULL if there is none. */
struct archived *archive_draw_rich(struct archive *archive);
/* The input of a random entry, or NULL if there is none. */
const byte_array *archive_glance(struct archive *archive);
/* Counts a visit, and swaps the entry's path into `path`. */
void archive_visit(struct archive *archive, struct archived *entry, struct path *path);
