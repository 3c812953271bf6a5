/* Everything is copied first and checked afterwards, so nothing can change in between. What does
 * not pass is cut off, and the trace counts as truncated. */
#include "exec/trace_reader.h"

#include "input/failures.h"
#include "input/image.h"

#include "base/hash.h"

static void take_coverage(struct channel *channel, uint32_t branch_count, struct trace *trace)
{
    ARRAY_RESERVE(trace->covered, branch_count + 8);
    ARRAY_RESERVE(trace->counts, branch_count + 8);
    uint32_t *next = trace->covered.items;
    uint8_t *count = trace->counts.items;
    for (uint32_t first = 0; first < branch_count; first += 8) {
        uint64_t hits;
        memcpy(&hits, channel->hits + first, sizeof hits);
        if (!hits)
            continue;
        memset(channel->hits + first, 0, sizeof hits);
        while (hits) {
            const uint32_t byte = (uint32_t)__builtin_ctzll(hits) / 8;
            *next++ = first + byte;
            *count++ = (uint8_t)(hits >> 8 * byte);
            hits &= ~(UINT64_C(0xff) << 8 * byte);
        }
    }
    while (next > trace->covered.items && next[-1] >= branch_count)
        next--;
    trace->covered.count = trace->counts.count = (size_t)(next - trace->covered.items);
}

/* The run may have added marked variables to the input, or set them from a list of numbers. */
static void take_variables(const struct channel *channel, const struct channel_tally *tally,
                           const struct layout *layout, struct trace *trace)
{
    const struct source *variables = layout_variables(layout);
    const size_t given = input_length(&trace->input, variables), end = variables->offset + given;
    if (tally->input_size > end)
        input_replace(&trace->input, variables, given, 0, channel->input + end,
                      tally->input_size - end);
}

static void take_nodes(const struct channel *channel, const struct channel_tally *tally,
                       size_t image_size, struct trace *trace)
{
    ARRAY_ASSIGN(trace->tables, channel->tables, MIN(tally->tables_size, MAX_TABLES_SIZE));
    ARRAY_ASSIGN(trace->nodes, channel->nodes, MAX(1, MIN(tally->node_count, MAX_NODES)));
    trace->nodes.items[0] = (struct node){.op = OP_CONST, .width = 1};
    expr_id valid = 1;
    while (valid < trace->nodes.count &&
           node_is_valid(trace->nodes.items, valid, (uint32_t)image_size,
                         (uint32_t)trace->tables.count))
        valid++;
    trace->truncated |= valid < trace->nodes.count;
    trace->nodes.count = valid;
}

/* A branch of a module that has no map is taken for a hidden one, and a switch there for a
 * concretisation. */
static void adopt_unmapped(struct condition *condition, uint32_t branch_count, uint32_t width)
{
    uint32_t offset = (condition->branch - branch_count) % HIDDEN_BRANCHES;
    if (condition->kind == CONDITION_BRANCH && width != 1)
        condition->kind = CONDITION_CONCRETISATION;
    if (condition->kind != CONDITION_BRANCH)
        offset &= ~1u;
    condition->branch = (branch_count + offset) & 0x1fffffff;
}

/* The inner loop has a fixed length, so that the compiler gives it vector instructions. */
static void copy_steps(uint32_t *restrict to, const uint32_t *restrict from, size_t count,
                       uint32_t highest)
{
    enum { BLOCK = 64 };
    size_t done = 0;
    for (; done + BLOCK <= count; done += BLOCK) {
        memcpy(to + done, from + done, BLOCK * sizeof *to);
        for (size_t i = 0; i < BLOCK; i++)
            to[done + i] = MIN(to[done + i], highest);
    }
    memcpy(to + done, from + done, (count - done) * sizeof *to);
    for (; done < count; done++)
        to[done] = MIN(to[done], highest);
}

static void take_conditions(const struct channel *channel, const struct channel_tally *tally,
                            uint32_t branch_count, struct trace *trace)
{
    ARRAY_ASSIGN(trace->conditions, channel->conditions,
                 MIN(tally->condition_count, MAX_CONDITIONS));
    const uint64_t steps = MIN(tally->steps, MAX_PATH_LENGTH);
    uint32_t position = 0;
    size_t valid = 0;
    for (; valid < trace->conditions.count; valid++) {
        struct condition *condition = &trace->conditions.items[valid];
        const bool is_own = condition->kind == CONDITION_BRANCH && condition->branch < branch_count;
        /* Threads may record out of order. */
        condition->position = MAX(position, condition->position);
        if (condition->expr - 1 >= trace->nodes.count - 1 ||
            condition->position + (uint64_t)is_own > steps ||
            trace->nodes.items[condition->expr].width > 64)
            break;
        if (!is_own)
            adopt_unmapped(condition, branch_count, trace->nodes.items[condition->expr].width);
        position = condition->position;
    }
    trace->truncated |= valid < trace->conditions.count;
    trace->conditions.count = valid;

    const size_t length = !branch_count             ? 0
                          : trace->wants_whole_path ? steps
                          : valid                   ? MIN(position + UINT64_C(1), steps)
                                                    : 0;
    ARRAY_RESIZE(trace->path, length);
    copy_steps(trace->path.items, channel->path, length, branch_count - 1);
}

