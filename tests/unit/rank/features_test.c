/* The dynamic features on a toy with known answers. An answer has a 1 or a 0 for each candidate. */
#include "../support/toy.h"
#include "concolic/negation.h"
#include "rank/features.h"

/* Ten functions. Function f has 10 - f decisions, and its first is FIRST(f). */
enum { FUNCTIONS = 10, MAIN = 4 };

#define FIRST(f) ((f) * (21 - (f)) / 2)

/* Main's decisions, and the one of the smallest function. */
enum { A = FIRST(MAIN), B, C, D, E, F, SMALL = FIRST(9), HIDDEN };

struct fixture {
    struct toy toy;
    struct state state;
    struct path path;
    struct features features;
    const char *script;
};

/* A capital letter is a test in main, and a small one a concrete branch there; 's' is a test in the
 * smallest function and 'h' a hidden one. The n-th test reads the n-th byte. */
static void follow_script(struct toy *toy)
{
    uint32_t offset = 0;
    for (const char *c = ((struct fixture *)toy)->script; *c; c++) {
        if (*c >= 'a' && *c <= 'f')
            toy_concrete(toy, A + (uint32_t)(*c - 'a'), false);
        else
            toy_test(toy,
                     *c == 's'   ? SMALL
                     : *c == 'h' ? HIDDEN
                                 : A + (uint32_t)(*c - 'A'),
                     offset++);
    }
}

/* Main starts with A, whose false branch leads to each of the others, and those to each other. The
 * true branches of B, C, D and E call the four largest functions; that of A leads to B. */
static void write_program(struct map_builder *builder)
{
    const struct map_range rest = LINKS(builder, TO_DECISION(B), TO_DECISION(C), TO_DECISION(D),
                                        TO_DECISION(E), TO_DECISION(F));
    for (uint32_t f = 0; f < FUNCTIONS; f++) {
        const struct map_symbol symbol = {.flags = SYMBOL_DEFINED,
                                          .entry = LINKS(builder, TO_DECISION(FIRST(f)))};
        map_builder_symbol(builder, f == MAIN ? "main" : "other", symbol);
        for (uint32_t i = f; i < FUNCTIONS; i++)
            ARRAY_PUSH(builder->decisions, (struct map_decision){.function = f});
    }
    for (uint32_t decision = A; decision <= F; decision++)
        builder->decisions.items[decision].next[1] = rest;
    for (uint32_t decision = B; decision <= E; decision++)
        builder->decisions.items[decision].next[0] = LINKS(builder, TO_CALL(decision - B));
    builder->decisions.items[A].next[0] = LINKS(builder, TO_DECISION(B));
    builder->decisions.items[F].next[0] = LINKS(builder, TO_CALL(9));
}

static int set_up(void **state)
{
    struct fixture *fixture = memory_new(1, sizeof *fixture);
    struct map_builder builder = {0};
    write_program(&builder);
    toy_init(&fixture->toy, follow_script, &builder);
    toy_open_state(&fixture->toy, &fixture->state);
    features_init(&fixture->features, &fixture->state);
    features_want(&fixture->features, UINT64_MAX);
    *state = fixture;
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    features_free(&fixture->features);
    path_free(&fixture->path);
    state_free(&fixture->state);
    toy_free(&fixture->toy);
    free(fixture);
    return 0;
}

static void survey(struct fixture *fixture, struct arrival arrival)
{
    features_survey(&fixture->features, &fixture->path, arrival);
}

static void run(struct fixture *fixture, const char *script, const char *input)
{
    fixture->script = script;
    toy_execute(&fixture->state, input, &fixture->path);
    survey(fixture, (struct arrival){.position = NO_CANDIDATE});
}

static void negate(struct fixture *fixture, uint32_t candidate, uint32_t times)
{
    for (uint32_t i = 0; i < times; i++)
        negation_conclude(&fixture->state,
                          &(struct negation){&fixture->path, .candidate = candidate},
                          &fixture->path);
    features_add_negation(&fixture->features, candidate);
    survey(fixture, (struct arrival){.position = NO_CANDIDATE});
}

static const char *answer(struct fixture *fixture, enum feature feature)
{
    static char text[TOY_INPUT_SIZE + 1];
    memset(text, 0, sizeof text);
    for (uint32_t i = 0; i < path_length(&fixture->path); i++) {
        const feature_set set =
            fixture->features.sets.items[i] | features_of_context(&fixture->features, i);
        text[i] = set >> feature & 1 ? '1' : '0';
    }
    return text;
}

#define EXPECT(name, expected) assert_string_equal(answer(*state, FEATURE_##name), expected)

