/* Comparing strings and blocks of memory.
 *
 * A comparison takes no branch for each byte. Its result is `any byte differs ? (less ? negative :
 * positive) : 0`, so the program's own test of it is what the search negates, and the solver takes
 * that apart into one condition for each byte: a keyword is found in one step. The terms look past
 * the first difference and past a symbolic NUL, since another input may have neither.
 *
 * A word has often been measured before it is compared, and then the path rules out keywords of any
 * other length. So a comparison that fails softens the hidden branches on its bytes.
 *
 * C defines only the sign of the result. Its size is taken as a constant. */
#include "runtime/libc/text.h"

#include "runtime/memory/overruns.h"
#include <ctype.h>
#include <langinfo.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

/* How far the terms look past the unit that decided this run. A pair of symbolic units in a string
 * counts for many, since the solver can as well end both strings there. */
enum { LOOKAHEAD = 1024, SYMBOLIC_PAIR_COST = 32 };
enum { TOLD_BYTES = 16, TOLD_SITES = 1 << 10 };

enum manner { BLOCKS = 0, STRINGS = 1, CASE_BLIND = 2, WIDE = 4 };

struct comparison {
    const char *sides[2];
    size_t limit; /* In units: bytes, or wide characters. */
    enum manner manner;
};

static size_t unit_size(const struct comparison *comparison)
{
    return comparison->manner & WIDE ? sizeof(wchar_t) : 1;
}

static const char *unit_at(const struct comparison *comparison, size_t side, size_t index)
{
    return comparison->sides[side] + index * unit_size(comparison);
}

static uint32_t unit_value(const struct comparison *comparison, size_t side, size_t index)
{
    const void *unit = unit_at(comparison, side, index);
    return comparison->manner & WIDE ? *(const uint32_t *)unit : *(const uint8_t *)unit;
}

static struct term unit_term(const struct comparison *comparison, size_t side, size_t index)
{
    return shadow_load((uintptr_t)unit_at(comparison, side, index),
                       8 * (uint32_t)unit_size(comparison), unit_value(comparison, side, index));
}

/* Whether the comparison stops at these units, as they are now. */
static bool stops_at(const struct comparison *comparison, size_t index)
{
    const uint32_t a = unit_value(comparison, 0, index), b = unit_value(comparison, 1, index);
    if (comparison->manner & STRINGS && !a)
        return true;
    return a != b && (!(comparison->manner & CASE_BLIND) ||
                      (*__ctype_tolower_loc())[a] != (*__ctype_tolower_loc())[b]);
}

/* How many units decided this run. */
static size_t deciding_count(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->limit; i++)
        if (stops_at(comparison, i))
            return i + 1;
    return comparison->limit;
}

/* How many units can matter for any input, given that `count` did for this one. */
static size_t possible_count(const struct comparison *comparison, size_t count)
{
    const bool of_strings = comparison->manner & STRINGS;
    for (size_t cost = 0; count < comparison->limit; count++) {
        if (cost >= LOOKAHEAD) {
            notices_unfollowed("the end of a long comparison", 0);
            break;
        }
        const struct term a = unit_term(comparison, 0, count - 1);
        const struct term b = unit_term(comparison, 1, count - 1);
        const bool always_stops = (!a.expr && !b.expr && stops_at(comparison, count - 1)) ||
                                  (of_strings && ((!a.expr && !a.value) || (!b.expr && !b.value)));
        if (always_stops || !text_can_read_on(unit_at(comparison, 0, count)) ||
            !text_can_read_on(unit_at(comparison, 1, count)))
            break;
        cost += of_strings && a.expr && b.expr ? SYMBOLIC_PAIR_COST : 1;
    }
    return count;
}

/* How the rest of the two sides compare, from some unit on. */
struct order {
    struct term differs;
    struct term less; /* Means nothing if they are equal. */
};

/* This asks "differs" where the searching models ask "is equal". An answer that they have settled
 * would be concrete, and could not be softened. */
static struct order with_pair(enum manner manner, struct term a, struct term b, struct order rest)
{
    const struct term differs = term_binary(OP_NE, a, b);
    if (manner & STRINGS)
        rest.differs = term_binary(OP_AND, term_with(OP_NE, a.expr ? b : a, 0), rest.differs);
    const struct term below = term_binary(manner & WIDE ? OP_SLT : OP_ULT, a, b);
    return (struct order){term_binary(OP_OR, differs, rest.differs),
                          term_select(differs, below, rest.less)};
}

static struct order order_of(const struct comparison *comparison, size_t count)
{
    struct byte_map lower;
    if (comparison->manner & CASE_BLIND)
        text_map_lower_case(&lower);
    struct order order = {term_constant(1, count < comparison->limit), term_constant(1, false)};
    while (count--) {
        struct term a = unit_term(comparison, 0, count), b = unit_term(comparison, 1, count);
        if (comparison->manner & CASE_BLIND) {
            a = table_entry(&lower.table, a);
            b = table_entry(&lower.table, b);
        }
        order = with_pair(comparison->manner, a, b, order);
    }
    return order;
}

/* A wide character of another length moves the bytes of those after it, so a keyword of such
 * characters cannot be solved at once. A branch on each leads the search along it. */
