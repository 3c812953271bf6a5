/* An old build that is ours is as quick as the new one, and gets nearly every input that comes near
 * the change. An ordinary one gets what its share of the time allows. */
#include "search/differ.h"

#include "base/clock.h"
#include "reference/blame.h"
#include "reference/contrast.h"

/* True if the old build would keep to `share` of all the work, after so many more runs. */
static bool keeps_to(const struct differ *differ, double share, size_t more_runs)
{
    const double each = reference_is_ours(&differ->subject->reference) ? 0 : LAUNCH_WORK;
    return differ->work + each * (double)more_runs <= share * differ->state->work;
}

bool differ_has_time(const struct differ *differ)
{
    return keeps_to(differ, REFERENCE_SHARE, 0);
}

/* The old build has not been forced past the same checksums, and may draw other variables. */
static bool is_comparable(const struct fast_run *run)
{
    return run->outcome != OUTCOME_REJECTED && !run->was_forced && !run->drew_variables;
}

static bool is_fresh(struct differ *differ, struct hit_list hits)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < hits.count; i++)
        if (changed_code_is_near(&differ->subject->change, hit_branch(hits.items[i])))
            hash = hash_combine(hash, hits.items[i]);
    if (differ->behaviours.used >= MAX_INPUTS_REMEMBERED)
        map_clear(&differ->behaviours);
    return map_add(&differ->behaviours, hash);
}

static bool is_worth_it(struct differ *differ, struct hit_list hits)
{
    const struct changed_code *change = &differ->subject->change;
    const bool has_time = keeps_to(differ, REFERENCE_SHARE, differ->chosen.count);
    if (change->sites.count && !blame_is_near(change, hits))
        return has_time && ++differ->far_runs % FAR_RUNS_A_COMPARISON == 0;
    return has_time || (keeps_to(differ, FRESH_REFERENCE_SHARE, differ->chosen.count) &&
                        is_fresh(differ, hits));
}

enum sign { SIGN_CONTRAST, SIGN_FAILURE, SIGN_PASSAGE, SIGN_COUNT };

/* One input may fail to bear a symptom out, so it is told of a few times. A change that touches
 * all output has symptoms without end. */
static bool is_due(struct differ *differ, uint64_t symptom, uint32_t site, enum sign sign)
{
    const uint64_t occasion = ++*map_insert(&differ->symptoms, symptom);
    const uint64_t kind = (uint64_t)site * SIGN_COUNT + sign;
    return occasion <= MOST_TOLD_OCCASION && backoff_is_seldom_due(occasion, 4) &&
           backoff_is_due(++*map_insert(&differ->sites, occasion == 1 ? kind : ~kind),
                          SYMPTOMS_A_DOUBLING);
}

/* Each way through the change is told of even without a contrast. It may be a new way to a leak or
 * an overflow that is known, and which would else be passed over as old. */
static void tell_of_signs(struct differ *differ, const struct fast_batch *batch, size_t index,
                          size_t old_index)
{
    const struct fast_run *run = &batch->runs.items[index];
    struct samples samples;
    struct contrast contrasts[CONTRASTS_A_RUN];
    samples.count = 1;
    samples.of[BUILD_OLD][0] = sample_of(&differ->old, old_index);
    samples.of[BUILD_NEW][0] = sample_of(batch, index);
    const size_t count = contrast_list(&samples, contrasts, LENGTH(contrasts));
    if (!count && !monitor_has_suspicions(differ->monitor))
        return;
    const struct blame blame =
        blame_of(&differ->subject->reference, &differ->subject->change,
                 fast_batch_hits(&differ->old, old_index), fast_batch_hits(batch, index));
    uint64_t symptom = hash_combine(blame.hash, run->has_parted);
    bool is_told = !count && (blame.hash || run->has_parted) &&
                   is_due(differ, symptom, blame.site, SIGN_PASSAGE);
    for (size_t i = 0; !is_told && i < count; i++) {
        symptom = hash_combine(contrasts[i].frame + run->fault_site, blame.hash);
        is_told = is_due(differ, symptom, blame.site,
                         run->outcome == OUTCOME_EXIT ? SIGN_CONTRAST : SIGN_FAILURE);
    }
    if (is_told)
        monitor_tell_difference(differ->monitor, &batch->inputs[index], symptom);
}

/* If both fail, it is for the finding to say whether that is in the same way. A fast run is cut off
 * early, so the old build must be well within that. */
