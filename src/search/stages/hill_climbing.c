/* The climb of siege.h. */
#include "search/stages/hill_climbing.h"

#include "concolic/negation.h"
#include "input/splice.h"

enum {
    MAX_MENDS = 5,
    MAX_MISSES = 64,
    SHRINKING_ODDS = 3, /* One in this many shorter paths replaces a base that is no richer. */
    NEAR_COUNT = 12,    /* The most bytes that one edit near the aim adds or removes. */
    FLAT_COUNT = 24,
    LAST_TESTS = 4,   /* At the end of a path, so many hidden branches count as leads too. */
    RENEWAL_ODDS = 4, /* On one in this many new bases, the aim may have relaxed queries again. */
    REACH = 256,      /* How many candidates before the aim may be tests of its bytes. */
};

static uint32_t draw(struct siege *siege, uint64_t bound)
{
    return (uint32_t)random_below(&siege->state->random, bound);
}

/* Below `bound`, with each power of two as likely as any other. */
static uint32_t draw_small(struct siege *siege, uint32_t bound)
{
    const uint32_t bits = draw(siege, 33 - (uint32_t)__builtin_clz(bound));
    return draw(siege, MIN(UINT64_C(1) << bits, bound));
}

static const struct path *latest(const struct siege *siege)
{
    return siege->mends ? &siege->trial : &siege->base;
}

static bool is_hidden(const struct siege *siege, const struct path *path, uint32_t candidate)
{
    return path_branch(path, candidate) >= siege->state->program->branch_count;
}

/* How often the path takes one of the program's own branches, up to 255. */
static uint32_t count_visits(const struct path *path, uint32_t branch)
{
    const struct trace *trace = &path->trace;
    const size_t place = trace_seek_covered(trace, branch);
    const bool is_taken = place < trace->covered.count && trace->covered.items[place] == branch;
    return is_taken ? trace->counts.items[place] : 0;
}

static bool covers(const struct path *path, uint32_t branch)
{
    return count_visits(path, branch) > 0;
}

static uint32_t last_candidate(const struct path *path, uint32_t branch)
{
    for (uint32_t i = path_length(path); i-- > 0;)
        if (path_branch(path, i) == branch)
            return i;
    return NO_CANDIDATE;
}

/* A branch that was first taken late is the likeliest to stand before something new. */
static bool take_aim(struct siege *siege)
{
    const uint64_t *covered_at = siege->state->coverage.covered_at;
    uint64_t best = 0;
    ARRAY_EACH(branch, siege->base.trace.covered) {
        if (!coverage_is_open(&siege->state->coverage, *branch))
            continue;
        const uint64_t promise = 1 + draw(siege, 1024 * (1 + covered_at[*branch]));
        if (promise > best)
            siege->aim = *branch;
        best = MAX(best, promise);
    }
    return best;
}

static bool has_form(const struct siege *siege)
{
    for (uint32_t i = 0; i < path_length(&siege->base); i++)
        if (siege->state->layout->count > 1 ||
            (is_hidden(siege, &siege->base, i) && !path_is_concretisation(&siege->base, i)))
            return true;
    return false;
}

/* Operands come before their users, so one backward pass finds the bytes that the aim reads. */
static void focus(struct siege *siege, uint32_t aimed_at)
{
    siege->aimed_at = aimed_at;
    siege->bytes.count = 0;
    if (aimed_at == NO_CANDIDATE)
        return;
    const expr_id root = path_condition(&siege->base, aimed_at)->expr;
    bool *is_read = memory_new(root + 1, sizeof *is_read);
    is_read[root] = true;
    for (expr_id expr = root; expr; expr--) {
        const struct node *node = &siege->base.trace.nodes.items[expr];
        if (is_read[expr] && node->op == OP_INPUT)
            ARRAY_PUSH(siege->bytes, node->a);
        for (uint32_t i = 0; is_read[expr] && i < MAX_OPERANDS; i++)
            is_read[node_operand(node, i)] = true;
    }
    free(is_read);
}

static void renew_aim(struct siege *siege)
{
    struct branch_record *record = &siege->state->records[siege->aim];
    record->relaxed_queries = record->relaxed_solutions = 0;
}

bool siege_begin(struct siege *siege, struct path *path)
{
    path_swap(&siege->base, path);
    if (!has_form(siege) || !take_aim(siege))
        return false;
    siege->mends = siege->misses = siege->edits = siege->kept_edits = 0;
    siege->leads = path_length(&siege->base);
    focus(siege, last_candidate(&siege->base, siege->aim));
    renew_aim(siege);
    return true;
}

