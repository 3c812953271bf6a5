/* Both sides of a changed comparison may be covered, and it may still be one out. */
#include "concolic/boundary.h"
#include "search/enquiry.h"

struct boundaries {
    struct search *search;
    struct path path;
    struct enquiry enquiry;
    bool has_more; /* The comparisons after the sites are yet to come. */
};

static void *create(struct search *search)
{
    const struct boundaries self = {search, .enquiry.state = search->state};
    return memory_copy(&self, sizeof self);
}

static void destroy(void *context)
{
    struct boundaries *self = context;
    enquiry_free(&self->enquiry);
    path_free(&self->path);
    free(self);
}

static bool is_ready(const void *context)
{
    const struct boundaries *self = context;
    const struct focus *focus = &self->search->corpus.focus;
    return focus->code && focus->seeded[false].count;
}

static double begin(void *context, const struct start *start)
{
    struct boundaries *self = context;
    struct search *search = self->search;
    enquiry_trace(search, start->seed, &self->path);
    boundary_derive_at_decisions(search->state, &self->enquiry.derived, &self->path,
                                 &search->subject->change);
    enquiry_begin(&self->enquiry);
    self->has_more = true;
    return ENQUIRY_PATIENCE;
}

static bool propose(void *context, struct proposal *proposal)
{
    struct boundaries *self = context;
    while (!enquiry_propose(&self->enquiry, proposal)) {
        if (!self->has_more)
            return false;
        self->has_more = false;
        boundary_derive_after_sites(self->search->state, &self->enquiry.derived, &self->path,
                                    &self->search->subject->change);
        enquiry_begin(&self->enquiry);
    }
    return true;
}

const struct stage stage_boundaries = {
    .role = ROLE_FROM_SEED,
    .aim = AIM_CHANGE,
    .create = create,
    .destroy = destroy,
    .is_ready = is_ready,
    .begin = begin,
    .propose = propose,
};
