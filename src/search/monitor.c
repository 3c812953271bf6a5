#include "search/monitor.h"

#include "base/backoff.h"
#include "base/clock.h"

static const double PROGRESS_SECONDS = 0.05, RECAP_SECONDS = 1;

enum { MAX_NOTICE_SITES = 4096 };

/* A violation cannot be avoided if at least so many runs have had it, and this share of all. */
enum { UNAVOIDABLE_RUNS = 16, RETOLD_RUNS = 1 << 12 };
static const double UNAVOIDABLE_SHARE = 0.9;

void monitor_start(struct monitor *monitor, struct budget budget, struct meter meter,
                   const struct trial_observer *observer, const struct state *state,
                   struct trial_totals *totals)
{
    static const struct trial_observer nobody = {0};
    const double now = clock_now();
    *totals = (struct trial_totals){0};
    *monitor = (struct monitor){
        .budget = budget,
        .meter = meter,
        .observer = observer ? observer : &nobody,
        .state = state,
        .totals = totals,
        .started = now,
        .charged = now,
        .next_progress = now + PROGRESS_SECONDS,
        .next_recap = now + RECAP_SECONDS / 4,
    };
}

static void refresh_totals(struct monitor *monitor)
{
    monitor->totals->seconds = clock_now() - monitor->started;
    monitor->totals->solver_cpu_seconds = monitor->state->solver_cpu_seconds;
    monitor->totals->solver = *solver_stats(monitor->state->solver);
}

static void recap(struct monitor *monitor)
{
    const struct trial_observer *observer = monitor->observer;
    if (monitor->meter.read)
        monitor->meter.read(monitor->meter.context, monitor->totals);
    if (observer->recapping)
        observer->recapping(observer->context);
    if (observer->noticed)
        ARRAY_EACH(notice, monitor->notices)
            observer->noticed(observer->context, notice);
}

void monitor_finish(struct monitor *monitor)
{
    refresh_totals(monitor);
    recap(monitor);
    ARRAY_FREE(monitor->untested);
    ARRAY_FREE(monitor->news);
    ARRAY_FREE(monitor->notices);
    map_free(&monitor->notice_numbers);
    map_free(&monitor->findings);
    map_free(&monitor->suspicions);
}

static void check_clock(struct monitor *monitor, double now)
{
    const struct trial_observer *observer = monitor->observer;
    const double allowed = monitor->budget.seconds;
    monitor->stopped |= allowed > 0 && now - monitor->started >= allowed;
    if (now < monitor->next_progress || !observer->progressed)
        return;
    monitor->next_progress = now + PROGRESS_SECONDS;
    refresh_totals(monitor);
    if (now >= monitor->next_recap && observer->recapping) {
        monitor->next_recap = now + RECAP_SECONDS;
        recap(monitor);
    }
    monitor->stopped |= !observer->progressed(observer->context, monitor->totals);
}

bool monitor_has_time(struct monitor *monitor)
{
    check_clock(monitor, clock_now());
    return !monitor->stopped;
}

bool monitor_may_continue(struct monitor *monitor)
{
    const double now = clock_now();
    monitor->totals->stages[monitor->stage].seconds += now - monitor->charged;
    monitor->charged = now;
    const uint64_t most = monitor->budget.executions;
    if (monitor->state->broken || (most && monitor->totals->executions >= most))
        return false;
    check_clock(monitor, now);
    return !monitor->stopped;
}

bool monitor_take_offer(const struct monitor *monitor, struct input *input)
{
    return monitor->observer->offer && monitor->observer->offer(monitor->observer->context, input);
}

static void add_notice(struct monitor *monitor, const struct notice *notice)
{
    const uint64_t site =
        hash_combine(notice->kind, hash_bytes(notice->site, strlen(notice->site)));
    const uint64_t *number = map_find(&monitor->notice_numbers, site);
    if (number) {
        uint32_t *count = &monitor->notices.items[*number - 1].count;
        *count += MIN(notice->count, UINT32_MAX - *count);
    } else if (monitor->notices.count < MAX_NOTICE_SITES) {
        ARRAY_PUSH(monitor->notices, *notice);
        *map_insert(&monitor->notice_numbers, site) = monitor->notices.count;
    }
}