static void test_wide_pairs(uint32_t site, const struct comparison *comparison, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_decide(site, i,
                    term_binary(OP_EQ, unit_term(comparison, 0, i), unit_term(comparison, 1, i)));
}

/* Tells apart the constants that one side may be. 0 if both sides are symbolic. */
static uint32_t keyword_of(const struct comparison *comparison, size_t count)
{
    const size_t size = count * unit_size(comparison);
    const char *keyword = comparison->sides[!text_is_concrete(comparison->sides[0], size)];
    if (!text_is_concrete(keyword, size))
        return 0;
    const size_t most = MIN(comparison->manner & STRINGS ? comparison->limit : size, TOLD_BYTES);
    const size_t length = comparison->manner & STRINGS ? text_length(keyword, most) : most;
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash + (uint8_t)keyword[i]) * 0x9e3779b1;
    return hash >> 12 | 1;
}

/* A loop over a table of keywords has one branch for them all, which the first match covers. So
 * each keyword but the first that a place meets has a branch of its own. */
static void test_keyword(uint32_t site, uint32_t keyword, struct term differs)
{
    static uint32_t first_keywords[TOLD_SITES];
    uint32_t *first = &first_keywords[site % TOLD_SITES];
    if (!*first)
        *first = keyword;
    else if (keyword && keyword != *first)
        path_decide(site + keyword / 2, differs);
}

/* `limit` is the third argument, or SIZE_MAX if there is none. */
static int compared(const struct call *call, const void *a, const void *b, size_t limit,
                    enum manner manner, int result)
{
    if (!runtime.tracing)
        return result;
    CONCRETISE_ADDRESS(*call, 0, a);
    CONCRETISE_ADDRESS(*call, 1, b);
    for (uint32_t side = 0; manner == BLOCKS && side < 2; side++) {
        const void *block = side ? b : a; /* memcmp may read all of it. */
        checks_call(block, limit, READING);
        overruns_test(call->site + side, term_constant(64, (uintptr_t)block),
                      ARGUMENT(*call, 2, limit));
    }
    CONCRETISE(*call, 2, limit);
    const struct comparison comparison = {{a, b}, limit, manner};
    const size_t count = deciding_count(&comparison), size = count * unit_size(&comparison);
    checks_call(a, size, READING);
    checks_call(b, size, READING);
    if (text_is_concrete(a, size) && text_is_concrete(b, size))
        return result;

    const size_t possible = possible_count(&comparison, count);
    const struct order order = order_of(&comparison, possible);
    const struct term unequal =
        term_select(order.less, term_constant(32, (uint32_t)MIN(result, -1)),
                    term_constant(32, (uint32_t)MAX(result, 1)));
    const struct term described = term_select(order.differs, unequal, term_constant(32, 0));
    if (result != 0 && manner & WIDE)
        test_wide_pairs(call->site, &comparison, count);
    test_keyword(call->site, keyword_of(&comparison, possible), order.differs);
    if (result != 0)
        path_soften(order.differs);
    return (int)model_return(call, model_agreed(described, (uint32_t)result));
}

#define COMPARE_WHOLE(name, type, manner)                           \
    MODEL(int, name, (const type *a, const type *b))                \
    {                                                               \
        const struct call call = ENTER(name);                       \
        return compared(&call, a, b, SIZE_MAX, manner, name(a, b)); \
    }

#define COMPARE_UP_TO(name, type, manner)                               \
    MODEL(int, name, (const type *a, const type *b, size_t limit))      \
    {                                                                   \
        const struct call call = ENTER(name);                           \
        return compared(&call, a, b, limit, manner, name(a, b, limit)); \
    }

COMPARE_WHOLE(strcmp, char, STRINGS)
COMPARE_UP_TO(strncmp, char, STRINGS)
COMPARE_WHOLE(strcasecmp, char, STRINGS | CASE_BLIND)
COMPARE_UP_TO(strncasecmp, char, STRINGS | CASE_BLIND)
COMPARE_WHOLE(wcscmp, wchar_t, STRINGS | WIDE)
COMPARE_UP_TO(wcsncmp, wchar_t, STRINGS | WIDE)
COMPARE_UP_TO(memcmp, void, BLOCKS)
COMPARE_UP_TO(bcmp, void, BLOCKS) // NOLINT(clang-analyzer-security.insecureAPI.bcmp)
COMPARE_UP_TO(wmemcmp, wchar_t, BLOCKS | WIDE)

/* A locale without rules of collation, such as C or C.UTF-8, sorts by bytes. */
MODEL(int, strcoll, (const char *a, const char *b))
{
    const struct call call = ENTER(strcoll);
    const int result = strcoll(a, b);
    if (!runtime.tracing || !(uint32_t)(uintptr_t)nl_langinfo(_NL_COLLATE_NRULES))
        return compared(&call, a, b, SIZE_MAX, STRINGS, result);
    static const char place[] = "strcoll in a locale with rules of collation";
    text_give_up(place, a, text_length(a, SIZE_MAX) + 1);
    text_give_up(place, b, text_length(b, SIZE_MAX) + 1);
    return result;
}
