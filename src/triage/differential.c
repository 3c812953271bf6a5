#include "triage/differential.h"

#include "triage/age.h"
#include "triage/difference.h"

struct differential {
    struct triage *new, *old; /* The latter if it is ours, from when it is first needed. */
    struct duel duel;
    struct source_map sources;
    struct comparer comparer;
    struct diagnosis held; /* Room for one that may be gone back to. */
};

struct differential *differential_open(const struct command *command, const struct program *program,
                                       const struct reference *reference,
                                       const struct changed_code *code, struct error *err)
{
    struct triage *triage = triage_open(command, program, err);
    if (!triage)
        return NULL;
    struct differential *self = memory_new(1, sizeof *self);
    self->new = triage;
    self->comparer = (struct comparer){&self->duel, code, .sources = &self->sources};
    self->duel = (struct duel){command, program, .reference = reference};
    if (code->is_known)
        source_map_init(&self->sources, program);
    return self;
}

void differential_close(struct differential *self)
{
    if (self->old)
        triage_close(self->old);
    triage_close(self->new);
    map_free(&self->comparer.confirmed);
    duel_free(&self->duel);
    source_map_free(&self->sources);
    free(self);
}

static bool establish_age(struct differential *self, const struct input *input,
                          struct diagnosis *diagnosis, struct error *err)
{
    const struct reference *reference = self->duel.reference;
    if (!reference_exists(reference) || !outcome_is_finding(diagnosis->outcome))
        return true;
    if (reference_is_ours(reference) && !self->old &&
        !(self->old = triage_open(&reference->command, &reference->program, err)))
        return false;
    return age_establish(&self->duel, self->old, self->comparer.code, input, diagnosis, err);
}

/* A run may survive a violation, or leak, and still end as the old build's does. */
static bool seek_new_violation(struct differential *self, const struct input *input,
                               struct diagnosis *diagnosis, struct error *err)
{
    suspicion listed[MAX_SUSPICIONS];
    uint32_t count = 0;
    bool ok = triage_list_suspicions(self->new, input, listed, &count, err);
    for (uint32_t i = 0; ok && i < count && diagnosis->age != AGE_SURELY_NEW; i++) {
        ok = differential_examine(self, input, listed[i], &self->held, err);
        if (ok && outcome_is_finding(self->held.outcome) && self->held.age == AGE_SURELY_NEW)
            *diagnosis = self->held;
    }
    return ok;
}

/* Where the new build fails, that is a finding. It may be at a place where the old one fails too,
 * on other inputs. */
static bool examine_difference(struct differential *self, const struct input *input,
                               struct diagnosis *diagnosis, struct error *err)
{
    bool does_fail;
    if (!difference_examine(&self->comparer, input, diagnosis, &does_fail, err) ||
        (does_fail && !differential_examine(self, input, 0, &self->held, err)))
        return false;
    if (does_fail && outcome_is_finding(self->held.outcome) && self->held.age != AGE_OLD)
        *diagnosis = self->held;
    return does_fail || seek_new_violation(self, input, diagnosis, err);
}

bool differential_examine(struct differential *self, const struct input *input, suspicion suspected,
                          struct diagnosis *diagnosis, struct error *err)
{
    if (suspected == SUSPECTED_DIFFERENCE)
        return reference_exists(self->duel.reference) &&
               examine_difference(self, input, diagnosis, err);
    return triage_examine(self->new, input, suspected, diagnosis, err) &&
           establish_age(self, input, diagnosis, err);
}

/* A minimal input is on the edge of what fails, where an accident is most likely. So it can make a
 * finding new only beyond doubt, and a new finding keeps an input that shows it to be. */
static bool minimise_finding(struct differential *self, struct input *input,
                             struct diagnosis *diagnosis, struct effort effort, struct error *err)
{
    const struct diagnosis *before = &self->held;
    struct input smaller = {0};
    self->held = *diagnosis;
    input_copy(&smaller, input);
    const bool ok =
        triage_minimise(self->new, &smaller, diagnosis, effort, err) &&
        (input_equals(&smaller, input) || establish_age(self, &smaller, diagnosis, err));
    if (before->age >= AGE_NEW && !*before->doubt && diagnosis->age == AGE_OLD) {
        *diagnosis = *before;
        diagnosis->is_minimal = true;
    } else {
        input_copy(input, &smaller);
    }
    if (before->age == AGE_OLD && diagnosis->age == AGE_NEW) {
        diagnosis->age = AGE_OLD;
        *diagnosis->doubt = '\0';
    }
    ARRAY_FREE(smaller);
    return ok;
}

bool differential_minimise(struct differential *self, struct input *input,
                           struct diagnosis *diagnosis, struct effort effort, struct error *err)
{
    return diagnosis->outcome == OUTCOME_DIFFERENCE
               ? difference_minimise(&self->comparer, input, diagnosis, effort, err)
               : minimise_finding(self, input, diagnosis, effort, err);
}
