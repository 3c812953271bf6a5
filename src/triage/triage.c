/* Minimising takes hundreds of runs, and a run to the full limits may take a second. So candidates
 * are tried under much lower limits, and only the last must pass under the full ones. They also run
 * with garbage in unused memory: one that fails only because a buffer happened to hold zeros would
 * not fail in another build. The effort is counted in runs, so that the result repeats. */
#include "triage/triage.h"

#include "base/hash.h"
#include "exec/refusal.h"
#include "exec/target.h"
#include "triage/diagnose.h"
#include "triage/fingerprint.h"
#include "triage/shrink.h"

#include "base/clock.h"
#include "input/failures.h"
#include "protocol/sanitizers.h"
#include "triage/fault.h"
#include "triage/leak.h"
#include "triage/variables.h"
#include <stdio.h>

enum { ATTEMPT_SHARE = 32, LEAST_BRANCHES = 100000, LEAST_MEMORY = 16 << 20, GARBAGE = 0xa5 };

/* How many candidates are tried for a crash, and for a finding that meets a limit. */
enum { CRASH_ATTEMPTS = 1000, LIMIT_ATTEMPTS = 200, LAST_EFFORT_FACTOR = 20 };

/* A hang must outlast this many times the limits. */
enum { LONGER_BRANCHES = 32, LONGER_SECONDS = 2 };

struct triage {
    struct command *command;
    const struct program *program;
    struct target *target;
    struct symbols symbols;
    struct source_map sources;
    struct trace trace;        /* Of the latest run. */
    struct map hang_causes;    /* The hashes of those that have outlasted the longer limits. */
    enum limit met;            /* By the input that was examined last, under the full limits. */
    struct examination manner; /* The speed, suspicion and shadows for that input. */
    bool has_waited;           /* Some input has met the clock. */
};

struct minimiser {
    struct triage *triage;
    struct examination examination;
    const struct diagnosis *wanted;
    struct diagnosis found;
    index_array variable_ends; /* These two are of the latest input that kept the cause. */
    struct fallible_call first_failed;
    double deadline;
    uint32_t patience; /* How many more candidates may run into the clock. */
    bool ok;
    struct error *err;
};

struct triage *triage_open(const struct command *command, const struct program *program,
                           struct error *err)
{
    struct command *examined = memory_copy(command, sizeof *command);
    examined->is_examined = true;
    struct triage triage = {examined, program,
                            .target = target_open(examined, &program->maps, err)};
    if (!triage.target) {
        free(examined);
        return NULL;
    }
    symbols_open(&triage.symbols, program);
    source_map_init(&triage.sources, program);
    return memory_copy(&triage, sizeof triage);
}

void triage_close(struct triage *triage)
{
    target_close(triage->target);
    free(triage->command);
    symbols_close(&triage->symbols);
    source_map_free(&triage->sources);
    trace_free(&triage->trace);
    map_free(&triage->hang_causes);
    free(triage);
}

static const struct crash_context *run(struct triage *triage, const struct input *input,
                                       struct examination examination, struct error *err)
{
    examination.speed = triage->manner.speed;
    examination.suspected = triage->manner.suspected;
    examination.stays_symbolic = triage->manner.stays_symbolic;
    return target_examine(triage->target, input, &examination, &triage->trace, err);
}

static void read_diagnosis(struct triage *triage, const struct crash_context *crash,
                           struct diagnosis *diagnosis)
{
    diagnose(diagnosis, &triage->trace, crash, triage->program, &triage->symbols);
    diagnosis->needs_optimiser = triage->manner.speed == SPEED_FAST;
    if (triage->trace.limit == LIMIT_BRANCHES && triage->command->counts_hangs)
        snprintf(diagnosis->rests_on, sizeof diagnosis->rests_on, "--hang-branches");
}

static bool examine(struct triage *triage, const struct input *input,
                    const struct examination *examination, struct diagnosis *diagnosis,
                    struct error *err)
{
    const struct crash_context *crash = run(triage, input, *examination, err);
    if (crash)
        read_diagnosis(triage, crash, diagnosis);
    return crash != NULL;
}

/* A run that was only slow gets the diagnosis of how it ends. One that goes on keeps its own, since
 * the clock may be what stops it now. The fast bodies have the last word, unless they go another
 * way. A count of branches is nothing that a user would see, so they run until the clock says. */
