/* Traces a seed on both builds, and solves for inputs on which they decide or print otherwise. */
#include "concolic/product.h"
#include "search/enquiry.h"

enum { DERIVATIONS = 2 }; /* One for each build to leave its path. */

struct disagreements {
    struct search *search;
    struct product product;
    struct enquiry enquiry;
    uint32_t left;   /* Derivations of this seed. */
    bool new_leaves; /* In the latest. */
};

static void *create(struct search *search)
{
    const struct disagreements self = {
        search,
        {.old.program = &search->subject->reference.program, .new.program = search->state->program},
        .enquiry.state = search->state,
    };
    return memory_copy(&self, sizeof self);
}

static void destroy(void *context)
{
    struct disagreements *self = context;
    product_free(&self->product);
    enquiry_free(&self->enquiry);
    free(self);
}

static bool is_ready(const void *context)
{
    const struct disagreements *self = context;
    return reference_is_ours(&self->search->subject->reference);
}

static double begin(void *context, const struct start *start)
{
    struct disagreements *self = context;
    struct state *state = self->search->state;
    struct product *product = &self->product;
    enquiry_trace(self->search, start->seed, &product->new.path);
    if (!state_run_old(state, &product->new.path, product->old.program, &product->old.path) ||
        !input_equals(&product->old.path.trace.input, &product->new.path.trace.input))
        return 0;
    product_match(product);
    self->enquiry.open.count = 0;
    self->left = DERIVATIONS;
    self->new_leaves = random_below(&state->random, 2);
    return ENQUIRY_PATIENCE;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct disagreements *self = context;
    while (!enquiry_propose(&self->enquiry, proposal)) {
        if (!self->left)
            return false;
        self->left--;
        self->new_leaves = !self->new_leaves;
        product_derive(&self->product, self->search->state, &self->enquiry.derived,
                       self->new_leaves);
        enquiry_begin(&self->enquiry);
    }
    return true;
}

const struct stage stage_disagreements = {
    .role = ROLE_FROM_SEED,
    .aim = AIM_CHANGE,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .begin = begin,
    .propose = propose,
};
