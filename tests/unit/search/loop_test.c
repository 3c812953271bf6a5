/* What the loop does under every strategy: budgets, kinds of condition, outcomes and reports. */
#include "../support/toy.h"
#include "rank/feature_table.h"

/* Flat toys have this many decisions, so this one is the first that is hidden. */
enum { DECISIONS = 4, HIDDEN = DECISIONS };

struct heard {
    uint32_t discoveries, gained, findings, losses, lost_count;
    uint64_t branches;
};

static void discovered(void *context, const struct discovery *discovery)
{
    struct heard *heard = context;
    assert_int_not_equal(discovery->trace->outcome, OUTCOME_REJECTED);
    heard->discoveries++;
    for (size_t i = 0; i < discovery->gained_count; i++)
        heard->gained += bitset_add(&heard->branches, discovery->gained[i]);
    heard->findings += outcome_is_finding(discovery->trace->outcome);
    assert_int_equal(heard->gained, discovery->totals->covered);
}

static void noticed(void *context, const struct notice *loss)
{
    struct heard *heard = context;
    heard->losses++;
    heard->lost_count += loss->count;
}

/* After the strategies comes `learned` again, with no habits. */
enum { AS_IN_THE_PAPER = STRATEGY_COUNT };

#define EACH_STRATEGY(kind) for (uint32_t kind = 0; (kind) <= AS_IN_THE_PAPER; (kind)++)

static struct trial trial_of(uint32_t kind, uint64_t executions)
{
    struct trial trial = {kind, heuristic_builtin, .random_seed = 5, .executions = executions};
    if (kind == AS_IN_THE_PAPER) {
        trial.strategy = STRATEGY_learned;
        memset(trial.heuristic.habits, 0, sizeof trial.heuristic.habits);
    }
    return trial;
}

static bool has_corpus(uint32_t kind)
{
    return kind == STRATEGY_automatic || kind == STRATEGY_learned;
}

struct report {
    struct trial_totals totals;
    struct heard heard;
};

static struct report search_flat(void (*body)(struct toy *toy), struct trial trial)
{
    struct toy toy;
    struct report report = {0};
    const struct trial_observer observer = {&report.heard, .discovered = discovered,
                                            .noticed = noticed};
    toy_init_flat(&toy, body, DECISIONS);
    report.totals = toy_search(&toy, &trial, &observer);
    toy_free(&toy);
    return report;
}

static void no_candidates(struct toy *toy)
{
    toy_concrete(toy, 0, true);
    ARRAY_PUSH(toy->trace->losses, (struct notice){"sqrt at a.c:1", NOTICE_loss, 2});
}

static void a_program_without_candidates_uses_up_its_budget(void **unused)
{
    (void)unused;
    EACH_STRATEGY(kind)
    {
        const struct report report = search_flat(no_candidates, trial_of(kind, 20));
        assert_int_equal(report.totals.executions, 20);
        if (kind != STRATEGY_learned) /* Its habits leave that to chance. */
            assert_int_equal(report.totals.restarts, kind == STRATEGY_automatic ? 0 : 19);
        assert_int_equal(report.heard.discoveries, 1);
        assert_int_equal(report.heard.losses, 1);
        assert_int_equal(report.heard.lost_count, 40);
    }
}

static bool refuse(void *context, const struct trial_totals *totals)
{
    *(uint64_t *)context = totals->executions;
    return false;
}

static void the_clock_and_the_observer_end_a_trial(void **unused)
{
    (void)unused;
    struct trial trial = trial_of(STRATEGY_learned, 0);
    uint64_t executions = 0;
    struct toy toy;
    toy_init_flat(&toy, no_candidates, DECISIONS);
    const struct trial_observer observer = {&executions, .progressed = refuse};
    const struct trial_totals totals = toy_search(&toy, &trial, &observer);
    assert_int_equal(totals.executions, executions);
    trial.seconds = 0.01;
    assert_true(toy_search(&toy, &trial, NULL).seconds >= 0.01);
    toy_free(&toy);
}

/* Like `if (strcmp(input, "xxx") == 0)`, with a model of strcmp. */
static void hidden_keyword(struct toy *toy)
{
    toy_concrete(toy, 0,
                 toy_test(toy, HIDDEN, 0) && toy_test(toy, HIDDEN + 1, 1) &&
                     toy_test(toy, HIDDEN + 2, 2));
}

