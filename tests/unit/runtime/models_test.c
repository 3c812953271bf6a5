/* Every model against glibc, on seeded random arguments of which most are symbolic.
 *
 * A model must give glibc's result, memory and errno, and its expressions must have the values that
 * glibc gave. It must also predict: on another input that meets the conditions which it recorded,
 * its expressions give what glibc does then, and all that it left concrete stays the same. That is
 * what finds a missing branch, or a shadow that was dropped or left behind. */
#include "calls.h"

#include "base/random.h"
#include "protocol/models.h"
#include "runtime/memory/heap_objects.h"
#include "runtime/shadow.h"

#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { ROUNDS = 12, MUTATIONS = 96, MOST_NODES = 1 << 14 };
enum { EXIT_PREDICTED = 0, EXIT_WRONG = 1, EXIT_UNTRIED = 2 }; /* Of a round's process. */

struct round {
    struct experiment experiment;
    struct random random;
    struct input input, changed;
    bool is_symbolic[sizeof(struct input)];
    struct outcome modelled;
    struct term bytes[sizeof(struct memory)];
    uint128 values[MOST_NODES];
};

static locale_t locales[2];

static void require(const struct round *round, bool holds, const char *what, size_t offset)
{
    if (holds)
        return;
    fprintf(stderr, "%s %s, seed %lu: wrong %s (%zu)\n", round->experiment.name,
            round->experiment.recipe->signature, round->experiment.random_seed, what, offset);
    const uint8_t *drawn = (const uint8_t *)&round->input, *now = (const uint8_t *)&round->changed;
    for (size_t i = 0; i < sizeof round->input; i++) {
        fprintf(stderr,
                drawn[i] > ' ' && drawn[i] < '~' ? "%c"
                : drawn[i]                       ? "\\%02x"
                                                 : "_",
                drawn[i]);
        if (now[i] != drawn[i])
            fprintf(stderr, "<at %zu, changed to %02x>", i, now[i]);
    }
    fputc('\n', stderr);
    _exit(EXIT_WRONG);
}

static size_t draw(struct round *round, size_t bound)
{
    return random_below(&round->random, bound);
}

/* Fills `size` bytes with the recipe's pieces. */
static void draw_text(struct round *round, char *text, size_t size)
{
    const char *pieces = round->experiment.recipe->pieces;
    for (size_t at = 0; at < size;) {
        const char *piece = pieces + draw(round, strlen(pieces));
        while (piece > pieces && piece[-1] != '|')
            piece--;
        if (*piece == '|')
            text[at++] = 0;
        while (*piece != '|' && at < size)
            text[at++] = *piece++;
    }
}

static void allow(struct round *round, const void *field, size_t size, bool is_symbolic)
{
    memset(round->is_symbolic + ((const char *)field - (const char *)&round->input), is_symbolic,
           size);
}

/* The second of two texts is often like the first, or short. */
static void draw_texts(struct round *round)
{
    static const wchar_t characters[] = {0, 'a', 'a', 'Z', 0xe9, 0x416, 0x20ac, 0xd800, 0x1f600};
    struct input *input = &round->input;
    for (size_t side = 0; side < 2; side++) {
        draw_text(round, input->texts[side], TEXT_SIZE - 1);
        allow(round, input->texts[side], TEXT_SIZE - 1, draw(round, 3 - side));
        for (size_t i = 0; i < WIDE_SIZE - 1; i++)
            input->wides[side][i] = characters[draw(round, sizeof characters / sizeof *characters)];
        allow(round, input->wides[side], (WIDE_SIZE - 1) * sizeof(wchar_t), draw(round, 3 - side));
    }
    if (draw(round, 2)) {
        memcpy(input->texts[1], input->texts[0], draw(round, TEXT_SIZE));
        wmemcpy(input->wides[1], input->wides[0], draw(round, WIDE_SIZE));
    }
    input->texts[1][draw(round, draw(round, 2) ? 4 : TEXT_SIZE)] = 0;
}

