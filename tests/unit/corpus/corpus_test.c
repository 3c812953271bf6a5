/* Which inputs the corpus keeps, and which it gives out. */
#include "../support/toy.h"
#include "corpus/anchor.h"
#include "corpus/reachability.h"

enum { DECISIONS = 4, HIDDEN = DECISIONS };

/* The corpus of a program that reads standard input. */
struct fixture {
    struct toy toy;
    struct state state;
    struct corpus corpus;
    struct path path;
};

static int set_up(void **context)
{
    struct fixture *f = *context = memory_new(1, sizeof *f);
    toy_init_flat(&f->toy, NULL, DECISIONS);
    toy_use_stdin(&f->toy);
    toy_open_state(&f->toy, &f->state);
    corpus_init(&f->corpus, &f->state, FEEDBACK_RICH);
    return 0;
}

static int tear_down(void **context)
{
    struct fixture *f = *context;
    path_free(&f->path);
    corpus_free(&f->corpus);
    state_free(&f->state);
    toy_free(&f->toy);
    free(f);
    return 0;
}

/* Shows the corpus a run on `text` that took one branch. True if that was new. */
static bool add_run(struct fixture *f, const char *text, uint32_t branch, enum outcome outcome)
{
    struct path path = {.trace = {.covered = {&branch, 1}, .outcome = outcome}};
    input_clear(&path.trace.input, f->state.layout);
    text_set(&path.trace.input, f->state.layout->sources, text);
    const bool is_novel = corpus_add(&f->corpus, &path, NO_CANDIDATE);
    ARRAY_FREE(path.trace.input);
    return is_novel;
}

/* The same for a run of the toy's body. */
static bool execute(struct fixture *f, const char *text)
{
    toy_execute(&f->state, text, &f->path);
    return corpus_add(&f->corpus, &f->path, NO_CANDIDATE);
}

static struct seed *draw_rare(struct fixture *f, const index_array *feedback, const float *weights)
{
    uint32_t found;
    return corpus_find_rare(&f->corpus, feedback, weights, &found, 1)
               ? corpus_lend(&f->corpus, found)
               : NULL;
}

static struct seed *draw_reachable(struct fixture *f, struct reachability *reachability)
{
    reachability_update(reachability, &f->corpus);
    return draw_rare(f, &reachability->frontier, reachability->weights);
}

static struct seed *draw_for(struct fixture *f, uint32_t branch)
{
    return draw_rare(f, &(index_array){&branch, 1}, NULL);
}

static void assert_seed(const struct fixture *f, const struct seed *seed, const char *text)
{
    assert_non_null(seed);
    assert_text(&seed->input, f->state.layout->sources, text);
}

static void it_keeps_the_shortest_input_and_frees_the_others(void **context)
{
    struct fixture *f = *context;
    struct corpus *corpus = &f->corpus;
    assert_null(corpus_draw_any(corpus));
    assert_true(add_run(f, "medium", 0, OUTCOME_EXIT));
    assert_false(add_run(f, "much longer", 0, OUTCOME_EXIT));
    assert_false(add_run(f, "", 0, OUTCOME_CRASH));
    struct seed *lent = draw_for(f, 0);
    assert_false(add_run(f, "brief", 0, OUTCOME_EXIT));
    assert_false(add_run(f, "tiny", 0, OUTCOME_EXIT));
    assert_int_equal(corpus->seeds.count, 2);
    assert_seed(f, lent, "medium");
    corpus_release(corpus, lent);
    assert_int_equal(corpus->seeds.count, 1);
    assert_seed(f, corpus_draw_any(corpus), "tiny");

    assert_true(add_run(f, "bad", 1, OUTCOME_CRASH));
    assert_null(draw_for(f, 1));
}