static void hidden_branches_steer_but_are_not_counted(void **unused)
{
    (void)unused;
    EACH_STRATEGY(kind)
    {
        const struct report report = search_flat(hidden_keyword, trial_of(kind, 200));
        assert_int_equal(report.totals.covered, 2);
        assert_int_equal(report.totals.divergences, 0);
        assert_int_equal(report.heard.discoveries, 2);
    }
}

static void soft_and_hard(struct toy *toy)
{
    toy_record(toy, CONDITION_PREFERENCE, 0, 0);
    toy_record(toy, CONDITION_ASSUMPTION, 0, 1);
    toy_test(toy, 0, 0);
    toy_test(toy, 1, 1);
}

static void only_soft_constraints_are_relaxed(void **unused)
{
    (void)unused;
    struct toy toy;
    toy_init_flat(&toy, soft_and_hard, DECISIONS);
    toy_add_initial(&toy, "");
    const struct trial trial = trial_of(STRATEGY_dfs, 3);
    assert_int_equal(toy_search(&toy, &trial, NULL).restarts, 1);
    assert_string_equal(toy.log.items, "00 10 00 ");
    toy_free(&toy);
}

static void concretises(struct toy *toy)
{
    const uint8_t value = toy->bytes[0];
    toy_record(toy, CONDITION_CONCRETISATION, 2 * (HIDDEN + value), 0);
    toy_concrete(toy, 0, value == '-');
}

static void a_concretisation_is_negated_to_another_value(void **unused)
{
    (void)unused;
    struct toy toy;
    toy_init_flat(&toy, concretises, DECISIONS);
    toy_add_initial(&toy, "");
    const struct trial trial = trial_of(STRATEGY_learned, 2);
    const struct trial_totals totals = toy_search(&toy, &trial, NULL);
    assert_int_equal(totals.covered, 2);
    assert_int_equal(totals.divergences + totals.restarts, 0);
    toy_free(&toy);
}

static void three_labels(struct toy *toy)
{
    toy_switch(toy, 0, 3, 0);
}

static void a_switch_is_one_candidate_for_each_test(void **unused)
{
    (void)unused;
    struct map_builder builder = {0};
    map_builder_symbol(&builder, "main", (struct map_symbol){.flags = SYMBOL_DEFINED});
    for (uint32_t i = 0; i < 3; i++)
        ARRAY_PUSH(builder.decisions, (struct map_decision){'a' + i, .case_position = i + 1});
    struct toy toy;
    toy_init(&toy, three_labels, &builder);
    toy_add_initial(&toy, "c");
    const uint32_t covered[] = {3, 4, 5, 6}; /* c, a, b, and then any other. */
    for (uint32_t i = 0; i < LENGTH(covered); i++) {
        const struct trial trial = trial_of(STRATEGY_dfs, i + 1);
        const struct trial_totals totals = toy_search(&toy, &trial, NULL);
        assert_int_equal(totals.covered, covered[i]);
        assert_int_equal(totals.divergences + totals.restarts, 0);
    }
    toy_free(&toy);
}

static void loses_track(struct toy *toy)
{
    toy_concrete(toy, 0, toy->bytes[0] == 'x');
    toy_test(toy, 1, 0);
}

static void another_history_is_a_divergence(void **unused)
{
    (void)unused;
    assert_int_equal(search_flat(loses_track, trial_of(STRATEGY_dfs, 2)).totals.divergences, 1);
}

static uint32_t hangs;

static void ends_badly(struct toy *toy)
{
    if (toy_test(toy, 0, 0))
        toy->trace->outcome = OUTCOME_HANG;
    else if (toy_test(toy, 1, 1))
        toy->trace->outcome = OUTCOME_CRASH;
    else if (toy_test(toy, 2, 2))
        toy->trace->outcome = OUTCOME_REJECTED;
    else
        toy_test(toy, 3, 3);
    hangs += toy->trace->outcome == OUTCOME_HANG;
}

static void bad_outcomes_are_told_once_and_do_not_trap(void **unused)
{
    (void)unused;
    EACH_STRATEGY(kind)
    {
        hangs = 0;
        const struct report report = search_flat(ends_badly, trial_of(kind, 200));
        assert_int_equal(report.totals.covered, 7); /* All but the way to the rejection. */
        assert_int_equal(report.heard.findings, 2);
        /* Three by negation, and the rest by chance, which random edits have more of. */
        assert_in_range(hangs, 1, has_corpus(kind) ? 20 : 5);
    }
}

static void needs_a_key(struct toy *toy)
{
    toy->trace->outcome = toy_test(toy, 0, 0) ? OUTCOME_EXIT : OUTCOME_HANG;
}