static uint32_t next_lead(struct siege *siege)
{
    const struct path *path = latest(siege);
    while (siege->leads) {
        const uint32_t candidate = --siege->leads;
        const bool counts =
            !is_hidden(siege, path, candidate) ||
            (candidate + LAST_TESTS >= path_length(path) && !path_is_concretisation(path, candidate));
        if (counts && coverage_is_open(&siege->state->coverage, path_branch(path, candidate)) &&
            !negation_is_hopeless(siege->state, path, candidate))
            return candidate;
    }
    return NO_CANDIDATE;
}

/* The offset of an input byte that a candidate of the base reads; UINT32_MAX if it reads none. */
static uint32_t draw_byte(struct siege *siege, uint32_t candidate)
{
    if (candidate == siege->aimed_at && siege->bytes.count)
        return siege->bytes.items[draw(siege, siege->bytes.count)];
    const struct node *nodes = siege->base.trace.nodes.items;
    const struct node *node = &nodes[path_condition(&siege->base, candidate)->expr];
    while (op_infos[node->op].operands) {
        const uint32_t count = op_infos[node->op].operands;
        uint32_t at = draw(siege, count);
        for (uint32_t i = 1; i < count && nodes[node_operand(node, at)].op == OP_CONST; i++)
            at = (at + 1) % count;
        node = &nodes[node_operand(node, at)];
    }
    return node->op == OP_INPUT ? node->a : UINT32_MAX;
}

/* The nearest candidate in [from, at] that may be negated, looking back from `at`. */
static uint32_t test_before(struct siege *siege, const struct path *path, uint32_t from,
                            uint32_t at)
{
    for (uint32_t i = at + 1; i-- > from;)
        if (!negation_is_hopeless(siege->state, path, i))
            return i;
    return NO_CANDIDATE;
}

/* A candidate before the aim, on one of its bytes or on the next. */
static uint32_t test_of_aim(struct siege *siege)
{
    const uint32_t byte = draw_byte(siege, siege->aimed_at);
    uint32_t chosen = NO_CANDIDATE, seen = 0;
    for (uint32_t i = siege->aimed_at - MIN(siege->aimed_at, REACH); i < siege->aimed_at; i++)
        if (draw_byte(siege, i) - byte <= 1 && test_before(siege, &siege->base, i, i) == i &&
            draw(siege, ++seen) == 0)
            chosen = i;
    return chosen;
}

/* A branch of the program's own, whose other side the base never takes. */
static uint32_t test_to_enrich(struct siege *siege)
{
    const struct path *base = &siege->base;
    for (uint32_t i = draw(siege, path_length(base)) + 1; i-- > 0;)
        if (!is_hidden(siege, base, i) && !covers(base, branch_opposite(path_branch(base, i))) &&
            !negation_is_hopeless(siege->state, base, i))
            return i;
    return NO_CANDIDATE;
}

static uint32_t draw_test(struct siege *siege)
{
    const struct path *base = &siege->base;
    if (siege->aimed_at == NO_CANDIDATE && draw(siege, 4) == 0)
        return test_to_enrich(siege);
    if (siege->aimed_at == NO_CANDIDATE || draw(siege, 4) == 0)
        return test_before(siege, base, 0, draw(siege, path_length(base)));
    return draw(siege, 2) ? test_of_aim(siege)
                          : test_before(siege, base, 0,
                                        siege->aimed_at - draw_small(siege, siege->aimed_at + 1));
}

/* The first place where the trial takes a side that the base never does. */
static uint32_t first_stray(const struct siege *siege)
{
    for (uint32_t i = 0; i < path_length(&siege->trial); i++) {
        const uint32_t branch = path_branch(&siege->trial, i);
        if (!covers(&siege->base, branch) && covers(&siege->base, branch_opposite(branch)))
            return i;
    }
    return NO_CANDIDATE;
}

/* Failing a stray branch of the program's own: a parser stops at the test that failed, so the last
 * one is the best to mend. */
static uint32_t draw_mend(struct siege *siege)
{
    const uint32_t stray = siege->misses == 1 ? first_stray(siege) : NO_CANDIDATE;
    const uint32_t from = siege->turn + 1, end = path_length(&siege->trial);
    if (stray != NO_CANDIDATE || from >= end)
        return stray;
    return test_before(siege, &siege->trial, from,
                       draw(siege, 3) ? end - 1 : from + draw(siege, end - from));
}

static bool insert_solution(struct siege *siege)
{
    const uint32_t test = draw_test(siege);
    return test != NO_CANDIDATE &&
           negation_solve(siege->state, &siege->base, test, &siege->input) &&
           splice_insert_changes(&siege->input, &siege->base.trace.input, siege->state->layout);
}

