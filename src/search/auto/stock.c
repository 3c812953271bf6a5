/* Short inputs are quick to run, and leave room to grow. The shortest input for a branch of a lexer
 * is little more than one token, so the stock is also a dictionary of the program's language.
 *
 * Rarity balances itself: the runs made from a rare mark's input mostly show that mark again. */
#include "search/auto/stock.h"

#include "search/auto/marks.h"

enum { BUDGET = 48 << 20 };

/* The mark that is least worn is drawn. Its wear counts its runs, and the work that its input has
 * wasted; noise then multiplies that by up to ten. */
static const double WASTE_WEIGHT = 0.5;
static const double LEAST_WEAR = 8;
static const double NOISE = 0.9;

void stock_init(struct stock *stock, struct state *state)
{
    *stock = (struct stock){
        .state = state,
        .records = memory_new(marks_limit(state->program), sizeof *stock->records),
        .room = BUDGET,
    };
}

static void specimen_free(struct specimen *specimen)
{
    ARRAY_FREE(specimen->packed);
    free(specimen);
}

void stock_free(struct stock *stock)
{
    ARRAY_EACH(specimen, stock->specimens)
        specimen_free(*specimen);
    ARRAY_FREE(stock->specimens);
    ARRAY_FREE(stock->branches);
    ARRAY_FREE(stock->others);
    ARRAY_FREE(stock->marks);
    free(stock->records);
}

void stock_release(struct stock *stock, struct specimen *specimen)
{
    if (!specimen || --specimen->holders)
        return;
    struct specimen *last = stock->specimens.items[--stock->specimens.count];
    stock->specimens.items[last->place = specimen->place] = last;
    stock->room += specimen->packed.count;
    specimen_free(specimen);
}

static struct specimen *keep(struct stock *stock, const byte_array *input)
{
    struct specimen *specimen = memory_new(1, sizeof *specimen);
    input_pack(&specimen->packed, input, stock->state->layout);
    specimen->place = (uint32_t)stock->specimens.count;
    ARRAY_PUSH(stock->specimens, specimen);
    stock->room -= MIN(stock->room, specimen->packed.count);
    return specimen;
}

static void entrust(struct stock *stock, uint32_t mark, struct specimen *specimen)
{
    struct mark_record *record = &stock->records[mark];
    index_array *list =
        mark < stock->state->program->branch_count ? &stock->branches : &stock->others;
    if (!record->shortest)
        ARRAY_PUSH(*list, mark);
    specimen->holders++;
    stock_release(stock, record->shortest);
    record->shortest = specimen;
    record->size = (uint32_t)specimen->packed.count;
}

bool stock_add(struct stock *stock, const struct trace *trace)
{
    const struct program *program = stock->state->program;
    const size_t size = input_packed_size(&trace->input, stock->state->layout);
    const bool ended_well = trace->outcome == OUTCOME_EXIT, has_room = size <= stock->room;
    struct specimen *specimen = NULL;
    bool is_novel = false;
    uint32_t rarest = UINT32_MAX; /* Of the branches that it is kept for. */
    marks_list(program, trace, &stock->marks);
    ARRAY_EACH(mark, stock->marks) {
        struct mark_record *record = &stock->records[*mark];
        is_novel |= record->runs == 0;
        record->runs += record->runs < UINT32_MAX;
        if (record->shortest ? record->size <= size : !has_room && *mark >= program->branch_count)
            continue;
        if (!ended_well)
            continue;
        entrust(stock, *mark, specimen = specimen ? specimen : keep(stock, &trace->input));
        if (*mark < path_branch_limit(program) &&
            (rarest == UINT32_MAX || record->runs < stock->records[rarest].runs))
            rarest = *mark;
    }
    if (specimen)
        specimen->anchor = rarest == UINT32_MAX ? NO_ANCHOR : anchor_of(trace, rarest);
    return is_novel;
}

static struct specimen *lend(struct specimen *specimen)
{
    if (specimen)
        specimen->holders++;
    return specimen;
}

struct specimen *stock_draw_rare(struct stock *stock, const index_array *marks, const float *worths)
{
    struct specimen *best = NULL;
    double least = 0;
    ARRAY_EACH(mark, *marks) {
        const struct mark_record *record = &stock->records[*mark];
        const double worth = worths ? worths[*mark] : 1;
        if (!record->shortest || (best && record->runs >= least * worth))
            continue;
        const double wear = (record->runs + WASTE_WEIGHT * record->shortest->waste + LEAST_WEAR) /
                            (worth * (1 - NOISE * random_unit(&stock->state->random)));
        if (!best || wear < least) {
            least = wear;
            best = record->shortest;
        }
    }
    return lend(best);
}

struct specimen *stock_draw_any(struct stock *stock)
{
    const size_t count = stock->specimens.count;
    return lend(count ? stock->specimens.items[random_below(&stock->state->random, count)] : NULL);
}

static const struct specimen *glance(struct stock *stock)
{
    struct random *random = &stock->state->random;
    if (stock->branches.count && random_below(random, 2))
        return stock->records[stock->branches.items[random_below(random, stock->branches.count)]]
            .shortest;
    return stock->specimens.items[random_below(random, stock->specimens.count)];
}

struct text stock_borrow(void *context, const struct source *source)
{
    struct stock *stock = context;
    const struct specimen *specimen = glance(stock);
    struct text text = {.anchor = specimen->anchor};
    text.bytes = input_packed_source(&specimen->packed, stock->state->layout, source, &text.length);
    return text;
}