static void a_hang_is_negated_when_every_start_hangs(void **unused)
{
    (void)unused;
    assert_int_equal(search_flat(needs_a_key, trial_of(STRATEGY_dfs, 3)).totals.covered, 1);
    assert_int_equal(search_flat(needs_a_key, trial_of(STRATEGY_dfs, 4)).totals.covered, 2);
}

static void chain(struct toy *toy)
{
    for (uint32_t i = 0; i < DECISIONS; i++)
        if (!toy_test(toy, i, i))
            return;
}

static void the_search_goes_on_from_the_best_initial_input(void **unused)
{
    (void)unused;
    struct toy toy;
    toy_init_flat(&toy, chain, DECISIONS);
    toy_add_initial(&toy, "");
    toy_add_initial(&toy, "xx");
    toy_add_initial(&toy, "x");
    const struct trial trial = trial_of(STRATEGY_learned, 4);
    toy_search(&toy, &trial, NULL);
    assert_string_equal(toy.log.items, "0 110 10 1110 1111 "); /* Half of the budget is left. */
    toy_free(&toy);
}

/* Every node is valid and every index in range, and nothing else can be relied on. */
static void liar(struct toy *toy)
{
    struct trace *trace = toy->trace;
    struct random random = {hash_bytes(trace->input.items, trace->input.count) + toy->runs};
    for (uint32_t i = 0; i < 10; i++)
        toy_test(toy, i % DECISIONS, i);
    for (uint32_t i = 0; i < 6; i++) {
        struct condition *condition = &trace->conditions.items[random_below(&random, 10)];
        condition->expr = 1 + (expr_id)random_below(&random, trace->nodes.count - 1);
        condition->branch = random_below(&random, 4 * DECISIONS);
        condition->kind = random_below(&random, 4);
        condition->position = (uint32_t)random_below(&random, 20);
        trace->nodes.items[condition->expr].value ^= 1;
    }
    /* As exec/trace_reader.c sees to. */
    for (struct condition *next = trace->conditions.items + 1; next < trace->conditions.items + 10;
         next++)
        next->position = MAX(next->position, next[-1].position);
}

static void a_lying_trace_does_no_harm(void **unused)
{
    (void)unused;
    EACH_STRATEGY(kind)
    assert_int_equal(search_flat(liar, trial_of(kind, 300)).totals.executions, 300);
}

static void maze(struct toy *toy)
{
    uint32_t decision = 0;
    for (uint32_t i = 0; i < 2 * TOY_INPUT_SIZE; i++)
        decision = (decision + 1 + toy_test(toy, decision, i / 2)) % DECISIONS;
}

static void a_seed_decides_a_trial_whatever_ran_before(void **unused)
{
    (void)unused;
    struct toy toy;
    toy_init_flat(&toy, maze, DECISIONS);
    EACH_STRATEGY(kind)
    {
        uint64_t digests[3];
        for (uint32_t i = 0; i < LENGTH(digests); i++) {
            struct trial trial = trial_of(kind, 300);
            trial.random_seed = i % 2;
            toy_search(&toy, &trial, NULL);
            digests[i] = toy.digest;
        }
        assert_int_equal(digests[0], digests[2]);
        assert_int_not_equal(digests[0], digests[1]);
    }
    toy_free(&toy);
}

/* The last test can never be negated, and has the same branch as the one before it. */
static void tests_twice(struct toy *toy)
{
    toy_test(toy, 0, 0);
    toy_test(toy, 1, 1);
    toy_test(toy, 1, 2);
    toy_test(toy, 1, 0);
}

static void the_failure_limit_drops_a_branch(void **unused)
{
    (void)unused;
    struct toy toy;
    toy_init_flat(&toy, tests_twice, DECISIONS);
    toy_add_initial(&toy, "");
    struct trial trial = {.strategy = STRATEGY_learned, .executions = 3};
    trial.heuristic.weights[FEATURE_most_frequent] = 1;
    toy_search(&toy, &trial, NULL);
    assert_string_equal(toy.log.items, "0000 0010 0110 ");
    trial.heuristic.failure_limit = 1;
    toy_search(&toy, &trial, NULL);
    assert_string_equal(toy.log.items, "0000 0010 0000 ");
    toy_free(&toy);
}