static void positions(void **state)
{
    run(*state, "ABBBBBBBBBBB", "");
    EXPECT(path_front, "110000000000");
    EXPECT(path_end, "000000000011");
    EXPECT(after_negated, "000000000000");
    EXPECT(near_negated, "000000000000");
    survey(*state, (struct arrival){.position = 4});
    EXPECT(after_negated, "000001111111");
    EXPECT(near_negated, "001111100000");
    survey(*state, (struct arrival){.position = 4, .diverged = true});
    EXPECT(after_negated, "000000000000");
    EXPECT(near_negated, "001111100000");
}

static void frequencies(void **state)
{
    run(*state, "ABBBCCh", "");
    EXPECT(most_frequent, "0111000");
    EXPECT(least_frequent, "1000001");
    EXPECT(external_call, "0000001");
}

static void coverage(void **state)
{
    run(*state, "ABh", "");
    run(*state, "ABCh", "-x");
    EXPECT(newly_covered, "0110");
    EXPECT(opposite_uncovered, "1011");
    run(*state, "A", "x");
    run(*state, "ABh", "--x");
    EXPECT(opposite_uncovered, "000");
    EXPECT(successor_uncovered, "010");
}

static void contexts(void **state)
{
    run(*state, "AcdefB", "");
    negate(*state, 1, 1);
    run(*state, "ABdfBdefBcdefBfB", "");
    EXPECT(context_1_seen, "011111");
    EXPECT(context_2_seen, "001111");
    EXPECT(context_3_seen, "000110");
    EXPECT(context_4_seen, "000110");
    EXPECT(context_5_seen, "000010");
    run(*state, "AcefB", "");
    EXPECT(context_3_seen, "01");
    EXPECT(context_4_seen, "00");
}

/* Only the true branch of F leads to the smallest function. */
static void dominators_are_no_part_of_a_context(void **state)
{
    run(*state, "cs", "");
    negate(*state, 0, 1);
    run(*state, "cFs", "x");
    EXPECT(context_5_seen, "01");
    run(*state, "cEs", "x");
    EXPECT(context_2_seen, "00");
}

static void negations(void **state)
{
    run(*state, "ABCDEF", "");
    const uint32_t times[] = {10, 11, 20, 21, 30, 31};
    for (uint32_t i = 0; i < LENGTH(times); i++)
        negate(*state, i, times[i]);
    EXPECT(negated_over_10, "011111");
    EXPECT(negated_over_20, "000111");
    EXPECT(negated_over_30, "000001");
}

static void recent_negations(void **state)
{
    const uint32_t ages[] = {30, 29, 20, 19, 10, 9};
    for (uint32_t age = 31; age-- > 0;) {
        run(*state, "ABCDEFs", "");
        for (uint32_t i = 0; i < LENGTH(ages); i++)
            if (ages[i] == age)
                negate(*state, i, 1);
    }
    EXPECT(negated_in_last_10, "0000010");
    EXPECT(negated_in_last_20, "0001110");
    EXPECT(negated_in_last_30, "0111110");
}

static void failures(void **state)
{
    struct fixture *fixture = *state;
    fixture->state.records[2 * A + 1].failures = 10;
    fixture->state.records[2 * B + 1].failures = 11;
    run(fixture, "ABB", "--x");
    EXPECT(failed_often, "010");
    EXPECT(opposite_failed_often, "001");
}

static void unreached_functions(void **state)
{
    struct fixture *fixture = *state;
    run(fixture, "ABCDEFh", "");
    EXPECT(unreached_top_10, "1100000");
    EXPECT(unreached_top_20, "1110000");
    EXPECT(unreached_top_30, "1111000");
    EXPECT(unreached_over_10, "1111100");
    fixture->state.coverage.functions[0].reached_at = 1;
    run(fixture, "ABCDEFh", "");
    EXPECT(unreached_over_10, "0011100");
}

static void functions(void **state)
{
    run(*state, "sAh", "");
    EXPECT(in_newest_function, "010");
    EXPECT(in_least_covered, "010");
    run(*state, "ABCDEF", "");
    run(*state, "ABCDEF", "xxxxxx");
    run(*state, "sAh", "");
    EXPECT(in_newest_function, "010");
    EXPECT(in_least_covered, "100");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(positions),
        TEST(frequencies),
        TEST(coverage),
        TEST(contexts),
        TEST(dominators_are_no_part_of_a_context),
        TEST(negations),
        TEST(recent_negations),
        TEST(failures),
        TEST(unreached_functions),
        TEST(functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