static bool prolong(struct triage *triage, const struct input *input, struct diagnosis *diagnosis,
                    struct error *err)
{
    const struct limits limits = triage->command->limits;
    struct examination longer = {.limits = limits, .speed = SPEED_FAST}, timed = longer;
    longer.limits.branches = MIN(limits.branches, UINT64_MAX / LONGER_BRANCHES) * LONGER_BRANCHES;
    longer.limits.seconds *= LONGER_SECONDS;
    timed.limits.branches = INT64_MAX;
    const struct trace *trace = &triage->trace;
    const struct crash_context *crash =
        target_examine(triage->target, input, triage->command->counts_hangs ? &longer : &timed,
                       &triage->trace, err);
    if (crash && triage->manner.speed == SPEED_TRACED && trace->limit == LIMIT_NONE &&
        (trace->outcome != OUTCOME_EXIT || trace->steps <= limits.branches))
        crash = run(triage, input, longer, err);
    if (crash && trace->limit == LIMIT_NONE)
        read_diagnosis(triage, crash, diagnosis);
    return crash != NULL;
}

static uint64_t hash_cause(const struct diagnosis *diagnosis)
{
    return hash_bytes(diagnosis->cause, strlen(diagnosis->cause));
}

static bool is_new_hang(struct triage *triage, const struct diagnosis *diagnosis, enum limit limit)
{
    return triage->trace.limit == limit && !map_find(&triage->hang_causes, hash_cause(diagnosis));
}

/* Waiting out the clock holds up the campaign, so it is done only once for each cause. */
static bool examine_in_full(struct triage *triage, const struct input *input,
                            struct diagnosis *diagnosis, struct error *err)
{
    struct examination brief = {triage->command->limits, .is_patient = true}, full = brief;
    brief.limits.seconds /= ATTEMPT_SHARE;
    full.limits.seconds *= LONGER_SECONDS;
    if (!triage->has_waited)
        return examine(triage, input, &full, diagnosis, err);
    return examine(triage, input, &brief, diagnosis, err) &&
           (!is_new_hang(triage, diagnosis, LIMIT_TIME) ||
            examine(triage, input, &full, diagnosis, err));
}

static void add_to_detail(struct diagnosis *diagnosis, const char *sentence)
{
    const size_t length = strlen(diagnosis->detail);
    snprintf(diagnosis->detail + length, sizeof diagnosis->detail - length, "; %s", sentence);
}

/* A crash may be the confinement's doing. Finding that out takes a run of its own. */
static bool name_refusal(struct triage *triage, const struct input *input,
                         struct diagnosis *diagnosis, struct error *err)
{
    const struct examination examination = {triage->command->limits, .notes_refusals = true};
    const struct crash_context *crash = run(triage, input, examination, err);
    char *sentence = crash ? refusal_explain(&crash->refusal) : NULL;
    if (sentence)
        add_to_detail(diagnosis, sentence);
    free(sentence);
    return crash != NULL;
}

/* Adds what is too costly to find out for every candidate. */
static bool complete(struct triage *triage, const struct input *input, struct diagnosis *diagnosis,
                     struct error *err)
{
    if (!outcome_is_finding(diagnosis->outcome))
        return true;
    fingerprint_take(diagnosis, triage->program, &triage->sources);
    variables_describe(diagnosis, triage->target, &triage->trace.input, &triage->command->layout,
                       &triage->symbols);
    if (diagnosis->needs_optimiser && !strstr(diagnosis->report, MEMORY_MARK))
        add_to_detail(diagnosis, "only optimised code does this, so look for undefined behaviour");
    if (diagnosis->is_in_child)
        add_to_detail(diagnosis, "in a child process");
    if (diagnosis->outcome == OUTCOME_LEAK)
        return leak_confirm(triage->command, input, diagnosis, err);
    return diagnosis->outcome != OUTCOME_CRASH || *diagnosis->object.name ||
           triage->command->unconfined || name_refusal(triage, input, diagnosis, err);
}

/* Most violations show without shadows. Whatever else the run comes to is left to other jobs. */
static bool pursue(struct triage *triage, const struct input *input, suspicion suspected,
                   struct diagnosis *diagnosis, struct error *err)
{
    const struct examination examination = {.limits = triage->command->limits};
    for (uint32_t is_symbolic = 0; is_symbolic < 2; is_symbolic++) {
        triage->manner =
            (struct examination){.suspected = suspected, .stays_symbolic = is_symbolic};
        if (!examine(triage, input, &examination, diagnosis, err))
            return false;
        if (*diagnosis->object.name)
            return true;
    }
    *diagnosis = (struct diagnosis){.outcome = OUTCOME_EXIT};
    triage->trace.limit = LIMIT_NONE;
    return true;
}

