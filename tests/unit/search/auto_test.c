/* The parts of `auto`, each by itself: packed inputs, the stock, prospects, mutation and shares. */
#include "corpus/reachability.h"
#include "search/bandit.h"
#include "toy.h"

enum { DECISIONS = 4, CAPACITY = 16, MUTANTS = 5000 };
enum { STDIN, ARGUMENT, VARIABLES };

/* A stock for a program that reads standard input and an argument. */
struct fixture {
    struct toy toy;
    struct state state;
    struct corpus corpus;
    struct mutator mutator;
    struct input input;
};

static int set_up(void **context)
{
    struct fixture *fixture = *context = memory_new(1, sizeof *fixture);
    struct layout *layout = &fixture->toy.subject.command.layout;
    toy_init_flat(&fixture->toy, NULL, DECISIONS);
    assert_true(layout_add(layout, SOURCE_STDIN, NULL, CAPACITY, &fixture->toy.err));
    assert_true(layout_add(layout, SOURCE_ARG, NULL, CAPACITY, &fixture->toy.err));
    toy_open_state(&fixture->toy, &fixture->state);
    corpus_init(&fixture->corpus, &fixture->state);
    fixture->mutator = (struct mutator){&fixture->state, corpus_borrow, &fixture->corpus};
    input_clear(&fixture->input, layout);
    return 0;
}

static int tear_down(void **context)
{
    struct fixture *fixture = *context;
    ARRAY_FREE(fixture->input);
    mutation_free(&fixture->mutator);
    corpus_free(&fixture->corpus);
    state_free(&fixture->state);
    toy_free(&fixture->toy);
    free(fixture);
    return 0;
}

static void set_text(struct fixture *fixture, size_t source, const char *text)
{
    assert_true(input_set(&fixture->input, &fixture->state.layout->sources[source],
                          (const uint8_t *)text, strlen(text)));
}

static size_t length_of(const struct fixture *fixture, size_t source)
{
    return input_length(&fixture->input, &fixture->state.layout->sources[source]);
}