/* As when only the runs before it have made a fast run take the branch. */
static void a_branch_is_new_until_a_clean_run_bears_it_out(void **context)
{
    struct fixture *f = *context;
    struct input input = {0};
    input_clear(&input, f->state.layout);
    const struct fast_batch batch = {&input, 1, .runs = {&(struct fast_run){.hit_count = 1}, 1},
                                     .hits = {&(branch_hit){hit_of(3, 1)}, 1}};
    bool is_shorter;
    uint32_t novelties = 0;
    for (uint32_t i = 0; i < 1024; i++) {
        novelties += corpus_sift(&f->corpus, &batch, 0, &is_shorter) == NOVELTY_BRANCH;
        corpus_keep(&f->corpus, &batch, 0, &input, NO_ANCHOR);
    }
    assert_in_range(novelties, 16, 64);
    assert_int_equal(f->corpus.seeds.count, 0);
    bitset_add(f->state.coverage.branches, 3);
    corpus_keep(&f->corpus, &batch, 0, &input, NO_ANCHOR);
    assert_int_equal(f->corpus.seeds.count, 1);
    for (uint32_t i = 0; i < 1024; i++)
        assert_int_equal(corpus_sift(&f->corpus, &batch, 0, &is_shorter), NOVELTY_NONE);
    ARRAY_FREE(input);
}

/* Shows the corpus a fast run on `text` that took each of the first branches twice. */
static void keep_fast_run(struct fixture *f, const char *text, uint32_t branches, uint64_t steps)
{
    branch_hit hits[] = {hit_of(0, 2), hit_of(1, 2)};
    struct input input = {0};
    input_clear(&input, f->state.layout);
    text_set(&input, f->state.layout->sources, text);
    const struct fast_batch batch = {
        &input, 1, .runs = {&(struct fast_run){.steps = steps, .hit_count = branches}, 1},
        .hits = {hits, branches}};
    corpus_keep(&f->corpus, &batch, 0, &input, NO_ANCHOR);
    ARRAY_FREE(input);
}

static void a_count_keeps_a_seed_that_gets_far(void **context)
{
    struct fixture *f = *context;
    struct seed **kept = &f->corpus.records[feedback_of_count(f->state.program, 0, 2)].shortest;
    keep_fast_run(f, "longest", 2, 0);
    keep_fast_run(f, "cut", 1, 0);
    assert_true(text_is(&(*kept)->input, f->state.layout->sources, "longest"));
    keep_fast_run(f, "whole", 2, 0);
    assert_true(text_is(&(*kept)->input, f->state.layout->sources, "whole"));
}

static void a_much_quicker_way_to_a_branch_is_traced(void **context)
{
    struct fixture *f = *context;
    struct path slow = {.trace = {.covered = {&(uint32_t){0}, 1}, .steps = 10000}};
    input_clear(&slow.trace.input, f->state.layout);
    corpus_add(&f->corpus, &slow, NO_CANDIDATE);
    bitset_add(f->state.coverage.branches, 0);
    keep_fast_run(f, "a little", 1, 8000);
    f->corpus.untraced[false].count--; /* Its count is new. */
    assert_null(corpus_take_untraced(&f->corpus, false));
    keep_fast_run(f, "much", 1, 100);
    assert_true(
        text_is(&corpus_take_untraced(&f->corpus, false)->input, f->state.layout->sources, "much"));
    ARRAY_FREE(slow.trace.input);
}

static void it_lends_the_seed_of_rare_feedback(void **context)
{
    struct fixture *f = *context;
    for (uint32_t i = 0; i < 100; i++)
        add_run(f, "common", 0, OUTCOME_EXIT);
    add_run(f, "rare", 1, OUTCOME_EXIT);
    struct seed *seed = draw_rare(f, &f->corpus.branches, NULL);
    assert_seed(f, seed, "rare");
    seed->wasted_work = 10000;
    assert_seed(f, draw_rare(f, &f->corpus.branches, NULL), "common");
}