/* The first write or free that went wrong, or else the last read. 0 if there was none. */
static suspicion gravest(const struct trace *trace, bool may_be_read)
{
    suspicion read = 0;
    for (const suspicion *each = trace->suspicions;
         each < trace->suspicions + trace->suspicion_count; each++) {
        if (suspicion_corrupts(*each))
            return *each;
        read = may_be_read && !suspicion_is_leak(*each) ? *each : read;
    }
    return read;
}

/* The traced bodies come first, since their stacks and lines are the source's own. A violation that
 * they see is the better account of a crash that may follow from it, in either body. */
static bool examine_at_either_speed(struct triage *triage, const struct input *input,
                                    struct diagnosis *diagnosis, struct error *err)
{
    triage->manner = (struct examination){.speed = SPEED_TRACED};
    if (!examine_in_full(triage, input, diagnosis, err))
        return false;
    const bool ends_well = diagnosis->outcome == OUTCOME_EXIT;
    const suspicion cause = ends_well || fault_may_follow_corruption(diagnosis)
                                ? gravest(&triage->trace, ends_well)
                                : 0;
    if (cause)
        return pursue(triage, input, cause, diagnosis, err);
    if (!ends_well || diagnosis->has_slept)
        return true;
    triage->manner.speed = SPEED_FAST;
    return examine_in_full(triage, input, diagnosis, err);
}

bool triage_list_suspicions(struct triage *triage, const struct input *input, suspicion *listed,
                            uint32_t *count, struct error *err)
{
    triage->manner = (struct examination){.stays_symbolic = true};
    const bool ok =
        run(triage, input, (struct examination){.limits = triage->command->limits}, err);
    *count = ok ? triage->trace.suspicion_count : 0;
    for (uint32_t i = 0; i < *count; i++)
        listed[i] = triage->trace.suspicions[*count - 1 - i];
    triage->trace.limit = LIMIT_NONE;
    return ok;
}

/* What comes last in a run is most likely to be its own. */
static bool pursue_any(struct triage *triage, const struct input *input,
                       struct diagnosis *diagnosis, struct error *err)
{
    suspicion listed[MAX_SUSPICIONS];
    uint32_t count;
    bool ok = triage_list_suspicions(triage, input, listed, &count, err);
    for (uint32_t i = 0; ok && i < count && !outcome_is_finding(diagnosis->outcome); i++)
        ok = triage_examine(triage, input, listed[i], diagnosis, err);
    return ok;
}

bool triage_examine(struct triage *triage, const struct input *input, suspicion suspected,
                    struct diagnosis *diagnosis, struct error *err)
{
    if (!(suspected && suspected != ANY_SUSPICION
              ? pursue(triage, input, suspected, diagnosis, err)
              : examine_at_either_speed(triage, input, diagnosis, err)))
        return false;
    triage->met = triage->trace.limit;
    triage->has_waited |= triage->met == LIMIT_TIME;
    if (is_new_hang(triage, diagnosis, LIMIT_BRANCHES) && !prolong(triage, input, diagnosis, err))
        return false;
    if (diagnosis->outcome == OUTCOME_HANG)
        map_add(&triage->hang_causes, hash_cause(diagnosis));
    if (suspected == ANY_SUSPICION && diagnosis->outcome == OUTCOME_EXIT && !diagnosis->has_slept &&
        !triage->met)
        return pursue_any(triage, input, diagnosis, err);
    return complete(triage, input, diagnosis, err);
}

/* A candidate that needs marked variables beyond its own is no whole test. */
static bool goes_as_wanted(struct minimiser *minimiser, const struct input *input)
{
    const struct trace *trace = &minimiser->triage->trace;
    const struct source *variables = layout_variables(&minimiser->triage->command->layout);
    minimiser->ok = minimiser->ok && examine(minimiser->triage, input, &minimiser->examination,
                                             &minimiser->found, minimiser->err);
    return minimiser->ok &&
           input_length(&trace->input, variables) == input_length(input, variables) &&
           minimiser->found.signal == minimiser->wanted->signal &&
           !*minimiser->found.object.name == !*minimiser->wanted->object.name &&
           strcmp(minimiser->found.cause, minimiser->wanted->cause) == 0;
}

static void remember_run(struct minimiser *minimiser)
{
    const struct triage *triage = minimiser->triage;
    if (triage->manner.speed == SPEED_TRACED)
        variables_list_ends(triage->target, &minimiser->variable_ends);
    minimiser->first_failed = (struct fallible_call){0};
    ARRAY_EACH(call, triage->trace.fallible_calls)
        if (call->has_failed && !minimiser->first_failed.has_failed)
            minimiser->first_failed = *call;
}