static void compare(struct differ *differ, struct fast_batch *batch, size_t index, size_t old_index)
{
    const struct reference *reference = &differ->subject->reference;
    const struct fast_run *old = &differ->old.runs.items[old_index];
    struct fast_run *run = &batch->runs.items[index];
    run->was_compared = true;
    if (old->outcome == OUTCOME_REJECTED ||
        (old->outcome != OUTCOME_EXIT && run->outcome != OUTCOME_EXIT) ||
        (run->outcome == OUTCOME_HANG && 2 * old->steps > run->steps))
        return;
    run->has_parted = reference_is_ours(reference) && old->outcome == OUTCOME_EXIT &&
                      run->outcome != OUTCOME_HANG &&
                      blame_have_parted(reference, fast_batch_hits(&differ->old, old_index),
                                        fast_batch_hits(batch, index));
    tell_of_signs(differ, batch, index, old_index);
}

static struct limits limits_for(const struct differ *differ, const struct fast_batch *batch)
{
    struct limits limits = differ->subject->command.limits;
    uint64_t steps = LEAST_REFERENCE_STEPS;
    ARRAY_EACH(index, differ->chosen) {
        const struct fast_run *run = &batch->runs.items[*index];
        steps = MAX(steps, run->outcome == OUTCOME_HANG ? run->steps / 2
                                                        : REFERENCE_STEP_FACTOR * run->steps);
    }
    limits.branches = MIN(limits.branches, steps);
    if (!reference_is_ours(&differ->subject->reference))
        limits.seconds /= REFERENCE_TIME_DIVISOR;
    return limits;
}

static void count_work(struct differ *differ, double began)
{
    struct state *state = differ->state;
    double work = 0;
    ARRAY_EACH(run, differ->old.runs)
        work += reference_is_ours(&differ->subject->reference) ? state_work_of_fast_run(state, run)
                                                               : LAUNCH_WORK;
    differ->work += state->is_timed ? 1e9 * (clock_now() - began) : work;
    state->work += work;
    state->fast_work += work;
    monitor_count_fast(differ->monitor, STAGE_against, differ->old.runs.count);
}

static void run_chosen(struct differ *differ, struct fast_batch *batch)
{
    struct state *state = differ->state;
    struct fast_batch *old = &differ->old;
    const struct limits limits = limits_for(differ, batch);
    differ->inputs.count = 0;
    ARRAY_EACH(index, differ->chosen)
        ARRAY_PUSH(differ->inputs, batch->inputs[*index]);
    old->random_seed = batch->random_seed;
    old->limits = &limits;
    for (size_t done = 0; done < differ->chosen.count && !state->broken &&
                          (!done || monitor_has_time(differ->monitor));
         done += old->runs.count) {
        const double began = clock_now();
        old->inputs = differ->inputs.items + done;
        old->count = differ->inputs.count - done;
        state->broken = !state->runner.run_old_batch(state->runner.context, old, state->err);
        old->runs.count = state->broken ? 0 : old->runs.count;
        count_work(differ, began);
        for (size_t i = 0; i < old->runs.count; i++)
            compare(differ, batch, differ->chosen.items[done + i], i);
    }
    old->limits = NULL;
}

void differ_compare(struct differ *differ, struct fast_batch *batch, bool takes_all)
{
    if (!differ_is_on(differ))
        return;
    differ->chosen.count = 0;
    for (uint32_t i = 0; i < batch->runs.count; i++)
        if (is_comparable(&batch->runs.items[i]) &&
            (takes_all || batch->runs.items[i].outcome == OUTCOME_HANG ||
             is_worth_it(differ, fast_batch_hits(batch, i))))
            ARRAY_PUSH(differ->chosen, i);
    if (differ->chosen.count)
        run_chosen(differ, batch);
}

void differ_compare_one(struct differ *differ, struct fast_batch *batch, size_t index)
{
    const struct fast_run *run = &batch->runs.items[index];
    if (!differ_is_on(differ) || run->was_compared || !is_comparable(run))
        return;
    ARRAY_ASSIGN(differ->chosen, &(uint32_t){(uint32_t)index}, 1);
    run_chosen(differ, batch);
}

void differ_free(struct differ *differ)
{
    fast_batch_free(&differ->old);
    ARRAY_FREE(differ->inputs);
    ARRAY_FREE(differ->chosen);
    map_free(&differ->behaviours);
    map_free(&differ->symptoms);
    map_free(&differ->sites);
}
