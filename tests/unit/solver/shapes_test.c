/* The conditions that real programs produce, and the tier that must be enough for each. */
#include "builder.h"

#include "base/random.h"
#include "solver/budget.h"
#include "solver/literal.h"
#include "solver/monotone.h"

#include <signal.h>
#include <time.h>

static const char *const stage_names[] = {
#define X(name, help) #name,
    SOLVER_TIERS(X)
#undef X
};

static uint8_t model[1 << 16];

static void load(struct solver *solver)
{
    const struct formula formula = build_formula();
    solver_load(solver, &formula);
}

static void expect_of(struct solver *solver, struct query query, enum verdict verdict,
                      enum solver_tier tier)
{
    const struct solver_stats before = *solver_stats(solver);
    load(solver);
    assert_int_equal(solve_into(solver, &query, model), verdict);
    assert_true(verdict != VERDICT_SAT || model_answers(&query, model));
    size_t answered_by = 0;
    while (solver_stats(solver)->answered[answered_by] == before.answered[answered_by])
        answered_by++;
    assert_string_equal(stage_names[answered_by], stage_names[tier]);
}

/* Branches on `truth` and negates that. */
#define EXPECT(truth, verdict, tier) \
    expect_of(*state, (struct query){.negated = branch_on(truth)}, verdict, tier)

static void expect_ruled_out(struct solver *solver, size_t constraint)
{
    load(solver);
    assert_true(solver_rules_out(solver, constraint, false));
}

static expr_id char_at(uint32_t offset)
{
    return cast(OP_ZEXT, byte_at(offset), 32);
}

static expr_id digit_at(uint32_t offset)
{
    const expr_id digit = with(OP_SUB, char_at(offset), '0');
    branch_on(with(OP_ULE, digit, 9));
    return digit;
}

static void bytes_and_switches(void **state)
{
    build_begin("m?", 2);
    const expr_id c = char_at(0);
    branch_on(with(OP_ULT, with(OP_SUB, c, 'a'), 26));
    expect_ruled_out(*state, case_test(c, '0'));
    expect_of(*state, (struct query){.negated = case_test(c, 'q')}, VERDICT_SAT, TIER_byte_sets);
    assert_memory_equal(model, "q?", 2);
    case_test(c, 'm');
    expect_ruled_out(*state, branch_on(with(OP_AND, c, 1)));
}

static void tables_are_told_apart_by_their_contents(void **state)
{
    for (uint8_t marked = 1; marked < 4; marked++) {
        uint8_t table[4] = {0};
        table[marked] = 1;
        build_begin("\0", 1);
        EXPECT(lookup(byte_at(0), table, sizeof table), VERDICT_SAT, TIER_byte_sets);
        assert_int_equal(model[0], marked);
    }
}

static void concretisations_bind_unless_relaxed(void **state)
{
    build_begin("a", 1);
    const size_t concretised = concretise(char_at(0)),
                 test = branch_on(with(OP_EQ, char_at(0), 'z'));
    expect_of(*state, (struct query){.negated = test}, VERDICT_UNSAT, TIER_byte_sets);
    expect_of(*state, (struct query){test, .relaxed = true}, VERDICT_SAT, TIER_byte_sets);
    expect_of(*state, (struct query){concretised, .relaxed = true}, VERDICT_SAT, TIER_byte_sets);
}

/* strcmp's result as a chain of differences; if `guarded`, behind one test of all the bytes. */
static expr_id string_order(const char *keyword, bool guarded)
{
    expr_id order = constant(guarded, 32), all_equal = constant(1, 1);
    for (uint32_t i = (uint32_t)strlen(keyword) + 1; i--;) {
        const expr_id equal = with(OP_EQ, byte_at(i), (uint8_t)keyword[i]);
        order = ite(equal, order, with(OP_SUB, char_at(i), (uint8_t)keyword[i]));
        all_equal = binary(OP_AND, equal, all_equal);
    }
    return guarded ? ite(all_equal, constant(0, 32), order) : order;
}

static void a_keyword_takes_one_query(void **state)
{
    for (uint32_t guarded = 0; guarded < 2; guarded++) {
        build_begin("xxxxxxxx", 8);
        EXPECT(with(OP_EQ, string_order("if", guarded), 0), VERDICT_SAT, TIER_byte_sets);
        EXPECT(with(OP_NE, string_order("while", guarded), 0), VERDICT_SAT, TIER_byte_sets);
        assert_memory_equal(model, "while\0xx", 8);

        build_begin("while\0xx", 8);
        EXPECT(with(OP_EQ, string_order("while", guarded), 0), VERDICT_SAT, TIER_guesses);
        expect_ruled_out(*state, branch_on(with(OP_EQ, byte_at(3), 'l')));
        expect_ruled_out(*state, branch_on(with(OP_EQ, string_order("if", guarded), 0)));
    }
}