static bool has_text(const struct fixture *fixture, size_t source, const char *text)
{
    const uint8_t *bytes = fixture->input.items + fixture->state.layout->sources[source].offset;
    return length_of(fixture, source) == strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

/* Shows the stock a run on `text` that took one branch. True if that was new. */
static bool add_run(struct fixture *fixture, const char *text, uint32_t branch,
                    enum outcome outcome)
{
    set_text(fixture, STDIN, text);
    const struct trace trace = {
        .input = fixture->input, .covered = {&branch, 1}, .outcome = outcome};
    return corpus_add(&fixture->corpus, &trace);
}

static struct random_seed *draw_for(struct fixture *fixture, uint32_t branch)
{
    return corpus_draw_rare(&fixture->corpus, &(index_array){&branch, 1}, NULL);
}

static void assert_specimen(struct fixture *fixture, const struct random_seed *random_seed,
                            const char *text)
{
    input_unpack(&fixture->input, &random_seed->packed, fixture->state.layout);
    assert_true(has_text(fixture, STDIN, text));
}

static void a_packed_input_gives_back_what_the_program_gets(void **context)
{
    struct fixture *fixture = *context;
    const struct layout *layout = fixture->state.layout;
    struct random *random = &fixture->state.random;
    struct input *input = &fixture->input, packed = {0}, unpacked = {0};
    for (uint32_t round = 0; round < 500; round++) {
        size_t total = 0;
        for (uint32_t i = 0; i < layout->count; i++) {
            uint8_t bytes[CAPACITY];
            const size_t size = random_below(random, CAPACITY + 1), least = i == ARGUMENT;
            for (size_t k = 0; k < size; k++)
                bytes[k] = (uint8_t)(least + random_below(random, 3));
            input_set(input, &layout->sources[i], bytes, size);
            total += sizeof(uint32_t) + size;
        }
        input_pack(&packed, input, layout);
        assert_int_equal(packed.count, total);
        input_randomise(&unpacked, layout, random); /* None of this may be left. */
        input_unpack(&unpacked, &packed, layout);
        assert_int_equal(unpacked.count, input->count);
        assert_memory_equal(unpacked.items, input->items, input->count);
    }
    ARRAY_FREE(packed);
    ARRAY_FREE(unpacked);
}

static void the_stock_keeps_the_shortest_input_and_frees_the_others(void **context)
{
    struct fixture *fixture = *context;
    struct corpus *corpus = &fixture->corpus;
    assert_true(add_run(fixture, "medium", 0, OUTCOME_EXIT));
    assert_false(add_run(fixture, "much longer", 0, OUTCOME_EXIT));
    assert_false(add_run(fixture, "", 0, OUTCOME_CRASH));
    struct random_seed *lent = draw_for(fixture, 0);
    assert_false(add_run(fixture, "brief", 0, OUTCOME_EXIT));
    assert_false(add_run(fixture, "tiny", 0, OUTCOME_EXIT));
    assert_int_equal(corpus->seeds.count, 2);
    assert_specimen(fixture, lent, "medium");
    corpus_release(corpus, lent);
    assert_int_equal(corpus->seeds.count, 1);
    assert_specimen(fixture, corpus->seeds.items[0], "tiny");

    assert_true(add_run(fixture, "bad", 1, OUTCOME_CRASH));
    assert_null(draw_for(fixture, 1));
}

static void the_stock_lends_the_input_of_a_rare_mark(void **context)
{
    struct fixture *fixture = *context;
    for (uint32_t i = 0; i < 100; i++)
        add_run(fixture, "common", 0, OUTCOME_EXIT);
    add_run(fixture, "rare", 1, OUTCOME_EXIT);
    struct random_seed *random_seed = corpus_draw_rare(&fixture->corpus, &fixture->corpus.branches, NULL);
    assert_specimen(fixture, random_seed, "rare");
    random_seed->waste = 10000;
    assert_specimen(fixture, corpus_draw_rare(&fixture->corpus, &fixture->corpus.branches, NULL),
                    "common");
}

/* "rare" has been run least, but nothing is left beside its branch. */
static void reachability_lead_to_uncovered_code(void **context)
{
    struct fixture *fixture = *context;
    struct reachability reachability;
    reachability_init(&reachability, &fixture->state);
    add_run(fixture, "rare", 0, OUTCOME_EXIT);
    for (uint32_t i = 0; i < 100; i++)
        add_run(fixture, "common", 2, OUTCOME_EXIT);
    for (uint32_t branch = 0; branch <= 2; branch++)
        bitset_add(fixture->state.coverage.branches, branch);
    assert_specimen(fixture, reachability_draw(&reachability, &fixture->corpus), "common");

    bitset_add(fixture->state.coverage.branches, 3);
    fixture->state.coverage.executions = 10000;
    assert_null(reachability_draw(&reachability, &fixture->corpus));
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

static void an_anchor_is_the_byte_tested_last_before_a_branch(void **unused)
{
    (void)unused;
    struct toy toy;
    struct state state;
    struct path path = {0};
    toy_init_flat(&toy, tests_two_tokens, DECISIONS);
    toy_open_state(&toy, &state);
    toy_execute(&state, "", &path);
    assert_int_equal(anchor_of(&path.trace, 2), 3);
    assert_int_equal(anchor_of(&path.trace, 4), 7);
    assert_int_equal(anchor_of(&path.trace, 1), 3);
    path_free(&path);
    state_free(&state);
    toy_free(&toy);
}

static void mutate(struct fixture *fixture, const struct random_seed *random_seed)
{
    input_unpack(&fixture->input, &random_seed->packed, fixture->state.layout);
    mutation_apply(&fixture->mutator, &fixture->input, random_seed->anchor);
}

static uint32_t count_mutants_that_keep(struct fixture *fixture, const struct random_seed *random_seed,
                                        const char *start)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < MUTANTS; i++) {
        mutate(fixture, random_seed);
        count += fixture->mutator.text.count >= strlen(start) &&
                 memcmp(fixture->mutator.text.items, start, strlen(start)) == 0;
    }
    return count;
}

static void mutation_works_near_the_anchor(void **context)
{
    struct fixture *fixture = *context;
    add_run(fixture, "0123456789abcd", 0, OUTCOME_EXIT);
    struct random_seed *random_seed = draw_for(fixture, 0);
    const uint32_t without = count_mutants_that_keep(fixture, random_seed, "0123456789");
    random_seed->anchor = 13;
    assert_true(count_mutants_that_keep(fixture, random_seed, "0123456789") > 3 * without / 2);
    random_seed->anchor = 1;
    assert_true(count_mutants_that_keep(fixture, random_seed, "0123456789") < 2 * without / 3);
}

