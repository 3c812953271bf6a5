/* A finding is old if the old build fails on its input in the same way. To survive proves less
 * where that was built otherwise: it may lack the checks, or be luckier with the layout of memory.
 * Such a finding is old if its run comes near no changed code. If it does, it must count as new. */
#include "triage/age.h"

#include "exec/replay.h"
#include "protocol/sanitizers.h"
#include "triage/fault.h"

#include <signal.h>
#include <stdio.h>

struct inquiry {
    struct duel *duel;
    const struct input *input;
    struct diagnosis *finding;
    struct executable_traits traits; /* The new build's. */
    struct error *err;
};

static bool is_built_alike(const struct inquiry *inquiry)
{
    const struct reference *reference = inquiry->duel->reference;
    return reference_is_ours(reference) &&
           reference->traits.checks_addresses == inquiry->traits.checks_addresses &&
           reference->traits.checks_initialisation == inquiry->traits.checks_initialisation &&
           reference->traits.checks_undefined == inquiry->traits.checks_undefined;
}

/* Our own builds */

static bool has_function(const struct program *program, const char *name)
{
    ARRAY_EACH(function, program->functions)
        if (strcmp(function->name, name) == 0)
            return true;
    return false;
}

/* Lines have moved, and a function may have been renamed or split. */
static bool is_same(const struct inquiry *inquiry, const struct diagnosis *old)
{
    const struct diagnosis *new = inquiry->finding;
    const char *was = old->culprit.function, *is = new->culprit.function;
    const bool is_there = strcmp(was, is) == 0 || !has_function(inquiry->duel->program, was) ||
                          !has_function(&inquiry->duel->reference->program, is);
    if (old->outcome != new->outcome)
        return false;
    if (old->outcome == OUTCOME_HANG || old->outcome == OUTCOME_MEMORY)
        return true;
    const bool is_as_bad = !is_built_alike(inquiry) || strcmp(old->heading, new->heading) == 0 ||
                           fault_may_follow_corruption(old) || fault_may_follow_corruption(new);
    return is_as_bad && (is_there || strcmp(new->fault, FAULT_STACK_OVERFLOW) == 0);
}

/* One run may survive several violations. */
static bool examine_old(const struct inquiry *inquiry, struct triage *old, bool *has_it)
{
    struct diagnosis *found = memory_new(1, sizeof *found);
    suspicion listed[MAX_SUSPICIONS];
    uint32_t count = 0;
    bool ok = triage_examine(old, inquiry->input, 0, found, inquiry->err) &&
              (is_same(inquiry, found) || found->outcome == OUTCOME_HANG ||
               triage_list_suspicions(old, inquiry->input, listed, &count, inquiry->err));
    for (uint32_t i = 0; ok && i < count && !is_same(inquiry, found); i++)
        ok = triage_examine(old, inquiry->input, listed[i], found, inquiry->err);
    *has_it = ok && is_same(inquiry, found);
    free(found);
    return ok;
}

/* Ordinary builds */

static bool replay(const struct inquiry *inquiry, const struct command *command,
                   struct replay_result *result)
{
    struct command seeking = *command;
    seeking.seeks_leaks = inquiry->finding->outcome == OUTCOME_LEAK;
    const enum speed speed = inquiry->finding->needs_optimiser ? SPEED_FAST : SPEED_TRACED;
    return replay_run(&seeking, inquiry->input, (struct replay_setting){-1, -1, .speed = speed},
                      result, inquiry->err);
}

/* Only an abort that the program asks for must end in the same signal on any build. */
static bool is_deliberate(const struct diagnosis *finding)
{
    return finding->signal == SIGABRT && !*finding->report && !*finding->object.name &&
           !fault_may_follow_corruption(finding);
}