/* A smaller input makes fewer calls before the one that must fail. That is known by its context. */
static bool refit_failures(void *context, struct input *input)
{
    const struct minimiser *minimiser = context;
    const struct fallible_call *wanted = &minimiser->first_failed;
    const struct layout *layout = &minimiser->triage->command->layout;
    struct failure_plan plan = input_failures(input, layout);
    uint32_t fewer = 0;
    ARRAY_EACH(call, minimiser->triage->trace.fallible_calls)
        if (call->far == wanted->far && call->ordinal <= wanted->ordinal)
            fewer = wanted->ordinal - call->ordinal;
    for (struct failure *each = plan.items; each < plan.items + plan.count; each++)
        if (each->kind == fallible_info(wanted->function)->kind && each->ordinal > fewer)
            each->ordinal -= fewer;
    if (fewer)
        input_set_failures(input, layout, &plan);
    return fewer && plan.count;
}

static bool keeps_cause(void *context, const struct input *input)
{
    struct minimiser *minimiser = context;
    if (!minimiser->patience || clock_now() > minimiser->deadline)
        return false;
    const bool holds = goes_as_wanted(minimiser, input);
    const enum limit limit = minimiser->triage->trace.limit;
    minimiser->patience -= limit == LIMIT_TIME || limit > LIMIT_MEMORY;
    if (holds)
        remember_run(minimiser);
    return holds;
}

/* Shrinking can turn an endless loop into a long one. */
static bool passes_in_full(struct minimiser *minimiser, const struct input *input)
{
    struct triage *triage = minimiser->triage;
    minimiser->examination = (struct examination){.limits = triage->command->limits};
    if (!goes_as_wanted(minimiser, input))
        return false;
    if (triage->met == LIMIT_BRANCHES)
        minimiser->ok = prolong(triage, input, &minimiser->found, minimiser->err);
    minimiser->ok = minimiser->ok && complete(triage, input, &minimiser->found, minimiser->err);
    return minimiser->ok && minimiser->found.outcome == minimiser->wanted->outcome;
}

static uint64_t lowered(uint64_t limit, uint64_t least)
{
    return MIN(limit, MAX(limit / ATTEMPT_SHARE, least));
}

/* Only the limit that the finding met is lowered: a crash may come late. */
static struct limits attempt_limits(struct limits limits, enum limit met)
{
    if (met == LIMIT_BRANCHES)
        limits.branches = lowered(limits.branches, LEAST_BRANCHES);
    else if (met == LIMIT_MEMORY)
        limits.memory = lowered(limits.memory, LEAST_MEMORY);
    else if (met == LIMIT_TIME)
        limits.seconds /= ATTEMPT_SHARE;
    return limits;
}

bool triage_minimise(struct triage *triage, struct input *input, struct diagnosis *diagnosis,
                     struct effort effort, struct error *err)
{
    diagnosis->is_minimal = true;
    const enum limit met = triage->met;
    if (met != LIMIT_NONE && outcome_of_limit(met) != diagnosis->outcome)
        return true; /* It crashes only after the limits, so each candidate would take that long. */
    struct minimiser minimiser = {
        .triage = triage,
        .examination = {attempt_limits(triage->command->limits, met), .garbage = GARBAGE},
        .wanted = diagnosis,
        .deadline = clock_now() + effort.seconds,
        .patience = met == LIMIT_TIME ? 12 : 3,
        .ok = true,
        .err = err,
    };
    struct input smaller = {0};
    ARRAY_ASSIGN(smaller, input->items, input->count);
    const uint32_t attempts = met == LIMIT_NONE ? CRASH_ATTEMPTS : LIMIT_ATTEMPTS;
    const uint32_t factor = effort.is_last ? LAST_EFFORT_FACTOR : 1;
    const struct property property = {keeps_cause, &minimiser, refit_failures,
                                      &minimiser.variable_ends};
    remember_run(&minimiser);
    const bool is_finished =
        shrink(&smaller, &triage->command->layout, property, attempts * factor) &&
        clock_now() <= minimiser.deadline;

    if (!input_equals(&smaller, input) && passes_in_full(&minimiser, &smaller)) {
        ARRAY_ASSIGN(*input, smaller.items, smaller.count);
        *diagnosis = minimiser.found;
    }
    diagnosis->is_minimal = is_finished || effort.is_last;
    ARRAY_FREE(minimiser.variable_ends);
    ARRAY_FREE(smaller);
    return minimiser.ok;
}