static void a_mutant_changes_one_source_within_its_capacity(void **context)
{
    struct fixture *fixture = *context;
    const char *const texts[] = {"0123456789abcdef", "argument", "vars"};
    uint32_t changes[LENGTH(texts)] = {0};
    set_text(fixture, ARGUMENT, texts[ARGUMENT]);
    set_text(fixture, VARIABLES, texts[VARIABLES]);
    add_run(fixture, texts[STDIN], 0, OUTCOME_EXIT);
    const struct random_seed *random_seed = draw_for(fixture, 0);
    for (uint32_t i = 0; i < MUTANTS; i++) {
        mutate(fixture, random_seed);
        uint32_t changed = 0;
        for (size_t source = 0; source < LENGTH(texts); source++) {
            changed += !has_text(fixture, source, texts[source]);
            changes[source] += !has_text(fixture, source, texts[source]);
        }
        assert_in_range(changed, 0, 1);
        assert_in_range(fixture->mutator.text.count, 0, CAPACITY);
        assert_in_range(length_of(fixture, VARIABLES), 0, strlen(texts[VARIABLES]));
    }
    for (size_t source = 0; source < LENGTH(texts); source++)
        assert_true(changes[source] > MUTANTS / 5);
}

static void mutation_grows_shrinks_and_splices(void **context)
{
    struct fixture *fixture = *context;
    add_run(fixture, "abcd", 0, OUTCOME_EXIT);
    add_run(fixture, "WXYZ", 1, OUTCOME_EXIT);
    const struct random_seed *random_seed = draw_for(fixture, 0);
    const char *const wanted[] = {"abcdabcd", "acd", "", "abcdWXYZ", "abYZ"};
    for (size_t i = 0; i < LENGTH(wanted); i++) {
        uint32_t tries = 0;
        do
            mutate(fixture, random_seed);
        while (!has_text(fixture, STDIN, wanted[i]) && ++tries < 20 * MUTANTS);
        if (!has_text(fixture, STDIN, wanted[i]))
            fail_msg("no mutant is \"%s\"", wanted[i]);
    }
}

/* The mutator's room may hold anything, as fresh memory does. */
static uint64_t digest_of_mutants(struct fixture *fixture, uint8_t litter)
{
    const struct random_seed *random_seed = draw_for(fixture, 0);
    byte_array *piece = &fixture->mutator.piece;
    uint64_t digest = 0;
    fixture->state.random = (struct random){1};
    for (uint32_t i = 0; i < MUTANTS; i++) {
        ARRAY_RESERVE(*piece, CAPACITY);
        memset(piece->items, litter, piece->capacity);
        mutate(fixture, random_seed);
        digest = hash_combine(digest, hash_bytes(fixture->input.items, fixture->input.count));
    }
    return digest;
}

static void the_seed_alone_decides_the_mutants(void **context)
{
    struct fixture *fixture = *context;
    add_run(fixture, "abcd", 0, OUTCOME_EXIT);
    assert_int_equal(digest_of_mutants(fixture, 1), digest_of_mutants(fixture, 2));
}

/* Gives each its turns, at a unit of work each, and counts them. */
static void share_out(struct shares *shares, const double *gains, uint32_t *turns)
{
    memset(turns, 0, shares->count * sizeof *turns);
    for (uint32_t i = 0; i < 10000; i++) {
        const uint32_t next = shares_next(shares);
        shares_record(shares, next, gains[next], 1);
        turns[next]++;
    }
}

static void shares_follow_gain_and_starve_none(void **unused)
{
    (void)unused;
    struct shares shares = {.count = 4, .items[3].is_closed = true};
    uint32_t turns[4];
    share_out(&shares, (const double[]){1, 1, 1, 9}, turns);
    for (size_t i = 0; i < 3; i++)
        assert_in_range(turns[i], 3200, 3500);
    for (size_t best = 0; best < 3; best++) {
        double gains[4] = {0};
        gains[best] = 1;
        share_out(&shares, gains, turns);
        assert_in_range(turns[best], 6500, 8000);
        assert_in_range(turns[(best + 1) % 3], 1000, 2000);
        assert_int_equal(turns[3], 0);
    }
}

#define WITH_STOCK(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_STOCK(a_packed_input_gives_back_what_the_program_gets),
        WITH_STOCK(the_stock_keeps_the_shortest_input_and_frees_the_others),
        WITH_STOCK(the_stock_lends_the_input_of_a_rare_mark),
        WITH_STOCK(reachability_lead_to_uncovered_code),
        cmocka_unit_test(an_anchor_is_the_byte_tested_last_before_a_branch),
        WITH_STOCK(mutation_works_near_the_anchor),
        WITH_STOCK(a_mutant_changes_one_source_within_its_capacity),
        WITH_STOCK(mutation_grows_shrinks_and_splices),
        WITH_STOCK(the_seed_alone_decides_the_mutants),
        cmocka_unit_test(shares_follow_gain_and_starve_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
