/* Nothing is known of the edit. Both builds make the same expressions of the same code, so whatever
 * only one path has is its doing: the changed conditions, and all later ones that depend on a
 * changed value. Between two shared conditions, the lone ones of each build are paired in order. */
#include "concolic/product.h"

#include "base/hash.h"

/* The keys of the questions. A branch of the new build is its own. */
enum { OLD_KEYS = 1 << 29, OUTPUT_KEYS = 1 << 30, KEYS_OF_OUTPUTS = 4 };
enum { OUTPUT_REACH = 16 }; /* How far ahead the partner of an output may be. */

static uint64_t hash_constraint(const struct product_side *side, size_t index)
{
    const struct constraint *constraint = &side->path.constraints.items[index];
    return hash_combine(side->hashes.items[constraint->expr] + constraint->equal,
                        constraint->value);
}

static void index_side(struct product_side *side)
{
    fusion_hash(&side->path.trace, &side->hashes);
    map_clear(&side->constraints);
    for (size_t i = side->path.constraints.count; i-- > 0;)
        *map_insert(&side->constraints, hash_constraint(side, i)) = i;
}

/* Addresses and the checks of memory differ between any two builds. */
static bool is_test(const struct product_side *side, const struct candidate *candidate)
{
    return !side->path.constraints.items[candidate->constraint].soft &&
           candidate->branch < path_first_check(side->program);
}

static void list_lone(struct product_side *side, struct product_side *other, bool is_new)
{
    uint32_t gap = 0;
    side->lone.count = 0;
    for (uint32_t i = 0; i < path_length(&side->path); i++) {
        const struct candidate *candidate = &side->path.candidates.items[i];
        if (!is_test(side, candidate))
            continue;
        const uint64_t *shared =
            map_find(&other->constraints, hash_constraint(side, candidate->constraint));
        if (shared)
            gap = MAX(gap, (is_new ? candidate->constraint : (uint32_t)*shared) + 1);
        else
            ARRAY_PUSH(side->lone, (struct lone_test){i, gap});
    }
}

void product_match(struct product *product)
{
    index_side(&product->old);
    index_side(&product->new);
    list_lone(&product->old, &product->new, false);
    list_lone(&product->new, &product->old, true);
}

/* Conditions */

struct merger {
    struct product *product;
    struct path *derived;
    bool new_leaves;
    size_t kept; /* Of the new path's constraints. */
};

static void keep_up_to(struct merger *merger, size_t end)
{
    while (merger->kept < end)
        derivation_keep(merger->derived,
                        merger->product->new.path.constraints.items[merger->kept++]);
}

static void add_old(struct merger *merger, const struct lone_test *test)
{
    const struct path *path = &merger->product->old.path;
    const struct candidate *candidate = &path->candidates.items[test->candidate];
    struct constraint constraint = path->constraints.items[candidate->constraint];
    constraint.expr = fusion_adopt(&merger->product->fusion, constraint.expr);
    if (merger->new_leaves)
        derivation_keep(merger->derived, constraint);
    else
        derivation_ask(merger->derived, constraint, OLD_KEYS + candidate->branch);
}

/* `partner` may be NULL. Whichever build is to leave its path comes second. */
static void add_new(struct merger *merger, const struct lone_test *test,
                    const struct lone_test *partner)
{
    const struct path *path = &merger->product->new.path;
    const struct candidate *candidate = &path->candidates.items[test->candidate];
    keep_up_to(merger, candidate->constraint);
    if (partner && merger->new_leaves)
        add_old(merger, partner);
    if (merger->new_leaves)
        derivation_ask(merger->derived, path->constraints.items[merger->kept++], candidate->branch);
    keep_up_to(merger, candidate->constraint + 1);
    if (partner && !merger->new_leaves)
        add_old(merger, partner);
}

static void merge_conditions(struct merger *merger)
{
    const struct product *product = merger->product;
    const struct lone_test *old = product->old.lone.items, *newer = product->new.lone.items;
    for (size_t olds = product->old.lone.count, news = product->new.lone.count; olds || news;) {
        const bool takes_old = olds && (!news || old->gap <= newer->gap);
        const bool takes_new = news && (!olds || newer->gap <= old->gap);
        if (takes_new) {
            add_new(merger, newer++, takes_old ? old : NULL);
        } else {
            keep_up_to(merger, old->gap);
            add_old(merger, old);
        }
        old += takes_old;
        olds -= takes_old;
        news -= takes_new;
    }
}

/* Outputs */

static void list_lone_outputs(const struct product_side *side, const struct product_side *other,
                              index_array *lone)
{
    struct map shared = {0};
    ARRAY_EACH(output, other->path.trace.outputs)
        map_add(&shared, other->hashes.items[*output]);
    ARRAY_EACH(output, side->path.trace.outputs)
        if (map_add(&shared, side->hashes.items[*output]))
            ARRAY_PUSH(*lone, *output);
    map_free(&shared);
}

/* One that has no partner is a constant in the other build. */
static void ask_for_other_value(struct path *derived, expr_id output, expr_id partner)
{
    const expr_id expr = partner ? derivation_add_node(derived, OP_SUB, output, partner) : output;
    const struct constraint as_it_is = {derived->trace.nodes.items[expr].value, expr,
                                        .equal = true};
    derivation_ask(derived, as_it_is, OUTPUT_KEYS + path_length(derived) % KEYS_OF_OUTPUTS);
}

/* The builds have printed the same on this input, so partners have one value. */
static size_t find_partner(const struct node *output, const struct product_side *old,
                           const index_array *olds, size_t first)
{
    for (size_t i = first; i < MIN(olds->count, first + OUTPUT_REACH); i++) {
        const struct node *other = &old->path.trace.nodes.items[olds->items[i]];
        if (other->width == output->width && other->value == output->value)
            return i;
    }
    return olds->count;
}

static void merge_outputs(struct merger *merger)
{
    struct product *product = merger->product;
    index_array olds = {0}, news = {0};
    list_lone_outputs(&product->old, &product->new, &olds);
    list_lone_outputs(&product->new, &product->old, &news);
    if (olds.count || news.count)
        keep_up_to(merger, product->new.path.constraints.count);
    size_t next = 0;
    ARRAY_EACH(output, news) {
        const size_t found =
            find_partner(&product->new.path.trace.nodes.items[*output], &product->old, &olds, next);
        const bool is_found = found < olds.count;
        ask_for_other_value(merger->derived, *output,
                            is_found ? fusion_adopt(&product->fusion, olds.items[found]) : 0);
        next = is_found ? found + 1 : next;
    }
    for (; next < olds.count; next++)
        ask_for_other_value(merger->derived, fusion_adopt(&product->fusion, olds.items[next]), 0);
    ARRAY_FREE(olds);
    ARRAY_FREE(news);
}

void product_derive(struct product *product, struct state *state, struct path *derived,
                    bool new_leaves)
{
    struct merger merger = {product, derived, new_leaves, 0};
    derivation_begin(state, derived, &product->new.path);
    fusion_begin(&product->fusion, derived, &product->old.path.trace);
    merge_conditions(&merger);
    if (!new_leaves)
        merge_outputs(&merger);
}

static void side_free(struct product_side *side)
{
    path_free(&side->path);
    ARRAY_FREE(side->hashes);
    map_free(&side->constraints);
    ARRAY_FREE(side->lone);
}

void product_free(struct product *product)
{
    side_free(&product->old);
    side_free(&product->new);
    fusion_free(&product->fusion);
}