static void initial_inputs_are_all_run_and_leave_room_to_search(void **unused)
{
    (void)unused;
    const struct {
        uint64_t budget;
        bool is_exact;
        uint64_t executions;
    } cases[] = {
        {1, false, 6},   {4, false, 8}, {6, false, 9}, {12, false, 12},
        {20, false, 20}, {4, true, 8},  {6, true, 6},  {7, true, 7},
    };
    struct toy toy;
    toy_init_flat(&toy, maze, DECISIONS);
    for (uint32_t i = 0; i < 6; i++)
        toy_add_initial(&toy, &"xxxxxx"[i]);
    EACH_STRATEGY(kind)
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const struct trial trial = trial_of(kind, cases[i].budget);
        toy.subject.has_exact_budget = cases[i].is_exact;
        const struct trial_totals totals = toy_search(&toy, &trial, NULL);
        assert_int_equal(totals.stages[STAGE_initial].executions, 6);
        assert_int_equal(totals.executions, cases[i].executions);
    }
    toy_free(&toy);
}

static void the_stages_totals_add_up(void **unused)
{
    (void)unused;
    EACH_STRATEGY(kind)
    {
        const struct trial_totals totals = search_flat(maze, trial_of(kind, 300)).totals;
        struct stage_totals sum = {0};
        for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++) {
            sum.executions += totals.stages[stage].executions;
            sum.fast_executions += totals.stages[stage].fast_executions;
            sum.seconds += totals.stages[stage].seconds;
            assert_true(totals.stages[stage].seconds > 0 || !totals.stages[stage].executions);
        }
        assert_int_equal(sum.executions, 300);
        assert_int_equal(sum.fast_executions, 0);
        assert_true(sum.seconds <= totals.seconds);
        assert_int_equal(totals.stages[STAGE_random].executions, totals.restarts + 1);
    }
}

static void a_runner_that_fails_ends_the_trial(void **unused)
{
    (void)unused;
    struct toy toy;
    toy_init_flat(&toy, maze, DECISIONS);
    EACH_STRATEGY(kind)
    for (toy.most_runs = 1; toy.most_runs < 200; toy.most_runs += 1 + toy.most_runs / 4) {
        const struct trial trial = trial_of(kind, 0);
        assert_in_range(toy_search(&toy, &trial, NULL).executions, 1, toy.most_runs);
        assert_string_equal(toy.err.message, "the toy is broken");
    }
    toy_free(&toy);
}

struct offers {
    const struct layout *layout;
    const char *const *next; /* Up to a NULL. */
};

static bool offer(void *context, struct input *input)
{
    struct offers *offers = context;
    if (!*offers->next)
        return false;
    input_clear(input, offers->layout);
    text_set(input, offers->layout->sources, *offers->next++);
    return true;
}

static void an_input_from_elsewhere_is_run_once_and_becomes_a_seed(void **unused)
{
    (void)unused;
    struct toy toy;
    toy_init_flat(&toy, chain, DECISIONS);
    struct offers offers = {&toy.subject.command.layout,
                            (const char *const[]){"xx----------", "xx----------", NULL}};
    const struct trial trial = toy_trial_with(STAGE_BIT(ranked), 5);
    const struct trial_totals totals =
        toy_search(&toy, &trial, &(struct trial_observer){&offers, .offer = offer});
    assert_int_equal(totals.stages[STAGE_imported].executions, 1);
    assert_int_equal(totals.stages[STAGE_ranked].executions, 4);
    assert_memory_equal(toy.log.items, "110 ", 4);
    toy_free(&toy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_without_candidates_uses_up_its_budget),
        cmocka_unit_test(the_clock_and_the_observer_end_a_trial),
        cmocka_unit_test(hidden_branches_steer_but_are_not_counted),
        cmocka_unit_test(only_soft_constraints_are_relaxed),
        cmocka_unit_test(a_concretisation_is_negated_to_another_value),
        cmocka_unit_test(a_switch_is_one_candidate_for_each_test),
        cmocka_unit_test(another_history_is_a_divergence),
        cmocka_unit_test(bad_outcomes_are_told_once_and_do_not_trap),
        cmocka_unit_test(a_hang_is_negated_when_every_start_hangs),
        cmocka_unit_test(the_search_goes_on_from_the_best_initial_input),
        cmocka_unit_test(a_lying_trace_does_no_harm),
        cmocka_unit_test(a_seed_decides_a_trial_whatever_ran_before),
        cmocka_unit_test(the_failure_limit_drops_a_branch),
        cmocka_unit_test(initial_inputs_are_all_run_and_leave_room_to_search),
        cmocka_unit_test(the_stages_totals_add_up),
        cmocka_unit_test(a_runner_that_fails_ends_the_trial),
        cmocka_unit_test(an_input_from_elsewhere_is_run_once_and_becomes_a_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
