#include "runtime/path.h"

#include "runtime/crash_context.h"
#include "runtime/notices.h"

enum {
    /* Decisions for tests; concretisations have as many again. */
    HIDDEN_TESTS = FIRST_CHECK / 4,
    VALUES_PER_SITE = 64,
    VALUE_MEMORY = 256,
    SOFTENING_REACH = 512,     /* In conditions. */
    LONGEST_PRELUDE = 1 << 16, /* In steps. */
};

static uint64_t easy_steps;    /* Up to here, a branch only goes into the path. 0 unless tracing. */
static uint64_t watched_steps; /* From here on, the crash context hears of it. */
static uint32_t history;
static uint32_t guard; /* The latest of the program's branches that depended on input. */
static uint32_t previous_values[VALUE_MEMORY];

void path_begin_run(void)
{
    const uint64_t limit = MIN(runtime.order.branch_limit,
                               runtime.order.window.start ? LONGEST_PRELUDE : MAX_PATH_LENGTH);
    watched_steps = crash_context_watch_start();
    easy_steps = runtime.tracing && !runtime.setup.is_fast && !runtime.has_relatives
                     ? MIN(limit, watched_steps)
                     : 0;
}

static void record(enum condition_kind kind, uint32_t branch, expr_id expr, uint64_t position)
{
    struct channel_tally *tally = &runtime.channel->tally;
    const bool has_room = position < MAX_PATH_LENGTH && tally->condition_count < MAX_CONDITIONS;
    const uint32_t index = has_room ? runtime_reserve(&tally->condition_count, 1) : MAX_CONDITIONS;
    if (index < MAX_CONDITIONS)
        runtime.channel->conditions[index] = (struct condition){
            expr, branch & 0x1fffffff, false, kind & 3, (uint32_t)position, history};
    else
        tally->truncated = true;
}

static inline void note_branch(struct channel *channel, uint32_t branch)
{
    uint8_t *hits = &channel->hits[branch % MAX_BRANCHES];
    *hits = (uint8_t)(*hits + (*hits < UINT8_MAX));
    history = (history + branch) * 0x9e3779b1 + 1;
}

/* The steps before a late window would fill the path. So it starts again, until it has a condition.
 */
static void end_prelude(struct channel_tally *tally)
{
    if (tally->condition_count || !runtime_is_alone()) {
        easy_steps = runtime.has_relatives ? 0 : MIN(runtime.order.branch_limit, MAX_PATH_LENGTH);
        return;
    }
    tally->skipped_steps += LONGEST_PRELUDE;
    tally->steps = 0;
    runtime.order.branch_limit -= LONGEST_PRELUDE;
    path_begin_run();
}

__attribute__((noinline)) static void take_hard_step(uint32_t branch)
{
    struct channel *channel = runtime.channel;
    if (runtime.setup.is_fast) { /* In a function that has no fast body. */
        channel->counters[branch % MAX_BRANCHES]++;
        return;
    }
    if (!runtime.tracing)
        return;
    if (runtime.order.window.start && channel->tally.steps == LONGEST_PRELUDE &&
        runtime.order.branch_limit > 2 * LONGEST_PRELUDE)
        end_prelude(&channel->tally);
    const uint64_t step = runtime_is_alone()
                              ? channel->tally.steps++
                              : __atomic_fetch_add(&channel->tally.steps, 1, __ATOMIC_RELAXED);
    if (step < MAX_PATH_LENGTH)
        channel->path[step] = branch;
    else
        channel->tail[step % TAIL_LENGTH] = branch;
    if (step >= watched_steps)
        crash_context_watch_loop(step, branch, (uintptr_t)__builtin_frame_address(0));
    if (step >= runtime.order.branch_limit)
        runtime_stop(STOP_BRANCH_LIMIT);
    note_branch(channel, branch);
}

void __pathsmith_step(uint32_t branch)
{
    struct channel *channel = runtime.channel;
    if (!easy_steps || channel->tally.steps >= easy_steps || !__libc_single_threaded) {
        take_hard_step(branch);
        return;
    }
    channel->path[channel->tally.steps++] = branch;
    note_branch(channel, branch);
}

