/* The claim is only as good as the traces, so it is made only if every run was checked for
 * completeness and passed: see runtime/completeness.h. A limit, a divergence or a query with no
 * answer hide paths too. Most real programs fail at once, and so pay nothing for this. In case a
 * trace hid something else, the claim must then survive some runs that were chosen in other ways. */
#include "search/stages/exhaustive.h"

#include "concolic/negation.h"

enum { BUDGET = 16 << 20, MOST_FRAMES = 1 << 12, CONFIRMATIONS = 200 };

static void check_runs(const struct census *census, bool is_on)
{
    const struct runner *runner = &census->state->runner;
    if (runner->check_completeness)
        runner->check_completeness(runner->context, is_on);
}

/* Code that is not instrumented may start the program's own, and decide unseen. */
static bool has_instrumented_entry(const struct program *program)
{
    ARRAY_EACH(function, program->functions)
        if (!strcmp(function->name, "main") || !strcmp(function->name, "LLVMFuzzerTestOneInput"))
            return true;
    return false;
}

/* A program that takes two files is never given two that differ. */
static bool names_file_twice(const struct command *command)
{
    size_t count = 0;
    for (const char *const *word = command->argv; word && *word; word++)
        for (const char *at = *word; (at = strstr(at, FILE_MARK)); at += strlen(FILE_MARK))
            count++;
    return count > 1;
}

void census_init(struct census *census, struct state *state)
{
    const bool is_possible =
        has_instrumented_entry(state->program) && !names_file_twice(state->command);
    *census = (struct census){state, .stage = is_possible ? CENSUS_UNBEGUN : CENSUS_ABANDONED};
    trace_cache_init(&census->trace_cache, state, BUDGET);
    check_runs(census, is_possible);
}

static void end_as(struct census *census, enum census_stage stage)
{
    ARRAY_EACH(frame, census->frames)
        trace_cache_drop(&census->trace_cache, frame->item);
    ARRAY_FREE(census->frames);
    census->stage = stage;
    check_runs(census, false);
}

void census_free(struct census *census)
{
    end_as(census, CENSUS_ABANDONED);
    trace_cache_free(&census->trace_cache);
    ARRAY_FREE(census->input);
}

static bool tells_all(const struct trace *trace)
{
    ARRAY_EACH(notice, trace->notices)
        if (notice->kind == NOTICE_unfollowed)
            return false;
    return trace->saw_end && !trace->truncated && !outcome_ran_away(trace->outcome);
}

static void descend(struct census *census, const struct path *path, uint32_t first)
{
    if (census->frames.count == MOST_FRAMES)
        end_as(census, CENSUS_ABANDONED);
    else if (first < path_length(path))
        ARRAY_PUSH(census->frames, (struct census_frame){trace_cache_put(&census->trace_cache, path), first,
                                                         path_length(path)});
}

void census_witness(struct census *census, const struct path *path, bool is_novel)
{
    if (census->stage == CENSUS_ABANDONED)
        return;
    if (!tells_all(&path->trace) || (is_novel && census->stage == CENSUS_CONFIRMING)) {
        end_as(census, CENSUS_ABANDONED);
    } else if (census->stage == CENSUS_CONFIRMING && ++census->confirmations == CONFIRMATIONS) {
        census->stage = CENSUS_COMPLETE;
    } else if (census->stage == CENSUS_UNBEGUN) {
        census->stage = CENSUS_COUNTING;
        descend(census, path, 0);
    }
}

static struct census_frame *top(const struct census *census)
{
    return &census->frames.items[census->frames.count - 1];
}

bool census_choose(struct census *census, struct choice *choice)
{
    while (census->stage == CENSUS_COUNTING && census->frames.count) {
        struct census_frame *frame = top(census);
        if (frame->end == frame->first) {
            trace_cache_drop(&census->trace_cache, frame->item);
            census->frames.count--;
            continue;
        }
        const struct path *path = trace_cache_fetch(&census->trace_cache, frame->item);
        const enum verdict verdict =
            --frame->end < path_length(path)
                ? negation_decide(census->state, path, frame->end, &census->input)
                : VERDICT_UNKNOWN;
        if (verdict == VERDICT_SAT) {
            *choice = (struct choice){.input = &census->input, .insist = true};
            return true;
        }
        if (verdict == VERDICT_UNKNOWN)
            end_as(census, CENSUS_ABANDONED);
    }
    if (census->stage == CENSUS_COUNTING)
        census->stage = CENSUS_CONFIRMING;
    return false;
}

/* Other hidden branches before the turn would split the inputs otherwise, and some might be left. */
static bool turns_as_planned(const struct path *child, const struct path *parent, uint32_t negated)
{
    if (divergence_find_turn(child, parent, negated) != negated)
        return false;
    for (uint32_t i = 0; i < negated; i++)
        if (path_branch(child, i) != path_branch(parent, i))
            return false;
    return true;
}

void census_observe(struct census *census, const struct attempt *attempt)
{
    if (census->stage != CENSUS_COUNTING)
        return;
    const struct census_frame *frame = top(census);
    const struct path *parent = trace_cache_fetch(&census->trace_cache, frame->item);
    if (turns_as_planned(attempt->path, parent, frame->end))
        descend(census, attempt->path, frame->end + 1);
    else
        end_as(census, CENSUS_ABANDONED);
}
