/* The maps mostly settle it. Where they agree only in outline, the kept inputs are run again: a
 * changed constant shows as a condition on the input that no longer goes the way it went. Other
 * conditions prove nothing, since they may turn on the machine. */
#include "report/rebuild.h"

#include "base/bitset.h"
#include "exec/target.h"
#include "program/likeness.h"

/* What the kept inputs do on the new build. */
struct evidence {
    uint64_t *taken, *taken_by_input; /* Bitsets of the campaign's branches. */
    const struct kept_input *ends_otherwise;
};

static void note_branch(uint64_t *set, const struct program *program, uint32_t last)
{
    if (last >= program->branch_count)
        return;
    for (uint32_t test = program_first_test(program, last); test <= (last | 1); test += 2)
        bitset_add(set, MIN(test, last));
}

static bool gather(struct evidence *evidence, const struct report_model *report,
                   struct target *probe, struct error *err)
{
    struct trace trace = {0};
    bool ok = true;
    ARRAY_EACH(kept, report->inputs) {
        ok = (!report->request.is_interrupted() || FAIL(err, "interrupted")) &&
             target_run(probe, &kept->input, 0, &trace, err);
        if (!ok)
            break;
        ARRAY_EACH(branch, trace.covered)
            note_branch(evidence->taken, &report->program, *branch);
        ARRAY_EACH(condition, trace.conditions)
            if (condition->kind == CONDITION_BRANCH)
                note_branch(evidence->taken_by_input, &report->program, condition->branch);
        if (kept->is_test && trace.outcome == OUTCOME_EXIT && trace.status != kept->status)
            evidence->ends_otherwise = kept;
    }
    trace_free(&trace);
    return ok;
}

static bool judge(const struct evidence *evidence, const struct report_model *report,
                  struct error *err)
{
    const char *name = report->request.command->argv[0];
    bool takes_the_same = true;
    for (uint32_t branch = 0; branch < report->program.branch_count; branch++) {
        const bool was_taken = bitset_has(report->covered, branch);
        if (was_taken == bitset_has(evidence->taken, branch))
            continue;
        takes_the_same = false;
        const struct decision *decision = program_decision(&report->program, branch);
        if (was_taken && bitset_has(evidence->taken_by_input, branch_opposite(branch)))
            return FAIL(err,
                        "%s has been rebuilt with other code: the kept inputs go another way "
                        "at %s:%u",
                        name, decision->file, decision->line);
    }
    return !takes_the_same || !evidence->ends_otherwise ||
           FAIL(err, "%s has been rebuilt with other code: %s ends with another status", name,
                evidence->ends_otherwise->name);
}

static bool behaves_alike(const struct report_model *report, struct target *probe,
                          struct error *err)
{
    const size_t words = bitset_words(report->program.branch_count);
    struct evidence evidence = {.taken = memory_new(words, sizeof(uint64_t)),
                                .taken_by_input = memory_new(words, sizeof(uint64_t))};
    /* Inputs that are lost, or that never did repeat, are evidence of nothing. */
    const bool ok = gather(&evidence, report, probe, err) &&
                    (report->gaps.count || judge(&evidence, report, err));
    free(evidence.taken);
    free(evidence.taken_by_input);
    return ok;
}

/* Gives the campaign's maps the hashes by which the modules that the probe has met will enrol. */
static void adopt(byte_array *maps, const struct program *recorded, const struct program *met)
{
    ARRAY_ASSIGN(*maps, recorded->maps.items, recorded->maps.count);
    uint8_t *at = maps->items;
    for (size_t i = 0; i < MIN(recorded->units.count, met->units.count); i++) {
        struct map_header *header = (struct map_header *)at;
        header->hash = met->units.items[i].module.header->hash;
        at += header->size;
    }
}

/* Through dlopen the campaign may have met more modules than a program starts with. A probe that
 * has run may have met more still. */
static enum likeness compare(const struct report_model *report, const struct target *probe,
                             bool has_run, byte_array *maps, struct error *err)
{
    byte_array bytes = {0};
    struct program met;
    target_maps(probe, &bytes);
    const bool is_loaded = program_load(&met, &bytes, err);
    ARRAY_FREE(bytes);
    if (!is_loaded)
        return LIKENESS_NONE;
    const bool has_more = !has_run && met.units.count > report->program.units.count;
    const enum likeness likeness = has_more ? LIKENESS_NONE : likeness_of(&report->program, &met);
    if (likeness == LIKENESS_NONE)
        error_set(err, "%s has been rebuilt with other code since the campaign",
                  report->request.command->argv[0]);
    else if (maps)
        adopt(maps, &report->program, &met);
    program_free(&met);
    return likeness;
}

bool rebuild_check(const struct report_model *report, byte_array *maps, struct error *err)
{
    struct target *probe = target_open(report->request.command, NULL, err);
    if (!probe)
        return false;
    const enum likeness likeness = compare(report, probe, false, maps, err);
    const bool ok = likeness == LIKENESS_SAME ||
                    (likeness == LIKENESS_OUTLINE && behaves_alike(report, probe, err) &&
                     compare(report, probe, true, maps, err) != LIKENESS_NONE);
    target_close(probe);
    return ok;
}
