/* Short inputs are quick to run, and leave room to grow. The shortest input for a branch of a lexer
 * is little more than one token, so the stock is also a dictionary of the program's language.
 *
 * Rarity balances itself: the runs made from a rare mark's input mostly show that mark again. */
#include "corpus/corpus.h"

#include "corpus/feedback.h"

enum { BUDGET = 48 << 20 };

/* The mark that is least worn is drawn. Its wear counts its runs, and the work that its input has
 * wasted; noise then multiplies that by up to ten. */
static const double WASTE_WEIGHT = 0.5;
static const double LEAST_WEAR = 8;
static const double NOISE = 0.9;

void corpus_init(struct corpus *corpus, struct state *state)
{
    *corpus = (struct corpus){
        .state = state,
        .records = memory_new(marks_limit(state->program), sizeof *corpus->records),
        .room = BUDGET,
    };
}

static void specimen_free(struct seed *seed)
{
    ARRAY_FREE(seed->packed);
    free(seed);
}

void corpus_free(struct corpus *corpus)
{
    ARRAY_EACH(seed, corpus->seeds)
        specimen_free(*seed);
    ARRAY_FREE(corpus->seeds);
    ARRAY_FREE(corpus->branches);
    ARRAY_FREE(corpus->others);
    ARRAY_FREE(corpus->marks);
    free(corpus->records);
}

void corpus_release(struct corpus *corpus, struct seed *seed)
{
    if (!seed || --seed->holders)
        return;
    struct seed *last = corpus->seeds.items[--corpus->seeds.count];
    corpus->seeds.items[last->place = seed->place] = last;
    corpus->room += seed->packed.count;
    specimen_free(seed);
}

static struct seed *keep(struct corpus *corpus, const byte_array *input)
{
    struct seed *seed = memory_new(1, sizeof *seed);
    input_pack(&seed->packed, input, corpus->state->layout);
    seed->place = (uint32_t)corpus->seeds.count;
    ARRAY_PUSH(corpus->seeds, seed);
    corpus->room -= MIN(corpus->room, seed->packed.count);
    return seed;
}

static void entrust(struct corpus *corpus, uint32_t mark, struct seed *seed)
{
    struct mark_record *record = &corpus->records[mark];
    index_array *list =
        mark < corpus->state->program->branch_count ? &corpus->branches : &corpus->others;
    if (!record->shortest)
        ARRAY_PUSH(*list, mark);
    seed->holders++;
    corpus_release(corpus, record->shortest);
    record->shortest = seed;
    record->size = (uint32_t)seed->packed.count;
}

bool corpus_add(struct corpus *corpus, const struct trace *trace)
{
    const struct program *program = corpus->state->program;
    const size_t size = input_packed_size(&trace->input, corpus->state->layout);
    const bool ended_well = trace->outcome == OUTCOME_EXIT, has_room = size <= corpus->room;
    struct seed *seed = NULL;
    bool is_novel = false;
    uint32_t rarest = UINT32_MAX; /* Of the branches that it is kept for. */
    marks_list(program, trace, &corpus->marks);
    ARRAY_EACH(mark, corpus->marks) {
        struct mark_record *record = &corpus->records[*mark];
        is_novel |= record->runs == 0;
        record->runs += record->runs < UINT32_MAX;
        if (record->shortest ? record->size <= size : !has_room && *mark >= program->branch_count)
            continue;
        if (!ended_well)
            continue;
        entrust(corpus, *mark, seed = seed ? seed : keep(corpus, &trace->input));
        if (*mark < path_branch_limit(program) &&
            (rarest == UINT32_MAX || record->runs < corpus->records[rarest].runs))
            rarest = *mark;
    }
    if (seed)
        seed->anchor = rarest == UINT32_MAX ? NO_ANCHOR : anchor_of(trace, rarest);
    return is_novel;
}

static struct seed *lend(struct seed *seed)
{
    if (seed)
        seed->holders++;
    return seed;
}

struct seed *corpus_draw_rare(struct corpus *corpus, const index_array *marks, const float *worths)
{
    struct seed *best = NULL;
    double least = 0;
    ARRAY_EACH(mark, *marks) {
        const struct mark_record *record = &corpus->records[*mark];
        const double worth = worths ? worths[*mark] : 1;
        if (!record->shortest || (best && record->runs >= least * worth))
            continue;
        const double wear = (record->runs + WASTE_WEIGHT * record->shortest->waste + LEAST_WEAR) /
                            (worth * (1 - NOISE * random_unit(&corpus->state->random)));
        if (!best || wear < least) {
            least = wear;
            best = record->shortest;
        }
    }
    return lend(best);
}

struct seed *corpus_draw_any(struct corpus *corpus)
{
    const size_t count = corpus->seeds.count;
    return lend(count ? corpus->seeds.items[random_below(&corpus->state->random, count)] : NULL);
}

static const struct seed *glance(struct corpus *corpus)
{
    struct random *random = &corpus->state->random;
    if (corpus->branches.count && random_below(random, 2))
        return corpus->records[corpus->branches.items[random_below(random, corpus->branches.count)]]
            .shortest;
    return corpus->seeds.items[random_below(random, corpus->seeds.count)];
}

struct text corpus_borrow(void *context, const struct source *source)
{
    struct corpus *corpus = context;
    const struct seed *seed = glance(corpus);
    struct text text = {.anchor = seed->anchor};
    text.bytes = input_packed_source(&seed->packed, corpus->state->layout, source, &text.length);
    return text;
}
