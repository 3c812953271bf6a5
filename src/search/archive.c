#include "search/archive.h"

#include <math.h>

enum {
    BUDGET = 24 << 20,
    MAX_LEAD_NEGATIONS = 4, /* A lead that has been run this often without success is false. */
    MAX_LEAD_VISITS = 4,
    TOURNAMENT = 3,
    MAX_DRAWS = 64,
};

void archive_init(struct archive *archive, struct state *state)
{
    *archive = (struct archive){0};
    trace_cache_init(&archive->trace_cache, state, BUDGET);
    archive->trace_cache.keeps_branches = true;
}

void archive_free(struct archive *archive)
{
    ARRAY_EACH(entry, archive->entries) {
        trace_cache_drop(&archive->trace_cache, entry->item);
        ARRAY_FREE(entry->leads);
    }
    ARRAY_FREE(archive->entries);
    trace_cache_free(&archive->trace_cache);
}

void archive_add(struct archive *archive, const struct path *path, struct arrival arrival,
                 uint32_t gained, double expense, index_array leads)
{
    ARRAY_PUSH(archive->entries, (struct archived){trace_cache_put(&archive->trace_cache, path), arrival, leads,
                                                   gained, 0, expense, path->trace.covered.count});
}

static size_t count_open_leads(const struct state *state, struct archived *entry)
{
    size_t kept = 0;
    ARRAY_EACH(branch, entry->leads)
        if (coverage_is_open(&state->coverage, *branch) &&
            state->records[*branch].negations < MAX_LEAD_NEGATIONS)
            entry->leads.items[kept++] = *branch;
    return entry->leads.count = kept;
}

struct archived *archive_best_lead(struct archive *archive)
{
    struct archived *best = NULL;
    double most = 1;
    ARRAY_EACH(entry, archive->entries) {
        const double price = (1 << entry->visits % MAX_LEAD_VISITS) * entry->expense;
        if (entry->visits >= MAX_LEAD_VISITS || (double)entry->leads.count / price < most)
            continue;
        const double promise = floor((double)count_open_leads(archive->trace_cache.state, entry) / price);
        if (promise >= most) {
            most = promise;
            best = entry;
        }
    }
    return best;
}

static double appeal(const struct archived *entry)
{
    const int32_t gained_bits = 32 - __builtin_clz(entry->gained + 1);
    return gained_bits / (1.0 + entry->visits);
}

/* An entry's chance is in inverse proportion to its expense, within bounds. */
static struct archived *draw_thriftily(struct archive *archive)
{
    struct random *random = &archive->trace_cache.state->random;
    for (uint32_t draws = 1;; draws++) {
        struct archived *entry =
            &archive->entries.items[random_below(random, archive->entries.count)];
        if (entry->expense <= 1 || random_unit(random) * entry->expense < 1 || draws == MAX_DRAWS)
            return entry;
    }
}

struct archived *archive_draw(struct archive *archive)
{
    struct archived *best = NULL;
    for (uint32_t i = 0; archive->entries.count && i < TOURNAMENT; i++) {
        struct archived *entry = draw_thriftily(archive);
        if (!best || appeal(entry) > appeal(best))
            best = entry;
    }
    return best;
}

struct archived *archive_draw_rich(struct archive *archive)
{
    const bool prefers_late = random_below(&archive->trace_cache.state->random, 2);
    struct archived *best = NULL;
    ARRAY_EACH(entry, archive->entries)
        if ((prefers_late ? entry->gained : !best || entry->covered >= best->covered) &&
            (!best || entry->covered > best->covered ||
             random_below(&archive->trace_cache.state->random, TOURNAMENT)))
            best = entry;
    return best;
}

const byte_array *archive_glance(struct archive *archive)
{
    struct random *random = &archive->trace_cache.state->random;
    const size_t count = archive->entries.count;
    return count ? trace_cache_input(archive->entries.items[random_below(random, count)].item) : NULL;
}

void archive_visit(struct archive *archive, struct archived *entry, struct path *path)
{
    entry->visits++;
    trace_cache_take(&archive->trace_cache, entry->item, path);
}