/* The output starts out symbolic, and holds a short string of either width. */
static void draw_input(struct round *round)
{
    struct input *input = &round->input;
    draw_texts(round);
    draw_text(round, input->output, OUTPUT_SIZE);
    allow(round, input->output, OUTPUT_SIZE, true);
    memset(input->output + sizeof(wchar_t), 0, sizeof(wchar_t));
    allow(round, input->output + sizeof(wchar_t), sizeof(wchar_t), false);
    for (size_t i = 0; i < 2; i++) {
        input->numbers[i] = (int64_t)random_next(&round->random) >> draw(round, 64);
        input->sizes[i] = (uint8_t)draw(round, 256);
    }
    input->offset = (uint8_t)draw(round, 256);
    draw_text(round, (char *)&input->character, 1);
    draw_text(round, input->file, TEXT_SIZE);
    input->file_length = (uint8_t)draw(round, TEXT_SIZE + 1);
    allow(round, input->numbers, sizeof input->numbers, true);
    allow(round, input->file, TEXT_SIZE + 1, true);
    allow(round, input->sizes, sizeof input->sizes + 1, draw(round, 2));
    allow(round, &input->character, 1, draw(round, 4));
}

static void run_model(struct round *round)
{
    memcpy(runtime.channel->input, &round->input, sizeof round->input);
    runtime.tracing = __pathsmith_is_traced = true;
    for (uint32_t i = 0; i < sizeof round->input; i++)
        if (round->is_symbolic[i])
            shadow_label((uintptr_t)&calls_memory + i, i, 1);
    round->modelled = calls_make(&round->experiment, &round->input);
    for (size_t i = 0; i < sizeof calls_memory; i++)
        round->bytes[i] = shadow_byte((const char *)&calls_memory + i);
    runtime.tracing = false;
    require(round, runtime.channel->tally.node_count <= MOST_NODES, "number of nodes", 0);
}

/* False if `input` breaks a condition. */
static bool evaluate(struct round *round, const struct input *input)
{
    const struct channel *channel = runtime.channel;
    uint128 *values = round->values;
    for (expr_id expr = 1; expr < channel->tally.node_count; expr++) {
        const struct node *node = term_node(expr);
        const uint32_t count = op_infos[node->op].operands;
        values[expr] =
            node->op == OP_INPUT
                ? ((const uint8_t *)input)[node->a]
                : node_evaluate(node, count ? term_node(node->a)->width : 0,
                                values[count ? node->a : 0], values[count > 1 ? node->b : 0],
                                values[count > 2 ? node->c : 0], channel->tables);
    }
    for (uint32_t i = 0; i < channel->tally.condition_count; i++)
        if (values[channel->conditions[i].expr] != term_node(channel->conditions[i].expr)->value)
            return false;
    return true;
}

static uint64_t predicted(const struct round *round, struct term term)
{
    return term.expr ? (uint64_t)round->values[term.expr] : term.value;
}

static double real_of(uint64_t bits, uint32_t width)
{
    const union {
        uint64_t bits;
        float single;
        double twice;
    } real = {bits};
    return width == 32 ? real.single : real.twice;
}

/* A real that takes more than one rounding is described to within its last bits. */
static bool is_close(const struct round *round, struct term result, uint64_t actual)
{
    const double wanted = real_of(actual, result.width);
    const double size = fmax(fabs(wanted), fabs(real_of(result.value, result.width)));
    return strchr("df", round->experiment.recipe->signature[0]) &&
           fabs(real_of(predicted(round, result), result.width) - wanted) <=
               size * (result.width == 32 ? 1e-6 : 1e-13);
}

/* A short read says how much it got, but not what a longer one would have written. */
static void check_prediction(struct round *round, const struct input *input)
{
    const struct outcome actual = calls_make(&round->experiment, input);
    for (size_t i = 0; i < 2; i++) {
        const struct term result = round->modelled.results[i];
        require(round,
                predicted(round, result) == actual.results[i].value ||
                    (input != &round->input && is_close(round, result, actual.results[i].value)),
                "expression for the result", i);
    }
    const size_t from =
        input->file_length == round->input.file_length ? 0 : offsetof(struct memory, file_size);
    for (size_t i = from; i < sizeof actual.memory; i++)
        require(round, predicted(round, round->bytes[i]) == ((const uint8_t *)&actual.memory)[i],
                "expression for memory", i);
}

static void check_outcome(struct round *round)
{
    const struct outcome *model = &round->modelled;
    const struct outcome actual = calls_make(&round->experiment, &round->input);
    for (size_t i = 0; i < 2; i++)
        require(round, model->results[i].value == actual.results[i].value, "result", i);
    const uint8_t *left = (const uint8_t *)&model->memory, *right = (const uint8_t *)&actual.memory;
    for (size_t i = 0; i < sizeof actual.memory; i++)
        require(round, left[i] == right[i], "memory", i);
    require(round, model->error == actual.error, "errno", (size_t)model->error);
    require(round, model->position == actual.position, "position", (size_t)model->position);
    require(round, model->unknown_option == actual.unknown_option, "optopt", 0);
    require(round, evaluate(round, &round->input), "condition", 0);
    check_prediction(round, &round->input);
}