static void conjunctions_are_split(void **state)
{
    build_begin("abcd", 4);
    const expr_id big_endian = binary(OP_CONCAT, byte_at(0), byte_at(1));
    EXPECT(with(OP_EQ, big_endian, 0x504b), VERDICT_SAT, TIER_byte_sets);
    const expr_id both = binary(OP_AND, cast(OP_ZEXT, with(OP_EQ, byte_at(2), 'X'), 32),
                                cast(OP_ZEXT, with(OP_EQ, byte_at(3), 'Y'), 32));
    EXPECT(with(OP_NE, both, 0), VERDICT_SAT, TIER_byte_sets);
    assert_memory_equal(model, "abXY", 4);
}

static void words_are_intervals(void **state)
{
    for (uint32_t size = 2; size <= 8; size *= 2) {
        build_begin("\x05\0\0\0\0\0\0\0", 8);
        const expr_id x = size < 8 ? cast(OP_SEXT, word_at(0, size), 64) : word_at(0, size);
        EXPECT(with(OP_SLT, x, (uint64_t)-300), VERDICT_SAT, TIER_intervals);
        EXPECT(with(OP_SLT, with(OP_ADD, x, 24), 1024), VERDICT_SAT, TIER_intervals);
        expect_ruled_out(*state, branch_on(with(OP_EQ, extract(x, 0, size * 8), 2000)));
        branch_on(with(OP_ULT, byte_at(0), 10));
        EXPECT(with(OP_ULE, with(OP_SUB, x, 20), 200), VERDICT_UNSAT, TIER_intervals);
        EXPECT(with(OP_ULE, with(OP_SUB, x, 200), 200), VERDICT_SAT, TIER_intervals);
        branch_on(with(OP_EQ, x, 5));
        expect_ruled_out(*state, branch_on(with(OP_AND, x, 0x110)));
    }
}

static void keys_are_masked_shifted_and_looked_up(void **state)
{
    const uint8_t table[300] = {[290] = 4};
    build_begin("a\0", 2);
    const expr_id key = cast(OP_ZEXT, word_at(0, 2), 32);
    EXPECT(with(OP_EQ, with(OP_AND, key, 0x0ff0), 0x0530), VERDICT_SAT, TIER_guesses);
    EXPECT(with(OP_EQ, with(OP_LSHR, key, 4), 0x153), VERDICT_UNSAT, TIER_guesses);
    EXPECT(with(OP_EQ, lookup(key, table, sizeof table), 4), VERDICT_SAT, TIER_guesses);
    EXPECT(with(OP_EQ, binary(OP_MUL, key, key), 2), VERDICT_UNSAT, TIER_guesses);
}

static void repeats_are_remembered(void **state)
{
    build_begin("abab", 4);
    EXPECT(binary(OP_ULT, byte_at(0), byte_at(1)), VERDICT_SAT, TIER_guesses);
    expect_ruled_out(*state, branch_on(binary(OP_ULT, byte_at(0), byte_at(1))));
    EXPECT(binary(OP_ULT, byte_at(1), byte_at(0)), VERDICT_UNSAT, TIER_guesses);
    branch_on(binary(OP_ULT, byte_at(2), byte_at(3)));
    EXPECT(binary(OP_ULT, byte_at(3), byte_at(2)), VERDICT_UNSAT, TIER_cache);
}

static void decimal_numbers_are_inverted(void **state)
{
    build_begin("1111111", 7);
    expr_id number = digit_at(0);
    for (uint32_t i = 1; i < 7; i++)
        number = binary(OP_ADD, with(OP_MUL, number, 10), digit_at(i));
    EXPECT(with(OP_EQ, number, 8675309), VERDICT_SAT, TIER_guesses);
    assert_memory_equal(model, "8675309", 7);
    EXPECT(with(OP_SLT, number, 10000000), VERDICT_UNSAT, TIER_guesses);
}