/* "rare" has been run least, but nothing is left beside its branch. */
static void reachability_leads_to_uncovered_code(void **context)
{
    struct fixture *f = *context;
    struct reachability reachability;
    reachability_init(&reachability, &f->state);
    add_run(f, "rare", 0, OUTCOME_EXIT);
    for (uint32_t i = 0; i < 100; i++)
        add_run(f, "common", 2, OUTCOME_EXIT);
    for (uint32_t branch = 0; branch <= 2; branch++)
        bitset_add(f->state.coverage.branches, branch);
    assert_seed(f, draw_reachable(f, &reachability), "common");

    bitset_add(f->state.coverage.branches, 3);
    f->state.coverage.executions = 1000000;
    assert_null(draw_reachable(f, &reachability));
    reachability_free(&reachability);
}

static void tests_two_tokens(struct toy *toy)
{
    toy_test(toy, 0, 3);
    toy_concrete(toy, 1, true);
    toy_test(toy, 0, 7);
    toy_concrete(toy, 2, true);
    toy_test(toy, 0, 9);
}

static void an_anchor_is_the_byte_tested_last_before_a_branch(void **context)
{
    struct fixture *f = *context;
    f->toy.body = tests_two_tokens;
    execute(f, "0123456789");
    assert_int_equal(anchor_of(&f->path.trace, 2), 3);
    assert_int_equal(anchor_of(&f->path.trace, 4), 7);
    assert_int_equal(anchor_of(&f->path.trace, 1), 3);
    execute(f, "0123456x89"); /* It is kept for branch 0. */
    assert_int_equal(draw_for(f, 0)->anchor, 7);
}

static void counts_letters(struct toy *toy)
{
    for (uint32_t i = 0; i < TOY_INPUT_SIZE; i++)
        toy_concrete(toy, 0, toy->bytes[i] == 'a');
    toy_test(toy, HIDDEN, 0);
}

static void a_count_is_feedback_only_at_the_rich_level(void **context)
{
    struct fixture *f = *context;
    f->toy.body = counts_letters;
    for (enum feedback_level level = FEEDBACK_BRANCHES; level <= FEEDBACK_RICH; level++) {
        corpus_free(&f->corpus);
        corpus_init(&f->corpus, &f->state, level);
        assert_true(execute(f, "-a--"));
        assert_false(execute(f, "--a-"));
        assert_int_equal(execute(f, "-aaa"), level == FEEDBACK_RICH);
        assert_true(execute(f, "xa--"));
    }
}

static void compares_a_word(struct toy *toy)
{
    for (uint32_t i = 0; i < 2 && toy_test_for(toy, 0, i, "if"[i]); i++)
        continue;
    for (uint32_t i = 0; i < 2 && toy_test_for(toy, 0, i, "do"[i]); i++)
        continue;
}

static void a_comparison_is_read_letter_by_letter(void **context)
{
    struct fixture *f = *context;
    const struct comparison_step wanted[] = {
        {.offset = 0, .place = 0, .letter = 'i', .matched = false, .is_last = true},
        {.offset = 0, .place = 0, .letter = 'd', .matched = true, .is_last = false},
        {.offset = 1, .place = 1, .letter = 'o', .matched = false, .is_last = true},
    };
    struct comparison_step step = {0};
    f->toy.body = compares_a_word;
    execute(f, "d-");
    for (size_t i = 0; i < LENGTH(wanted); i++) {
        assert_true(comparison_next(f->state.program, &f->path.trace, &step));
        assert_int_equal(step.offset, wanted[i].offset);
        assert_int_equal(step.place, wanted[i].place);
        assert_int_equal(step.letter, wanted[i].letter);
        assert_int_equal(step.matched, wanted[i].matched);
        assert_int_equal(step.is_last, wanted[i].is_last);
        assert_int_equal(f->corpus.records[feedback_of_comparison(f->state.program, &step)].runs,
                         step.matched);
    }
    assert_false(comparison_next(f->state.program, &f->path.trace, &step));
}

