/* The values come from our build, with its own clock and addresses. Two more builds, which differ
 * in compiler, optimiser and heap, each run several times, leave only what is the library's. */
#include "unit/verifier.h"

#include "base/process.h"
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

struct attempt {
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
    *verifier = (struct verifier){library, .command = *command,
                                  .own_compiler = process_installed("bin/pathsmith-cc")};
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
    free(verifier->own_compiler);
}

/* An archive that pathsmith-cc has made needs its runtime. */
static bool build_program(const struct attempt *self, size_t build, const char *source,
                          struct error *err)
{
    struct toolchain *toolchain = &self->verifier->toolchains[build];
    const char *const inputs[] = {"-Wall", "-Wextra", source, NULL};
    if (toolchain_link(toolchain, inputs, self->program, err))
        return true;
    if (!strstr((const char *)toolchain->output.items, "__pathsmith_"))
        return false;
    toolchain->compiler = self->verifier->own_compiler;
    return toolchain_link(toolchain, inputs, self->program, err);
}

/* Runs so many tests, or with none, all. True if it came to its end, whatever its assertions said.
 */
static bool run(struct attempt *self, struct unit_test *const *tests, size_t count)
{
    struct command command = self->verifier->command;
    const char **argv = memory_new(count + 2, sizeof *argv);
    argv[0] = self->program;
    for (size_t i = 0; i < count; i++)
        argv[i + 1] = tests[i]->name;
    const int32_t output = memfd_create("pathsmith-tap", MFD_CLOEXEC);
    struct replay_result result = {0};
    struct input input = {0};
    command.argv = argv;
    command.limits.seconds *= self->tests ? SUITE_TIMEOUTS : 1;
    input_clear(&input, &command.layout);
    const bool has_run = replay_run(&command, &input, (struct replay_setting){output, .errors = -1},
                                    &result, self->err);
    lseek(output, 0, SEEK_SET);
    file_read_all(output, &self->output);
    close(output);
    ARRAY_FREE(input);
    free(argv);
    ARRAY_EACH(byte, self->output)
        *byte = *byte ? *byte : ' ';
    return has_run && result.outcome == OUTCOME_EXIT &&
           (result.status == 0 || strstr((const char *)self->output.items, "not ok "));
}

/* Drops what is on each line whose number follows `lead`. True if that is anything. */
static bool drop_lines(const struct attempt *self, const byte_array *text, const char *lead,
                       bool drops_tests)
{
    bool has_dropped = false;
    for (const char *at = (const char *)text->items; at && (at = strstr(at, lead));) {
        const uint64_t line = strtoul(at += strlen(lead), NULL, 10);
        const struct source_mark *mark = NULL;
        ARRAY_EACH(each, self->marks)
            mark = each->line <= line ? each : mark;
        if (!mark || !mark->test)
            continue;
        *(drops_tests || !mark->fact ? &mark->test->is_dropped : &mark->fact->is_dropped) = true;
        has_dropped = true;
    }
    return has_dropped;
}

static size_t count_finished(const struct attempt *self, struct unit_test *const *tests,
                             size_t count)
{
    const char *at = (const char *)self->output.items;
    size_t finished = 0;
    for (; finished < count; finished++) {
        char *line = memory_format(" - %s\n", tests[finished]->name);
        at = at ? strstr(at, line) : NULL;
        free(line);
        if (!at)
            break;
    }
    return finished;
}

/* A crash or a hang shows where it is. A leak shows only at the end, and is sought by halves. True
 * if any test is dropped. */
static bool drop_culprits(struct attempt *self, struct unit_test *const *tests, size_t count)
{
    if (!count || run(self, tests, count))
        return false;
    const size_t finished = count_finished(self, tests, count), half = count / 2;
    if (finished < count) {
        tests[finished]->is_dropped = true;
        drop_culprits(self, tests + finished + 1, count - finished - 1);
    } else if (!half || !(drop_culprits(self, tests, half) +
                          drop_culprits(self, tests + half, count - half))) {
        tests[count - 1]->is_dropped = true;
    }
    return true;
}

static void drop_all_culprits(struct attempt *self)
{
    ARRAY(struct unit_test *) left = {0};
    ARRAY_EACH(test, *self->tests)
        if (!test->is_dropped)
            ARRAY_PUSH(left, test);
    drop_culprits(self, left.items, left.count);
    ARRAY_FREE(left);
}

/* What a test finds in the library's globals must not matter. So they also run backwards, and each
 * that sets globals runs alone. True if anything is dropped. */
static bool drop_dependent(struct attempt *self)
{
    ARRAY(struct unit_test *) others = {0};
    bool has_dropped = false;
    for (struct unit_test *test = self->tests->items + self->tests->count;
         test-- > self->tests->items;) {
        if (!test->is_dropped && !test->is_last)
            ARRAY_PUSH(others, test);
        else if (!test->is_dropped && run(self, &test, 1))
            has_dropped |= drop_lines(self, &self->output, "# line ", false);
    }
    if (others.count && run(self, others.items, others.count))
        has_dropped |= drop_lines(self, &self->output, "# line ", false);
    ARRAY_FREE(others);
    return has_dropped;
}

/* True if nothing had to be dropped. */
static bool holds_on(struct attempt *self, size_t build)
{
    struct toolchain *toolchain = &self->verifier->toolchains[build];
    struct error why;
    const bool is_built = build_program(self, build, self->source, &why);
    bool has_dropped = drop_lines(self, &toolchain->output, SOURCE_TESTS ":", true);
    fprintf(stderr, "%.3000s\n", toolchain->output.items);
    if (!is_built && !has_dropped)
        give_up_build(self->verifier, build, why.message);
    for (uint32_t i = 0; is_built && i < builds[build].runs; i++) {
        const bool has_ended = run(self, NULL, 0);
        has_dropped |= drop_lines(self, &self->output, "# line ", false);
        if (!has_ended) {
            drop_all_culprits(self);
            return false;
        }
    }
    return !(is_built && build == VERIFIER_BUILDS - 1 && drop_dependent(self)) && !has_dropped;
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
    struct attempt self = {verifier, tests, .source = folder_join(folder, SOURCE_TESTS),
                           .program = folder_join(verifier->library->scratch, "unit_test"),
                           .err = err};
    bool ok = true, holds = false;
    for (uint32_t round = 0; ok && !holds; round++) {
        ok = source_write_tests(verifier->library, tests, folder, &self.marks, err);
        holds = true;
        if (round == MOST_ROUNDS)
            ARRAY_PUSH(verifier->gaps,
                       memory_format("the tests still varied after %d rounds", MOST_ROUNDS));
        for (size_t build = 0; ok && round < MOST_ROUNDS && build < VERIFIER_BUILDS; build++)
            holds &= !verifier->is_usable[build] || !has_tests(tests) || holds_on(&self, build);
    }
    ARRAY_FREE(self.marks);
    ARRAY_FREE(self.output);
    free(self.source);
    free(self.program);
    return ok && (verifier->is_usable[0] || verifier->is_usable[1] ||
                  FAIL(err, "%s", verifier->gaps.items[0]));
}

bool verifier_sees_failure(struct verifier *verifier, const char *source)
{
    struct error ignored;
    struct attempt self = {verifier, .program = folder_join(verifier->library->scratch, "finding"),
                           .err = &ignored};
    const bool fails =
        verifier->is_usable[0] && build_program(&self, 0, source, &ignored) && !run(&self, NULL, 0);
    ARRAY_FREE(self.output);
    free(self.program);
    return fails;
}