static void arithmetic_is_inverted(void **state)
{
    build_begin("abcdefghijkl", 12);
    const expr_id x = word_at(0, 4), y = word_at(4, 4);
    EXPECT(binary(OP_EQ, x, y), VERDICT_SAT, TIER_guesses);
    EXPECT(with(OP_EQ, binary(OP_XOR, with(OP_MUL, x, 2654435761), y), 7), VERDICT_SAT,
           TIER_guesses);
    expr_id magic = char_at(8);
    for (uint32_t i = 9; i < 12; i++)
        magic = binary(OP_OR, with(OP_SHL, magic, 8), char_at(i));
    EXPECT(with(OP_EQ, magic, 0x89504e47), VERDICT_SAT, TIER_guesses);
    assert_memory_equal(model, "abcdefgh\x89PNG", 12);
}

static expr_id real(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return constant(bits, 64);
}

static void floats_are_guessed_or_solved(void **state)
{
    build_begin((const uint8_t[12]){0}, 12);
    const expr_id x = word_at(0, 8), single = word_at(8, 4);
    EXPECT(compare_floats(FLOAT_EQUAL, binary(OP_FMUL, x, real(4)), real(13)), VERDICT_SAT,
           TIER_guesses);
    EXPECT(compare_floats(FLOAT_GREATER, x, real(2.5)), VERDICT_SAT, TIER_guesses);
    EXPECT(compare_floats(FLOAT_GREATER, x, real(7)), VERDICT_UNSAT, TIER_z3);
    EXPECT(with(OP_EQ, cast(OP_FTOSI, binary(OP_FADD, single, single), 32), 12345), VERDICT_SAT,
           TIER_guesses);
}

static void a_parsed_fraction_is_a_range_of_its_digits(void **state)
{
    build_begin("0000000", 7);
    expr_id digits = constant(0, 32);
    for (uint32_t i = 0; i < 7; i++)
        digits = binary(OP_ADD, with(OP_MUL, digits, 10), digit_at(i));
    const expr_id x = binary(OP_FDIV, cast(OP_UITOF, digits, 64), real(1e5));
    EXPECT(compare_floats(FLOAT_EQUAL, x, real(31.41592)), VERDICT_SAT, TIER_guesses);
    assert_memory_equal(model, "3141592", 7);
    EXPECT(compare_floats(FLOAT_GREATER, x, real(100)), VERDICT_UNSAT, TIER_guesses);
    expect_ruled_out(*state, branch_on(compare_floats(FLOAT_EQUAL, x, real(3.141592))));
    expect_ruled_out(*state, branch_on(compare_floats(FLOAT_LESS, x, real(0))));
    expect_ruled_out(*state, branch_on(compare_floats(FLOAT_UNORDERED, x, x)));
}

/* Every mask and both directions, against evaluation for all 16-bit integers. */
static void monotone_floats_are_peeled_exactly(void **state)
{
    (void)state;
    struct random random = {1};
    for (uint32_t orders = 0; orders < 16; orders++) {
        build_begin("\0\0", 2);
        const double factor = (orders % 3 ? 0.37 : -1e-3) * (double)(1 + random_below(&random, 9));
        const double bound = (double)random_below(&random, 3000) * factor;
        const bool is_signed = random_below(&random, 2), truth = random_below(&random, 2);
        const expr_id x = cast(is_signed ? OP_SITOF : OP_UITOF, word_at(0, 2), 64);
        struct literal literal = literal_truth(
            compare_floats(orders, binary(OP_FMUL, x, real(factor)), real(bound)), truth);
        assert_true(monotone_peel(build_formula().nodes, &literal.expr, &literal.arc));
        for (uint32_t i = 0; i <= UINT16_MAX; i++) {
            const double value = (is_signed ? (int16_t)i : (double)i) * factor;
            const uint32_t order = value == bound  ? FLOAT_EQUAL
                                   : value > bound ? FLOAT_GREATER
                                                   : FLOAT_LESS;
            assert_int_equal(arc_has(literal.arc, i), !!(orders & order) == truth);
        }
    }
}

static void an_automaton_is_driven_to_its_last_state(void **state)
{
    enum { STATES = 7 };
    uint8_t next[STATES * 256] = {0};
    for (uint32_t from = 0; from < STATES - 1; from++)
        next[from * 256 + "secret"[from]] = (uint8_t)(from + 1);
    build_begin("aaaaaa", 6);
    expr_id at = constant(0, 8);
    for (uint32_t i = 0; i < 6; i++)
        at = lookup(binary(OP_ADD, with(OP_MUL, cast(OP_ZEXT, at, 32), 256), char_at(i)), next,
                    sizeof next);
    EXPECT(with(OP_EQ, at, STATES - 1), VERDICT_SAT, TIER_guesses);
    assert_memory_equal(model, "secret", 6);
}