static bool replay_old(const struct inquiry *inquiry, bool *has_it, bool *would_show)
{
    const struct diagnosis *finding = inquiry->finding;
    struct replay_result old, new = {.outcome = finding->outcome};
    if (!replay(inquiry, &inquiry->duel->reference->command, &old))
        return false;
    *has_it = finding->outcome == OUTCOME_MEMORY
                  ? outcome_is_finding(old.outcome)
                  : old.outcome == finding->outcome &&
                        (!is_deliberate(finding) || old.status == finding->signal);
    const bool ok = *has_it || replay(inquiry, inquiry->duel->command, &new);
    *would_show = outcome_is_finding(new.outcome) ||
                  (*finding->object.name && inquiry->duel->reference->traits.checks_addresses);
    return ok;
}

/* The verdict */

static bool lacks_sanitizer(const struct inquiry *inquiry)
{
    const struct executable_traits *old = &inquiry->duel->reference->traits;
    const char *report = inquiry->finding->report;
    if (strstr(report, UNDEFINED_MARK))
        return !old->checks_undefined;
    return strstr(report, MEMORY_MARK) ? !old->checks_initialisation
                                       : *report && !old->checks_addresses;
}

static const char *doubt_of(const struct inquiry *inquiry, bool would_show)
{
    if (lacks_sanitizer(inquiry))
        return "the old build lacks the sanitizer that shows this; build both alike";
    if (!would_show)
        return "only a build by pathsmith-cc shows this; make the old one with that too";
    if (!is_built_alike(inquiry) && strcmp(inquiry->finding->fault, FAULT_STACK_OVERFLOW) == 0)
        return "another compiler's frames have other sizes; build both alike";
    return "";
}

static bool is_accident_ruled_out(const struct inquiry *inquiry)
{
    const struct diagnosis *finding = inquiry->finding;
    const struct misused_object *object = &finding->object;
    const bool is_seen_by_check = *object->name && violation_is_near(object->offset, object->size);
    return !*finding->doubt && !*finding->rests_on &&
           (is_seen_by_check || !fault_may_follow_corruption(finding)) &&
           strcmp(finding->fault, FAULT_STACK_OVERFLOW) != 0 && finding->outcome != OUTCOME_HANG &&
           (finding->outcome != OUTCOME_MEMORY || is_built_alike(inquiry));
}

/* For one that the old build survives. It may only just have kept to a limit, so it gets less. */
static bool weigh_survival(const struct inquiry *inquiry, const struct changed_code *code)
{
    enum { MARGIN = 8 };
    struct duel *duel = inquiry->duel;
    struct diagnosis *finding = inquiry->finding;
    struct duel_terms terms = {true, 1, duel->command->limits};
    const bool is_hang = finding->outcome == OUTCOME_HANG;
    terms.limits.branches /= is_hang ? MARGIN : 1;
    terms.limits.seconds /= is_hang ? MARGIN : 1;
    finding->age = is_accident_ruled_out(inquiry) ? AGE_SURELY_NEW : AGE_NEW;
    if (finding->age == AGE_SURELY_NEW || (!is_hang && is_built_alike(inquiry)))
        return true;
    if (duel_fight(duel, inquiry->input, terms, &(struct contrast){0}, 1, inquiry->err) < 0)
        return false;
    if (is_hang && duel->samples.of[BUILD_OLD][0].outcome == OUTCOME_EXIT && !*finding->doubt)
        finding->age = AGE_SURELY_NEW;
    if (!is_hang && !blame_is_near(code, fast_batch_hits(duel->batches[BUILD_NEW], 0)))
        finding->age = AGE_OLD;
    return true;
}

bool age_establish(struct duel *duel, struct triage *old, const struct changed_code *code,
                   const struct input *input, struct diagnosis *diagnosis, struct error *err)
{
    const struct inquiry inquiry = {duel, input, diagnosis,
                                    executable_traits(command_executable(duel->command)), err};
    bool has_it, would_show = true;
    if (!(old ? examine_old(&inquiry, old, &has_it) : replay_old(&inquiry, &has_it, &would_show)))
        return false;
    snprintf(diagnosis->doubt, sizeof diagnosis->doubt, "%s", doubt_of(&inquiry, would_show));
    diagnosis->age = AGE_OLD;
    const bool ok = has_it || weigh_survival(&inquiry, code);
    if (diagnosis->age == AGE_OLD)
        *diagnosis->doubt = '\0';
    return ok;
}
