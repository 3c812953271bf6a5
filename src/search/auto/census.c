/* The claim is only as good as the traces. A pinned value, a loss, a child, a limit, a divergence
 * or a query with no answer each hide paths, and any of them ends the census. Most real programs do
 * so at once, and so pay nothing for it. In case a trace hid something else, the claim must then
 * survive some runs that were chosen in other ways. */
#include "search/auto/census.h"

#include "search/negation.h"

enum { BUDGET = 16 << 20, MOST_FRAMES = 1 << 12, CONFIRMATIONS = 200 };

void census_init(struct census *census, struct state *state)
{
    *census = (struct census){.state = state};
    shelf_init(&census->shelf, state, BUDGET);
}

static void end_as(struct census *census, enum census_stage stage)
{
    ARRAY_EACH(frame, census->frames)
        shelf_drop(&census->shelf, frame->item);
    ARRAY_FREE(census->frames);
    census->stage = stage;
}

void census_free(struct census *census)
{
    end_as(census, CENSUS_ABANDONED);
    shelf_free(&census->shelf);
    ARRAY_FREE(census->input);
}

static bool tells_all(const struct trace *trace)
{
    ARRAY_EACH(condition, trace->conditions)
        if (condition->kind == CONDITION_PIN || condition->kind == CONDITION_PREFERENCE)
            return false;
    return !trace->truncated && !trace->notices.count && !trace->losses.count &&
           !negation_ran_away(trace->outcome);
}

static void descend(struct census *census, const struct path *path, uint32_t first)
{
    if (census->frames.count == MOST_FRAMES)
        end_as(census, CENSUS_ABANDONED);
    else if (first < path_length(path))
        ARRAY_PUSH(census->frames, (struct census_frame){shelf_put(&census->shelf, path), first,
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
    } else if (census->stage == CENSUS_UNBEGUN && path->trace.outcome == OUTCOME_EXIT) {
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
            shelf_drop(&census->shelf, frame->item);
            census->frames.count--;
            continue;
        }
        const struct path *path = shelf_fetch(&census->shelf, frame->item);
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

void census_observe(struct census *census, const struct attempt *attempt)
{
    if (census->stage != CENSUS_COUNTING)
        return;
    const struct census_frame *frame = top(census);
    const struct path *parent = shelf_fetch(&census->shelf, frame->item);
    const uint32_t turn = path_find_turn(attempt->path, parent, frame->end);
    if (turn == NO_CANDIDATE)
        end_as(census, CENSUS_ABANDONED);
    else
        descend(census, attempt->path, turn + 1);
}