/* Begins a formula whose one constraint, negated, asks for four letters with a given hash. */
static size_t ask_for_hash(const char *letters)
{
    build_begin("aaaa", 4);
    expr_id hash = constant(5381, 32);
    uint32_t wanted = 5381;
    for (uint32_t i = 0; i < 4; i++) {
        hash = binary(OP_XOR, binary(OP_ADD, with(OP_SHL, hash, 5), hash), char_at(i));
        wanted = wanted * 33 ^ (uint8_t)letters[i];
    }
    return branch_on(with(OP_EQ, hash, wanted));
}

static void z3_inverts_a_hash_once(void **state)
{
    expect_of(*state, (struct query){.negated = ask_for_hash("zq7K")}, VERDICT_SAT, TIER_z3);
    expect_of(*state, (struct query){.negated = ask_for_hash("zq7K")}, VERDICT_SAT, TIER_cache);
}

static volatile sig_atomic_t interruptions;

static void count_interruption(int number)
{
    (void)number;
    interruptions++;
}

/* If Z3 took the signal for itself, it would abandon the query. */
static void z3_leaves_ctrl_c_alone(void **state)
{
    const struct timespec period = {.tv_nsec = 200000};
    timer_t timer;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = count_interruption}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT};
    assert_int_equal(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
    expect_of(*state, (struct query){.negated = ask_for_hash("zq7K")}, VERDICT_SAT, TIER_z3);
    timer_delete(timer);
    signal(SIGINT, SIG_DFL);
    assert_true(interruptions > 0);
}

static void a_spent_budget_leaves_z3_to_important_queries(void **state)
{
    for (uint64_t i = 0; i < 10; i++) {
        build_begin("abcdefgh", 8);
        const expr_id a = cast(OP_ZEXT, word_at(0, 4), 64), b = cast(OP_ZEXT, word_at(4, 4), 64);
        const expr_id product = binary(OP_MUL, a, b);
        const expr_id mixed =
            binary(OP_MUL, binary(OP_XOR, product, with(OP_LSHR, product, 29)), product);
        EXPECT(with(OP_EQ, mixed, hash_mix(i + 1)), VERDICT_UNKNOWN, TIER_gave_up);
    }
    const size_t hard = ask_for_hash("zq7K");
    expect_of(*state, (struct query){.negated = hard}, VERDICT_UNKNOWN, TIER_gave_up);
    expect_of(*state, (struct query){hard, .important = true}, VERDICT_SAT, TIER_z3);
}

static void long_hashes_of_shifts_and_sums_leave_z3_its_budget(void **state)
{
    for (uint64_t i = 0; i < 10; i++) {
        build_begin("abcdefghijklmnop", 16);
        expr_id hash = cast(OP_SEXT, byte_at(0), 64);
        for (uint32_t k = 1; k < 16; k++) {
            const expr_id shifts = binary(OP_ADD, with(OP_SHL, hash, 6), with(OP_SHL, hash, 16));
            hash = binary(OP_SUB, binary(OP_ADD, shifts, cast(OP_SEXT, byte_at(k), 64)), hash);
        }
        EXPECT(with(OP_EQ, hash, hash_mix(i + 1)), VERDICT_UNKNOWN, TIER_gave_up);
    }
    expect_of(*state, (struct query){.negated = ask_for_hash("zq7K")}, VERDICT_SAT, TIER_z3);
}

/* Each execution earns less after each query that Z3 could not answer. */
static void misses_slow_the_earning_for_z3_alone(void **unused)
{
    (void)unused;
    struct solver_budget lucky = {0}, unlucky = {.misses = 4};
    budget_earn(&lucky);
    budget_earn(&unlucky);
    assert_int_equal(unlucky.balances[ACCOUNT_guesses], lucky.balances[ACCOUNT_guesses]);
    assert_int_equal(5 * unlucky.balances[ACCOUNT_z3], lucky.balances[ACCOUNT_z3]);
    assert_int_equal(5 * unlucky.balances[ACCOUNT_important], lucky.balances[ACCOUNT_important]);
}

static void long_paths_and_deep_expressions(void **state)
{
    static const uint8_t zeros[sizeof model];
    build_begin(zeros, sizeof zeros);
    expr_id sum = constant(0, 32);
    for (uint32_t offset = 0; offset < sizeof zeros; offset++) {
        const expr_id c = char_at(offset);
        sum = binary(OP_ADD, sum, c);
        for (uint32_t label = 1; label < 4; label++)
            case_test(c, label);
        branch_on(with(OP_ULT, sum, 1000));
    }
    EXPECT(with(OP_EQ, char_at(sizeof zeros - 1), 'x'), VERDICT_SAT, TIER_byte_sets);
}