static void take_outputs(const struct channel *channel, const struct channel_tally *tally,
                         struct trace *trace)
{
    trace->outputs.count = 0;
    for (uint32_t i = 0; i < MIN(tally->output_count, MAX_OUTPUTS); i++) {
        const expr_id output = channel->outputs[i];
        if (output - 1 < trace->nodes.count - 1 && trace->nodes.items[output].width <= 64)
            ARRAY_PUSH(trace->outputs, output);
    }
}

static void take_notices(const struct channel *channel, const struct channel_tally *tally,
                         struct trace *trace)
{
    trace->losses.count = trace->notices.count = 0;
    for (uint32_t i = 0; i < MIN(tally->notice_count, MAX_NOTICES); i++) {
        struct notice notice = channel->notices[i];
        notice.site[sizeof notice.site - 1] = 0;
        if (!notice.count) /* It was taken back. */
            continue;
        if (notice.kind == NOTICE_loss)
            ARRAY_PUSH(trace->losses, notice);
        else if (notice.kind < NOTICE_KIND_COUNT)
            ARRAY_PUSH(trace->notices, notice);
    }
}

/* A plan of which nothing has come would only mislead. */
static void take_failures(const struct channel *channel, const struct channel_tally *tally,
                          const struct layout *layout, struct trace *trace)
{
    trace->has_failed_call = tally->has_failed_call;
    if (!tally->has_failed_call && input_has_failures(&trace->input, layout))
        input_set(&trace->input, layout_failures(layout), NULL, 0);
    ARRAY_ASSIGN(trace->fallible_calls, channel->fallible_calls,
                 MIN(tally->fallible_count, MAX_FALLIBLE_CALLS));
    ARRAY_EACH(call, trace->fallible_calls)
        call->function %= FALLIBLE_COUNT;
}

static uint32_t branch_at(const struct channel *channel, uint64_t step)
{
    return step < MAX_PATH_LENGTH ? channel->path[step] : channel->tail[step % TAIL_LENGTH];
}

/* Where a loop is cut is chance; the lowest of its branches is not. A run that met the clock after
 * few branches was in no such loop: it was stuck after its last. */
static uint32_t last_branch(const struct channel *channel, const struct channel_tally *tally,
                            enum limit limit)
{
    const bool was_looping =
        limit == LIMIT_TIME ? tally->steps > TAIL_LENGTH : limit && limit != LIMIT_MEMORY;
    const uint64_t window = was_looping ? MIN(TAIL_LENGTH, tally->steps / 2 + 1) : 1;
    uint32_t lowest = UINT32_MAX;
    for (uint64_t back = 1; back <= MIN(window, tally->steps); back++) {
        const uint32_t branch = branch_at(channel, tally->steps - back);
        lowest = MIN(lowest, branch);
    }
    return lowest;
}

bool trace_reader_discard_if_corrupt(struct channel *channel, uint32_t branch_count)
{
    if (channel->tally.seal == CHANNEL_SEAL && channel->seal == CHANNEL_SEAL)
        return false;
    channel->tally = (struct channel_tally){.truncated = true};
    memset(channel->hits, 0, branch_count);
    return true;
}

void trace_reader_read(struct channel *channel, const struct layout *layout, uint32_t branch_count,
                       struct trace *trace)
{
    const struct channel_tally tally = channel->tally;
    trace->truncated = tally.truncated;
    const uint32_t last = last_branch(channel, &tally, trace->limit);
    trace->last_branch = last < branch_count ? last : UINT32_MAX;
    trace->saw_end = tally.saw_end;
    trace->wants_no_test = tally.wants_no_test && trace->outcome == OUTCOME_EXIT;
    trace->steps = tally.steps + tally.skipped_steps;
    trace->calls = tally.calls;
    /* A module that was loaded late has no branches of the program's, but they still tell places.
     */
    trace->fault_site = tally.fault_site ^ (last < branch_count ? 0 : (uint32_t)hash_mix(last));
    trace->checksums = tally.checksums;
    trace->checksums.count = MIN(tally.checksums.count, MAX_CHECKSUMS);
    trace->suspicion_count = 0;
    for (uint32_t i = 0; i < MIN(tally.suspicion_count, MAX_SUSPICIONS); i++)
        if (tally.suspicions[i])
            trace->suspicions[trace->suspicion_count++] = tally.suspicions[i];
    take_coverage(channel, branch_count, trace);
    take_variables(channel, &tally, layout, trace);
    take_nodes(channel, &tally, image_size(&trace->input, layout), trace);
    take_conditions(channel, &tally, branch_count, trace);
    take_outputs(channel, &tally, trace);
    take_notices(channel, &tally, trace);
    take_failures(channel, &tally, layout, trace);
    trace->read_input = tally.read_input || trace->losses.count;
}