/* Changes a byte that some condition or shadow reads, or one near the start of a field. */
static bool mutate(struct round *round, struct input *input)
{
    static const size_t starts[] = {
        offsetof(struct input, texts[0]), offsetof(struct input, texts[1]),
        offsetof(struct input, wides[0]), offsetof(struct input, wides[1]),
        offsetof(struct input, numbers),  offsetof(struct input, output),
        offsetof(struct input, file),     offsetof(struct input, file_length) - 3};
    const size_t at = starts[draw(round, sizeof starts / sizeof *starts)] + draw(round, 8);
    char *byte = (char *)input + at;
    if (at == offsetof(struct input, file_length))
        *byte = (char)draw(round, TEXT_SIZE + 1);
    else if (draw(round, 3))
        draw_text(round, byte, 1);
    else
        *byte = (char)draw(round, 256);
    return round->is_symbolic[at] && *byte != ((const char *)&round->input)[at];
}

/* The runtime keeps state for one run, so a round has a process of its own. */
static _Noreturn void play(struct experiment experiment)
{
    static struct round round;
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL); /* cmocka would go on with the next tests in this process. */
    round.experiment = experiment;
    round.random.state = hash_mix(experiment.random_seed);
    uselocale(locales[draw(&round, 4) != 0]);
    draw_input(&round);
    round.changed = round.input;
    run_model(&round);
    check_outcome(&round);
    int status = EXIT_UNTRIED;
    for (size_t i = 0; i < MUTATIONS; i++) {
        round.changed = round.input;
        if (mutate(&round, &round.changed) && evaluate(&round, &round.changed)) {
            check_prediction(&round, &round.changed);
            status = EXIT_PREDICTED;
        }
    }
    _exit(status);
}

static void agrees_with_glibc(void **state)
{
    const char *name = *state;
    const char *const asked = getenv("ROUNDS");
    const uint64_t rounds = asked ? strtoul(asked, NULL, 10) : ROUNDS;
    if (strcasecmp(name, "_exit") == 0) /* It would end the test. test_completeness.py calls it. */
        skip();
    const struct recipe *recipe = recipe_next(name, NULL);
    if (!recipe)
        fail_msg("recipes.c does not say how to call %s", name);
    for (; recipe; recipe = recipe_next(name, recipe)) {
        bool has_predicted = false;
        for (uint64_t i = 0; i < rounds; i++) {
            int status = -1;
            const pid_t child = fork();
            if (child == 0)
                play((struct experiment){name, recipe,
                                         1000 * strlen(name) + 100000 * (uint8_t)name[2] + i});
            assert_int_equal(waitpid(child, &status, 0), child);
            if (!WIFEXITED(status))
                fail_msg("%s ends by signal %d in round %lu", name, WTERMSIG(status), i);
            assert_true(WEXITSTATUS(status) != EXIT_WRONG);
            has_predicted |= WEXITSTATUS(status) == EXIT_PREDICTED;
        }
        assert_true(has_predicted);
    }
}

/* Stands in for the engine: the file is the symbolic standard input. */
static int open_channel(void **unused)
{
    (void)unused;
    struct stat file;
    runtime.channel = mmap(NULL, sizeof *runtime.channel, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    locales[0] = newlocale(LC_ALL_MASK, "C", NULL);
    locales[1] = newlocale(LC_ALL_MASK, "C.UTF-8", NULL);
    if (runtime.channel == MAP_FAILED || !locales[1] || fstat(calls_setup(), &file) != 0)
        return -1;
    runtime.channel->tally.node_count = 1;
    runtime.setup.sources[runtime.setup.source_count++] =
        (struct source){"stdin", SOURCE_STDIN, .offset = offsetof(struct input, file),
                        .capacity = TEXT_SIZE, .length_size = 1};
    runtime.order.has_files = true;
    runtime.channel->files[0] = (struct file_identity){file.st_dev, file.st_ino};
    term_setup();
    shadow_setup();
    heap_objects_setup();
    return 0;
}

int main(int argc, char **argv)
{
#define MODEL(name, parameters) {#name, agrees_with_glibc, .initial_state = #name},
#define ALIAS(name, parameters, model) MODEL(name, parameters)
    const struct CMUnitTest tests[] = {ACTING_MODELS(MODEL, ALIAS) DESCRIBING_MODELS(MODEL, ALIAS)};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, open_channel, NULL);
}
