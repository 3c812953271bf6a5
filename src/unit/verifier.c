/* The values come from our build, with its own clock and addresses. Two more builds, which differ
 * in compiler, optimiser and heap, each run several times, leave only what is the library's. */
#include "unit/verifier.h"

#include "exec/replay.h"
#include "store/folder.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ROUNDS = 8, SUITE_TIMEOUTS = 10 };

static const struct {
    const char *compiler;
    const char *flags[4];
    uint32_t runs;
} builds[VERIFIER_BUILDS] = {
    {PATHSMITH_CLANG, {"-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"}, 3},
    {"cc", {"-O1"}, 10},
};

struct trying {
    struct verifier *verifier;
    const test_array *tests;
    mark_array marks;
    char *source, *program;
    byte_array output;
    struct error *err;
};

static void give_up_build(struct verifier *verifier, size_t build, const char *why)
{
    verifier->is_usable[build] = false;
    ARRAY_PUSH(verifier->gaps, memory_format("the tests were not tried with %s: %s",
                                             basename(builds[build].compiler), why));
}

void verifier_open(struct verifier *verifier, const struct library *library,
                   const struct command *command)
{
    *verifier = (struct verifier){library, .command = *command};
    layout_init(&verifier->command.layout);
    verifier->command.seeks_leaks = true;
    verifier->command.build = NULL;
    for (size_t i = 0; i < VERIFIER_BUILDS; i++) {
        struct error why;
        verifier->prefixes[i] = memory_format("%s/plain%zu-", library->scratch, i);
        verifier->toolchains[i] = (struct toolchain){
            builds[i].compiler, builds[i].flags, library->words, .prefix = verifier->prefixes[i]};
        verifier->is_usable[i] = true;
        if (!toolchain_compile(&verifier->toolchains[i], &why))
            give_up_build(verifier, i, why.message);
    }
}

void verifier_close(struct verifier *verifier)
{
    for (size_t i = 0; i < VERIFIER_BUILDS; i++) {
        toolchain_free(&verifier->toolchains[i]);
        free(verifier->prefixes[i]);
    }
    strings_free(&verifier->gaps);
}

/* `test` may be NULL. True if it came to its end, whatever its assertions said. */
static bool run(struct trying *check, const char *test, uint32_t timeouts)
{
    struct command command = check->verifier->command;
    const int32_t output = memfd_create("pathsmith-tap", MFD_CLOEXEC);
    struct replay_result result = {0};
    struct input input = {0};
    command.argv = (const char *[]){check->program, test, NULL};
    command.limits.seconds *= timeouts;
    input_clear(&input, &command.layout);
    const bool has_run = replay_run(&command, &input, (struct replay_setting){output, .errors = -1},
                                    &result, check->err);
    lseek(output, 0, SEEK_SET);
    file_read_all(output, &check->output);
    close(output);
    ARRAY_FREE(input);
    ARRAY_EACH(byte, check->output)
        *byte = *byte ? *byte : ' ';
    return has_run && result.outcome == OUTCOME_EXIT &&
           (result.status == 0 || strstr((const char *)check->output.items, "not ok "));
}

/* Drops what is on each line whose number follows `lead`. True if that is anything. */
static bool drop_lines(const struct trying *check, const byte_array *text, const char *lead,
                       bool drops_tests)
{
    bool has_dropped = false;
    for (const char *at = (const char *)text->items; at && (at = strstr(at, lead));) {
        const uint64_t line = strtoul(at += strlen(lead), NULL, 10);
        const struct source_mark *mark = NULL;
        ARRAY_EACH(each, check->marks)
            mark = each->line <= line ? each : mark;
        if (!mark || !mark->test)
            continue;
        *(drops_tests || !mark->fact ? &mark->test->is_dropped : &mark->fact->is_dropped) = true;
        has_dropped = true;
    }
    return has_dropped;
}

/* After the whole has crashed, hung or leaked. If no test does so alone, it takes the one that was
 * running, or else the last. */
static void drop_culprits(struct trying *check)
{
    struct unit_test *running = NULL;
    bool is_found = false, has_dropped = false;
    ARRAY_EACH(test, *check->tests) {
        char *line = memory_format(" - %s\n", test->name);
        if (!test->is_dropped && !is_found) {
            running = test;
            is_found = !check->output.items || !strstr((const char *)check->output.items, line);
        }
        free(line);
    }
    ARRAY_EACH(test, *check->tests)
        if (!test->is_dropped && (!is_found || test >= running) && !run(check, test->name, 1))
            has_dropped = test->is_dropped = true;
    if (running && !has_dropped)
        running->is_dropped = true;
}

/* True if nothing had to be dropped. */
static bool holds_on(struct trying *check, size_t build)
{
    struct toolchain *toolchain = &check->verifier->toolchains[build];
    struct error why;
    const bool is_built = toolchain_link(
        toolchain, (const char *[]){"-Wall", "-Wextra", check->source, NULL}, check->program, &why);
    bool has_dropped = drop_lines(check, &toolchain->output, SOURCE_TESTS ":", true);
    if (!is_built && !has_dropped)
        give_up_build(check->verifier, build, why.message);
    for (uint32_t i = 0; is_built && i < builds[build].runs; i++) {
        const bool has_ended = run(check, NULL, SUITE_TIMEOUTS);
        has_dropped |= drop_lines(check, &check->output, "# line ", false);
        if (!has_ended) {
            drop_culprits(check);
            return false;
        }
    }
    return !has_dropped;
}

static bool has_tests(const test_array *tests)
{
    ARRAY_EACH(test, *tests)
        if (!test->is_dropped)
            return true;
    return false;
}

bool verifier_write_tests(struct verifier *verifier, const test_array *tests, const char *folder,
                          struct error *err)
{
    struct trying check = {verifier, tests, .source = folder_join(folder, SOURCE_TESTS),
                           .program = folder_join(verifier->library->scratch, "unit_test"),
                           .err = err};
    bool ok = true, holds = false;
    for (uint32_t round = 0; ok && !holds; round++) {
        ok = source_write_tests(verifier->library, tests, folder, &check.marks, err);
        holds = true;
        if (round == MOST_ROUNDS)
            ARRAY_PUSH(verifier->gaps,
                       memory_format("the tests still varied after %d rounds", MOST_ROUNDS));
        for (size_t build = 0; ok && round < MOST_ROUNDS && build < VERIFIER_BUILDS; build++)
            holds &= !verifier->is_usable[build] || !has_tests(tests) || holds_on(&check, build);
    }
    ARRAY_FREE(check.marks);
    ARRAY_FREE(check.output);
    free(check.source);
    free(check.program);
    return ok;
}

bool verifier_sees_failure(struct verifier *verifier, const char *source)
{
    struct error ignored;
    struct trying check = {verifier, .program = folder_join(verifier->library->scratch, "finding"),
                           .err = &ignored};
    const bool fails = verifier->is_usable[0] &&
                       toolchain_link(verifier->toolchains, (const char *[]){"-w", source, NULL},
                                      check.program, &ignored) &&
                       !run(&check, NULL, 1);
    ARRAY_FREE(check.output);
    free(check.program);
    return fails;
}