static void a_full_corpus_takes_a_seed_only_for_a_branch(void **context)
{
    struct fixture *f = *context;
    f->toy.body = counts_letters;
    execute(f, "----");
    f->corpus.size = SIZE_MAX / 2;
    assert_true(execute(f, "x---"));
    assert_int_equal(f->corpus.seeds.count, 1);
    assert_true(execute(f, "-a--"));
    assert_seed(f, draw_for(f, 0), "-a--");
}

static void a_seed_is_traced_at_most_once_more(void **context)
{
    struct fixture *f = *context;
    f->toy.body = counts_letters;
    execute(f, "-a");
    execute(f, "xa"); /* It gains no coverage, so its trace is not kept. */
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t branch = 2 * HIDDEN + (i == 0);
        struct seed *seed = draw_for(f, branch);
        corpus_take_path(&f->corpus, seed, &f->path);
        assert_int_equal(path_branch(&f->path, 0), branch);
        assert_true(input_equals(&f->path.trace.input, &seed->input));
        assert_int_equal(f->toy.runs, i == 0 ? 2 : 3);
        corpus_release(&f->corpus, seed);
    }
}

static void it_agrees_with_a_table_of_least_lengths(void **context)
{
    struct fixture *f = *context;
    struct random random = {11};
    const char *const text = "0123456789ab";
    size_t least[2 * DECISIONS];
    memset(least, 0xff, sizeof least);
    struct seed *lent = NULL;
    for (uint32_t round = 0; round < 300; round++) {
        const uint32_t branch = (uint32_t)random_below(&random, LENGTH(least));
        const size_t length = random_below(&random, strlen(text) + 1);
        const bool ends_well = random_below(&random, 4);
        add_run(f, text + strlen(text) - length, branch, ends_well ? OUTCOME_EXIT : OUTCOME_HANG);
        least[branch] = ends_well ? MIN(least[branch], length) : least[branch];
        corpus_release(&f->corpus, lent);
        lent = draw_for(f, branch);
        assert_int_equal(lent ? input_length(&lent->input, f->state.layout->sources) : SIZE_MAX,
                         least[branch]);
    }
    corpus_release(&f->corpus, lent);
    assert_int_equal(f->corpus.seeds.count, LENGTH(least));
    size_t size = 0;
    ARRAY_EACH(seed, f->corpus.seeds)
        size += (*seed)->input.count;
    assert_int_equal(f->corpus.size, size);
}

static void its_mutator_borrows_from_every_seed(void **context)
{
    struct fixture *f = *context;
    add_run(f, "one", 0, OUTCOME_EXIT);
    add_run(f, "two", 1, OUTCOME_EXIT);
    const struct mutator mutator = corpus_mutator(&f->corpus);
    uint32_t ones = 0;
    for (uint32_t i = 0; i < 100; i++)
        ones += text_is(mutator.borrow(mutator.donors).input, f->state.layout->sources, "one");
    assert_in_range(ones, 30, 70);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_keeps_the_shortest_input_and_frees_the_others),
        TEST(a_branch_is_new_until_a_clean_run_bears_it_out),
        TEST(a_count_keeps_a_seed_that_gets_far),
        TEST(a_much_quicker_way_to_a_branch_is_traced),
        TEST(it_lends_the_seed_of_rare_feedback),
        TEST(reachability_leads_to_uncovered_code),
        TEST(an_anchor_is_the_byte_tested_last_before_a_branch),
        TEST(a_count_is_feedback_only_at_the_rich_level),
        TEST(a_comparison_is_read_letter_by_letter),
        TEST(a_full_corpus_takes_a_seed_only_for_a_branch),
        TEST(a_seed_is_traced_at_most_once_more),
        TEST(it_agrees_with_a_table_of_least_lengths),
        TEST(its_mutator_borrows_from_every_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