/* Near the aim, text grows or shrinks a little. Elsewhere it mostly shrinks, which makes room. */
static bool resize_text(struct siege *siege)
{
    const byte_array *input = &siege->base.trace.input;
    const bool has_focus = siege->aimed_at != NO_CANDIDATE, is_near = has_focus && draw(siege, 3);
    const uint32_t offset =
        draw_byte(siege, is_near ? siege->aimed_at : draw(siege, path_length(&siege->base)));
    const uint32_t count = 1 + draw_small(siege, is_near ? NEAR_COUNT : (uint32_t)input->count);
    const bool grows = is_near ? draw(siege, 3) : !has_focus && draw(siege, 2);
    const struct layout *layout = siege->state->layout;
    ARRAY_ASSIGN(siege->input, input->items, input->count);
    if (!grows || offset >= input->count)
        return splice_remove(&siege->input, layout, offset, count);
    const uint8_t byte = draw(siege, 4) ? input->items[offset] : (uint8_t)(1 + draw(siege, 255));
    return splice_fill(&siege->input, layout, offset + 1, count, byte);
}

/* A run of one plain byte is a word or a number of any length, and leaves a query free. */
static bool flatten_text(struct siege *siege)
{
    const byte_array *input = &siege->base.trace.input;
    const bool has_focus = siege->aimed_at != NO_CANDIDATE;
    const uint32_t offset =
        draw_byte(siege, has_focus ? siege->aimed_at : draw(siege, path_length(&siege->base)));
    const uint32_t count = 1 + draw(siege, FLAT_COUNT);
    ARRAY_ASSIGN(siege->input, input->items, input->count);
    return splice_remove(&siege->input, siege->state->layout, offset, count) &&
           splice_fill(&siege->input, siege->state->layout, offset, count, '1');
}

static bool edit(struct siege *siege)
{
    const uint32_t kind = draw(siege, 8);
    return kind == 0 ? flatten_text(siege) : kind < 3 ? insert_solution(siege) : resize_text(siege);
}

/* Edits do no good to a record of fixed size, so they are made as often as they have been kept. */
static bool edits_next(struct siege *siege)
{
    return draw(siege, 8) && draw(siege, siege->edits + 4) < 3 * siege->kept_edits + 4;
}

/* False if the change that it drew cannot be made. */
static bool draw_change(struct siege *siege, struct choice *choice)
{
    if (siege->misses > MAX_MENDS)
        siege->mends = 0;
    *choice = (struct choice){.path = latest(siege), .candidate = NO_CANDIDATE};
    if (siege->mends)
        choice->candidate = draw_mend(siege);
    else if (!edits_next(siege))
        choice->candidate = draw_test(siege);
    else if (edit(siege))
        choice->input = &siege->input;
    return choice->input || choice->candidate != NO_CANDIDATE;
}

bool siege_choose(struct siege *siege, struct choice *choice)
{
    siege->state->salt = random_next(&siege->state->random);
    *choice = (struct choice){.path = latest(siege), .candidate = next_lead(siege)};
    bool is_chosen = choice->candidate != NO_CANDIDATE;
    while (!is_chosen && siege->misses++ < MAX_MISSES)
        is_chosen = draw_change(siege, choice);
    return is_chosen;
}

/* An aim that depends on no input is a flag or a count, which more coverage or more turns of its
 * loop may change. */
static bool is_better(struct siege *siege, const struct path *child, uint32_t aimed_at)
{
    const struct path *base = &siege->base;
    if (aimed_at != NO_CANDIDATE || siege->aimed_at != NO_CANDIDATE || !path_length(child))
        return aimed_at != NO_CANDIDATE;
    if (!covers(child, siege->aim))
        return false;
    if (child->trace.covered.count != base->trace.covered.count)
        return child->trace.covered.count > base->trace.covered.count;
    const size_t visits = count_visits(child, siege->aim), before = count_visits(base, siege->aim);
    if (visits != before)
        return visits > before;
    return path_length(child) >= path_length(base) || draw(siege, SHRINKING_ODDS) == 0;
}

void siege_observe(struct siege *siege, const struct attempt *attempt)
{
    siege->misses = 0;
    if (!attempt->usable)
        return;
    const uint32_t aimed_at = last_candidate(attempt->path, siege->aim);
    const bool is_edit = attempt->choice.input;
    siege->edits += is_edit;
    if (is_better(siege, attempt->path, aimed_at)) {
        siege->kept_edits += is_edit;
        path_swap(&siege->base, attempt->path);
        focus(siege, aimed_at);
        if (draw(siege, RENEWAL_ODDS) == 0)
            renew_aim(siege);
        siege->mends = 0;
    } else if (is_edit) {
        return;
    } else if (siege->mends < MAX_MENDS) {
        path_swap(&siege->trial, attempt->path);
        siege->turn = attempt->turn;
        siege->mends++;
    } else {
        siege->mends = siege->leads = 0;
        return;
    }
    siege->leads = path_length(latest(siege));
}

void siege_free(struct siege *siege)
{
    path_free(&siege->base);
    path_free(&siege->trial);
    ARRAY_FREE(siege->bytes);
    ARRAY_FREE(siege->input);
}