/* A branch that a crash was first to take still wants a test. */
static void gather_news(struct monitor *monitor, const struct trace *trace, bool is_tainted)
{
    const index_array *gained = &monitor->state->coverage.gained;
    ARRAY_ASSIGN(monitor->news, gained->items, gained->count);
    if (outcome_is_finding(trace->outcome) || trace->wants_no_test || is_tainted)
        ARRAY_EACH(branch, *gained)
            ARRAY_PUSH(monitor->untested, *branch);
    if (trace->outcome != OUTCOME_EXIT || trace->wants_no_test || is_tainted)
        return;
    size_t kept = 0;
    ARRAY_EACH(branch, monitor->untested) {
        if (coverage_trace_takes(monitor->state->program, trace, *branch))
            ARRAY_PUSH(monitor->news, *branch);
        else
            monitor->untested.items[kept++] = *branch;
    }
    monitor->untested.count = kept;
}

static bool is_worth_telling(struct monitor *monitor, const struct trace *trace)
{
    const bool is_new_finding =
        outcome_is_finding(trace->outcome) && map_add(&monitor->findings, trace_symptom(trace));
    return trace->outcome != OUTCOME_REJECTED && !trace->wants_no_test &&
           (is_new_finding || !monitor->told_any || monitor->news.count);
}

static void announce(struct monitor *monitor, const struct discovery *discovery)
{
    if (!monitor->observer->discovered)
        return;
    refresh_totals(monitor);
    monitor->observer->discovered(monitor->observer->context, discovery);
}

static void tell(struct monitor *monitor, const struct result *result, size_t news,
                 suspicion suspected)
{
    const struct trace *trace = &result->path->trace;
    announce(monitor,
             &(struct discovery){monitor->totals, trace, result->proposal->stage,
                                 monitor->news.items, news, suspected,
                                 suspected ? suspicion_symptom(suspected) : trace_symptom(trace)});
}

void monitor_tell_difference(struct monitor *monitor, const struct input *input, uint64_t symptom)
{
    const struct trace trace = {OUTCOME_DIFFERENCE, .last_branch = UINT32_MAX, .input = *input};
    announce(monitor,
             &(struct discovery){monitor->totals, &trace, STAGE_against, .symptom = symptom});
}

/* Tells of each suspicion a few times, since one input may fail to confirm it. Gives one that keeps
 * the input from being a test, or 0. A violation that nearly every run has does not, or there would
 * be no tests; nor does a leak. Whatever comes after a rarer one may only be its effect. */
static suspicion weigh_suspicions(struct monitor *monitor, const struct result *result)
{
    const struct trace *trace = &result->path->trace;
    suspicion tainting = 0;
    bool is_usual = true;
    for (uint32_t i = 0;
         is_usual && trace->outcome != OUTCOME_REJECTED && i < trace->suspicion_count; i++) {
        const suspicion suspected = trace->suspicions[i];
        const uint64_t runs = ++*map_insert(&monitor->suspicions, suspected);
        if (runs <= RETOLD_RUNS && backoff_is_seldom_due(runs, 2))
            tell(monitor, result, 0, suspected);
        if (suspicion_is_leak(suspected))
            continue;
        is_usual = (double)runs >= UNAVOIDABLE_SHARE * (double)monitor->totals->executions;
        if (!tainting && (!is_usual || runs < UNAVOIDABLE_RUNS))
            tainting = suspected;
    }
    return trace->outcome == OUTCOME_EXIT ? tainting : 0;
}

static void count(struct trial_totals *totals, const struct result *result)
{
    const struct proposal *proposal = result->proposal;
    const struct trace *trace = &result->path->trace;
    totals->restarts += proposal->stage == STAGE_random && totals->executions > 0;
    totals->executions++;
    totals->stages[proposal->stage].executions++;
    totals->truncations += trace->truncated;
    totals->divergences += proposal->negation.path && result->turn == NO_CANDIDATE &&
                           negation_keeps_to_path(&proposal->negation);
}

void monitor_count(struct monitor *monitor, const struct result *result)
{
    const struct trace *trace = &result->path->trace;
    count(monitor->totals, result);
    monitor->totals->covered = monitor->state->coverage.count;
    ARRAY_EACH(loss, trace->losses)
        add_notice(monitor, loss);
    ARRAY_EACH(notice, trace->notices)
        add_notice(monitor, notice);
    const suspicion tainting = weigh_suspicions(monitor, result);
    gather_news(monitor, trace, tainting);
    if (is_worth_telling(monitor, trace)) {
        monitor->told_any |= !tainting;
        tell(monitor, result, monitor->news.count, tainting);
    }
}