static uint32_t length_in_model(void)
{
    uint32_t length;
    memcpy(&length, model, sizeof length);
    return length;
}

/* The input is a length of 4 bytes, which is at most a megabyte, and then a field of 4. */
static expr_id begin_with_length(uint32_t length, uint32_t field)
{
    build_begin((uint32_t[]){length, field}, 8);
    const expr_id expr = length_at(0, 4);
    branch_on(with(OP_ULE, expr, 1 << 20));
    return expr;
}

static void a_length_grows_by_little_more_than_it_must(void **state)
{
    for (uint64_t salt = 0; salt < 50; salt++) {
        for (uint32_t wanted = 256; wanted < 1 << 20; wanted *= 10) {
            const size_t test = branch_on(with(OP_ULT, begin_with_length(255, 0), wanted));
            expect_of(*state, (struct query){test, .salt = salt}, VERDICT_SAT, TIER_intervals);
            assert_in_range(length_in_model(), wanted, wanted + MAX(16, wanted - 255));
        }
    }
}

static void a_field_gives_way_to_a_length(void **state)
{
    for (uint64_t salt = 0; salt < 50; salt++) {
        const expr_id length = begin_with_length(60, 500000);
        const size_t test = branch_on(binary(OP_EQ, with(OP_SUB, length, 8), word_at(4, 4)));
        expect_of(*state, (struct query){test, .salt = salt}, VERDICT_SAT, TIER_guesses);
        assert_in_range(length_in_model(), 0, UINT8_MAX);
    }
}

static void a_length_grows_far_if_nothing_else_will_do(void **state)
{
    const expr_id length = begin_with_length(60, 500000), field = word_at(4, 4);
    branch_on(with(OP_EQ, field, 500000));
    EXPECT(binary(OP_EQ, length, field), VERDICT_SAT, TIER_guesses);
    assert_int_equal(length_in_model(), 500000);
}

/* The last of many bounds on a word stands for the others, but only once the path has met it. */
static void a_bound_binds_until_a_tighter_one_comes(void **state)
{
    const expr_id length = begin_with_length(5000, 0), field = word_at(4, 4);
    branch_on(with(OP_ULT, field, 3000));
    size_t early = 0;
    for (uint32_t position = 0; position < 5000; position++) {
        branch_on(with(OP_ULE, length, position));
        if (position == 2000)
            early = branch_on(binary(OP_ULT, length, field));
    }
    EXPECT(binary(OP_ULE, length, field), VERDICT_UNSAT, TIER_guesses);
    expect_of(*state, (struct query){.negated = early}, VERDICT_SAT, TIER_guesses);
    assert_in_range(length_in_model(), 2001, 2998);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOLVER_TEST(a_bound_binds_until_a_tighter_one_comes),
        SOLVER_TEST(a_length_grows_by_little_more_than_it_must),
        SOLVER_TEST(a_field_gives_way_to_a_length),
        SOLVER_TEST(a_length_grows_far_if_nothing_else_will_do),
        SOLVER_TEST(bytes_and_switches),
        SOLVER_TEST(tables_are_told_apart_by_their_contents),
        SOLVER_TEST(concretisations_bind_unless_relaxed),
        SOLVER_TEST(a_keyword_takes_one_query),
        SOLVER_TEST(conjunctions_are_split),
        SOLVER_TEST(words_are_intervals),
        SOLVER_TEST(keys_are_masked_shifted_and_looked_up),
        SOLVER_TEST(repeats_are_remembered),
        SOLVER_TEST(decimal_numbers_are_inverted),
        SOLVER_TEST(arithmetic_is_inverted),
        SOLVER_TEST(floats_are_guessed_or_solved),
        SOLVER_TEST(a_parsed_fraction_is_a_range_of_its_digits),
        SOLVER_TEST(monotone_floats_are_peeled_exactly),
        SOLVER_TEST(an_automaton_is_driven_to_its_last_state),
        SOLVER_TEST(z3_inverts_a_hash_once),
        SOLVER_TEST(z3_leaves_ctrl_c_alone),
        SOLVER_TEST(a_spent_budget_leaves_z3_to_important_queries),
        SOLVER_TEST(long_hashes_of_shifts_and_sums_leave_z3_its_budget),
        cmocka_unit_test(misses_slow_the_earning_for_z3_alone),
        SOLVER_TEST(long_paths_and_deep_expressions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
