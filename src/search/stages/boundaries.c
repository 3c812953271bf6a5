/* Both sides of a changed comparison may be covered, and it may still be one out. */
#include "concolic/boundary.h"
#include "search/enquiry.h"

struct boundaries {
    struct search *search;
    struct enquiry enquiry;
};

static void *create(struct search *search)
{
    const struct boundaries self = {search, {.state = search->state}};
    return memory_copy(&self, sizeof self);
}

static void destroy(void *context)
{
    struct boundaries *self = context;
    enquiry_free(&self->enquiry);
    free(self);
}

static bool is_ready(const void *context)
{
    const struct boundaries *self = context;
    const struct search *search = self->search;
    ARRAY_EACH(branch, search->subject->change.branches)
        if (coverage_has(&search->state->coverage, *branch))
            return true;
    return false;
}

static double begin(void *context, const struct start *start)
{
    struct boundaries *self = context;
    boundary_derive(self->search->state, &self->enquiry.derived, start->path,
                    &self->search->subject->change);
    enquiry_begin(&self->enquiry);
    return ENQUIRY_PATIENCE;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct boundaries *self = context;
    return enquiry_propose(&self->enquiry, proposal);
}

const struct stage stage_boundaries = {
    .role = ROLE_FROM_PATH,
    .aim = AIM_CHANGE,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .begin = begin,
    .propose = propose,
};
