/* Features and trials on real programs, built by pathsmith-cc. */
#include "rank/features.h"
#include "concolic/negation.h"
#include "search/strategy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define SAMPLES SOURCE_DIR "/tests/unit/search/samples/"

struct built {
    char folder[32];
    const char *argv[2];
    struct subject subject;
    struct error err;
};

static void compile(const char *source, const char *output)
{
    const char *const compiler = BIN_DIR "/pathsmith-cc";
    const char *const argv[] = {compiler, source, "-o", output, NULL};
    pid_t child;
    int status = -1;
    assert_int_equal(posix_spawn(&child, argv[0], NULL, NULL, (char *const *)argv, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void build(struct built *built, const char *source)
{
    *built = (struct built){.folder = "/tmp/pathsmith-test-XXXXXX"};
    assert_non_null(mkdtemp(built->folder));
    built->argv[0] = memory_format("%s/program", built->folder);
    compile(source, built->argv[0]);

    struct command *command = &built->subject.command;
    *command = (struct command){.argv = built->argv, .limits = DEFAULT_LIMITS};
    layout_init(&command->layout);
    assert_true(layout_add(&command->layout, SOURCE_STDIN, NULL, 32, &built->err));
    struct target *probe = target_open(command, NULL, &built->err);
    assert_non_null(probe);
    byte_array maps = {0};
    target_maps(probe, &maps);
    target_close(probe);
    assert_true(program_load(&built->subject.program, &maps, &built->err));
    ARRAY_FREE(maps);
}

static void clean(struct built *built)
{
    program_free(&built->subject.program);
    assert_true(file_remove_tree(AT_FDCWD, built->folder));
    free((char *)built->argv[0]);
}

/* The comment that ends a line of the sample lists the features of the decision on that line. A
 * name with + before it is of the true branch only, and with - of the false branch only. */
static uint32_t listed_features(const char *source, uint32_t line, bool holds)
{
    for (; line > 1; line--)
        source = strchr(source, '\n') + 1;
    char *comment = strndup(source, strcspn(source, "\n"));
    uint32_t set = 0;
    for (uint32_t i = 0; i < STATIC_FEATURE_COUNT; i++) {
        const char *name = strstr(comment, feature_infos[i].name);
        if (name && name[-1] != (holds ? '-' : '+'))
            set |= 1U << i;
    }
    free(comment);
    return set;
}

static void static_features_are_as_listed(void **unused)
{
    (void)unused;
    const char *const sample = SAMPLES "static_features.c";
    struct built built;
    byte_array source = {0};
    build(&built, sample);
    assert_true(file_read(sample, &source, &built.err));
    const struct program *program = &built.subject.program;
    assert_int_equal(program->branch_count, 20);
    for (uint32_t branch = 0; branch < program->branch_count; branch++) {
        const struct decision *decision = program_decision(program, branch);
        const uint32_t listed =
            listed_features((char *)source.items, decision->line, branch % 2 == 0);
        if (decision->features[branch % 2] != listed)
            fail_msg("line %u: %#x, not %#x", decision->line, decision->features[branch % 2],
                     listed);
    }
    ARRAY_FREE(source);
    clean(&built);
}

/* For each feature, the others that have been seen true while it was false. */
struct tally {
    feature_set seen_without[FEATURE_COUNT];
    feature_set ever_true, ever_false;
};

static void add_to_tally(struct tally *tally, struct features *features)
{
    for (uint32_t i = 0; i < features->sets.count; i++) {
        const feature_set set = features->sets.items[i] | features_of_context(features, i);
        tally->ever_true |= set;
        tally->ever_false |= ~set;
        for (uint32_t feature = 0; feature < FEATURE_COUNT; feature++)
            tally->seen_without[feature] |= set >> feature & 1 ? 0 : set;
    }
}

static bool run_target(void *target, const struct input *input, uint64_t random_seed, struct trace *trace,
                       struct error *err)
{
    return target_run(target, input, random_seed, trace, err);
}

/* False if the candidate that it draws has no solution. */
static bool negate_at_random(struct state *state, struct features *features, struct input *input,
                             uint32_t *candidate)
{
    const struct path *path = features->path;
    *candidate = (uint32_t)random_below(&state->random, path_length(path));
    if (!negation_solve(state, path, *candidate, input)) {
        state_add_failure(state, path_branch(path, *candidate));
        return false;
    }
    negation_record(state, path, *candidate, OUTCOME_EXIT);
    features_add_negation(features, *candidate);
    return true;
}

/* Negates at random, and goes back to `start` every few steps. */
static void wander(struct state *state, const char *start, struct tally *tally)
{
    struct features features;
    struct path path = {0};
    struct input input = {0};
    features_init(&features, state, UINT64_MAX);
    for (uint32_t step = 0; step < 600; step++) {
        struct arrival arrival = ARRIVAL_BY_RESTART;
        if (step % 20 == 0 || !path_length(&path)) {
            input_clear(&input, state->layout);
            input_set(&input, &state->layout->sources[0], (const uint8_t *)start, strlen(start));
        } else if (!negate_at_random(state, &features, &input, &arrival.position)) {
            continue;
        }
        state_trace(state, &input, 0, &path);
        coverage_add(&state->coverage, &path);
        features_survey(&features, &path, arrival);
        add_to_tally(tally, &features);
    }
    features_free(&features);
    ARRAY_FREE(input);
    path_free(&path);
}

static void assert_all_differ(const struct tally *tally)
{
    for (uint32_t a = 0; a < FEATURE_COUNT; a++) {
        if (!((tally->ever_true & tally->ever_false) >> a & 1))
            fail_msg("%s never changes", feature_infos[a].name);
        for (uint32_t b = 0; b < a; b++)
            if (!((tally->seen_without[a] >> b | tally->seen_without[b] >> a) & 1))
                fail_msg("%s equals %s", feature_infos[a].name, feature_infos[b].name);
    }
}

static void every_feature_varies_and_differs_from_every_other(void **unused)
{
    (void)unused;
    struct built built;
    build(&built, SAMPLES "all_features.c");
    struct target *target =
        target_open(&built.subject.command, &built.subject.program.maps, &built.err);
    assert_non_null(target);
    struct solver *solver = solver_create();
    const char *const starts[] = {"xyz", "+no-xyzzy x", "a1b2c3d4+z\1"};
    struct tally tally = {0};
    for (size_t i = 0; i < LENGTH(starts); i++) {
        struct state state;
        state_init(&state, &built.subject, (struct runner){target, run_target}, solver, i,
                   &built.err);
        wander(&state, starts[i], &tally);
        state_free(&state);
    }
    solver_destroy(solver);
    target_close(target);
    clean(&built);
    assert_all_differ(&tally);
}

static void add_to_digest(void *digest, const struct discovery *discovery)
{
    const struct input *input = &discovery->trace->input;
    *(uint64_t *)digest = hash_combine(*(uint64_t *)digest + discovery->totals->executions,
                                       hash_bytes(input->items, input->count));
}

static void an_engine_repeats_a_trial_after_others(void **unused)
{
    (void)unused;
    struct built built;
    build(&built, SAMPLES "all_features.c");
    struct engine *engine = engine_open(&built.subject, &built.err);
    assert_non_null(engine);
    uint64_t digests[2 * STRATEGY_COUNT] = {0};
    for (uint32_t i = 0; i < LENGTH(digests); i++) {
        const struct trial trial = {i % STRATEGY_COUNT, heuristic_builtin, .random_seed = 3,
                                    .executions = 200};
        const struct trial_observer observer = {&digests[i], .discovered = add_to_digest};
        struct trial_totals totals;
        assert_true(engine_run_trial(engine, &trial, &observer, &totals, &built.err));
        assert_int_equal(totals.executions, 200);
        assert_true(totals.covered > 10);
    }
    assert_memory_equal(digests, digests + STRATEGY_COUNT, sizeof digests / 2);
    engine_close(engine);
    clean(&built);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(static_features_are_as_listed),
        cmocka_unit_test(every_feature_varies_and_differs_from_every_other),
        cmocka_unit_test(an_engine_repeats_a_trial_after_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
