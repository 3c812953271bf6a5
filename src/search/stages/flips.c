/* Some branches are on every path and can never be taken the other way. So a branch is tried on
 * ever fewer of the paths that offer it. Where the prefix forbids the other side, the condition is
 * now and then solved alone: the run will leave the path, but may come back to the branch. */
#include "search/stages/flips.h"

#include "corpus/feedback.h"
#include "concolic/negation.h"
#include "input/splice.h"

#include <ctype.h>

enum { BUDGET = 32 << 20, MOST_WAITING = 512, TRIES_A_DOUBLING = 4 };
static const double SHIFT_CHANCE = 0.3;

void leads_init(struct leads *leads, const struct corpus *corpus)
{
    struct state *state = corpus->state;
    *leads = (struct leads){
        .state = state,
        .corpus = corpus,
        .records = memory_new(path_branch_limit(state->program), sizeof *leads->records),
    };
    trace_cache_init(&leads->trace_cache, state, BUDGET);
}

void leads_free(struct leads *leads)
{
    ARRAY_EACH(item, leads->waiting)
        trace_cache_drop(&leads->trace_cache, *item);
    ARRAY_FREE(leads->waiting);
    ARRAY_FREE(leads->choices);
    ARRAY_FREE(leads->corrections);
    ARRAY_FREE(leads->input);
    map_free(&leads->misses);
    map_free(&leads->endings);
    trace_cache_free(&leads->trace_cache);
    path_free(&leads->path);
    free(leads->records);
}

void leads_add(struct leads *leads, const struct path *path)
{
    if (leads->waiting.count < MOST_WAITING)
        ARRAY_PUSH(leads->waiting, trace_cache_put(&leads->trace_cache, path));
}

/* True of the first few occasions, from 1, and then of `density` in each doubling. */
static bool is_due(uint64_t occasion, uint64_t density)
{
    return occasion >> __builtin_ctzll(occasion) < 2 * density;
}

static bool is_open(const struct leads *leads, uint32_t candidate)
{
    const uint32_t branch = path_branch(&leads->path, candidate);
    return coverage_is_open(&leads->state->coverage, branch) &&
           !path_is_concretisation(&leads->path, candidate);
}

/* Considers each branch once: where it last occurs with a chance, or else where it last occurs. */
static void list_choices(struct leads *leads, bool alone)
{
    const struct path *path = &leads->path;
    for (uint32_t i = path_length(path); i-- > 0;) {
        struct lead_record *record = &leads->records[path_branch(path, i)];
        if (record->serial == path->serial || !is_open(leads, i) ||
            (!alone && negation_is_hopeless(leads->state, path, i)))
            continue;
        record->serial = path->serial;
        if (alone ? is_due(++record->blocked, 1) : is_due(++record->sightings, TRIES_A_DOUBLING))
            ARRAY_PUSH(leads->choices,
                       (struct choice){.path = path, .candidate = i, .alone = alone});
    }
}

static void add_correction(struct leads *leads, enum correction_kind kind,
                           const struct spelling *spelling)
{
    ARRAY_PUSH(leads->corrections, (struct correction){kind, spelling->offset, spelling->letter});
}

/* Only the first run to match a letter is followed up. That must be the insertion, which leaves the
 * word room for the letters to come. When the keyword is complete, the surplus has to go. */
static void list_corrections(struct leads *leads)
{
    const struct program *program = leads->state->program;
    for (struct spelling spelling = {0}; comparison_next(program, &leads->path.trace, &spelling);) {
        const uint32_t mark = marks_of_spelling(program, &spelling);
        if (!leads->corpus->records[mark].runs && is_due(++*map_insert(&leads->misses, mark), 1)) {
            add_correction(leads, CORRECTION_OVERWRITE, &spelling);
            add_correction(leads, CORRECTION_INSERT, &spelling);
        } else if (spelling.matched && spelling.is_last && spelling.place > 0 &&
                   is_due(++*map_insert(&leads->endings, mark), 1)) {
            add_correction(leads, CORRECTION_END_WORD, &spelling);
        }
    }
}

static uint32_t count_letters(const byte_array *input, size_t start)
{
    size_t end = start;
    while (end < input->count && (isalnum(input->items[end]) || input->items[end] == '_'))
        end++;
    return (uint32_t)(end - start);
}

static struct choice correct(struct leads *leads, struct correction correction)
{
    const struct layout *layout = leads->state->layout;
    const uint32_t offset = correction.offset;
    byte_array *input = &leads->input;
    ARRAY_ASSIGN(*input, leads->path.trace.input.items, leads->path.trace.input.count);
    if (correction.kind == CORRECTION_END_WORD)
        splice_remove(input, layout, offset + 1, count_letters(input, offset + 1));
    else if (correction.kind == CORRECTION_OVERWRITE ||
             !splice_fill(input, layout, offset, 1, correction.letter))
        input->items[offset] = correction.letter;
    return (struct choice){.path = &leads->path, .input = input};
}

static void take_up(struct leads *leads, struct cached_trace *item)
{
    trace_cache_take(&leads->trace_cache, item, &leads->path);
    trace_cache_drop(&leads->trace_cache, item);
    list_choices(leads, false);
    list_choices(leads, true);
    list_corrections(leads);
}

bool leads_choose(struct leads *leads, struct choice *choice)
{
    for (;;) {
        while (leads->choices.count) {
            *choice = leads->choices.items[--leads->choices.count];
            if (!is_open(leads, choice->candidate))
                continue;
            if (random_unit(&leads->state->random) < SHIFT_CHANCE)
                choice->alterations = ALTER_SHIFT;
            return true;
        }
        if (leads->corrections.count) {
            *choice = correct(leads, leads->corrections.items[--leads->corrections.count]);
            return true;
        }
        if (!leads->waiting.count)
            return false;
        take_up(leads, leads->waiting.items[--leads->waiting.count]);
    }
}
