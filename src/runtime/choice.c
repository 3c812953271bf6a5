#include "runtime/choice.h"

#include "runtime/path.h"

/* Each target of a jump is other code. Among data, many values mean a mapping and not a choice. */
enum { MAX_TARGETS = 256, MAX_VALUES = 32, MAX_SCANNED = 1024 };

/* Distinct, and rising. */
struct outcomes {
    uint64_t values[MAX_TARGETS];
    uint32_t count, limit;
};

/* False if there is no room. */
static bool add_outcome(struct outcomes *outcomes, uint64_t value)
{
    uint32_t at = outcomes->count;
    while (at && outcomes->values[at - 1] > value)
        at--;
    if (at && outcomes->values[at - 1] == value)
        return true;
    if (outcomes->count == outcomes->limit)
        return false;
    for (uint32_t i = outcomes->count++; i > at; i--)
        outcomes->values[i] = outcomes->values[i - 1];
    outcomes->values[at] = value;
    return true;
}

static bool list_outcomes(struct outcomes *outcomes, const struct node *lookup)
{
    /* More of the channel follows the tables, so a whole word can always be read. */
    const uint8_t *entry = runtime.channel->tables + lookup->b;
    const uint64_t mask = width_mask(lookup->width);
    uint64_t previous = 0;
    for (uint32_t i = 0; i < lookup->c; i++, entry += lookup->width / 8) {
        const uint64_t value = *(const uint64_t *)entry & mask;
        if ((i == 0 || value != previous) && !add_outcome(outcomes, value))
            return false;
        previous = value;
    }
    return true;
}

static void bisect(uint32_t site, struct term entry, const struct outcomes *outcomes)
{
    for (uint32_t low = 0, high = outcomes->count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const uint64_t *gap = &outcomes->values[middle];
        const uint64_t name =
            (runtime_steady_part(gap[0]) * 0x2545f4914f6cdd1d + runtime_steady_part(gap[1])) *
            0x9e3779b97f4a7c15;
        if (path_decide(site + (uint32_t)(name >> 40), term_with(OP_ULE, entry, gap[0])))
            high = middle;
        else
            low = middle + 1;
    }
}

/* The part of a term that alone decides its value, under extensions and constant scales. */
static struct term core_of(struct term term)
{
    const struct node *node = term_node(term.expr);
    const bool is_scaled = (node->op == OP_ADD || node->op == OP_MUL || node->op == OP_SHL) &&
                           term_node(node->b)->op == OP_CONST;
    const bool is_wrapper = node->op == OP_ZEXT || node->op == OP_SEXT || is_scaled;
    return is_wrapper && term_of(node->a).expr ? core_of(term_of(node->a)) : term;
}

static uint64_t fix(uint32_t site, struct term term, uint32_t limit)
{
    if (!term.expr || term_notes[term.expr].is_concretised)
        return term.value;
    const struct term core = core_of(term);
    const struct node *node = term_node(core.expr);
    struct outcomes outcomes;
    outcomes.count = 0;
    outcomes.limit = limit;
    if (node->op != OP_LOOKUP || node->c - 1 >= MAX_SCANNED || !list_outcomes(&outcomes, node))
        return path_concretise(site, term);
    bisect(site, core, &outcomes);
    term_notes[term.expr].is_concretised = true;
    return term.value;
}

uint64_t choice_fix(uint32_t site, struct term term)
{
    return fix(site, term, MAX_VALUES);
}

void __pathsmith_jump(expr_id expr, uint64_t target)
{
    fix(GATE_SITE(), term_checked(expr, 64, target), MAX_TARGETS);
}