void __pathsmith_branch(uint32_t branch, expr_id expr, uint64_t value)
{
    if (!runtime.tracing || expr >= MAX_NODES ||
        !term_checked(expr, MIN(term_node(expr)->width, 64), value).expr)
        return;
    record(CONDITION_BRANCH, branch, expr, runtime.channel->tally.steps);
    guard = branch;
    const bool is_default_of_switch = term_node(expr)->width > 1 && branch % 2;
    if (!is_default_of_switch)
        term_settle(expr);
}

static void record_hidden(enum condition_kind kind, uint32_t offset, expr_id expr)
{
    record(kind, runtime.branch_count + offset, expr, runtime.channel->tally.steps);
}

static inline void take_hidden(uint32_t first_branch, struct term condition)
{
    if (condition.expr && !term_notes[condition.expr].is_settled) {
        record_hidden(CONDITION_BRANCH, first_branch + !condition.value, condition.expr);
        term_settle(condition.expr);
    }
}

bool path_decide(uint32_t site, struct term condition)
{
    take_hidden(2 * (site % HIDDEN_TESTS), condition);
    return condition.value;
}

uint32_t path_guarded_site(uint32_t site)
{
    return (uint32_t)(((uint64_t)guard << 32 | site) * 0x9e3779b97f4a7c15 >> 40) % CHECK_SITES;
}

void path_check(uint32_t site, enum check check, struct term is_safe)
{
    take_hidden(FIRST_CHECK + 2 * (CHECK_COUNT * site + check), is_safe);
}

/* How many of the `count` conditions have been softened for these bytes already. One word is often
 * compared with a whole table of keywords. */
static uint32_t count_softened(const struct note *bytes, uint32_t count)
{
    static struct softening {
        uint32_t first, last, count;
    } latest;
    const bool is_within = bytes->first >= latest.first && bytes->last <= latest.last;
    const uint32_t done = is_within ? latest.count : 0;
    if (!is_within || (bytes->first == latest.first && bytes->last == latest.last))
        latest = (struct softening){bytes->first, bytes->last, count};
    return done;
}

void path_soften(struct term term)
{
    if (!term.expr)
        return;
    const struct note *bytes = &term_notes[term.expr];
    const uint32_t count = MIN(runtime.channel->tally.condition_count, MAX_CONDITIONS);
    const uint32_t done = count_softened(bytes, count);
    for (uint32_t i = MAX(done, count - MIN(count, SOFTENING_REACH)); i < count; i++) {
        struct condition *condition = &runtime.channel->conditions[i];
        if (condition->branch < runtime.branch_count || condition->kind != CONDITION_BRANCH)
            continue;
        const struct note *tested = &term_notes[condition->expr % MAX_NODES];
        condition->is_soft |= tested->first >= bytes->first && tested->last <= bytes->last;
    }
}

/* True the first time that a symbolic term is fixed. */
static bool is_first_fixing(struct term term)
{
    if (!term.expr || term.width > 64 || term_notes[term.expr].is_concretised)
        return false;
    term_notes[term.expr].is_concretised = true;
    notices_unfollowed("an address, a size or an argument that depends on the input", 0);
    return true;
}

/* A concretisation's branch stands for the step from the site's previous value to this one. So a
 * table-driven automaton, which has no branches of its own, shows its transitions as new
 * coverage. */
uint64_t path_concretise(uint32_t site, struct term term)
{
    if (is_first_fixing(term)) {
        uint32_t *previous = &previous_values[site % VALUE_MEMORY];
        const uint32_t value =
            (uint32_t)(runtime_steady_part(term.value) * 0x9e3779b97f4a7c15 >> 40);
        const uint32_t step = ((*previous * 3 + value) * 0x9e3779b1 >> 16) % VALUES_PER_SITE;
        *previous = value;
        record_hidden(CONDITION_CONCRETISATION,
                      2 * (HIDDEN_TESTS + (site * 17 + step) % HIDDEN_TESTS), term.expr);
    }
    return term.value;
}

uint64_t path_prefer(struct term term)
{
    if (is_first_fixing(term))
        record_hidden(CONDITION_PREFERENCE, 0, term.expr);
    return term.value;
}

void path_assume(struct term term)
{
    if (term.expr)
        record_hidden(CONDITION_ASSUMPTION, 0, term.expr);
}

void __pathsmith_concretise(expr_id expr, uint32_t width, uint64_t value)
{
    path_concretise(GATE_SITE(), term_checked(expr, width, value));
}
